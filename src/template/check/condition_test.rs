//! Parses one entry of the `Conditions` section into a [`Test`], which shows how it relates to other conditions.

use foldhash::HashMap;

use crate::template::document::{Entry, Scalar, Value};
use crate::template::evaluation::{Evaluator, is_regional};

/// The logical structure of a condition. Values are identified by their [`Value::fingerprint`].
#[derive(Debug)]
pub(super) enum Test<'t> {
    Named(&'t str),
    Not(Box<Test<'t>>),
    All(Vec<Test<'t>>),
    Any(Vec<Test<'t>>),
    /// The expression `subject` equals `literal`. `choices` is the number of values that the subject can have, if
    /// `AllowedValues` limits it.
    Equals {
        subject: u64,
        literal: u64,
        choices: Option<usize>,
    },
    /// A test whose outcome is fixed by the region or the parameter file that the template is being checked for.
    Settled(bool),
    /// A test whose outcome is fixed by the template itself, such as a comparison of two literals. Authors edit such a
    /// test to switch a feature on or off, so both outcomes are checked.
    Switch {
        fingerprint: u64,
        is_on: bool,
    },
    /// Any other test. It is treated as independent of all tests but those that are written in the same way.
    Opaque(u64),
}

/// For each parameter with `AllowedValues`, the fingerprints of those values, sorted.
type AllowedValues<'t> = HashMap<&'t str, Vec<u64>>;

impl<'t> Test<'t> {
    pub fn of(value: &'t Value, allowed: &AllowedValues<'_>, evaluator: Evaluator<'_, '_>) -> Self {
        if let Some(name) = value.get("Condition").and_then(Value::text) {
            return Self::Named(name);
        }
        let of = |operand| Self::of(operand, allowed, evaluator);
        let may_be_settled = || evaluator.given.is_some() || (evaluator.region.is_some() && is_regional(value));
        let settled = || may_be_settled().then(|| evaluator.holds(value, &[])).flatten();
        let switch = |is_on| Self::Switch { fingerprint: value.fingerprint(), is_on };
        match value.call().and_then(|(name, argument)| Some((name, argument.list()?))) {
            Some(("Fn::Not", [operand])) => Self::Not(Box::new(of(operand))),
            Some(("Fn::And", operands @ [_, ..])) => Self::All(operands.iter().map(of).collect()),
            Some(("Fn::Or", operands @ [_, ..])) => Self::Any(operands.iter().map(of).collect()),
            Some(("Fn::Equals", _)) if let Some(holds) = settled() => Self::Settled(holds),
            Some(("Fn::Equals", [left, right])) if left.known_text().and(right.known_text()).is_some() => {
                switch(left.text() == right.text())
            }
            Some(("Fn::Equals", [left, right])) if left.scalar().is_some() != right.scalar().is_some() => {
                let (subject, literal) = if left.scalar().is_some() { (right, left) } else { (left, right) };
                let values = subject.argument_of("Ref").and_then(|name| allowed.get(name.text()?));
                let (subject, literal) = (subject.fingerprint(), literal.fingerprint());
                match values {
                    Some(values) if values.binary_search(&literal).is_err() => switch(false),
                    _ => Self::Equals { subject, literal, choices: values.map(Vec::len).filter(|&count| count > 1) },
                }
            }
            _ => value.scalar().and_then(Scalar::boolean).map_or_else(|| Self::Opaque(value.fingerprint()), switch),
        }
    }
}

pub(super) fn allowed_values(parameter: &Entry) -> Option<(&str, Vec<u64>)> {
    // Other types are skipped: the `AllowedValues` of a Systems Manager parameter limit its key, not its value.
    parameter.value.type_name().filter(|name| matches!(*name, "String" | "Number"))?;
    let mut values: Vec<u64> = parameter.value.get("AllowedValues")?.list()?.iter().map(Value::fingerprint).collect();
    values.sort_unstable();
    values.dedup();
    Some((&parameter.key, values))
}
