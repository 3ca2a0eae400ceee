//! Reads several nodes that all apply to one value, as the branches of `allOf` do, as if they were a single node.

use std::collections::BTreeSet;

use foldhash::HashSet;
use serde_json::Value;

use super::shape::{Scalar, Type};
use crate::base::budget::Budget;
use crate::ir::flatten::References;
use crate::ir::{Bound, Combinator, Constraint, JsonType, Node, Resource};

/// How far [`spell_out`] goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Enter the combinators that always apply. A node with a `$ref` is returned as it is.
    Inline,
    /// Enter the combinators that always apply, and follow references.
    Certain,
    /// Also enter every branch of `anyOf` and `oneOf`.
    Possible,
}

/// Expands `seeds` into the nodes that they consist of. Each node appears once, in the author's order.
pub(super) fn spell_out<'r>(
    resource: &'r Resource,
    seeds: &[&'r Node],
    reach: Reach,
    budget: &Budget,
) -> Vec<&'r Node> {
    let references = if reach == Reach::Inline { References::Stop } else { References::Replace };
    resource.flatten(seeds, references, |combinator| reach == Reach::Possible || !combinator.is_choice(), budget)
}

/// How many steps of the budget it costs to copy a field into a merged record.
pub(super) fn cost_of_field(name: &str, declarations: &[&Node]) -> usize {
    declarations.len() + declarations.first().map_or(0, |node| name.len() + node.pointer.len()) / 128
}

/// The `anyOf` and `oneOf` keywords of these nodes that have more than one branch.
pub(super) fn choices<'r>(parts: &[&'r Node]) -> impl Iterator<Item = &'r Combinator> {
    parts.iter().flat_map(|&part| &part.combinators).filter(|combinator| combinator.is_choice())
}

/// Whether a node says anything about structure, beyond naming a JSON type.
pub(super) fn has_structure(node: &Node) -> bool {
    node.fields().next().is_some() || has_values(node) || node.items.is_some() || node.allowed_values().is_some()
}

/// Whether a node gives a type to the values of a map.
pub(super) fn has_values(node: &Node) -> bool {
    node.key_patterns().next().is_some() || node.additional_schema().is_some()
}

impl Type<'_> {
    /// Whether the type's nodes state JSON types that contradict each other, such as `string` and `array`.
    pub fn has_rival_types(&self) -> bool {
        self.nodes.len() > 1
            && self.nodes.iter().any(|node| !node.types().is_empty())
            && common_types(&self.nodes).is_empty()
    }
}

/// The JSON types that the `type` of every node allows, sorted. The list is empty if no node has a `type`.
pub(super) fn declared_types(parts: &[&Node]) -> Vec<JsonType> {
    let common = common_types(parts);
    // No value could have types that contradict each other. No author means that, so each of the types is accepted.
    if common.is_empty() { stated_types(parts).collect() } else { common }
}

fn common_types(parts: &[&Node]) -> Vec<JsonType> {
    let allows = |types: &[JsonType], kind| {
        types.is_empty() || types.contains(&kind) || (kind == JsonType::Integer && types.contains(&JsonType::Number))
    };
    stated_types(parts).filter(|&kind| parts.iter().all(|part| allows(part.types(), kind))).collect()
}

fn stated_types(parts: &[&Node]) -> impl Iterator<Item = JsonType> {
    JsonType::ALL.into_iter().filter(|kind| parts.iter().any(|part| part.types().contains(kind)))
}

/// The JSON types that the keywords of nodes without `type` suggest.
pub(super) fn implied_types(parts: &[&Node], is_branch: bool) -> Vec<JsonType> {
    let mut implied = BTreeSet::new();
    for part in parts {
        if part.fields().next().is_some() || has_values(part) {
            implied.insert(JsonType::Object);
        }
        if part.items.is_some() {
            implied.insert(JsonType::Array);
        }
        implied.extend(part.allowed_values().unwrap_or_default().iter().map(JsonType::of));
    }
    // A branch that holds only `pattern` is meant as a string, although JSON Schema would let any non-string match it.
    if let (true, Some(branch)) = (is_branch && implied.is_empty(), parts.first()) {
        implied.extend(branch.constraints.iter().filter_map(constrained_type));
        implied.extend((branch.required.is_some() || branch.is_closed()).then_some(JsonType::Object));
    }
    implied.into_iter().collect()
}

fn constrained_type(constraint: &Constraint) -> Option<JsonType> {
    match constraint {
        Constraint::Pattern(_) | Constraint::Bound(Bound::MinLength | Bound::MaxLength, _) => Some(JsonType::String),
        Constraint::Bound(Bound::Minimum | Bound::Maximum, _) => Some(JsonType::Number),
        _ => None,
    }
}

/// The values that every `enum` and `const` of these nodes allows. The list is empty if there is no such keyword.
pub(super) fn allowed_values<'r>(parts: &[&'r Node]) -> Vec<&'r Value> {
    let mut lists = parts.iter().filter_map(|&part| part.allowed_values());
    let mut values = distinct(lists.next().unwrap_or_default().iter().filter(|value| !value.is_null()));
    for list in lists {
        let list: HashSet<&Value> = list.iter().collect();
        values.retain(|value| list.contains(value));
    }
    values
}

pub(super) fn distinct<'r>(values: impl Iterator<Item = &'r Value>) -> Vec<&'r Value> {
    let mut seen = HashSet::default();
    values.filter(|&value| seen.insert(value)).collect()
}

/// Returns `Long` if the schema shows that values need more than 32 bits, and `Integer` otherwise.
pub(super) fn integer_width(parts: &[&Node]) -> Scalar {
    let is_wide = |number: Option<f64>| number.is_some_and(|n| n > i32::MAX.into() || n < i32::MIN.into());
    let shows_width = |constraint: &Constraint| match constraint {
        Constraint::Format(format) => format == "int64",
        Constraint::Bound(Bound::Minimum | Bound::Maximum, limit) => is_wide(limit.as_f64()),
        Constraint::Bound(Bound::ExclusiveMinimum, limit) => is_wide(limit.as_f64().map(|n| n + 1.0)),
        Constraint::Bound(Bound::ExclusiveMaximum, limit) => is_wide(limit.as_f64().map(|n| n - 1.0)),
        Constraint::Enum(values) => values.iter().any(|value| is_wide(value.as_f64())),
        Constraint::Const(value) => is_wide(value.as_f64()),
        _ => false,
    };
    if parts.iter().flat_map(|part| &part.constraints).any(shows_width) { Scalar::Long } else { Scalar::Integer }
}

/// The keys that a value must have whichever branches it takes.
pub(super) fn required<'r>(
    resource: &'r Resource,
    parts: &[&'r Node],
    depth: usize,
    budget: &Budget,
) -> BTreeSet<&'r str> {
    // The depth is limited because a branch can refer back to its parent. No real schema nests its choices this deep.
    const DEEPEST_CHOICE: usize = 6;
    let mut names: BTreeSet<&str> = parts.iter().flat_map(|&part| part.required()).map(String::as_str).collect();
    for choice in choices(parts) {
        if depth == DEEPEST_CHOICE || budget.is_spent() {
            break;
        }
        let per_branch = choice.branches.iter().map(|branch| {
            budget.spend(1 + branch.required().len());
            let parts = spell_out(resource, &[branch], Reach::Certain, budget);
            required(resource, &parts, depth + 1, budget)
        });
        names.extend(per_branch.reduce(|common, next| &common & &next).unwrap_or_default());
    }
    names
}
