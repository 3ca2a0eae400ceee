//! The typed form of registry schemas.
//!
//! The IR records and views interpret. A [`Node`] keeps what the author wrote as typed facets, and a keyword that is
//! unknown or malformed stays verbatim, so [`raise`](crate::raise) gives the source back. What a schema *means*, with
//! references followed and `allOf` merged, is the business of the view that all outputs share.

mod availability;
mod constraint;
pub(crate) mod errata;
pub(crate) mod flatten;
mod identifier;
pub(crate) mod identifier_kind;
pub(crate) mod loss;
pub(crate) mod lower;
mod node;
pub(crate) mod pattern;
pub(crate) mod raise;
mod reference;
mod resource;
pub(crate) mod tagging;
mod type_name;
mod type_source;
pub(crate) mod value_rules;
pub(crate) mod view;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use availability::{Availability, TypeAvailability};
pub use constraint::{Bound, Constraint, Dependency, Subschema};
pub use identifier::{IdentifierForm, IdentifierKind, IdentifierKinds};
pub(crate) use lower::{keywords, lower, lower_import, lower_tree, rule_keywords};
pub use node::{Additional, Annotation, Combinator, CombinatorKind, JsonType, Members, Node, Types};
pub(crate) use raise::{constraint_tree, raise, raise_node, root_keywords};
pub(crate) use reference::{DeadEnd, file_of, referenced_file};
pub(crate) use resource::web_link;
pub use resource::{Handler, Resource, Role};
pub use type_name::TypeName;
pub(crate) use type_source::{BadFile, Located, TypeSource};

/// The version of `ir.json` that this release writes.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// A set of resource types. `ir.json` is this, serialized.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Registry {
    /// The version of the file format.
    pub format_version: u32,
    /// The schemas by type name, patched and merged across regions.
    pub resources: BTreeMap<TypeName, Resource>,
    /// Where each type exists. Empty unless the sources name regions.
    #[serde(default, skip_serializing_if = "Availability::is_empty")]
    pub availability: Availability,
    /// Whether outputs follow the schemas even where CloudFormation is known not to.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_errata: bool,
    /// The types that the sources have and the filters drop, so that a message can tell them from a typing mistake.
    #[serde(skip)]
    pub(crate) excluded: BTreeSet<String>,
    #[serde(skip)]
    pub(crate) bad_files: Vec<BadFile>,
}

impl Registry {
    /// A registry of these resources. Of two with one name, the later stays.
    pub fn new(resources: impl IntoIterator<Item = Resource>) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            resources: resources.into_iter().map(|resource| (resource.type_name.clone(), resource)).collect(),
            availability: Availability::default(),
            no_errata: false,
            excluded: BTreeSet::new(),
            bad_files: Vec::new(),
        }
    }
}
