//! Finds where two terms differ, and what each difference does to the resource that holds them.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use indexmap::IndexMap;

use super::leaves::{self, Relation, Targets};
use super::pairing;
use super::report::{Replacement, ValueChange};
use super::rules::Site;
use crate::base::budget::Budget;
use crate::base::{pointer, text};
use crate::template::evaluation::{Case, Form, Function, Term};

/// How many unknowns may be assumed at once. Each multiplies the number of cases.
const MOST_ASSUMPTIONS: usize = 10;

#[derive(Clone)]
pub(super) struct Difference {
    pub path: String,
    pub old: Term,
    pub new: Term,
    pub is_certain: bool,
    pub replacement: Replacement,
    /// The parameters without a value that decide whether the values differ.
    pub unknowns: BTreeSet<Arc<str>>,
}

impl Difference {
    /// A certain difference that replaces nothing.
    pub fn new(path: &str, old: Term, new: Term) -> Self {
        Self {
            path: path.to_owned(),
            old,
            new,
            is_certain: true,
            replacement: Replacement::No,
            unknowns: BTreeSet::new(),
        }
    }

    pub fn report(&self) -> ValueChange {
        let cause =
            |part: &Term| if let Form::Renewed { cause, .. } = part.form() { Some(cause.to_string()) } else { None };
        let causes = Vec::from_iter(BTreeSet::from_iter(self.new.all().filter_map(cause)));
        let shown = |term: &Term| (!term.is_absent()).then(|| term.to_json());
        ValueChange {
            path: self.path.clone(),
            old: shown(&self.old),
            new: shown(&self.new),
            replacement: self.replacement,
            certain: self.is_certain,
            cause: (!causes.is_empty()).then(|| text::series(&causes, "and")),
            depends_on: self.unknowns.iter().map(ToString::to_string).collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Comparer<'a> {
    targets: Targets<'a>,
    /// The budget for trying cases and pairing list items. Once it has run out, answers get vaguer but stay safe.
    steps: &'a Budget,
    assumptions: usize,
}

impl<'a> Comparer<'a> {
    pub fn new(targets: Targets<'a>, steps: &'a Budget) -> Self {
        Self { targets, steps, assumptions: 0 }
    }

    /// The differences between two values that no schema describes.
    pub fn plain(self, path: &str, old: &Term, new: &Term) -> Vec<Difference> {
        self.compare(path, &Site::default(), old, new)
    }

    pub fn compare(self, path: &str, site: &Site<'_>, old: &Term, new: &Term) -> Vec<Difference> {
        if old == new {
            return Vec::new();
        }
        let objects = [old, new].map(|value| site.as_object(value));
        if objects.iter().any(Option::is_some) {
            let [before, after] = objects;
            return self.compare(
                path,
                site,
                &before.unwrap_or_else(|| old.clone()),
                &after.unwrap_or_else(|| new.clone()),
            );
        }
        match (old.form(), new.form()) {
            (Form::Object(before), Form::Object(after)) => {
                let keys = after.keys().chain(before.keys().filter(|key| !after.contains_key(*key)));
                let differing = keys.filter(|key| before.get(*key) != after.get(*key));
                differing
                    .flat_map(|key| {
                        self.compare(&pointer::join(path, key), &site.field(key), &old.get(key), &new.get(key))
                    })
                    .collect()
            }
            (Form::List(before), Form::List(after)) => self.lists(path, site, [old, new], [before, after]),
            (Form::Call(Function::ToJsonString, before), Form::Call(Function::ToJsonString, after)) => {
                self.compare(path, site, &before[0], &after[0])
            }
            _ => self.leaves(path, site, old, new),
        }
    }

    fn leaves(self, path: &str, site: &Site<'_>, old: &Term, new: &Term) -> Vec<Difference> {
        let [before, after] = [old, new].map(|value| site.canonical_scalar(value).unwrap_or_else(|| value.clone()));
        match leaves::relation(&before, &after, self.targets) {
            Relation::Same => Vec::new(),
            Relation::Different => vec![whole(path, site, old, new, true)],
            Relation::Open => self.by_cases(path, site, [old, new], Case::between([old, new])),
        }
    }

    fn lists(
        self,
        path: &str,
        site: &Site<'_>,
        [old, new]: [&Term; 2],
        [before, after]: [&[Term]; 2],
    ) -> Vec<Difference> {
        let item = site.item();
        let [old_keys, new_keys] =
            [before, after].map(|items| Vec::from_iter(items.iter().map(|value| meaning(&item, value))));
        let pairs = match site.is_unordered {
            true => pairing::unordered(
                [&old_keys, &new_keys],
                |one, other| likeness(&item, &before[one], &after[other]),
                self.steps,
            ),
            false => pairing::ordered(&old_keys, &new_keys),
        };
        let value =
            |items: &[Term], index: Option<usize>| index.map_or_else(Term::absent, |index| items[index].clone());
        let values = Vec::from_iter(pairs.iter().map(|(one, other)| [value(before, *one), value(after, *other)]));
        // An item that may be absent moves the others, and one that depends on a condition may equal any of them. With
        // only one pair left, neither matters.
        let is_movable = |value: &&Term| {
            !value.is_absent()
                && (value.may_be_absent() || (site.is_unordered && matches!(value.form(), Form::Call(Function::If, _))))
        };
        let movable = Vec::from_iter(values.iter().flatten().filter(is_movable));
        if values.len() > 1 && !movable.is_empty() {
            return self.by_cases(path, site, [old, new], Case::within(movable));
        }
        let mut differences = Vec::new();
        for ((one, other), [before, after]) in pairs.iter().zip(&values) {
            differences.extend(self.compare(
                &format!("{path}/{}", other.or(*one).unwrap_or_default()),
                &item,
                before,
                after,
            ));
        }
        // The positions would tell something about a secret list.
        if !differences.is_empty() && (old.is_hidden() || new.is_hidden()) {
            return vec![whole(path, site, old, new, differences.iter().any(|difference| difference.is_certain))];
        }
        differences
    }

    /// Compares two values in each case. A difference or a replacement is certain only if every case has one.
    fn by_cases(self, path: &str, site: &Site<'_>, [old, new]: [&Term; 2], cases: Vec<Case>) -> Vec<Difference> {
        let cost = old.size().saturating_add(new.size()).saturating_mul(cases.len());
        let is_affordable = self.assumptions < MOST_ASSUMPTIONS && self.steps.affords(cost);
        let inner = Self { assumptions: self.assumptions + 1, ..self };
        let (mut by_case, mut starts_to_fail) = (Vec::new(), false);
        for case in cases.iter().filter(|_| is_affordable) {
            // A case in which a lookup fails cannot be deployed.
            match [old, new].map(|value| case.apply(value)) {
                [old, _] if old.is_invalid() => {}
                [_, new] if new.is_invalid() => starts_to_fail |= case.is_exact(),
                [old, new] => by_case.push(inner.compare(path, site, &old, &new)),
            }
        }
        if by_case.is_empty() || (starts_to_fail && by_case.iter().all(Vec::is_empty)) {
            let mut open = whole(path, site, old, new, false);
            if !cases.is_empty() && site.can_replace() {
                open.replacement = Replacement::Maybe;
            }
            return vec![open];
        }
        let always = |test: fn(&Difference) -> bool| by_case.iter().all(|differences| differences.iter().any(test));
        let always_differs = always(|difference| difference.is_certain);
        let always_replaces = always(|difference| difference.replacement == Replacement::Yes);
        let mut merged = IndexMap::<String, Difference>::new();
        for difference in by_case.into_iter().flatten() {
            let first = merged.entry(difference.path.clone()).or_insert_with(|| difference.clone());
            first.is_certain |= difference.is_certain;
            first.replacement = first.replacement.max(difference.replacement);
            first.unknowns.extend(difference.unknowns);
        }
        for difference in merged.values_mut() {
            difference.is_certain &= always_differs;
            difference.replacement =
                difference.replacement.min(if always_replaces { Replacement::Yes } else { Replacement::Maybe });
            if difference.is_certain && (always_replaces || difference.replacement == Replacement::No) {
                difference.unknowns.clear();
            } else {
                difference.unknowns.extend(cases[0].subject.inputs());
            }
            if difference.path == path {
                (difference.old, difference.new) = (old.clone(), new.clone());
            }
        }
        merged.into_values().collect()
    }
}

/// The difference between two values that are not compared part by part.
fn whole(path: &str, site: &Site<'_>, old: &Term, new: &Term, is_certain: bool) -> Difference {
    let replacement = site.replacement_for(old).max(site.replacement_for(new));
    let difference = Difference { replacement, ..Difference::new(path, old.clone(), new.clone()) };
    if is_certain {
        return difference;
    }
    // A parameter that both values use stays the same, and so does not decide whether they differ.
    let unknowns = &old.inputs() ^ &new.inputs();
    Difference { is_certain, replacement: replacement.min(Replacement::Maybe), unknowns, ..difference }
}

/// A hash that is equal for values which mean the same at a site, whatever their spelling and the order of their
/// unordered lists.
fn meaning(site: &Site<'_>, value: &Term) -> u64 {
    let state = foldhash::quality::FixedState::default();
    match value.form() {
        Form::Object(entries) => entries
            .iter()
            .map(|(key, value)| state.hash_one((key, meaning(&site.field(key), value))))
            .fold(0, u64::wrapping_add),
        Form::List(items) => {
            let item = site.item();
            let mut meanings = Vec::from_iter(items.iter().map(|value| meaning(&item, value)));
            if site.is_unordered {
                meanings.sort_unstable();
            }
            state.hash_one(meanings)
        }
        _ if let Some(object) = site.as_object(value) => meaning(site, &object),
        _ => state.hash_one(site.canonical_scalar(value).as_ref().unwrap_or(value)),
    }
}

/// How likely it is that one item of a list is an edit of another. Equal create-only fields count most, so that no
/// replacement is made up by pairing the wrong items.
fn likeness(site: &Site<'_>, old: &Term, new: &Term) -> usize {
    const CREATE_ONLY: usize = 1000;
    let weight = |(key, value): (&Arc<str>, &Term)| match *value == new.get(key) {
        true if site.field(key).replacement_for(value) != Replacement::No => CREATE_ONLY,
        is_equal => usize::from(is_equal),
    };
    let is_renewal = matches!(new.form(), Form::Renewed { reference, .. } if reference == old);
    old.entries().map(weight).sum::<usize>() + usize::from(is_renewal)
}
