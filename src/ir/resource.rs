//! One resource type: its root schema and the keywords that only a root has.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Node, Role, TypeName};

/// A registry schema.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Resource {
    /// `typeName`.
    pub type_name: TypeName,
    /// The root as a JSON Schema: `properties`, `definitions` and the rest.
    pub root: Node,
    /// The lists of property pointers, as written.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pointers: BTreeMap<Role, Vec<String>>,
    /// `additionalIdentifiers`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub additional_identifiers: Option<Vec<Vec<String>>>,
    /// `handlers`, by action. Types from before the registry have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handlers: Option<IndexMap<String, Handler>>,
    /// `documentationUrl`, as written. It may have any scheme, so check it before you show it as a link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub documentation_url: Option<String>,
    /// The root keywords that describe the provider and not its values, such as `tagging`, verbatim.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub metadata: Map<String, Value>,
    /// The other files that its references reach, by file name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub imports: BTreeMap<String, Arc<Node>>,
    /// For a resource that a spec alone implies, the attributes that the spec lists. A schema cannot say that some
    /// fields of an attribute are none themselves.
    #[serde(skip)]
    pub(crate) spec_attributes: Option<BTreeSet<String>>,
}

/// What the provider needs for one action.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Handler {
    /// `permissions`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permissions: Option<Vec<String>>,
    /// Its other keywords, such as `timeoutInMinutes`, verbatim.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub other: Map<String, Value>,
}

impl Resource {
    /// Whether the schema only outlines a type that has no handlers. cfn-lint strips the handlers and the description
    /// from every schema, so there their absence says nothing.
    pub(crate) fn predates_registry(&self) -> bool {
        self.handlers.is_none() && self.root.description.is_some()
    }

    /// A resource that has nothing but its name.
    pub(crate) fn named(type_name: TypeName) -> Self {
        let (root, pointers, metadata, imports, spec_attributes) = Default::default();
        let (additional_identifiers, handlers, documentation_url) = (None, None, None);
        Self {
            type_name,
            root,
            pointers,
            additional_identifiers,
            handlers,
            documentation_url,
            metadata,
            imports,
            spec_attributes,
        }
    }

    /// The pointers that one list holds.
    pub(crate) fn pointers(&self, role: Role) -> &[String] {
        self.pointers.get(&role).map(Vec::as_slice).unwrap_or_default()
    }

    /// `documentationUrl`, if it is an http or https link. Outputs show no other, since a click on one can run code.
    pub(crate) fn documentation_link(&self) -> Option<&str> {
        web_link(self.documentation_url.as_deref()?)
    }

    /// `sourceUrl`, if it is an http or https link.
    pub(crate) fn source_link(&self) -> Option<&str> {
        web_link(self.metadata.get("sourceUrl")?.as_str()?)
    }

    /// Whether every change replaces the resource, because it has handlers but none for update.
    pub(crate) fn is_never_updated(&self) -> bool {
        self.handlers.as_ref().is_some_and(|handlers| !handlers.contains_key("update"))
    }
}

/// The link, if it is an http or https one.
pub(crate) fn web_link(url: &str) -> Option<&str> {
    let (scheme, _) = url.trim().split_once("://")?;
    ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web)).then(|| url.trim())
}
