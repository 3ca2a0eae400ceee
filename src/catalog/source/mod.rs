//! Finds and reads the JSON documents in the sources, which are files, folders and zips.
//!
//! Reading goes on after a bad file, so that one run reports them all.

mod bundle;
pub(crate) mod cache;
mod contents;
mod deferred;
mod document;
mod dump;
pub(crate) mod file;
pub(crate) mod json;
mod json_file;
mod listing;
mod region;
mod strays;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

pub(crate) use cache::Cache;
pub(crate) use contents::ContentCache;
use document::{FileContent, FileKind};
use dump::Dump;
use json_file::Text;
pub(crate) use json_file::{JsonFile, SchemaFile, TextId};
use listing::ListedFile;
pub(crate) use listing::file_name;
pub(crate) use region::{is_region, no_region_name};

use crate::base::diagnostic::Diagnostic;
use crate::base::{limits, text};
use crate::ir::TypeName;

/// Which files of the sources to read.
#[derive(Default)]
pub(crate) struct FileSelection<'a> {
    /// The regions to read. An empty list means all of them.
    pub regions: &'a [String],
    /// If set, only these types are taken from a bundle's regions or from a registry dump.
    pub types: Option<BTreeSet<TypeName>>,
}

/// The result of reading the sources.
#[derive(Debug, Default)]
pub(crate) struct FoundFiles {
    /// The schemas in the order of the sources, so that a later schema replaces an earlier one of the same type.
    pub schemas: Vec<SchemaFile>,
    pub others: Vec<OtherJson>,
    /// The regions that the sources name, whether selected or not.
    pub regions: BTreeSet<Arc<str>>,
    /// The indexes of a bundle's regions that are not selected.
    pub unselected_indexes: Vec<bundle::RegionIndex>,
    /// Whether [`FileSelection::types`] left any type out.
    pub has_unread: bool,
    /// The schemas that [`without_faulty`](Self::without_faulty) has removed.
    pub faulty: Vec<SchemaFile>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// A JSON file that is not a resource schema. It is skipped unless a schema refers to it.
#[derive(Debug)]
pub(crate) struct OtherJson {
    pub file: Arc<JsonFile>,
    pub reason: &'static str,
    /// Whether the user named this very file, and so expects it to be used.
    pub is_named: bool,
}

/// Reads the sources. Two calls that are given the same `contents` share the texts of their identical files.
pub(crate) fn read(sources: &[PathBuf], selection: &FileSelection<'_>, contents: &ContentCache) -> FoundFiles {
    SourceReader::run(selection, contents, |reader| sources.iter().try_for_each(|source| reader.source(source)))
}

/// Reads a zip that is in memory, as if it were the file of that region.
#[cfg(feature = "fetch")]
pub(super) fn read_zip(origin: &str, bytes: bytes::Bytes, region: Option<&str>) -> FoundFiles {
    let zip = ListedFile::downloaded(origin, bytes, region);
    SourceReader::run(&FileSelection::default(), &ContentCache::default(), |reader| reader.zip(&zip))
}

/// Reads sources into `found`. A method fails only if the sources together exceed a limit; every other problem is added
/// to `found`.
struct SourceReader<'a> {
    selection: &'a FileSelection<'a>,
    found: FoundFiles,
    contents: &'a ContentCache,
    files: usize,
}

