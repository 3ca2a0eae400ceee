//! Finds mistakes in a schema itself, even in unused definitions. Every report lists them, whichever outputs are
//! written.

mod defaults;
mod nodes;
mod ranges;

use std::collections::BTreeSet;

use foldhash::HashMap;

pub(super) use nodes::cannot_hold;
use nodes::conjuncts;

use super::codes;
use crate::base::budget::Budget;
use crate::base::{json_text, limits, pointer, text};
use crate::ir;
use crate::ir::loss::{Loss, LossKind};
use crate::ir::pattern::{self, Patterns};
use crate::ir::view::{Type, View};
use crate::ir::{CombinatorKind, Constraint, DeadEnd, JsonType, Node, Resource};

pub(super) fn record(view: &View<'_>, losses: &mut Vec<Loss>) {
    let resource = view.resource;
    let (is_circular, patterns) = Default::default();
    let mut finder = Finder { resource, losses, is_circular, patterns, budget: Budget::new(limits::MERGE_STEPS) };
    resource.root.walk(&mut |node| {
        finder.reference(node);
        finder.contradictions(node);
        finder.keywords(node);
        finder.values(node);
    });
    finder.tag_property(view);
    view.types().filter(|ty| ty.has_rival_types()).for_each(|ty| finder.conflicting_types(ty));
    for import in resource.imports.values() {
        import.walk(&mut |node| {
            finder.reference(node);
            finder.values(node);
        });
    }
}

struct Finder<'a> {
    resource: &'a Resource,
    losses: &'a mut Vec<Loss>,
    is_circular: HashMap<usize, bool>,
    patterns: Patterns,
    /// When the budget runs out, ranges and defaults are no longer checked.
    budget: Budget,
}

/// Removes list indexes from a pointer. A `tagProperty` may have one, as in `/properties/Specifications/0/Tags`.
fn without_indexes(pointer: &str) -> String {
    Vec::from_iter(pointer.split('/').filter(|segment| segment.parse::<usize>().is_err())).join("/")
}

impl<'a> Finder<'a> {
    /// Reports broken patterns, empty ranges, and a default that breaks the node's own rules.
    fn values(&mut self, node: &'a Node) {
        self.patterns(node);
        // A bare reference adds nothing to its target, which is judged where it is written.
        let adds_rules = !node.constraints.is_empty() || !node.combinators.is_empty();
        if adds_rules && !self.budget.is_spent() {
            for (limit, message) in ranges::empty(&conjuncts(self.resource, node, &self.budget)) {
                self.fault(limit.node, limit.bound.keyword(), codes::EMPTY_RANGE, message);
            }
        }
        let judge = defaults::DefaultJudge { resource: self.resource, patterns: &self.patterns, budget: &self.budget };
        if let Some(default) = node.default_value()
            && let Some(objection) = judge.objection(node, default, 0)
        {
            let shown = json_text::compact(default);
            let message = format!("the default {} {objection}", text::quoted(&shown));
            self.fault(node, "default", codes::INVALID_DEFAULT, message);
        }
    }

    fn patterns(&mut self, node: &Node) {
        let of_values = node.constraints.iter().filter_map(|constraint| match constraint {
            Constraint::Pattern(pattern) => Some(("pattern", pattern.as_str())),
            _ => None,
        });
        for (keyword, source) in of_values.chain(node.key_patterns().map(|(source, _)| ("patternProperties", source))) {
            if let Some(mistake) = pattern::mistake(source) {
                let message = format!("{} is not a regular expression: {mistake}", text::quoted(source));
                self.fault(node, keyword, codes::BROKEN_PATTERN, message);
            }
        }
    }

    fn tag_property(&mut self, view: &View<'_>) {
        let tagging = self.resource.tagging();
        let Some(written) = tagging.get("tagProperty") else { return };
        let (kind, message) = match (written.as_str(), tagging.stated_property()) {
            (Some(written), Some(pointer)) if view.is_dangling(&without_indexes(&pointer)) => {
                (codes::DANGLING_POINTER, format!("{} names no property; it is ignored", text::quoted(written)))
            }
            (Some(_), _) => return,
            (None, _) => (codes::MALFORMED, "tagProperty is not a string; it is ignored".to_owned()),
        };
        self.losses.push(Loss::new(self.resource, "/tagging/tagProperty".to_owned(), kind, message));
    }

    fn fault(&mut self, node: &Node, keyword: &str, kind: &LossKind, message: String) {
        self.losses.push(Loss::new(self.resource, pointer::join(&node.pointer, keyword), kind, message));
    }

