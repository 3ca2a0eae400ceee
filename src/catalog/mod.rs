//! Turns sources into the IR: finds the schemas, patches them, merges their regions and lowers them.

#[cfg(feature = "fetch")]
pub(crate) mod fetch;
mod filter;
mod imports;
mod input;
mod open;
pub(crate) mod overrides;
pub(crate) mod regions;
pub(crate) mod source;
mod versions;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

pub(crate) use filter::Filter;
use imports::Importer;
pub(crate) use input::Wanted;
pub use input::{Input, Loaded};
use source::FoundFiles;
use versions::{Patched, Versions};

use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::ir::{self, Availability, BadFile, Located, Registry, Resource, TypeAvailability, TypeName, TypeSource};

/// Reads schemas into the IR.
///
/// # Errors
/// Lists every bad schema file, unless [`Input::keep_going`] is set, and every problem in an override file or patch.
/// Also fails if no schema is left.
pub fn load(input: &Input) -> Result<Loaded> {
    Catalog::open(input)?.load()
}

/// The resource types in a set of sources. A catalog knows their names and regions, and parses a type only when asked
/// for it.
///
/// ```
/// let catalog = cfnforge::Catalog::open(&cfnforge::Input::new(["specs"]))?;
/// assert!(catalog.names().any(|name| name.service() == "Container"));
/// let service = catalog.resource("Example::Container::Service")?.unwrap();
/// assert!(service.handlers.is_some());
/// # Ok::<(), cfnforge::Error>(())
/// ```
#[derive(Debug)]
pub struct Catalog {
    found: FoundFiles,
    /// The regions that are merged, sorted by name.
    regions: Vec<Arc<str>>,
    /// The same regions in the form that the IR uses, without an entry for any type.
    availability: Availability,
    types: BTreeMap<TypeName, CatalogEntry>,
    /// The types that the sources have and the filters drop.
    excluded: BTreeSet<String>,
    filter: Filter,
    /// For each wanted type that a selected region lacks, the unselected regions that have it.
    elsewhere: BTreeSet<(TypeName, Arc<str>)>,
    patched: Arc<Patched>,
    importer: Importer,
    no_errata: bool,
    warnings: Vec<Diagnostic>,
    skipped: Vec<Diagnostic>,
}

/// The files of one type, and the cached results of lowering them.
#[derive(Debug)]
struct CatalogEntry {
    versions: Versions,
    merged: Cached,
    /// The type as each region has it, in the order of `versions`.
    regional: OnceLock<Vec<Cached>>,
    cannot_be_created: OnceLock<bool>,
}

type Cached = OnceLock<Result<Box<Lowered>, Diagnostic>>;

type Lowered = (Resource, TypeAvailability);