impl<'a> SourceReader<'a> {
    fn run(
        selection: &'a FileSelection<'a>,
        contents: &'a ContentCache,
        work: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> FoundFiles {
        let mut reader = Self { selection, found: FoundFiles::default(), contents, files: 0 };
        match work(&mut reader) {
            Ok(()) => reader.found,
            // Which files were read before the limit was reached depends on thread timing, so they are all discarded.
            Err(past_limit) => FoundFiles { errors: vec![past_limit], ..FoundFiles::default() },
        }
    }

    fn source(&mut self, source: &Path) -> Result<(), Diagnostic> {
        let name = source.display().to_string();
        let (schemas_before, files_before, errors_before) =
            (self.found.schemas.len(), self.files, self.found.errors.len());
        let mut loose = Vec::new();
        // Zips are opened one after another, so that only one is in memory at a time.
        let mut entries = listing::list(source, &mut self.found.errors);
        self.warn_of_names(&name, &entries);
        self.bundles(&name, &mut entries)?;
        for entry in entries {
            if entry.is_zip() {
                self.files(&name, std::mem::take(&mut loose))?;
                self.zip(&entry)?;
            } else {
                loose.push(entry);
            }
        }
        self.files(&name, loose)?;
        if self.files == files_before && self.found.errors.len() == errors_before {
            self.found.warnings.push(Diagnostic::in_file(name, "holds no .json file"));
        }
        self.found.warnings.extend(rivals(&self.found.schemas[schemas_before..]));
        Ok(())
    }

    fn zip(&mut self, zip: &ListedFile) -> Result<(), Diagnostic> {
        if !self.is_selected(zip) {
            self.files += 1;
            self.found.regions.extend(zip.region.clone());
            return Ok(());
        }
        let members = zip.members().map_err(|error| self.found.errors.push(error)).unwrap_or_default();
        let (zips, mut members): (Vec<_>, Vec<_>) = members.into_iter().partition(ListedFile::is_zip);
        self.found.warnings.extend(zips.iter().map(|inner| {
            Diagnostic::in_file(&inner.origin, "skipped, because it is a zip inside a zip")
                .hint("unpack the outer zip".to_owned())
        }));
        self.warn_of_names(&zip.origin, &members);
        self.bundles(&zip.origin, &mut members)?;
        self.files(&zip.origin, members)
    }

    /// Removes the bundles from `entries` and adds their schemas. Bundles are added first, so that a loose schema
    /// beside a bundle replaces the bundle's.
    fn bundles(&mut self, container: &str, entries: &mut Vec<ListedFile>) -> Result<(), Diagnostic> {
        let listed = entries.len();
        let bundles = bundle::extract(entries);
        let regions = bundles.iter().flat_map(|bundle| &bundle.indexes).filter_map(|index| index.region.clone());
        self.count(container, listed - entries.len(), regions)?;
        let FileSelection { regions, types } = self.selection;
        for mut bundle in bundles {
            self.found.has_unread |= types.is_some();
            self.found.unselected_indexes.extend(bundle.select(regions));
            self.found.schemas.extend(bundle.into_schemas(types.as_ref(), &mut self.found.errors));
        }
        Ok(())
    }

    /// Counts files and their regions, and fails if either count exceeds its limit.
    fn count(
        &mut self,
        container: &str,
        files: usize,
        regions: impl Iterator<Item = Arc<str>>,
    ) -> Result<(), Diagnostic> {
        self.files += files;
        self.found.regions.extend(regions);
        if self.files > limits::FILES {
            return Err(listing::too_many_files(container));
        }
        if self.found.regions.len() > limits::REGIONS {
            return Err(listing::past_limit(container, &text::count(limits::REGIONS, "region")));
        }
        Ok(())
    }

    fn warn_of_names(&mut self, container: &str, entries: &[ListedFile]) {
        let names: BTreeSet<_> = entries.iter().filter_map(|entry| entry.doubtful_name.as_deref()).collect();
        self.found.warnings.extend(names.into_iter().map(|name| region::doubt(container, name)));
    }

    fn is_selected(&self, entry: &ListedFile) -> bool {
        entry.region.as_deref().is_none_or(|region| region::is_among(region, self.selection.regions))
    }

    fn files(&mut self, container: &str, mut entries: Vec<ListedFile>) -> Result<(), Diagnostic> {
        let regions = entries.chunk_by(|a, b| a.region == b.region).filter_map(|run| run[0].region.clone());
        self.count(container, entries.len(), regions)?;
        entries.retain(|entry| self.is_selected(entry));
        let dump = self.selection.types.as_ref().and_then(|wanted| Dump::of(&entries, wanted));
        self.found.has_unread |= dump.is_some();
        let contents = self.contents;
        let read_if_wanted = |entry: &ListedFile| match &dump {
            None => contents.of(entry),
            Some(dump) if dump.starts_unwanted(entry) => None,
            Some(dump) => {
                contents.of(entry).filter(|read| !read.as_ref().is_ok_and(|content| dump.is_unwanted(entry, content)))
            }
        };
        let read: Vec<_> = entries.par_iter().map(read_if_wanted).collect();
        if contents.is_past_limit() {
            return Err(listing::past_unpacked_limit(container));
        }
        let wanted = entries.into_iter().zip(read).filter_map(|(entry, content)| Some((entry, content?)));
        wanted.for_each(|(entry, content)| self.found.add(entry, content));
        Ok(())
    }
}

/// Warns of two files in one source that give one type different schemas.
fn rivals<'a>(schemas: &'a [SchemaFile]) -> Vec<Diagnostic> {
    let mut latest = HashMap::<_, &JsonFile>::default();
    let rival = |SchemaFile { type_name, file, .. }: &'a SchemaFile| {
        let earlier = latest.insert((&file.region, type_name), file)?;
        let differs =
            earlier.text_id() != file.text_id() && matches!((earlier.parse(), file.parse()), (Ok(a), Ok(b)) if a != b);
        let place = file.region.as_ref().map(|region| format!(" in {region}")).unwrap_or_default();
        let message = format!("replaces {}, which has another schema for {type_name}{place}", earlier.origin);
        differs.then(|| Diagnostic::in_file(&file.origin, message))
    };
    schemas.iter().filter(|schema| !schema.file.is_deferred()).filter_map(rival).collect()
}

