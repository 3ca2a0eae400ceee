//! What templates may say about particular types. Schemas are silent on it, so it holds under `--no-errata` too.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Errata, NamesByType};

/// `errata.toml` explains the keys.
#[derive(Debug, Default, Clone, Deserialize)]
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
    pub implied: BTreeMap<String, Vec<Implied>>,
    pub partitions: BTreeMap<String, String>,
}

/// A service of dynamic references.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct DynamicReference {
    pub pattern: String,
    pub described: String,
    pub secret: bool,
    pub only_in: NamesByType,
}

/// A property that the service fills in `when` another `is` some text.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Implied {
    pub property: String,
    pub when: String,
    pub is: String,
}

/// One of AWS's own transforms.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Transform {
    pub type_prefix: Option<String>,
    pub precedes: Vec<String>,
    pub top_level_only: bool,
}

impl TemplateFacts {
    /// The facts of all errata together.
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<TemplateFacts> = LazyLock::new(|| {
            let mut all = TemplateFacts::default();
            for facts in Errata::builtin().errata.iter().map(|erratum| erratum.template.clone()) {
                all.snapshots.extend(facts.snapshots);
                all.creation_policies.extend(facts.creation_policies);
                all.update_policies.extend(facts.update_policies);
                all.packageable.extend(facts.packageable);
                all.schemaless.extend(facts.schemaless);
                all.transforms.extend(facts.transforms);
                all.parameter_types.extend(facts.parameter_types);
                all.parameter_stores.extend(facts.parameter_stores);
                all.formats.extend(facts.formats);
                all.readable.extend(facts.readable);
                all.custom_properties.extend(facts.custom_properties);
                all.dynamic_references.extend(facts.dynamic_references);
                all.implied.extend(facts.implied);
                all.partitions.extend(facts.partitions);
            }
            all
        });
        &BUILTIN
    }

    /// The `plain` types of a parameter and AWS's own, each also as it is read from a store.
    pub fn all_parameter_types(&self, plain: Vec<String>) -> Vec<String> {
        let direct = [plain, self.parameter_types.clone()].concat();
        let stored =
            (self.parameter_stores.iter()).flat_map(|store| direct.iter().map(move |name| format!("{store}<{name}>")));
        direct.iter().cloned().chain(stored).collect()
    }

    /// The partition of a region, by the longest beginning that is listed.
    pub fn partition_of(&self, region: &str) -> Option<&str> {
        self.partitions.iter().rfind(|(start, _)| region.starts_with(*start)).map(|(_, partition)| partition.as_str())
    }

    /// The name of the transform that defines a type, if one does.
    pub fn transform_of(&self, type_name: &str) -> Option<&str> {
        let defines =
            |transform: &Transform| transform.type_prefix.as_ref().is_some_and(|it| type_name.starts_with(it));
        self.transforms.iter().find(|(_, transform)| defines(transform)).map(|(name, _)| name.as_str())
    }
}
