//! Changes in bounds, steps, and what a list demands of its items.

use std::collections::BTreeSet;

use serde_json::Number;

use crate::diff::admitted::allowed_values;
use crate::diff::rules;
use crate::diff::ruling::{Answer, Ruling, edit, quote, quote_all, quote_any};
use crate::diff::side::Slot;
use crate::ir::value_rules::{Literal, ValueRule, count_keeps};
use crate::ir::view::{Scalar, Shape};
use crate::ir::{Bound, Constraint, JsonType};
use crate::model::limit::{Edge, Limit, Measure, RANGES, Strictness};

/// Whether a limit on `measure` restricts the slot's values. A range also holds for a string that spells a number.
fn applies(measure: Measure, slot: &Slot<'_>) -> bool {
    slot.is_untyped()
        || match measure {
            Measure::Value => slot.scalar().is_some_and(|scalar| scalar != Scalar::Boolean),
            Measure::Length => slot.scalar() == Some(Scalar::String),
            Measure::Items => matches!(slot.shape(), Shape::List(_)),
            Measure::Keys => slot.object().is_some(),
        }
}

fn bounds<'a>(slot: &Slot<'a>, keywords: &[Bound]) -> impl Iterator<Item = Limit<'a>> {
    Limit::all(slot.nodes(), keywords)
}

/// The limit that follows from a slot's other facts, such as its listed values or its required fields.
fn implied(slot: &Slot<'_>, measure: Measure, end: Edge, is_integral: bool) -> Strictness {
    let at = |limit: Number| Strictness::new(&limit, end, false, is_integral);
    let measured = |text: &str| match measure {
        Measure::Value => text.parse().ok(),
        _ => Some(text.chars().count().into()),
    };
    let loosest = |one, other| if other < one { other } else { one };
    match (measure, end, slot.object()) {
        (Measure::Value | Measure::Length, ..) if let Some(values) = allowed_values(slot) => {
            let each = values.iter().map(|text| measured(text).map_or(Strictness::NONE, at));
            each.reduce(loosest).unwrap_or(Strictness::NONE)
        }
        (Measure::Keys, Edge::Lower, Some(object)) => {
            at(object.fields.iter().filter(|field| field.required).count().into())
        }
        (Measure::Keys, Edge::Upper, Some(object)) if object.rest.is_none() => at(object.fields.len().into()),
        (Measure::Items, Edge::Upper, _) => Limit::strictest(bounds(slot, &[Bound::MaxItems]), end, is_integral).0,
        (Measure::Length | Measure::Items | Measure::Keys, Edge::Lower, _) => at(0.into()),
        _ => Strictness::NONE,
    }
}

pub(super) fn limits<'a>(old: &Slot<'a>, new: &Slot<'a>, found: &mut Vec<Ruling>) {
    let ends = RANGES
        .into_iter()
        .flat_map(|(measure, lower, upper)| [(measure, Edge::Lower, lower), (measure, Edge::Upper, upper)]);
    let ends = ends.chain([(Measure::Items, Edge::Upper, &[Bound::MaxUniqueItems][..])]);
    for (measure, end, keywords) in ends.filter(|(measure, ..)| applies(*measure, new)) {
        found.extend(limit(old, new, measure, end, keywords));
    }
    if applies(Measure::Value, new) {
        found.extend(step(old, new));
    }
    if applies(Measure::Items, new) {
        found.extend(uniqueness(old, new).into_iter().chain(ordering(old, new)));
    }
}

fn is_integer(slot: &Slot<'_>) -> bool {
    slot.scalar().map(Scalar::json_type) == Some(JsonType::Integer)
}

fn limit<'a>(old: &Slot<'a>, new: &Slot<'a>, measure: Measure, end: Edge, keywords: &[Bound]) -> Option<Ruling> {
    let is_integral = measure != Measure::Value || (is_integer(old) && is_integer(new));
    let strictest =
        |slot| Limit::strictest(bounds(slot, keywords).filter(|_| applies(measure, slot)), end, is_integral);
    let ((before, was), (after, is)) = (strictest(old), strictest(new));
    if before == after {
        return None;
    }
    let (keyword, number) = (|limit: Limit| quote(limit.bound.keyword()), |limit: Limit| quote(limit.number));
    let message = match (was, is) {
        (Some(was), Some(is)) if was.bound != is.bound => {
            format!("{} {} replaces {} {}", keyword(is), number(is), keyword(was), number(was))
        }
        _ => edit(&keyword(was.or(is)?), was.map(number), is.map(number)),
    };
    if after > before.max(implied(old, measure, end, is_integral)) {
        // A listed number or boolean has a known length once the slot takes it as a string.
        let is_measured = applies(measure, old) || (measure == Measure::Length && allowed_values(old).is_some());
        let is_certain = is_measured && (measure != Measure::Value || new.scalar() != Some(Scalar::String));
        let refuses = if is_certain { Answer::Yes } else { Answer::Maybe };
        return Some(Ruling::new(rules::LIMIT_NARROWED, message).templates(refuses));
    }
    (before > after.max(implied(new, measure, end, is_integral))).then(|| Ruling::new(rules::LIMIT_WIDENED, message))
}

