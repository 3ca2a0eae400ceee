//! What a schema says about tags, in `tagging` or in the older `taggable`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Resource;

/// The property that holds the tags, unless `tagProperty` names another.
pub(crate) const DEFAULT_TAG_PROPERTY: &str = "/properties/Tags";

const TAGGABLE: &str = "taggable";

/// A resource's tagging metadata, with the defaults that the registry gives to absent keys.
#[derive(Clone, Copy)]
pub(crate) struct Tagging<'r>(&'r Resource);

impl Resource {
    pub(crate) fn tagging(&self) -> Tagging<'_> {
        Tagging(self)
    }
}

impl<'r> Tagging<'r> {
    /// The keys of `tagging` whose values are booleans.
    pub const FLAGS: [&'static str; 4] = [TAGGABLE, "tagOnCreate", "tagUpdatable", "cloudFormationSystemTags"];

    /// Whether the schema has `tagging` or `taggable`.
    pub fn is_stated(self) -> bool {
        ["tagging", TAGGABLE].iter().any(|&keyword| self.0.metadata.contains_key(keyword))
    }

    /// The value of one key of `tagging`, as it is written.
    pub fn get(self, key: &str) -> Option<&'r Value> {
        let stated = self.0.metadata.get("tagging").and_then(|tagging| tagging.get(key));
        stated.or_else(|| self.0.metadata.get(key).filter(|_| key == TAGGABLE))
    }

    pub fn is_taggable(self) -> bool {
        self.flag(TAGGABLE)
    }

    /// The value of one of the [`FLAGS`](Self::FLAGS). An absent flag is true, unless the type takes no tags at all.
    pub fn flag(self, key: &str) -> bool {
        self.get(key).and_then(Value::as_bool).unwrap_or_else(|| key == TAGGABLE || self.is_taggable())
    }

    /// `tagProperty` as a property pointer. Authors write `/properties/Tags`, `#/properties/Tags` and `Tags`.
    pub fn stated_property(self) -> Option<String> {
        let path = self.get("tagProperty")?.as_str()?.trim_start_matches(['#', '/']);
        Some(format!("/properties/{}", path.trim_start_matches("properties/")))
    }

    /// The pointer to the property that holds the tags.
    pub fn property(self) -> String {
        self.stated_property().unwrap_or_else(|| DEFAULT_TAG_PROPERTY.to_owned())
    }

    /// The IAM actions that tagging needs.
    pub fn permissions(self) -> BTreeSet<&'r str> {
        self.get("permissions").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
    }
}