impl Catalog {
    /// The names of the types that the filters keep, sorted.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &TypeName> {
        self.types.keys()
    }

    /// Whether the sources have this type but the filters drop it.
    pub fn is_excluded(&self, name: &str) -> bool {
        self.excluded.contains(name)
    }

    /// The regions that are merged, sorted. The list is empty unless a source or [`Input::regions`] names a region.
    pub fn regions(&self) -> impl Iterator<Item = &str> {
        self.regions.iter().map(|region| &**region)
    }

    /// The merged [`regions`](Self::regions) that have this type.
    pub fn regions_of(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.types.get(name).into_iter().flat_map(|entry| entry.versions.regions())
    }

    /// The regions that have this type but that [`Input::regions`] leaves out. These are known for the enhanced bundle.
    /// For other sources they are known only if the type was given to [`open_for`](Self::open_for) and a selected
    /// region lacks it.
    pub fn other_regions_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let indexes = self.found.unselected_indexes.iter().filter(move |index| index.lists(name));
        let loose = self.elsewhere.iter().filter(move |(has, _)| **has == *name).map(|(_, region)| &**region);
        indexes.filter_map(|index| index.region.as_deref()).chain(loose)
    }

    /// Warnings about the input, such as a JSON file that is not a resource schema.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The bad files that [`Input::keep_going`] left out.
    pub fn skipped(&self) -> &[Diagnostic] {
        &self.skipped
    }

    /// The paths of the schemas and of the files that they refer to. A zip's member appears as
    /// `archive.zip/member.json`, which is not a path on disk.
    pub(crate) fn files(&self) -> BTreeSet<PathBuf> {
        let imported = self.importer.imported();
        let others =
            self.found.others.iter().map(|other| &other.file).filter(|file| imported.contains(&file.text_id()));
        let files = self.found.schemas.iter().map(|schema| &schema.file).chain(others);
        BTreeSet::from_iter(files.map(|file| &file.origin)).into_iter().map(PathBuf::from).collect()
    }

    /// Returns one type, patched and merged across regions. The result is cached for the next call.
    ///
    /// # Errors
    /// Fails if the type's file, or a file that it refers to, is invalid.
    pub fn resource(&self, name: &str) -> Result<Option<&Resource>> {
        self.types.get(name).map(|entry| self.keep(&entry.merged, &entry.versions)).transpose()
    }

    /// Like [`resource`](Self::resource), but returns the type as one region has it.
    ///
    /// # Errors
    /// Fails if the type's file, or a file that it refers to, is invalid.
    pub fn resource_in(&self, name: &str, region: &str) -> Result<Option<&Resource>> {
        let Some(CatalogEntry { versions, regional, .. }) = self.types.get(name) else { return Ok(None) };
        let Some(own) = versions.regions().position(|candidate| candidate == region) else { return Ok(None) };
        let texts = versions.text_ids();
        let kept = regional.get_or_init(|| texts.iter().map(|_| Cached::new()).collect());
        let at = |index: usize| self.keep(&kept[index], &versions.only(index));
        // Regions whose files have the same text share one result, unless the schema refers to other files, which may
        // differ.
        let first = texts.iter().position(|text| *text == texts[own]).unwrap_or(own);
        match at(first) {
            Ok(shared) if !imports::refers_to_other_files(shared) => Ok(Some(shared)),
            _ => at(own).map(Some),
        }
    }

    /// Lowers every type.
    ///
    /// # Errors
    /// Lists every bad file.
    pub fn load(mut self) -> Result<Loaded> {
        self.keep_all(|_| true)?;
        let bad_files = self.bad_files();
        let kept = self.types.values_mut().filter_map(|entry| entry.merged.take()?.ok());
        let (resources, entries): (Vec<_>, Vec<_>) = kept.map(|lowered| *lowered).unzip();
        let availability =
            self.availability.with(resources.iter().map(|resource| resource.type_name.clone()).zip(entries));
        let Self { no_errata, excluded, warnings, skipped, .. } = self;
        let registry = Registry { availability, no_errata, excluded, bad_files, ..Registry::new(resources) };
        Ok(Loaded { registry, warnings, skipped })
    }

    /// The types that have identical files in the same regions in both catalogs, so that `diff` can skip them.
    pub(crate) fn alike(&self, other: &Self) -> BTreeSet<TypeName> {
        let is_alike = |(name, CatalogEntry { versions, .. }): &(&TypeName, &CatalogEntry)| {
            other.types.get(*name).is_some_and(|theirs| theirs.versions.is_same_as(versions))
                && self.patched.untouched(versions).is_some_and(|(_, file)| imports::stands_alone(file))
        };
        self.types.par_iter().filter(is_alike).map(|(name, _)| name.clone()).collect()
    }

    /// Adds every bad file to an error that stopped at the first one, so that one run reports them all.
    pub(crate) fn with_all_faults(&self, error: Error) -> Error {
        let failures = self.failures(|_, _| true);
        let has_sound_type = failures.len() < self.types.len();
        let mut faults: BTreeSet<_> = failures.into_values().chain(self.found.faults(|_| true)).collect();
        faults.extend(self.found.errors.iter().cloned());
        let others = Vec::from_iter(error.diagnostics().iter().filter(|problem| !faults.contains(problem)).cloned());
        let mut faults = Vec::from_iter(faults);
        if let Some(last) = faults.last_mut().filter(|_| has_sound_type && others.is_empty()) {
            let advice = "`build --keep-going` leaves bad files out";
            last.hint = Some(last.hint.as_ref().map_or(advice.to_owned(), |hint| format!("{hint}; {advice}")));
        }
        Error::of([faults, others].concat())
    }

    /// Lowers the types that `picks` selects, and returns the error of each that fails.
    fn failures(&self, picks: impl Fn(&TypeName, &Versions) -> bool + Sync) -> BTreeMap<TypeName, Diagnostic> {
        let picked = self.types.par_iter().filter(|(name, entry)| picks(name, &entry.versions));
        picked.filter_map(|(name, entry)| Some((name.clone(), self.lower_versions(&entry.versions).err()?))).collect()
    }

    fn keep_all(&self, picks: impl Fn(&(&TypeName, &CatalogEntry)) -> bool + Send) -> Result<()> {
        let keep = |(_, entry): (_, &CatalogEntry)| self.keep(&entry.merged, &entry.versions).map(drop);
        self.types.iter().filter(picks).par_bridge().try_for_each(keep).map_err(|error| self.with_all_faults(error))
    }

    fn keep<'a>(&self, kept: &'a Cached, versions: &Versions) -> Result<&'a Resource> {
        let lowered = kept.get_or_init(|| self.lower_versions(versions).map(Box::new));
        Ok(&lowered.as_ref().map_err(Clone::clone)?.0)
    }

    fn lower_versions(&self, versions: &Versions) -> Result<Lowered, Diagnostic> {
        let (resource, availability) = if let Some((regions, file)) = self.patched.untouched(versions) {
            let regions = regions.into_iter().map(str::to_owned).collect();
            (ir::lower_tree(file.tree()?), TypeAvailability { regions, ..TypeAvailability::default() })
        } else {
            let (schema, availability) = self.patched.merge(versions)?;
            (ir::lower(schema), availability)
        };
        let mut resource = resource.map_err(|error| versions.diagnostic(error))?;
        self.importer.link(&mut resource, versions, &self.found, &self.patched)?;
        Ok((resource, availability))
    }
}

