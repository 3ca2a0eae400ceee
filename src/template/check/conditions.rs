//! What a template's conditions say about each other, and so about which values are there.

use foldhash::HashMap;

use super::condition_test::Test;
use super::evaluation::Assumption;
use super::logic::{Logic, When};
use super::scope::TemplateScope;
use crate::template::document::Value;
use crate::template::finding::{enumerate, quote};

/// When a key or an item is there. The two differ where a function may or may not give `AWS::NoValue`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Presence {
    pub surely: When,
    pub maybe: When,
}

impl Presence {
    pub const ABSENT: Self = Self { surely: When::NEVER, maybe: When::NEVER };
    pub const UNKNOWN: Self = Self { surely: When::NEVER, maybe: When::ALWAYS };
    pub const PRESENT: Self = Self { surely: When::ALWAYS, maybe: When::ALWAYS };
}

/// The conditions that one resource uses, as formulas.
pub(super) struct Conditions<'t> {
    pub logic: Logic,
    scope: &'t TemplateScope<'t>,
    named: HashMap<&'t str, When>,
    /// Those that the resource names itself, in order.
    used: Vec<&'t str>,
    facts: HashMap<(u64, u64), When>,
    /// For each subject, how many literals it was compared with, and when it is none of them.
    subjects: HashMap<u64, (usize, When)>,
    /// When each switch so far is as the template has it.
    as_written: When,
}

impl<'t> Conditions<'t> {
    pub fn new(scope: &'t TemplateScope<'t>) -> Self {
        let (logic, named, used, facts, subjects) = Default::default();
        Self { logic, scope, named, used, facts, subjects, as_written: When::ALWAYS }
    }

    /// Whether a formula holds for no parameters, while the template's switches stay as they are.
    pub fn is_impossible(&mut self, formula: When) -> bool {
        self.logic.and(formula, self.as_written) == When::NEVER && !self.logic.is_spent()
    }

    /// When the condition that `name` names holds.
    pub fn holds(&mut self, name: &'t Value) -> When {
        const MOST_DESCRIBED: usize = 32;
        let Some(name) = name.text() else { return self.formula(&Test::Opaque(name.fingerprint()), 0) };
        if self.used.len() < MOST_DESCRIBED && !self.used.contains(&name) {
            self.used.push(name);
        }
        self.formula(&Test::Named(name), 0)
    }

