//! Giving each resource the other files that its references reach, patched and merged like any schema.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::{HashMap, HashSet};

use super::source::{self, Found, JsonFile, TextId};
use super::versions::{Patched, Versions};
use crate::base::diagnostic::Diagnostic;
use crate::base::parallel::lock;
use crate::ir::{self, Node, Resource};

/// Finds loaded files by name, and lowers each at most once.
#[derive(Debug, Default)]
pub(super) struct Importer {
    /// By [`key`]. Most runs import nothing, and never build it.
    by_name: OnceLock<HashMap<String, Vec<Arc<JsonFile>>>>,
    /// By the name in the references, and the text in each region.
    lowered: Mutex<BTreeMap<(String, Vec<TextId>), Import>>,
}

type Import = Result<Arc<Node>, Diagnostic>;

impl Importer {
    /// The texts that have been imported so far.
    pub fn imported(&self) -> HashSet<TextId> {
        lock(&self.lowered).keys().flat_map(|(_, texts)| texts).copied().collect()
    }

    /// Fills `resource.imports`. A file that is not loaded is left out, and references to it dangle.
    pub fn link(
        &self,
        resource: &mut Resource,
        own: &Versions,
        found: &Found,
        patched: &Patched,
    ) -> Result<(), Diagnostic> {
        let mut pending: Vec<_> = files_named(&resource.root).into_iter().map(|name| (name, own.clone())).collect();
        while let Some((name, importer)) = pending.pop() {
            // A schema that refers to itself by its type's usual file name needs no second copy.
            if resource.imports.contains_key(&name) || name == resource.type_name.file_name() {
                continue;
            }
            let Some(files) = importer.map(|region, file| self.nearest(found, &name, region, &file.origin)) else {
                continue;
            };
            let lower = || {
                let root = ir::lower_import(&name, patched.merge(&files)?.0);
                root.map(Arc::new).map_err(|error| files.diagnostic(error.message))
            };
            let kept = lock(&self.lowered).entry((name.clone(), files.text_ids())).or_insert_with(lower).clone();
            // Lowered again, so that the error names this type's own files, whichever thread came first.
            let root = kept.or_else(|_| lower())?;
            pending.extend(files_named(&root).into_iter().map(|name| (name, files.clone())));
            resource.imports.insert(name, root);
        }
        Ok(())
    }

    /// Of a region's files with this name, the one whose folder shares most with the importer's.
    fn nearest(&self, found: &Found, name: &str, region: Option<&str>, importer: &str) -> Option<Arc<JsonFile>> {
        let closeness = |file: &&Arc<JsonFile>| {
            let own_name = source::file_name(&file.origin);
            let folders: Vec<_> =
                file.origin[..file.origin.len() - own_name.len()].split_inclusive(['/', '\\']).collect();
            let shared =
                folders.iter().zip(importer.split_inclusive(['/', '\\'])).take_while(|(a, b)| **a == *b).count();
            (shared, shared == folders.len(), own_name == name)
        };
        let candidates = self.by_name.get_or_init(|| index(found)).get(&key(name))?.iter();
        candidates
            .filter(|file| file.region.is_none() || file.region.as_deref() == region)
            .max_by_key(closeness)
            .cloned()
    }
}

/// Every file answers to its own name, and a schema also to its type's usual one.
fn index(found: &Found) -> HashMap<String, Vec<Arc<JsonFile>>> {
    let mut by_name = HashMap::<_, Vec<_>>::default();
    let own_name = |file: &JsonFile| key(source::file_name(&file.origin));
    for schema in &found.schemas {
        for name in BTreeSet::from([own_name(&schema.file), schema.type_name.file_name()]) {
            by_name.entry(name).or_default().push(schema.file.clone());
        }
    }
    found.others.iter().for_each(|other| by_name.entry(own_name(&other.file)).or_default().push(other.file.clone()));
    by_name
}

/// A file's name, however it was saved.
fn key(file_name: &str) -> String {
    file_name.to_lowercase().trim_end_matches(".gz").to_owned()
}

/// The names of the files that a schema's references lead into.
fn files_named(root: &Node) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    root.walk(&mut |node| names.extend(node.reference.as_deref().and_then(ir::referenced_file).map(String::from)));
    names
}

/// Whether a schema has a `$ref` into a file other than its own, loaded or not.
pub(super) fn refers_to_other_files(resource: &Resource) -> bool {
    files_named(&resource.root).iter().any(|name| *name != resource.type_name.file_name())
}
