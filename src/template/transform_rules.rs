//! What SAM's transform demands beyond the published schemas. `transform_rules.toml` states it, and explains the keys.
//! The file is read only for a template that has one of SAM's resources.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::expansions::ANY_TYPE;
use crate::ir::{Node, Resource};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Source {
    rules: Vec<Rule>,
    policy_templates: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Rule {
    pub reason: String,
    types: Vec<String>,
    pub at: String,
    pub kinds: Vec<String>,
    pub unless: Option<String>,
    pub beside: Option<String>,
    pub warns: bool,
    schema: Map<String, Json>,
    pub keys: Vec<String>,
    pub names_resource: Option<ResourceName>,
    pub names_key: Option<KeyName>,
    pub policies: bool,
}

/// How a value must name another resource of the template.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct ResourceName {
    pub key: String,
    pub takes_text: bool,
    pub refused_types: Vec<String>,
}

/// Where the keys stand of which a value must be one.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct KeyName {
    pub of: String,
    pub or: Vec<String>,
}

pub(super) struct TransformRules {
    rules: Vec<Rule>,
    /// Has the schema of each rule as the definition that is named after the rule's position.
    pub schemas: Resource,
    /// The parameters of each policy template.
    pub policy_templates: BTreeMap<String, Vec<String>>,
}

impl TransformRules {
    pub fn get() -> &'static Self {
        static RULES: LazyLock<TransformRules> = LazyLock::new(|| {
            let Source { mut rules, policy_templates } =
                toml::from_str(include_str!("transform_rules.toml")).expect("a test parses the rules");
            let definition = |(position, rule): (usize, &mut Rule)| {
                let mut schema = Json::Object(std::mem::take(&mut rule.schema));
                if !rule.keys.is_empty() {
                    schema["additionalProperties"] = false.into();
                }
                for key in &rule.keys {
                    if schema["properties"][key].is_null() {
                        schema["properties"][key] = json!({});
                    }
                }
                (position.to_string(), schema)
            };
            let definitions: Map<String, Json> = rules.iter_mut().enumerate().map(definition).collect();
            let schemas = json!({ "typeName": "CloudFormation::Transform::Rules", "definitions": definitions });
            let schemas = crate::ir::lower(schemas).expect("a test lowers the rules");
            TransformRules { rules, schemas, policy_templates }
        });
        &RULES
    }

    /// The rules for a type, each with its schema.
    pub fn of(&self, type_name: &str) -> impl Iterator<Item = (&Rule, &Node)> {
        let schemas = self.schemas.root.definitions().map(|(_, schema)| schema);
        let applies = move |rule: &Rule| rule.types.iter().any(|name| name == type_name || name == ANY_TYPE);
        self.rules.iter().zip(schemas).filter(move |(rule, _)| applies(rule))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::template::expansions;

    #[test]
    fn every_rule_has_a_reason_known_types_and_a_well_formed_schema() {
        let all = TransformRules::get();
        assert_eq!(all.schemas.root.definitions().count(), all.rules.len());
        for (position, (rule, (name, schema))) in all.rules.iter().zip(all.schemas.root.definitions()).enumerate() {
            assert_eq!(name, position.to_string());
            assert!(rule.reason.len() > 20 && !rule.types.is_empty(), "{rule:?}");
            assert!(rule.types.iter().all(|name| expansions::of(name).next().is_some()), "{rule:?}");
            schema.walk(&mut |node| assert!(node.unknown.is_none() && node.literal.is_none(), "{node:?}"));
        }
    }
}
