//! The state of judging values by one schema, and the methods that add faults to a [`ValueRuling`] and merge rulings.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::ruling::{GuardedFault, ValueRuling, distance};
use crate::ir::Resource;
use crate::ir::view::View;
use crate::template::check::conditions::Conditions;
use crate::template::check::context::CheckContext;
use crate::template::check::logic::When;
use crate::template::finding::Fault;
use crate::template::grammar::Grammar;
use crate::template::limits;

/// Judges one value and everything inside it: a resource's properties, a function's arguments, or a whole template.
pub(in crate::template::check) struct SchemaJudge<'t> {
    pub context: &'t CheckContext<'t>,
    pub schema: &'t Resource,
    /// The view of the resource type. `None` when judging by the grammar or by a transform's rule.
    pub view: Option<&'t View<'t>>,
    pub conditions: Conditions<'t>,
    /// The identities of the values that pass whatever their schema says.
    pub exempt: HashSet<usize>,
    /// Top-level keys that are never reported as missing: those that the author put in the wrong place, and those that
    /// the service fills in.
    pub implied: Vec<&'t str>,
    /// The identity of the outermost value that is being judged.
    pub top: usize,
    /// How many conditions surround the current value: the resource's own `Condition`, and one for each `Fn::If`.
    pub guards: usize,
    /// Whether the schema is a transform's rule. A transform treats null as absent, and cannot see parameters' values.
    pub is_by_transform: bool,
    /// How many trials surround the current value. A trial judges by a subschema that may fail, such as a union's
    /// branch.
    pub trials: usize,
    /// The ruling of each trial so far, by the identities of its value and its schema node.
    pub(super) tried: HashMap<(usize, usize), Rc<ValueRuling>>,
    pub depth: usize,
    pub is_too_deep: bool,
}

impl<'t> SchemaJudge<'t> {
    pub fn by_grammar(context: &'t CheckContext<'t>) -> Self {
        Self {
            context,
            schema: &Grammar::get().schema,
            view: None,
            conditions: Conditions::new(&context.scope),
            exempt: HashSet::default(),
            implied: Vec::new(),
            top: 0,
            guards: 0,
            is_by_transform: false,
            trials: 0,
            tried: HashMap::default(),
            depth: 0,
            is_too_deep: false,
        }
    }

    pub fn by_rules(context: &'t CheckContext<'t>, schema: &'t Resource) -> Self {
        Self { schema, is_by_transform: true, ..Self::by_grammar(context) }
    }

    /// A fresh judge with the same schema, for a temporary value that must not get into this judge's cache.
    pub(super) fn apart(&self) -> Self {
        Self { schema: self.schema, view: self.view, depth: self.depth, ..Self::by_grammar(self.context) }
    }

    pub fn by_schema(context: &'t CheckContext<'t>, view: &'t View<'t>) -> Self {
        Self { schema: view.resource, view: Some(view), ..Self::by_grammar(context) }
    }

    /// Adds a fault that applies under all conditions.
    pub(super) fn fail(&mut self, ruling: &mut ValueRuling, distance: u32, fault: Fault) {
        self.add(ruling, distance, GuardedFault::new(fault, When::ALWAYS));
    }

    pub(super) fn fail_when(
        &mut self,
        ruling: &mut ValueRuling,
        when: When,
        distance: u32,
        fault: impl FnOnce() -> Fault,
    ) {
        if when != When::NEVER && !self.conditions.logic.is_spent() {
            self.add(ruling, distance, GuardedFault::new(fault(), when));
        }
    }

    pub(super) fn add(&mut self, ruling: &mut ValueRuling, distance: u32, guarded: GuardedFault) {
        if !guarded.fault.is_error() {
            self.doubt(ruling, guarded.when);
        } else if self.trials > 0 {
            ruling.fails = self.conditions.logic.or(ruling.fails, guarded.when);
            ruling.distance = ruling.distance.saturating_add(distance);
        }
        self.keep(ruling, guarded);
    }

    fn keep(&self, ruling: &mut ValueRuling, guarded: GuardedFault) {
        self.context.steps.spend(1);
        let room = if guarded.fault.is_error() { limits::FINDINGS } else { limits::WARNINGS };
        // Ignored faults are dropped early to leave room for others. The grammar's are not, as their code may change.
        if ruling.faults.len() < room && !(self.view.is_some() && self.context.ignores.hide(&guarded.fault)) {
            ruling.faults.push(guarded);
        }
    }

    pub(super) fn doubt(&mut self, ruling: &mut ValueRuling, when: When) {
        if self.trials > 0 {
            ruling.unsure = self.conditions.logic.or(ruling.unsure, when);
        }
    }

    /// Merges another ruling on the same value, which applies under the formula `when`.
    pub(super) fn merge(&mut self, ruling: &mut ValueRuling, other: &ValueRuling, when: When) {
        if self.trials > 0 {
            let logic = &mut self.conditions.logic;
            let (fails, unsure) = (logic.and(other.fails, when), logic.and(other.unsure, when));
            (ruling.fails, ruling.unsure) = (logic.or(ruling.fails, fails), logic.or(ruling.unsure, unsure));
            ruling.distance = ruling.distance.saturating_add(other.distance);
        }
        for guarded in &other.faults {
            let when = self.conditions.logic.and(guarded.when, when);
            if when != When::NEVER || guarded.is_intrinsic {
                self.keep(ruling, GuardedFault { when, ..guarded.clone() });
            }
        }
    }

    /// Merges the ruling of a subschema that applies only under `when` because of other values, as `then` does. Unlike
    /// with [`merge`](Self::merge), its faults are dropped if `when` can never be true.
    pub(super) fn merge_conditional(&mut self, ruling: &mut ValueRuling, other: &ValueRuling, when: When) {
        if when != When::NEVER && !self.conditions.logic.is_spent() {
            let mut other = other.clone();
            other.faults.iter_mut().for_each(|guarded| guarded.is_intrinsic &= when == When::ALWAYS);
            self.merge(ruling, &other, when);
        }
    }

    /// Merges the ruling on a key's value or a list item into the ruling on its container.
    pub(super) fn merge_member(&mut self, ruling: &mut ValueRuling, mut member: ValueRuling) {
        if member.distance != distance::CONSTANT {
            member.distance = member.distance.min(distance::SLIGHT);
        }
        self.merge(ruling, &member, When::ALWAYS);
    }
}
