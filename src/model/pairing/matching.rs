//! Pairs the alternatives of two unions. Their order in a schema means nothing, so they are paired by content.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashMap;

/// What [`Matching::by_key`] does with a key that several old alternatives have.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ties {
    /// The alternatives that share the key are paired in order. This suits a key that covers the whole content, where
    /// any pairing is equally good.
    InOrder,
    /// The alternatives that share the key stay unpaired. This suits a key that is only a clue, where a wrong choice
    /// would swap two published names.
    Unpaired,
}

/// The old and new alternatives that are paired so far, by index. Each has at most one partner.
pub(crate) struct Matching {
    /// The pairs of an old and a new index, in the order in which they were found.
    pub pairs: Vec<(usize, usize)>,
    /// The partner of each old alternative.
    pub new_of: Vec<Option<usize>>,
    /// The partner of each new alternative.
    pub old_of: Vec<Option<usize>>,
}

impl Matching {
    pub fn new(old_count: usize, new_count: usize) -> Self {
        Self { pairs: Vec::new(), new_of: vec![None; old_count], old_of: vec![None; new_count] }
    }

    pub fn unpaired_old(&self) -> impl Iterator<Item = usize> {
        (0..self.new_of.len()).filter(|&old| self.new_of[old].is_none())
    }

    pub fn unpaired_new(&self) -> impl Iterator<Item = usize> {
        (0..self.old_of.len()).filter(|&new| self.old_of[new].is_none())
    }

    /// Pairs the remaining alternatives that have a key in common, if `accepts` agrees. This takes linear time.
    pub fn by_key<Keys: IntoIterator<Item: Eq + Hash>>(
        &mut self,
        ties: Ties,
        old_keys: impl Fn(usize) -> Keys,
        new_keys: impl Fn(usize) -> Keys,
        accepts: impl Fn(usize, usize) -> bool,
    ) {
        let mut holders = HashMap::<_, VecDeque<usize>>::default();
        for old in self.unpaired_old() {
            old_keys(old).into_iter().for_each(|key| holders.entry(key).or_default().push_back(old));
        }
        holders.retain(|_, olds| ties == Ties::InOrder || olds.len() == 1);
        for new in Vec::from_iter(self.unpaired_new()) {
            let mut candidates = new_keys(new).into_iter().filter_map(|key| holders.get_mut(&key)?.pop_front());
            candidates.any(|old| accepts(old, new) && self.join(old, new));
        }
    }

    /// Compares each remaining old alternative with each remaining new one, and pairs those of the lowest rank first.
    /// `rank` returns `None` for two that must not be paired. The caller has to limit the quadratic work.
    pub fn by_rank<Rank: Ord>(&mut self, rank: impl Fn(usize, usize) -> Option<Rank>) {
        let (olds, mut candidates) = (Vec::from_iter(self.unpaired_old()), Vec::new());
        for new in self.unpaired_new() {
            candidates.extend(olds.iter().filter_map(|&old| Some((rank(old, new)?, old, new))));
        }
        candidates.sort_unstable();
        candidates.into_iter().for_each(|(_, old, new)| _ = self.join(old, new));
    }

    /// Pairs two alternatives if both are free, and returns whether they were.
    fn join(&mut self, old: usize, new: usize) -> bool {
        let are_free = self.new_of[old].is_none() && self.old_of[new].is_none();
        if are_free {
            (self.new_of[old], self.old_of[new]) = (Some(new), Some(old));
            self.pairs.push((old, new));
        }
        are_free
    }
}
