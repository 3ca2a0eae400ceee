//! Changes in what `Fn::GetAtt` can read.

use std::collections::{BTreeMap, BTreeSet};

use super::kinds::{contrast, describe};
use super::provider::handlers;
use crate::base::{limits, pointer};
use crate::diff::admitted::{admits_kind, describe_kind};
use crate::diff::finding::{Answer, Finding, quote};
use crate::diff::rules;
use crate::diff::side::{Side, Slot};
use crate::ir::Role;
use crate::ir::view::{Attribute, Shape};

type ByName<'a> = BTreeMap<&'a str, &'a Attribute<'a>>;

/// Each finding with its path.
pub(in crate::diff) fn attributes<'a>(old: &'a Side<'a>, new: &'a Side<'a>) -> Vec<(String, Finding)> {
    let [before, after] =
        [old, new].map(|side| -> ByName { side.view.attributes.iter().map(|it| (&*it.name, it)).collect() });
    let presence = |name: &str| (before.contains_key(name), after.contains_key(name));
    let was_no_record = |name| {
        before.get(name).is_some_and(|it| !matches!(old.view.shape(old.view.merged(it.field.ty)), Shape::Record(_)))
    };
    // The fields of a record come and go with it, and come when an attribute becomes one.
    let follows_owner = |name: &'a str| {
        let (was, is) = presence(name);
        was != is
            && name
                .rsplit_once('.')
                .is_some_and(|(owner, _)| presence(owner) == (was, is) || (is && was_no_record(owner)))
    };
    let names: BTreeSet<&str> =
        before.keys().chain(after.keys()).copied().filter(|name| !follows_owner(name)).collect();
    let judged = names
        .into_iter()
        .filter_map(|name| Some((name, attribute(old, new, before.get(name).copied(), after.get(name).copied())?)));
    let path = |name: &str| name.split('.').fold("/properties".to_owned(), |path, key| pointer::join(&path, key));
    judged.map(|(name, finding)| (path(name), finding)).collect()
}

fn attribute<'a>(
    old: &'a Side<'a>,
    new: &'a Side<'a>,
    was: Option<&Attribute<'a>>,
    is: Option<&Attribute<'a>>,
) -> Option<Finding> {
    let name = &was.or(is)?.name;
    let value = |side: &'a Side<'a>, attribute: &Attribute<'a>| side.slot(attribute.field.ty, Vec::new());
    let removed = |what| Finding::new(rules::ATTRIBUTE_REMOVED, format!("the attribute {} {what}", quote(name)));
    match (was, is) {
        (Some(was), Some(is)) if was.is_listed && is.is_listed => {
            let (before, after) = (value(old, was), value(new, is));
            // The walk judges the values of an attribute that templates also write.
            let is_output = name.contains('.') || new.view.marks.field(name).is_some_and(|it| it.has(Role::ReadOnly));
            retyped(name, &before, &after).or_else(|| is_output.then(|| revalued((was, &before), (is, &after)))?)
        }
        (Some(was), Some(_)) if was.is_listed => Some(removed("now only stands for `Ref`")),
        (_, Some(is)) => is.is_listed.then(|| {
            Finding::new(
                rules::ATTRIBUTE_ADDED,
                format!("new attribute {}, {}", quote(name), describe(&value(new, is))),
            )
        }),
        (Some(was), None) if was.is_listed => {
            let mut prefixes = new.view.errata.attribute_prefixes(&new.view.resource.type_name);
            Some(removed("is gone").templates(!prefixes.any(|prefix| name.starts_with(prefix))))
        }
        (_, None) if handlers(old.view.resource, new.view.resource).is_some() => None,
        (_, None) => Some(removed("is gone; it only stood for `Ref`").templates(Answer::Maybe)),
    }
}

/// The kinds of an attribute's value, from the outermost collection inwards. Nothing can be matched against what
/// `Fn::GetAtt` gives, so alternatives are merged.
fn read_as<'a>(slot: &Slot<'a>) -> impl Iterator<Item = &'static str> {
    let inside = |it: &Slot<'a>| {
        let value = || it.rest().filter(|_| matches!(it.shape(), Shape::Map(_)));
        it.item().or_else(value).map(|inner| merged(&inner)).filter(|inner| !inner.is_untyped())
    };
    let kind = |it: Slot<'a>| if matches!(it.shape(), Shape::Map(_)) { "map" } else { describe_kind(&it) };
    std::iter::successors(Some(merged(slot)), inside).take(limits::NESTING).map(kind)
}

/// An attribute is read, so here it is the new type that must pass for the old.
fn retyped<'a>(name: &str, old: &Slot<'a>, new: &Slot<'a>) -> Option<Finding> {
    if read_as(old).eq(read_as(new)) {
        return None;
    }
    let (mut before, mut after) = (merged(old), merged(new));
    if let (Some(old), Some(new)) = (before.item(), after.item()) {
        (before, after) = (merged(&old), merged(&new));
    }
    let breaks = match (before.scalar(), after.scalar()) {
        _ if admits_kind(&after, &before) => Answer::No,
        (Some(_), Some(_)) => Answer::Maybe,
        _ if before.is_untyped() || after.is_untyped() || may_pass(&after, &before) => Answer::Maybe,
        _ => Answer::Yes,
    };
    let message = format!("the attribute {} is {}", quote(name), contrast(old, new));
    Some(Finding::new(rules::ATTRIBUTE_TYPE_CHANGED, message).templates(breaks))
}

/// Whether some alternative of a value passes for one that was expected. No schema says which of them is returned.
fn may_pass<'a>(value: &Slot<'a>, expected: &Slot<'a>) -> bool {
    // Only the kind of what was expected counts, so one alternative of each kind stands for a union of thousands.
    let kinds = BTreeMap::from_iter(expected.alternatives().into_iter().map(|slot| (describe_kind(&slot), slot)));
    value.alternatives().iter().any(|value| kinds.values().any(|expected| admits_kind(value, expected)))
}

fn revalued<'a>(old: (&Attribute<'a>, &Slot<'a>), new: (&Attribute<'a>, &Slot<'a>)) -> Option<Finding> {
    // Where several alternatives declare the field, all of their declarations count, in any order.
    let rules = |(attribute, value): (&Attribute<'a>, &Slot<'a>)| match &attribute.field.declarations[..] {
        [] | [_] => BTreeSet::from([value.fingerprint()]),
        several => several.iter().map(|node| value.side.fingerprint(node)).collect(),
    };
    let message = || format!("the schema limits the values of the attribute {} in another way", quote(&old.0.name));
    (old.1.scalar().is_some() && rules(old) != rules(new))
        .then(|| Finding::new(rules::ATTRIBUTE_VALUES_CHANGED, message()))
}

fn merged<'a>(slot: &Slot<'a>) -> Slot<'a> {
    slot.merged().unwrap_or_else(|| slot.clone())
}
