//! What the history in a compatible release's model says about a change: that a removal is kept, or that an addition
//! brings something back.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::judge;
use super::ruling::{Ruling, quote};
use super::{DiffChange, rules};
use crate::base::codes::Explanation;
use crate::model::{Alternative, Deprecation, Field, Resource, Shape};

/// The changes after which a compatible release keeps something that the schemas no longer have.
const REMOVALS: &[&Explanation] = &[
    rules::RESOURCE_REMOVED,
    rules::PROPERTY_REMOVED,
    rules::READ_ONLY_ADDED,
    rules::ATTRIBUTE_REMOVED,
    rules::VALUE_REMOVED,
    rules::ALTERNATIVE_REMOVED,
];

const ADDITIONS: &[&Explanation] = &[
    rules::RESOURCE_ADDED,
    rules::PROPERTY_ADDED,
    rules::REQUIRED_PROPERTY_ADDED,
    rules::READ_ONLY_REMOVED,
    rules::ATTRIBUTE_ADDED,
    rules::VALUE_ADDED,
    rules::ALTERNATIVE_ADDED,
];

pub(crate) fn is_removal(change: &DiffChange) -> bool {
    change.is_any(REMOVALS)
}

pub(super) fn is_addition(change: &DiffChange) -> bool {
    change.is_any(ADDITIONS)
}

/// Marks the changes that add what the `earlier` release had kept after its removal. A change that adds both such enum
/// values and new ones becomes two.
pub(crate) fn mark_restored(change: DiffChange, earlier: Option<&Resource>) -> Vec<DiffChange> {
    let Some(earlier) = earlier.filter(|_| is_addition(&change)) else { return vec![change] };
    if change.values.is_empty() {
        return vec![DiffChange { restored: is_left_over(&change, earlier), ..change }];
    }
    let left_over = left_over_values(&change, earlier);
    let (back, new): (Vec<_>, _) =
        change.values.iter().map(String::as_str).partition(|value| left_over.contains(value));
    let part = |(values, restored): (Vec<&str>, bool)| {
        let Ruling { message, values, .. } = judge::values_added(&values)?;
        Some(DiffChange { message, values, restored, ..change.clone() })
    };
    [(new, false), (back, true)].into_iter().filter_map(part).collect()
}

/// Whether a change removes what the `later` release still has.
pub(super) fn is_kept_in(change: &DiffChange, later: &Resource) -> bool {
    is_removal(change) && !change.breaks_code() && is_left_over(change, later)
}

fn is_gone(why: Option<Deprecation>) -> bool {
    why.is_some_and(|why| why != Deprecation::Marked)
}

/// The keys of a change's path, as the model takes them.
fn keys(change: &DiffChange) -> Vec<Cow<'_, str>> {
    change.keys().filter(|key| key != "*").collect()
}

fn field_of<'m>(change: &DiffChange, model: &'m Resource) -> Option<&'m Field> {
    model.field_at(&Vec::from_iter(keys(change).iter().map(|key| &**key))).map(|(_, field)| field)
}

/// The named types that the property of a change has had, or that its items have had.
fn shapes<'m>(change: &DiffChange, model: &'m Resource) -> impl Iterator<Item = &'m Shape> {
    field_of(change, model).into_iter().flat_map(Field::types).filter_map(|ty| model.shape(ty.leaf()))
}

/// The enum values at the path of a change that a model has only because an earlier release had them.
fn left_over_values<'m>(change: &DiffChange, model: &'m Resource) -> BTreeSet<&'m str> {
    let values =
        shapes(change, model).flat_map(|shape| if let Shape::Enum(listed) = shape { &listed.values[..] } else { &[] });
    values.filter(|value| is_gone(value.deprecated)).map(|value| value.value.as_str()).collect()
}

/// Whether a model has the subject of a change only because an earlier release had it.
fn is_left_over(change: &DiffChange, model: &Resource) -> bool {
    if change.is_any(&[rules::RESOURCE_ADDED, rules::RESOURCE_REMOVED]) {
        is_gone(model.deprecated)
    } else if change.is_any(&[rules::ATTRIBUTE_ADDED, rules::ATTRIBUTE_REMOVED]) {
        model.attributes.get(&keys(change).join(".")).is_some_and(|attribute| is_gone(attribute.deprecated))
    } else if change.is_any(&[rules::VALUE_ADDED, rules::VALUE_REMOVED]) {
        let left_over = left_over_values(change, model);
        change.values.iter().all(|value| left_over.contains(value.as_str()))
    } else if change.is_any(&[rules::ALTERNATIVE_ADDED, rules::ALTERNATIVE_REMOVED]) {
        // The message names a record, and has the word for any other kind of value, which is its label too.
        let is_meant = |form: &Alternative| {
            is_removal(change)
                || change.message.contains(&form.ty.name().map_or_else(|| form.label.to_lowercase(), quote))
        };
        let mut forms = shapes(change, model)
            .flat_map(|shape| if let Shape::Union(union) = shape { &union.alternatives[..] } else { &[] });
        forms.any(|form| is_gone(form.deprecated) && is_meant(form))
    } else {
        field_of(change, model).is_some_and(|field| is_gone(field.deprecated))
    }
}
