//! Making a catalog: read the sources, select the types, patch them, and refuse what is bad.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;

use super::overrides::{Overrides, Patching};
use super::source::{self, Contents, Found, OtherJson, Selection};
use super::versions::{Patched, Versions};
use super::{Catalog, Entry, Filter, Input, Wanted, imports, regions};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::text;
use crate::ir::{Availability, TypeName};

impl Catalog {
    /// Reads the sources and the override files.
    ///
    /// # Errors
    /// With every fault in an override file or failure of a patch; if no schema is left; and, unless
    /// [`Input::keep_going`] is set, for bad files. A fault inside a schema may show only when that is asked for.
    pub fn open(input: &Input) -> Result<Self> {
        let overrides = input.read_overrides()?;
        let mut catalog = Self::select(input, &overrides, None, &Contents::default())?;
        let patching = catalog.patch(&overrides, None, &|_| true);
        catalog.vet(input, patching)?.unless_empty(input)
    }

    /// As [`open`](Self::open), but far quicker for a few types of AWS's: of a registry dump or a bundle it reads
    /// only their files, whatever those are called, and lacks the other types. It has all types if a wanted one is
    /// missing or refers to another file.
    ///
    /// # Errors
    /// As [`load`](crate::load), for the files that it reads, except that the filters may drop every type.
    pub fn open_for(input: &Input, names: &BTreeSet<TypeName>) -> Result<Self> {
        Self::open_wanted(input, &Wanted::only(names.clone()))
    }

    pub(crate) fn open_wanted(input: &Input, Wanted { needed: names, optional }: &Wanted) -> Result<Self> {
        let overrides = input.read_overrides()?;
        // Patched types are read too, so that a failing patch fails whatever is asked for.
        let patched = overrides.patched_types().filter_map(|name| TypeName::try_from(name.to_owned()).ok());
        let mut types = Some(names.union(optional).cloned().chain(patched).collect());
        // A second round reads every file, and so is the last.
        loop {
            let mut catalog = Self::select(input, &overrides, types.take(), &Contents::default())?;
            let has_unread = catalog.found.has_unread;
            if has_unread && !names.iter().all(|name| catalog.has(name)) {
                continue;
            }
            let patching = catalog.patch(&overrides, None, &|name| names.contains(name) || optional.contains(name));
            let mut catalog = catalog.vet(input, patching)?;
            catalog.keep_all(|(name, entry)| names.contains(*name) || !entry.versions.is_deferred())?;
            catalog.look_elsewhere(input, names);
            // Which file a reference leads to depends on all the files that there are.
            let refers_to_file =
                |name: &TypeName| catalog.resource(name).ok().flatten().is_some_and(imports::refers_to_other_files);
            if !has_unread {
                return if catalog.excluded.is_empty() { catalog.unless_empty(input) } else { Ok(catalog) };
            } else if !names.union(optional).any(refers_to_file) {
                return Ok(catalog);
            }
        }
    }

    /// Notes which of the regions that are left out have the types that a selected one lacks.
    fn look_elsewhere(&mut self, input: &Input, names: &BTreeSet<TypeName>) {
        let is_lacking =
            |name: &&TypeName| !self.is_excluded(name) && self.regions_of(name).count() < self.regions.len();
        let lacking = BTreeSet::from_iter(names.iter().filter(is_lacking));
        let is_indexed =
            |region| self.found.unselected_indexes.iter().any(|index| index.region.as_ref() == Some(region));
        let others = self.found.regions.iter().filter(|region| !self.regions.contains(region) && !is_indexed(region));
        let regions = Vec::from_iter(others.map(|region| region.to_string()));
        if !lacking.is_empty() && !regions.is_empty() {
            // A pipe can be read only once.
            let sources = Vec::from_iter(input.sources.iter().filter(|it| it.is_file() || it.is_dir()).cloned());
            let types = Some(lacking.iter().copied().cloned().collect());
            let found = source::read(&sources, &Selection { regions: &regions, types }, &Contents::default());
            for schema in found.schemas.into_iter().filter(|schema| lacking.contains(&schema.type_name)) {
                self.elsewhere.extend(schema.regions.into_iter().map(|region| (schema.type_name.clone(), region)));
            }
        }
    }

    /// Opens the two sides of a comparison, which must have the same override files. A file that both have is read
    /// once. A patch has to apply on one side only, as it has to in one region only.
    pub(crate) fn open_pair([old_input, new_input]: [&Input; 2]) -> Result<[Self; 2]> {
        let [overrides, _] = Error::both(old_input.read_overrides(), new_input.read_overrides())?;
        let contents = Contents::default();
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
        contents: &Contents,
    ) -> Result<Self> {
        let found = source::read(&input.sources, &Selection { regions: &input.regions, types }, contents);
        Self::of(input, overrides, found)
    }