fn step<'a>(old: &Slot<'a>, new: &Slot<'a>) -> Option<Ruling> {
    let stated = |slot: &Slot<'a>| -> Vec<&'a Number> {
        bounds(slot, &[Bound::MultipleOf]).map(|step| step.number).filter(|step| step.as_f64() > Some(0.0)).collect()
    };
    // All values of a slot are multiples of a step if one of the slot's own steps is, or if each listed value is.
    let always_meets = |slot: &Slot<'a>, steps: &[&Number]| {
        let own = stated(slot).into_iter().map(Number::to_string).chain(is_integer(slot).then(|| "1".to_owned()));
        let (own, values) = (Vec::from_iter(own.take(16)), steps.first().and_then(|_| allowed_values(slot)));
        steps.iter().all(|step| {
            let is_multiple = |literal: Literal| {
                literal.number().is_some() && literal.keeps(ValueRule::Bound(Bound::MultipleOf, step))
            };
            own.iter().any(|own| is_multiple(Literal::new(own, false)))
                || values
                    .as_ref()
                    .is_some_and(|values| values.iter().all(|text| is_multiple(Literal::new(text, false))))
        })
    };
    let (before, after) = (stated(old), stated(new));
    let shown = |steps: &[&Number]| quote_any(steps.iter().filter_map(|step| step.as_f64()));
    let ruling = |rule| Ruling::new(rule, edit("`multipleOf`", shown(&before), shown(&after)));
    if !always_meets(old, &after) {
        return Some(ruling(rules::LIMIT_NARROWED).templates(true));
    }
    (!always_meets(new, &before)).then(|| ruling(rules::LIMIT_WIDENED))
}

/// The sets of keys in which the items of a list must differ. The empty set means that whole items must differ.
fn differences<'a>(slot: &Slot<'a>) -> BTreeSet<BTreeSet<&'a String>> {
    let each = slot.constraints().filter_map(|constraint| match constraint {
        Constraint::UniqueItems(true) => Some(BTreeSet::new()),
        Constraint::UniqueKeys(keys) if !keys.is_empty() => Some(keys.iter().collect()),
        _ => None,
    });
    each.collect()
}

fn uniqueness<'a>(old: &Slot<'a>, new: &Slot<'a>) -> Option<Ruling> {
    // Items that differ in some keys also differ in more keys, and as a whole.
    let unmet = |by: &Slot<'a>, of: &Slot<'a>| {
        let is_single = bounds(by, &[Bound::MaxItems]).any(|most| !count_keeps(2, most.bound, most.number));
        let known = differences(by);
        let follows = |keys: &BTreeSet<_>| {
            known.iter().any(|fewer| keys.is_empty() || (!fewer.is_empty() && fewer.is_subset(keys)))
        };
        differences(of).into_iter().find(|keys| !is_single && !follows(keys))
    };
    let respect =
        |keys: BTreeSet<&String>| if keys.is_empty() { String::new() } else { format!(" in {}", quote_all(keys)) };
    if let Some(keys) = unmet(old, new) {
        let message = format!("items must now be unique{}", respect(keys));
        return Some(Ruling::new(rules::UNIQUENESS_ADDED, message).templates(true));
    }
    let message = format!("items need no longer be unique{}", respect(unmet(new, old)?));
    Some(Ruling::new(rules::UNIQUENESS_REMOVED, message))
}

fn ordering<'a>(old: &Slot<'a>, new: &Slot<'a>) -> Option<Ruling> {
    let is_ordered = |slot: &Slot<'a>| slot.nodes().all(|node| node.keeps_order());
    let message =
        if is_ordered(new) { "the order of items now matters" } else { "the order of items no longer matters" };
    (is_ordered(old) != is_ordered(new)).then(|| Ruling::new(rules::ORDERING_CHANGED, message))
}
