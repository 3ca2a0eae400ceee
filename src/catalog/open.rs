//! Opens a catalog: reads the sources, selects the types, patches them, and reports bad input.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;

use super::overrides::{Overrides, Patching};
use super::source::{self, ContentCache, FileSelection, FoundFiles, OtherJson};
use super::versions::{Patched, Versions};
use super::{Catalog, CatalogEntry, Filter, Input, Wanted, imports, regions};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::text;
use crate::ir::{Availability, TypeName};

impl Catalog {
    /// Reads the sources and the override files.
    ///
    /// # Errors
    /// Lists every problem in an override file or patch, and every bad file unless [`Input::keep_going`] is set. Also
    /// fails if no schema is left. An error inside a schema may show only when that type is asked for.
    pub fn open(input: &Input) -> Result<Self> {
        let overrides = input.read_overrides()?;
        let mut catalog = Self::select(input, &overrides, None, &ContentCache::default())?;
        let patching = catalog.patch(&overrides, None, &|_| true);
        catalog.vet(input, patching)?.unless_empty(input)
    }

    /// Like [`open`](Self::open), but much faster when only a few of AWS's types are needed. From a registry dump or
    /// the enhanced bundle it reads only the files of the named types, so the catalog lacks the others. It reads
    /// everything if a named type is missing or refers to another file.
    ///
    /// # Errors
    /// Fails as [`load`](crate::load) does, for the files that it reads. It is no error if the filters drop every type.
    pub fn open_for(input: &Input, names: &BTreeSet<TypeName>) -> Result<Self> {
        Self::open_wanted(input, &Wanted::only(names.clone()))
    }

    pub(crate) fn open_wanted(input: &Input, Wanted { needed: names, optional }: &Wanted) -> Result<Self> {
        let overrides = input.read_overrides()?;
        // Patched types are read too, so that a broken patch is an error whichever types are asked for.
        let patched = overrides.patched_types().filter_map(|name| TypeName::try_from(name.to_owned()).ok());
        let mut types = Some(names.union(optional).cloned().chain(patched).collect());
        // The first round reads only `types`. If that is not enough, a second and last round reads every file.
        loop {
            let mut catalog = Self::select(input, &overrides, types.take(), &ContentCache::default())?;
            let has_unread = catalog.found.has_unread;
            if has_unread && !names.iter().all(|name| catalog.has(name)) {
                continue;
            }
            let patching = catalog.patch(&overrides, None, &|name| names.contains(name) || optional.contains(name));
            let mut catalog = catalog.vet(input, patching)?;
            catalog.keep_all(|(name, entry)| names.contains(*name) || !entry.versions.is_deferred())?;
            catalog.look_elsewhere(input, names);
            // A reference leads to the nearest file of its name, so it can be resolved only once every file is known.
            let refers_to_file =
                |name: &TypeName| catalog.resource(name).ok().flatten().is_some_and(imports::refers_to_other_files);
            if !has_unread {
                return if catalog.excluded.is_empty() { catalog.unless_empty(input) } else { Ok(catalog) };
            } else if !names.union(optional).any(refers_to_file) {
                return Ok(catalog);
            }
        }
    }

    /// For each type that a selected region lacks, finds the unselected regions that have it. Messages list them.
    fn look_elsewhere(&mut self, input: &Input, names: &BTreeSet<TypeName>) {
        let is_lacking =
            |name: &&TypeName| !self.is_excluded(name) && self.regions_of(name).count() < self.regions.len();
        let lacking = BTreeSet::from_iter(names.iter().filter(is_lacking));
        let is_indexed =
            |region| self.found.unselected_indexes.iter().any(|index| index.region.as_ref() == Some(region));
        let others = self.found.regions.iter().filter(|region| !self.regions.contains(region) && !is_indexed(region));
        let regions = Vec::from_iter(others.map(|region| region.to_string()));
        if !lacking.is_empty() && !regions.is_empty() {
            // A source that is a pipe has been consumed, and cannot be read again.
            let sources =
                Vec::from_iter(input.sources.iter().filter(|source| source.is_file() || source.is_dir()).cloned());
            let types = Some(lacking.iter().copied().cloned().collect());
            let found = source::read(&sources, &FileSelection { regions: &regions, types }, &ContentCache::default());
            for schema in found.schemas.into_iter().filter(|schema| lacking.contains(&schema.type_name)) {
                self.elsewhere.extend(schema.regions.into_iter().map(|region| (schema.type_name.clone(), region)));
            }
        }
    }

