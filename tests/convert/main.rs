//! `cfnforge convert`.

mod command;
#[path = "../common/mod.rs"]
mod common;
mod numbers;
mod python;
mod random;
mod round_trip;
