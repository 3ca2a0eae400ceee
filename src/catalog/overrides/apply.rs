//! Applies one patch to one schema, and explains exactly why an operation fails.

use std::collections::BTreeMap;

use json_patch::jsonptr::Pointer;
use serde_json::Value;

use super::file::TypePatch;
use super::operation::Operation;
use super::review::{self, show};
use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::base::{limits, pointer, text};
use crate::catalog::source::json::JsonSize;

/// Why a patch did not apply. The schema is then unchanged.
pub(super) struct PatchFailure {
    pub error: Diagnostic,
    /// Whether a `test` operation stopped the patch, as its author intended.
    pub is_guard: bool,
}

#[derive(Default)]
pub(super) struct Effect {
    pub has_changed: bool,
    /// The operations that had no effect, by their index in the patch, each with the reason.
    pub idle: BTreeMap<usize, String>,
    /// Warnings about what the patch did.
    pub remarks: Vec<Diagnostic>,
}

/// Charges the budget for what an operation will add, copy and shift. Returns a message if that exceeds a limit.
fn pay(budget: &Budget, operation: &Operation, schema: &Value) -> Result<(), String> {
    let lists =
        [Some(operation.path()), operation.from()].into_iter().flatten().filter_map(|path| list_at(schema, path));
    budget.spend(lists.map(|items| items.len()).sum());
    if let Some(size) = operation.written(schema).map(JsonSize::of) {
        budget.spend(size.bytes as usize);
        if pointer::segments(operation.path()).count() + size.depth > limits::NESTING {
            // Exceeding the nesting limit stops all patching, just as exceeding the budget does.
            budget.spend(usize::MAX);
            return Err(format!("nests the schema deeper than the limit of {} levels", limits::NESTING));
        }
    }
    if budget.is_spent() {
        let limit = limits::mebibytes(limits::PATCH_BYTES);
        return Err(format!("makes the patches write more than the limit of {limit} in total"));
    }
    Ok(())
}

pub(super) fn patch(patch: &TypePatch, original: &mut Value, budget: &Budget) -> Result<Effect, PatchFailure> {
    let (mut schema, mut effect) = (original.clone(), Effect::default());
    for (index, step) in patch.steps.iter().enumerate() {
        let operation = &step.operation;
        pay(budget, operation, &schema)
            .map_err(|limit| PatchFailure { error: step.diagnostic(&limit), is_guard: false })?;
        effect.idle.extend(why_idle(operation, &schema).map(|why| (index, why)));
        if let Some(dropped) = dropped_item(operation, &schema) {
            let hint = format!("append with {}/-, or use `replace` if you mean to replace the list", operation.path());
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

/// Returns the list that holds the item at `path`, if the parent of `path` is a list.
fn list_at<'a>(schema: &'a Value, path: &str) -> Option<&'a Vec<Value>> {
    schema.pointer(path.rsplit_once('/')?.0)?.as_array()
}

fn why_idle(operation: &Operation, schema: &Value) -> Option<String> {
    let (path, value) = (operation.path(), operation.written(schema)?);
    match (operation, list_at(schema, path)) {
        (Operation::Move { .. }, _) => {
            (operation.from() == Some(path)).then(|| "it moves a value to the place where it already is".to_owned())
        }
        // Lists in a schema are sets, so adding a second copy of an item has no effect.
        (Operation::Add { .. } | Operation::Copy { .. }, Some(items)) => {
            items.contains(value).then(|| format!("the list already holds {}", show(value)))
        }
        _ => (schema.pointer(path)? == value).then(|| format!("the schema already says {}", show(value))),
    }
}

/// Finds an item that is lost because `add` replaces a whole list. The author most likely meant to append to the list.
fn dropped_item<'a>(operation: &Operation, schema: &'a Value) -> Option<&'a Value> {
    let (Operation::Add { value, .. }, path) = (operation, operation.path()) else { return None };
    let old = schema.pointer(path)?.as_array().filter(|_| list_at(schema, path).is_none())?;
    let new: foldhash::HashSet<&Value> = value.as_array().into_iter().flatten().collect();
    old.iter().find(|item| !new.contains(item))
}

/// Explains a failed operation. Returns the cause, which shows what the schema has at that path, and a hint.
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

/// Explains the first step of `path` that the schema lacks.
fn missing(schema: &Value, path: &str) -> (String, Option<String>) {
    let Some(error) = Pointer::parse(path).ok().and_then(|path| path.resolve(schema).err()) else {
        return ("the path no longer exists once the moved value is removed".to_owned(), None);
    };
    let (at, beyond) = path.split_at(error.offset());
    let (found, mut keys) = (schema.pointer(at).unwrap_or(schema), pointer::segments(beyond));
    let (key, rest) = (keys.next().unwrap_or_default(), Vec::from_iter(keys));
    let (place, shown) = (if at.is_empty() { "the schema" } else { at }, text::abbreviate(&key, 200));
    match found {
        Value::Object(members) => {
            let hint = match pointer::local_reference(found) {
                Some(target) => Some(format!("a path does not follow `$ref`; try {target}{beyond}")),
                None if rest == ["-"] => Some(format!("to start the list, add {at}/{shown} with a list as its value")),
                None => None,
            };
            let hint = text::suggestion(&key, members.keys().map(String::as_str)).or(hint);
            let names = Vec::from_iter(members.keys().map(String::as_str)).join(", ");
            let there = match members.values().any(Value::is_object) {
                true => format!("its keys are {}", text::abbreviate(&names, 400)),
                false => format!("it is {}", show(found)),
            };
            (format!("{place} has no `{shown}`; {there}"), hint)
        }
        Value::Array(items) => {
            let index = items.iter().position(|item| item.as_str() == Some(&key));
            let hint = index.map(|index| format!("list items are addressed by their index, from 0; try {at}/{index}"));
            let count = text::count(items.len(), "item");
            (format!("{place} has no item `{shown}`; it has {count}: {}", show(found)), hint)
        }
        _ => (format!("{place} has no `{shown}`; it is {}", show(found)), None),
    }
}
