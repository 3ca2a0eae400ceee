//! The three sinks: memory, a folder, and a comparison with a folder.
//!
//! The last two share [`Changes`], which follows each text along the file that is there, and passes on only those that
//! differ. So an unchanged file is neither written nor held.

mod output;
mod staging;
mod stale;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

pub use output::Output;
pub(super) use staging::Staging;
pub(super) use stale::Comparison;
pub use stale::StaleFile;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::sink::Sink;

/// What becomes of the files that are not as they should be.
pub(super) trait Destination: Send {
    type Writer: Write + Send;
    type Outcome;

    /// Where the new text of the file at `path` is to go.
    fn start(&mut self, path: &Path) -> io::Result<Self::Writer>;

    fn end(&mut self, path: &Path, text: Self::Writer) -> io::Result<()>;

    /// `leftovers` are the files that an earlier run wrote and this one does not.
    fn finish(self, leftovers: Vec<PathBuf>) -> Result<Self::Outcome>;
}

pub(super) struct Changes<D: Destination> {
    folder: PathBuf,
    open: BTreeMap<String, Draft<D::Writer>>,
    closed: BTreeSet<String>,
    owned: Vec<(String, &'static str)>,
    destination: D,
}

/// A file whose text is still coming.
struct Draft<W> {
    path: PathBuf,
    /// The file that is there, whose first `agreed` bytes are the text so far, or were until `changed` began.
    present: Option<File>,
    agreed: u64,
    changed: Option<W>,
}

impl<D: Destination> Changes<D> {
    pub fn new(folder: &Path, destination: D) -> Self {
        Self {
            folder: folder.to_owned(),
            open: BTreeMap::new(),
            closed: BTreeSet::new(),
            owned: Vec::new(),
            destination,
        }
    }

    pub fn file_count(&self) -> usize {
        self.open.len() + self.closed.len()
    }

    pub fn finish(mut self) -> Result<D::Outcome> {
        while let Some((name, draft)) = self.open.pop_first() {
            self.close(name, draft)?;
        }
        let leftovers = self.leftovers();
        self.destination.finish(leftovers)
    }

    fn leftovers(&self) -> Vec<PathBuf> {
        let mut found = BTreeMap::new();
        for (owned, marker) in &self.owned {
            // A link may lead to anything, another build included. Behind one, only the folders written to are ours.
            let written = self.closed.iter().filter_map(|name| Path::new(name).parent());
            let is_linked = |folder: &&Path| {
                folder.ancestors().take_while(|it| it.starts_with(owned)).any(|it| self.folder.join(it).is_symlink())
            };
            let linked = BTreeSet::from_iter(written).into_iter().filter(is_linked);
            let walks = linked.map(|folder| WalkDir::new(self.folder.join(folder)).max_depth(1));
            for entry in walks.chain([WalkDir::new(self.folder.join(owned))]).flatten().flatten() {
                let name = entry.path().strip_prefix(&self.folder).unwrap_or(entry.path()).to_string_lossy();
                let is_ours =
                    || File::open(entry.path()).is_ok_and(|mut file| goes_on_with(&mut file, marker.as_bytes()));
                if entry.file_type().is_file() && !self.closed.contains(&name.replace('\\', "/")) && is_ours() {
                    found.extend(fs::canonicalize(entry.path()).map(|real| (real, entry.into_path())));
                }
            }
        }
        if !found.is_empty() {
            // Through a link, a file that was just written can have a second name.
            self.closed
                .iter()
                .flat_map(|name| fs::canonicalize(self.folder.join(name)))
                .for_each(|real| _ = found.remove(&real));
        }
        found.into_values().collect()
    }

    fn draft(&self, name: &str) -> Result<Draft<D::Writer>, Diagnostic> {
        // Some names come from users' files, so none is trusted to stay inside the folder.
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            let folder = self.folder.display();
            return Err(Diagnostic::new(format!("refusing to write `{name}`, which lies outside {folder}")));
        }
        let path = self.folder.join(name);
        let present = path.is_file().then(|| File::open(&path).ok()).flatten();
        Ok(Draft { path, present, agreed: 0, changed: None })
    }

    fn close(&mut self, name: String, mut draft: Draft<D::Writer>) -> Result<()> {
        self.closed.insert(name);
        let is_whole = |file: &File| file.metadata().is_ok_and(|metadata| metadata.len() == draft.agreed);
        if draft.changed.is_none() && draft.present.as_ref().is_some_and(is_whole) {
            return Ok(());
        }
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
        let draft = self.open.get_mut(name).expect("it was just opened");
        Ok(draft.push(text, &mut self.destination).map_err(unwritable(&draft.path))?)
    }

    fn own(&mut self, path: &str, marker: &'static str) {
        self.owned.push((path.to_owned(), marker));
    }
}

impl<W: Write> Draft<W> {
    fn push(&mut self, text: &[u8], destination: &mut impl Destination<Writer = W>) -> io::Result<()> {
        if self.changed.is_none() && self.present.as_mut().is_some_and(|file| goes_on_with(file, text)) {
            self.agreed += text.len() as u64;
            return Ok(());
        }
        let writer = self.writer(destination)?;
        self.changed.insert(writer).write_all(text)
    }

    /// Takes the writer that has the text so far, starting one if need be.
    fn writer(&mut self, destination: &mut impl Destination<Writer = W>) -> io::Result<W> {
        let mut writer = self.changed.take().map_or_else(|| destination.start(&self.path), Ok)?;
        if let Some(mut file) = self.present.take() {
            file.rewind()?;
            io::copy(&mut file.take(self.agreed), &mut writer)?;
        }
        Ok(writer)
    }
}

/// Reads only as much as `text` has.
fn goes_on_with(file: &mut File, text: &[u8]) -> bool {
    let mut next = vec![0; text.len()];
    file.read_exact(&mut next).is_ok() && next == text
}

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Diagnostic {
    move |error| Diagnostic::in_file(path.display(), format!("cannot be written: {error}"))
}
