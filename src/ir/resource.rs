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
    /// The lists of pointers to properties, such as `readOnlyProperties`, as the author wrote them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pointers: BTreeMap<Role, Vec<String>>,
    /// `additionalIdentifiers`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub additional_identifiers: Option<Vec<Vec<String>>>,
    /// `handlers`, by action. Types that are older than the CloudFormation Registry have no handlers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handlers: Option<IndexMap<String, Handler>>,
    /// `documentationUrl`, as written. It may have any scheme, so check it before you show it as a link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub documentation_url: Option<String>,
    /// The root keywords that describe the provider and not its values, such as `tagging`, verbatim.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub metadata: Map<String, Value>,
    /// The other schema files that this schema refers to, by file name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub imports: BTreeMap<String, Arc<Node>>,
    /// The attributes that a legacy spec lists, if this resource was rebuilt from that spec alone. They are kept here
    /// because a schema has no way to say that a field of an attribute is not itself an attribute.
    #[serde(skip)]
    pub(crate) spec_attributes: Option<BTreeSet<String>>,
}

/// One entry of `handlers`: what the resource provider needs for an action such as `create`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Handler {
    /// `permissions`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permissions: Option<Vec<String>>,
    /// The handler's other keywords, such as `timeoutInMinutes`, verbatim.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub other: Map<String, Value>,
}

impl Resource {
    /// Whether the type is older than the CloudFormation Registry, which shows in a schema without handlers. cfn-lint
    /// strips both the handlers and the description from every schema, so missing handlers count only beside a
    /// description.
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

    /// The pointers in one list, such as `readOnlyProperties`. The result is empty if the schema lacks that list.
    pub(crate) fn pointers(&self, role: Role) -> &[String] {
        self.pointers.get(&role).map(Vec::as_slice).unwrap_or_default()
    }

    /// `documentationUrl`, if it is an http or https link. Outputs show no other kind of link, since clicking one could
    /// run code.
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

    /// Whether a replacement deletes the old resource before it creates the new one.
    pub(crate) fn deletes_first(&self) -> bool {
        self.metadata.get("replacementStrategy").is_some_and(|strategy| strategy == "delete_then_create")
    }

    /// Whether no stack can create the resource, because it has handlers but none for create. Such a type is
    /// published only to be read and listed.
    pub(crate) fn cannot_be_created(&self) -> bool {
        self.handlers.as_ref().is_some_and(|handlers| !handlers.contains_key("create"))
    }
}

/// Returns the URL without surrounding white space if its scheme is http or https, and `None` otherwise.
pub(crate) fn web_link(url: &str) -> Option<&str> {
    let (scheme, _) = url.trim().split_once("://")?;
    ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web)).then(|| url.trim())
}
