//! The runtime of the Rust bindings, compiled where it is written, so that clippy, rustfmt and editors see it.
//!
//! This file stands in for the root of a generated crate that has no services. It is the target `rust-runtime` in
//! `Cargo.toml`, and no module of cfnforge.

#[path = "../../ir/identifier_kind.rs"]
mod identifier_kind;
#[macro_use]
mod runtime;
#[path = "../../base/yaml/mod.rs"]
mod yaml_rules;

pub use runtime::*;

const SERVICES: &[&[runtime::KnownType]] = &[];

static FACTS: &[&[runtime::Facts]] = &[];
