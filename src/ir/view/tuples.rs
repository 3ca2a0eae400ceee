//! Definitions that are lists with `prefixItems`, whose name belongs to their items.
//!
//! Registry schemas have no `prefixItems`. To say what the first and second item of a list must be, cfn-lint rewrites
//! the definition of the item into a list under the same name, and copies the item to the uses that have no such rule.
//! Giving the name back to the item keeps the names that the registry's own schema has.

use crate::ir::{Constraint, Node, Resource, raise_node};

/// The record that a node holds as its items, if the node is a definition of this kind.
pub(super) fn record_of(definition: &Node) -> Option<&Node> {
    let has_prefix = || definition.constraints.iter().any(|rule| matches!(rule, Constraint::PrefixItems(_)));
    inline_record(definition).filter(|_| has_prefix() && definition.definition_name().is_some())
}

/// The definition of this kind that names a list's items: the list itself, or the definition that has the name of the
/// list's property and the same items.
pub(super) fn definition_for<'r>(resource: &'r Resource, list: &'r Node) -> Option<&'r Node> {
    let items = inline_record(list)?;
    if record_of(list).is_some() {
        return Some(list);
    }
    let namesake = resource.root.definitions.as_ref()?.get(&*list.property_name()?)?;
    (raise_node(record_of(namesake)?) == raise_node(items)).then_some(namesake)
}

fn inline_record(list: &Node) -> Option<&Node> {
    list.items.as_deref().filter(|items| items.reference.is_none() && items.fields().next().is_some())
}
