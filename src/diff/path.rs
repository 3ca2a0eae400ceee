//! The property paths that a walk takes. They are stored as a tree, so a deep path costs no more than a short one.

use foldhash::HashMap;

use crate::base::{pointer, text};

/// A very long path is written with only this many steps from each end. Real paths have up to 20 steps.
const STEPS_AT_EACH_END: usize = 32;
const LONGEST_STEP: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PathId(Option<usize>);

struct PathStep<'a> {
    parent: PathId,
    key: &'a str,
    depth: usize,
    /// The first steps of the path, which are written even if its middle is left out.
    head: PathId,
}

#[derive(Default)]
pub(super) struct Paths<'a> {
    steps: Vec<PathStep<'a>>,
    ids: HashMap<(PathId, &'a str), PathId>,
}

impl<'a> Paths<'a> {
    pub const ROOT: PathId = PathId(None);

    pub fn join(&mut self, parent: PathId, key: &'a str) -> PathId {
        *self.ids.entry((parent, key)).or_insert_with(|| {
            let id = PathId(Some(self.steps.len()));
            let (depth, head) = match parent.0.map(|index| &self.steps[index]) {
                Some(above) if above.depth >= STEPS_AT_EACH_END => (above.depth + 1, above.head),
                above => (above.map_or(1, |above| above.depth + 1), id),
            };
            self.steps.push(PathStep { parent, key, depth, head });
            id
        })
    }

    /// The parent of a path, and the path's last key. Returns `None` for the root.
    pub fn last(&self, path: PathId) -> Option<(PathId, &'a str)> {
        self.upwards(path).next().map(|step| (step.parent, step.key))
    }

    fn upwards(&self, path: PathId) -> impl Iterator<Item = &PathStep<'a>> {
        let step = |path: PathId| path.0.map(|index| &self.steps[index]);
        std::iter::successors(step(path), move |below| step(below.parent))
    }

    /// The path in the notation of `createOnlyProperties`. The root is the empty string.
    pub fn pointer(&self, path: PathId) -> String {
        let Some(last) = self.upwards(path).next() else { return String::new() };
        let keys = |path| self.upwards(path).map(|step| step.key);
        let gap = format!("…{} more…", last.depth.saturating_sub(2 * STEPS_AT_EACH_END));
        let keys: Vec<&str> = if last.depth <= 2 * STEPS_AT_EACH_END {
            keys(path).collect()
        } else {
            keys(path).take(STEPS_AT_EACH_END).chain([&*gap]).chain(keys(last.head)).collect()
        };
        let mut written = "/properties".to_owned();
        keys.into_iter().rev().for_each(|key| pointer::push(&mut written, &text::abbreviate(key, LONGEST_STEP)));
        written
    }
}
