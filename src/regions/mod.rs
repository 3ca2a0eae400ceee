//! Merging the schemas of several regions.

use crate::ir::Registry;
use crate::loss::{Emitted, LossKind};

pub(crate) static CODES: &[&LossKind] = &[];

/// `regions.json`, and the report's entries on availability and conflicts. Nothing unless the sources name regions.
pub(crate) fn emit(_registry: &Registry) -> Emitted {
    Emitted::default()
}