    fn reference(&mut self, node: &Node) {
        let Some(reference) = &node.reference else { return };
        let quoted = text::quoted(reference);
        let target = match self.resource.target(node, reference) {
            Ok(target) => target,
            Err(dead_end) => {
                let cause = match dead_end {
                    DeadEnd::File => "is in a file that is not loaded",
                    DeadEnd::Anchor => "is no JSON pointer, which starts with `#/`",
                    DeadEnd::Unread => {
                        "leads into a keyword that holds no subschema in a registry schema; use `definitions`"
                    }
                    DeadEnd::Nothing => "names nothing",
                };
                let message = format!("{quoted} {cause}; the value is untyped, and Json in the spec");
                return self.fault(node, "$ref", codes::DANGLING_REFERENCE, message);
            }
        };
        if target.reference.is_some() && self.is_circular(node) {
            let message = format!("{quoted} is a circular reference; the value is untyped, and Json in the spec");
            self.fault(node, "$ref", codes::CIRCULAR_REFERENCE, message);
        }
        if let (Some(own), Some(theirs)) = (node.types().first(), target.types().first())
            && !node.types().iter().any(|kind| target.types().contains(kind))
        {
            let message = format!("type {} is ignored; {quoted} makes the value {}", own.name(), theirs.name());
            self.fault(node, "type", codes::CONTRADICTION, message);
        }
    }

    fn is_circular(&mut self, start: &Node) -> bool {
        // Each node is marked as circular while the chain is followed, so meeting a node again ends the loop.
        let (mut chain, mut next) = (Vec::new(), Some(start));
        let verdict = loop {
            let Some(node) = next else { break false };
            if let Some(&known) = self.is_circular.get(&node.identity()) {
                break known;
            }
            self.is_circular.insert(node.identity(), true);
            chain.push(node.identity());
            next = self.resource.follow(node);
        };
        self.is_circular.extend(chain.into_iter().map(|identity| (identity, verdict)));
        verdict
    }

    fn contradictions(&mut self, node: &Node) {
        let excludes = |kind| !node.types().is_empty() && !node.types().contains(&kind);
        for (keyword, is_ignored) in [
            ("items", node.items.is_some() && excludes(JsonType::Array)),
            ("properties", node.fields().next().is_some() && excludes(JsonType::Object)),
        ] {
            if is_ignored {
                let message = format!("`{keyword}` is ignored; the type is {}", node.types()[0].name());
                self.fault(node, keyword, codes::CONTRADICTION, message);
            }
        }
        for name in node.required().iter().filter(|name| cannot_hold(node, name)) {
            let message = format!("{} is required but is not a property; the spec ignores it", text::quoted(name));
            self.fault(node, "required", codes::CONTRADICTION, message);
        }
    }

    /// Reports an `allOf` that demands two types at once. A branch of `oneOf` or `anyOf` that its parent's type rules
    /// out is not a fault, as it is merely never taken.
    fn conflicting_types(&mut self, ty: &Type<'_>) {
        let has_choice = |node: &&Node| node.combinators.iter().any(|group| group.kind != CombinatorKind::AllOf);
        let typed = ty.nodes.iter().filter(|node| !node.types().is_empty());
        if let (Some(last), false) = (typed.clone().next_back(), ty.nodes.iter().any(has_choice)) {
            let names = BTreeSet::from_iter(typed.flat_map(|node| node.types()).map(|kind| kind.name()));
            let names = Vec::from_iter(names).join(" and ");
            let message = format!("`allOf` demands the types {names} at once; the outputs take any of them");
            self.fault(last, "type", codes::CONTRADICTION, message);
        }
    }

    fn keywords(&mut self, node: &Node) {
        if let Some(literal) = node.literal.as_deref().filter(|literal| !literal.is_boolean()) {
            let message =
                format!("{} is not a schema; the value is untyped", text::abbreviate(&literal.to_string(), 100));
            self.losses.push(Loss::new(self.resource, node.pointer.clone(), codes::MALFORMED, message));
        }
        for (keyword, value) in node.unknown.iter().flat_map(|unknown| unknown.iter()) {
            let value = json_text::compact(value);
            let quoted = format!("{} {}", text::abbreviate(keyword, 100), text::abbreviate(&value, 100));
            if ir::keywords().any(|known| known == keyword) {
                let message = format!("{quoted} has the wrong form or place; it is ignored");
                self.fault(node, keyword, codes::MALFORMED, message);
            } else {
                let hint = text::suggestion(keyword, ir::keywords()).map(|hint| format!(" ({hint})"));
                let message = format!("{quoted} is unknown{}; only the residue has it", hint.unwrap_or_default());
                self.fault(node, keyword, codes::UNKNOWN_KEYWORD, message);
            }
        }
    }
}
