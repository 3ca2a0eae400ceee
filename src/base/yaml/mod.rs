//! YAML as CloudFormation reads it: version 1.1, with short tags for functions.
//!
//! cfnforge reads templates with this folder, and copies it into the Rust bindings for their feature `yaml`. So it
//! uses nothing but `std`, `libyaml_safer` and `serde_json`.

mod events;
mod guard;
mod malformed;
mod plain_scalar;
mod short_tag;
pub(crate) mod write;

pub(crate) use events::{Content, Event, Events, Node};
pub(crate) use guard::Guarded;
pub(crate) use malformed::{KEY_IS_NO_TEXT, MERGES_NO_OBJECT, Malformed, QUOTE_STAR, SECOND_DOCUMENT};
pub(crate) use plain_scalar::Meaning;
#[allow(unused_imports, reason = "the Rust bindings have no use for it")]
pub(crate) use short_tag::RAIN_PREFIX;
