//! The errata: built-in corrections for places where published schemas contradict how CloudFormation behaves.
//!
//! The corrections are listed in `errata.toml`, each with its reason. The view applies them on top of a schema, and the
//! IR itself is never changed.

mod template;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use toml::Value;

use template::NamesByType;
pub(crate) use template::{DynamicReference, TemplateFacts};

/// The facts of all errata together. The top of `errata.toml` explains each field.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Errata {
    optional: NamesByType,
    api_only: NamesByType,
    attributes: NamesByType,
    inputs: NamesByType,
    text_attributes: NamesByType,
    attribute_prefixes: NamesByType,
    ref_returns: BTreeMap<String, String>,
    tags: BTreeMap<String, TagHabit>,
    open: Vec<String>,
    loose_relationships: Vec<String>,
    type_prefixes: BTreeMap<String, String>,
    placeholders: Vec<String>,
    rules: Vec<ErrataRule>,
    template: TemplateFacts,
    cdk: CdkNames,
}

/// The names in which the AWS CDK departs from its own naming rules. Users' code has these names, so they also apply
/// under `--no-errata`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CdkNames {
    modules: BTreeMap<String, String>,
    types: BTreeMap<String, BTreeMap<String, String>>,
    attributes: BTreeMap<String, BTreeMap<String, String>>,
}

/// How to write a key and a value as one of a type's tags, for a type whose schema does not say.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TagHabit {
    pub separator: Option<String>,
    pub constants: BTreeMap<String, String>,
}

/// A correction that applies to a whole class of schemas.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ErrataRule {
    /// In a schema without handlers, a closed object with no fields accepts any value.
    EmptyObjectIsUndescribed,
}

impl Errata {
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<Errata> = LazyLock::new(|| {
            let entries = entries().into_iter().map(|(_reason, facts)| facts);
            entries.fold(Value::Table(toml::Table::new()), merge).try_into().expect("a test reads the embedded errata")
        });
        &BUILTIN
    }

    /// No errata at all, for `--no-errata`.
    pub fn none() -> &'static Self {
        static NONE: LazyLock<Errata> = LazyLock::new(Errata::default);
        &NONE
    }

    /// Whether a top-level property may be left out although the schema requires it.
    pub fn is_optional(&self, type_name: &str, property: &str) -> bool {
        listed(&self.optional, type_name).any(|name| name == property)
    }

    /// Whether a top-level property is for the service's API, and not for templates.
    pub fn is_api_only(&self, type_name: &str, property: &str) -> bool {
        listed(&self.api_only, type_name).any(|name| name == property)
    }

    /// The properties that `Fn::GetAtt` reads although the schema does not make them attributes.
    pub fn attributes(&self, type_name: &str) -> impl Iterator<Item = &str> {
        listed(&self.attributes, type_name)
    }

    /// Whether a template may set this top-level property although the schema makes it read-only.
    pub fn is_input(&self, type_name: &str, property: &str) -> bool {
        listed(&self.inputs, type_name).any(|name| name == property)
    }

    /// The attributes that return text, although the property of the same name has another type.
    pub fn text_attributes(&self, type_name: &str) -> impl Iterator<Item = &str> {
        listed(&self.text_attributes, type_name)
    }

    /// The prefixes that make any name an attribute of this type. Such an attribute is a string, unless the prefix is
    /// empty, in which case its type is unknown.
    pub fn attribute_prefixes(&self, type_name: &str) -> impl Iterator<Item = &str> {
        listed(&self.attribute_prefixes, type_name)
    }

    /// The property whose value `Ref` returns, if that is not the primary identifier. The name is empty if nobody knows
    /// what `Ref` returns.
    pub fn ref_returns(&self, type_name: &str) -> Option<&str> {
        self.ref_returns.get(type_name).map(String::as_str)
    }

    pub fn tag_habit(&self, type_name: &str) -> Option<&TagHabit> {
        self.tags.get(type_name)
    }

    /// Whether the type accepts top-level properties that its schema does not list.
    pub fn is_open(&self, type_name: &str) -> bool {
        self.open.iter().any(|open| open == type_name)
    }

    /// Whether the type's `relationshipRef` only gives examples of what a property takes.
    pub fn has_loose_relationships(&self, type_name: &str) -> bool {
        self.loose_relationships.iter().any(|loose| loose == type_name)
    }

    /// Prefixes of type names that have no schema of their own, each with the type whose schema applies.
    pub fn type_prefixes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.type_prefixes.iter().map(|(prefix, type_name)| (prefix.as_str(), type_name.as_str()))
    }

    /// The prefixes of the type names that use this type's schema, such as `Custom::`.
    pub fn prefixes_served_by<'a>(&'a self, type_name: &'a str) -> impl Iterator<Item = &'a str> {
        self.type_prefixes().filter(move |(_, served_by)| *served_by == type_name).map(|(prefix, _)| prefix)
    }

    /// Whether a schema with this name is accepted although it is not a valid type name, like cfn-lint's `Module`.
    pub fn is_placeholder(&self, name: &str) -> bool {
        self.placeholders.iter().any(|placeholder| placeholder == name)
    }

    pub fn has_rule(&self, rule: ErrataRule) -> bool {
        self.rules.contains(&rule)
    }

    /// Each service whose module has another name in the CDK, as `vendor-service`, with the CDK's name.
    pub fn cdk_modules(&self) -> impl Iterator<Item = (&str, &str)> {
        self.cdk.modules.iter().map(|(own, theirs)| (own.as_str(), theirs.as_str()))
    }

    /// The CDK's name for one of a resource's named types, if it differs from ours.
    pub fn cdk_type(&self, type_name: &str, name: &str) -> Option<&str> {
        self.cdk.types.get(type_name)?.get(name).map(String::as_str)
    }

    /// The name from which the CDK makes an attribute's getter, if it differs from the attribute's name.
    pub fn cdk_attribute(&self, type_name: &str, name: &str) -> Option<&str> {
        self.cdk.attributes.get(type_name)?.get(name).map(String::as_str)
    }
}

impl TemplateFacts {
    pub fn builtin() -> &'static Self {
        &Errata::builtin().template
    }
}

fn listed<'a>(table: &'a NamesByType, type_name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    table.get(type_name).into_iter().flatten().map(String::as_str)
}

/// The reason and the facts of each entry in `errata.toml`.
fn entries() -> Vec<(Option<Value>, Value)> {
    let mut file: BTreeMap<String, Vec<toml::Table>> =
        toml::from_str(include_str!("errata.toml")).expect("a test reads the embedded errata");
    let entries = file.remove("errata").into_iter().flatten();
    entries.map(|mut entry| (entry.remove("reason"), Value::Table(entry))).collect()
}

/// Joins the facts of two entries. Lists are concatenated, and tables are joined key by key.
fn merge(earlier: Value, later: Value) -> Value {
    match (earlier, later) {
        (Value::Array(earlier), Value::Array(later)) => Value::Array([earlier, later].concat()),
        (Value::Table(mut table), Value::Table(later)) => {
            for (key, value) in later {
                let joined = table.remove(&key).into_iter().chain([value]).reduce(merge);
                table.extend(joined.map(|joined| (key, joined)));
            }
            Value::Table(table)
        }
        (earlier, later) => panic!("errata.toml gives both {earlier:?} and {later:?} for one fact"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_erratum_gives_its_reason() {
        assert!(Errata::builtin().has_rule(ErrataRule::EmptyObjectIsUndescribed));
        assert!(entries().iter().all(|(reason, _)| reason.as_ref().and_then(Value::as_str).unwrap().len() > 20));
    }
}
