//! `spec.residue.json`: what the schemas say and the legacy grammar cannot.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::checksum::checksum;
use super::difference::Differences;
use super::grammar::PropertyType;
use super::imply::{self, Places};
use super::subtract::subtract;
use super::translate::Translation;
use super::type_table::TypeTable;
use crate::base::diagnostic::Result;
use crate::base::json_text::{JsonWriter, Lines};
use crate::base::pointer;
use crate::base::sink::Sink;
use crate::base::version::Version;
use crate::ir;
use crate::ir::Node;
use crate::ir::view::{Shape, View};
use crate::model::names::{NamedAlternative, NamesByField, Naming, TypeNames, Unions};

pub(crate) const RESIDUE_FILE: &str = "spec.residue.json";

/// The version that this release writes. It covers the rules in `imply` too, because a residue is a difference from
/// them.
pub(crate) const FORMAT_VERSION: u32 = 2;

/// What a legacy spec cannot state of the schemas that it was built from.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Residue {
    /// The version of this file's format.
    pub(super) format_version: u32,
    /// Whether this is a compatible release. Only its `model.json` has the full history.
    #[serde(default)]
    pub has_history: bool,
    /// The version of the release. A build without history leaves out the default, 0.1.0.
    #[serde(default)]
    pub package_version: Option<Version>,
    /// The residue of each resource type, by type name.
    pub(super) resources: BTreeMap<String, ResourceResidue>,
    /// The other files that the schemas refer to, by name.
    #[serde(default)]
    pub(super) files: BTreeMap<String, Value>,
}

impl Residue {
    pub fn is_readable(&self) -> bool {
        (1..=FORMAT_VERSION).contains(&self.format_version)
    }

    pub fn is_gone(&self, type_name: &str) -> bool {
        self.resources.get(type_name).is_some_and(|own| own.is_gone)
    }
}

/// How one schema differs from the schema that its entries in the spec imply.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct ResourceResidue {
    /// The checksum of the spec's entries that this residue was made for. Version 1 has none.
    pub(super) checksum: Option<String>,
    /// Whether the spec has this type only because an earlier release had it. The type has no schema, so it is not
    /// lifted.
    pub(super) is_gone: bool,
    pub(super) places: Places,
    /// The names of the types that have no entry in the spec, so that `--baseline` can keep them.
    pub(super) names: NamesByField,
    /// The alternatives of each union, so that `--baseline` can keep their names.
    pub(super) unions: Unions,
    /// The differences, by JSON pointer.
    pub(super) differences: Differences,
}

/// The other files that schemas refer to, by name.
pub(super) type Imports = BTreeMap<String, Arc<Node>>;

/// Starts the file, up to the place where each resource's [`part`] goes.
pub(super) fn begin(has_history: bool, package_version: Option<Version>) -> JsonWriter {
    let file = JsonWriter::new(RESIDUE_FILE).value("formatVersion", &FORMAT_VERSION);
    let file = if has_history { file.value("hasHistory", &true) } else { file };
    package_version.iter().fold(file, |file, version| file.value("packageVersion", version)).object("resources")
}

pub(super) fn finish(residue: JsonWriter, imports: &Imports, sink: &mut dyn Sink) -> Result<()> {
    let files: BTreeMap<_, _> = imports.iter().map(|(name, root)| (name, ir::raise_node(root))).collect();
    if files.is_empty() { residue } else { residue.value("files", &files) }.finish(sink)
}

/// One resource's entry, with a line for each difference.
pub(super) fn part(naming: &Naming<'_>, translation: &Translation, shared: &BTreeMap<String, PropertyType>) -> Lines {
    let (places, (names, unions)) = (places(&naming.view, translation), unstated_names(naming, translation));
    let local = translation.records.iter().map(|(name, record)| (name.as_str(), record)).collect();
    let scope = TypeTable { local, global: shared };
    let implied = imply::schema(naming.type_name(), &translation.resource, &scope, &places, FORMAT_VERSION);

    let source = ir::root_keywords(naming.view.resource);
    let mut part = Lines::new(2);
    part.next(Some(naming.type_name())).object(|members| {
        members.next(Some("checksum")).compact(&checksum(&translation.resource, &scope));
        if !places.is_empty() {
            members.next(Some("places")).compact(&places);
        }
        if !names.is_empty() {
            members.next(Some("names")).compact(&names);
        }
        if !unions.is_empty() {
            members.next(Some("unions")).compact(&unions);
        }
        members.next(Some("differences")).object(|lines| {
            subtract(source, implied.schema, &mut |at, difference| lines.next(Some(at)).compact(difference));
        });
    });
    part
}