impl TypeSource for Catalog {
    fn follows_errata(&self) -> bool {
        !self.no_errata
    }

    fn names(&self) -> Vec<&TypeName> {
        self.names().collect()
    }

    fn availability(&self) -> &Availability {
        &self.availability
    }

    fn regions_of<'a>(&'a self, name: &'a str) -> BTreeSet<&'a str> {
        self.regions_of(name).chain(self.other_regions_of(name)).collect()
    }

    fn is_excluded(&self, name: &str) -> bool {
        self.is_excluded(name)
    }

    fn would_keep(&self, name: &str) -> bool {
        self.filter.admits_served(name)
    }

    fn bad_files(&self) -> Vec<BadFile> {
        let schemas = || self.found.faulty.iter().chain(&self.found.schemas);
        let mut bad_files = Vec::new();
        for origin in self.skipped.iter().filter_map(|fault| fault.file.as_ref()) {
            let own = schemas().find(|schema| schema.file.origin == *origin).map(|schema| &schema.type_name);
            // A file that does not show its type may describe that of its namesake in another source or region.
            let is_namesake = |other: &str| own.is_none() && source::file_name(other) == source::file_name(origin);
            let guesses =
                schemas().filter(|schema| is_namesake(&schema.file.origin)).map(|schema| Some(&schema.type_name));
            bad_files
                .extend(guesses.chain([own]).map(|name| BadFile { origin: origin.clone(), type_name: name.cloned() }));
        }
        bad_files
    }

    fn resource(&self, name: &str, region: Option<&str>) -> Result<Option<&Resource>> {
        match region.filter(|_| !self.regions.is_empty()) {
            Some(region) => self.resource_in(name, region),
            None => self.resource(name),
        }
    }

    fn lowered(&self, name: &str) -> Result<Option<Located<'_>>> {
        let Some((name, CatalogEntry { versions, .. })) = self.types.get_key_value(name) else { return Ok(None) };
        let (resource, entry) = self.lower_versions(versions)?;
        Ok(Some((Cow::Owned(resource), Cow::Owned(self.availability.with([(name.clone(), entry)])))))
    }

    fn cannot_be_created(&self, name: &str) -> bool {
        let ask = |versions| self.lower_versions(versions).is_ok_and(|(resource, _)| resource.cannot_be_created());
        self.types.get(name).is_some_and(|entry| *entry.cannot_be_created.get_or_init(|| ask(&entry.versions)))
    }

    fn check(&self, picks: &(dyn Fn(&TypeName) -> bool + Sync)) -> Result<()> {
        Error::unless_empty(self.failures(|name, _| picks(name)).into_values().collect())
    }
}
