//! From sources to the IR: finding schemas, patching them, merging their regions and lowering them.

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
use source::Found;
use versions::{Patched, Versions};

use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::parallel;
use crate::ir::{self, Availability, BadFile, Located, Registry, Resource, TypeAvailability, TypeName, TypeSource};

/// Reads schemas into the IR.
///
/// # Errors
/// With every bad schema file, unless [`Input::keep_going`] is set; with every fault in an override file or
/// failure of a patch; and if no schema is left.
pub fn load(input: &Input) -> Result<Loaded> {
    Catalog::open(input)?.load()
}

/// The types that some sources hold. It knows their names and regions, and parses a type only when asked for it.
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
    found: Found,
    /// Sorted.
    regions: Vec<Arc<str>>,
    /// The same regions, and no type's entry.
    availability: Availability,
    types: BTreeMap<TypeName, Entry>,
    /// The types that the sources have and the filters drop.
    excluded: BTreeSet<String>,
    filter: Filter,
    /// The regions that are left out and have a wanted type, if a selected one lacks it.
    elsewhere: BTreeSet<(TypeName, Arc<str>)>,
    patched: Arc<Patched>,
    importer: Importer,
    no_errata: bool,
    warnings: Vec<Diagnostic>,
    skipped: Vec<Diagnostic>,
}

/// The files of one type, and what has been lowered from them for keeping.
#[derive(Debug)]
struct Entry {
    versions: Versions,
    merged: Kept,
    /// One for each of `versions`.
    regional: OnceLock<Vec<Kept>>,
}

type Kept = OnceLock<Result<Box<Lowered>, Diagnostic>>;

type Lowered = (Resource, TypeAvailability);

