//! The layout in which cfn-lint's team publishes the schemas of all regions.
//!
//! `providers/REGION.json` maps each type name to a hash, `providers/sam.json` does so for the types that every region
//! has, and `resources/HASH.json` is the schema. The indexes say all that a catalog needs, so no schema is read here.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::deferred::{Budget, Deferred};
use super::json_file::{JsonFile, SchemaFile, Text};
use super::listing::{self, Entry};
use super::{Found, Selection, json, region};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::ir::TypeName;

/// The stem of the index whose types are in every region.
const EVERYWHERE: &str = "sam";

pub(super) struct Bundle {
    pub indexes: Vec<Index>,
    /// By hash.
    schemas: HashMap<String, Arc<Entry>>,
    budget: Budget,
}

/// The list of one region's types.
#[derive(Debug)]
pub(crate) struct Index {
    /// None for the types of every region.
    pub region: Option<Arc<str>>,
    file: Deferred,
}

/// A string that is borrowed from the file unless it has escapes.
#[derive(Deserialize)]
struct Word<'a>(#[serde(borrow)] Cow<'a, str>);

/// Reads an index, and keeps the name and hash of these types, or of all.
struct Versions<'a>(Option<&'a HashSet<&'a str>>);

impl<'de> Visitor<'de> for Versions<'_> {
    type Value = Vec<(String, String)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of type names and hashes")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut kept = Vec::new();
        while let Some((Word(name), Word(hash))) = entries.next_entry()? {
            if self.0.is_none_or(|wanted| wanted.contains(&*name)) {
                kept.push((name.into_owned(), hash.into_owned()));
            }
        }
        Ok(kept)
    }
}

impl Index {
    fn versions(&self, wanted: Option<&HashSet<&str>>) -> Result<Vec<(String, String)>, Diagnostic> {
        // The indexes are 3 MB together. Keeping them, or all their types, would double the time to check a template.
        let text = self.file.read()?;
        let mut reader = serde_json::Deserializer::from_str(&text);
        let versions = reader.deserialize_map(Versions(wanted.filter(|_| self.region.is_some())));
        let whole = versions.and_then(|versions| reader.end().map(|()| versions));
        whole.map_err(|error| json::diagnostic(&self.file.entry.origin, &text, &error))
    }

    /// Whether it lists this type. One that cannot be read lists none.
    pub fn lists(&self, type_name: &str) -> bool {
        self.file.text().is_ok_and(|text| text.contains(&format!("\"{type_name}\"")))
    }
}

/// The folder that holds a file's folder, that folder's name, and the file's name without `.json`.
fn place(entry: &Entry) -> Option<(&str, &str, &str)> {
    let (folder, name) = entry.origin.rsplit_once(['/', '\\'])?;
    let folder_name = listing::file_name(folder);
    let stem = name.trim_end_matches(".gz").strip_suffix(".json")?;
    Some((&folder[..folder.len() - folder_name.len()], folder_name, stem))
}

fn is_index(folder: &str, stem: &str) -> bool {
    folder == "providers" && (stem == EVERYWHERE || region::is_region(stem))
}

/// Takes the files of each bundle out of `entries`. Folders that only have the same names are left as they are.
pub(super) fn extract(entries: &mut Vec<Entry>) -> Vec<Bundle> {
    let mut candidates = BTreeMap::<String, Vec<&Entry>>::new();
    for entry in entries.iter() {
        if let Some((root, ..)) = place(entry).filter(|(_, folder, stem)| is_index(folder, stem)) {
            candidates.entry(root.to_owned()).or_default().push(entry);
        }
    }
    let with_schemas: HashSet<&str> =
        entries.iter().filter_map(place).filter(|it| it.1 == "resources").map(|it| it.0).collect();
    let roots = candidates
        .into_iter()
        .filter(|(root, indexes)| with_schemas.contains(&**root) && indexes.iter().any(|it| lists_types(it)));
    let mut bundles: BTreeMap<String, Bundle> = roots.map(|(root, _)| (root, Bundle::new())).collect();
    if !bundles.is_empty() {
        let kept = std::mem::take(entries).into_iter().filter_map(|entry| {
            let Some((root, folder, stem)) = place(&entry) else { return Some(entry) };
            match bundles.get_mut(root) {
                Some(bundle) if is_index(folder, stem) => bundle.add_index(stem.into(), entry),
                Some(bundle) if folder == "resources" => drop(bundle.schemas.insert(stem.to_owned(), entry.into())),
                _ => return Some(entry),
            }
            None
        });
        *entries = kept.collect();
    }
    bundles.into_values().collect()
}