    /// When each of the named conditions has the value beside it.
    pub fn all(&mut self, settings: &[(&'t Value, bool)]) -> When {
        settings.iter().fold(When::ALWAYS, |all, &(name, is_true)| {
            let test = self.holds(name);
            if is_true { self.logic.and(all, test) } else { self.logic.but_not(all, test) }
        })
    }

    /// Narrows `when` to the deployments in which parameters have the assumed values.
    pub fn assuming(&mut self, when: When, assumptions: &[Assumption]) -> When {
        let evaluator = self.scope.evaluator();
        let tests = evaluator.conditions.iter().filter(|_| !assumptions.is_empty());
        let mut decided =
            Vec::from_iter(tests.filter_map(|(name, test)| Some((name, evaluator.holds(test, assumptions)?))));
        decided.sort_unstable();
        decided.into_iter().fold(when, |all, (name, is_true)| {
            let test = self.formula(&Test::Named(name), 0);
            if is_true { self.logic.and(all, test) } else { self.logic.but_not(all, test) }
        })
    }

    fn formula(&mut self, test: &Test<'t>, depth: usize) -> When {
        // Conditions can name each other in a circle, or in a chain longer than the stack.
        const DEEPEST: usize = 256;
        self.logic.steps.spend(1);
        match test {
            Test::Named(name) => {
                if let Some(&known) = self.named.get(name) {
                    return known;
                }
                let formula = match self.scope.conditions.get(name) {
                    Some(test) if depth < DEEPEST => self.formula(test, depth + 1),
                    _ => self.logic.variable(),
                };
                *self.named.entry(name).or_insert(formula)
            }
            Test::Not(operand) => {
                let operand = self.formula(operand, depth + 1);
                self.logic.not(operand)
            }
            Test::All(operands) | Test::Any(operands) => {
                let formulas: Vec<When> = operands.iter().map(|operand| self.formula(operand, depth + 1)).collect();
                self.logic.at_least(if matches!(test, Test::All(_)) { formulas.len() } else { 1 }, formulas)
            }
            Test::Settled(holds) => When::constant(*holds),
            Test::Switch { fingerprint, is_on } => {
                let switch = self.formula(&Test::Opaque(*fingerprint), depth);
                let written = if *is_on { switch } else { self.logic.not(switch) };
                self.as_written = self.logic.and(self.as_written, written);
                switch
            }
            Test::Opaque(key) => *self.facts.entry((*key, 0)).or_insert_with(|| self.logic.variable()),
            // Each literal takes a share of the cases that the earlier ones left, and the last one takes them all.
            Test::Equals { subject, literal, choices } => {
                *self.facts.entry((*subject, *literal)).or_insert_with(|| {
                    let (count, left) = self.subjects.entry(*subject).or_insert((0, When::ALWAYS));
                    *count += 1;
                    let share = if Some(*count) == *choices { When::ALWAYS } else { self.logic.variable() };
                    let formula = self.logic.and(*left, share);
                    *left = self.logic.but_not(*left, share);
                    formula
                })
            }
        }
    }

    pub fn presence(&mut self, value: &'t Value) -> Presence {
        self.presence_by(value, |_| Presence::PRESENT)
    }

    /// As [`presence`](Self::presence), where `of_literal` says whether a value that is no function counts as there.
    pub fn presence_by(&mut self, value: &'t Value, of_literal: fn(&Value) -> Presence) -> Presence {
        if let Some([condition, yes, no]) = value.choice() {
            let (yes, no) = (self.presence_by(yes, of_literal), self.presence_by(no, of_literal));
            if yes == no {
                return yes;
            }
            let test = self.holds(condition);
            let surely = self.logic.choose(test, yes.surely, no.surely);
            return Presence { surely, maybe: self.logic.choose(test, yes.maybe, no.maybe) };
        }
        match value.call() {
            Some(_) if value.is_no_value() => Presence::ABSENT,
            Some(("Fn::Transform", _)) => Presence::UNKNOWN,
            Some(("Fn::Select" | "Fn::FindInMap", inside)) if inside.holds(&Value::is_no_value) => Presence::UNKNOWN,
            Some(_) => Presence::PRESENT,
            None => of_literal(value),
        }
    }

    /// What a value can be once its outermost `Fn::If` are decided, and when. `AWS::NoValue` is left out.
    pub fn cases(&mut self, value: &'t Value) -> Vec<(When, &'t Value)> {
        let (mut cases, mut pending) = (Vec::new(), vec![(When::ALWAYS, value)]);
        while let Some((when, value)) = pending.pop() {
            if let Some([condition, yes, no]) = value.choice() {
                let test = self.holds(condition);
                pending.extend([(self.logic.but_not(when, test), no), (self.logic.and(when, test), yes)]);
            } else if !value.is_no_value() {
                cases.push((when, value));
            }
        }
        cases
    }

    /// Makes [`describe`](Self::describe) speak only of the conditions that are named from now on.
    pub fn start_over(&mut self) {
        self.used.clear();
    }

    /// "when `A` is true and `B` is false": one case in which the formula holds, unless it always does.
    pub fn describe(&mut self, formula: When) -> Option<String> {
        let logic = &mut self.logic;
        let (mut hits, mut settings) = (formula, Vec::new());
        for name in &self.used {
            let test = self.named[name];
            let is_true = logic.and(hits, test) != When::NEVER;
            let setting = if is_true { test } else { logic.not(test) };
            hits = logic.and(hits, setting);
            settings.push((setting, name, is_true));
        }
        // Drop each setting that the formula holds without.
        for index in (0..settings.len()).rev() {
            let others = settings.iter().enumerate().filter(|(other, _)| *other != index);
            let case = others.fold(When::ALWAYS, |case, (_, (setting, ..))| logic.and(case, *setting));
            if logic.but_not(case, formula) == When::NEVER {
                settings.remove(index);
            }
        }
        let words = settings.iter().map(|(_, name, is_true)| format!("{} is {is_true}", quote(name)));
        (!settings.is_empty() && !logic.is_spent()).then(|| format!("when {}", enumerate(words, "and")))
    }
}
