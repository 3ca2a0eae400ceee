//! Lists the JSON files in a source, without reading them yet.

use std::borrow::Cow;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::{file, region};
use crate::base::diagnostic::Diagnostic;
use crate::base::{limits, text};

/// A file on disk or in a zip.
pub(super) struct ListedFile {
    /// The path as messages show it.
    pub origin: String,
    pub region: Option<Arc<str>>,
    /// A folder or zip name in the path that may mislead about regions, such as `US_EAST_1` or `my-app-2`.
    pub doubtful_name: Option<String>,
    /// Whether the user named this very file, rather than a folder or zip that holds it.
    pub is_named: bool,
    storage: Storage,
}

enum Storage {
    Disk(PathBuf),
    /// Bytes that are already in memory: a download, or a file that the user named and that may be a pipe, which can be
    /// read only once.
    Memory(Bytes),
    Zip(ZipArchive<Cursor<Bytes>>, usize),
}

impl ListedFile {
    /// `names` are the names of the folders and zips on the way to the file, which may state its region.
    fn new<'a>(origin: String, names: impl Iterator<Item = &'a str> + Clone, is_named: bool, storage: Storage) -> Self {
        Self {
            origin,
            region: region::innermost(names.clone()),
            doubtful_name: region::doubtful(names),
            is_named,
            storage,
        }
    }

    /// A zip that has just been downloaded, for one region or else for all.
    pub fn downloaded(origin: &str, bytes: Bytes, region: Option<&str>) -> Self {
        Self::new(origin.to_owned(), region.into_iter(), true, Storage::Memory(bytes))
    }

    pub fn file_name(&self) -> &str {
        file_name(&self.origin)
    }

    pub fn is_zip(&self) -> bool {
        has_suffix(&self.origin, ".zip") || matches!(&self.storage, Storage::Memory(bytes) if bytes.starts_with(b"PK"))
    }

    /// Reads the bytes as they are stored, so a zip's member stays compressed. Files with equal stored bytes have equal
    /// content.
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

    /// Calls `find` on longer and longer prefixes of the file until it returns something. Only that much of the file is
    /// unpacked. Returns `None` if the file cannot be read.
    pub fn find_in_start<T>(&self, find: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
        const STEPS: [u64; 5] = [128, 512, 2 << 10, 8 << 10, 32 << 10];
        let search = |file: &mut dyn Read| {
            let mut start = Vec::new();
            STEPS.into_iter().find_map(|step| {
                start.reserve(step as usize);
                let added = file.take(step).read_to_end(&mut start).ok()?;
                if added == 0 { None } else { find(&start) }
            })
        };
        match &self.storage {
            Storage::Disk(path) => search(&mut std::fs::File::open(path).ok()?),
            Storage::Memory(bytes) => search(&mut &bytes[..]),
            Storage::Zip(archive, index) => search(&mut archive.clone().by_index(*index).ok()?),
        }
    }

    /// Reads, unpacks and decodes the whole file.
    pub fn text(&self) -> Result<Arc<str>, Diagnostic> {
        file::decode_counted(
            &self.origin,
            &self.unpacked(&self.stored_bytes()?, &|_| ())?,
            limits::DOCUMENT_BYTES,
            &|_| (),
        )
    }

    /// Unpacks the result of [`stored_bytes`](Self::stored_bytes). `count` is told how many bytes each read gives.
    pub fn unpacked<'a>(&self, stored: &'a [u8], count: &dyn Fn(usize)) -> Result<Cow<'a, [u8]>, Diagnostic> {
        match &self.storage {
            Storage::Disk(_) | Storage::Memory(_) => Ok(stored.into()),
            Storage::Zip(archive, index) => {
                let mut archive = archive.clone();
                let member = archive.by_index(*index).map_err(|error| bad_zip(&self.origin, &error))?;
                let size = member.size();
                file::read_to_limit(&self.origin, file::Counted(member, count), size, limits::DOCUMENT_BYTES)
                    .map(Cow::from)
            }
        }
    }

    /// The JSON files and zips in this zip, sorted by path.
    pub fn members(&self) -> Result<Vec<Self>, Diagnostic> {
        let zip = &self.origin;
        let bytes = match &self.storage {
            Storage::Disk(path) => file::read_bytes(path, limits::ZIP_BYTES)?.into(),
            Storage::Memory(bytes) => bytes.clone(),
            Storage::Zip(..) => return Err(bad_zip(zip, &"it is inside another zip")),
        };
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| bad_zip(zip, &error))?;
        if archive.len() > limits::FILES {
            return Err(too_many_files(zip));
        }
        if archive.has_duplicate_names() {
            return Err(bad_zip(zip, &"it holds two files of the same name, of which one would be lost"));
        }
        let (mut members, mut unpacked) = (Vec::new(), 0u64);
        for index in 0..archive.len() {
            let member = archive.by_index_data(index).map_err(|error| bad_zip(zip, &error))?;
            let name = String::from_utf8_lossy(member.name_raw()).replace('\\', "/");
            if is_of_interest(&name) && !name.split('/').any(is_litter) {
                unpacked = unpacked.saturating_add(member.size().max(member.compressed_size()));
                members.push((name, index));
            }
        }
        if unpacked > limits::UNPACKED_BYTES {
            let limit = limits::mebibytes(limits::UNPACKED_BYTES);
            return Err(Diagnostic::in_file(zip, format!("unpacks to more than the limit of {limit}")));
        }
        members.sort();
        let entry = |(name, index): (String, usize)| {
            let member =
                Self::new([zip, "/", &name].concat(), name.split('/'), false, Storage::Zip(archive.clone(), index));
            Self { region: member.region.or_else(|| self.region.clone()), ..member }
        };
        Ok(members.into_iter().map(entry).collect())
    }
}

