//! The order in which the types of two versions are paired.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashSet;

use crate::ir::view::{Field, Shape, TypeId, View};

/// When a step is taken.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Turn {
    First,
    /// The step waits until no step of the first turn is left.
    Later,
}

/// A breadth-first walk over pairs of an earlier type and one of today's, starting at the top-level properties.
///
/// Each `Pair` is visited once, by the shortest property path. So cycles end, types that use each other twice do not
/// double the work, and a long chain needs no stack. A `Step` is whatever the caller needs to continue from a pair.
pub(crate) struct PairWalk<Pair, Step> {
    seen: HashSet<Pair>,
    queues: [VecDeque<Step>; 2],
}

impl<Pair, Step> Default for PairWalk<Pair, Step> {
    fn default() -> Self {
        Self { seen: HashSet::default(), queues: Default::default() }
    }
}

impl<Pair: Eq + Hash, Step> PairWalk<Pair, Step> {
    /// Schedules the step for a pair, unless another path has already led to that pair.
    pub fn visit(&mut self, turn: Turn, pair: Pair, step: Step) {
        self.queues[turn as usize].extend(self.seen.insert(pair).then_some(step));
    }

    /// Schedules a step that has to wait for all pairs so far. A new member waits like this, because its type may turn
    /// out to be published already under an older path.
    pub fn defer(&mut self, step: Step) {
        self.queues[Turn::Later as usize].push_back(step);
    }

    pub fn next(&mut self) -> Option<Step> {
        self.queues.iter_mut().find_map(VecDeque::pop_front)
    }
}

impl<'r> View<'r> {
    /// The fields by which a walk continues from a type. Only a record has any.
    pub(crate) fn record_fields(&self, id: TypeId) -> &[Field<'r>] {
        if let Shape::Record(record) = self.shape(id) { &record.fields } else { &[] }
    }
}
