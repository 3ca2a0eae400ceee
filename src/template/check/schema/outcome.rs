//! What judging a value gives, and how outcomes combine.

use std::rc::Rc;

use foldhash::HashSet;

use super::Judge;
use crate::template::check::logic::When;
use crate::template::finding::Fault;
use crate::template::limits;

/// How far a value is from a schema, so that a failed union can name its closest branch.
pub(super) mod distance {
    /// A fault further inside, or a near miss.
    pub const SLIGHT: u32 = 1;
    pub const CONSTRAINT: u32 = 2;
    pub const MISSING_KEY: u32 = 10;
    pub const UNKNOWN_KEY: u32 = 20;
    /// A key that tells the branches apart has another branch's value.
    pub const CONSTANT: u32 = 100;
    pub const TYPE: u32 = 1_000_000;
}

#[derive(Clone, Default)]
pub(super) struct Outcome {
    pub faults: Vec<Guarded>,
    /// When the value fails. This and `unsure` are kept only within a trial.
    pub fails: When,
    /// When it passes only for all we know: by coercion, or because part of it is known only at deployment.
    pub unsure: When,
    pub distance: u32,
}

#[derive(Clone)]
pub(super) struct Guarded {
    pub fault: Rc<Fault>,
    pub when: When,
    /// Whether the value is wrong in itself, so that `when` says only whether its branch is taken.
    pub is_intrinsic: bool,
    /// The id of the function and the fingerprint of its value, if the fault is of one value that a function can give.
    pub subject: Option<(u32, u64)>,
}

impl Outcome {
    pub fn unsure() -> Self {
        Self { unsure: When::ALWAYS, ..Self::default() }
    }

    /// A union and its parent can both pass on the same fault, which would double it at every level.
    pub fn drop_repeats(&mut self) {
        let mut seen = HashSet::default();
        self.faults.retain(|guarded| seen.insert((Rc::as_ptr(&guarded.fault), guarded.when)));
    }
}

impl Judge<'_> {
    /// Adds a fault that the value has whatever the conditions.
    pub(super) fn fail(&mut self, outcome: &mut Outcome, distance: u32, fault: Fault) {
        self.add(
            outcome,
            distance,
            Guarded { fault: fault.into(), when: When::ALWAYS, is_intrinsic: true, subject: None },
        );
    }

    pub(super) fn fail_when(
        &mut self,
        outcome: &mut Outcome,
        when: When,
        distance: u32,
        fault: impl FnOnce() -> Fault,
    ) {
        if when != When::NEVER && !self.conditions.logic.is_spent() {
            self.add(
                outcome,
                distance,
                Guarded { fault: fault().into(), when, is_intrinsic: when == When::ALWAYS, subject: None },
            );
        }
    }

    pub(super) fn add(&mut self, outcome: &mut Outcome, distance: u32, guarded: Guarded) {
        if !guarded.fault.is_error() {
            self.doubt(outcome, guarded.when);
        } else if self.trials > 0 {
            outcome.fails = self.conditions.logic.or(outcome.fails, guarded.when);
            outcome.distance = outcome.distance.saturating_add(distance);
        }
        self.keep(outcome, guarded);
    }

    fn keep(&self, outcome: &mut Outcome, guarded: Guarded) {
        self.context.steps.spend(1);
        let room = if guarded.fault.is_error() { limits::FINDINGS } else { limits::WARNINGS };
        // The grammar's faults may yet get another code.
        if outcome.faults.len() < room && !(self.view.is_some() && self.context.ignores.hide(&guarded.fault)) {
            outcome.faults.push(guarded);
        }
    }

    pub(super) fn doubt(&mut self, outcome: &mut Outcome, when: When) {
        if self.trials > 0 {
            outcome.unsure = self.conditions.logic.or(outcome.unsure, when);
        }
    }

    /// Adds another outcome of the same value, which applies `when`.
    pub(super) fn merge(&mut self, outcome: &mut Outcome, other: &Outcome, when: When) {
        if self.trials > 0 {
            let logic = &mut self.conditions.logic;
            let (fails, unsure) = (logic.and(other.fails, when), logic.and(other.unsure, when));
            (outcome.fails, outcome.unsure) = (logic.or(outcome.fails, fails), logic.or(outcome.unsure, unsure));
            outcome.distance = outcome.distance.saturating_add(other.distance);
        }
        for guarded in &other.faults {
            let when = self.conditions.logic.and(guarded.when, when);
            if when != When::NEVER || guarded.is_intrinsic {
                self.keep(outcome, Guarded { when, ..guarded.clone() });
            }
        }
    }

    /// Adds the outcome of a schema that applies only `when`, because of other values. Elsewhere nothing is wrong.
    pub(super) fn merge_conditional(&mut self, outcome: &mut Outcome, other: &Outcome, when: When) {
        if when != When::NEVER && !self.conditions.logic.is_spent() {
            let mut other = other.clone();
            other.faults.iter_mut().for_each(|guarded| guarded.is_intrinsic &= when == When::ALWAYS);
            self.merge(outcome, &other, when);
        }
    }

    /// Adds the outcome of a key's value or of an item.
    pub(super) fn merge_member(&mut self, outcome: &mut Outcome, mut member: Outcome) {
        if member.distance != distance::CONSTANT {
            member.distance = member.distance.min(distance::SLIGHT);
        }
        self.merge(outcome, &member, When::ALWAYS);
    }
}