pub(crate) fn file_name(origin: &str) -> &str {
    origin.rsplit(['/', '\\']).next().unwrap_or(origin)
}

/// The JSON files and zips of one source, sorted by path.
pub(super) fn list(source: &Path, errors: &mut Vec<Diagnostic>) -> Vec<ListedFile> {
    let mut entries = Vec::new();
    let absolute = std::path::absolute(source).unwrap_or_else(|_| source.to_owned());
    let own_name = absolute.file_name().unwrap_or_default().to_string_lossy();
    let walk = WalkDir::new(source).follow_links(true).sort_by_file_name().into_iter();
    let walk = walk.filter_entry(|found| found.depth() == 0 || !is_litter(&found.file_name().to_string_lossy()));
    // Symbolic links can make one folder appear many times, so the limit counts everything that is visited.
    for (visited, found) in walk.enumerate() {
        if visited == limits::FILES {
            errors.push(too_many_files(&source.display().to_string()));
            return Vec::new();
        }
        let added = match found {
            Ok(found) => {
                let below = found.path().strip_prefix(source).unwrap_or(found.path()).to_string_lossy();
                entry(&found, [&*own_name].into_iter().chain(below.split(['/', '\\'])))
                    .map(|entry| entries.extend(entry))
            }
            Err(error) => walk_error(&error).map_or(Ok(()), Err),
        };
        errors.extend(added.err());
    }
    entries
}

/// Makes the entry for a file, or `None` for a folder or a file of another kind. `names` are the parts of the path from
/// the source to the file.
fn entry<'a>(
    found: &walkdir::DirEntry,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<Option<ListedFile>, Diagnostic> {
    let (origin, is_named) = (found.path().display().to_string(), found.depth() == 0);
    let storage = if found.file_type().is_file() && is_of_interest(&origin) {
        Storage::Disk(found.path().to_owned())
    } else if is_named && !found.path().is_dir() {
        Storage::Memory(file::read_bytes(found.path(), limits::ZIP_BYTES)?.into())
    } else {
        return Ok(None);
    };
    Ok(Some(ListedFile::new(origin, names, is_named, storage)))
}

/// Whether a name is that of a hidden file or folder, or of the folder that macOS adds to a zip.
fn is_litter(name: &str) -> bool {
    name == "__MACOSX" || (name.starts_with('.') && name != "." && name != "..")
}

fn is_of_interest(name: &str) -> bool {
    [".json", ".json.gz", ".zip"].iter().any(|suffix| has_suffix(name, suffix))
}

fn has_suffix(name: &str, suffix: &str) -> bool {
    name.as_bytes()[name.len().saturating_sub(suffix.len())..].eq_ignore_ascii_case(suffix.as_bytes())
}

fn bad_zip(name: &str, cause: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::in_file(name, format!("is not a readable zip: {cause}"))
}

pub(super) fn too_many_files(name: &str) -> Diagnostic {
    past_limit(name, &text::count(limits::FILES, "file"))
}

pub(super) fn past_unpacked_limit(name: &str) -> Diagnostic {
    past_limit(name, &format!("{}, unpacked", limits::mebibytes(limits::UNPACKED_BYTES)))
}

pub(super) fn past_limit(name: &str, limit: &str) -> Diagnostic {
    Diagnostic::in_file(name, format!("makes the sources exceed the limit of {limit}"))
}

/// Describes an error from walking a folder. Returns `None` if no schema can be missed: for a link back to a parent
/// folder, or a broken link whose name is not that of a schema, zip or region.
fn walk_error(error: &walkdir::Error) -> Option<Diagnostic> {
    let name = error.path().unwrap_or(Path::new("")).display().to_string();
    let cause = error.io_error()?;
    let is_harmless = cause.kind() == std::io::ErrorKind::NotFound
        && error.depth() > 0
        && (is_litter(file_name(&name)) || !(is_of_interest(&name) || region::is_region(file_name(&name))));
    (!is_harmless).then(|| file::unreadable(&name, cause))
}
