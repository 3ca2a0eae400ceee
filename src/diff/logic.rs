//! Propositional formulas over the keys of an object, and the search for a value that one admits and another refuses.

use crate::base::budget::Budget;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fact<'a> {
    /// The object has this key.
    Has(&'a str),
    /// The value passes a test that cfnforge cannot reason about. The number is the test's fingerprint.
    Passes(u64),
}

/// A logical formula. Its constructors fold constants and sort operands, so the order in a schema makes no difference.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Formula<'a> {
    Constant(bool),
    Fact(Fact<'a>),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    One(Vec<Self>),
}

impl<'a> Formula<'a> {
    pub const TRUE: Self = Self::Constant(true);
    pub const FALSE: Self = Self::Constant(false);

    pub fn has(key: &'a str) -> Self {
        Self::Fact(Fact::Has(key))
    }

    pub fn passes(fingerprint: u64) -> Self {
        Self::Fact(Fact::Passes(fingerprint))
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn implies(self, consequence: Self) -> Self {
        Self::any([self.negated(), consequence])
    }

    pub fn all(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(operands.into_iter().flat_map(Self::conjuncts), true, Self::All)
    }

    pub fn any(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(operands.into_iter(), false, Self::Any)
    }

    pub fn one(operands: impl IntoIterator<Item = Self>) -> Self {
        let (held, open): (Vec<_>, Vec<_>) = operands.into_iter().partition(|operand| *operand == Self::TRUE);
        match held.len() {
            0 => Self::joined(open.into_iter(), false, Self::One),
            1 => Self::all(open.into_iter().map(Self::negated)),
            _ => Self::FALSE,
        }
    }

    fn joined(operands: impl Iterator<Item = Self>, neutral: bool, join: fn(Vec<Self>) -> Self) -> Self {
        let mut operands: Vec<_> = operands.filter(|operand| *operand != Self::Constant(neutral)).collect();
        if operands.contains(&Self::Constant(!neutral)) {
            return Self::Constant(!neutral);
        }
        operands.sort();
        if operands.len() > 1 { join(operands) } else { operands.pop().unwrap_or(Self::Constant(neutral)) }
    }

    /// The formulas that must all hold for this one to, sorted.
    pub fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::All(operands) => operands,
            Self::Constant(true) => Vec::new(),
            other => vec![other],
        }
    }

    /// The formula that remains once the `known` facts are filled in.
    pub fn given(&self, known: &impl Fn(Fact<'a>) -> Option<bool>) -> Self {
        let each = |operand: &Self| operand.given(known);
        match self {
            Self::Constant(_) => self.clone(),
            Self::Fact(fact) => known(*fact).map_or(Self::Fact(*fact), Self::Constant),
            Self::Not(inner) => each(inner).negated(),
            Self::All(operands) => Self::all(operands.iter().map(each)),
            Self::Any(operands) => Self::any(operands.iter().map(each)),
            Self::One(operands) => Self::one(operands.iter().map(each)),
        }
    }

    fn operands(&self) -> &[Self] {
        match self {
            Self::Constant(_) | Self::Fact(_) => &[],
            Self::Not(inner) => std::slice::from_ref(inner),
            Self::All(operands) | Self::Any(operands) | Self::One(operands) => operands,
        }
    }

    fn size(&self) -> usize {
        1 + self.operands().iter().map(Self::size).sum::<usize>()
    }

    /// The smallest fact in the formula. Facts about keys sort before tests.
    fn first_fact(&self) -> Option<Fact<'a>> {
        match self {
            Self::Fact(fact) => Some(*fact),
            _ => self.operands().iter().filter_map(Self::first_fact).min(),
        }
    }
}

