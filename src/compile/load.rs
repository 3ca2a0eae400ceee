//! From sources to a registry: read, filter, patch each region, merge the regions, lower.

pub(super) mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;

use super::filter::Filter;
use super::imports::{self, Importer};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::ir::{Availability, Registry, Resource, TypeAvailability, TypeName};
use crate::overrides::{Overrides, Patching};
use crate::source::{self, Found, Selection};
use crate::{regions, registry, text};
use versions::{Patched, Versions};

/// Which schemas to read, and how.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Input {
    /// Schema files, saved `describe-type` output, zips and folders. A later one replaces an earlier one's types.
    pub sources: Vec<PathBuf>,
    /// Override files in cfn-lint's format, which apply in this order.
    pub overrides: Vec<PathBuf>,
    /// The regions to read, of those that the sources name; all if there is none.
    pub regions: Vec<String>,
    /// Globs of the type names to keep; all if there is none.
    pub include: Vec<String>,
    /// Globs of the type names to leave out.
    pub exclude: Vec<String>,
    /// Follow the schemas even where CloudFormation is known not to.
    pub no_errata: bool,
    /// Leave bad files out instead of failing. They are listed in [`Loaded::skipped`].
    pub keep_going: bool,
    /// The only types that the caller will look at. Others may be missing from the registry, which may be empty.
    pub(crate) wanted: Option<BTreeSet<TypeName>>,
}

impl Input {
    /// These sources, with every type in them.
    pub fn new(sources: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { sources: sources.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

/// A registry, and what came up while reading it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The schemas.
    pub registry: Registry,
    /// What the user should know, such as JSON that is no resource schema.
    pub warnings: Vec<Diagnostic>,
    /// The bad files that [`Input::keep_going`] left out.
    pub skipped: Vec<Diagnostic>,
}

/// Reads schemas into the IR.
///
/// # Errors
/// With every bad schema file, unless [`Input::keep_going`] is set; with every fault in an override file or
/// failure of a patch; and if no schema is left.
pub fn load(input: &Input) -> Result<Loaded> {
    input.load_with(&|_| ())
}

impl Input {
    /// As [`load`], and tells `progress` what it is doing, a few times for each source.
    pub(crate) fn load_with(&self, progress: &dyn Fn(String)) -> Result<Loaded> {
        let mut faults = Vec::new();
        let overrides = Overrides::read(&self.overrides, &mut faults);
        let malformed = self.regions.iter().filter(|region| !source::is_region(region));
        faults.extend(malformed.map(|region| source::no_region_name(region)));
        Error::unless_empty(faults)?;
        let filter = Filter::new(&self.include, &self.exclude)?.and(&overrides);
        let loader = Loader { input: self, overrides: &overrides, filter, progress };

        // Patched types are read even if unwanted, so that a failing patch fails whatever is asked for.
        let patched = overrides.patched_types().filter_map(|name| TypeName::try_from(name.to_owned()).ok());
        let wanted = self.wanted.clone().map(|wanted| wanted.into_iter().chain(patched));
        let mut file_names = wanted.map(|names| names.map(|name| name.file_name()).collect());
        // A second round reads every file, and so is the last.
        loop {
            let selection = Selection { regions: &self.regions, file_names: file_names.take() };
            let found = source::read(&self.sources, &selection, &|name| progress(format!("Reading {name}")));
            if let Some(loaded) = loader.load(&found)? {
                return Ok(loaded);
            }
        }
    }
}

struct Loader<'a> {
    input: &'a Input,
    overrides: &'a Overrides,
    filter: Filter<'a>,
    progress: &'a dyn Fn(String),
}

impl Loader<'_> {
    /// Nothing if something that is needed may be in a file that was left unread.
    fn load(&self, found: &Found) -> Result<Option<Loaded>> {
        let input = self.input;
        let (mut errors, mut warnings) = (found.errors.clone(), found.warnings.clone());
        let regions = self.regions(found)?;
        let mut types = Versions::by_type(&found.schemas, &regions);
        if found.is_partial && input.wanted.iter().flatten().any(|name| !types.contains_key(&**name)) {
            return Ok(None);
        }
        let all_names: Vec<&str> = types.keys().copied().collect();
        // A bad file may well be the one that a pattern is for.
        let is_whole = errors.is_empty() || input.keep_going;
        if is_whole && !found.is_partial && !all_names.is_empty() {
            warnings.extend(self.filter.idle_globs(&all_names));
        }
        types.retain(|name, _| self.filter.admits(name));
        self.filter.check()?;
        let (patched, mut patching) = self.patch(&types, &all_names);
        warnings.append(&mut patching.warnings);

        (self.progress)(format!("Compiling {}", text::count(types.len(), "type")));
        let mut importer = Importer::new(found, &patched);
        let lowered = lower(&types, &patched, &mut importer, &mut errors);
        if found.is_partial && importer.has_missed {
            return Ok(None);
        }
        unused_files(found, &importer, &mut errors, &mut warnings);

        let is_empty = lowered.is_empty() && (input.wanted.is_none() || (all_names.is_empty() && !found.is_partial));
        if is_empty && errors.is_empty() {
            errors.append(&mut warnings);
            errors.push(nothing_found(input, found));
        }
        if is_empty || !input.keep_going || !patching.errors.is_empty() {
            Error::unless_empty([std::mem::take(&mut errors), patching.errors].concat())?;
        }
        errors.sort();
        let registry = Registry { no_errata: input.no_errata, ..assemble(lowered, &regions) };
        Ok(Some(Loaded { registry, warnings, skipped: errors }))
    }

