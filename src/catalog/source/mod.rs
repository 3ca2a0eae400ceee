//! Files, folders and zips to JSON documents.
//!
//! Reading never stops at a bad file: it goes on, so that one run names them all.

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
pub(crate) use contents::Contents;
use document::{Content, Kind};
use dump::Dump;
use json_file::Text;
pub(crate) use json_file::{JsonFile, SchemaFile, TextId};
use listing::Entry;
pub(crate) use listing::file_name;
pub(crate) use region::{is_region, no_region_name};

use crate::base::diagnostic::Diagnostic;
use crate::base::{limits, parallel, text};
use crate::ir::TypeName;

/// Which files of the sources to read.
#[derive(Default)]
pub(crate) struct Selection<'a> {
    /// The regions to read; all if there is none.
    pub regions: &'a [String],
    /// The only types to take from a bundle's regions, or from a registry dump.
    pub types: Option<BTreeSet<TypeName>>,
}

/// Everything that some sources hold.
#[derive(Debug, Default)]
pub(crate) struct Found {
    /// In the order of the sources, so that a later one replaces an earlier one.
    pub schemas: Vec<SchemaFile>,
    pub others: Vec<OtherJson>,
    /// The regions that the sources name, whether selected or not.
    pub regions: BTreeSet<Arc<str>>,
    /// The indexes of a bundle's regions that are not selected.
    pub unselected_indexes: Vec<bundle::RegionIndex>,
    /// Whether [`Selection::types`] left any type out.
    pub has_unread: bool,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// JSON that is no resource schema. It is skipped unless a schema refers to it.
#[derive(Debug)]
pub(crate) struct OtherJson {
    pub file: Arc<JsonFile>,
    pub reason: &'static str,
    /// Whether the user named this very file, and so expects it to be used.
    pub is_named: bool,
}

/// Reads the sources. `contents` may have served another reading, whose texts this one then shares.
pub(crate) fn read(sources: &[PathBuf], selection: &Selection<'_>, contents: &Contents) -> Found {
    Reader::run(selection, contents, |reader| sources.iter().try_for_each(|source| reader.source(source)))
}

/// Reads a zip that is in memory, as if it were the file of that region.
#[cfg(feature = "fetch")]
pub(super) fn read_zip(origin: &str, bytes: bytes::Bytes, region: Option<&str>) -> Found {
    let zip = Entry::downloaded(origin, bytes, region);
    Reader::run(&Selection::default(), &Contents::default(), |reader| reader.zip(&zip))
}

/// Its methods fail only past a limit on all sources together. Other faults go into `found`.
struct Reader<'a> {
    selection: &'a Selection<'a>,
    found: Found,
    contents: &'a Contents,
    files: usize,
}

