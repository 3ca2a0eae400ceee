//! The files that a command has read, which it must never write over.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Error, Result};

/// A set of input files. Paths are canonical, so `./a.json` and a symbolic link to that file both match `a.json`.
#[derive(Debug, Clone, Default)]
pub(crate) struct InputFiles(BTreeSet<PathBuf>);

impl InputFiles {
    /// Adds each path that exists on disk, and skips the others.
    pub fn add(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.0.extend(paths.into_iter().filter(|path| path.as_ref().is_file()).flat_map(fs::canonicalize));
    }

    /// Fails if any of the `outputs` is an input file. The error names every such file.
    pub fn refuse_to_replace(&self, outputs: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let is_input =
            |path: &PathBuf| path.exists() && fs::canonicalize(path).is_ok_and(|real| self.0.contains(&real));
        let refusal = |path: PathBuf| {
            Diagnostic::in_file(path.display(), "is an input of this command, and its output would replace it")
                .hint("nothing was written; choose another place with -o".to_owned())
        };
        Error::unless_empty(outputs.into_iter().filter(is_input).map(refusal).collect())
    }
}
