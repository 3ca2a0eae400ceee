//! Writes into an output folder without losing any of the user's files or edits.
//!
//! A file is replaced or removed only if cfnforge wrote it and nobody has edited it since. Inputs are never
//! overwritten, and the folder's history is kept. If any file fails these checks, nothing is written.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::history_guard::{self, Lineage};
use super::record::{self, FolderRecord};
use super::staging::{Move, Staging};
use super::{Checksum, Destination, Emitted, FolderLock};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::text;
use crate::commands::inputs::InputFiles;
use crate::emit::MODEL_FILE;

const BUFFER_BYTES: usize = 256 << 10;

/// The most conflicting files that an error lists by name.
const MOST_NAMED: usize = 20;

/// What a run may and may not do to the files that are already in its folder.
#[derive(Debug, Clone, Default)]
pub(in crate::commands) struct WritePolicy {
    /// Whether users' files and the folder's history may be replaced. The inputs may not be, even then.
    pub force: bool,
    pub inputs: InputFiles,
    pub lineage: Lineage,
}

pub(in crate::commands) struct Folder<'a> {
    policy: &'a WritePolicy,
    staging: Staging,
    /// The planned replacements, keyed by the path of the file to replace.
    replacements: BTreeMap<PathBuf, Move>,
}

impl<'a> Folder<'a> {
    pub fn new(lock: &'a FolderLock, policy: &'a WritePolicy) -> Result<Self> {
        Ok(Self { policy, staging: Staging::new(lock.folder())?, replacements: BTreeMap::new() })
    }

    /// Lists the file moves of this run. Their order lets the next run recover, at whatever point this run is killed.
    ///
    /// First the new checksums are added to `.cfnforge-record`. Then `model.json` is moved, since no other file carries
    /// a release's history. The old checksums are removed from the record only when every file is in place.
    fn moves(&mut self, emitted: &Emitted, record: &FolderRecord, removed: &[&str]) -> Result<Vec<Move>> {
        let (folder, mut moves) = (&emitted.folder, Vec::new());
        let record_path = folder.join(record::FILE);
        let settled = record.after(&emitted.files, removed).text();
        if !emitted.changed.is_empty() {
            let moving = record.while_moving(emitted.files.iter().filter(|(name, _)| emitted.changed.contains(*name)));
            moves.push(self.staging.stage_text(&record_path, &moving.text())?);
        }
        moves.extend(self.replacements.remove(&folder.join(MODEL_FILE)));
        moves.extend(std::mem::take(&mut self.replacements).into_values());
        let removals = removed.iter().map(|name| folder.join(name)).filter(|path| !path.is_dir());
        moves.extend(removals.map(|path| self.staging.stage_removal(path)));
        if !moves.is_empty() || Checksum::of_file(&record_path).ok() != Some(Checksum::of_text(&settled)) {
            moves.push(self.staging.stage_text(&record_path, &settled)?);
        }
        Ok(moves)
    }
}

impl Destination for Folder<'_> {
    type Writer = BufWriter<File>;
    type Outcome = ();

    fn start(&mut self, path: &Path) -> io::Result<Self::Writer> {
        let (replacement, file) = self.staging.stage(path)?;
        self.replacements.insert(path.to_owned(), replacement);
        Ok(BufWriter::with_capacity(BUFFER_BYTES, file))
    }

    fn end(&mut self, _: &Path, mut text: Self::Writer) -> io::Result<()> {
        text.flush()
    }

    fn finish(mut self, emitted: &Emitted) -> Result<()> {
        let (folder, WritePolicy { force, inputs, lineage }) = (&emitted.folder, self.policy);
        let record = match FolderRecord::of(folder) {
            Err(_) if *force => FolderRecord::recognised_in(folder),
            outcome => outcome?,
        };
        let mut removed = emitted.leftovers(&record);
        let names = emitted.files.keys().map(String::as_str).chain(removed.iter().copied());
        inputs.refuse_to_replace(names.map(|name| folder.join(name)))?;
        if !force {
            let model = self.replacements.get(&folder.join(MODEL_FILE)).map(|model| self.staging.waiting_file(model));
            let of_history = history_guard::check(emitted, &removed, lineage, model.as_deref());
            Error::both(refuse_users_files(emitted, &record, &removed), of_history)?;
        } else if history_guard::is_left_behind(emitted) {
            removed.push(MODEL_FILE);
        }

        let moves = self.moves(emitted, &record, &removed)?;
        self.staging.commit(&moves)
    }
}

/// Fails if the run would replace or remove a file that cfnforge did not write, or that was edited since.
fn refuse_users_files(emitted: &Emitted, record: &FolderRecord, removed: &[&str]) -> Result<()> {
    let obstacle = |name: &str| {
        let path = emitted.folder.join(name);
        let (new, recorded) = (emitted.files.get(name), record.checksum(name));
        let is_ours = |present: Checksum| [new, recorded].contains(&Some(&present));
        if !path.is_file() || Checksum::of_file(&path).is_ok_and(is_ours) {
            return None;
        }
        let cause = match recorded {
            Some(_) => "has been edited since cfnforge wrote it",
            None => "is not a file that cfnforge is known to have written",
        };
        let fate = if new.is_some() { "replaced" } else { "removed" };
        Some(Diagnostic::in_file(path.display(), format!("{cause}, and would be {fate}")))
    };
    let names = emitted.changed.iter().map(String::as_str).chain(removed.iter().copied());
    let mut obstacles = Vec::from_iter(names.filter_map(obstacle));
    obstacles.sort();
    let unnamed = obstacles.len().saturating_sub(MOST_NAMED);
    obstacles.truncate(MOST_NAMED);
    if let Some(last) = obstacles.last_mut() {
        if unnamed > 0 {
            last.message += &format!("; so would {} more", text::thousands(unnamed));
        }
        last.hint =
            Some("nothing was written; choose another folder, or save what you need and pass --force".to_owned());
    }
    Error::unless_empty(obstacles)
}
