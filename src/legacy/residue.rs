//! `spec.residue.json`: what the schemas say and the legacy grammar cannot.

use std::collections::BTreeMap;

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::difference::{self, Differences};
use super::grammar::Scope;
use super::imply::{self, Places};
use super::outline;
use super::translate::Translation;
use crate::ir::view::{Shape, View};
use crate::names::{Model, Slots};
use crate::{ir, pointer, registry};

/// The version that this release writes. It covers `imply` too: a residue means nothing without those rules.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// What a legacy spec cannot state of the schemas that it was built from.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Residue")]
pub(crate) struct Residue<Resource = ResourceResidue> {
    /// The version of this file's format.
    format_version: u32,
    /// By type name.
    pub(super) resources: BTreeMap<String, Resource>,
    /// The other files that the schemas refer to, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) files: BTreeMap<String, Value>,
}

impl<Resource> Residue<Resource> {
    pub(super) fn new(models: &[Model<'_>], resources: BTreeMap<String, Resource>) -> Self {
        let imports: BTreeMap<_, _> = models.iter().flat_map(|model| &model.view.resource.imports).collect();
        let files = imports.into_iter().map(|(name, root)| (name.clone(), registry::raise_node(root))).collect();
        Self { format_version: FORMAT_VERSION, resources, files }
    }
}

/// How one schema differs from the schema that its entries in the spec imply.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ResourceResidue {
    #[serde(skip_serializing_if = "Places::is_empty")]
    pub(super) places: Places,
    /// The names of the types that the spec has none for, which `--baseline` keeps.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) names: Slots,
    /// By JSON pointer.
    pub(super) differences: Differences,
}

impl ResourceResidue {
    pub(super) fn new(model: &Model<'_>, translation: &Translation) -> Self {
        let places = places(&model.view, translation);
        let local = translation.records.iter().map(|(name, record)| (name.as_str(), record)).collect();
        let implied = imply::schema(model.type_name(), &translation.resource, &Scope { local, global: None }, &places);
        let source =
            if let Value::Object(source) = registry::raise(model.view.resource) { source } else { Default::default() };
        Self {
            differences: difference::subtract(source, implied.schema),
            places,
            names: outline::unstated_names(model, translation),
        }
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
            let is_own =
                |at: &&String| pointer::is_within(at, home) && (!home.is_empty() || !at.starts_with("/definitions/"));
            let own: Vec<String> =
                field.declarations.iter().map(|node| &node.pointer).filter(is_own).cloned().collect();
            if !own.is_empty() && view[id].at.field(field.name).is_none() {
                places.fields.entry(name.to_owned()).or_default().insert(field.name.to_owned(), own);
            }
        }
    }
    places
}
