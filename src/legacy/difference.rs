//! How a source differs from the schema that its spec implies, and putting the two together again.
//!
//! A difference notes what the spec implied wherever the source overrules it. If the spec implies something else
//! there later, a user has edited it, and the edit wins.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::imply::Object;
use crate::ir::{CombinatorKind, JsonType, Role};
use crate::pointer;

/// By the pointer to an object of the implied schema.
pub(super) type Differences = BTreeMap<String, Difference>;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Difference {
    /// What the source has here and the spec does not imply.
    #[serde(skip_serializing_if = "Object::is_empty")]
    add: Object,
    /// What the spec implies here and the source does not have.
    #[serde(skip_serializing_if = "Object::is_empty")]
    omit: Object,
}

/// The keywords through which the spec states a type.
const TYPE_KEYWORDS: [&str; 5] = ["type", "$ref", "items", "properties", "patternProperties"];

/// The keywords that stay true when a type is edited.
const PROSE: [&str; 3] = ["description", "title", "$comment"];

/// What the keys of an object are.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    Keywords,
    Names,
}

impl Keys {
    fn below(self, key: &str) -> Self {
        if self == Self::Keywords && key != "items" && key != "additionalProperties" {
            Self::Names
        } else {
            Self::Keywords
        }
    }

    fn is_combinator(self, key: &str) -> bool {
        self == Self::Keywords && CombinatorKind::ALL.iter().any(|kind| kind.keyword() == key)
    }

    /// Whether the value is a set of names, to which spec and residue can both contribute.
    fn is_name_list(self, key: &str) -> bool {
        self == Self::Keywords && (key == "required" || Role::from_keyword(key).is_some())
    }
}

pub(super) fn subtract(source: Object, implied: Object) -> Differences {
    let mut differences = Vec::new();
    subtract_at(&mut String::new(), Keys::Keywords, source, implied, &mut differences);
    differences.into_iter().collect()
}

fn subtract_at(at: &mut String, keys: Keys, mut source: Object, implied: Object, out: &mut Vec<(String, Difference)>) {
    let mut omit = Object::new();
    // Values that contradict their type are a sign of an edit, so a source that has them keeps its type on record.
    let keeps_type = keys == Keys::Keywords && values_contradict(&implied, &source);
    for (key, stated) in implied {
        let Some(written) = source.get_mut(&key) else {
            omit.insert(key, stated);
            continue;
        };
        if let (true, true, Value::Array(branches)) = (keys.is_combinator(&key), stated.is_object(), &mut *written) {
            *written = branches.drain(..).enumerate().map(|(index, branch)| (index.to_string(), branch)).collect();
        }
        match (written, stated) {
            (Value::Object(written), Value::Object(stated)) => {
                let length = at.len();
                pointer::push(at, &key);
                subtract_at(at, keys.below(&key), std::mem::take(written), stated, out);
                at.truncate(length);
            }
            (written, stated) if is_same(&key, written, &stated) && !(keeps_type && key == "type") => {}
            (_, stated) => {
                omit.insert(key, stated);
                continue;
            }
        }
        source.swap_remove(&key);
    }
    if !source.is_empty() || !omit.is_empty() {
        source.sort_keys();
        out.push((at.clone(), Difference { add: source, omit }));
    }
}

/// The order of `required` means nothing, and the spec has none to give back.
fn is_same(key: &str, written: &Value, stated: &Value) -> bool {
    match (written, stated) {
        (Value::Array(a), Value::Array(b)) if key == "required" => {
            a.len() == b.len() && names(Some(written)) == names(Some(stated))
        }
        _ => written == stated,
    }
}

fn names(list: Option<&Value>) -> BTreeSet<&str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
}

/// Whether `rest` allows only values that are not of the scalar type that `implied` states.
fn values_contradict(implied: &Object, rest: &Object) -> bool {
    let Some(values) =
        rest.get("enum").and_then(Value::as_array).map(Vec::as_slice).or(rest.get("const").map(std::slice::from_ref))
    else {
        return false;
    };
    let stated = implied.get("type").and_then(Value::as_str);
    !values
        .iter()
        .any(|value| stated == Some(JsonType::of(value).name()) || (value.is_number() && stated == Some("number")))
        && implied.get("type").is_none_or(Value::is_string)
        && !implied.is_empty()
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
        // Beside a `$ref`, whatever else the spec has come to state would be ignored.
        let states_more = || implied.keys().any(|key| !self.omit.contains_key(key) && key == "uniqueItems");
        TYPE_KEYWORDS.iter().any(is_edited)
            || (self.add.contains_key("$ref") && self.omit.contains_key("items") && states_more())
            || (!self.omit.contains_key("type")
                && implied.contains_key("type")
                && values_contradict(implied, &self.add))
    }

    /// Applies to the source's list what the edit did to the spec's.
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

/// The spec also requires what every branch of a combinator does.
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
