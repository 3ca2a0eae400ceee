//! Where published schemas contradict how CloudFormation behaves in a template.
//!
//! The facts stand in `errata.toml`, each with its reason. They are an overlay that views consult, and never change
//! the recorded IR.

mod cdk;
mod template;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

pub(crate) use template::{DynamicReference, TemplateFacts};

type NamesByType = BTreeMap<String, Vec<String>>;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Errata {
    errata: Vec<Erratum>,
}

/// One reason and the facts that follow from it. `errata.toml` explains the keys.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Erratum {
    reason: String,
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
    rules: Vec<Rule>,
    template: TemplateFacts,
    cdk: cdk::CdkNames,
}

/// What it takes to write a key and a value as one of a type's tags, where its schema does not say.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TagHabit {
    pub separator: Option<String>,
    pub constants: BTreeMap<String, String>,
}

/// An erratum that holds for a whole class of schemas.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Rule {
    /// Without handlers, a closed object with no fields admits any value.
    EmptyObjectIsUndescribed,
}

impl Errata {
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<Errata> =
            LazyLock::new(|| toml::from_str(include_str!("errata.toml")).expect("a test parses the embedded errata"));
        &BUILTIN
    }

    pub fn none() -> &'static Self {
        static NONE: Errata = Errata { errata: Vec::new() };
        &NONE
    }

    /// Whether a top-level property may be left out although the schema requires it.
    pub fn is_optional(&self, type_name: &str, property: &str) -> bool {
        self.names(type_name, |erratum| &erratum.optional).any(|name| name == property)
    }

    /// Whether a top-level property is for the service's API, and not for templates.
    pub fn is_api_only(&self, type_name: &str, property: &str) -> bool {
        self.names(type_name, |erratum| &erratum.api_only).any(|name| name == property)
    }

    /// The properties that `Fn::GetAtt` reads although the schema does not make them attributes.
    pub fn attributes(&self, type_name: &str) -> impl Iterator<Item = &str> {
        self.names(type_name, |erratum| &erratum.attributes)
    }

    /// Whether a template may set this top-level property although the schema makes it read-only.
    pub fn is_input(&self, type_name: &str, property: &str) -> bool {
        self.names(type_name, |erratum| &erratum.inputs).any(|name| name == property)
    }

    /// The attributes that hold text, whatever the property of the same name takes.
    pub fn text_attributes(&self, type_name: &str) -> impl Iterator<Item = &str> {
        self.names(type_name, |erratum| &erratum.text_attributes)
    }

    /// Every name that starts with one of these is an attribute, of unknown type if the prefix is empty and
    /// otherwise a string.
    pub fn attribute_prefixes(&self, type_name: &str) -> impl Iterator<Item = &str> {
        self.names(type_name, |erratum| &erratum.attribute_prefixes)
    }

    /// The property whose value `Ref` returns, where that is not the primary identifier. Empty if it is unknown.
    pub fn ref_returns(&self, type_name: &str) -> Option<&str> {
        self.errata.iter().find_map(|erratum| erratum.ref_returns.get(type_name)).map(String::as_str)
    }

    pub fn tag_habit(&self, type_name: &str) -> Option<&TagHabit> {
        self.errata.iter().find_map(|erratum| erratum.tags.get(type_name))
    }

    /// Whether the type takes any top-level property.
    pub fn is_open(&self, type_name: &str) -> bool {
        self.errata.iter().flat_map(|erratum| &erratum.open).any(|open| open == type_name)
    }

    /// Whether the type's `relationshipRef` only gives examples of what a property takes.
    pub fn has_loose_relationships(&self, type_name: &str) -> bool {
        self.errata.iter().flat_map(|erratum| &erratum.loose_relationships).any(|loose| loose == type_name)
    }

    /// Prefixes of type names that have no schema of their own, each with the type whose schema applies.
    pub fn type_prefixes(&self) -> impl Iterator<Item = (&str, &str)> {
        let pairs = self.errata.iter().flat_map(|erratum| &erratum.type_prefixes);
        pairs.map(|(prefix, type_name)| (prefix.as_str(), type_name.as_str()))
    }

    /// The beginnings of the type names that this type's schema applies to.
    pub fn prefixes_served_by<'a>(&'a self, type_name: &'a str) -> impl Iterator<Item = &'a str> {
        self.type_prefixes().filter(move |(_, served_by)| *served_by == type_name).map(|(prefix, _)| prefix)
    }

    /// Whether a schema with this name is read although the name is no type's.
    pub fn is_placeholder(&self, name: &str) -> bool {
        self.errata.iter().flat_map(|erratum| &erratum.placeholders).any(|placeholder| placeholder == name)
    }

    pub fn has_rule(&self, rule: Rule) -> bool {
        self.errata.iter().any(|erratum| erratum.rules.contains(&rule))
    }

    fn names(&self, type_name: &str, table: fn(&Erratum) -> &NamesByType) -> impl Iterator<Item = &str> {
        self.errata.iter().filter_map(move |erratum| table(erratum).get(type_name)).flatten().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_erratum_gives_its_reason() {
        let errata = &Errata::builtin().errata;
        assert!(!errata.is_empty());
        assert!(errata.iter().all(|erratum| erratum.reason.len() > 20));
    }
}
