//! Turns a template's conditions into boolean formulas, and works out under which of them a value is present.

use foldhash::HashMap;

use super::condition_test::Test;
use super::logic::{Logic, When};
use super::scope::TemplateScope;
use crate::template::document::Value;
use crate::template::evaluation::Assumption;
use crate::template::finding::{enumerate, quote};

/// The conditions under which a key or a list item is present. `surely` and `maybe` differ when it is unknown whether a
/// function returns `AWS::NoValue`.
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

/// The formulas of the conditions that one check has needed so far.
pub(super) struct Conditions<'t> {
    pub logic: Logic,
    scope: &'t TemplateScope<'t>,
    named: HashMap<&'t str, When>,
    /// The conditions that the checked value names directly, in order. Messages mention only these.
    used: Vec<&'t str>,
    facts: HashMap<(u64, u64), When>,
    /// For each compared expression: how many literals it has been compared with, and when it equals none of them.
    subjects: HashMap<u64, (usize, When)>,
    /// The formula under which every [`Test::Switch`] seen so far has the outcome that the template gives it.
    as_written: When,
}

impl<'t> Conditions<'t> {
    pub fn new(scope: &'t TemplateScope<'t>) -> Self {
        let (logic, named, used, facts, subjects) = Default::default();
        Self { logic, scope, named, used, facts, subjects, as_written: When::ALWAYS }
    }

    /// Whether no parameter values make the formula true, as long as nobody edits the template's switches.
    pub fn is_impossible(&mut self, formula: When) -> bool {
        self.logic.and(formula, self.as_written) == When::NEVER && !self.logic.is_spent()
    }

    /// The formula under which the condition called `name` is true.
    pub fn holds(&mut self, name: &'t Value) -> When {
        const MOST_DESCRIBED: usize = 32;
        let Some(name) = name.text() else { return self.formula(&Test::Opaque(name.fingerprint()), 0) };
        if self.used.len() < MOST_DESCRIBED && !self.used.contains(&name) {
            self.used.push(name);
        }
        self.formula(&Test::Named(name), 0)
    }

    /// The formula under which each named condition has the outcome that is paired with it.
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
        // The limit keeps a cycle of conditions, or a very long chain, from overflowing the stack.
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
            // One expression cannot equal two different literals. So each new literal takes part of the cases that the
            // earlier literals left over, and the last allowed value takes all the remaining cases.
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

    /// Like [`presence`](Self::presence), but `of_literal` decides whether a literal value counts as present.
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

    /// Unwraps the outermost `Fn::If` calls of a value, and returns each branch with the formula under which it is
    /// taken. Branches that are `AWS::NoValue` are left out.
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

    /// Makes [`describe`](Self::describe) mention only the conditions that are named after this call.
    pub fn start_over(&mut self) {
        self.used.clear();
    }

    /// Describes one case in which the formula is true, as in "when `A` is true and `B` is false". Returns `None` if
    /// the formula is always true.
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
        // Leave out each condition that makes no difference to the formula.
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
