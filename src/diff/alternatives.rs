//! Pairing the alternatives of two unions. They have no names or order, so they are paired by likeness.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::admitted::{Allowed, admits_kind, allowed_values, describe_kind};
use super::side::{Object, Side, Slot};

pub(super) struct Pairing<'a> {
    pub old: Vec<Slot<'a>>,
    pub new: Vec<Slot<'a>>,
    /// What became of each old alternative.
    pub fates: Vec<Fate>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    /// It is the new alternative with this index.
    Kept(usize),
    /// It is gone, and the new alternative with this index takes values of its kind.
    Absorbed(usize),
    Removed,
}

/// A union of records and one record with the fields of several of them are two ways to write one thing. Gives both
/// as records.
pub(super) fn as_records<'a>(old: &Slot<'a>, new: &Slot<'a>) -> Option<(Slot<'a>, Slot<'a>)> {
    let merge = |union: &Slot<'a>, single: &Slot<'a>| {
        let (merged, record) = (union.merged()?, single.object()?);
        let alternatives = union.alternatives();
        let in_common = |other: &Slot<'a>| other.object().map_or(0, |other| shared_fields(record, other));
        (alternatives.iter().map(in_common).max()? < in_common(&merged)).then_some(merged)
    };
    (merge(old, new).map(|old| (old, new.clone()))).or_else(|| merge(new, old).map(|new| (old.clone(), new)))
}

