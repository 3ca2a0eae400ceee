//! Changes in one field of a record: its presence, whether it is required, its default and its regions.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::conditions::is_demanded;
use super::kinds::describe;
use super::provider::regions_changed;
use crate::diff::fingerprint::text_of;
use crate::diff::rules;
use crate::diff::ruling::{Answer, Ruling, edit, quote_apart};
use crate::diff::side::Slot;
use crate::ir::Node;
use crate::ir::view::Field;

/// Judges a writable field that the `new` record no longer has.
pub(in crate::diff) fn field_removed(new: &Slot<'_>, field: &Field<'_>) -> Ruling {
    let is_open = new.object().is_some_and(|object| object.admits(field.name));
    let note = if is_open { ", though the object takes unknown keys" } else { "" };
    let ruling = Ruling::new(rules::PROPERTY_REMOVED, format!("the property was removed{note}"));
    ruling.templates(if is_open { Answer::Maybe } else { Answer::Yes })
}

/// Judges a writable field that the `old` record did not have.
pub(in crate::diff) fn field_added<'a>(old: &Slot<'a>, new: &Slot<'a>, field: &Field<'a>) -> Ruling {
    let value = new.field(field);
    if field.required {
        let message = format!("new required property that takes {}", describe(&value));
        return Ruling::new(rules::REQUIRED_PROPERTY_ADDED, message).templates(true);
    }
    let was_free = old.object().is_some_and(|object| object.admits(field.name));
    let may_refuse = was_free && (old.rest().is_some() || !value.takes_anything());
    let note = if may_refuse { ", in an object that took unknown keys" } else { "" };
    let ruling = Ruling::new(rules::PROPERTY_ADDED, format!("new property that takes {}{note}", describe(&value)));
    ruling.templates(if may_refuse { Answer::Maybe } else { Answer::No })
}

/// Judges a field that is writable in both the `old` and the `new` record. Each version comes with its value.
pub(in crate::diff) fn field_kept<'a>(
    [old, new]: [&Slot<'a>; 2],
    (was, old_value): (&Field<'a>, &Slot<'a>),
    (is, new_value): (&Field<'a>, &Slot<'a>),
) -> Vec<Ruling> {
    let mut found = field_regions(old, was, new, is);
    if is.required && !was.required {
        found.push(Ruling::new(rules::REQUIREMENT_ADDED, "is now required").templates(!is_demanded(old, was.name)));
    } else if was.required && !is.required {
        found.push(Ruling::new(rules::REQUIREMENT_REMOVED, "is now optional"));
    }
    found.extend(default_changed(default(was, old_value), default(is, new_value), was.required || is.required));
    found
}

/// A field's own default, or else its type's. Alternatives may each state a default, so the defaults are sorted.
fn default<'a>(field: &Field<'a>, value: &Slot<'a>) -> Option<String> {
    let mut texts: BTreeSet<Cow<str>> =
        field.declarations.iter().copied().filter_map(Node::default_value).map(text_of).collect();
    if texts.is_empty() {
        texts.extend(value.nodes().filter_map(Node::default_value).map(text_of));
    }
    (!texts.is_empty()).then(|| Vec::from_iter(texts).join(" or "))
}

/// A default matters only to a template that leaves the property out, which a property that `is_always_set` rules out.
fn default_changed(before: Option<String>, after: Option<String>, is_always_set: bool) -> Option<Ruling> {
    if before == after {
        return None;
    }
    let [was, is] = quote_apart([before.as_ref(), after.as_ref()]);
    let acts = match (before, after) {
        _ if is_always_set => Answer::No,
        (Some(_), Some(_)) => Answer::Yes,
        // Only one version states a default. The service may have had that default all along, or may still apply it.
        _ => Answer::Maybe,
    };
    Some(Ruling::new(rules::DEFAULT_CHANGED, edit("the default", was, is)).deployments(acts))
}

fn field_regions<'a>(old: &Slot<'a>, was: &Field<'a>, new: &Slot<'a>, is: &Field<'a>) -> Vec<Ruling> {
    let of = |record: &Slot<'a>, field: &Field<'a>| -> Option<[&'a BTreeSet<String>; 2]> {
        let table = record.side.availability.types.get(&record.side.view.resource.type_name)?;
        let own = field.declarations.iter().find_map(|node| table.properties.get(&node.pointer));
        Some([&table.regions, own.unwrap_or(&table.regions)])
    };
    of(old, was).zip(of(new, is)).map(|(before, after)| regions_changed(before, after)).unwrap_or_default()
}
