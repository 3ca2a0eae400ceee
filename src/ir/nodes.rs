//! A list of nodes that takes no allocation for one. Nearly every type and field of a view has just one.

use std::ops::Deref;

use super::Node;

/// `SmallVec` would do, but it is invariant in `'r`, and so would make every view so.
#[derive(Debug, Clone)]
pub(crate) enum Nodes<'r> {
    One(&'r Node),
    Any(Vec<&'r Node>),
}

impl Nodes<'_> {
    pub const NONE: Self = Self::Any(Vec::new());
}

impl<'r> Deref for Nodes<'r> {
    type Target = [&'r Node];

    fn deref(&self) -> &Self::Target {
        match self {
            Self::One(node) => std::slice::from_ref(node),
            Self::Any(nodes) => nodes,
        }
    }
}

impl<'r> FromIterator<&'r Node> for Nodes<'r> {
    fn from_iter<I: IntoIterator<Item = &'r Node>>(nodes: I) -> Self {
        let mut nodes = nodes.into_iter().fuse();
        match [nodes.next(), nodes.next()] {
            [Some(only), None] => Self::One(only),
            start => Self::Any(start.into_iter().flatten().chain(nodes).collect()),
        }
    }
}
