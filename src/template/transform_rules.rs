//! The rules that SAM enforces beyond its published schemas. The data is in `transform_rules.toml`, whose header
//! explains each field. That file is parsed only when a template has a SAM resource.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::expansions::ANY_TYPE;
use crate::ir::Resource;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct TransformRules {
    rules: Vec<TransformRule>,
    /// The parameters of each policy template.
    pub policy_templates: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct TransformRule {
    pub reason: String,
    types: Vec<String>,
    pub at: String,
    pub kinds: Vec<String>,
    pub unless: Option<String>,
    pub beside: Option<String>,
    pub warns: bool,
    schema: Map<String, Json>,
    #[serde(skip)]
    lowered: OnceLock<Resource>,
    pub keys: Vec<String>,
    pub names_resource: Option<ResourceName>,
    pub names_key: Option<KeyName>,
    pub policies: bool,
}

/// Requires the value under `key` to refer to another resource of the template.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct ResourceName {
    pub key: String,
    pub takes_text: bool,
    pub refused_types: Vec<String>,
}

/// Requires a value to be a key of the object at the path `of`, or one of the names in `or`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct KeyName {
    pub of: String,
    pub or: Vec<String>,
}

impl TransformRules {
    pub fn get() -> &'static Self {
        static RULES: LazyLock<TransformRules> =
            LazyLock::new(|| toml::from_str(include_str!("transform_rules.toml")).expect("a test parses the rules"));
        &RULES
    }

    pub fn of(&self, type_name: &str) -> impl Iterator<Item = &TransformRule> {
        self.rules.iter().filter(move |rule| rule.types.iter().any(|name| name == type_name || name == ANY_TYPE))
    }
}

impl TransformRule {
    /// The rule's `schema` and `keys` together, as a schema that values can be judged by.
    pub fn schema(&self) -> &Resource {
        self.lowered.get_or_init(|| {
            let mut schema = Json::Object(self.schema.clone());
            schema["typeName"] = "CloudFormation::Transform::Rule".into();
            for key in &self.keys {
                schema["additionalProperties"] = false.into();
                if schema["properties"][key].is_null() {
                    schema["properties"][key] = json!({});
                }
            }
            crate::ir::lower(schema).expect("a test lowers every rule")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::template::expansions;

    #[test]
    fn every_rule_has_a_reason_known_types_and_a_well_formed_schema() {
        for rule in &TransformRules::get().rules {
            assert!(rule.reason.len() > 20 && !rule.types.is_empty(), "{rule:?}");
            assert!(rule.types.iter().all(|name| expansions::of(name).next().is_some()), "{rule:?}");
            rule.schema().root.walk(&mut |node| assert!(node.unknown.is_none() && node.literal.is_none(), "{node:?}"));
        }
    }
}