impl FoundFiles {
    /// Parses the schemas that `picks` selects, and returns the errors of those that are invalid JSON. Reading alone
    /// does not parse a schema in full. A bundle's files are skipped.
    pub fn faults(&self, picks: impl Fn(&JsonFile) -> bool) -> Vec<Diagnostic> {
        let files =
            || self.schemas.iter().map(|schema| &*schema.file).filter(|file| !file.is_deferred() && picks(file));
        let distinct: HashMap<TextId, &JsonFile> = files().map(|file| (file.text_id(), file)).collect();
        let bad = Vec::from_iter(distinct).into_par_iter().filter_map(|(id, file)| Some((id, file.tree().err()?)));
        let bad: BTreeMap<TextId, Diagnostic> = bad.collect();
        let fault =
            |file: &JsonFile| Some(Diagnostic { file: Some(file.origin.clone()), ..bad.get(&file.text_id())?.clone() });
        files().filter_map(fault).collect()
    }

    /// Removes the schemas that have [`faults`](Self::faults) and records their errors, so that a bad file never
    /// replaces a good one.
    pub fn without_faulty(mut self) -> Self {
        let faults = self.faults(|_| true);
        let origins: BTreeSet<_> = faults.iter().filter_map(|fault| fault.file.as_ref()).collect();
        self.faulty.extend(self.schemas.extract_if(.., |schema| origins.contains(&schema.file.origin)));
        self.errors.extend(faults);
        self
    }

    fn add(&mut self, entry: ListedFile, content: Result<FileContent, Diagnostic>) {
        let ListedFile { origin, region, is_named, .. } = entry;
        let FileContent { kind, text, alias } = match content {
            Ok(content) => content,
            Err(error) => return self.errors.push(error),
        };
        let regions = Vec::from_iter(region.clone());
        let file = Arc::new(JsonFile { origin, region, text: Text::Read(text) });
        if let Some((type_name, text)) = alias {
            let file = Arc::new(JsonFile { text: Text::Read(text), ..JsonFile::clone(&file) });
            self.schemas.push(SchemaFile { type_name, file, regions: regions.clone() });
        }
        match kind {
            // A shell's `*.json` names the configuration file along with the schema, so naming it is not an error.
            FileKind::Schema(type_name) if json_file::is_configuration(&type_name, &file) => {
                self.others.push(OtherJson { file, reason: "it is a type's configuration", is_named: false });
            }
            FileKind::Schema(type_name) => self.schemas.push(SchemaFile { type_name, file, regions }),
            FileKind::Other(reason) => self.others.push(OtherJson { file, reason, is_named }),
            FileKind::Faulty(fault, resemblance) if is_named || resemblance.may_be_schema(&file.origin) => {
                self.errors.push(Diagnostic { file: Some(file.origin.clone()), ..fault });
            }
            FileKind::Faulty(..) => self.others.push(OtherJson { file, reason: "it is not valid JSON", is_named }),
        }
    }
}
