//! Judges a value by a JSON Schema as CloudFormation does: scalars are converted to the expected type, and
//! `AWS::NoValue` counts as absent. Both branches of every `Fn::If` are judged.
//!
//! This module reads the IR's nodes and not the simplified view, because every keyword matters here. It first gathers
//! all the nodes that apply to a value, called its `parts`, and applies each once. Each branch of a union is also tried
//! only once for a value. That keeps the work linear when definitions refer to each other many times.

mod alternatives;
mod faulty;
mod format;
mod judge;
mod kinds;
mod list;
mod object;
mod possible;
mod ruling;
mod scalar;

use std::rc::Rc;

use super::logic::When;
use crate::ir::flatten::References;

use crate::ir::{CombinatorKind, Node};
use crate::template::document::{Kind, Value};
use crate::template::finding::{Fault, quote};
use crate::template::grammar::{self, LANGUAGE_EXTENSIONS};
use crate::template::{codes, limits};
pub(super) use judge::SchemaJudge;
use ruling::{ValueRuling, distance};

impl<'t> SchemaJudge<'t> {
    /// Returns the faults of a value. `given` names the condition under which the value exists, if there is one.
    pub fn faults(mut self, value: &'t Value, node: &'t Node, given: Option<&'t Value>) -> Vec<Fault> {
        (self.top, self.guards) = (value.identity(), usize::from(given.is_some()));
        let ruling = self.judge(value, &[node]);
        let given =
            given.filter(|_| !ruling.faults.is_empty()).map_or(When::ALWAYS, |name| self.conditions.holds(name));
        let cases: Vec<When> = ruling.faults.iter().map(|fault| self.conditions.logic.and(fault.when, given)).collect();
        let is_spent = self.conditions.logic.is_spent();
        let mut faults = Vec::new();
        for (guarded, when) in ruling.faults.into_iter().zip(cases) {
            let mut fault = Rc::unwrap_or_clone(guarded.fault);
            match (guarded.is_intrinsic, when) {
                (true, When::NEVER) if !is_spent && given != When::NEVER => {
                    faults.extend(self.context.unreached(fault, "this branch is never taken"));
                    continue;
                }
                (true, _) => {}
                (false, _) if is_spent || when == When::NEVER => continue,
                (false, _) => {
                    let case = self.conditions.describe(when).filter(|_| when != given);
                    fault.message.extend(case.map(|case| format!(" ({case})")));
                }
            }
            faults.push(fault);
        }
        self.context.steps.spend(self.conditions.logic.steps.spent());
        let limit = match (is_spent, self.is_too_deep) {
            (true, _) => "the conditions here are too complex to analyse",
            (false, true) => "the schema's unions are nested too deeply to follow",
            (false, false) => return faults,
        };
        faults.push(Fault::warning(codes::TOO_COMPLEX, value.place, format!("there may be more mistakes: {limit}")));
        faults
    }

    /// Judges a value that must match all of `nodes`.
    fn judge(&mut self, value: &'t Value, nodes: &[&'t Node]) -> ValueRuling {
        self.is_too_deep |= self.depth == limits::SCHEMA_DEPTH;
        if self.depth == limits::SCHEMA_DEPTH
            || self.context.steps.is_spent()
            || self.exempt.contains(&value.identity())
            || (self.is_by_transform
                && matches!(value.kind, Kind::Null)
                && nodes.iter().all(|node| node.types.is_none()))
        {
            return ValueRuling::unsure();
        }
        let parts = self.spell_out(nodes);
        self.depth += 1;
        let ruling = self.judge_by_parts(value, &parts);
        self.depth -= 1;
        ruling
    }

    fn judge_by_parts(&mut self, value: &'t Value, parts: &[&'t Node]) -> ValueRuling {
        let mut ruling = ValueRuling::default();
        let is_literal = self.is_literal(value, parts);
        self.warn_of_faulty(value, parts);
        match (value.call(), value.choice()) {
            (Some(("Fn::Transform", _)), _) => return ValueRuling::unsure(),
            (Some((name, _)), _) if is_literal && !kinds::takes_objects(parts) => {
                let message = format!("expected a literal, found {}", quote(name));
                self.fail(&mut ruling, distance::TYPE, Fault::error(codes::MISPLACED_FUNCTION, value.place, message));
                return ruling;
            }
            (Some(_), _) if is_literal => self.literal(value, parts, &mut ruling),
            (_, Some([condition, yes, no])) => {
                self.guards += 1;
                let (yes, no) = (self.judge(yes, parts), self.judge(no, parts));
                self.guards -= 1;
                if self.trials > 0 || !yes.faults.is_empty() || !no.faults.is_empty() {
                    let holds = self.conditions.holds(condition);
                    let fails = self.conditions.logic.not(holds);
                    self.merge(&mut ruling, &yes, holds);
                    self.merge(&mut ruling, &no, fails);
                }
                return ruling;
            }
            // `Properties: !Ref AWS::NoValue` is judged as an empty object, so that required properties are missed.
            _ if value.is_no_value() && self.is_root(parts) => self.object(value, &[], parts, &mut ruling),
            _ if value.is_no_value() => return ruling,
            (Some(_), None) => self.result(value, parts, &mut ruling),
            (None, None) => self.literal(value, parts, &mut ruling),
        }
        if ruling.distance < distance::TYPE && !value.is_no_value() {
            parts.iter().for_each(|part| self.alternatives(value, part, &mut ruling));
        }
        ruling
    }

    fn literal(&mut self, value: &'t Value, parts: &[&'t Node], ruling: &mut ValueRuling) {
        if !self.has_right_kind(value, parts, ruling) {
            return;
        }
        match &value.kind {
            Kind::Null => {}
            Kind::Scalar(scalar) if scalar.is_deferred() => return self.doubt(ruling, When::ALWAYS),
            Kind::Scalar(scalar) => self.scalar(value, scalar, parts, ruling),
            Kind::List(items) => self.list(value, items, parts, ruling),
            Kind::Object(entries) => self.object(value, entries, parts, ruling),
        }
        self.listed_values(value, parts, ruling);
    }

    /// Whether the value must be judged as a literal, even if it looks like a function call.
    fn is_literal(&self, value: &Value, parts: &[&Node]) -> bool {
        match self.view {
            None if value.call().is_some() && parts.iter().any(|part| grammar::has_flag(part, "computable")) => {
                !self.context.scope.has_transform(LANGUAGE_EXTENSIONS)
            }
            None => parts.iter().any(|part| grammar::is_literal(part)),
            Some(view) => {
                value.argument_of("Ref").is_some() && self.is_root(parts) && view.root().field("Ref").is_some()
            }
        }
    }

    /// Whether the nodes describe a resource's top-level `Properties`.
    fn is_root(&self, parts: &[&Node]) -> bool {
        self.view.is_some() && parts.first().is_some_and(|first| std::ptr::eq(*first, &self.schema.root))
    }

    /// The given nodes, together with every node that their `$ref` and `allOf` lead to, without duplicates.
    fn spell_out(&self, nodes: &[&'t Node]) -> Vec<&'t Node> {
        self.context.steps.spend(1);
        self.schema.flatten(nodes, References::Join, |group| group.kind == CombinatorKind::AllOf, &self.context.steps)
    }
}
