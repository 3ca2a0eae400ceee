//! Checks a patched schema for mistakes that the patch introduced, such as a misspelt keyword or a dangling `$ref`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::base::{pointer, text};
use crate::ir::{self, Node};

/// Describes each mistake that is in `after` but not in `before`, with a hint where there is one.
pub(super) fn new_faults(before: Value, after: Value) -> impl Iterator<Item = (String, Option<String>)> {
    const MOST_SHOWN: usize = 20;
    let old = faults(before);
    faults(after).into_iter().filter(move |(fault, _)| !old.contains_key(fault)).take(MOST_SHOWN)
}

fn faults(schema: Value) -> BTreeMap<String, Option<String>> {
    let mut faults = BTreeMap::new();
    // A schema that cannot be lowered is reported later, when the catalog lowers it.
    let Ok(resource) = ir::lower(schema) else { return faults };
    resource.root.walk(&mut |node| {
        if let Some(reference) = node.reference.as_deref()
            && ir::referenced_file(reference).is_none()
            && resource.follow(node).is_none()
        {
            faults.insert(format!("a `$ref` at {} whose target does not exist: {reference}", node.pointer), None);
        }
        if let Some(literal) = node.literal.as_deref().filter(|literal| !literal.is_boolean()) {
            faults.insert(format!("{} at {}, which is not a schema", show(literal), node.pointer), None);
        }
        faults.extend(bad_keywords(node));
    });
    faults
}

fn bad_keywords(node: &Node) -> impl Iterator<Item = (String, Option<String>)> {
    node.unknown.iter().flat_map(|unknown| unknown.iter()).filter_map(|(key, value)| {
        let at = pointer::join(&node.pointer, key);
        let keyword = text::closest(key, ir::keywords())?;
        Some(match keyword == key {
            true => (format!("{} at {at}, which is not a valid value for that keyword", show(value)), None),
            false => (format!("an unknown keyword at {at}"), Some(text::did_you_mean(keyword))),
        })
    })
}

/// A JSON value as a message shows it, on one short line.
pub(super) fn show(value: &Value) -> String {
    text::abbreviate(&value.to_string(), 200).into_owned()
}