impl Catalog {
    /// The names of the types that the filters keep, sorted.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &TypeName> {
        self.types.keys()
    }

    /// Whether the sources have this type and the filters drop it.
    pub fn is_excluded(&self, name: &str) -> bool {
        self.excluded.contains(name)
    }

    /// The regions that are merged, sorted. There is none unless a source or [`Input::regions`] names one.
    pub fn regions(&self) -> impl Iterator<Item = &str> {
        self.regions.iter().map(|region| &**region)
    }

    /// Those of [`regions`](Self::regions) that have this type.
    pub fn regions_of(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.types.get(name).into_iter().flat_map(|entry| entry.versions.regions())
    }

    /// The regions that have this type, of those that [`Input::regions`] leaves out. That is known for a bundle, and
    /// for a type given to [`open_for`](Self::open_for) that a selected region lacks.
    pub fn other_regions_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let indexes = self.found.unselected_indexes.iter().filter(move |index| index.lists(name));
        let loose = self.elsewhere.iter().filter(move |(has, _)| **has == *name).map(|(_, region)| &**region);
        indexes.filter_map(|index| index.region.as_deref()).chain(loose)
    }

    /// What the user should know, such as JSON that is no resource schema.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The bad files that [`Input::keep_going`] left out.
    pub fn skipped(&self) -> &[Diagnostic] {
        &self.skipped
    }

    /// Where the schemas come from, and the files that they refer to. A member of a zip has a path that leads nowhere.
    pub(crate) fn files(&self) -> BTreeSet<PathBuf> {
        let imported = self.importer.imported();
        let others =
            self.found.others.iter().map(|other| &other.file).filter(|file| imported.contains(&file.text_id()));
        let files = self.found.schemas.iter().map(|schema| &schema.file).chain(others);
        BTreeSet::from_iter(files.map(|file| &file.origin)).into_iter().map(PathBuf::from).collect()
    }

    /// One type, patched and merged across regions. The catalog keeps it for the next call.
    ///
    /// # Errors
    /// If its file, or one that it refers to, is bad.
    pub fn resource(&self, name: &str) -> Result<Option<&Resource>> {
        self.types.get(name).map(|entry| self.keep(&entry.merged, &entry.versions)).transpose()
    }

    /// As [`resource`](Self::resource), for the type as one region has it.
    ///
    /// # Errors
    /// If its file, or one that it refers to, is bad.
    pub fn resource_in(&self, name: &str, region: &str) -> Result<Option<&Resource>> {
        let Some(Entry { versions, regional, .. }) = self.types.get(name) else { return Ok(None) };
        let Some(own) = versions.regions().position(|it| it == region) else { return Ok(None) };
        let texts = versions.text_ids();
        let kept = regional.get_or_init(|| texts.iter().map(|_| Kept::new()).collect());
        let at = |index: usize| self.keep(&kept[index], &versions.only(index));
        // Regions with the same text share one lowering, unless it leads into other files, which may differ.
        let first = texts.iter().position(|text| *text == texts[own]).unwrap_or(own);
        match at(first) {
            Ok(shared) if !imports::refers_to_other_files(shared) => Ok(Some(shared)),
            _ => at(own).map(Some),
        }
    }

    /// Lowers every type.
    ///
    /// # Errors
    /// With every bad file.
    pub fn load(mut self) -> Result<Loaded> {
        parallel::ensure_pool();
        self.keep_all(|_| true)?;
        let bad_files = self.bad_files();
        let kept = self.types.values_mut().filter_map(|entry| entry.merged.take()?.ok());
        let (resources, entries): (Vec<_>, Vec<_>) = kept.map(|lowered| *lowered).unzip();
        let availability = self.availability.with(resources.iter().map(|it| it.type_name.clone()).zip(entries));
        let Self { no_errata, excluded, warnings, skipped, .. } = self;
        let registry = Registry { availability, no_errata, excluded, bad_files, ..Registry::new(resources) };
        Ok(Loaded { registry, warnings, skipped })
    }

    /// The types that `other` has from the same texts in the same regions, which need no comparing.
    pub(crate) fn alike(&self, other: &Self) -> BTreeSet<TypeName> {
        let is_alike = |(name, Entry { versions, .. }): &(&TypeName, &Entry)| {
            other.types.get(*name).is_some_and(|theirs| theirs.versions.is_same_as(versions))
                && self.patched.untouched(versions).is_some()
                && self.lower_versions(versions).is_ok_and(|(resource, _)| !imports::refers_to_other_files(&resource))
        };
        self.types.par_iter().filter(is_alike).map(|(name, _)| name.clone()).collect()
    }

    /// Adds every bad file to an error that stopped at the first, so that one run names them all.
    pub(crate) fn with_all_faults(&self, error: Error) -> Error {
        let failures = self.failures(|_, _| true);
        let has_sound_type = failures.len() < self.types.len();
        let mut faults: BTreeSet<_> = failures.into_values().chain(self.found.faults(|_| true)).collect();
        faults.extend(self.found.errors.iter().cloned());
        let others = Vec::from_iter(error.diagnostics().iter().filter(|it| !faults.contains(it)).cloned());
        let mut faults = Vec::from_iter(faults);
        if let Some(last) = faults.last_mut().filter(|_| has_sound_type && others.is_empty()) {
            let advice = "`build --keep-going` leaves bad files out";
            last.hint = Some(last.hint.as_ref().map_or(advice.to_owned(), |hint| format!("{hint}; {advice}")));
        }
        Error::of([faults, others].concat())
    }

    /// The types that cannot be lowered, and why, of those that `picks` by name and files.
    fn failures(&self, picks: impl Fn(&TypeName, &Versions) -> bool + Sync) -> BTreeMap<TypeName, Diagnostic> {
        let picked = self.types.par_iter().filter(|(name, entry)| picks(name, &entry.versions));
        picked.filter_map(|(name, entry)| Some((name.clone(), self.lower_versions(&entry.versions).err()?))).collect()
    }

    fn keep_all(&self, picks: impl Fn(&(&TypeName, &Entry)) -> bool + Send) -> Result<()> {
        let keep = |(_, entry): (_, &Entry)| self.keep(&entry.merged, &entry.versions).map(drop);
        self.types.iter().filter(picks).par_bridge().try_for_each(keep).map_err(|error| self.with_all_faults(error))
    }

    fn keep<'a>(&self, kept: &'a Kept, versions: &Versions) -> Result<&'a Resource> {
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
        let bad_file = |origin: &String| {
            let schema = self.found.schemas.iter().find(|schema| schema.file.origin == *origin);
            BadFile { origin: origin.clone(), type_name: schema.map(|schema| schema.type_name.clone()) }
        };
        self.skipped.iter().filter_map(|fault| fault.file.as_ref()).map(bad_file).collect()
    }

    fn resource(&self, name: &str, region: Option<&str>) -> Result<Option<&Resource>> {
        match region.filter(|_| !self.regions.is_empty()) {
            Some(region) => self.resource_in(name, region),
            None => self.resource(name),
        }
    }

    fn lowered(&self, name: &str) -> Result<Option<Located<'_>>> {
        let Some((name, Entry { versions, .. })) = self.types.get_key_value(name) else { return Ok(None) };
        let (resource, entry) = self.lower_versions(versions)?;
        Ok(Some((Cow::Owned(resource), Cow::Owned(self.availability.with([(name.clone(), entry)])))))
    }

    fn check(&self, picks: &(dyn Fn(&TypeName) -> bool + Sync)) -> Result<()> {
        Error::unless_empty(self.failures(|name, _| picks(name)).into_values().collect())
    }
}
