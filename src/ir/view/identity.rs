//! Works out what `Ref` returns for a resource. Schemas do not state it, and it is not always the primary identifier.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::View;
use crate::base::pointer;
use crate::ir::Role;

/// What `Ref` returns for a resource. A nested property has dots between its levels.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Ref {
    /// `Ref` returns the single property of the primary identifier. This is the usual case.
    PrimaryIdentifier {
        /// The property's name.
        property: String,
    },
    /// `Ref` returns another property, according to cfnforge's built-in corrections to the schemas.
    Exception {
        /// The property's name.
        property: String,
    },
    /// The result of `Ref` is unknown. The primary identifier is missing, is a placeholder, or has several parts, of
    /// which `Ref` may return one or all.
    Unknown,
}

impl Ref {
    /// The property whose value `Ref` returns, if that is known.
    pub fn property(&self) -> Option<&str> {
        match self {
            Self::PrimaryIdentifier { property } | Self::Exception { property } => Some(property),
            Self::Unknown => None,
        }
    }
}

impl View<'_> {
    /// The parts of the primary identifier, in the schema's order. A nested property has dots between its levels.
    pub fn primary_identifier(&self) -> Vec<String> {
        let dotted = |part: &String| Vec::from_iter(pointer::segments(part).skip(1)).join(".");
        self.resource.pointers(Role::PrimaryIdentifier).iter().map(dotted).collect()
    }

    pub fn ref_value(&self) -> Ref {
        let is_property = |name: &str| {
            self.attribute(name).map_or_else(
                || name.split('.').next().is_some_and(|top| self.root().field(top).is_some()),
                |attribute| attribute.is_listed,
            )
        };
        let known = match (self.errata.ref_returns(&self.resource.type_name), &self.primary_identifier()[..]) {
            (Some(property), _) => Ref::Exception { property: property.to_owned() },
            (None, [only]) => Ref::PrimaryIdentifier { property: only.clone() },
            (None, _) => Ref::Unknown,
        };
        if known.property().is_some_and(is_property) { known } else { Ref::Unknown }
    }
}
