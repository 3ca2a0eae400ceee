//! Templates: checking them, and describing them to editors.

mod check;
mod codes;
mod document;
mod editor;
mod finding;
mod grammar;
pub(crate) mod limits;
mod parsed;
mod pattern;
pub(crate) mod render;

pub(crate) use codes::CODES;
pub(crate) use editor::{EDITOR_CODES, Editor};
pub use finding::{Finding, FindingSeverity};
pub(crate) use parsed::{Checker, Parsed};
