//! The generated Rust bindings: their text, and what programs written against them do.

#[path = "../common/mod.rs"]
mod common;

mod compiled;
mod oddities;
mod source;