    /// The regions to merge, sorted. Sources that name none belong to any that is asked for.
    fn regions<'a>(&'a self, found: &'a Found) -> Result<Vec<&'a str>> {
        let named = || found.regions.iter().map(|region| &**region);
        let asked: BTreeSet<&str> = self.input.regions.iter().map(String::as_str).collect();
        let absent = asked.iter().filter(|region| !found.regions.is_empty() && !found.regions.contains(**region));
        let error = |region: &&str| {
            let message = format!("no source is for the region {region}; they are for {}", regions::list(named()));
            Diagnostic::new(message).hint(format!("`cfnforge fetch {region}` downloads its schemas"))
        };
        let errors: Vec<_> = absent.map(error).collect();
        if !errors.is_empty() {
            Error::unless_empty([errors, found.errors.clone()].concat())?;
        }
        Ok(if asked.is_empty() { named().collect() } else { asked.into_iter().collect() })
    }

    /// One type after another, so that the limit on all patches is passed at the same place in every run.
    fn patch(&self, types: &BTreeMap<&str, Versions<'_>>, all_names: &[&str]) -> (Patched, Patching) {
        let (mut patched, mut patching) = (Patched::default(), Patching::default());
        for name in self.overrides.patched_types() {
            let warnings_before = patching.warnings.len();
            let is_loaded = all_names.binary_search(&name).is_ok();
            match types.get(name) {
                Some(versions) => patched.add(self.overrides, name, versions, &mut patching),
                None if is_loaded => {
                    patching.warnings.extend(self.overrides.unused(name, "the filters drop the type", None))
                }
                None => {
                    let hint = match name.contains('*') {
                        true => Some("a patch names one type; it takes no wildcard".to_owned()),
                        false => text::suggestion(name, all_names.iter().copied()),
                    };
                    patching.warnings.extend(self.overrides.unused(name, "no such type is loaded", hint));
                }
            }
            if is_loaded && self.input.wanted.as_ref().is_some_and(|wanted| !wanted.contains(name)) {
                patching.warnings.truncate(warnings_before);
            }
        }
        (patched, patching)
    }
}

