//! Whether a `default` is a value that its own schema refuses.
//!
//! A default is judged as if a template had written it, so `"80"` is accepted for 80. A rule that cannot be decided
//! here, such as a condition or a pattern that takes too long, counts as met.

use foldhash::HashSet;
use serde_json::{Map, Value};

use super::nodes::{cannot_hold, conjuncts};
use crate::base::budget::Budget;
use crate::base::{json_text, limits, text};
use crate::ir::pattern::Patterns;
use crate::ir::value_rules::{Literal, ValueRule, count_keeps, limits_text};
use crate::ir::{self, Bound, Constraint, JsonType, Node, Resource};

/// What one match of a pattern costs from the budget, most of it for compiling the pattern.
const STEPS_TO_MATCH: usize = 5_000;

#[derive(Clone, Copy)]
pub(super) struct DefaultJudge<'a> {
    pub resource: &'a Resource,
    pub patterns: &'a Patterns,
    pub budget: &'a Budget,
}

impl<'a> DefaultJudge<'a> {
    /// Why the node refuses the value, as a phrase such as "breaks maximum 3".
    pub fn objection(self, node: &'a Node, value: &Value, depth: usize) -> Option<String> {
        // A null default means that there is no default.
        if value.is_null() || depth > limits::NESTING || !self.budget.affords(1) {
            return None;
        }
        conjuncts(self.resource, node, self.budget).into_iter().find_map(|part| {
            wrong_type(part, value)
                .or_else(|| self.broken_constraint(part, value))
                .or_else(|| self.refused_by_every_branch(part, value, depth))
                .or_else(|| self.refused_item(part, value.as_array()?, depth))
                .or_else(|| self.refused_member(part, value.as_object()?, depth))
        })
    }

    fn broken_constraint(self, node: &Node, value: &Value) -> Option<String> {
        let is_text =
            if node.types().is_empty() { value.is_string() } else { node.types().contains(&JsonType::String) };
        let mut constraints = node.constraints.iter().filter(|constraint| match constraint {
            Constraint::Bound(bound, _) => is_text || !limits_text(*bound),
            _ => true,
        });
        let broken = constraints.find(|constraint| !self.keeps(value, constraint))?;
        let rule = json_text::compact(&ir::constraint_tree(broken));
        Some(format!("breaks {} {}", broken.keyword(), text::abbreviate(&rule, 100)))
    }

    fn keeps(self, value: &Value, constraint: &Constraint) -> bool {
        use Bound::{MaxItems, MaxProperties, MinItems, MinProperties};
        self.budget.spend(if let Constraint::Enum(listed) = constraint { listed.len() } else { 1 });
        match (value, constraint) {
            (_, Constraint::Pattern(pattern)) if let Some(literal) = Literal::of_json(value) => {
                !self.budget.affords(STEPS_TO_MATCH)
                    || self.patterns.search(pattern, literal.text(), &Budget::new(0)) != Ok(false)
            }
            (Value::Array(items), Constraint::Bound(bound @ (MinItems | MaxItems), limit)) => {
                count_keeps(items.len(), *bound, limit)
            }
            (Value::Object(members), Constraint::Bound(bound @ (MinProperties | MaxProperties), limit)) => {
                count_keeps(members.len(), *bound, limit)
            }
            (Value::Array(items), Constraint::UniqueItems(true)) => {
                self.budget.spend(items.len());
                let as_text =
                    |item: &Value| Literal::of_json(item).map_or(item.clone(), |literal| literal.text().into());
                HashSet::from_iter(items.iter().map(as_text)).len() == items.len()
            }
            (Value::Array(_) | Value::Object(_), Constraint::Enum(listed)) => listed.contains(value),
            (Value::Array(_) | Value::Object(_), Constraint::Const(only)) => only == value,
            _ => {
                Literal::of_json(value).zip(ValueRule::of(constraint)).is_none_or(|(literal, rule)| literal.keeps(rule))
            }
        }
    }

    fn refused_by_every_branch(self, node: &'a Node, value: &Value, depth: usize) -> Option<String> {
        let mut choices = node.combinators.iter().filter(|combinator| combinator.is_choice());
        let refuses = |branch| self.objection(branch, value, depth + 1).is_some();
        let choice = choices.find(|choice| choice.branches.iter().all(refuses))?;
        Some(format!("fits no branch of `{}`", choice.kind.keyword()))
    }

    fn refused_item(self, node: &'a Node, items: &[Value], depth: usize) -> Option<String> {
        let schema = node.items.as_deref()?;
        let objection = items.iter().find_map(|item| self.objection(schema, item, depth + 1))?;
        Some(format!("has an item that {objection}"))
    }

    fn refused_member(self, node: &'a Node, members: &Map<String, Value>, depth: usize) -> Option<String> {
        self.budget.spend(members.len() + node.required().len());
        if let Some(missing) = node.required().iter().find(|&key| !members.contains_key(key)) {
            return Some(format!("lacks the required {}", text::quoted(missing)));
        }
        members.iter().find_map(|(key, member)| {
            if cannot_hold(node, key) {
                return Some(format!("has the unknown key {}", text::quoted(key)));
            }
            let matches = |pattern| {
                self.budget.affords(STEPS_TO_MATCH) && self.patterns.search(pattern, key, &Budget::new(0)) == Ok(true)
            };
            let by_pattern = || node.key_patterns().find(|&(pattern, _)| matches(pattern)).map(|(_, schema)| schema);
            let otherwise = || node.additional_schema().filter(|_| node.key_patterns.is_none());
            let schema = node.field(key).or_else(by_pattern).or_else(otherwise)?;
            Some(format!("has a {} that {}", text::quoted(key), self.objection(schema, member, depth + 1)?))
        })
    }
}

fn wrong_type(node: &Node, value: &Value) -> Option<String> {
    let literal = Literal::of_json(value);
    let is_whole = value.as_f64().is_some_and(|number| number.fract() == 0.0);
    let fits = |&kind: &JsonType| match &literal {
        Some(literal) => literal.converts_to(kind) || (kind == JsonType::Integer && is_whole),
        None => kind == JsonType::of(value),
    };
    // The type beside a `$ref` is ignored.
    let is_refused = node.reference.is_none() && !node.types().is_empty() && !node.types().iter().any(fits);
    let names = || Vec::from_iter(node.types().iter().map(|kind| kind.name()));
    is_refused.then(|| format!("is not of type {}", text::series(&names(), "or")))
}
