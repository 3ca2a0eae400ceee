//! Skips the unwanted types of a registry dump: a source with hundreds of files named like `aws-s3-bucket.json`.
//!
//! A name only marks a file as part of the dump. The type that the file describes is always taken from its content.

use std::collections::BTreeSet;

use super::document::{FileContent, FileKind, stated_type};
use super::listing::ListedFile;
use crate::ir::TypeName;

/// A source counts as a dump from this many files on. Reading all the files of a smaller source costs little.
const SMALLEST_DUMP: usize = 200;

/// Decides which files of a dump to leave out.
pub(super) struct Dump<'a> {
    wanted: &'a BTreeSet<TypeName>,
    /// The usual file names of the wanted types.
    file_names: BTreeSet<String>,
}

impl<'a> Dump<'a> {
    /// Returns `None` if the files are not a dump.
    pub fn of(entries: &[ListedFile], wanted: &'a BTreeSet<TypeName>) -> Option<Self> {
        entries.iter().filter(|entry| has_dump_name(entry)).nth(SMALLEST_DUMP - 1)?;
        Some(Self { wanted, file_names: wanted.iter().map(TypeName::file_name).collect() })
    }

    /// Whether the start of a file already shows that it describes no wanted type, so that the rest need not be
    /// unpacked. Nine in ten of AWS's files begin with their `typeName`.
    pub fn starts_unwanted(&self, entry: &ListedFile) -> bool {
        self.may_leave_out(entry) && entry.find_in_start(stated_type).is_some_and(|name| !self.wanted.contains(&name))
    }

    /// Whether a file that has been read in full describes no wanted type.
    pub fn is_unwanted(&self, entry: &ListedFile, FileContent { kind, text, alias }: &FileContent) -> bool {
        let is_wanted = match kind {
            FileKind::Schema(name) => {
                self.wanted.contains(name) || alias.as_ref().is_some_and(|(alias, _)| self.wanted.contains(alias))
            }
            FileKind::Other(_) => false,
            // A damaged file must be reported if it may have been meant to replace a wanted type.
            FileKind::Faulty(..) => text.is_empty() || self.wanted.iter().any(|name| text.contains(&**name)),
        };
        self.may_leave_out(entry) && !is_wanted
    }

    fn may_leave_out(&self, entry: &ListedFile) -> bool {
        has_dump_name(entry) && !self.file_names.contains(entry.file_name())
    }
}

fn has_dump_name(entry: &ListedFile) -> bool {
    let name = entry.file_name();
    name.starts_with("aws-")
        && name.ends_with(".json")
        && name.bytes().filter(|&byte| byte == b'-').count() == 2
        && !name.bytes().any(|byte| byte.is_ascii_uppercase())
}
