//! Facts about templates that no schema states, such as which types take an `UpdatePolicy`. They contradict no schema,
//! so they also apply under `--no-errata`.

use std::collections::BTreeMap;

use serde::Deserialize;

/// A list of names for each resource type.
pub(super) type NamesByType = BTreeMap<String, Vec<String>>;

/// The top of `errata.toml` explains each field.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct TemplateFacts {
    pub snapshots: Vec<String>,
    pub creation_policies: NamesByType,
    pub update_policies: NamesByType,
    pub packageable: NamesByType,
    pub schemaless: Vec<String>,
    pub transforms: BTreeMap<String, Transform>,
    pub parameter_types: Vec<String>,
    pub parameter_stores: Vec<String>,
    pub formats: BTreeMap<String, String>,
    pub readable: Vec<String>,
    pub custom_properties: Vec<String>,
    pub dynamic_references: BTreeMap<String, DynamicReference>,
    pub implied: BTreeMap<String, Vec<ImpliedProperty>>,
    pub partitions: BTreeMap<String, String>,
}

/// The rules for one service in a dynamic reference, such as `ssm` in `{{resolve:ssm:name}}`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct DynamicReference {
    pub pattern: String,
    pub described: String,
    pub secret: bool,
    pub only_in: NamesByType,
}

/// A `property` that the service fills in if the property named by `when` has the value `is`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ImpliedProperty {
    pub property: String,
    pub when: String,
    pub is: String,
}

/// One of AWS's own transforms.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Transform {
    pub type_prefix: Option<String>,
    pub precedes: Vec<String>,
    pub top_level_only: bool,
}

impl TemplateFacts {
    /// All types that a template parameter may have: the `plain` ones, AWS's own, and each of those as read from a
    /// store such as the SSM Parameter Store.
    pub fn all_parameter_types(&self, plain: Vec<String>) -> Vec<String> {
        let direct = [plain, self.parameter_types.clone()].concat();
        let stored =
            (self.parameter_stores.iter()).flat_map(|store| direct.iter().map(move |name| format!("{store}<{name}>")));
        direct.iter().cloned().chain(stored).collect()
    }

    /// The partition of a region, found by the longest listed prefix of the region's name.
    pub fn partition_of(&self, region: &str) -> Option<&str> {
        self.partitions.iter().rfind(|(start, _)| region.starts_with(*start)).map(|(_, partition)| partition.as_str())
    }

    /// The name of the transform that defines a type, if one does.
    pub fn transform_of(&self, type_name: &str) -> Option<&str> {
        let defines =
            |transform: &Transform| transform.type_prefix.as_ref().is_some_and(|prefix| type_name.starts_with(prefix));
        self.transforms.iter().find(|(_, transform)| defines(transform)).map(|(name, _)| name.as_str())
    }
}
