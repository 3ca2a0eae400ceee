//! Between a schema's JSON and the IR. `raise(lower(json))` equals `json` for every object with a valid `typeName`.

mod lower;
mod raise;

pub use lower::lower;
pub(crate) use lower::{keywords, lower_import, lower_tree};
pub use raise::raise;
pub(crate) use raise::{constraint_tree, raise_node, root_keywords};
