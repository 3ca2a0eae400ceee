//! Templates: checking them, and describing them to editors.

use crate::diagnostic::Explanation;
use crate::ir::Registry;
use crate::loss::{Emitted, LossKind};
use crate::names::Model;

/// The codes of `validate`.
pub(crate) static CODES: &[&Explanation] = &[];

/// The report's codes for the editor schema.
pub(crate) static EDITOR_CODES: &[&LossKind] = &[];

pub(crate) fn emit_editor_schema(_registry: &Registry, _models: &[Model<'_>]) -> Emitted {
    Emitted::default()
}
