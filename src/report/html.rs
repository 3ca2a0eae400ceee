//! The report as one self-contained page.

use crate::loss::{Loss, LossKind};

/// `losses` are sorted by type and pointer; `kinds` is the catalogue of all their codes.
pub(super) fn page(_losses: &[Loss], _kinds: &[&LossKind], _type_count: usize) -> String {
    String::new()
}
