//! Questions about a schema's nodes that several of the checks ask.

use crate::base::budget::Budget;
use crate::ir::flatten::References;
use crate::ir::{Node, Resource};

/// Whether a node refuses a key whatever its value, because the node is closed and has no such field.
pub(crate) fn cannot_hold(node: &Node, key: &str) -> bool {
    node.is_closed() && node.key_patterns.is_none() && node.field(key).is_none()
}

/// The nodes that a value of this node must match, through `$ref` and `allOf`.
pub(super) fn conjuncts<'r>(resource: &'r Resource, node: &'r Node, budget: &Budget) -> Vec<&'r Node> {
    resource.flatten(&[node], References::Join, |combinator| !combinator.is_choice(), budget)
}
