//! Facts about stack updates that no schema states. The data is in `facts.toml`, whose header explains each field.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

type NamesByKey = BTreeMap<String, Vec<String>>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct UpdateFacts {
    reason: String,
    pub stateful: Vec<String>,
    pub snapshot_by_default: NamesByKey,
    pub names: NamesByKey,
    pub nested: BTreeMap<String, String>,
    pub in_place: NamesByKey,
    pub derived: BTreeMap<String, NamesByKey>,
    pub url_suffixes: BTreeMap<String, String>,
    pub noise: Noise,
    pub assets: Assets,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Noise {
    pub types: Vec<String>,
    pub metadata: Vec<String>,
    pub sections: NamesByKey,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Assets {
    pub metadata: Vec<String>,
    pub hashed_ids: Vec<String>,
}

/// The entries of `facts.toml`.
fn all() -> &'static [UpdateFacts] {
    static ALL: LazyLock<BTreeMap<String, Vec<UpdateFacts>>> =
        LazyLock::new(|| toml::from_str(include_str!("facts.toml")).expect("a test parses the facts"));
    &ALL["facts"]
}

/// The names in one list of every entry.
pub(super) fn listed(list: fn(&UpdateFacts) -> &Vec<String>) -> impl Iterator<Item = &'static str> {
    all().iter().flat_map(list).map(String::as_str)
}

/// Whether one list of any entry has a name.
pub(super) fn lists(list: fn(&UpdateFacts) -> &Vec<String>, name: &str) -> bool {
    listed(list).any(|listed| listed == name)
}

/// What one table of any entry has under a key.
pub(super) fn under<T>(table: fn(&UpdateFacts) -> &BTreeMap<String, T>, key: &str) -> Option<&'static T> {
    all().iter().find_map(|facts| table(facts).get(key))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_entry_gives_its_reason() {
        for facts in super::all() {
            assert!(facts.reason.len() > 20, "{facts:?}");
        }
    }
}
