//! Reading templates and checking them.

mod check;
mod codes;
mod distinct;
mod document;
pub(crate) mod expansions;
mod finding;
pub(crate) mod grammar;
pub(crate) mod limits;
mod parsed;
mod place;
pub(crate) mod render;
mod schemas;
pub(crate) mod search;
pub(crate) mod threads;
mod transform_rules;

pub(crate) use codes::CODES;
pub(crate) use document::{Entry, Kind, LOOP_PREFIX, Scalar, ScalarType, Value};
pub use finding::{Finding, FindingSeverity};
pub(crate) use parsed::{Checker, Parsed};
pub(crate) use place::Span;