    /// How many types a download has, if all of them load.
    #[cfg(feature = "fetch")]
    pub(super) fn count_sound_types(found: Found) -> Result<usize> {
        let input = Input::default();
        let catalog = Self::of(&input, &input.read_overrides()?, found)?.vet(&input, Patching::default())?;
        crate::ir::TypeSource::check(&catalog, &|_| true)?;
        Ok(catalog.types.len())
    }

    fn of(input: &Input, overrides: &Overrides, found: Found) -> Result<Self> {
        let filter = Filter::new(&input.include, &input.exclude)?.and(overrides);
        let found = if input.keep_going { found.without_faulty() } else { found };
        let (regions, mut warnings) = (regions_to_merge(input, &found)?, found.warnings.clone());
        let all = Versions::by_type(&found.schemas, &regions);
        // A bad file, or one left unread, may well be the one that a pattern is for.
        if (found.errors.is_empty() || input.keep_going) && !found.has_unread && !all.is_empty() {
            warnings.extend(filter.idle_globs(&Vec::from_iter(all.keys().map(|name| &**name))));
        }
        let (mut types, mut excluded) = (BTreeMap::new(), BTreeSet::new());
        for (name, versions) in all {
            if filter.admits(&name) {
                types.insert(name, Entry { versions, merged: Default::default(), regional: Default::default() });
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

    /// Patches this catalog's types, and those of the `old` side of a comparison. It takes one type after another, so
    /// that the limit on all patches is passed at the same place in every run.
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
                let known = BTreeSet::from_iter(kept.chain(sides().flat_map(|it| &it.excluded).map(String::as_str)));
                let hint = match name.contains('*') {
                    true => Some("a patch names one type; it takes no wildcard".to_owned()),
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

    /// Settles the names and the warnings, or fails with every bad file.
    fn vet(mut self, input: &Input, mut patching: Patching) -> Result<Self> {
        self.warnings.append(&mut patching.warnings);
        let mut errors = self.found.errors.clone();
        // With `keep_going`, reading has parsed every file. Otherwise nothing else would parse those that are unused.
        if !input.keep_going {
            let loose = self.types.values().filter(|entry| !entry.versions.is_deferred());
            let used: HashSet<_> = loose.flat_map(|entry| entry.versions.text_ids()).collect();
            errors.extend(self.found.faults(|file| !used.contains(&file.text_id())));
        }
        // Only a trial run shows which types to leave out, and which other JSON files are imported.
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

    /// JSON that is neither a schema nor used by one is an error if the user named it. The rest gets one warning.
    fn judge_other_files(&mut self, errors: &mut Vec<Diagnostic>) {
        const NAMED: usize = 3;
        let imported = self.importer.imported();
        let unused = self.found.others.iter().filter(|other| !imported.contains(&other.file.text_id()));
        let (named, skipped): (Vec<_>, Vec<_>) = unused.partition(|other| other.is_named);
        let say = |other: &OtherJson, verdict| {
            Diagnostic::in_file(&other.file.origin, format!("{verdict} no resource schema: {}", other.reason))
        };
        // The schema that refers to it may be one that the filters drop.
        let is_mentioned = |name| self.found.schemas.iter().any(|schema| schema.file.mentions(name));
        errors.extend(
            named.iter().filter(|it| !is_mentioned(source::file_name(&it.file.origin))).map(|it| say(it, "is")),
        );
        self.warnings.extend(match skipped[..] {
            [] => None,
            [only] => Some(say(only, "skipped, as it is")),
            _ => {
                let origins = skipped.iter().map(|other| other.file.origin.clone());
                let names = text::abridged(origins, (NAMED, NAMED), |rest| format!("{} more", text::thousands(rest)));
                let (count, names) = (text::count(skipped.len(), "JSON file"), text::series(&names, "and"));
                Some(Diagnostic::new(format!("skipped {count} that are no resource schemas: {names}")))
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

/// Sorted. Sources that name no region belong to any that is asked for.
fn regions_to_merge(input: &Input, found: &Found) -> Result<Vec<Arc<str>>> {
    let asked: BTreeSet<Arc<str>> = input.regions.iter().map(|region| region.as_str().into()).collect();
    let error = |region| {
        let named = regions::list(found.regions.iter().map(|region| &**region));
        let message = format!("no source is for the region {region}; they are for {named}");
        Diagnostic::new(message).hint(format!("`cfnforge fetch {region}` downloads its schemas"))
    };
    let errors: Vec<_> = asked.difference(&found.regions).filter(|_| !found.regions.is_empty()).map(error).collect();
    if !errors.is_empty() {
        return Err(Error::of([errors, found.errors.clone(), found.faults(|_| true)].concat()));
    }
    Ok(Vec::from_iter(if asked.is_empty() { found.regions.clone() } else { asked }))
}
