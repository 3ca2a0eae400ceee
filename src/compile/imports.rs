//! Giving each resource the other files that its references reach.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::ir::{self, Node, Resource};
use crate::registry;
use crate::source::{self, JsonFile};

/// Finds loaded files by name, and lowers each at most once.
pub(super) struct Importer<'a> {
    by_name: BTreeMap<String, Vec<&'a JsonFile>>,
    lowered: BTreeMap<(&'a str, String), Arc<Node>>,
}

impl<'a> Importer<'a> {
    /// Each file comes with a name that it answers to. A schema has its own and its type's usual one.
    pub fn new(files: impl Iterator<Item = (String, &'a JsonFile)>) -> Self {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        files.for_each(|(name, file)| by_name.entry(name).or_default().push(file));
        Self { by_name, lowered: BTreeMap::new() }
    }

    pub fn is_imported(&self, file: &JsonFile) -> bool {
        self.lowered.keys().any(|(origin, _)| *origin == file.origin)
    }

    /// Fills `resource.imports`. A file that is not loaded is left out, and references to it dangle.
    pub fn link(&mut self, resource: &mut Resource, origin: &str, named: BTreeSet<String>) -> Result<(), Diagnostic> {
        let mut pending: Vec<_> = named.into_iter().map(|name| (name, origin)).collect();
        while let Some((name, importer)) = pending.pop() {
            let Some(file) = self.nearest(&name, importer).filter(|_| !resource.imports.contains_key(&name)) else {
                continue;
            };
            let key = (file.origin.as_str(), name.clone());
            let root = match self.lowered.get(&key) {
                Some(root) => root.clone(),
                None => Arc::new(
                    registry::lower_import(&name, file.parse()?)
                        .map_err(|error| Diagnostic::in_file(&file.origin, error.message))?,
                ),
            };
            pending.extend(files_named(&root).into_iter().map(|name| (name, file.origin.as_str())));
            self.lowered.insert(key, root.clone());
            resource.imports.insert(name, root);
        }
        Ok(())
    }

    /// Of the files with this name, the one whose folder shares most with the importer's.
    fn nearest(&self, name: &str, importer: &str) -> Option<&'a JsonFile> {
        let closeness = |file: &&JsonFile| {
            let folder = &file.origin[..file.origin.len() - source::file_name(&file.origin).len()];
            let shared = folder.bytes().zip(importer.bytes()).take_while(|(a, b)| a == b).count();
            (shared, shared == folder.len())
        };
        self.by_name.get(name)?.iter().copied().max_by_key(closeness)
    }
}

/// The names of the files that a schema's references lead into.
pub(super) fn files_named(root: &Node) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    root.walk(&mut |node| names.extend(node.reference.as_deref().and_then(ir::referenced_file).map(String::from)));
    names
}