pub(super) fn pair<'a>(old: &Slot<'a>, new: &Slot<'a>) -> Pairing<'a> {
    // More candidates than this are left unpaired unless they are equal, since each is tried against each.
    const MOST_TRIALS: usize = 250_000;
    let side = old.side;
    let (old_union, new_union) = (old, new);
    let (old, new) = (old.alternatives(), new.alternatives());
    let mut fates = vec![Fate::Removed; old.len()];

    let content = |slot: &Slot<'a>| (describe_kind(slot), slot.fingerprint());
    let mut unpaired = HashMap::<_, Vec<usize>>::default();
    new.iter().enumerate().rev().for_each(|(index, slot)| unpaired.entry(content(slot)).or_default().push(index));
    let mut is_taken = vec![false; new.len()];
    // Equal alternatives differ at most in name, so those that keep theirs choose first.
    for needs_name in [true, false] {
        for (slot, fate) in old.iter().zip(&mut fates).filter(|(_, fate)| **fate == Fate::Removed) {
            let Some(equal) = unpaired.get_mut(&content(slot)) else { continue };
            let fits = |&index: &usize| !needs_name || new[index].name() == slot.name();
            if let Some(from_end) = equal.iter().rev().take(16).position(fits) {
                let index = equal.remove(equal.len() - 1 - from_end);
                (*fate, is_taken[index]) = (Fate::Kept(index), true);
            }
        }
    }

    let left: Vec<usize> = (0..old.len()).filter(|&index| fates[index] == Fate::Removed).collect();
    if left.len() * new.len() <= MOST_TRIALS {
        let values = |slots: &[Slot<'a>]| Vec::from_iter(slots.iter().filter(|_| !left.is_empty()).map(Allowed::of));
        let (old_values, new_values) = (values(&old), values(&new));
        let (old_names, new_names) = (telling_names(old_union, &old), telling_names(new_union, &new));
        let mut candidates = Vec::new();
        for &from in &left {
            side.budget.spend(new.len() * (1 + old[from].object().map_or(0, |object| object.fields.len())));
            for (to, slot) in new.iter().enumerate() {
                let has_same_name = old_names[from].is_some() && old_names[from] == new_names[to];
                let Some(mut likeness) = likeness(&old[from], slot, has_same_name) else { continue };
                if slot.scalar().is_some() && !side.budget.is_spent() {
                    side.budget.spend(old_values[from].as_ref().map_or(0, |values| values.texts.len() / 16));
                    likeness.shared = share_of_values(old_values[from].as_ref(), new_values[to].as_ref());
                }
                candidates.push((Reverse(likeness), from, to));
            }
        }
        // Content decides between candidates that are equally alike, so that the author's order does not.
        let (old_content, new_content) =
            (Vec::from_iter(old.iter().map(content)), Vec::from_iter(new.iter().map(content)));
        candidates.sort_by_key(|&(likeness, from, to)| (likeness, old_content[from], new_content[to]));
        let is_sole = |slots: &[Slot<'_>]| slots.iter().filter(|slot| slot.object().is_some()).count() == 1;
        let objects_must_pair = is_sole(&old) && is_sole(&new);
        for &(Reverse(likeness), from, to) in &candidates {
            let is_successor = likeness.is_evident || (objects_must_pair && old[from].object().is_some());
            if is_successor && fates[from] == Fate::Removed && !is_taken[to] {
                (fates[from], is_taken[to]) = (Fate::Kept(to), true);
            }
        }
        for &(Reverse(likeness), from, to) in &candidates {
            if likeness.takes_values && fates[from] == Fate::Removed {
                fates[from] = Fate::Absorbed(to);
            }
        }
    }
    Pairing { old, new, fates }
}

/// Greater is more alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    /// Whether the new alternative can be taken for an edit of the old one.
    is_evident: bool,
    has_same_name: bool,
    /// The share of fields or of listed values that the two have in common, in thousandths.
    shared: usize,
    /// Whether the new alternative has room for the values of the old one.
    takes_values: bool,
}

/// The name of each alternative, if it says something about it. Inline alternatives with the same label get their
/// names in the order in which they stand, so those names say nothing.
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

fn likeness<'a>(old: &Slot<'a>, new: &Slot<'a>, has_same_name: bool) -> Option<Likeness> {
    let (Some(before), Some(after)) = (old.object(), new.object()) else {
        let (is_evident, takes_values) = (describe_kind(old) == describe_kind(new), admits_kind(old, new));
        let shared = match (old.item(), new.item()) {
            (Some(old), Some(new)) if describe_kind(&old) == describe_kind(&new) => 1000,
            _ => 0,
        };
        return (is_evident || takes_values).then_some(Likeness { is_evident, has_same_name, shared, takes_values });
    };
    let shared = shared_fields(before, after);
    let share_of_fields = match before.fields.len() + after.fields.len() - shared {
        0 => 1000,
        all => 1000 * shared / all,
    };
    let has_other_tag = have_other_tags(old, new);
    Some(Likeness {
        is_evident: !has_other_tag && (has_same_name || share_of_fields >= 500),
        has_same_name,
        shared: share_of_fields,
        takes_values: !has_other_tag
            && before.fields.iter().all(|field| after.admits(field.name))
            && after.fields.iter().all(|field| !field.required || before.requires(field.name)),
    })
}

/// How many thousandths of the old alternative's listed values the new one lists too, or takes by listing none.
fn share_of_values(old: Option<&Allowed<'_>>, new: Option<&Allowed<'_>>) -> usize {
    match (old, new) {
        (None, None) => 1000,
        // An alternative that still lists every value is the likelier successor.
        (Some(_), None) => 999,
        (None, Some(_)) => 0,
        (Some(old), Some(new)) => {
            1000 * old.texts.iter().filter(|text| new.contains(text)).count() / old.texts.len().max(1)
        }
    }
}

fn shared_fields(one: Object<'_>, other: Object<'_>) -> usize {
    one.fields.iter().filter(|field| other.field(field.name).is_some()).count()
}

/// Whether a field that one record requires has no value in common in the two, as a discriminator has not.
pub(super) fn have_other_tags<'a>(one: &Slot<'a>, other: &Slot<'a>) -> bool {
    let (Some(left), Some(right)) = (one.object(), other.object()) else { return false };
    let twins = left.fields.iter().filter_map(|field| Some((field, right.field(field.name)?)));
    twins.filter(|(left, right)| left.required || right.required).any(|(left, right)| {
        match (allowed_values(&one.field(left)), allowed_values(&other.field(right))) {
            (Some(left), Some(right)) => left.is_disjoint(&right),
            _ => false,
        }
    })
}
