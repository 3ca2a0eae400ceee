//! The three sinks: memory, a folder, and a comparison with a folder.
//!
//! The last two share [`Changes`], which compares each text with the file that is already there as the text arrives,
//! and passes on only the files that differ. So an unchanged file is neither written nor held in memory.

mod folder;
mod history_guard;
mod lock;
mod output;
mod record;
mod staging;
mod stale;
mod unrecorded;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};

pub(super) use folder::{Folder, WritePolicy};
pub(super) use history_guard::Lineage;
pub(crate) use lock::FolderLock;
pub use output::Output;
pub(crate) use staging::replace_file;
pub(super) use stale::StaleCheck;
pub use stale::StaleFile;

use crate::base::checksum::{Checksum, Summer};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::sink::Sink;
use record::FolderRecord;

/// Receives the files that differ from the folder's current files, either to write them or to report them as stale.
pub(super) trait Destination: Send {
    type Writer: Write + Send;
    type Outcome;

    /// Gives the writer for the new text of the file at `path`.
    fn start(&mut self, path: &Path) -> io::Result<Self::Writer>;

    fn end(&mut self, path: &Path, text: Self::Writer) -> io::Result<()>;

    fn finish(self, emitted: &Emitted) -> Result<Self::Outcome>;
}

/// Everything that one run has emitted. Files are named by their path below `folder`.
pub(super) struct Emitted {
    folder: PathBuf,
    files: BTreeMap<String, Checksum>,
    /// The files that are missing from the folder, or differ from the file there.
    changed: BTreeSet<String>,
    /// The paths that were given to [`Sink::own`].
    owned: Vec<String>,
}

impl Emitted {
    /// The files that an earlier run wrote for one of this run's outputs, and that this run has not emitted.
    fn leftovers<'r>(&self, record: &'r FolderRecord) -> Vec<&'r str> {
        let is_owned = |name: &str| self.owned.iter().any(|owned| Path::new(name).starts_with(owned));
        let mut names = Vec::from_iter(record.names().filter(|name| is_owned(name) && !self.files.contains_key(*name)));
        if !names.is_empty() {
            // Through a symbolic link, a file that was just emitted can have a second name.
            let real_path = |name: &str| fs::canonicalize(self.folder.join(name)).ok();
            let current = BTreeSet::from_iter(self.files.keys().filter_map(|name| real_path(name)));
            names.retain(|name| real_path(name).is_none_or(|path| !current.contains(&path)));
        }
        names
    }
}

pub(super) struct Changes<D: Destination> {
    open: BTreeMap<String, Draft<D::Writer>>,
    emitted: Emitted,
    destination: D,
}

/// A file whose text is still arriving.
struct Draft<W> {
    path: PathBuf,
    /// The file that is in the folder. Its first `agreed` bytes equal the start of the new text.
    present: Option<File>,
    agreed: u64,
    /// Where the new text goes, once it is known to differ.
    changed: Option<W>,
    summer: Summer,
}

impl<D: Destination> Changes<D> {
    pub fn new(folder: &Path, destination: D) -> Self {
        let (files, changed, owned) = Default::default();
        let emitted = Emitted { folder: folder.to_owned(), files, changed, owned };
        Self { open: BTreeMap::new(), emitted, destination }
    }

    pub fn file_count(&self) -> usize {
        self.open.len() + self.emitted.files.len()
    }

    pub fn finish(mut self) -> Result<D::Outcome> {
        while let Some((name, draft)) = self.open.pop_first() {
            self.close(name, draft)?;
        }
        self.destination.finish(&self.emitted)
    }

    fn draft(&self, name: &str) -> Result<Draft<D::Writer>, Diagnostic> {
        if !stays_inside(name) {
            let folder = self.emitted.folder.display();
            return Err(Diagnostic::new(format!("refusing to write `{name}`, which lies outside {folder}")));
        }
        let path = self.emitted.folder.join(name);
        let present = path.is_file().then(|| File::open(&path).ok()).flatten();
        Ok(Draft { path, present, agreed: 0, changed: None, summer: Summer::default() })
    }

    fn close(&mut self, name: String, mut draft: Draft<D::Writer>) -> Result<()> {
        self.emitted.files.insert(name.clone(), draft.summer.checksum());
        let is_whole = |file: &File| file.metadata().is_ok_and(|metadata| metadata.len() == draft.agreed);
        if draft.changed.is_none() && draft.present.as_ref().is_some_and(is_whole) {
            return Ok(());
        }
        self.emitted.changed.insert(name);
        let ended = draft.writer(&mut self.destination).and_then(|text| self.destination.end(&draft.path, text));
        Ok(ended.map_err(unwritable(&draft.path))?)
    }
}

impl<D: Destination> Sink for Changes<D> {
    fn add(&mut self, name: &str, text: &str) -> Result<()> {
        let mut draft = self.draft(name)?;
        draft.push(text.as_bytes(), &mut self.destination).map_err(unwritable(&draft.path))?;
        self.close(name.to_owned(), draft)
    }

    fn append(&mut self, name: &str, text: &[u8]) -> Result<()> {
        if !self.open.contains_key(name) {
            self.open.insert(name.to_owned(), self.draft(name)?);
        }
        let draft = self.open.get_mut(name).expect("the draft was just opened");
        Ok(draft.push(text, &mut self.destination).map_err(unwritable(&draft.path))?)
    }

    fn own(&mut self, path: &str) {
        self.emitted.owned.push(path.to_owned());
    }
}

impl<W: Write> Draft<W> {
    fn push(&mut self, text: &[u8], destination: &mut impl Destination<Writer = W>) -> io::Result<()> {
        self.summer.add(text);
        if self.changed.is_none() && self.present.as_mut().is_some_and(|file| continues_with(file, text)) {
            self.agreed += text.len() as u64;
            return Ok(());
        }
        let writer = self.writer(destination)?;
        self.changed.insert(writer).write_all(text)
    }

    /// Returns the writer that holds the text so far. If there is no writer yet, starts a new writer and copies the
    /// first `agreed` bytes of the existing file to it.
    fn writer(&mut self, destination: &mut impl Destination<Writer = W>) -> io::Result<W> {
        let mut writer = self.changed.take().map_or_else(|| destination.start(&self.path), Ok)?;
        if let Some(mut file) = self.present.take() {
            file.rewind()?;
            io::copy(&mut file.take(self.agreed), &mut writer)?;
        }
        Ok(writer)
    }
}

/// Whether a path cannot lead out of the folder that it is joined to. Some file names come from users' files.
fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Whether the next bytes of a file are `text`.
fn continues_with(file: &mut File, text: &[u8]) -> bool {
    let mut next = vec![0; text.len()];
    file.read_exact(&mut next).is_ok() && next == text
}

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Diagnostic {
    move |error| Diagnostic::in_file(path.display(), format!("cannot be written: {error}"))
}
