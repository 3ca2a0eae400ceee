//! Changes in one field of a record: its presence, whether it is required, its default and its regions.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::conditions::is_demanded;
use super::kinds::describe;
use super::provider::regions_changed;
use crate::diff::finding::{Answer, Finding, edit, quote_apart};
use crate::diff::fingerprint::text_of;
use crate::diff::rules;
use crate::diff::side::Slot;
use crate::ir::Node;
use crate::ir::view::Field;

/// A field that templates can write in at least one of two records, with its value.
pub(in crate::diff) enum FieldPair<'s, 'a> {
    Removed(&'a Field<'a>),
    Added(&'a Field<'a>),
    Kept { before: (&'a Field<'a>, &'s Slot<'a>), after: (&'a Field<'a>, &'s Slot<'a>) },
}

/// `old` and `new` are the records.
pub(in crate::diff) fn field<'a>(old: &Slot<'a>, new: &Slot<'a>, pair: FieldPair<'_, 'a>, found: &mut Vec<Finding>) {
    match pair {
        FieldPair::Removed(field) => {
            let is_open = new.object().is_some_and(|object| object.admits(field.name));
            let note = if is_open { ", though the object takes unknown keys" } else { "" };
            let finding = Finding::new(rules::PROPERTY_REMOVED, format!("the property is gone{note}"));
            found.push(finding.templates(if is_open { Answer::Maybe } else { Answer::Yes }));
        }
        FieldPair::Added(field) if field.required => {
            let message = format!("new required property that takes {}", describe(&new.field(field)));
            found.push(Finding::new(rules::REQUIRED_PROPERTY_ADDED, message).templates(true));
        }
        FieldPair::Added(field) => {
            let value = new.field(field);
            let was_free = old.object().is_some_and(|object| object.admits(field.name));
            let may_refuse = was_free && (old.rest().is_some() || !value.takes_anything());
            let note = if may_refuse { ", in an object that took unknown keys" } else { "" };
            let message = format!("new property that takes {}{note}", describe(&value));
            let finding = Finding::new(rules::PROPERTY_ADDED, message);
            found.push(finding.templates(if may_refuse { Answer::Maybe } else { Answer::No }));
        }
        FieldPair::Kept { before: (was, old_value), after: (is, new_value) } => {
            if is.required && !was.required {
                let finding = Finding::new(rules::REQUIREMENT_ADDED, "is now required");
                found.push(finding.templates(!is_demanded(old, was.name)));
            } else if was.required && !is.required {
                found.push(Finding::new(rules::REQUIREMENT_REMOVED, "is now optional"));
            }
            found.extend(default_changed(default(was, old_value), default(is, new_value), was.required || is.required));
            found.extend(field_regions(old, was, new, is));
        }
    }
}

/// A field's own default, or else its type's. Alternatives may each state one, and their order means nothing.
fn default<'a>(field: &Field<'a>, value: &Slot<'a>) -> Option<String> {
    let mut texts: BTreeSet<Cow<str>> =
        field.declarations.iter().copied().filter_map(Node::default_value).map(text_of).collect();
    if texts.is_empty() {
        texts.extend(value.nodes().filter_map(Node::default_value).map(text_of));
    }
    (!texts.is_empty()).then(|| Vec::from_iter(texts).join(" or "))
}

/// A default acts only on a template that leaves the property out, and one that is valid before and after.
fn default_changed(before: Option<String>, after: Option<String>, is_always_set: bool) -> Option<Finding> {
    if before == after {
        return None;
    }
    let [was, is] = quote_apart([before.as_ref(), after.as_ref()]);
    let acts = match (before, after) {
        _ if is_always_set => Answer::No,
        (Some(_), Some(_)) => Answer::Yes,
        // The service may have had this default all along, or keep it.
        _ => Answer::Maybe,
    };
    Some(Finding::new(rules::DEFAULT_CHANGED, edit("the default", was, is)).deployments(acts))
}

fn field_regions<'a>(old: &Slot<'a>, was: &Field<'a>, new: &Slot<'a>, is: &Field<'a>) -> Vec<Finding> {
    let of = |record: &Slot<'a>, field: &Field<'a>| -> Option<[&'a BTreeSet<String>; 2]> {
        let table = record.side.availability.types.get(&record.side.view.resource.type_name)?;
        let own = field.declarations.iter().find_map(|node| table.properties.get(&node.pointer));
        Some([&table.regions, own.unwrap_or(&table.regions)])
    };
    of(old, was).zip(of(new, is)).map(|(before, after)| regions_changed(before, after)).unwrap_or_default()
}
