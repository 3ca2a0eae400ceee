//! Changes in the keys that an object takes besides its fields.

use std::collections::BTreeSet;

use super::kinds::describe;
use super::patterns::refuses_any;
use crate::diff::rules;
use crate::diff::ruling::{Answer, Ruling, quote_all};
use crate::diff::side::{ObjectShape, Slot};
use crate::ir::view::Shape;

#[derive(PartialEq)]
enum OtherKeys<'a> {
    None,
    Matching(BTreeSet<&'a str>),
    Any,
}

impl<'a> OtherKeys<'a> {
    fn of(slot: &Slot<'a>, object: ObjectShape<'a>) -> Self {
        match object.rest {
            None => Self::None,
            // In an open object, a key pattern refuses no key. It only picks the keys whose values are checked.
            Some(map) if !map.key_patterns.is_empty() && slot.nodes().any(|node| node.is_closed()) => {
                Self::Matching(map.key_patterns.iter().copied().collect())
            }
            Some(_) => Self::Any,
        }
    }

    fn takes_all(&self, slot: &Slot<'_>) -> bool {
        match self {
            Self::None => false,
            Self::Matching(patterns) => patterns.iter().any(|pattern| slot.side.patterns.matches_everything(pattern)),
            Self::Any => true,
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::None => "no other keys".to_owned(),
            Self::Matching(patterns) => format!("keys that match {}", quote_all(patterns)),
            Self::Any => "any key".to_owned(),
        }
    }
}

pub(super) fn other_keys<'a>(old: &Slot<'a>, new: &Slot<'a>, found: &mut Vec<Ruling>) {
    let (Some(old_object), Some(new_object)) = (old.object(), new.object()) else { return };
    let (before, after) = (OtherKeys::of(old, old_object), OtherKeys::of(new, new_object));
    let ruling = |rule| Ruling::new(rule, format!("takes {}, was {}", after.describe(), before.describe()));

    if let (Shape::Record(record), Shape::Map(_), OtherKeys::Matching(patterns)) = (old.shape(), new.shape(), &after) {
        let patterns: Vec<_> = patterns.iter().copied().collect();
        let refuses = refuses_any(old, &patterns, record.fields.iter().map(|field| field.name));
        let message = format!("takes {}, and some of its former properties do not match", after.describe());
        found.extend((refuses != Answer::No).then(|| Ruling::new(rules::KEYS_NARROWED, message).templates(refuses)));
    }
    found.extend(match (&before, &after) {
        _ if before == after || (before.takes_all(old) && after.takes_all(new)) => None,
        (OtherKeys::None, _) if new_object.fields.is_empty() && !old_object.fields.is_empty() => None,
        (_, OtherKeys::None) => Some(ruling(rules::KEYS_NARROWED).templates(true)),
        (OtherKeys::Matching(was), OtherKeys::Matching(is)) if !was.is_subset(is) && !after.takes_all(new) => {
            Some(match is.is_subset(was) || before.takes_all(old) {
                true => ruling(rules::KEYS_NARROWED).templates(true),
                false => ruling(rules::KEY_PATTERN_CHANGED).templates(Answer::Maybe),
            })
        }
        (OtherKeys::Any, _) => Some(ruling(rules::KEYS_NARROWED).templates(true)),
        _ => Some(ruling(rules::KEYS_WIDENED)),
    });

    if before != OtherKeys::None && after != OtherKeys::None {
        found.extend(other_values(old, new, &before, &after));
    }
}

/// Judges the values under other keys. If both sides give them a type, the walk compares those types instead.
fn other_values<'a>(old: &Slot<'a>, new: &Slot<'a>, before: &OtherKeys<'a>, after: &OtherKeys<'a>) -> Option<Ruling> {
    let typed = |slot: &Slot<'a>| slot.rest().filter(|value| !value.is_untyped());
    let judged_keys = |slot: &Slot<'a>| -> Option<BTreeSet<&'a str>> {
        let judges_all = slot.nodes().any(|node| node.additional_schema().is_some());
        (!judges_all).then(|| Some(slot.object()?.rest?.key_patterns.iter().copied().collect()))?
    };
    match (old.rest(), new.rest()) {
        (None, Some(_)) => {
            let message = format!("other keys take {}, was any value", describe(&typed(new)?));
            Some(Ruling::new(rules::TYPE_NARROWED, message).templates(true))
        }
        (Some(_), None) => {
            let message = format!("other keys take any value, was {}", describe(&typed(old)?));
            Some(Ruling::new(rules::TYPE_WIDENED, message))
        }
        (Some(_), Some(_)) if *before == OtherKeys::Any && *after == OtherKeys::Any => {
            let (was, is) = (judged_keys(old)?, judged_keys(new));
            let message = match is.filter(|is| !is.is_empty()) {
                Some(is) if is.is_subset(&was) => return None,
                Some(is) => format!("checks the values of keys that match {}, was {}", quote_all(is), quote_all(was)),
                None => format!("checks the values of all keys, was only those that match {}", quote_all(was)),
            };
            Some(Ruling::new(rules::KEY_PATTERN_CHANGED, message).templates(Answer::Maybe))
        }
        _ => None,
    }
}
