//! Reads CloudFormation templates and checks them. `document` parses a file, `check` finds its faults, `distinct`
//! reduces those to one for each mistake, and `render` prints the findings. `evaluation` says what an expression is.

mod check;
pub(crate) mod codes;
mod distinct;
mod document;
pub(crate) mod evaluation;
pub(crate) mod expansions;
mod finding;
pub(crate) mod grammar;
pub(crate) mod limits;
mod names;
mod parameter_values;
mod parsed;
mod place;
pub(crate) mod render;
pub(crate) mod search;
mod secrets;
mod transform_rules;
pub(crate) mod uses;

pub(crate) use check::{Schemas, paths, schema_name};
pub(crate) use codes::CODES;
pub(crate) use document::{DYNAMIC_REFERENCE, Entry, Kind, LOOP_PREFIX, Scalar, ScalarType, UNKNOWN_TEXT, Value};
pub use finding::{Finding, FindingSeverity};
pub(crate) use parameter_values::GivenValue;
pub use parameter_values::ParameterValues;
pub(crate) use parsed::Parsed;
pub(crate) use place::Span;
