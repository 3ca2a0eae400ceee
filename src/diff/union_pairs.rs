//! Tells `model::pairing` how alike the alternatives of two unions are, by the values that each takes.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::admitted::{Allowed, admits_kind, allowed_values, describe_kind};
use super::side::{ObjectShape, Side, Slot};
use crate::model::pairing::{Evidence, Likeness, Matching, Ties};

pub(super) struct UnionPairs<'a> {
    pub old: Vec<Slot<'a>>,
    pub new: Vec<Slot<'a>>,
    pub matching: Matching,
    /// For each old alternative, the index of the new one that takes its values. That is its partner in `matching` or,
    /// if it was removed, another alternative of its kind.
    pub successors: Vec<Option<usize>>,
}

/// Returns both slots as records if one is a union of records, and the other a single record with the fields of several
/// of them. These are two ways to write the same thing.
pub(super) fn as_records<'a>(old: &Slot<'a>, new: &Slot<'a>) -> Option<(Slot<'a>, Slot<'a>)> {
    let merge = |union: &Slot<'a>, single: &Slot<'a>| {
        let (merged, record) = (union.is_union().then(|| union.merged())?, single.object()?);
        let in_common = |other: &Slot<'a>| other.object().map_or(0, |other| shared_fields(record, other).shared);
        (union.alternatives().iter().map(in_common).max()? < in_common(&merged)).then_some(merged)
    };
    (merge(old, new).map(|old| (old, new.clone()))).or_else(|| merge(new, old).map(|new| (old.clone(), new)))
}

pub(super) fn pair<'a>(old_union: &Slot<'a>, new_union: &Slot<'a>) -> UnionPairs<'a> {
    // Edited alternatives are compared each with each. Past this many comparisons, only equal ones are paired.
    const MOST_TRIALS: usize = 250_000;
    let (budget, old, new) = (old_union.side.budget, old_union.alternatives(), new_union.alternatives());
    let content = |slot: &Slot<'a>| (describe_kind(slot), slot.fingerprint());
    let [old_content, new_content] = [&old, &new].map(|slots| Vec::from_iter(slots.iter().map(content)));
    let mut matching = Matching::new(old.len(), new.len());
    // Equal alternatives differ at most in name, so those that keep their name are paired first.
    for by_name in [true, false] {
        let old_key = |from: usize| [(old_content[from], old[from].name().filter(|_| by_name))];
        matching.by_key(
            Ties::InOrder,
            old_key,
            |to| [(new_content[to], new[to].name().filter(|_| by_name))],
            |_, _| true,
        );
    }

    let mut successors = matching.new_of.clone();
    let edited: Vec<usize> = matching.unpaired_old().collect();
    if (1..=MOST_TRIALS).contains(&(edited.len() * new.len())) {
        let [old_values, new_values] = [&old, &new].map(|slots| Vec::from_iter(slots.iter().map(Allowed::of)));
        let (old_names, new_names) = (telling_names(old_union, &old), telling_names(new_union, &new));
        let rank = |from: usize, to: usize| {
            budget.spend(1 + old[from].object().map_or(0, |object| object.fields.len()));
            let mut fit = fit(&old[from], &new[to], old_names[from].is_some() && old_names[from] == new_names[to])?;
            if new[to].scalar().is_some() && !budget.is_spent() {
                budget.spend(old_values[from].as_ref().map_or(0, |values| values.texts.len() / 16));
                fit.shared = share_of_values(old_values[from].as_ref(), new_values[to].as_ref());
            }
            // The content breaks ties, so that the order of alternatives in the file makes no difference.
            Some((Reverse(fit), old_content[from], new_content[to]))
        };
        let has_one_object = |slots: &[Slot<'_>]| slots.iter().filter(|slot| slot.object().is_some()).count() == 1;
        let objects_must_pair = has_one_object(&old) && has_one_object(&new);
        let must_pair = |from: usize| objects_must_pair && old[from].object().is_some();
        matching.by_rank(|from, to| rank(from, to).filter(|(Reverse(fit), ..)| fit.is_edit || must_pair(from)));
        for from in edited {
            let takers =
                (0..new.len()).filter_map(|to| Some((rank(from, to).filter(|(fit, ..)| fit.0.takes_values)?, to)));
            successors[from] = matching.new_of[from].or_else(|| Some(takers.min()?.1));
        }
    }
    UnionPairs { old, new, matching, successors }
}

/// How well a new alternative suits an old one. A greater value is a better fit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct AlternativeFit {
    /// Whether the new alternative can be taken for an edit of the old one.
    is_edit: bool,
    has_same_name: bool,
    /// The share of fields or of listed values that the two have in common, in thousandths.
    shared: usize,
    /// Whether the new alternative takes the kind of value that the old one took.
    takes_values: bool,
}

