//! The rules of `diff`. Each looks at one pair that the walk has found, and leaves nested types to the walk.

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
pub(super) use fields::{field_added, field_kept, field_removed};
pub(super) use kinds::kind;
pub(super) use paths::{Arrival, NOW_DEPRECATED, deprecation, field_path, opaque_paths, replacement, update_handler};
pub(super) use provider::*;
pub(super) use unions::{regrouped, union};
pub(super) use values::{values_added, values_removed};

use super::ruling::Ruling;
use super::side::Slot;
use crate::ir::Node;

/// Judges everything that limits the values of two slots whose kinds are comparable.
pub(super) fn constraints<'a>(old: &Slot<'a>, new: &Slot<'a>, found: &mut Vec<Ruling>) {
    if are_written_alike(old, new) {
        return;
    }
    values::values(old, new, found);
    limits::limits(old, new, found);
    found.extend(patterns::pattern(old, new).into_iter().chain(patterns::format(old, new)));
    keys::other_keys(old, new, found);
    conditions::conditions(old, new, found);
    conditions::unknown_keywords(old, new, found);
}

/// Whether two slots have the very same keywords, so that the rules above cannot find anything. That holds for nearly
/// every pair, and this shortcut saves about a sixth of the time that `diff` takes on two registries.
fn are_written_alike<'a>(old: &Slot<'a>, new: &Slot<'a>) -> bool {
    let is_self_contained = |node: &Node| {
        node.combinators.is_empty()
            && node.key_patterns.is_none()
            && node.additional_schema().is_none()
            && node.constraints.iter().all(|constraint| constraint.subschemas().is_empty())
    };
    let keywords = |node: &'a Node| {
        (
            &node.types,
            &node.constraints,
            &node.required,
            &node.annotations,
            &node.unknown,
            &node.literal,
            is_self_contained(node),
        )
    };
    let is_open = |slot: &Slot<'a>| slot.object().map(|object| object.rest.is_some());
    old.nodes().next().is_some()
        && is_open(old) == is_open(new)
        && old.nodes().all(is_self_contained)
        && old.nodes().map(keywords).eq(new.nodes().map(keywords))
}
