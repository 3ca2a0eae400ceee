//! Compares limits such as `minimum` and `maxLength` with each other, for `diff` and for the report of empty ranges.
//!
//! Whether a value keeps a limit is decided in `ir::value_rules`.

use std::fmt;

use serde_json::Number;

use crate::ir::{Bound, Constraint, Node};

/// What a limit measures.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Value,
    Length,
    Items,
    Keys,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edge {
    Lower,
    Upper,
}

/// Each measure, with the keywords of its lower and of its upper limit.
pub(crate) const RANGES: [(Measure, &[Bound], &[Bound]); 4] = [
    (Measure::Value, &[Bound::Minimum, Bound::ExclusiveMinimum], &[Bound::Maximum, Bound::ExclusiveMaximum]),
    (Measure::Length, &[Bound::MinLength], &[Bound::MaxLength]),
    (Measure::Items, &[Bound::MinItems], &[Bound::MaxItems]),
    (Measure::Keys, &[Bound::MinProperties], &[Bound::MaxProperties]),
];

/// How much a limit refuses; a greater value is stricter.
///
/// The parts are the limit's number, negated for an upper limit; the same as an integer, to tell apart large numbers that
/// a float rounds together; and whether the limit is exclusive.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Strictness(f64, i128, bool);

impl Strictness {
    /// The strictness of having no limit.
    pub const NONE: Self = Self(f64::NEG_INFINITY, 0, false);

    /// If `is_integral`, only whole numbers count, so `minimum: 1` is as strict as `exclusiveMinimum: 0`.
    pub fn new(limit: &Number, end: Edge, is_exclusive: bool, is_integral: bool) -> Self {
        let sign = if end == Edge::Lower { 1 } else { -1 };
        let value = limit.as_f64().unwrap_or_default() * f64::from(sign);
        let whole = |rounded: f64| limit.as_i128().map_or(rounded as i128, |exact| exact * i128::from(sign));
        let first = whole(value.ceil()).saturating_add((is_exclusive && value.fract() == 0.0).into());
        if is_integral {
            Self(first as f64, first, false)
        } else {
            Self(value, whole(value).max(-i128::MAX), is_exclusive)
        }
    }

    pub fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

/// One limit as a schema states it.
#[derive(Clone, Copy)]
pub(crate) struct Limit<'r> {
    pub node: &'r Node,
    pub bound: Bound,
    pub number: &'r Number,
}

impl<'r> Limit<'r> {
    /// The limits that `nodes` state with one of the `keywords`.
    pub fn all(nodes: impl Iterator<Item = &'r Node>, keywords: &[Bound]) -> impl Iterator<Item = Self> {
        let constraints = nodes.flat_map(|node| node.constraints.iter().map(move |constraint| (node, constraint)));
        constraints.filter_map(|(node, constraint)| match constraint {
            Constraint::Bound(bound, number) if keywords.contains(bound) => Some(Self { node, bound: *bound, number }),
            _ => None,
        })
    }

    /// The first of the strictest `limits`, with its strictness.
    pub fn strictest(limits: impl Iterator<Item = Self>, end: Edge, is_integral: bool) -> (Strictness, Option<Self>) {
        let each = limits.map(|limit| (limit.strictness(end, is_integral), Some(limit)));
        each.fold((Strictness::NONE, None), |best, next| if next.0 > best.0 { next } else { best })
    }

    /// Whether some number keeps both this lower limit and the upper limit `high`.
    pub fn reaches(self, high: Self, is_integral: bool) -> bool {
        let (low, high) = (self.strictness(Edge::Lower, is_integral), high.strictness(Edge::Upper, is_integral));
        let (first, last) = ((low.0, low.1.max(-i128::MAX)), (-high.0, high.1.saturating_neg()));
        if low.2 || high.2 { first < last } else { first <= last }
    }

    fn strictness(self, end: Edge, is_integral: bool) -> Strictness {
        let is_exclusive = matches!(self.bound, Bound::ExclusiveMinimum | Bound::ExclusiveMaximum);
        Strictness::new(self.number, end, is_exclusive, is_integral)
    }
}

impl fmt::Display for Limit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.bound.keyword(), self.number)
    }
}
