//! Finds lower and upper limits between which no value lies.

use crate::ir::{JsonType, Node};
use crate::model::limit::{Edge, Limit, Measure, RANGES};

/// The empty ranges of a value that must match all of `nodes`. Each comes with the limit to report it at, and a message.
pub(super) fn empty<'r>(nodes: &[&'r Node]) -> Vec<(Limit<'r>, String)> {
    let takes_fractions = |kind: &JsonType| matches!(kind, JsonType::Number | JsonType::String);
    let is_integer =
        nodes.iter().any(|node| node.types().contains(&JsonType::Integer) && !node.types().iter().any(takes_fractions));
    let judge = |(measure, lower, upper)| {
        let strictest = |keywords, end| Limit::strictest(Limit::all(nodes.iter().copied(), keywords), end, false).1;
        let high = strictest(upper, Edge::Upper)?;
        match strictest(lower, Edge::Lower) {
            Some(low) if !low.reaches(high, false) => Some((low, format!("no value meets both {low} and {high}"))),
            Some(low) if !low.reaches(high, is_integer) => {
                Some((low, format!("no integer meets both {low} and {high}")))
            }
            _ if measure == Measure::Value => None,
            _ => (high.number.as_f64() < Some(0.0)).then(|| (high, format!("no value meets {high}"))),
        }
    };
    RANGES.into_iter().filter_map(judge).collect()
}