/// Each type goes from text to IR on one thread, so its JSON trees do not outlive it.
fn lower<'a>(
    types: &BTreeMap<&str, Versions<'a>>,
    patched: &Patched,
    importer: &mut Importer<'a>,
    errors: &mut Vec<Diagnostic>,
) -> Vec<(Resource, TypeAvailability)> {
    let lower_one = |versions: &Versions| {
        let mut errors = Vec::new();
        let lowered = lower_type(versions, patched, &mut errors).map_err(|error| errors.push(error)).ok().flatten();
        (lowered.map(|(resource, availability)| (imports::files_named(&resource.root), resource, availability)), errors)
    };
    let lowered: Vec<_> = Vec::from_iter(types.values()).into_par_iter().map(lower_one).collect();

    let mut resources = Vec::with_capacity(types.len());
    for (versions, (lowered, mut own_errors)) in types.values().zip(lowered) {
        errors.append(&mut own_errors);
        let Some((named, mut resource, availability)) = lowered else { continue };
        match importer.link(&mut resource, versions, named) {
            Ok(()) => resources.push((resource, availability)),
            Err(error) => errors.push(error),
        }
    }
    resources
}

/// A region's bad file goes to `errors`, and the type is made from the others, if there are any.
fn lower_type(
    versions: &Versions<'_>,
    patched: &Patched,
    errors: &mut Vec<Diagnostic>,
) -> Result<Option<(Resource, TypeAvailability)>, Diagnostic> {
    let Some(first) = versions.first() else { return Ok(None) };
    let in_file = |message: String| Diagnostic::in_file(&first.origin, message);
    let (resource, availability) = if let Some((regions, file)) = patched.untouched(versions) {
        let regions = regions.into_iter().map(str::to_owned).collect();
        (registry::lower_tree(file.tree()?), TypeAvailability { regions, ..TypeAvailability::default() })
    } else {
        let parse = |group| patched.variant(group).map_err(|error| errors.push(error)).ok();
        let variants: Vec<_> = versions.distinct().filter_map(parse).collect();
        if variants.is_empty() {
            return Ok(None);
        }
        let (schema, availability) = regions::merge(variants).map_err(in_file)?;
        (registry::lower(schema), availability)
    };
    Ok(Some((resource.map_err(|error| in_file(error.to_string()))?, availability)))
}

fn assemble(lowered: Vec<(Resource, TypeAvailability)>, regions: &[&str]) -> Registry {
    let mut availability = Availability::default();
    availability.regions.extend(regions.iter().map(|&region| region.to_owned()));
    let resources = lowered.into_iter().map(|(resource, entry)| {
        if !regions.is_empty() {
            availability.types.insert(resource.type_name.clone(), entry);
        }
        resource
    });
    let registry = Registry::new(resources);
    Registry { availability, ..registry }
}

/// JSON that is neither a schema nor used by one is an error if the user named it, and otherwise a warning.
fn unused_files(found: &Found, importer: &Importer<'_>, errors: &mut Vec<Diagnostic>, warnings: &mut Vec<Diagnostic>) {
    for other in found.others.iter().filter(|other| !importer.is_imported(&other.file)) {
        let say = |verdict| {
            Diagnostic::in_file(&other.file.origin, format!("{verdict} no resource schema: {}", other.reason))
        };
        // The schema that refers to it may be one that the filters drop.
        let name = source::file_name(&other.file.origin);
        if !other.is_named {
            warnings.push(say("skipped, as it is"));
        } else if !found.schemas.iter().any(|schema| schema.file.mentions(name)) {
            errors.push(say("is"));
        }
    }
}

fn nothing_found(input: &Input, found: &Found) -> Diagnostic {
    let sources: Vec<_> = input.sources.iter().map(|source| source.display().to_string()).collect();
    match (&sources[..], &found.schemas[..]) {
        ([], _) => Diagnostic::new("no schemas: no source was given"),
        (_, []) => Diagnostic::new(format!("no resource schemas in {}", sources.join(", "))),
        (_, _) => {
            Diagnostic::new(format!("no schemas are left: the filters drop every type in {}", sources.join(", ")))
        }
    }
}
