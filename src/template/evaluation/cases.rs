//! Splits terms into the cases that their unknown parts allow, so that a question can be answered for each case.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;

use super::functions::Function;
use super::term::{Form, Term};
use crate::base::budget::Budget;

/// An assumption about one unknown term.
pub(crate) struct Case {
    pub subject: Term,
    outcome: Outcome,
}

enum Outcome {
    Is(Term),
    IsNoneOf(BTreeSet<Arc<str>>),
}

impl Case {
    /// The cases of one unknown that decides something in `terms`. Together they cover every deployment. The list is
    /// empty if the terms have no such unknown.
    pub fn within<'t>(terms: impl IntoIterator<Item = &'t Term>) -> Vec<Self> {
        Self::among(&Vec::from_iter(terms.into_iter().flat_map(Term::all)))
    }

    /// Like [`within`](Self::within), but passes over the parts that both terms have, which cannot tell them apart.
    pub fn between(terms: [&Term; 2]) -> Vec<Self> {
        let [first, second] = terms.map(|term| HashSet::from_iter(term.all()));
        let parts = terms.into_iter().flat_map(Term::all);
        Self::among(&Vec::from_iter(parts.filter(|part| !first.contains(part) || !second.contains(part))))
    }

    /// The cases of the first decision in `parts`, or else of the first parameter with allowed values.
    fn among(parts: &[&Term]) -> Vec<Self> {
        let of_part = |part: &&Term| {
            let cases = Self::of_decision(part)?;
            // What is decided may itself hold decisions. The walk lists a term before its parts, so the last is
            // innermost.
            let inner = Vec::from_iter(cases[0].subject.all()).into_iter().rev().find_map(Self::of_decision);
            Some(inner.unwrap_or(cases))
        };
        parts
            .iter()
            .find_map(of_part)
            .or_else(|| parts.iter().find_map(|part| Self::of_allowed_values(part)))
            .unwrap_or_default()
    }

    /// Whether the case gives its subject a value, and does not only rule some out.
    pub fn is_exact(&self) -> bool {
        matches!(self.outcome, Outcome::Is(_))
    }

    fn of_decision(term: &Term) -> Option<Vec<Self>> {
        let Form::Call(function, arguments) = term.form() else { return None };
        match (function, &arguments[..]) {
            (Function::Equals, [subject, literal]) if let Some(text) = literal.known_text() => {
                Some(Self::of_texts(subject, BTreeSet::from([Arc::from(text)]), literal))
            }
            (Function::Lookup, [key, _, entries @ ..]) => {
                Some(Self::of_texts(key, entries.iter().filter_map(key_of).map(Arc::from).collect(), key))
            }
            (Function::Equals, _) => Some(Self::of_test(term)),
            (Function::If | Function::Not | Function::And | Function::Or, [test, ..]) => Some(Self::of_test(test)),
            _ => None,
        }
    }

    fn of_test(test: &Term) -> Vec<Self> {
        [true, false].map(|is_true| Self { subject: test.clone(), outcome: Outcome::Is(Term::boolean(is_true)) }).into()
    }

    /// One case for each of the texts, which come from `source`, and one for any other text.
    fn of_texts(subject: &Term, texts: BTreeSet<Arc<str>>, source: &Term) -> Vec<Self> {
        subject.all().find_map(Self::of_allowed_values).unwrap_or_else(|| {
            let listed = texts.iter().map(|text| Outcome::Is(Term::string(text).made_from(subject).made_from(source)));
            let outcomes = Vec::from_iter(listed).into_iter().chain([Outcome::IsNoneOf(texts)]);
            outcomes.map(|outcome| Self { subject: subject.clone(), outcome }).collect()
        })
    }

    fn of_allowed_values(input: &Term) -> Option<Vec<Self>> {
        let Form::Input { allowed, .. } = input.form() else { return None };
        let case = |text: &Arc<str>| Self {
            subject: input.clone(),
            outcome: Outcome::Is(Term::string(text).made_from(input)),
        };
        (!allowed.is_empty()).then(|| allowed.iter().map(case).collect())
    }

    /// What a term becomes in this case.
    pub fn apply(&self, term: &Term) -> Term {
        term.rewrite(&|part| match (&self.outcome, part.form()) {
            (Outcome::Is(value), _) => (*part == self.subject).then(|| value.clone().made_from(part)),
            (Outcome::IsNoneOf(texts), Form::Call(function, arguments)) if arguments.first() == Some(&self.subject) => {
                let is_ruled_out = |text: Option<&str>| text.is_some_and(|text| texts.contains(text));
                match (function, &arguments[1..]) {
                    (Function::Equals, [literal]) => {
                        is_ruled_out(literal.known_text().as_deref()).then(|| Term::boolean(false))
                    }
                    (Function::Lookup, [fallback, entries @ ..]) => {
                        let left = entries.iter().filter(|entry| !is_ruled_out(key_of(entry)));
                        let arguments = [&arguments[0], fallback].into_iter().chain(left);
                        Some(Term::call(Function::Lookup, arguments.map(|argument| self.apply(argument)).collect()))
                    }
                    _ => None,
                }
            }
            (Outcome::IsNoneOf(_), _) => None,
        })
    }
}

fn key_of(entry: &Term) -> Option<&str> {
    entry.items()?.first()?.text()
}

/// Whether a test is true in some deployment. If finding out would take too long, the answer is that it may be.
pub(crate) fn can_hold(test: &Term, steps: &Budget) -> bool {
    const MOST_CASES: usize = 1024;
    let mut pending = vec![test.clone()];
    for _ in 0..MOST_CASES {
        let Some(test) = pending.pop() else { return false };
        if test.truth() == Some(false) || test.is_invalid() {
            continue;
        }
        let cases = Case::within([&test]);
        if cases.is_empty() || !steps.affords(test.size().saturating_mul(cases.len())) {
            return true;
        }
        pending.extend(cases.iter().map(|case| case.apply(&test)));
    }
    true
}
