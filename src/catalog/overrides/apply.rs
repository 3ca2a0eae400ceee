//! Applying one patch to one schema, within the limits, and saying exactly why an operation fails.

use std::collections::BTreeMap;

use serde_json::Value;

use super::file::Patch;
use super::operation::Operation;
use super::review::{self, show};
use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::base::{limits, pointer, text};
use crate::catalog::source::json::Size;

/// Why a patch did not apply. The schema is then unchanged.
pub(super) struct PatchFailure {
    pub error: Diagnostic,
    /// Whether a `test` operation stopped the patch, as its author intended.
    pub is_guard: bool,
}

#[derive(Default)]
pub(super) struct Effect {
    pub has_changed: bool,
    /// The operations that had nothing to do, by index, and why.
    pub idle: BTreeMap<usize, String>,
    /// Warnings about what the patch did.
    pub remarks: Vec<Diagnostic>,
}

/// Pays for what an operation adds, copies and shifts before it runs, or says which limit it would pass.
fn pay(budget: &Budget, operation: &Operation, schema: &Value) -> Result<(), String> {
    let lists = [Some(operation.path()), operation.from()].into_iter().flatten().filter_map(|it| list_at(schema, it));
    budget.spend(lists.map(|items| items.len()).sum());
    if let Some(size) = operation.written(schema).map(Size::of) {
        budget.spend(size.bytes as usize);
        if pointer::segments(operation.path()).count() + size.depth > limits::NESTING {
            // Passing either limit stops all patching.
            budget.spend(usize::MAX);
            return Err(format!("nests the schema deeper than the limit of {} levels", limits::NESTING));
        }
    }
    if budget.is_spent() {
        return Err(format!("takes the patches past the limit of {} written", limits::mebibytes(limits::PATCH_BYTES)));
    }
    Ok(())
}

pub(super) fn patch(patch: &Patch, original: &mut Value, budget: &Budget) -> Result<Effect, PatchFailure> {
    let (mut schema, mut effect) = (original.clone(), Effect::default());
    for (index, step) in patch.steps.iter().enumerate() {
        let operation = &step.operation;
        pay(budget, operation, &schema)
            .map_err(|limit| PatchFailure { error: step.diagnostic(&limit), is_guard: false })?;
        effect.idle.extend(why_idle(operation, &schema).map(|why| (index, why)));
        if let Some(dropped) = dropped_item(operation, &schema) {
            let hint = format!("append with {}/-, or use `replace` if this is meant", operation.path());
            effect
                .remarks
                .push(step.diagnostic(&format!("replaces the whole list, and drops {}", show(dropped))).hint(hint));
        }
        let (cause, hint) = if !operation.apply(&mut schema) {
            why_failed(operation, &schema)
        } else if schema.get("typeName") != original.get("typeName") {
            ("a patch cannot change `typeName`".to_owned(), None)
        } else {
            continue;
        };
        let error = step.diagnostic(&format!("failed: {cause}")).hint(hint);
        return Err(PatchFailure { error, is_guard: operation.is_test() });
    }
    effect.has_changed = schema != *original;
    let before = std::mem::replace(original, schema);
    for (fault, hint) in review::new_faults(before, original.clone()) {
        effect
            .remarks
            .push(patch.place.diagnostic(&format!("the patch for {} leaves {fault}", patch.type_name)).hint(hint));
    }
    Ok(effect)
}

/// The list that `path` is a place in.
fn list_at<'a>(schema: &'a Value, path: &str) -> Option<&'a Vec<Value>> {
    schema.pointer(path.rsplit_once('/')?.0)?.as_array()
}

fn why_idle(operation: &Operation, schema: &Value) -> Option<String> {
    let (path, value) = (operation.path(), operation.written(schema)?);
    match (operation, list_at(schema, path)) {
        (Operation::Move { .. }, _) => {
            (operation.from() == Some(path)).then(|| "it moves a value to where it is".to_owned())
        }
        // The lists in a schema are sets, so a second copy of an item says nothing new.
        (Operation::Add { .. } | Operation::Copy { .. }, Some(items)) => {
            items.contains(value).then(|| format!("the list already holds {}", show(value)))
        }
        _ => (schema.pointer(path)? == value).then(|| format!("the schema already says {}", show(value))),
    }
}

/// An item that is lost because `add` names a list, where its author most likely meant the end of the list.
fn dropped_item<'a>(operation: &Operation, schema: &'a Value) -> Option<&'a Value> {
    let (Operation::Add { value, .. }, path) = (operation, operation.path()) else { return None };
    let old = schema.pointer(path)?.as_array().filter(|_| list_at(schema, path).is_none())?;
    let new: foldhash::HashSet<&Value> = value.as_array().into_iter().flatten().collect();
    old.iter().find(|item| !new.contains(item))
}

/// The cause, which shows what is there, and a hint.
fn why_failed(operation: &Operation, schema: &Value) -> (String, Option<String>) {
    let path = operation.path();
    match (operation, operation.from(), schema.pointer(path)) {
        (_, Some(from), _) if schema.pointer(from).is_none() => missing(schema, from),
        (Operation::Move { .. }, Some(from), _) if pointer::is_within(path, from) => {
            (format!("{from} cannot be moved into itself"), None)
        }
        (Operation::Test { value, .. }, _, Some(found)) => {
            (format!("the schema says {}, not {}", show(found), show(value)), None)
        }
        _ if path.is_empty() => ("the whole schema cannot be removed".to_owned(), None),
        _ => missing(schema, path),
    }
}

fn missing(schema: &Value, path: &str) -> (String, Option<String>) {
    let (mut at, mut found, mut keys) = (String::new(), schema, pointer::segments(path));
    let key = loop {
        let Some(key) = keys.next() else { return ("the place is gone once the value is taken out".to_owned(), None) };
        let Some(member) = found.pointer(&pointer::join("", &key)) else { break key };
        pointer::push(&mut at, &key);
        found = member;
    };
    let rest: Vec<_> = keys.collect();
    let (place, shown) = (if at.is_empty() { "the schema" } else { &at }, text::abbreviate(&key, 200));
    match found {
        Value::Object(members) => {
            let hint = match members.get("$ref").and_then(Value::as_str).and_then(|it| it.strip_prefix('#')) {
                Some(target) => Some(format!("a path does not follow `$ref`; try {target}{}", &path[at.len()..])),
                None if rest == ["-"] => Some(format!("to start the list, add {at}/{shown} with a list as its value")),
                None => None,
            };
            let hint = text::suggestion(&key, members.keys().map(String::as_str)).or(hint);
            let there = match members.values().any(Value::is_object) {
                true => format!(
                    "its keys are {}",
                    text::abbreviate(&members.keys().cloned().collect::<Vec<_>>().join(", "), 400)
                ),
                false => format!("it is {}", show(found)),
            };
            (format!("{place} has no `{shown}`; {there}"), hint)
        }
        Value::Array(items) => {
            let index = items.iter().position(|item| item.as_str() == Some(&key));
            let hint = index.map(|index| format!("items go by number, from 0; try {at}/{index}"));
            (
                format!("{place} has no item `{shown}`; it has {}: {}", text::count(items.len(), "item"), show(found)),
                hint,
            )
        }
        _ => (format!("{place} has no `{shown}`; it is {}", show(found)), None),
    }
}
