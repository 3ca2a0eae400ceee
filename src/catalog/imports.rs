//! Resolves a `$ref` into another file, such as `common.json#/definitions/Size`. The other file is patched and merged
//! across regions like any schema, and attached to the resource that refers to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::{HashMap, HashSet};

use super::source::{self, FoundFiles, JsonFile, TextId};
use super::versions::{Patched, Versions};
use crate::base::diagnostic::Diagnostic;
use crate::base::parallel::lock;
use crate::base::tree::Tree;
use crate::ir::{self, Node, Resource};

/// Finds the loaded file that a reference names, and lowers each such file at most once.
#[derive(Debug, Default)]
pub(super) struct Importer {
    /// The loaded files by the [`key`] of their name. The map is built on first use, since most runs import nothing.
    by_name: OnceLock<HashMap<String, Vec<Arc<JsonFile>>>>,
    /// The files lowered so far, by the file name that references use and the file's text in each region.
    lowered: Mutex<BTreeMap<(String, Vec<TextId>), Import>>,
}

type Import = Result<Arc<Node>, Diagnostic>;

impl Importer {
    /// Identifies the files that have been imported so far.
    pub fn imported(&self) -> HashSet<TextId> {
        lock(&self.lowered).keys().flat_map(|(_, texts)| texts).copied().collect()
    }

    /// Fills `resource.imports`. A file that is not loaded is left out, and references to it dangle.
    pub fn link(
        &self,
        resource: &mut Resource,
        own: &Versions,
        found: &FoundFiles,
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
            // A cached error may name another type's files, depending on which thread came first. Lowering again gives
            // an error that names this type's files.
            let root = kept.or_else(|_| lower())?;
            pending.extend(files_named(&root).into_iter().map(|name| (name, files.clone())));
            resource.imports.insert(name, root);
        }
        Ok(())
    }

    /// Among the region's files that have this name, finds the one whose folder is closest to the `importer` path.
    fn nearest(&self, found: &FoundFiles, name: &str, region: Option<&str>, importer: &str) -> Option<Arc<JsonFile>> {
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

/// Indexes every file under its own name, and a schema also under its type's usual file name, such as
/// `aws-s3-bucket.json`.
fn index(found: &FoundFiles) -> HashMap<String, Vec<Arc<JsonFile>>> {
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

/// Normalises a file name, so that its case and a `.gz` suffix do not matter.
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

/// Whether a file is valid JSON without a `$ref` into any file. `diff` asks this of every unchanged file, so it is told
/// without the cost of lowering.
pub(super) fn stands_alone(file: &JsonFile) -> bool {
    fn names_a_file(tree: &Tree<'_>) -> bool {
        match tree {
            Tree::Object(entries) => entries.iter().any(|(key, member)| {
                (key == "$ref" && member.as_str().and_then(ir::referenced_file).is_some()) || names_a_file(member)
            }),
            Tree::Array(items) => items.iter().any(names_a_file),
            Tree::Null | Tree::Bool(_) | Tree::Number(_) | Tree::String(_) => false,
        }
    }
    file.tree().is_ok_and(|tree| !names_a_file(&tree))
}
