//! What a schema's lists of property pointers, such as `createOnlyProperties`, say about each path.

use std::collections::BTreeMap;

use super::Update;
use crate::ir::Role;

/// What the pointer lists say about one property path and about the paths below it.
///
/// A path is a sequence of field names. Lists, maps and unions add no step to it, because real pointers cross a list
/// with or without `*`.
#[derive(Debug, Default)]
pub(crate) struct Marks<'r> {
    pub(super) roles: Vec<Role>,
    /// Whether the property is listed as read-only although a template may set it. Its role is then `Attribute`.
    pub(super) is_read_only_input: bool,
    pub(super) children: BTreeMap<&'r str, Marks<'r>>,
}

impl<'r> Marks<'r> {
    /// The marks of the path that goes one field further. Returns `None` if no pointer leads there.
    pub fn field(&self, name: &str) -> Option<&Marks<'r>> {
        self.children.get(name)
    }

    /// Whether any pointer leads below this path.
    pub fn has_fields(&self) -> bool {
        !self.children.is_empty()
    }

    /// Whether the list for `role` names exactly this path.
    pub fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    /// Whether the schema lists the property as read-only, so that a template need not set it. A template may still be
    /// allowed to.
    pub fn is_listed_read_only(&self) -> bool {
        self.is_read_only_input || self.has(Role::ReadOnly)
    }

    /// What the pointers to exactly this path say about updates. The caller must also take the parent path into
    /// account.
    pub fn update(&self) -> Update {
        self.roles.iter().copied().map(update_of).max().unwrap_or(Update::Mutable)
    }
}

pub(super) fn update_of(role: Role) -> Update {
    match role {
        Role::CreateOnly => Update::Immutable,
        Role::ConditionalCreateOnly => Update::Conditional,
        _ => Update::Mutable,
    }
}

/// A property pointer that has no effect, or not the effect that its list should have.
#[derive(Debug)]
pub(crate) struct UnusedPointer<'r> {
    /// The JSON pointer to the list's entry, such as `/readOnlyProperties/2`.
    pub at: String,
    pub pointer: &'r str,
    pub problem: PointerProblem,
    /// What the pointer's list says about updates.
    pub update: Update,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PointerProblem {
    /// The pointer names no property.
    Dangling,
    /// The pointer names a read-only property inside a list or map, which `Fn::GetAtt` cannot reach.
    NoAttribute,
    /// The pointer leads into a value whose keys the schema does not list.
    Opaque,
}
