//! The rules for values that a type cannot state.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use super::defaults::is_default;
use crate::ir::{self, Bound, CombinatorKind, Dependency, Node};

/// Only this many of the nodes that apply to a value contribute constraints. A chain of `allOf` can have thousands.
const MOST_NODES: usize = 64;

/// One rule for a value. A variant is named after its keyword in the schema, unless its description says otherwise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "keyword", content = "value", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Constraint {
    /// The numbers or booleans that are allowed. An enum of strings is a named type.
    Enum(Vec<Value>),
    /// The strings that are allowed, in any case.
    EnumCaseInsensitive(Vec<Value>),
    /// A regular expression in Java's dialect, which must match some part of the text.
    Pattern(String),
    /// The name of a format.
    Format(String),
    /// No two items are equal.
    UniqueItems,
    /// No two items are equal in all of these keys.
    UniqueKeys(Vec<String>),
    /// At least one of these keys is set.
    RequiredOr(Vec<String>),
    /// Exactly one of these keys is set.
    RequiredXor(Vec<String>),
    /// If a key is set, the keys in its list must be set too.
    Dependencies(BTreeMap<String, Vec<String>>),
    /// If a key is set, the keys in its list must be set too.
    DependentRequired(BTreeMap<String, Vec<String>>),
    /// If a key is set, the keys in its list must not be set.
    DependentExcluded(BTreeMap<String, Vec<String>>),
    /// Exactly one group of keys is set.
    OneOf(Choice),
    /// At least one group of keys is set.
    AnyOf(Choice),
    /// From `patternProperties`: the keys of a map, or a record's other keys, match one of these patterns.
    KeyPatterns(Vec<String>),
    /// A keyword such as `not` or `if`. The model only names it; its rule is in the schema.
    Unstated(String),
    /// A limit on a number, a length or a count.
    #[serde(untagged)]
    Bound {
        /// The keyword of the limit, such as `maxLength`.
        keyword: Bound,
        /// The number that the keyword gives.
        value: Number,
    },
}

/// A choice between groups of required keys.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Choice {
    /// The keys that each branch requires.
    pub groups: Vec<Vec<String>>,
    /// Whether a branch has other rules too. Then a valid value may have the keys of several groups.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_partial: bool,
}

/// The constraints of nodes that all apply to one value. Those that the value's type already states are left out.
pub(super) fn of_nodes(nodes: &[&Node]) -> Vec<Constraint> {
    let mut rules = Vec::new();
    for node in nodes.iter().take(MOST_NODES) {
        let choices = node.combinators.iter().filter_map(|choice| {
            let rule = match choice.kind {
                CombinatorKind::AllOf => return None,
                CombinatorKind::AnyOf => Constraint::AnyOf,
                CombinatorKind::OneOf => Constraint::OneOf,
            };
            choice.branches.iter().all(|branch| !branch.required().is_empty()).then(|| {
                let groups = choice.branches.iter().map(|branch| branch.required().to_vec()).collect();
                rule(Choice { groups, is_partial: choice.branches.iter().any(says_more_than_required) })
            })
        });
        for rule in node.constraints.iter().filter_map(of_keyword).chain(choices) {
            if !rules.contains(&rule) {
                rules.push(rule);
            }
        }
    }
    // Sorting keeps the order of a schema's keywords, which has no meaning, out of the outputs.
    rules.sort_by(|a, b| a.keyword().cmp(b.keyword()));
    rules
}

fn says_more_than_required(branch: &Node) -> bool {
    branch.children().next().is_some() || branch.reference.is_some() || !branch.constraints.is_empty()
}

fn of_keyword(constraint: &ir::Constraint) -> Option<Constraint> {
    use ir::Constraint as Written;
    Some(match constraint {
        Written::Enum(_) | Written::Const(_) | Written::UniqueItems(false) => return None,
        Written::EnumCaseInsensitive(values) => Constraint::EnumCaseInsensitive(values.clone()),
        Written::Pattern(pattern) => Constraint::Pattern(pattern.clone()),
        Written::Format(format) => Constraint::Format(format.clone()),
        Written::Bound(bound, limit) => Constraint::Bound { keyword: *bound, value: limit.clone() },
        Written::UniqueItems(true) => Constraint::UniqueItems,
        Written::UniqueKeys(keys) => Constraint::UniqueKeys(keys.clone()),
        Written::RequiredOr(keys) => Constraint::RequiredOr(keys.clone()),
        Written::RequiredXor(keys) => Constraint::RequiredXor(keys.clone()),
        Written::DependentRequired(keys) => Constraint::DependentRequired(keys.clone().into_iter().collect()),
        Written::DependentExcluded(keys) => Constraint::DependentExcluded(keys.clone().into_iter().collect()),
        Written::Dependencies(entries) => {
            let keys = entries.iter().filter_map(|(key, dependency)| match dependency {
                Dependency::Keys(others) => Some((key.clone(), others.clone())),
                Dependency::Schema(_) => None,
            });
            Constraint::Dependencies(keys.collect())
        }
        Written::PrefixItems(_) | Written::Subschema(..) => Constraint::Unstated(constraint.keyword().to_owned()),
    })
}

impl Constraint {
    /// The keyword in the schema.
    pub(crate) fn keyword(&self) -> &str {
        match self {
            Self::Enum(_) => "enum",
            Self::EnumCaseInsensitive(_) => "enumCaseInsensitive",
            Self::Pattern(_) => "pattern",
            Self::Format(_) => "format",
            Self::UniqueItems => "uniqueItems",
            Self::UniqueKeys(_) => "uniqueKeys",
            Self::RequiredOr(_) => "requiredOr",
            Self::RequiredXor(_) => "requiredXor",
            Self::Dependencies(_) => "dependencies",
            Self::DependentRequired(_) => "dependentRequired",
            Self::DependentExcluded(_) => "dependentExcluded",
            Self::OneOf(_) => "oneOf",
            Self::AnyOf(_) => "anyOf",
            Self::KeyPatterns(_) => "patternProperties",
            Self::Unstated(keyword) => keyword,
            Self::Bound { keyword, .. } => keyword.keyword(),
        }
    }
}
