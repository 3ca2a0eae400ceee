//! Tests for equality: values are compared by their text, and subschemas by a hash of what they demand.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use serde_json::Value;

use crate::ir::{Combinator, Constraint, Dependency, Node, Resource};

/// A value as text, which is how CloudFormation passes it on. So `"1"` and `1` have the same text.
pub(super) fn text_of(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string().into(),
        other => {
            let mut sorted = other.clone();
            sorted.sort_all_objects();
            sorted.to_string().into()
        }
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// A hash that ignores order.
pub(super) fn hash_all(values: impl IntoIterator<Item = impl Hash>) -> u64 {
    values.into_iter().map(hash).fold(0, u64::wrapping_add)
}

/// The fingerprints worked out so far, by node.
#[derive(Default)]
pub(super) struct Fingerprints(HashMap<usize, u64>);

impl Fingerprints {
    /// The fingerprint of a node. `end` follows a chain of references. Each node is hashed once, depth first and
    /// without recursion. Where a node leads back to itself, a constant stands for it.
    pub fn of<'a>(&mut self, node: &'a Node, resource: &'a Resource, end: impl Fn(&'a Node) -> &'a Node) -> u64 {
        let start = end(node);
        let (mut pending, mut entered) = (vec![(start, false)], HashSet::default());
        while let Some((node, is_ready)) = pending.pop() {
            if is_ready {
                let known = |child| self.0.get(&end(child).identity()).copied().unwrap_or_default();
                self.0.insert(node.identity(), hash((of_node(node, &known), resource.follow(node).map(known))));
            } else if !self.0.contains_key(&node.identity()) && entered.insert(node.identity()) {
                pending.push((node, true));
                // Where a cycle is cut depends on the order of the visit, so the order of keys in the file must not
                // count.
                let mut children: Vec<_> = node.children().chain(resource.follow(node)).collect();
                children.sort_by_key(|child| &child.pointer);
                pending.extend(children.into_iter().map(|child| (end(child), false)));
            }
        }
        self.0[&start.identity()]
    }
}

fn of_node<'a>(node: &'a Node, child: &impl Fn(&'a Node) -> u64) -> u64 {
    let of_combinator = |group: &'a Combinator| (group.kind.keyword(), hash_all(group.branches.iter().map(child)));
    hash((
        hash_all(node.types()),
        hash_all(node.required()),
        hash_all(node.fields().map(|(name, node)| (name, child(node)))),
        hash_all(node.key_patterns().map(|(pattern, node)| (pattern, child(node)))),
        (node.is_closed(), node.additional_schema().map(child), node.items.as_deref().map(child)),
        hash_all(node.combinators.iter().map(of_combinator)),
        hash_all(node.constraints.iter().map(|constraint| of_constraint(constraint, child))),
        node.is_false(),
    ))
}

pub(super) fn of_constraint<'a>(constraint: &'a Constraint, child: &impl Fn(&'a Node) -> u64) -> u64 {
    let value = match constraint {
        Constraint::Enum(values) | Constraint::EnumCaseInsensitive(values) => hash_all(values.iter().map(text_of)),
        Constraint::Const(value) => return hash(("enum", hash_all([text_of(value)]))),
        Constraint::Pattern(text) | Constraint::Format(text) => hash(text),
        Constraint::Bound(_, limit) => hash(text_of(&limit.clone().into())),
        Constraint::UniqueItems(unique) => hash(unique),
        Constraint::UniqueKeys(keys) | Constraint::RequiredOr(keys) | Constraint::RequiredXor(keys) => hash_all(keys),
        Constraint::DependentRequired(lists) | Constraint::DependentExcluded(lists) => {
            hash_all(lists.iter().map(|(key, keys)| (key, hash_all(keys))))
        }
        Constraint::Dependencies(dependencies) => hash_all(dependencies.iter().map(|(key, demand)| match demand {
            Dependency::Keys(keys) => (key, hash_all(keys)),
            Dependency::Schema(node) => (key, child(node)),
        })),
        Constraint::PrefixItems(nodes) => hash(nodes.iter().map(child).collect::<Vec<_>>()),
        Constraint::Subschema(_, node) => child(node),
    };
    hash((constraint.keyword(), value))
}
