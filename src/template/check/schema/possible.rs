//! Judges the values that a function can get from a parameter's default, its allowed values or a mapping.

use super::judge::SchemaJudge;
use super::ruling::{GuardedFault, ValueRuling, distance};
use crate::ir::Node;
use crate::template::check::logic::When;
use crate::template::codes;
use crate::template::document::Value;
use crate::template::evaluation::{Origin, Possible};
use crate::template::finding::Fault;

impl<'t> SchemaJudge<'t> {
    /// Judges a key's value or a list item. If that is a function call, also judges each value that it can return.
    pub(super) fn judge_member(&mut self, value: &'t Value, nodes: &[&'t Node]) -> ValueRuling {
        let mut ruling = self.judge(value, nodes);
        if value.call().is_some() && !self.is_by_transform && !self.exempt.contains(&value.identity()) {
            self.possible_values(value, &mut Vec::new(), nodes, &mut ruling);
        }
        ruling
    }

    /// Judges each value that a function can return. `guards` lists the conditions of the surrounding `Fn::If` calls,
    /// each with the outcome that leads here.
    fn possible_values(
        &mut self,
        value: &'t Value,
        guards: &mut Vec<(&'t Value, bool)>,
        nodes: &[&'t Node],
        ruling: &mut ValueRuling,
    ) {
        if let Some([condition, yes, no]) = value.choice() {
            for (branch, is_true) in [(yes, true), (no, false)] {
                guards.push((condition, is_true));
                self.possible_values(branch, guards, nodes, ruling);
                guards.pop();
            }
            return;
        }
        if value.call().is_none() || ruling.faults.iter().take(64).any(|guarded| guarded.fault.place == value.place) {
            return;
        }
        for possible in self.context.scope.evaluator().values(value) {
            let Some(fault) = self.fault_of(&possible, nodes) else { continue };
            let reached = self.conditions.all(guards);
            // A parameter's empty default usually means "not given". An empty value under a condition is therefore not
            // reported, because the condition may rule it out by testing another parameter.
            if possible.value.one_or_many().iter().all(|item| item.text() == Some(""))
                && possible.basis.is_one_of_several
                && (reached != When::ALWAYS || self.guards > 0)
            {
                continue;
            }
            let when = self.conditions.assuming(reached, &possible.basis.assumptions);
            if when != When::NEVER && !self.conditions.logic.is_spent() {
                let subject = Some((value.place.id, possible.value.fingerprint()));
                let guarded = GuardedFault { is_intrinsic: false, subject, ..GuardedFault::new(fault, when) };
                self.add(ruling, distance::CONSTRAINT, guarded);
            }
        }
    }

    /// The fault for the first rule that a possible value breaks. It is an error only if the function can return no
    /// other value.
    fn fault_of(&self, Possible { value, basis }: &Possible, nodes: &[&'t Node]) -> Option<Fault> {
        if basis.origins.is_empty() {
            return None;
        }
        // The `AllowedValues` of a list parameter are single items, so they say nothing about the list's length.
        let is_item = basis.origins.iter().any(|origin| matches!(origin, Origin::AllowedValue(_)));
        let faults = self.apart().judge(value, nodes).faults.into_iter().map(|guarded| guarded.fault);
        let mut errors = faults.filter(|fault| fault.is_error() && !(is_item && fault.code == codes::WRONG_COUNT));
        let broken = errors.next()?;
        let cause = if basis.is_secret { "the value is not valid here" } else { &broken.message };
        let fault = if basis.is_one_of_several || self.trials > 0 { Fault::warning } else { Fault::error };
        Some(fault(broken.code, value.place, basis.explain(cause)))
    }
}
