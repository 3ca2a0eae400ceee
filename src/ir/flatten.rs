//! Gathering the nodes that apply to one value, through `$ref` and `allOf`.

use foldhash::HashSet;

use super::{Combinator, CombinatorKind, Node, Resource};
use crate::base::budget::Budget;

/// What [`Resource::flatten`] does at a node with a `$ref`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum References {
    /// It keeps the node, and looks no further.
    Stop,
    /// It takes the target in the node's place, as types do. The root keeps its own keywords all the same.
    Replace,
    /// It takes both, so that the rules beside a `$ref` count.
    Join,
}

impl Combinator {
    /// Whether a value picks among the branches, rather than matching all. A choice of one is no choice.
    pub(crate) fn is_choice(&self) -> bool {
        self.kind != CombinatorKind::AllOf && self.branches.len() > 1
    }
}

impl Resource {
    /// The seeds, with all that their references and the combinators that it `enters` lead to. Each node comes once,
    /// in the author's order. Every step is paid from `budget`, and the walk always ends.
    pub(crate) fn flatten<'r>(
        &'r self,
        seeds: &[&'r Node],
        references: References,
        enters: impl Fn(&'r Combinator) -> bool,
        budget: &Budget,
    ) -> Vec<&'r Node> {
        if let [only] = seeds
            && only.combinators.is_empty()
            && (only.reference.is_none() || references == References::Stop)
        {
            return vec![only];
        }
        let (mut parts, mut seen) = (Vec::new(), HashSet::default());
        let mut pending: Vec<&Node> = seeds.iter().rev().copied().collect();
        while let Some(node) = pending.pop() {
            budget.spend(1 + node.reference.as_ref().map_or(0, |it| it.len() / 128));
            match (&node.reference, references) {
                _ if !seen.insert(node.identity()) => {}
                (Some(_), References::Stop) => parts.push(node),
                (Some(_), References::Replace) if !std::ptr::eq(node, &self.root) => pending.extend(self.follow(node)),
                _ => {
                    parts.push(node);
                    pending.extend(node.combinators.iter().filter(|it| enters(it)).flat_map(|it| &it.branches).rev());
                    pending.extend(self.follow(node));
                }
            }
        }
        parts
    }
}
