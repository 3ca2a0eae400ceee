//! The stored differences between a source schema and the schema that its spec implies, and how they restore the
//! source.
//!
//! Wherever the source overrules the spec, a difference notes what the spec implied. If the spec later implies
//! something else there, a user has edited the spec, and the edit wins.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::base::pointer;
use crate::ir::{CombinatorKind, JsonType, Role};

pub(super) type Object = serde_json::Map<String, Value>;

/// The differences, by the pointer to an object of the implied schema.
pub(super) type Differences = BTreeMap<String, Difference>;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Difference {
    /// What the source has here and the spec does not imply.
    add: Object,
    /// What the spec implies here and the source does not have.
    omit: Object,
}

/// The keywords through which the spec states a type.
const TYPE_KEYWORDS: [&str; 5] = ["type", "$ref", "items", "properties", "patternProperties"];

/// The keywords that list values.
pub(super) const VALUE_KEYWORDS: [&str; 2] = ["enum", "const"];

/// The keywords that still apply after a user has edited the type.
const PROSE: [&str; 3] = ["description", "title", "$comment"];

/// Whether the keys of an object are schema keywords, or names as under `properties`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keys {
    Keywords,
    Names,
}

impl Keys {
    pub fn below(self, key: &str) -> Self {
        let holds_names = self == Self::Keywords && key != "items" && key != "additionalProperties";
        if holds_names { Self::Names } else { Self::Keywords }
    }

    pub fn is_combinator(self, key: &str) -> bool {
        self == Self::Keywords && CombinatorKind::ALL.iter().any(|kind| kind.keyword() == key)
    }

    /// Whether a keyword's value is a list of names, such as `required`, to which both spec and residue can contribute.
    fn is_name_list(self, key: &str) -> bool {
        self == Self::Keywords && (key == "required" || Role::from_keyword(key).is_some())
    }
}

fn names(list: Option<&Value>) -> BTreeSet<&str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
}

/// Whether the `enum` or `const` of a node, given as `values`, allows nothing of the type that the spec states.
pub(super) fn contradicts(stated_type: Option<&str>, values: &Value) -> bool {
    let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
    stated_type.is_some_and(|stated| {
        !values.iter().any(|value| stated == JsonType::of(value).name() || (value.is_number() && stated == "number"))
    })
}

/// Turns the implied schema into the source. Returns the pointers at which an edit displaced a part of the residue.
pub(super) fn restore(implied: &mut Object, differences: &Differences) -> Vec<String> {
    let mut displaced = Vec::new();
    restore_at("", Keys::Keywords, implied, differences, &mut displaced);
    displaced
}

fn restore_at(at: &str, keys: Keys, node: &mut Object, differences: &Differences, displaced: &mut Vec<String>) {
    let unchanged = Difference::default();
    let difference = differences.get(at).unwrap_or(&unchanged);
    let Difference { add, omit } = difference;
    let is_retyped = keys == Keys::Keywords && !at.is_empty() && difference.is_retyped(node);
    let mut overruled = BTreeSet::new();
    if is_retyped {
        displaced.push(at.to_owned());
    } else {
        overruled.extend(omit.iter().filter(|(key, was)| node.get(*key) == Some(was)).map(|(key, _)| key));
    }
    for (key, value) in node.iter_mut().filter(|(key, _)| !overruled.contains(key)) {
        let Value::Object(child) = value else { continue };
        let below = pointer::join(at, key);
        restore_at(&below, keys.below(key), child, differences, displaced);
        if keys.is_combinator(key) {
            let mut branches: Vec<_> = std::mem::take(child).into_iter().collect();
            branches.sort_by_key(|(index, _)| index.parse::<usize>().ok());
            *value = branches.into_iter().map(|(_, branch)| branch).collect();
        }
        if keys == Keys::Names && omit.contains_key(key) {
            displaced.push(below);
        }
    }
    if is_retyped {
        node.extend(add.iter().filter(|(key, _)| PROSE.contains(&key.as_str())).map(|(k, v)| (k.clone(), v.clone())));
        return;
    }
    let edited_lists: BTreeSet<&String> = (add.keys().chain(omit.keys()))
        .filter(|key| keys.is_name_list(key) && names(node.get(*key)) != names(omit.get(*key)))
        .collect();
    node.retain(|key, _| !overruled.contains(key));
    for (key, value) in add.iter().filter(|(key, _)| !edited_lists.contains(key)) {
        node.entry(key).or_insert_with(|| value.clone());
    }
    edited_lists.into_iter().for_each(|key| difference.merge_list(key, node));
}

impl Difference {
    /// Whether the spec now states another type than when this difference was taken.
    fn is_retyped(&self, implied: &Object) -> bool {
        let is_edited = |key: &&str| match self.omit.get(*key) {
            Some(was) => implied.get(*key) != Some(was),
            None => self.add.contains_key(*key) && implied.contains_key(*key),
        };
        // If the source has a `$ref` here, a `uniqueItems` that the user has added to the spec would be ignored beside
        // it.
        let states_more = || implied.keys().any(|key| !self.omit.contains_key(key) && key == "uniqueItems");
        let stated_type = implied.get("type").and_then(Value::as_str);
        let mut listed = VALUE_KEYWORDS.iter().filter_map(|key| self.add.get(*key));
        TYPE_KEYWORDS.iter().any(is_edited)
            || (self.add.contains_key("$ref") && self.omit.contains_key("items") && states_more())
            || (!self.omit.contains_key("type") && listed.any(|values| contradicts(stated_type, values)))
    }

    /// Applies a user's edits of the spec to a list of names under `key`, such as `required`. The names that the user
    /// added to or removed from the spec are added to or removed from the original schema's list.
    fn merge_list(&self, key: &str, node: &mut Object) {
        let stated = node.get(key).cloned();
        let (was, now) = (names(self.omit.get(key)), names(stated.as_ref()));
        let dropped = &was - &now;
        let written = self.add.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        let mut merged: Vec<&str> = written.filter(|name| !dropped.contains(name)).collect();
        merged.extend(&(&now - &was) - &names(self.add.get(key)));
        if merged.is_empty() {
            node.shift_remove(key)
        } else {
            node.insert(key.to_owned(), merged.into())
        };
        if key == "required" {
            make_optional(node, &dropped);
        }
    }
}

/// Removes keys from `required` in a node and in its branches, because the spec requires what every branch requires.
fn make_optional(node: &mut Object, optional: &BTreeSet<&str>) {
    for (key, value) in node {
        let Value::Array(items) = value else { continue };
        if key == "required" {
            items.retain(|name| !name.as_str().is_some_and(|name| optional.contains(name)));
        } else if Keys::Keywords.is_combinator(key) {
            items.iter_mut().filter_map(Value::as_object_mut).for_each(|branch| make_optional(branch, optional));
        }
    }
}