/// The name of each alternative, if the name identifies it. Inline alternatives with the same label are named in the
/// order of the file, so their names prove nothing.
fn telling_names<'a>(union: &Slot<'a>, alternatives: &[Slot<'a>]) -> Vec<Option<&'a str>> {
    let Side { naming, view, .. } = union.side;
    let labels = Vec::from_iter(alternatives.iter().map(|slot| naming.label(union.ty, slot.ty)));
    let mut uses = HashMap::<&str, usize>::default();
    labels.iter().for_each(|label| *uses.entry(label).or_default() += 1);
    let name = |(slot, label): (&Slot<'a>, &String)| {
        slot.name().filter(|_| uses[label.as_str()] == 1 || view[slot.ty].at.definition_name().is_some())
    };
    alternatives.iter().zip(&labels).map(name).collect()
}

fn fit<'a>(old: &Slot<'a>, new: &Slot<'a>, has_same_name: bool) -> Option<AlternativeFit> {
    let (Some(before), Some(after)) = (old.object(), new.object()) else {
        let (is_edit, takes_values) = (describe_kind(old) == describe_kind(new), admits_kind(old, new));
        let has_same_items =
            old.item().zip(new.item()).is_some_and(|(old, new)| describe_kind(&old) == describe_kind(&new));
        let shared = if has_same_items { 1000 } else { 0 };
        return (is_edit || takes_values).then_some(AlternativeFit { is_edit, has_same_name, shared, takes_values });
    };
    let (likeness, has_other_tag) = (shared_fields(before, after), have_other_tags(old, new));
    let is_edit = !has_other_tag && (has_same_name || likeness.shows(Evidence::HalfOfAll));
    let takes_values = !has_other_tag
        && before.fields.iter().all(|field| after.admits(field.name))
        && after.fields.iter().all(|field| !field.required || before.requires(field.name));
    Some(AlternativeFit { is_edit, has_same_name, shared: likeness.per_mille(), takes_values })
}

/// How many thousandths of the old alternative's listed values the new alternative takes.
fn share_of_values(old: Option<&Allowed<'_>>, new: Option<&Allowed<'_>>) -> usize {
    match (old, new) {
        (None, None) => 1000,
        // The new alternative takes any value. It ranks just below one that still lists every old value.
        (Some(_), None) => 999,
        (None, Some(_)) => 0,
        (Some(old), Some(new)) => 1000 * (old.texts.len() - old.missing_from(new).len()) / old.texts.len().max(1),
    }
}

fn shared_fields(one: ObjectShape<'_>, other: ObjectShape<'_>) -> Likeness {
    Likeness::of(one.fields.iter().map(|field| field.name), other.fields.len(), |name| other.field(name).is_some())
}

/// Whether two records differ in a discriminator: a field that one of them requires, and that has no value in common.
pub(super) fn have_other_tags<'a>(one: &Slot<'a>, other: &Slot<'a>) -> bool {
    let (Some(left), Some(right)) = (one.object(), other.object()) else { return false };
    let twins = left.fields.iter().filter_map(|field| Some((field, right.field(field.name)?)));
    twins.filter(|(left, right)| left.required || right.required).any(|(left, right)| {
        let values = allowed_values(&one.field(left)).zip(allowed_values(&other.field(right)));
        values.is_some_and(|(left, right)| left.is_disjoint(&right))
    })
}