    /// Opens the two sides of a comparison, which must have the same override files. A file that both sides have is
    /// read once. A patch is an error only if it fails on both sides.
    pub(crate) fn open_pair([old_input, new_input]: [&Input; 2]) -> Result<[Self; 2]> {
        let [overrides, _] = Error::both(old_input.read_overrides(), new_input.read_overrides())?;
        let contents = ContentCache::default();
        let select = |input| Self::select(input, &overrides, None, &contents);
        let [mut old, mut new] = Error::both(select(old_input), select(new_input))?;
        let patching = new.patch(&overrides, Some(&old), &|_| true);
        old.patched = new.patched.clone();
        let vet = |side: Self, input, patching| side.vet(input, patching)?.unless_empty(input);
        match (vet(old, old_input, Patching::default()), vet(new, new_input, patching)) {
            (Ok(side), Err(error)) | (Err(error), Ok(side)) => Err(side.with_all_faults(error)),
            (old, new) => Error::both(old, new),
        }
    }

    fn select(
        input: &Input,
        overrides: &Overrides,
        types: Option<BTreeSet<TypeName>>,
        contents: &ContentCache,
    ) -> Result<Self> {
        let found = source::read(&input.sources, &FileSelection { regions: &input.regions, types }, contents);
        Self::of(input, overrides, found)
    }

    /// Lowers every type in a download, and returns how many there are.
    #[cfg(feature = "fetch")]
    pub(super) fn count_sound_types(found: FoundFiles) -> Result<usize> {
        let input = Input::default();
        let catalog = Self::of(&input, &input.read_overrides()?, found)?.vet(&input, Patching::default())?;
        crate::ir::TypeSource::check(&catalog, &|_| true)?;
        Ok(catalog.types.len())
    }

    fn of(input: &Input, overrides: &Overrides, found: FoundFiles) -> Result<Self> {
        let filter = Filter::new(&input.include, &input.exclude)?.and(overrides);
        let found = if input.keep_going { found.without_faulty() } else { found };
        let (regions, mut warnings) = (regions_to_merge(input, &found)?, found.warnings.clone());
        let all = Versions::by_type(&found.schemas, &regions);
        // A pattern that matches nothing may be meant for a bad or unread file, so it gets a warning only if there are
        // none.
        if (found.errors.is_empty() || input.keep_going) && !found.has_unread && !all.is_empty() {
            warnings.extend(filter.idle_globs(&Vec::from_iter(all.keys().map(|name| &**name))));
        }
        let (mut types, mut excluded) = (BTreeMap::new(), BTreeSet::new());
        for (name, versions) in all {
            if filter.admits(&name) {
                let (merged, regional, cannot_be_created) = Default::default();
                types.insert(name, CatalogEntry { versions, merged, regional, cannot_be_created });
            } else {
                excluded.insert(name.to_string());
            }
        }
        filter.check()?;
        let (patched, importer, skipped, elsewhere) = Default::default();
        Ok(Self {
            found,
            availability: Availability::of_regions(&regions),
            regions,
            types,
            excluded,
            elsewhere,
            filter,
            patched,
            importer,
            no_errata: input.no_errata,
            warnings,
            skipped,
        })
    }

    /// Whether the sources have this type, whatever the filters say.
    fn has(&self, name: &str) -> bool {
        self.types.contains_key(name) || self.is_excluded(name)
    }

    /// Patches this catalog's types, and those of the `old` side of a comparison. Types are patched one at a time, so
    /// that the limit on all patches is reached at the same point in every run.
    fn patch(&mut self, overrides: &Overrides, old: Option<&Self>, is_of_interest: &dyn Fn(&str) -> bool) -> Patching {
        let (mut patched, mut patching) = (Patched::default(), Patching::default());
        let sides = || old.into_iter().chain([&*self]);
        for name in overrides.patched_types() {
            let warnings_before = patching.warnings.len();
            let versions_in = |side: &Self| side.types.get(name).map(|entry| entry.versions.clone());
            let versions = match old {
                Some(old) => Versions::of_sides([("OLD", versions_in(old)), ("NEW", versions_in(self))]),
                None => versions_in(self),
            };
            let exists = sides().any(|side| side.has(name));
            if let Some(versions) = versions {
                patched.add(overrides, name, &versions, &mut patching);
            } else if exists {
                patching.warnings.extend(overrides.unused(name, "the filters drop the type", None));
            } else {
                let kept = sides().flat_map(Self::names).map(|name| &**name);
                let known =
                    BTreeSet::from_iter(kept.chain(sides().flat_map(|side| &side.excluded).map(String::as_str)));
                let hint = match name.contains('*') {
                    true => Some("a patch must name exactly one type, without wildcards".to_owned()),
                    false => text::suggestion(name, known),
                };
                patching.warnings.extend(overrides.unused(name, "no such type is loaded", hint));
            }
            if exists && !is_of_interest(name) {
                patching.warnings.truncate(warnings_before);
            }
        }
        self.patched = Arc::new(patched);
        patching
    }

