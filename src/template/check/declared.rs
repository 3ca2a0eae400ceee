//! The resources of a template, and what depends on what.

use std::collections::BTreeMap;

use crate::template::document::Value;
use crate::template::place::NodePlace;

/// A resource that the template has, or that a transform adds.
pub(super) struct Declared<'t> {
    pub type_name: Option<&'t str>,
    /// None for a generated one.
    pub resource: Option<&'t Value>,
    /// The name of the condition under which it exists.
    pub condition: Option<&'t Value>,
    /// The resource that a generated one depends on.
    pub follows: Option<String>,
}

/// What each name depends on.
pub(super) type Dependencies<'t> = BTreeMap<&'t str, Vec<DependencyEdge<'t>>>;

pub(super) struct DependencyEdge<'t> {
    pub target: &'t str,
    pub place: NodePlace,
    /// The conditions that it stands under, each with the value that it needs.
    pub guards: Vec<(&'t Value, bool)>,
    /// Whether a transform adds it, so that the template has no reference to show.
    pub is_implied: bool,
}

impl<'t> DependencyEdge<'t> {
    pub fn new(target: &'t str, place: NodePlace) -> Self {
        Self { target, place, guards: Vec::new(), is_implied: false }
    }
}
