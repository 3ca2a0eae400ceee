//! Recognises definitions that cfn-lint has rewritten from a record into a list with `prefixItems`.
//!
//! Registry schemas have no `prefixItems`. To state what the first and second item of a list must be, cfn-lint turns
//! the item's definition into a list under the same name, and inlines the item wherever no such rule applies. The view
//! gives the name back to the item, so that types are named as in the registry's own schema.

use crate::ir::{Constraint, Node, Resource, raise_node};

/// The record in the node's `items`, if the node is such a rewritten definition.
pub(super) fn record_of(definition: &Node) -> Option<&Node> {
    let has_prefix = || definition.constraints.iter().any(|rule| matches!(rule, Constraint::PrefixItems(_)));
    inline_record(definition).filter(|_| has_prefix() && definition.definition_name().is_some())
}

/// The rewritten definition whose name belongs to this list's items. It is either the list itself, or a definition that
/// is named like the list's property and has equal items.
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
