//! Finds what a compatible build changes.
//!
//! Only a type that `--allow-break` names, that a filter drops or that is pruned can break code, so only those types
//! are compared as `diff` compares releases. For the rest it is enough to compare the schemas.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use crate::base::diagnostic::Result;
use crate::diff::{self, DiffAudience, DiffChange, Request, Snapshot, history, models};
use crate::emit::legacy::{self, Entries};
use crate::emit::release::Published;
use crate::emit::{History, Release, Scope};
use crate::ir::{Registry, TypeName};
use crate::languages::{self, Emit};
use crate::model::Resource;
use crate::model::history::Dropped;
use crate::outputs::BuildOptions;

/// The two sides of a compatible build.
pub(super) struct Update<'a> {
    pub scope: &'a Scope<'a>,
    pub history: &'a History<'a>,
    pub earlier: &'a Release,
    /// The schemas that the earlier release was built from.
    pub schemas: Option<&'a Registry>,
    pub options: &'a BuildOptions,
}

impl<'a> Update<'a> {
    /// The types of either release. A placeholder schema is left out, since no release has to keep it.
    pub fn type_names(&self) -> BTreeSet<&'a TypeName> {
        let names = self.earlier.type_names().chain(self.scope.type_names.iter().copied());
        names.filter(|name| !name.is_placeholder()).collect()
    }

    /// What the new release has of a type. Returns `None` if it lacks the type.
    pub fn published(&self, name: &TypeName) -> Result<Option<(Option<Resource>, Option<Entries>)>> {
        let spec = &self.earlier.0.spec;
        let of_schema = self.scope.with_subject(name, &self.options.baseline, |subject| {
            Ok((subject.model()?.cloned(), Some(legacy::carried(subject, spec)?)))
        })?;
        let kept = || (self.scope.model_without_schema(name), spec.types.get(name).cloned());
        Ok(of_schema.or_else(|| self.history.kept.contains(name).then(kept)))
    }

    /// Returns what is pruned, and all other changes.
    pub fn changes(&self) -> Result<(Vec<DiffChange>, Vec<DiffChange>)> {
        let published = self.earlier.real_types();
        let dropped: Result<Vec<_>> = published.par_iter().map(|name| self.dropped(name)).collect();
        let dropped = Vec::from_iter(dropped?.into_iter().flatten());
        let pruned = BTreeSet::from_iter(dropped.iter().map(|change| change.resource.as_str()));
        let may_break = |name: &&TypeName| !self.history.kept.contains(name) || pruned.contains(&***name);
        let may_break = BTreeSet::from_iter(published.into_iter().filter(may_break));

        let mut changes = match self.schemas {
            Some(schemas) => self.of_schemas(schemas, &may_break)?,
            None => {
                let each: Result<Vec<_>> = self.type_names().par_iter().map(|name| self.of_models(name)).collect();
                each?.into_iter().flatten().collect()
            }
        };
        for mut change in self.of_releases(&may_break)? {
            if pruned.contains(&*change.resource) && history::is_removal(&change) {
                // The list of what is pruned says this better.
                change.breaks.retain(|&audience| audience == DiffAudience::Templates);
                changes.extend((!change.is_harmless()).then_some(change));
            } else {
                // A type that a filter drops still works in templates.
                let is_filtered = self.scope.source.is_excluded(&change.resource);
                change.breaks.retain(|&audience| !is_filtered || audience != DiffAudience::Templates);
                changes.push(change);
            }
        }
        if self.schemas.is_some() {
            changes.extend(self.inside_restored(&changes)?);
        }
        Ok((dropped, changes))
    }

    fn dropped(&self, name: &TypeName) -> Result<Vec<DiffChange>> {
        let Some(before) = self.history.drops_before else { return Ok(Vec::new()) };
        let members = match self.history.expired_since(name).filter(|_| !self.history.kept.contains(name)) {
            Some(since) if self.scope.type_names.binary_search(&name).is_err() => {
                vec![Dropped::resource(since)]
            }
            _ if self.history.earlier(name).is_some_and(|model| model.has_deprecation_before(before)) => {
                let pruned = self.scope.with_subject(name, &self.options.baseline, |subject| {
                    Ok(subject.kept().map(|merged| merged.pruned.members.clone()))
                });
                pruned?.flatten().unwrap_or_default()
            }
            _ => Vec::new(),
        };
        Ok(members.iter().map(|member| models::dropped(name, member)).collect())
    }

    /// The changes to the types that stay compatible, where every removal is kept.
    fn of_schemas(&self, schemas: &Registry, may_break: &BTreeSet<&TypeName>) -> Result<Vec<DiffChange>> {
        let is_compared = |name: &&TypeName| !self.history.unreadable.contains(name) && !may_break.contains(name);
        let names = BTreeSet::from_iter(self.type_names().into_iter().filter(is_compared).map(|name| &**name));
        let [old, new] =
            [schemas, self.scope.source].map(|source| Snapshot::of_schemas(source, &self.options.baseline));
        let report = diff::compare(old, new, &Request::new(&|name| names.contains(name), false, &[Emit::Ir]))?;
        let marked = |mut change: DiffChange| {
            let earlier = self.earlier.0.models.get(&*change.resource);
            change.kept = history::is_removal(&change);
            history::mark_restored(change, earlier)
        };
        Ok(report.changes.into_iter().flat_map(marked).collect())
    }

    /// How the members that are back differ from what was published. The earlier release's schemas lack those members.
    fn inside_restored(&self, changes: &[DiffChange]) -> Result<Vec<DiffChange>> {
        let restored = Vec::from_iter(changes.iter().filter(|change| change.restored));
        let mut found = Vec::new();
        for of_type in restored.chunk_by(|one, next| one.resource == next.resource) {
            if let Some((name, _)) = self.earlier.0.models.get_key_value(&*of_type[0].resource) {
                found.extend(models::inside(of_type, self.of_models(name)?));
            }
        }
        Ok(found)
    }

    fn of_models(&self, name: &TypeName) -> Result<Vec<DiffChange>> {
        let Some((Some(later), _)) = self.published(name)? else { return Ok(Vec::new()) };
        Ok(match self.earlier.0.models.get(name) {
            // A spec without a residue shows that the type was published, and nothing else.
            None if self.earlier.0.spec.types.contains_key(name) => Vec::new(),
            earlier => models::changes(name, earlier, &later),
        })
    }

    /// The changes to the types that may break code, judged by what both releases publish.
    fn of_releases(&self, names: &BTreeSet<&TypeName>) -> Result<Vec<DiffChange>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let each: Result<BTreeMap<_, _>> = names.par_iter().map(|&name| Ok((name, self.published(name)?))).collect();
        let shared_feature = self.scope.shared_feature.iter().copied().cloned().collect();
        let mut later = Published { shared_feature, ..Published::default() };
        for (name, (model, entries)) in each?.into_iter().filter_map(|(name, found)| Some((name, found?))) {
            later.models.extend(model.map(|model| (name.clone(), model)));
            later.spec.types.extend(entries.map(|entries| (name.clone(), entries)));
        }
        let (later, no_schemas, emit) = (Release(Arc::new(later)), Registry::new([]), &self.options.emit);
        let sides = [(self.schemas.unwrap_or(&no_schemas) as _, self.earlier), (self.scope.source, &later)];
        let [old, new] = sides.map(|(source, release)| Snapshot {
            source,
            has_schemas: self.schemas.is_some(),
            baseline: &self.options.baseline,
            release: Some(release),
            spec: Some(&release.0.spec),
        });
        // If no language is published and the spec is not either, the default outputs stand for the model's readers.
        let judges_spec = emit.contains(&Emit::Spec);
        let is_judged = languages::among(emit).next().is_some() || (judges_spec && !emit.contains(&Emit::Model));
        let names = BTreeSet::from_iter(names.iter().map(|name| &***name));
        let admits = &|name: &str| names.contains(name);
        Ok(diff::compare(old, new, &Request::new(admits, judges_spec, if is_judged { emit } else { &[] }))?.changes)
    }
}
