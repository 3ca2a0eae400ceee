//! Gathers the nodes that apply to one value, by following `$ref` and entering combinators such as `allOf`.

use foldhash::HashSet;

use super::{Combinator, CombinatorKind, Node, Resource};
use crate::base::budget::Budget;

/// What [`Resource::flatten`] does at a node with a `$ref`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum References {
    /// Keep the node, and do not follow the reference.
    Stop,
    /// Use the target in place of the node, which is how a value gets its type. The root node is kept as well.
    Replace,
    /// Keep both the node and its target, so that constraints written beside a `$ref` apply too.
    Join,
}

impl Combinator {
    /// Whether this is an `anyOf` or `oneOf` with several branches. One with a single branch acts like `allOf`.
    pub(crate) fn is_choice(&self) -> bool {
        self.kind != CombinatorKind::AllOf && self.branches.len() > 1
    }
}

impl Resource {
    /// Returns the `seeds` and every node that they lead to, through references and through the combinators that
    /// `enters` selects. Each node appears once, in the author's order. Steps are charged to `budget`, but the walk
    /// runs to its end even if the budget runs out.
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
            budget.spend(1 + node.reference.as_ref().map_or(0, |reference| reference.len() / 128));
            match (&node.reference, references) {
                _ if !seen.insert(node.identity()) => {}
                (Some(_), References::Stop) => parts.push(node),
                (Some(_), References::Replace) if !std::ptr::eq(node, &self.root) => pending.extend(self.follow(node)),
                _ => {
                    parts.push(node);
                    pending.extend(
                        node.combinators
                            .iter()
                            .filter(|combinator| enters(combinator))
                            .flat_map(|combinator| &combinator.branches)
                            .rev(),
                    );
                    pending.extend(self.follow(node));
                }
            }
        }
        parts
    }
}
