//! From a template to source code that prints it again, or to the other format.
//!
//! [`plan`] knows no language. It orders the entries, and gives each value its type in the model or else an escape.
//! A language's printer looks every identifier up in the plan and the package of its emitter.

mod format;
pub(crate) mod layout;
pub(crate) mod plan;
mod rust;
pub(crate) mod script;
mod typescript;

pub(crate) use plan::Models;
use plan::Plan;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::emit::Scope;
use crate::template::{Parsed, Value};

/// The languages that have bindings.
#[derive(Clone, Copy)]
pub(crate) enum Language {
    Rust,
    TypeScript,
}

/// The bindings that code is written against.
pub(crate) struct Bindings<'a> {
    pub scope: &'a Scope<'a>,
    pub models: &'a Models,
    /// That of the crate or package.
    pub name: &'a str,
    /// The command that generates them, less `--emit` and `-o`.
    pub build_command: &'a str,
}

/// The folder that the command in a file's header writes to.
const BINDINGS_FOLDER: &str = "bindings";

pub(crate) fn to_json(root: &Value) -> String {
    format::json(root)
}

pub(crate) fn to_yaml(root: &Value) -> String {
    format::yaml(root)
}

/// The source file, and a warning for each thing that has no typed form. `root` is the template as written.
pub(crate) fn to_code(
    template: &Parsed,
    root: &Value,
    language: Language,
    bindings: &Bindings<'_>,
) -> Result<(String, Vec<Diagnostic>)> {
    let plan = |demands| Plan::new(root, &template.text, bindings.models, demands);
    let file_name = template.name.rsplit(['/', '\\']).next().filter(|name| *name != "-").unwrap_or("a template");
    let (text, notes) = match language {
        Language::Rust => rust::print(&plan(rust::DEMANDS), file_name, bindings)?,
        Language::TypeScript => typescript::print(&plan(typescript::DEMANDS), file_name, bindings)?,
    };
    Ok((text, notes.into_iter().map(|note| template.diagnostic(note.span, note.message)).collect()))
}
