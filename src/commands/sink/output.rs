//! Holds a command's output files in memory until the caller writes or compares them.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Changes, Destination, Folder, FolderLock, StaleCheck, StaleFile, WritePolicy};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::sink::{File, Sink};
use crate::commands::inputs::InputFiles;
use crate::ir::loss::Loss;

/// The result of a command that writes files.
#[derive(Debug, Default)]
pub struct Output {
    files: BTreeMap<String, String>,
    /// The paths that were given to [`Sink::own`].
    owned: Vec<String>,
    pub(in crate::commands) policy: WritePolicy,
    pub(crate) losses: Vec<Loss>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Output {
    /// Each file's path below the output folder, with `/` between its parts, and its content. Sorted by path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, content)| (path.as_str(), content.as_str()))
    }

    /// The content of one file.
    pub fn file(&self, path: &str) -> Option<&str> {
        self.files.get(path).map(String::as_str)
    }

    /// What the outputs could not state, sorted by type and pointer.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    /// What the user should know about the input.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Writes the files below `folder`. They are written to a staging folder first and then moved into place, so a
    /// failure leaves the earlier output as it was. An unchanged file is not touched, so it triggers no rebuild. A
    /// replaced file keeps its permissions. If a path is a symbolic link, the link's target is written.
    ///
    /// The folder gets a `.cfnforge-record`, by which a later call knows which files it may replace or remove.
    ///
    /// # Errors
    /// Fails if the folder or a file cannot be written. Also fails, before writing anything, if the call would replace
    /// an input, a file that cfnforge did not write, a file that was edited since, or the history of a compatible
    /// release.
    pub fn write_to(&self, folder: impl AsRef<Path>) -> Result<()> {
        let lock = FolderLock::acquire(folder.as_ref(), || ())?;
        self.send(folder.as_ref(), Folder::new(&lock, &self.policy)?)
    }

    /// Sets whether [`write_to`](Self::write_to) may replace users' files and a folder's history, as `--force` does.
    pub fn set_force(&mut self, force: bool) {
        self.policy.force = force;
    }

    pub(crate) fn inputs_mut(&mut self) -> &mut InputFiles {
        &mut self.policy.inputs
    }

    /// The files below `folder` that [`write_to`](Self::write_to) would change, add or remove. A checkout that only
    /// has other line ends or a byte-order mark is not stale.
    pub fn stale_in(&self, folder: impl AsRef<Path>) -> Vec<StaleFile> {
        let unread = |problem: &Diagnostic| StaleFile { problem: problem.clone(), excerpt: Vec::new() };
        let compared = self.send(folder.as_ref(), StaleCheck::default());
        compared.unwrap_or_else(|error| error.diagnostics().iter().map(unread).collect())
    }

    pub(crate) fn extend(&mut self, files: impl IntoIterator<Item = File>) {
        self.files.extend(files);
    }

    fn send<D: Destination>(&self, folder: &Path, destination: D) -> Result<D::Outcome> {
        let mut sink = Changes::new(folder, destination);
        self.owned.iter().for_each(|path| sink.own(path));
        self.files().try_for_each(|(path, text)| sink.add(path, text))?;
        sink.finish()
    }
}

impl Sink for Output {
    fn add(&mut self, path: &str, text: &str) -> Result<()> {
        self.files.insert(path.to_owned(), text.to_owned());
        Ok(())
    }

    fn append(&mut self, path: &str, text: &[u8]) -> Result<()> {
        self.files.entry(path.to_owned()).or_default().push_str(str::from_utf8(text).expect("emitters write UTF-8"));
        Ok(())
    }

    fn own(&mut self, path: &str) {
        self.owned.push(path.to_owned());
    }
}
