//! Reads CloudFormation templates and checks them. `document` parses a file, `check` finds its faults, `distinct`
//! reduces those to one for each mistake, and `render` prints the findings.

mod check;
pub(crate) mod codes;
mod distinct;
mod document;
pub(crate) mod expansions;
mod finding;
pub(crate) mod grammar;
pub(crate) mod limits;
mod parsed;
mod place;
pub(crate) mod render;
pub(crate) mod search;
mod transform_rules;

pub(crate) use check::{Schemas, paths};
pub(crate) use codes::CODES;
pub(crate) use document::{Entry, Kind, LOOP_PREFIX, Scalar, ScalarType, Value};
pub use finding::{Finding, FindingSeverity};
pub(crate) use parsed::Parsed;
pub(crate) use place::Span;
