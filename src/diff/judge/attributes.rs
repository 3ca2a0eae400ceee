//! Changes in what `Fn::GetAtt` can read.

use std::collections::{BTreeMap, BTreeSet};

use super::bindings::RustType;
use super::kinds::{admits_kind, describe};
use crate::diff::finding::{Answer, Finding, quote};
use crate::diff::rules;
use crate::diff::side::{Side, Slot};
use crate::ir::view::Attribute;
use crate::pointer;

/// Each finding with its path.
pub(in crate::diff) fn attributes<'a>(old: &'a Side<'a>, new: &'a Side<'a>) -> Vec<(String, Finding)> {
    let by_name = |side: &'a Side<'a>| -> BTreeMap<&str, &Attribute> {
        side.view.attributes.iter().map(|attribute| (&*attribute.name, attribute)).collect()
    };
    let (before, after) = (by_name(old), by_name(new));
    let value = |side: &'a Side<'a>, attribute: &Attribute<'a>| side.slot(attribute.field.ty, Vec::new());
    let mut found = Vec::new();
    for &name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        // The fields of a record come and go with it.
        let owner = name.rsplit_once('.').map(|(owner, _)| owner);
        if owner.is_some_and(|owner| before.contains_key(owner) != after.contains_key(owner))
            && before.contains_key(name) != after.contains_key(name)
            && owner.is_some_and(|owner| before.contains_key(owner) == before.contains_key(name))
        {
            continue;
        }
        let added = |is| {
            Finding::new(
                &rules::ATTRIBUTE_ADDED,
                format!("new attribute {}, {}", quote(name), describe(&value(new, is))),
            )
        };
        let removed = |what| Finding::new(&rules::ATTRIBUTE_REMOVED, format!("the attribute {} {what}", quote(name)));
        let finding = match (before.get(name), after.get(name)) {
            (Some(was), Some(is)) if was.is_listed && is.is_listed => retyped(name, &value(old, was), &value(new, is)),
            (Some(was), Some(_)) if was.is_listed => Some(removed("now only stands for `Ref`").bindings(true)),
            (_, Some(is)) => is.is_listed.then(|| added(is)),
            (Some(was), None) if was.is_listed => {
                let is_covered =
                    new.view.errata.attribute_prefixes(&new.view.resource.type_name).any(|it| name.starts_with(it));
                Some(removed("is gone").templates(!is_covered).bindings(true))
            }
            (_, None) => Some(removed("is gone; it only stood for `Ref`").templates(Answer::Maybe)),
        };
        let path = || name.split('.').fold("/properties".to_owned(), |path, key| pointer::join(&path, key));
        found.extend(finding.map(|finding| (path(), finding)));
    }
    found
}

/// An attribute is read, so here it is the new type that must pass for the old.
fn retyped<'a>(name: &str, old: &Slot<'a>, new: &Slot<'a>) -> Option<Finding> {
    let (mut before, mut after) = (merged(old), merged(new));
    if let (Some(old), Some(new)) = (before.item(), after.item()) {
        (before, after) = (merged(&old), merged(&new));
    }
    if read_as(&before) == read_as(&after) {
        return None;
    }
    let breaks = match (before.scalar(), after.scalar()) {
        _ if admits_kind(&after, &before) => Answer::No,
        (Some(_), Some(_)) => Answer::Maybe,
        _ if before.is_untyped() || after.is_untyped() => Answer::Maybe,
        _ => Answer::Yes,
    };
    let message = format!("the attribute {} is {}, was {}", quote(name), describe(new), describe(old));
    Some(Finding::new(&rules::ATTRIBUTE_TYPE_CHANGED, message).templates(breaks).bindings(true))
}

fn merged<'a>(slot: &Slot<'a>) -> Slot<'a> {
    slot.merged().unwrap_or_else(|| slot.clone())
}

/// The bindings give attributes no types of their own.
fn read_as(slot: &Slot<'_>) -> RustType {
    match RustType::of(slot) {
        RustType::StringEnum => RustType::String,
        RustType::Map | RustType::Record | RustType::Union => RustType::Json,
        plain => plain,
    }
}
