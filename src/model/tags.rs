//! Where a resource's tags go, and in what shape.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Deprecation;
use super::defaults::is_default;
use crate::base::version::Version;

/// Where and how a resource's tags are written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Tags {
    /// The keys from the top-level properties down, such as `["Tags"]`. `*` stands for every item of a list.
    pub path: Vec<String>,
    /// How the tags at that path are written.
    #[serde(flatten)]
    pub shape: TagShape,
    /// Set if only an earlier release took tags at this path. Generated code should then add none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: Option<Deprecation>,
    /// The version of the first release that had the deprecation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated_since: Option<Version>,
}

/// How tags are written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "shape", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TagShape {
    /// An object from each key to its value.
    Map,
    /// A list with an object for each tag.
    List {
        /// The field for the tag's key, which is nearly always `Key`.
        key: String,
        /// The field for the tag's value, which is nearly always `Value`.
        value: String,
        /// The booleans that each tag must have too, such as `PropagateAtLaunch`.
        #[serde(default, skip_serializing_if = "is_default")]
        flags: Vec<String>,
        /// The other fields that each tag must have, with their fixed text. These come from the errata.
        #[serde(default, skip_serializing_if = "is_default")]
        constants: BTreeMap<String, String>,
    },
    /// A list with a string for each tag, such as `team:shop`. Only the errata give a type this shape.
    Text {
        /// The text between the key and the value.
        separator: String,
    },
}
