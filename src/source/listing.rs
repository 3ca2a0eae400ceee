//! Finding the JSON files that a source holds, without reading them yet.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;
use zip::ZipArchive;

use super::{file, region};
use crate::diagnostic::Diagnostic;
use crate::limits;

type Archive = ZipArchive<Cursor<Arc<[u8]>>>;

/// A file on disk or in a zip.
pub(super) struct Entry {
    /// The path as messages show it.
    pub origin: String,
    pub region: Option<String>,
    /// Whether the user named this very file, rather than a folder or zip that holds it.
    pub is_named: bool,
    storage: Storage,
}

enum Storage {
    Disk(PathBuf),
    /// A pipe, which can be read only once.
    Memory(Vec<u8>),
    Zip(Archive, usize),
}

impl Entry {
    pub fn file_name(&self) -> &str {
        file_name(&self.origin)
    }

    /// The bytes as they are stored, so for a member of a zip still packed. Equal bytes mean equal content.
    pub fn stored_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        match &self.storage {
            Storage::Disk(path) => file::read_bytes(path, limits::DOCUMENT_BYTES),
            Storage::Memory(bytes) => file::read_to_limit(&self.origin, &bytes[..], 0, limits::DOCUMENT_BYTES),
            Storage::Zip(archive, index) => {
                let mut archive = archive.clone();
                let member = archive.by_index_raw(*index).map_err(|error| bad_zip(&self.origin, &error))?;
                let size = member.compressed_size();
                file::read_to_limit(&self.origin, member, size, limits::DOCUMENT_BYTES)
            }
        }
    }

    /// The text, given the result of [`stored_bytes`](Self::stored_bytes).
    pub fn text(&self, stored: &[u8]) -> Result<String, Diagnostic> {
        let bytes = match &self.storage {
            Storage::Disk(_) | Storage::Memory(_) => stored.to_vec(),
            Storage::Zip(archive, index) => {
                let mut archive = archive.clone();
                let member = archive.by_index(*index).map_err(|error| bad_zip(&self.origin, &error))?;
                // The limit on the whole zip rests on the declared sizes, so a member is held to its own.
                let size = member.size();
                let bytes = file::read_to_limit(&self.origin, member, size, limits::DOCUMENT_BYTES)?;
                if bytes.len() as u64 > size {
                    return Err(bad_zip(&self.origin, &"it unpacks to more than its declared size"));
                }
                bytes
            }
        };
        file::decode(&self.origin, bytes, limits::DOCUMENT_BYTES)
    }
}

pub(crate) fn file_name(origin: &str) -> &str {
    origin.rsplit(['/', '\\']).next().unwrap_or(origin)
}

/// The entries of one source, sorted by path.
pub(super) fn list(source: &Path, errors: &mut Vec<Diagnostic>) -> Vec<Entry> {
    let mut entries = Vec::new();
    let absolute = std::path::absolute(source).unwrap_or_else(|_| source.to_owned());
    let own_name = absolute.file_name().unwrap_or_default().to_string_lossy();
    let walk = WalkDir::new(source).follow_links(true).sort_by_file_name().into_iter();
    for found in walk.filter_entry(|found| found.depth() == 0 || !is_litter(&found.file_name().to_string_lossy())) {
        let added = found.map_err(walk_error).and_then(|found| {
            let below = found.path().strip_prefix(source).unwrap_or(found.path()).to_string_lossy();
            let region = region::innermost([&*own_name].into_iter().chain(below.split(['/', '\\'])));
            add(&mut entries, &found, region)
        });
        errors.extend(added.err());
    }
    entries
}

fn add(entries: &mut Vec<Entry>, found: &walkdir::DirEntry, region: Option<String>) -> Result<(), Diagnostic> {
    let (origin, is_named) = (found.path().display().to_string(), found.depth() == 0);
    if found.file_type().is_dir() || !(is_named || found.file_type().is_file()) {
        return Ok(());
    }
    if is_json(&origin) && found.file_type().is_file() {
        entries.push(Entry { origin, region, is_named, storage: Storage::Disk(found.path().to_owned()) });
    } else if is_named || has_suffix(&origin, ".zip") {
        let bytes = file::read_bytes(found.path(), limits::ZIP_BYTES)?;
        if bytes.starts_with(b"PK") || has_suffix(&origin, ".zip") {
            return add_members(entries, &origin, bytes, region);
        }
        entries.push(Entry { origin, region, is_named, storage: Storage::Memory(bytes) });
    }
    Ok(())
}

fn add_members(entries: &mut Vec<Entry>, zip: &str, bytes: Vec<u8>, region: Option<String>) -> Result<(), Diagnostic> {
    let archive = ZipArchive::new(Cursor::new(Arc::<[u8]>::from(bytes))).map_err(|error| bad_zip(zip, &error))?;
    let (mut members, mut unpacked, mut reader) = (Vec::new(), 0u64, archive.clone());
    for index in 0..archive.len() {
        let member = reader.by_index_raw(index).map_err(|error| bad_zip(zip, &error))?;
        let name = String::from_utf8_lossy(member.name_raw()).replace('\\', "/");
        if is_json(&name) && !name.split('/').any(is_litter) {
            unpacked = unpacked.saturating_add(member.size());
            members.push((name, index));
        }
    }
    if unpacked > limits::ZIP_BYTES {
        let limit = limits::mebibytes(limits::ZIP_BYTES);
        return Err(Diagnostic::in_file(zip, format!("unpacks to more than the limit of {limit}")));
    }
    members.sort();
    entries.extend(members.into_iter().map(|(name, index)| Entry {
        origin: format!("{zip}/{name}"),
        region: region::innermost(name.split('/')).or_else(|| region.clone()),
        is_named: false,
        storage: Storage::Zip(archive.clone(), index),
    }));
    Ok(())
}

/// Hidden files, and what macOS adds to a zip.
fn is_litter(name: &str) -> bool {
    name == "__MACOSX" || (name.starts_with('.') && name != "." && name != "..")
}

fn is_json(name: &str) -> bool {
    has_suffix(name, ".json") || has_suffix(name, ".json.gz")
}

fn has_suffix(name: &str, suffix: &str) -> bool {
    name.as_bytes()[name.len().saturating_sub(suffix.len())..].eq_ignore_ascii_case(suffix.as_bytes())
}

fn bad_zip(name: &str, cause: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::in_file(name, format!("is not a readable zip: {cause}"))
}

fn walk_error(error: walkdir::Error) -> Diagnostic {
    let name = error.path().unwrap_or(Path::new("")).display().to_string();
    match error.io_error() {
        Some(cause) => file::unreadable(&name, cause),
        None => Diagnostic::in_file(name, "is a link to a folder that holds it"),
    }
}
