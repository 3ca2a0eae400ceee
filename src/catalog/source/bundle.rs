//! Reads the enhanced bundle, in which cfn-lint's team publishes the schemas of all regions.
//!
//! `providers/REGION.json` maps each type name to a hash, `providers/sam.json` does so for the types that every region
//! has, and `resources/HASH.json` is the schema. The indexes say all that a catalog needs, so no schema is read here.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Deserialize;

use super::deferred::{Deferred, UnpackedBytes};
use super::json_file::{JsonFile, SchemaFile, Text};
use super::listing::{self, ListedFile};
use super::{json, region};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::ir::TypeName;

/// The name, without `.json`, of the index that lists the types which every region has.
const EVERYWHERE: &str = "sam";

#[derive(Default)]
pub(super) struct Bundle {
    pub indexes: Vec<RegionIndex>,
    /// The files in `resources/`, by the hash in their name.
    schemas: HashMap<String, Arc<ListedFile>>,
    unpacked: UnpackedBytes,
}

/// A file in `providers/`, which lists the types of one region.
#[derive(Debug)]
pub(crate) struct RegionIndex {
    /// The index's region, or `None` if its types are in every region.
    pub region: Option<Arc<str>>,
    file: Deferred,
}

/// A string that is borrowed from the file unless it has escapes.
#[derive(Deserialize, PartialEq, Eq, Hash)]
struct BorrowedText<'a>(#[serde(borrow)] Cow<'a, str>);

impl RegionIndex {
    /// The name and hash of each type that the index lists, or of the `wanted` ones only.
    fn versions(&self, wanted: Option<&BTreeSet<TypeName>>) -> Result<Vec<(String, String)>, Diagnostic> {
        // The indexes are 3 MB together. Keeping them, or all their types, would double the time to check a template.
        let text = self.file.read()?;
        let hashes: IndexMap<BorrowedText, BorrowedText, RandomState> =
            serde_json::from_str(&text).map_err(|error| json::diagnostic(&self.file.entry.origin, &text, &error))?;
        let wanted = wanted.filter(|_| self.region.is_some());
        let kept = hashes.into_iter().filter(|(name, _)| wanted.is_none_or(|wanted| wanted.contains(&*name.0)));
        Ok(kept.map(|(name, hash)| (name.0.into_owned(), hash.0.into_owned())).collect())
    }

    /// Whether the index lists this type. An index that cannot be read lists nothing.
    pub fn lists(&self, type_name: &str) -> bool {
        self.file.text().is_ok_and(|text| text.contains(&format!("\"{type_name}\"")))
    }
}

/// Splits a path such as `a/providers/sam.json` into the possible root of a bundle, the folder and the stem: `a/`,
/// `providers` and `sam`.
fn place(entry: &ListedFile) -> Option<(&str, &str, &str)> {
    let (folder, name) = entry.origin.rsplit_once(['/', '\\'])?;
    let folder_name = listing::file_name(folder);
    let stem = name.trim_end_matches(".gz").strip_suffix(".json")?;
    Some((&folder[..folder.len() - folder_name.len()], folder_name, stem))
}

fn is_index(folder: &str, stem: &str) -> bool {
    folder == "providers" && (stem == EVERYWHERE || region::is_region(stem))
}

/// Finds the bundles among `entries`, and removes their files from it. Folders that merely have a bundle's folder names
/// are left alone.
pub(super) fn extract(entries: &mut Vec<ListedFile>) -> Vec<Bundle> {
    let mut candidates = BTreeMap::<String, Vec<&ListedFile>>::new();
    for entry in entries.iter() {
        if let Some((root, ..)) = place(entry).filter(|(_, folder, stem)| is_index(folder, stem)) {
            candidates.entry(root.to_owned()).or_default().push(entry);
        }
    }
    let schemas = entries.iter().filter_map(place).filter(|(_, folder, _)| *folder == "resources");
    let with_schemas: HashSet<&str> = schemas.map(|(root, ..)| root).collect();
    let roots = candidates
        .into_iter()
        .filter(|(root, indexes)| with_schemas.contains(&**root) && indexes.iter().any(|index| lists_types(index)));
    let mut bundles: BTreeMap<String, Bundle> = roots.map(|(root, _)| (root, Bundle::default())).collect();
    let cfn_lint_folders = Vec::from_iter(bundles.keys().filter_map(|root| cfn_lint_folder(root)).map(str::to_owned));
    for entry in std::mem::take(entries) {
        match place(&entry).and_then(|(root, folder, stem)| Some((bundles.get_mut(root)?, folder, stem))) {
            Some((bundle, folder, stem)) if is_index(folder, stem) => bundle.add_index(stem.into(), entry),
            Some((bundle, "resources", stem)) => drop(bundle.schemas.insert(stem.to_owned(), entry.into())),
            _ if cfn_lint_folders.iter().any(|folder| entry.origin.starts_with(folder)) => {}
            _ => entries.push(entry),
        }
    }
    bundles.into_values().collect()
}

