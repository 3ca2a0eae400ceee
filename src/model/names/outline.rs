//! The names that one resource had in an earlier release, as its spec and residue store them.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The type names of one resource in an earlier release.
#[derive(Debug, Clone, Default)]
pub(crate) struct Outline {
    pub records: NamesByField,
    pub unions: Unions,
    /// Names that no type may take.
    pub reserved: BTreeSet<String>,
}

/// Type names by record and then by field. The record "" is the resource itself.
pub(crate) type NamesByField = BTreeMap<String, BTreeMap<String, TypeNames>>;

/// The alternatives of each union, by the union's name.
pub(crate) type Unions = BTreeMap<String, Vec<NamedAlternative>>;

/// The names that the type of a field has.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Slot")]
pub(crate) struct TypeNames {
    /// The name of the field's list or map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collection: Option<String>,
    /// The name of the record, enum or union that the field is or holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leaf: Option<String>,
    /// Whether the spec has a list of the global `Tag` here.
    #[serde(skip)]
    pub is_global_tag: bool,
    /// Whether the spec has a list or map here. It is `None` where the spec says `Json`.
    #[serde(skip)]
    pub is_collection: Option<bool>,
}

/// One alternative of a union: its names, and the facts by which a later build recognises it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Alternative")]
pub(crate) struct NamedAlternative {
    /// The word that the alternative's variant is named after.
    pub label: String,
    /// The names of the alternative's type.
    pub names: TypeNames,
    /// The JSON type of the alternative's values.
    pub(super) kind: String,
    /// The first field names of the records that the alternative is or holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) fields: Vec<String>,
}
