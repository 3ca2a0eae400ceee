//! `.cfnforge-record`: the list of the files that cfnforge has written into a folder, each with its checksum.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Checksum, stays_inside, unrecorded};
use crate::base::diagnostic::Diagnostic;
use crate::base::json_text;
use crate::commands::stored;

pub(super) const FILE: &str = ".cfnforge-record";

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FolderRecord {
    format_version: u32,
    /// The checksum of each file, by its path below the folder.
    files: BTreeMap<String, Checksum>,
    /// The new checksums of the files that a run is moving into place. If that run is killed, each of these files has
    /// either its old or its new text, and the next run accepts both.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    moving: BTreeMap<String, Checksum>,
}

impl Default for FolderRecord {
    fn default() -> Self {
        Self { format_version: FORMAT_VERSION, files: BTreeMap::new(), moving: BTreeMap::new() }
    }
}

impl FolderRecord {
    /// Reads a folder's record, and settles any moves that were cut short. For a folder without a record, it lists the
    /// files that are recognisably cfnforge's.
    pub fn of(folder: &Path) -> Result<Self, Diagnostic> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(Self::recognised_in(folder));
        }
        let advise = |error: Diagnostic| match error.hint {
            Some(_) => error,
            None => error.hint(
                "after a merge in git, run the same command with --force, which writes this file anew".to_owned(),
            ),
        };
        let mut record: Self = stored::read(&path, FORMAT_VERSION).map_err(advise)?;
        if let Some(name) = record.files.keys().chain(record.moving.keys()).find(|name| !stays_inside(name)) {
            return Err(advise(Diagnostic::in_file(path.display(), format!("lists `{name}`, which lies outside"))));
        }
        for (name, new) in std::mem::take(&mut record.moving) {
            if Checksum::of_file(&folder.join(&name)).is_ok_and(|present| present == new) {
                record.files.insert(name, new);
            }
        }
        Ok(record)
    }

    pub fn recognised_in(folder: &Path) -> Self {
        let with_checksum = |name: String| Checksum::of_file(&folder.join(&name)).ok().map(|sum| (name, sum));
        Self { files: unrecorded::our_files(folder).into_iter().filter_map(with_checksum).collect(), ..Self::default() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn checksum(&self, name: &str) -> Option<&Checksum> {
        self.files.get(name)
    }

    /// The record to store before the first of these files is moved into place.
    pub fn while_moving<'a>(&self, files: impl Iterator<Item = (&'a String, &'a Checksum)>) -> Self {
        Self { moving: files.map(|(name, checksum)| (name.clone(), checksum.clone())).collect(), ..self.clone() }
    }

    /// The record to store once a run has written and removed these files.
    pub fn after(&self, written: &BTreeMap<String, Checksum>, removed: &[&str]) -> Self {
        let mut record = self.clone();
        removed.iter().for_each(|name| _ = record.files.remove(*name));
        record.files.extend(written.clone());
        record
    }

    pub fn text(&self) -> String {
        json_text::pretty(self)
    }
}