impl<'a> Reader<'a> {
    fn run(
        selection: &'a Selection<'a>,
        contents: &'a Contents,
        work: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Found {
        parallel::ensure_pool();
        let mut reader = Self { selection, found: Found::default(), contents, files: 0 };
        match work(&mut reader) {
            Ok(()) => reader.found,
            // What was read by then depends on the threads, so none of it counts.
            Err(past_limit) => Found { errors: vec![past_limit], ..Found::default() },
        }
    }

    fn source(&mut self, source: &Path) -> Result<(), Diagnostic> {
        let name = source.display().to_string();
        let (schemas_before, files_before, errors_before) =
            (self.found.schemas.len(), self.files, self.found.errors.len());
        let mut loose = Vec::new();
        // Zips are opened in turn, so that only one is in memory.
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

    fn zip(&mut self, zip: &Entry) -> Result<(), Diagnostic> {
        if !self.is_selected(zip) {
            self.files += 1;
            self.found.regions.extend(zip.region.clone());
            return Ok(());
        }
        let members = zip.members().map_err(|error| self.found.errors.push(error)).unwrap_or_default();
        let (zips, mut members): (Vec<_>, Vec<_>) = members.into_iter().partition(Entry::is_zip);
        self.found.warnings.extend(zips.iter().map(|inner| {
            Diagnostic::in_file(&inner.origin, "skipped, as it is a zip inside a zip")
                .hint("unpack the outer one".to_owned())
        }));
        self.warn_of_names(&zip.origin, &members);
        self.bundles(&zip.origin, &mut members)?;
        self.files(&zip.origin, members)
    }

    /// Takes the bundles out of `entries`. They come first, so that a schema beside one replaces its type.
    fn bundles(&mut self, container: &str, entries: &mut Vec<Entry>) -> Result<(), Diagnostic> {
        let listed = entries.len();
        let bundles = bundle::extract(entries);
        let regions = bundles.iter().flat_map(|bundle| &bundle.indexes).filter_map(|index| index.region.clone());
        self.count(container, listed - entries.len(), regions)?;
        let Selection { regions, types } = self.selection;
        for mut bundle in bundles {
            self.found.has_unread |= types.is_some();
            self.found.unselected_indexes.extend(bundle.select(regions));
            self.found.schemas.extend(bundle.into_schemas(types.as_ref(), &mut self.found.errors));
        }
        Ok(())
    }

    /// Notes files and their regions, within the limits on both.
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

    fn warn_of_names(&mut self, container: &str, entries: &[Entry]) {
        let names: BTreeSet<_> = entries.iter().filter_map(|entry| entry.doubtful_name.as_deref()).collect();
        self.found.warnings.extend(names.into_iter().map(|name| region::doubt(container, name)));
    }

    fn is_selected(&self, entry: &Entry) -> bool {
        entry.region.as_deref().is_none_or(|region| region::is_among(region, self.selection.regions))
    }

    fn files(&mut self, container: &str, mut entries: Vec<Entry>) -> Result<(), Diagnostic> {
        let regions = entries.chunk_by(|a, b| a.region == b.region).filter_map(|run| run[0].region.clone());
        self.count(container, entries.len(), regions)?;
        entries.retain(|entry| self.is_selected(entry));
        let dump = self.selection.types.as_ref().and_then(|wanted| Dump::of(&entries, wanted));
        self.found.has_unread |= dump.is_some();
        let contents = self.contents;
        let read_if_wanted = |entry: &Entry| match &dump {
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
fn rivals(schemas: &[SchemaFile]) -> Vec<Diagnostic> {
    let mut latest = HashMap::<_, &JsonFile>::default();
    let rival = |SchemaFile { type_name, file, .. }: &SchemaFile, earlier: &JsonFile| {
        let differs =
            earlier.text_id() != file.text_id() && matches!((earlier.parse(), file.parse()), (Ok(a), Ok(b)) if a != b);
        let place = file.region.as_ref().map(|region| format!(" in {region}")).unwrap_or_default();
        let message = format!("replaces {}, which has another schema for {type_name}{place}", earlier.origin);
        differs.then(|| Diagnostic::in_file(&file.origin, message))
    };
    let loose = schemas.iter().filter(|schema| !schema.file.is_deferred());
    loose.filter_map(|it| rival(it, latest.insert((&it.file.region, &it.type_name), &it.file)?)).collect()
}

impl Found {
    /// Reading does not parse a schema in full. This does, for those that `picks`, and gives the bad ones' errors.
    /// It leaves a bundle's unread.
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

    /// Turns the schemas that have [`faults`](Self::faults) into errors, so that none replaces a good one.
    pub fn without_faulty(mut self) -> Self {
        let faults = self.faults(|_| true);
        let origins: BTreeSet<_> = faults.iter().filter_map(|fault| fault.file.as_ref()).collect();
        self.schemas.retain(|schema| !origins.contains(&schema.file.origin));
        self.errors.extend(faults);
        self
    }

    fn add(&mut self, entry: Entry, content: Result<Content, Diagnostic>) {
        let Entry { origin, region, is_named, .. } = entry;
        let Content { kind, text, alias } = match content {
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
            // A shell's `*.json` names it along with the schema, so that is no error.
            Kind::Schema(type_name) if json_file::is_configuration(&type_name, &file) => {
                self.others.push(OtherJson { file, reason: "it is a type's configuration", is_named: false });
            }
            Kind::Schema(type_name) => self.schemas.push(SchemaFile { type_name, file, regions }),
            Kind::Other(reason) => self.others.push(OtherJson { file, reason, is_named }),
            Kind::Faulty(fault, resemblance) if is_named || resemblance.may_be_schema(&file.origin) => {
                self.errors.push(Diagnostic { file: Some(file.origin.clone()), ..fault });
            }
            Kind::Faulty(..) => self.others.push(OtherJson { file, reason: "it is not even JSON", is_named }),
        }
    }
}
