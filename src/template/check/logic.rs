//! Boolean formulas as binary decision diagrams.
//!
//! Trying every combination of a resource's conditions takes exponential time. Instead each fault carries the formula
//! under which it occurs, and is reported if that can be true. Equal formulas are one diagram, so "cannot be true" is
//! a comparison with [`When::NEVER`].

use foldhash::HashMap;

use crate::base::budget::Budget;
use crate::template::limits;

/// A formula over a template's conditions. It is valid only with the [`Logic`] that made it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(super) struct When(u32);

impl When {
    pub const NEVER: Self = Self(0);
    pub const ALWAYS: Self = Self(1);

    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }
}

/// A node of a diagram. The newest variable is at the top, so that adding a variable to a formula takes one step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Decision {
    variable: usize,
    yes: When,
    no: When,
}

pub(super) struct Logic {
    /// The nodes of all diagrams. `When(n)` is the node at index `n - 2`, because 0 and 1 are the constants.
    decisions: Vec<Decision>,
    ids: HashMap<Decision, When>,
    results: HashMap<[When; 3], When>,
    variables: usize,
    pub steps: Budget,
}

impl Default for Logic {
    fn default() -> Self {
        let (decisions, ids, results, variables) = Default::default();
        Self { decisions, ids, results, variables, steps: Budget::new(limits::CONDITION_STEPS) }
    }
}

impl Logic {
    /// Whether the step budget ran out. Formulas that were returned after that are wrong and must be ignored.
    pub fn is_spent(&self) -> bool {
        self.steps.is_spent() || self.variables > limits::CONDITION_FACTS
    }

    /// A new variable, which is independent of all others.
    pub fn variable(&mut self) -> When {
        self.variables += 1;
        self.intern(Decision { variable: self.variables, yes: When::ALWAYS, no: When::NEVER })
    }

    pub fn not(&mut self, formula: When) -> When {
        self.choose(formula, When::NEVER, When::ALWAYS)
    }

    pub fn and(&mut self, left: When, right: When) -> When {
        self.choose(left, right, When::NEVER)
    }

    pub fn or(&mut self, left: When, right: When) -> When {
        self.choose(left, When::ALWAYS, right)
    }

    pub fn but_not(&mut self, left: When, right: When) -> When {
        self.choose(right, When::NEVER, left)
    }

    /// The formula under which at least `count` of the given formulas are true.
    pub fn at_least(&mut self, count: usize, formulas: impl IntoIterator<Item = When>) -> When {
        let (certain, open): (Vec<When>, Vec<When>) =
            formulas.into_iter().filter(|&when| when != When::NEVER).partition(|&when| when == When::ALWAYS);
        let needed = count.saturating_sub(certain.len());
        if needed == 0 || needed > open.len() {
            return When::constant(needed == 0);
        }
        // `reached[n]` says that at least n of the formulas so far are true. An entry is no longer updated once too few
        // formulas remain to get from n to `needed`.
        let mut reached = vec![When::NEVER; needed + 1];
        reached[0] = When::ALWAYS;
        for (index, &formula) in open.iter().enumerate() {
            let lowest = needed.saturating_sub(open.len() - index - 1).max(1);
            for n in (lowest..=needed.min(index + 1)).rev() {
                self.steps.spend(1);
                reached[n] = self.choose(formula, reached[n - 1], reached[n]);
            }
            if self.is_spent() {
                return When::NEVER;
            }
        }
        reached[needed]
    }

    /// The formula "if `test` then `yes` else `no`". Every other operation is built on it.
    pub fn choose(&mut self, test: When, yes: When, no: When) -> When {
        match (test, yes, no) {
            (When::ALWAYS, ..) => return yes,
            (When::NEVER, ..) => return no,
            (_, When::ALWAYS, When::NEVER) => return test,
            _ if yes == no => return yes,
            _ if self.is_spent() => return When::NEVER,
            _ => {}
        }
        let operands = [test, yes, no];
        if let Some(&known) = self.results.get(&operands) {
            return known;
        }
        self.steps.spend(1);
        let decisions = operands.map(|When(id)| id.checked_sub(2).map(|index| self.decisions[index as usize]));
        let variable = decisions.iter().flatten().map(|decision| decision.variable).max().unwrap_or_default();
        let mut given = |pick: fn(Decision) -> When| {
            let side = |n: usize| decisions[n].filter(|top| top.variable == variable).map_or(operands[n], pick);
            self.choose(side(0), side(1), side(2))
        };
        let decision = Decision { variable, yes: given(|top| top.yes), no: given(|top| top.no) };
        let result = if decision.yes == decision.no { decision.yes } else { self.intern(decision) };
        self.results.insert(operands, result);
        result
    }

    fn intern(&mut self, decision: Decision) -> When {
        *self.ids.entry(decision).or_insert_with(|| {
            self.decisions.push(decision);
            When(self.decisions.len() as u32 + 1)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_agrees_with_every_assignment() {
        let mut logic = Logic::default();
        let variables: Vec<When> = (0..5).map(|_| logic.variable()).collect();
        for count in 0..=7 {
            let formula = logic.at_least(count, variables.iter().copied().chain([When::ALWAYS, When::NEVER]));
            for bits in 0..32_u32 {
                let given = variables.iter().enumerate().fold(formula, |given, (n, &variable)| {
                    if bits >> n & 1 == 1 { logic.and(given, variable) } else { logic.but_not(given, variable) }
                });
                assert_eq!(given != When::NEVER, bits.count_ones() as usize + 1 >= count);
            }
        }
    }
}
