//! Changes in the alternatives of a union.

use super::kinds::{contrast, describe};
use crate::diff::admitted::describe_kind;
use crate::diff::rules;
use crate::diff::ruling::{Answer, Ruling, enumerate};
use crate::diff::side::{ObjectShape, Slot};
use crate::diff::union_pairs::{UnionPairs, have_other_tags};
use crate::ir::CombinatorKind;

/// Reports that a union of records became one record, or the reverse.
pub(in crate::diff) fn regrouped(old: &Slot<'_>, new: &Slot<'_>) -> Ruling {
    Ruling::new(rules::TYPE_CHANGED, format!("takes {}", contrast(old, new)))
}

pub(in crate::diff) fn union<'a>(old: &Slot<'a>, new: &Slot<'a>, pairing: &UnionPairs<'a>, found: &mut Vec<Ruling>) {
    let (mut removed, mut absorbed) = (Vec::new(), Vec::new());
    for (before, successor) in pairing.matching.unpaired_old().map(|old| (&pairing.old[old], pairing.successors[old])) {
        match successor {
            Some(to) => absorbed.push(format!("{} only as {}", describe(before), describe(&pairing.new[to]))),
            None => removed.push(describe(before)),
        }
    }
    let listed = |verb: &str, words: Vec<String>, last| {
        (!words.is_empty()).then(|| format!("{verb} {}", enumerate(words, last)))
    };
    let refuses = !removed.is_empty();
    let losses = listed("no longer takes", removed, "or").into_iter().chain(listed("takes", absorbed, "and"));
    if let Some(message) = losses.reduce(|first, second| format!("{first}; {second}")) {
        found.push(Ruling::new(rules::ALTERNATIVE_REMOVED, message).templates(refuses));
    }

    let added = || pairing.matching.unpaired_new().map(|index| &pairing.new[index]);
    let is_new_exclusive = is_exclusive(new);
    if let Some(gains) = listed("also takes", added().map(describe).collect(), "and") {
        let clashes =
            is_new_exclusive && added().any(|after| pairing.old.iter().any(|before| may_overlap(before, after)));
        let note = if clashes { "; `oneOf` refuses a value that also fits another alternative" } else { "" };
        let ruling = Ruling::new(rules::ALTERNATIVE_ADDED, gains + note);
        found.push(ruling.templates(if clashes { Answer::Maybe } else { Answer::No }));
    }
    if old.is_union() && !is_exclusive(old) && is_new_exclusive {
        let later = |index: usize| &pairing.new[index + 1..];
        if pairing.new.iter().enumerate().any(|(index, one)| later(index).iter().any(|other| may_overlap(one, other))) {
            let message = "`oneOf` now refuses a value that fits several alternatives";
            found.push(Ruling::new(rules::CONDITION_CHANGED, message).templates(Answer::Maybe));
        }
    }
}

fn is_exclusive(slot: &Slot<'_>) -> bool {
    let mut groups = slot.nodes().flat_map(|node| &node.combinators);
    groups.any(|group| group.is_choice() && group.kind == CombinatorKind::OneOf)
}

/// Whether a value other than an empty object could fit both alternatives.
fn may_overlap<'a>(one: &Slot<'a>, other: &Slot<'a>) -> bool {
    // Comparing each alternative with each is quadratic. Past this many steps, any two of one kind are taken to
    // overlap.
    const MOST_STEPS: usize = 4_000_000;
    one.side.budget.spend(1 + one.object().map_or(0, |object| object.fields.len()));
    let (Some(left), Some(right), false) = (one.object(), other.object(), one.side.budget.spent() > MOST_STEPS) else {
        return describe_kind(one) == describe_kind(other);
    };
    let satisfies = |one: ObjectShape<'_>, other: ObjectShape<'_>| {
        one.fields.iter().all(|field| !field.required || other.admits(field.name))
    };
    let reaches =
        |one: ObjectShape<'_>, other: ObjectShape<'_>| one.fields.iter().any(|field| other.admits(field.name));
    satisfies(left, right)
        && satisfies(right, left)
        && (reaches(left, right) || reaches(right, left) || (left.rest.is_some() && right.rest.is_some()))
        && !have_other_tags(one, other)
}
