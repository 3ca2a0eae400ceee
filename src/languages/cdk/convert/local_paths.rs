//! Finds the local paths in a template. `aws cloudformation package` would upload their files, and the CDK does not.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::text;
use crate::convert::plan::{Entry, Section};
use crate::ir::errata::TemplateFacts;
use crate::template::{Value, paths};

/// The contents of `local_paths.toml`.
#[derive(Deserialize)]
struct Table {
    places: Vec<PathGroup>,
}

/// The paths of keys at which a local path may stand.
#[derive(Default, Deserialize)]
#[serde(default)]
struct PathGroup {
    /// The paths below `Properties`, by resource type.
    resources: BTreeMap<String, Vec<String>>,
    /// The paths below a top-level key of the template, by that key.
    sections: BTreeMap<String, Vec<String>>,
    /// The paths below the `Parameters` of an `Fn::Transform`, by the macro's name.
    macros: BTreeMap<String, Vec<String>>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("local_paths.toml")).expect("local_paths.toml is well formed"));

/// A warning for each local path in an entry. `assets_module` is where the language has the CDK's `Asset`.
pub(super) fn warnings(entry: &Entry<'_>, assets_module: &str) -> Vec<String> {
    let mut found = Vec::new();
    let resource = entry.value.get("Type").and_then(Value::text).zip(entry.value.get("Properties"));
    if let Some((type_name, properties)) = resource.filter(|_| entry.section == Section::Resources) {
        let in_errata = TemplateFacts::builtin().packageable.get(type_name).into_iter().flatten();
        let in_table = TABLE.places.iter().filter_map(|places| places.resources.get(type_name)).flatten();
        in_errata.chain(in_table).for_each(|path| look_at(properties, path, &mut found));
    } else if entry.section.key().is_empty() {
        let paths = TABLE.places.iter().filter_map(|places| places.sections.get(entry.id)).flatten();
        paths.for_each(|path| look_at(entry.value, path, &mut found));
    }
    if matches!(entry.id, "Transform" | "Fn::Transform") {
        look_at_macros(entry.value, &mut found);
    }
    look_for_macros(entry.value, &mut found);
    let advice = format!("use the S3 location of an `Asset` from {assets_module}");
    found.into_iter().map(|warning| format!("{warning}; {advice}")).collect()
}

/// Adds a warning for each local file path that `holder` has at `path`. The keys in `path` are separated by `/`, and
/// `*` matches any key. Both branches of an `Fn::If` are searched.
fn look_at(holder: &Value, path: &str, found: &mut Vec<String>) {
    let values = paths::values_at(holder, path).into_iter().flat_map(paths::branches);
    let is_remote = |location: &str| location.contains("://") || location.contains("{{resolve:");
    for location in values.filter_map(Value::text).filter(|location| !is_remote(location)) {
        found.push(format!(
            "{} is the local path {}, which needs packaging, and the CDK will not upload it",
            text::quoted(&path.replace('/', ".")),
            text::quoted(location)
        ));
    }
}

/// Adds the warnings for every `Fn::Transform` in a value, at any depth.
fn look_for_macros(value: &Value, found: &mut Vec<String>) {
    for entry in value.entries() {
        if &*entry.key == "Fn::Transform" {
            look_at_macros(&entry.value, found);
        }
        look_for_macros(&entry.value, found);
    }
    value.list().into_iter().flatten().for_each(|item| look_for_macros(item, found));
}

/// Adds the warnings for one call of a macro, or for a list of calls.
fn look_at_macros(calls: &Value, found: &mut Vec<String>) {
    for call in calls.one_or_many() {
        let Some((name, parameters)) = call.get("Name").and_then(Value::text).zip(call.get("Parameters")) else {
            continue;
        };
        let paths = TABLE.places.iter().filter_map(|places| places.macros.get(name)).flatten();
        paths.for_each(|path| look_at(parameters, path, found));
    }
}
