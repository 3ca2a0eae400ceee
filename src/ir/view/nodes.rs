//! The nodes behind a type or a field.

use std::ops::Deref;

use crate::ir::Node;

/// A list of nodes. It nearly always has one, which needs no allocation here.
#[derive(Debug, Clone)]
pub(crate) enum Nodes<'r> {
    One(&'r Node),
    Other(Vec<&'r Node>),
}

impl Default for Nodes<'_> {
    fn default() -> Self {
        Self::Other(Vec::new())
    }
}

impl<'r> Deref for Nodes<'r> {
    type Target = [&'r Node];

    fn deref(&self) -> &[&'r Node] {
        match self {
            Self::One(node) => std::slice::from_ref(node),
            Self::Other(nodes) => nodes,
        }
    }
}

impl<'r> FromIterator<&'r Node> for Nodes<'r> {
    fn from_iter<I: IntoIterator<Item = &'r Node>>(nodes: I) -> Self {
        let mut nodes = nodes.into_iter().peekable();
        match (nodes.next(), nodes.peek()) {
            (Some(only), None) => Self::One(only),
            (first, _) => Self::Other(first.into_iter().chain(nodes).collect()),
        }
    }
}