/// cfn-lint's package folder, if this is the root of the bundle inside it, as in its wheel. The other JSON files in
/// that folder are data for cfn-lint's rules, and none is a resource schema.
fn cfn_lint_folder(root: &str) -> Option<&str> {
    const BELOW_PACKAGE: &str = "data/schemas/";
    let package_length = root.replace('\\', "/").strip_suffix(BELOW_PACKAGE)?.len();
    Some(&root[..package_length]).filter(|folder| folder.trim_end_matches(['/', '\\']).ends_with("cfnlint"))
}

/// Whether a file starts like an index, with a type name, a colon and a string. Only the start is checked, so that a
/// damaged index is still recognised and its error is reported.
fn lists_types(entry: &ListedFile) -> bool {
    let text = entry.text().unwrap_or_default();
    let parts = Vec::from_iter(text.split('"').take(3));
    matches!(parts[..], [_, name, colon] if colon.trim() == ":" && TypeName::try_from(name.to_owned()).is_ok())
}

impl Bundle {
    fn add_index(&mut self, stem: Arc<str>, entry: ListedFile) {
        let region = (&*stem != EVERYWHERE).then_some(stem);
        // A bundle in a region's folder or zip serves that region alone.
        if region.is_none() || entry.region.is_none() || entry.region == region {
            let region = region.or_else(|| entry.region.clone());
            self.indexes.push(RegionIndex { region, file: Deferred::new(entry.into(), None, &self.unpacked) });
        }
    }

    /// Removes the indexes of the regions that are not among the `selected` ones, and returns them.
    pub fn select(&mut self, selected: &[String]) -> Vec<RegionIndex> {
        let is_unselected =
            |index: &mut RegionIndex| index.region.as_deref().is_some_and(|own| !region::is_among(own, selected));
        self.indexes.extract_if(.., is_unselected).collect()
    }

    /// One schema for each version of each type that the indexes list, or of the `wanted` types only.
    pub fn into_schemas(
        mut self,
        wanted: Option<&BTreeSet<TypeName>>,
        errors: &mut Vec<Diagnostic>,
    ) -> Vec<SchemaFile> {
        // A region's own version of a type must come later, so that it replaces the version for every region.
        self.indexes.sort_by_key(|index| index.region.is_some());
        let read: Vec<_> = self.indexes.par_iter().map(|index| index.versions(wanted)).collect();
        let mut versions = IndexMap::<_, Vec<&RegionIndex>, RandomState>::default();
        for (index, hashes) in self.indexes.iter().zip(read) {
            for version in hashes.map_err(|error| errors.push(error)).unwrap_or_default() {
                versions.entry(version).or_default().push(index);
            }
        }
        let schemas = versions.into_iter().map(|((name, hash), indexes)| self.schema(name, &hash, &indexes));
        schemas.filter_map(|schema| schema.map_err(|error| errors.push(error)).ok()).collect()
    }

    /// The schema that `indexes` all list under this name and hash.
    fn schema(&self, name: String, hash: &str, indexes: &[&RegionIndex]) -> Result<SchemaFile, Diagnostic> {
        let fault = |message| Diagnostic::in_file(&indexes[0].file.entry.origin, message);
        let type_name = TypeName::try_from(name).map_err(fault)?;
        let Some(entry) = self.schemas.get(hash) else {
            let file = text::quoted(&format!("resources/{hash}.json"));
            return Err(fault(format!("lists {type_name} in {file}, which the bundle lacks")));
        };
        let text = Text::Deferred(Deferred::new(entry.clone(), Some(type_name.clone()), &self.unpacked).into());
        let file = Arc::new(JsonFile { origin: entry.origin.clone(), region: None, text });
        let regions = indexes.iter().map(|index| index.region.clone()).collect::<Option<_>>().unwrap_or_default();
        Ok(SchemaFile { type_name, file, regions })
    }
}
