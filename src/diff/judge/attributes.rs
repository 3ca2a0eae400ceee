//! Changes in what `Fn::GetAtt` can read.

use std::collections::{BTreeMap, BTreeSet};

use super::kinds::{contrast, describe};
use super::provider::handlers;
use crate::base::{limits, pointer};
use crate::diff::admitted::{admits_kind, describe_kind};
use crate::diff::rules;
use crate::diff::ruling::{Answer, Ruling, quote};
use crate::diff::side::{Side, Slot};
use crate::ir::Role;
use crate::ir::view::{Attribute, Shape};

type ByName<'a> = BTreeMap<&'a str, &'a Attribute<'a>>;

/// Judges every attribute, and returns each ruling with its path.
pub(in crate::diff) fn attributes<'a>(old: &'a Side<'a>, new: &'a Side<'a>) -> Vec<(String, Ruling)> {
    let [before, after] = [old, new]
        .map(|side| -> ByName { side.view.attributes.iter().map(|output| (&*output.name, output)).collect() });
    let presence = |name: &str| (before.contains_key(name), after.contains_key(name));
    let was_no_record = |name| {
        before.get(name).is_some_and(|was| !matches!(old.view.shape(old.view.merged(was.field.ty)), Shape::Record(_)))
    };
    // The fields of a record attribute are added and removed together with it, so only the record is reported.
    let follows_owner = |name: &'a str| {
        let (was, is) = presence(name);
        let explains = |(owner, _)| presence(owner) == (was, is) || (is && was_no_record(owner));
        was != is && name.rsplit_once('.').is_some_and(explains)
    };
    let names: BTreeSet<&str> = before.keys().chain(after.keys()).copied().collect();
    let path = |name: &str| name.split('.').fold("/properties".to_owned(), |path, key| pointer::join(&path, key));
    let judge = |name| Some((path(name), attribute(old, new, before.get(name).copied(), after.get(name).copied())?));
    names.into_iter().filter(|name| !follows_owner(name)).filter_map(judge).collect()
}

fn attribute<'a>(
    old: &'a Side<'a>,
    new: &'a Side<'a>,
    was: Option<&Attribute<'a>>,
    is: Option<&Attribute<'a>>,
) -> Option<Ruling> {
    let name = &was.or(is)?.name;
    let value = |side: &'a Side<'a>, attribute: &Attribute<'a>| side.slot(attribute.field.ty, Vec::new());
    let removed = |what| Ruling::new(rules::ATTRIBUTE_REMOVED, format!("the attribute {} {what}", quote(name)));
    match (was, is) {
        (Some(was), Some(is)) if was.is_listed && is.is_listed => {
            let (before, after) = (value(old, was), value(new, is));
            // If templates also write the attribute, the walk judges its values as those of a property.
            let is_output =
                name.contains('.') || new.view.marks.field(name).is_some_and(|marks| marks.has(Role::ReadOnly));
            retyped(name, &before, &after).or_else(|| is_output.then(|| revalued((was, &before), (is, &after)))?)
        }
        (Some(was), Some(_)) if was.is_listed => Some(removed("now only stands for `Ref`")),
        (_, Some(is)) => {
            let message = format!("new attribute {}, {}", quote(name), describe(&value(new, is)));
            is.is_listed.then(|| Ruling::new(rules::ATTRIBUTE_ADDED, message))
        }
        (Some(was), None) if was.is_listed => {
            let mut prefixes = new.view.errata.attribute_prefixes(&new.view.resource.type_name);
            Some(removed("was removed").templates(!prefixes.any(|prefix| name.starts_with(prefix))))
        }
        (_, None) if handlers(old.view.resource, new.view.resource).is_some() => None,
        (_, None) => Some(removed("was removed; it only stood for `Ref`").templates(Answer::Maybe)),
    }
}

/// The kinds of an attribute's value, from the outermost collection inwards. Alternatives are merged, because a
/// template cannot choose among them when it calls `Fn::GetAtt`.
fn read_as<'a>(slot: &Slot<'a>) -> impl Iterator<Item = &'static str> {
    let inside = |outer: &Slot<'a>| {
        let value = || outer.rest().filter(|_| matches!(outer.shape(), Shape::Map(_)));
        outer.item().or_else(value).map(|inner| inner.merged()).filter(|inner| !inner.is_untyped())
    };
    let kind = |level: Slot<'a>| if matches!(level.shape(), Shape::Map(_)) { "map" } else { describe_kind(&level) };
    std::iter::successors(Some(slot.merged()), inside).take(limits::NESTING).map(kind)
}

/// Judges a change of an attribute's type. Templates read attributes, so the new type must be accepted where the old
/// was.
fn retyped<'a>(name: &str, old: &Slot<'a>, new: &Slot<'a>) -> Option<Ruling> {
    if read_as(old).eq(read_as(new)) {
        return None;
    }
    let (mut before, mut after) = (old.merged(), new.merged());
    if let (Some(old), Some(new)) = (before.item(), after.item()) {
        (before, after) = (old.merged(), new.merged());
    }
    let breaks = match (before.scalar(), after.scalar()) {
        _ if admits_kind(&after, &before) => Answer::No,
        (Some(_), Some(_)) => Answer::Maybe,
        _ if before.is_untyped() || after.is_untyped() || may_pass(&after, &before) => Answer::Maybe,
        _ => Answer::Yes,
    };
    let message = format!("the attribute {} is {}", quote(name), contrast(old, new));
    Some(Ruling::new(rules::ATTRIBUTE_TYPE_CHANGED, message).templates(breaks))
}

/// Whether some alternative of `value` is accepted as `expected`. No schema says which alternative an attribute
/// returns.
fn may_pass<'a>(value: &Slot<'a>, expected: &Slot<'a>) -> bool {
    // Only the kind of the expected value counts, so one alternative of each kind is enough even for a huge union.
    let kinds = BTreeMap::from_iter(expected.alternatives().into_iter().map(|slot| (describe_kind(&slot), slot)));
    value.alternatives().iter().any(|value| kinds.values().any(|expected| admits_kind(value, expected)))
}

fn revalued<'a>(old: (&Attribute<'a>, &Slot<'a>), new: (&Attribute<'a>, &Slot<'a>)) -> Option<Ruling> {
    // Where several alternatives declare the field, all of their declarations count, in any order.
    let rules = |(attribute, value): (&Attribute<'a>, &Slot<'a>)| match &attribute.field.declarations[..] {
        [] | [_] => BTreeSet::from([value.fingerprint()]),
        several => several.iter().map(|node| value.side.fingerprint(node)).collect(),
    };
    let message = || format!("the constraints on the attribute {} have changed", quote(&old.0.name));
    (old.1.scalar().is_some() && rules(old) != rules(new))
        .then(|| Ruling::new(rules::ATTRIBUTE_VALUES_CHANGED, message()))
}