    /// Finishes opening the catalog, after which its type names and warnings no longer change. Fails with every bad
    /// file.
    fn vet(mut self, input: &Input, mut patching: Patching) -> Result<Self> {
        self.warnings.append(&mut patching.warnings);
        let mut errors = self.found.errors.clone();
        // A schema that is replaced or filtered out is never lowered, so its JSON is checked here. With `keep_going`,
        // every file has been checked already.
        if !input.keep_going {
            let loose = self.types.values().filter(|entry| !entry.versions.is_deferred());
            let used: HashSet<_> = loose.flat_map(|entry| entry.versions.text_ids()).collect();
            errors.extend(self.found.faults(|file| !used.contains(&file.text_id())));
        }
        // Only lowering the types shows which are bad and must be left out, and which other JSON files they import.
        if input.keep_going || !self.found.others.is_empty() {
            let failures = self.failures(|_, versions| input.keep_going || !versions.is_deferred());
            self.types.retain(|name, _| !failures.contains_key(name));
            errors.extend(failures.into_values());
            self.judge_other_files(&mut errors);
        }
        errors.sort();
        errors.dedup();
        if !patching.errors.is_empty() || (!errors.is_empty() && (!input.keep_going || self.types.is_empty())) {
            return Err(self.with_all_faults(Error::of([errors, patching.errors].concat())));
        }
        Ok(Self { skipped: errors, ..self })
    }

    /// Reports the JSON files that are neither schemas nor imported by one. A file that the user named is an error, and
    /// the others share one warning.
    fn judge_other_files(&mut self, errors: &mut Vec<Diagnostic>) {
        const NAMED: usize = 3;
        let imported = self.importer.imported();
        let unused = self.found.others.iter().filter(|other| !imported.contains(&other.file.text_id()));
        let (named, skipped): (Vec<_>, Vec<_>) = unused.partition(|other| other.is_named);
        let say = |other: &OtherJson, verdict| {
            Diagnostic::in_file(&other.file.origin, format!("{verdict} not a resource schema: {}", other.reason))
        };
        // A filtered-out schema is never lowered, but it may still be the one that refers to the file.
        let is_mentioned = |name| self.found.schemas.iter().any(|schema| schema.file.mentions(name));
        let useless = named.iter().filter(|other| !is_mentioned(source::file_name(&other.file.origin)));
        errors.extend(useless.map(|other| say(other, "is")));
        self.warnings.extend(match skipped[..] {
            [] => None,
            [only] => Some(say(only, "skipped, because it is")),
            _ => {
                let origins = skipped.iter().map(|other| other.file.origin.clone());
                let names = text::abridged(origins, (NAMED, NAMED), |rest| format!("{} more", text::thousands(rest)));
                let (count, names) = (text::count(skipped.len(), "JSON file"), text::series(&names, "and"));
                Some(Diagnostic::new(format!("skipped {count} that are not resource schemas: {names}")))
            }
        });
    }

    fn unless_empty(self, input: &Input) -> Result<Self> {
        if !self.types.is_empty() {
            return Ok(self);
        }
        let sources = Vec::from_iter(input.sources.iter().map(|source| source.display().to_string())).join(", ");
        let message = match (&input.sources[..], &self.found.schemas[..]) {
            ([], _) => "no schemas: no source was given".to_owned(),
            (_, []) => format!("no resource schemas in {sources}"),
            (_, _) => format!("no schemas are left: the filters drop every type in {sources}"),
        };
        Err(Error::of([self.warnings, vec![Diagnostic::new(message)]].concat()))
    }
}

/// The sorted regions to merge. It is an error to ask for a region that no source has, unless the sources name no
/// region at all.
fn regions_to_merge(input: &Input, found: &FoundFiles) -> Result<Vec<Arc<str>>> {
    let asked: BTreeSet<Arc<str>> = input.regions.iter().map(|region| region.as_str().into()).collect();
    let error = |region| {
        let named = regions::list(found.regions.iter().map(|region| &**region));
        let message = format!("no source has the region {region}; the sources have {named}");
        Diagnostic::new(message).hint(format!("`cfnforge fetch {region}` downloads its schemas"))
    };
    let errors: Vec<_> = asked.difference(&found.regions).filter(|_| !found.regions.is_empty()).map(error).collect();
    if !errors.is_empty() {
        return Err(Error::of([errors, found.errors.clone(), found.faults(|_| true)].concat()));
    }
    Ok(Vec::from_iter(if asked.is_empty() { found.regions.clone() } else { asked }))
}