/// The earlier release's residue, for the types whose schema cannot be read today.
pub(crate) struct EarlierResidue {
    unreadable: BTreeSet<String>,
    /// The stored residue. It is null if no type needs it, or if the release has no residue of today's format version.
    json: Value,
}

impl EarlierResidue {
    pub fn new(text: Option<&str>, unreadable: BTreeSet<String>) -> Self {
        let json = text.filter(|_| !unreadable.is_empty()).and_then(|text| serde_json::from_str::<Value>(text).ok());
        Self { unreadable, json: json.filter(|json| json["formatVersion"] == FORMAT_VERSION).unwrap_or_default() }
    }

    /// The entry for a type without a schema in this build, and the files that the entry refers to. An unreadable type
    /// gets its earlier entry again, so that `lift` and `diff` find it unchanged. Any other type is marked as removed.
    pub(super) fn part_without_schema(&self, type_name: &str) -> (Lines, Imports) {
        if !self.unreadable.contains(type_name) {
            return (Lines::member(type_name, &BTreeMap::from([("isGone", true)])), Imports::new());
        }
        let mut part = Lines::new(2);
        let Some(entry) = self.json["resources"][type_name].as_object() else { return (part, Imports::new()) };
        part.next(Some(type_name)).object(|members| {
            for (key, value) in entry {
                match value.as_object().filter(|_| key == "differences") {
                    Some(differences) => members.next(Some(key)).object(|lines| {
                        differences.iter().for_each(|(at, difference)| lines.next(Some(at)).compact(difference));
                    }),
                    None => members.next(Some(key)).compact(value),
                }
            }
        });
        let files = self.json["files"].as_object().into_iter().flatten();
        let lowered =
            |(name, json): (&String, &Value)| Some((name.clone(), ir::lower_import(name, json.clone()).ok()?));
        (part, files.filter_map(lowered).map(|(name, root)| (name, Arc::new(root))).collect())
    }
}

fn places(view: &View<'_>, translation: &Translation) -> Places {
    let mut places = Places::default();
    let mut homes = HashSet::default();
    let records = translation.origins.iter().map(|(name, id)| (name.as_str(), *id));
    for (name, id) in [("", View::ROOT)].into_iter().chain(records) {
        let home = view[id].at.pointer.as_str();
        // A record of another file, or a second one made from the same node, has no place of its own in the source.
        if ir::file_of(home).is_some() || !homes.insert(home) {
            continue;
        }
        if id != View::ROOT && home != imply::usual_place(name) {
            places.records.insert(name.to_owned(), home.to_owned());
        }
        let (Shape::Record(record), false) = (&view[id].shape, view[id].at.combinators.is_empty()) else { continue };
        for field in &record.fields {
            let is_own = |at: &&String| {
                pointer::is_within(at, home)
                    && (!home.is_empty()
                        || !["/definitions/", "/remote/"].iter().any(|section| at.starts_with(section)))
            };
            let own: Vec<String> =
                field.declarations.iter().map(|node| &node.pointer).filter(is_own).cloned().collect();
            if !own.is_empty() && view[id].at.field(field.name).is_none() {
                places.fields.entry(name.to_owned()).or_default().insert(field.name.to_owned(), own);
            }
        }
    }
    places
}

/// The names of a resource that its translation does not show: those of enums, unions, aliases, and records in Json.
fn unstated_names(naming: &Naming<'_>, translation: &Translation) -> (NamesByField, Unions) {
    let (view, mut by_field, mut unions) = (&naming.view, NamesByField::new(), Unions::new());
    for id in view.reachable() {
        let name = || if id == View::ROOT { Some("") } else { naming.name(id).map(|name| name.text.as_str()) };
        match &view[id].shape {
            Shape::Record(record) if let Some(owner) = name() => {
                let stated = match id {
                    View::ROOT => Some(&translation.resource.properties),
                    _ => translation.records.get(owner).map(|record| &record.properties),
                };
                for field in &record.fields {
                    let (mut names, in_spec) = (naming.type_names(field.ty), || stated?.get(field.name)?.ty.name());
                    names.leaf.take_if(|leaf| in_spec() == Some(leaf));
                    if names != TypeNames::default() {
                        by_field.entry(owner.to_owned()).or_default().insert(field.name.to_owned(), names);
                    }
                }
            }
            Shape::Union(union) if let Some(name) = name() => {
                let alternative =
                    |&form| NamedAlternative::new(view, form, naming.label(id, form), naming.type_names(form));
                unions.insert(name.to_owned(), union.alternatives.iter().map(alternative).collect());
            }
            _ => {}
        }
    }
    (by_field, unions)
}
