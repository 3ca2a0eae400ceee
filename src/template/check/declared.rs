//! The records of a template's resources and of the dependencies between them.

use std::collections::BTreeMap;

use crate::template::document::Value;
use crate::template::place::NodePlace;

/// A resource that the template declares, or that a transform generates.
pub(super) struct DeclaredResource<'t> {
    pub type_name: Option<&'t str>,
    /// The resource as it is written. `None` for a generated resource.
    pub resource: Option<&'t Value>,
    /// The name of the condition under which the resource exists.
    pub condition: Option<&'t Value>,
    /// For a generated resource, the logical id of the resource that it depends on.
    pub follows: Option<String>,
}

/// The dependencies of each resource, or of each condition, by name.
pub(super) type Dependencies<'t> = BTreeMap<&'t str, Vec<DependencyEdge<'t>>>;

pub(super) struct DependencyEdge<'t> {
    pub target: &'t str,
    pub place: NodePlace,
    /// The conditions around the reference, each with the outcome under which the reference is used.
    pub guards: Vec<(&'t Value, bool)>,
    /// Whether a transform adds this dependency. If so, the template has no reference that a finding could point to.
    pub is_implied: bool,
}

impl<'t> DependencyEdge<'t> {
    pub fn new(target: &'t str, place: NodePlace) -> Self {
        Self { target, place, guards: Vec::new(), is_implied: false }
    }
}
