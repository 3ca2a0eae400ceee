//! Resolving the lists of property pointers, once for all outputs.

use std::collections::BTreeMap;

use super::Update;
use crate::ir::Role;

/// What the pointer lists say about one property path and those below it.
///
/// A path is a sequence of field names. Lists, maps and unions add no step to it, because real pointers cross a list
/// with or without `*`.
#[derive(Debug, Default)]
pub(crate) struct Marks<'r> {
    pub(super) roles: Vec<Role>,
    /// Whether it is listed as read-only and is an input nonetheless. Its role is then `Attribute`.
    pub(super) is_read_only_input: bool,
    pub(super) children: BTreeMap<&'r str, Marks<'r>>,
}

impl<'r> Marks<'r> {
    /// The marks of a field of whatever this path leads to; none if no pointer goes there.
    pub fn field(&self, name: &str) -> Option<&Marks<'r>> {
        self.children.get(name)
    }

    /// Whether any pointer leads below this path.
    pub fn has_fields(&self) -> bool {
        !self.children.is_empty()
    }

    /// Whether that list names exactly this path.
    pub fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    /// Whether the schema lists it as read-only, so that a template need not set it. It may still be an input.
    pub fn is_listed_read_only(&self) -> bool {
        self.is_read_only_input || self.has(Role::ReadOnly)
    }

    /// What the pointers to exactly this path say about updates. A field also inherits its parent's.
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

/// A property pointer that does not do what its list is for.
#[derive(Debug)]
pub(crate) struct UnusedPointer<'r> {
    /// Where in the schema it is listed.
    pub at: String,
    pub pointer: &'r str,
    pub problem: PointerProblem,
    /// What its list says about updates.
    pub update: Update,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PointerProblem {
    /// It names no property.
    Dangling,
    /// It is read-only inside a list or map, where `Fn::GetAtt` cannot reach.
    NoAttribute,
    /// It leads into a value whose keys the schema does not list.
    Opaque,
}