/// Whether a file starts as an index does, with a type's name and a string. A damaged one is then refused by its cause.
fn lists_types(entry: &Entry) -> bool {
    let text = entry.stored_bytes().and_then(|stored| entry.text(&stored, &|_| ())).unwrap_or_default();
    let parts = Vec::from_iter(text.split('"').take(3));
    matches!(parts[..], [_, name, colon] if colon.trim() == ":" && TypeName::try_from(name.to_owned()).is_ok())
}

impl Bundle {
    fn new() -> Self {
        Self { indexes: Vec::new(), schemas: HashMap::default(), budget: Budget::default() }
    }

    fn add_index(&mut self, stem: Arc<str>, entry: Entry) {
        let region = (&*stem != EVERYWHERE).then_some(stem);
        // A bundle in a region's folder or zip serves that region alone.
        if region.is_none() || entry.region.is_none() || entry.region == region {
            let region = region.or_else(|| entry.region.clone());
            self.indexes.push(Index { region, file: Deferred::new(entry.into(), None, &self.budget) });
        }
    }

    /// Adds a schema for each version of each selected type in the selected regions.
    pub fn add_to(self, found: &mut Found, Selection { regions, types }: &Selection<'_>) {
        let wanted = types.as_ref().map(|types| HashSet::from_iter(types.iter().map(|name| &**name)));
        found.has_unread |= wanted.is_some();
        let is_selected = |index: &Index| index.region.as_deref().is_none_or(|it| region::is_among(it, regions));
        let (mut indexes, unselected): (Vec<_>, Vec<_>) = self.indexes.into_iter().partition(is_selected);
        // A region's own version of a type comes later, and so replaces the one for every region.
        indexes.sort_by_key(|index| index.region.is_some());
        let read: Vec<_> = indexes.par_iter().map(|index| index.versions(wanted.as_ref())).collect();
        let mut versions = IndexMap::<_, Vec<&Index>, foldhash::fast::RandomState>::default();
        for (index, hashes) in indexes.iter().zip(read) {
            for version in hashes.map_err(|error| found.errors.push(error)).unwrap_or_default() {
                versions.entry(version).or_default().push(index);
            }
        }
        for ((name, hash), indexes) in versions {
            let fault = |message| Diagnostic::in_file(&indexes[0].file.entry.origin, message);
            let (type_name, entry) = match (TypeName::try_from(name), self.schemas.get(&*hash)) {
                (Ok(type_name), Some(entry)) => (type_name, entry),
                (Ok(name), None) => {
                    let file = text::quoted(&format!("resources/{hash}.json"));
                    found.errors.push(fault(format!("lists {name} in {file}, which the bundle lacks")));
                    continue;
                }
                (Err(message), _) => {
                    found.errors.push(fault(message));
                    continue;
                }
            };
            let text = Text::Deferred(Deferred::new(entry.clone(), Some(type_name.clone()), &self.budget).into());
            let file = Arc::new(JsonFile { origin: entry.origin.clone(), region: None, text });
            let regions = indexes.iter().map(|index| index.region.clone()).collect::<Option<_>>().unwrap_or_default();
            found.schemas.push(SchemaFile { type_name, file, regions });
        }
        found.unselected_indexes.extend(unselected);
    }
}
