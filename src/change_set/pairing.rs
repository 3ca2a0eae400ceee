//! Pairs the items of two lists. Each item is given as a key, which is equal for items that mean the same.

use std::cmp::Reverse;

use foldhash::HashMap;
use similar::{Algorithm, DiffTag};

use super::leaves::without_common_ends;
use crate::base::budget::Budget;

/// The positions of an old item and of the new item that takes its place. One is missing if an item is added or
/// removed.
pub(super) type ItemPair = (Option<usize>, Option<usize>);

/// The pairs of items that differ, in lists whose order matters.
pub(super) fn ordered(old: &[u64], new: &[u64]) -> Vec<ItemPair> {
    // Finding the insertions takes quadratic time, so longer lists are paired by position.
    const LONGEST: usize = 1000;
    let (start, old, new) = without_common_ends(old, new);
    let stretches = if old.len() == new.len() || old.len().max(new.len()) > LONGEST {
        vec![(DiffTag::Replace, 0..old.len(), 0..new.len())]
    } else {
        similar::capture_diff_slices(Algorithm::Myers, old, new).iter().map(|edit| edit.as_tag_tuple()).collect()
    };
    let pairs = stretches.into_iter().flat_map(|(_, before, after)| in_turn(before, after));
    let differing = pairs.filter(|(one, other)| one.map(|one| old[one]) != other.map(|other| new[other]));
    differing.map(|(one, other)| (one.map(|one| start + one), other.map(|other| start + other))).collect()
}

/// The pairs of items that differ, in lists whose order means nothing. Of the items that have no equal, those with the
/// greatest `likeness` are paired first.
pub(super) fn unordered(
    [old, new]: [&[u64]; 2],
    likeness: impl Fn(usize, usize) -> usize,
    steps: &Budget,
) -> Vec<ItemPair> {
    const STEPS_FOR_A_PAIR: usize = 16;
    let (before, after) = (without_equal(old, new), without_equal(new, old));
    let mut candidates = Vec::new();
    if steps.affords(before.len().saturating_mul(after.len()).saturating_mul(STEPS_FOR_A_PAIR)) {
        candidates.extend(before.iter().flat_map(|&one| after.iter().map(move |&other| (one, other))));
        candidates.sort_by_cached_key(|&(one, other)| Reverse(likeness(one, other)));
    }
    let (mut old_is_paired, mut new_is_paired, mut pairs) =
        (vec![false; old.len()], vec![false; new.len()], Vec::new());
    for (one, other) in candidates {
        if !old_is_paired[one] && !new_is_paired[other] {
            (old_is_paired[one], new_is_paired[other]) = (true, true);
            pairs.push((Some(one), Some(other)));
        }
    }
    pairs.extend(in_turn(
        before.into_iter().filter(|&one| !old_is_paired[one]),
        after.into_iter().filter(|&other| !new_is_paired[other]),
    ));
    pairs.sort_by_key(|(one, other)| other.or(*one));
    pairs
}

/// The positions of the keys that are left once each key of `others` has taken an equal one away.
fn without_equal(keys: &[u64], others: &[u64]) -> Vec<usize> {
    let mut counts = HashMap::<u64, isize>::default();
    others.iter().for_each(|key| *counts.entry(*key).or_default() += 1);
    let is_left = |position: &usize| *counts.entry(keys[*position]).and_modify(|count| *count -= 1).or_insert(-1) < 0;
    (0..keys.len()).filter(is_left).collect()
}

fn in_turn(
    mut old: impl Iterator<Item = usize>,
    mut new: impl Iterator<Item = usize>,
) -> impl Iterator<Item = ItemPair> {
    std::iter::from_fn(move || Some((old.next(), new.next())).filter(|pair| *pair != (None, None)))
}
