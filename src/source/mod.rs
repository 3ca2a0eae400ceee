//! Files, folders and zips to JSON documents.
//!
//! Reading never stops at a bad file: it goes on, so that one run names them all.

mod document;
pub(crate) mod fetch;
pub(crate) mod file;
pub(crate) mod json;
mod listing;
mod region;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use rayon::prelude::*;

use document::Content;
pub(crate) use document::{Document, JsonFile};
use listing::Entry;
pub(crate) use listing::file_name;
pub(crate) use region::is_region;

use crate::diagnostic::Diagnostic;
use crate::ir::TypeName;

/// Everything that some sources hold.
#[derive(Debug, Default)]
pub(crate) struct Found {
    /// In the order of the sources, so that a later one replaces an earlier one.
    pub schemas: Vec<FoundSchema>,
    pub others: Vec<OtherJson>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug)]
pub(crate) struct FoundSchema {
    /// None for a source that belongs to every region.
    pub region: Option<String>,
    pub document: Document,
}

/// JSON that is no resource schema. It is skipped unless a schema refers to it.
#[derive(Debug)]
pub(crate) struct OtherJson {
    pub file: JsonFile,
    pub reason: &'static str,
    /// Whether the user named this very file, and so expects it to be used.
    pub is_named: bool,
}

/// Reads the sources. With `wanted`, files of a registry dump that are named after other types stay unread, as long
/// as every wanted type turns up.
pub(crate) fn read(sources: &[PathBuf], wanted: Option<&BTreeSet<TypeName>>) -> Found {
    let mut found = Found::default();
    let wanted_files = wanted.map(|wanted| wanted.iter().map(TypeName::file_name).collect());
    let contents = Contents::default();
    let mut skipped_any = false;
    for source in sources {
        let mut entries = listing::list(source, &mut found.errors);
        if let Some(wanted_files) = &wanted_files {
            skipped_any |= skip_unwanted(&mut entries, wanted_files);
        }
        let read: Vec<_> = entries.par_iter().map(|entry| contents.of(entry)).collect();
        let first = found.schemas.len();
        entries.into_iter().zip(read).for_each(|(entry, content)| found.add(entry, content));
        found.warnings.extend(rivals(&found.schemas[first..]));
    }
    let is_found = |name: &TypeName| found.schemas.iter().any(|schema| schema.document.type_name == *name);
    if skipped_any && !wanted.into_iter().flatten().all(is_found) { read(sources, None) } else { found }
}

/// File names are trusted only where there are hundreds of AWS's form. Tells whether any entry was dropped.
fn skip_unwanted(entries: &mut Vec<Entry>, wanted_files: &BTreeSet<String>) -> bool {
    const SMALLEST_DUMP: usize = 200;
    let has_dump_name =
        |entry: &Entry| entry.file_name().starts_with("aws-") && entry.file_name().matches('-').count() == 2;
    let is_dump = entries.iter().filter(|entry| has_dump_name(entry)).count() >= SMALLEST_DUMP;
    if is_dump {
        entries.retain(|entry| !has_dump_name(entry) || wanted_files.contains(entry.file_name()));
    }
    is_dump
}

/// Warns of two files in one source that give one type different schemas.
fn rivals(schemas: &[FoundSchema]) -> Vec<Diagnostic> {
    let mut latest = BTreeMap::<_, &JsonFile>::new();
    let rival = |FoundSchema { region, document }: &'_ FoundSchema, earlier: &JsonFile| {
        let differs = earlier.text != document.file.text && earlier.parse().ok() != document.file.parse().ok();
        let place = region.as_ref().map(|region| format!(" in {region}")).unwrap_or_default();
        let message =
            format!("replaces {}, which has another schema for {}{place}", earlier.origin, document.type_name);
        differs.then(|| Diagnostic::in_file(&document.file.origin, message))
    };
    (schemas.iter())
        .filter_map(|it| rival(it, latest.insert((&it.region, &it.document.type_name), &it.document.file)?))
        .collect()
}

impl Found {
    fn add(&mut self, entry: Entry, content: Result<Content, Diagnostic>) {
        let Entry { origin, region, is_named, .. } = entry;
        match content {
            Ok(Content::Schema(type_name, text)) => {
                let document = Document { type_name, file: JsonFile { origin, text }, replaced: None };
                self.schemas.push(FoundSchema { region, document });
            }
            Ok(Content::Other(reason, text)) => {
                self.others.push(OtherJson { file: JsonFile { origin, text }, reason, is_named });
            }
            Err(error) => self.errors.push(error),
        }
    }
}

/// What each distinct file holds. Regions repeat most schemas, and each is unpacked and looked at once.
#[derive(Default)]
struct Contents(Mutex<HashMap<Arc<Vec<u8>>, Arc<OnceLock<Option<Content>>>>>);

impl Contents {
    fn of(&self, entry: &Entry) -> Result<Content, Diagnostic> {
        let stored = Arc::new(entry.stored_bytes()?);
        let classify = || document::classify(&entry.origin, &entry.text(&stored)?);
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(stored.clone()).or_default().clone();
        // An error names its file, so each copy of a bad file works out its own.
        slot.get_or_init(|| classify().ok()).clone().map_or_else(classify, Ok)
    }
}
