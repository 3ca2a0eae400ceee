//! Lower and upper bounds between which no value lies.

use std::cmp::Ordering;

use serde_json::Number;

use crate::ir::{Bound, JsonType, Node};

/// The lower and the upper bounds of each measure.
const MEASURES: [(&[Bound], &[Bound]); 4] = [
    (&[Bound::Minimum, Bound::ExclusiveMinimum], &[Bound::Maximum, Bound::ExclusiveMaximum]),
    (&[Bound::MinLength], &[Bound::MaxLength]),
    (&[Bound::MinItems], &[Bound::MaxItems]),
    (&[Bound::MinProperties], &[Bound::MaxProperties]),
];

/// A range without values, placed at its lower bound.
pub(super) struct EmptyRange<'r> {
    pub node: &'r Node,
    pub keyword: &'static str,
    pub message: String,
}

#[derive(Clone, Copy)]
struct Limit<'r> {
    node: &'r Node,
    bound: Bound,
    number: &'r Number,
}

/// The empty ranges of a value that must match all of `nodes`.
pub(super) fn empty<'r>(nodes: &[&'r Node]) -> Vec<EmptyRange<'r>> {
    let takes_fractions = |kind: &JsonType| matches!(kind, JsonType::Number | JsonType::String);
    let is_integer =
        nodes.iter().any(|node| node.types().contains(&JsonType::Integer) && !node.types().iter().any(takes_fractions));
    // The strictest limit is the furthest in the given direction, and an exclusive one where two are equal.
    let strictest = |bounds: &[Bound], direction: fn(Ordering) -> Ordering| {
        let limits = nodes.iter().flat_map(|&node| {
            bounds.iter().filter_map(move |&bound| Some(Limit { node, bound, number: node.bound(bound)? }))
        });
        limits.max_by(|one, other| direction(one.compare(other)).then(one.is_exclusive().cmp(&other.is_exclusive())))
    };
    let judge = |(lower, upper): (&[Bound], &[Bound])| {
        let high = strictest(upper, Ordering::reverse)?;
        let (place, message) = match strictest(lower, std::convert::identity) {
            Some(low) if !has_room(low, high, is_integer) => {
                let what = if has_room(low, high, false) { "integer" } else { "value" };
                (low, format!("no {what} meets both {low} and {high}"))
            }
            _ if !lower.contains(&Bound::Minimum) && high.value() < 0.0 => (high, format!("no value meets {high}")),
            _ => return None,
        };
        Some(EmptyRange { node: place.node, keyword: place.bound.keyword(), message })
    };
    MEASURES.into_iter().filter_map(judge).collect()
}

fn has_room(low: Limit<'_>, high: Limit<'_>, is_integer: bool) -> bool {
    match low.compare(&high) {
        Ordering::Greater => false,
        Ordering::Equal if low.is_exclusive() || high.is_exclusive() => false,
        _ if !is_integer => true,
        _ => {
            // A limit beyond 128 bits saturates, and then says nothing about the integers next to it.
            let (first, last) = (low.nearest_integer(f64::ceil, 1), high.nearest_integer(f64::floor, -1));
            first <= last || first == i128::MAX || last == i128::MIN
        }
    }
}

impl Limit<'_> {
    fn is_exclusive(&self) -> bool {
        matches!(self.bound, Bound::ExclusiveMinimum | Bound::ExclusiveMaximum)
    }

    fn value(&self) -> f64 {
        self.number.as_f64().unwrap_or_default()
    }

    /// Integers are compared as such, because `f64` would round the largest.
    fn compare(&self, other: &Self) -> Ordering {
        match (self.number.as_i128(), other.number.as_i128()) {
            (Some(own), Some(theirs)) => own.cmp(&theirs),
            _ => self.value().partial_cmp(&other.value()).unwrap_or(Ordering::Equal),
        }
    }

    /// The first integer that meets the limit. `round` and `step` both lead into the range.
    fn nearest_integer(&self, round: fn(f64) -> f64, step: i128) -> i128 {
        let rounded = self.number.as_i128().unwrap_or(round(self.value()) as i128);
        if self.is_exclusive() && self.value().fract() == 0.0 { rounded.saturating_add(step) } else { rounded }
    }
}

impl std::fmt::Display for Limit<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.bound.keyword(), self.number)
    }
}
