//! The rules. Each looks at one pair that the walk has aligned, and none descends.

mod attributes;
mod bindings;
mod conditions;
mod fields;
mod keys;
mod kinds;
mod limits;
mod paths;
mod patterns;
mod provider;
mod unions;
mod values;

pub(super) use attributes::attributes;
pub(super) use bindings::{RustType, renamed};
pub(super) use fields::{FieldPair, field};
pub(super) use kinds::{admits_kind, kind};
pub(super) use paths::{Arrival, field_path, update_handler};
pub(super) use provider::{provider, regions, resource_added, resource_removed};
pub(super) use unions::{regrouped, union};
pub(super) use values::allowed_values;

use super::finding::Finding;
use super::side::Slot;

/// Judges all that limits the values of two slots of comparable kinds.
pub(super) fn constraints<'a>(old: &Slot<'a>, new: &Slot<'a>, found: &mut Vec<Finding>) {
    values::values(old, new, found);
    limits::limits(old, new, found);
    patterns::patterns(old, new, found);
    keys::other_keys(old, new, found);
    conditions::conditions(old, new, found);
    conditions::unknown_keywords(old, new, found);
}
