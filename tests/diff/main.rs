//! `cfnforge diff`: the verdict of each rule, what is no change at all, cost on hard input, and the command.

#[path = "../common/mod.rs"]
mod common;

mod cases;
mod command;
mod real_data;
mod releases;
mod scale;
mod soundness;
mod templates;

use cfnforge::ir::Registry;
use cfnforge::{DiffChange, DiffOptions};
use serde_json::{Value, json};

/// A registry of one type, with these root keywords. A keyword that is null is left out.
fn registry(keywords: Value) -> Registry {
    let mut schema = common::schema(keywords);
    schema.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    Registry::new([cfnforge::lower(schema).unwrap()])
}

/// The root keywords of a type whose one property is `P`.
fn with_property(schema: Value) -> Value {
    json!({ "properties": { "P": schema } })
}

fn changes(old: Value, new: Value) -> Vec<DiffChange> {
    cfnforge::diff(&registry(old), &registry(new), &DiffOptions::default()).changes
}

/// "P.* limit-narrowed: templates, review".
fn verdict(change: &DiffChange) -> String {
    let path = change.path.trim_start_matches("/properties/").replace('/', ".");
    let words: Vec<_> =
        change.breaks.iter().map(ToString::to_string).chain(change.review.then(|| "review".into())).collect();
    format!("{path} {}: {}", change.code, words.join(", ")).trim().trim_end_matches(':').to_owned()
}

fn verdicts(old: Value, new: Value) -> Vec<String> {
    changes(old, new).iter().map(verdict).collect()
}