/// Whether some value passes one formula and fails another.
#[derive(Debug, PartialEq)]
pub(super) enum Counterexample<'a> {
    None,
    /// The answer depends on tests that cfnforge cannot reason about, or the search took too long.
    Possible,
    /// An object that has (`true`) or lacks each of these keys is a counterexample.
    Found(Vec<(&'a str, bool)>),
}

/// Searches for a value that passes one formula and fails the other, and charges the steps to `budget`.
pub(super) fn counterexample<'a>(passed: &Formula<'a>, failed: &Formula<'a>, budget: &Budget) -> Counterexample<'a> {
    let mut search = Search { steps: Budget::new(200_000), chosen: Vec::new(), is_possible: false };
    let settled = passed.clone().conjuncts();
    let mut demands = failed.clone().conjuncts().into_iter().filter(|demand| settled.binary_search(demand).is_err());
    let is_found = demands.any(|demand| search.refute(passed, &demand, true));
    budget.spend(search.steps.spent());
    let otherwise = if search.is_possible { Counterexample::Possible } else { Counterexample::None };
    if is_found { Counterexample::Found(search.chosen) } else { otherwise }
}

/// A backtracking search with a limit on its steps.
struct Search<'a> {
    steps: Budget,
    chosen: Vec<(&'a str, bool)>,
    is_possible: bool,
}

impl<'a> Search<'a> {
    /// Whether a choice of keys alone can make `demand` fail while `passed` holds. If so, `chosen` holds that choice.
    fn refute(&mut self, passed: &Formula<'a>, demand: &Formula<'a>, is_certain: bool) -> bool {
        if *passed == Formula::FALSE || *demand == Formula::TRUE || (self.is_possible && !is_certain) {
            return false;
        }
        if self.steps.is_spent() {
            self.is_possible = true;
            return false;
        }
        self.steps.spend(passed.size() + demand.size());
        let in_demand = demand.first_fact();
        let Some(fact) = in_demand.or_else(|| passed.first_fact()) else {
            self.is_possible = true;
            return is_certain;
        };
        let is_certain = is_certain && !matches!(in_demand, Some(Fact::Passes(_)));
        [false, true].into_iter().any(|value| {
            let known = |other| (other == fact).then_some(value);
            let found = self.refute(&passed.given(&known), &demand.given(&known), is_certain);
            if let (true, Some(Fact::Has(key))) = (found, in_demand) {
                self.chosen.insert(0, (key, value));
            }
            found
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: [&str; 4] = ["A", "B", "C", "D"];

    /// A random formula, and its truth table with one bit for each set of keys.
    fn random(rng: &mut fastrand::Rng, depth: usize) -> (Formula<'static>, u16) {
        let table = |holds: &dyn Fn(usize) -> bool| (0..16).filter(|&row| holds(row)).map(|row| 1 << row).sum();
        if depth == 0 {
            let key = rng.usize(..KEYS.len());
            return (Formula::has(KEYS[key]), table(&|row| row >> key & 1 == 1));
        }
        let (operands, tables): (Vec<_>, Vec<_>) = (0..rng.usize(..4)).map(|_| random(rng, depth - 1)).unzip();
        let held = |row: usize| tables.iter().filter(|&&table| table >> row & 1 == 1).count();
        match rng.u8(..4) {
            0 => (Formula::all(operands), table(&|row| held(row) == tables.len())),
            1 => (Formula::any(operands), table(&|row| held(row) > 0)),
            2 => (Formula::one(operands), table(&|row| held(row) == 1)),
            _ => (Formula::any(operands).negated(), table(&|row| held(row) == 0)),
        }
    }

    #[test]
    fn the_search_agrees_with_truth_tables() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let ((passed, admitted), (failed, still_admitted)) = (random(&mut rng, 2), random(&mut rng, 2));
            let refused = admitted & !still_admitted;
            match counterexample(&passed, &failed, &Budget::new(0)) {
                Counterexample::Found(keys) => {
                    let has = |row: usize, key| row >> KEYS.iter().position(|&name| name == key).unwrap() & 1 == 1;
                    let fits = |row| keys.iter().all(|&(key, is_present)| has(row, key) == is_present);
                    assert!((0..16).any(|row| fits(row) && refused >> row & 1 == 1), "{passed:?} {failed:?}");
                }
                other => assert_eq!((other, refused), (Counterexample::None, 0), "{passed:?} {failed:?}"),
            }
        }
    }
}
