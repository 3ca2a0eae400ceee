//! Between a schema's JSON and the IR. `raise(lower(json))` equals `json` for every object with a valid `typeName`.

mod lower;
mod raise;

pub use lower::lower;
pub(crate) use lower::{keywords, lower_import};
pub use raise::raise;
pub(crate) use raise::{raise_constraint, raise_node};
