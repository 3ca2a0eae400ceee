//! `cfnforge convert`.

mod command;
#[path = "../common/mod.rs"]
mod common;
mod numbers;
mod random;
mod round_trip;
