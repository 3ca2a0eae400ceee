//! The rules. Each looks at one pair that the walk has aligned, and none descends.

mod attributes;
mod conditions;
mod fields;
mod keys;
mod kinds;
mod limits;
mod paths;
mod patterns;
mod provider;
mod tagging;
mod unions;
mod values;

pub(super) use attributes::attributes;
pub(super) use fields::{FieldPair, field};
pub(super) use kinds::kind;
pub(super) use paths::{Arrival, field_path, opaque_paths, update_handler};
pub(super) use provider::{handlers, provider, regions, resource_added, resource_removed, soften};
pub(super) use unions::{regrouped, union};

use super::finding::Finding;
use super::side::Slot;
use crate::ir::Node;

/// Judges all that limits the values of two slots of comparable kinds.
pub(super) fn constraints<'a>(old: &Slot<'a>, new: &Slot<'a>, found: &mut Vec<Finding>) {
    if are_written_alike(old, new) {
        return;
    }
    values::values(old, new, found);
    limits::limits(old, new, found);
    patterns::patterns(old, new, found);
    keys::other_keys(old, new, found);
    conditions::conditions(old, new, found);
    conditions::unknown_keywords(old, new, found);
}

/// Whether the rules above have nothing to find, which holds for nearly every pair and is far quicker to see.
fn are_written_alike<'a>(old: &Slot<'a>, new: &Slot<'a>) -> bool {
    let is_self_contained = |node: &Node| {
        node.combinators.is_empty()
            && node.key_patterns.is_none()
            && node.additional_schema().is_none()
            && node.constraints.iter().all(|constraint| constraint.subschemas().is_empty())
    };
    let keywords = |it: &'a Node| {
        (&it.types, &it.constraints, &it.required, &it.annotations, &it.unknown, &it.literal, is_self_contained(it))
    };
    let is_open = |slot: &Slot<'a>| slot.object().map(|object| object.rest.is_some());
    old.nodes().next().is_some()
        && is_open(old) == is_open(new)
        && old.nodes().all(is_self_contained)
        && old.nodes().map(keywords).eq(new.nodes().map(keywords))
}
