//! From a template to source code that prints it again, or to the other format.
//!
//! [`plan`] knows no language. It orders the entries, and gives each value its type in the model or else an escape.
//! A language's printer looks every identifier up in the plan and the package of its emitter.

mod format;
pub(crate) mod layout;
pub(crate) mod plan;
pub(crate) mod script;

pub(crate) use plan::Models;

use crate::emit::Scope;
use crate::template::Value;

/// The bindings that code is written against.
pub(crate) struct Bindings<'a> {
    pub scope: &'a Scope<'a>,
    /// That of the crate or package.
    pub name: &'a str,
    /// The command that generates them, less `--emit` and `-o`.
    pub build_command: &'a str,
}

/// The folder that the command in a file's header writes to.
pub(crate) const BINDINGS_FOLDER: &str = "bindings";

pub(crate) fn to_json(root: &Value) -> String {
    format::json(root)
}

pub(crate) fn to_yaml(root: &Value) -> String {
    format::yaml(root)
}
