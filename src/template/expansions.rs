//! How AWS's transforms expand a resource. The data is in `expansions.toml`, whose header explains each field.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::ir::errata::TemplateFacts;

/// The entry in a list of `types` that matches every resource type.
pub(super) const ANY_TYPE: &str = "*";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Expansion {
    reason: String,
    types: Vec<String>,
    pub globals: Vec<String>,
    pub replaced: Vec<String>,
    pub lenient: Vec<String>,
    pub misdescribed: Vec<String>,
    pub unset_if_empty: Vec<String>,
    pub tolerant: Vec<String>,
    pub formats: BTreeMap<String, String>,
    pub detached: Vec<String>,
    pub generates: Vec<Generates>,
    pub triggers: Vec<Trigger>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Generates {
    pub names: Vec<String>,
    pub at: String,
    pub kinds: Vec<String>,
    pub unless: Option<String>,
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    pub follows: bool,
    pub always: bool,
    pub needs: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Trigger {
    pub at: String,
    pub kinds: Vec<String>,
    pub target: String,
    pub default: Option<String>,
    #[serde(rename = "type")]
    pub type_name: String,
    pub unless: Vec<String>,
}

fn all() -> &'static [Expansion] {
    static ALL: LazyLock<BTreeMap<String, Vec<Expansion>>> =
        LazyLock::new(|| toml::from_str(include_str!("expansions.toml")).expect("a test parses the expansions"));
    &ALL["expansions"]
}

/// The entries of `expansions.toml` that apply to a resource type.
pub(crate) fn of(type_name: &str) -> impl Iterator<Item = &'static Expansion> {
    all().iter().filter(move |expansion| expansion.types.iter().any(|name| name == type_name))
}

/// The CloudFormation type that a SAM resource turns into under the same logical id, if the data states it.
pub(crate) fn becomes(type_name: &str) -> Option<&'static str> {
    let mut generated = of(type_name).flat_map(|expansion| &expansion.generates);
    generated.find(|generates| generates.names == ["{id}"])?.type_name.as_deref()
}

/// The resource types that exist only under a transform. The same type may occur more than once.
pub(crate) fn transformed_types<'a>() -> impl Iterator<Item = &'a str> {
    let names = all().iter().flat_map(|expansion| &expansion.types).map(String::as_str);
    names.filter(|name| TemplateFacts::builtin().transform_of(name).is_some())
}

/// A section of `Globals`, such as `Function`.
pub(crate) struct Globals {
    pub key: &'static str,
    pub type_name: &'static str,
    pub expansion: &'static Expansion,
}

pub(crate) fn globals() -> impl Iterator<Item = Globals> {
    all().iter().filter(|expansion| !expansion.globals.is_empty()).map(|expansion| {
        let type_name = &expansion.types[0];
        Globals { key: type_name.rsplit("::").next().unwrap_or(type_name), type_name, expansion }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_gives_its_reason_and_its_types() {
        for expansion in all() {
            assert!(expansion.reason.len() > 20 && !expansion.types.is_empty(), "{expansion:?}");
            assert!(expansion.globals.is_empty() || expansion.types.len() == 1, "{expansion:?}");
            let mut names = expansion.generates.iter().flat_map(|generates| &generates.names);
            assert!(names.all(|name| !name.contains("{hash}") || name.ends_with("{hash}")), "{expansion:?}");
        }
    }
}
