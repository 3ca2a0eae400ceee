//! Works out what a compatible build changes, before it writes anything: the version, and the notes for the changelog.
//!
//! Only a type that `--allow-break` names, that a filter drops or that is pruned can break code, so only those types
//! are compared as `diff` compares releases. For the rest, the schemas tell the notes and the models tell the version.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::release::schemas_of;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::base::version::{Bump, Version};
use crate::diff::{self, DiffAudience, DiffChange, Request, Snapshot, history, markdown};
use crate::emit::changelog::{BREAK_NOTICE, Changelog};
use crate::emit::legacy::{self, Entries};
use crate::emit::release::Published;
use crate::emit::{History, Release, Scope};
use crate::ir::{Registry, TypeName};
use crate::languages::{self, Emit};
use crate::model::Resource;
use crate::model::history::MemberName;
use crate::outputs::BuildOptions;

/// How a compatible build's release follows from the earlier one.
pub(crate) struct NextRelease {
    pub earlier_version: Version,
    pub version: Version,
    /// What the changes call for, whatever `--package-version` says.
    pub bump: Bump,
    /// What `--drop-deprecated-before` drops.
    pub dropped: Vec<DiffChange>,
    pub changelog: Changelog,
    pub warnings: Vec<Diagnostic>,
}

impl NextRelease {
    pub fn new(scope: &Scope<'_>, history: &History<'_>, earlier: &Release, options: &BuildOptions) -> Result<Self> {
        let mut schemas = schemas_of(earlier);
        if !scope.source.follows_errata() {
            schemas.iter_mut().for_each(|schemas| schemas.to_mut().no_errata = true);
        }
        let update = Update { scope, history, earlier, schemas: schemas.as_deref(), options };
        let (dropped, mut changes) = update.changes()?;
        changes.extend(dropped.iter().cloned());
        let bump = update.bump(&changes)?;
        let (version, mut warnings) = (update.version(bump)?, Vec::new());
        warnings.extend(update.warnings(version, bump, &dropped));

        let mut changelog = history.changelog.clone();
        // `--force` may set the version back, and the changelog then ends there.
        changelog.retain(|&known, _| known <= version);
        if changelog.is_empty() && history.version <= version {
            let count = BTreeSet::from_iter(earlier.type_names().filter(|name| !name.is_placeholder())).len();
            let notes = format!("This changelog starts here, with {}.\n", text::count(count, "resource type"));
            changelog.insert(history.version, notes);
        }
        if bump != Bump::None || version != history.version {
            // A version that is set by hand may be built again with more changes before it is published.
            let earlier_notes = changelog.remove(&version).map(|notes| format!("\n{notes}")).unwrap_or_default();
            changelog.insert(version, update.notes(&changes, bump) + &earlier_notes);
        }
        Ok(Self { earlier_version: history.version, version, bump, dropped, changelog, warnings })
    }
}

/// The two sides of a compatible build.
struct Update<'a> {
    scope: &'a Scope<'a>,
    history: &'a History<'a>,
    earlier: &'a Release,
    /// The schemas that the earlier release was built from.
    schemas: Option<&'a Registry>,
    options: &'a BuildOptions,
}

impl<'a> Update<'a> {
    /// The types of either release. A placeholder schema is left out, since no release has to keep it.
    fn type_names(&self) -> BTreeSet<&'a TypeName> {
        let names = self.earlier.type_names().chain(self.scope.type_names.iter().copied());
        names.filter(|name| !name.is_placeholder()).collect()
    }

    /// What the new release has of a type. Returns `None` if it lacks the type.
    fn published(&self, name: &TypeName) -> Result<Option<(Option<Resource>, Option<Entries>)>> {
        let spec = &self.earlier.0.spec;
        let of_schema = self.scope.with_subject(name, &self.options.baseline, |subject| {
            Ok((subject.model()?.cloned(), Some(legacy::carried(subject, spec)?)))
        })?;
        let kept = || (self.scope.model_without_schema(name), spec.types.get(name).cloned());
        Ok(of_schema.or_else(|| self.history.kept.contains(name).then(kept)))
    }

    /// Returns what is pruned, and all other changes.
    fn changes(&self) -> Result<(Vec<DiffChange>, Vec<DiffChange>)> {
        let published = BTreeSet::from_iter(self.earlier.type_names().filter(|name| !name.is_placeholder()));
        let dropped: Result<Vec<_>> = published.par_iter().map(|name| self.dropped(name)).collect();
        let dropped = Vec::from_iter(dropped?.into_iter().flatten());
        let pruned = BTreeSet::from_iter(dropped.iter().map(|change| change.resource.as_str()));
        let may_break = |name: &&TypeName| !self.history.kept.contains(name) || pruned.contains(&***name);
        let may_break = BTreeSet::from_iter(published.into_iter().filter(may_break));

        let mut changes = self.of_schemas(&may_break)?;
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
        changes.sort_by(|one, other| one.resource.cmp(&other.resource));
        Ok((dropped, changes))
    }

    fn dropped(&self, name: &TypeName) -> Result<Vec<DiffChange>> {
        let Some(before) = self.history.drops_before else { return Ok(Vec::new()) };
        let members = match self.history.expired_since(name).filter(|_| !self.history.kept.contains(name)) {
            Some(since) if self.scope.type_names.binary_search(&name).is_err() => {
                vec![(MemberName::of_resource(), since)]
            }
            _ if self.history.earlier(name).is_some_and(|model| model.has_deprecation_before(before)) => {
                let pruned = self.scope.with_subject(name, &self.options.baseline, |subject| {
                    Ok(subject.kept().map(|merged| merged.pruned.members.clone()))
                });
                pruned?.flatten().unwrap_or_default()
            }
            _ => Vec::new(),
        };
        Ok(members.iter().map(|(member, since)| history::dropped(name, member, *since)).collect())
    }

    /// The changes to the types that stay compatible. Every removal among them is kept.
    fn of_schemas(&self, may_break: &BTreeSet<&TypeName>) -> Result<Vec<DiffChange>> {
        let is_compared = |name: &TypeName| !self.history.unreadable.contains(name);
        let mut names = self.type_names();
        let mut changes = match self.schemas {
            Some(schemas) => {
                names.retain(|name| is_compared(name) && !may_break.contains(name));
                let names = BTreeSet::from_iter(names.iter().map(|name| &***name));
                let [old, new] =
                    [schemas, self.scope.source].map(|source| Snapshot::of_schemas(source, &self.options.baseline));
                let admits = &|name: &str| names.contains(name);
                diff::compare(old, new, &Request::new(admits, false, &[Emit::Ir]))?.changes
            }
            None => {
                let each: Result<Vec<_>> = names.par_iter().map(|name| self.of_models(name)).collect();
                each?.into_iter().flatten().collect()
            }
        };
        for change in &mut changes {
            let earlier = self.earlier.0.models.get(&*change.resource);
            change.restored |= earlier.is_some_and(|model| history::restores(change, model));
            change.kept = history::is_removal(change);
        }
        Ok(changes)
    }

    fn of_models(&self, name: &TypeName) -> Result<Vec<DiffChange>> {
        let Some((Some(later), _)) = self.published(name)? else { return Ok(Vec::new()) };
        Ok(match self.earlier.0.models.get(name) {
            // A spec without a residue shows that the type was published, and nothing else.
            None if self.earlier.0.spec.types.contains_key(name) => Vec::new(),
            earlier => history::between_models(name, earlier, &later),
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

    fn bump(&self, changes: &[DiffChange]) -> Result<Bump> {
        if changes.iter().any(DiffChange::breaks_code) {
            return Ok(Bump::Major);
        }
        // The search ends at the first addition, which is most likely in a type whose schema has changed.
        let changed = BTreeSet::from_iter(changes.iter().map(|change| change.resource.as_str()));
        let (likely, others): (Vec<_>, _) = self.type_names().into_iter().partition(|name| changed.contains(&***name));
        let mut bump = if changes.is_empty() { Bump::None } else { Bump::Patch };
        for batch in [likely, others].concat().chunks(64) {
            let bumps: Result<Vec<_>> = batch.par_iter().map(|name| self.bump_of(name)).collect();
            bump = bumps?.into_iter().fold(bump, Bump::max);
            if bump == Bump::Minor {
                break;
            }
        }
        Ok(bump)
    }

    /// What one type calls for, given that it breaks no code.
    fn bump_of(&self, name: &TypeName) -> Result<Bump> {
        let Published { models, spec, version, model_checksum, .. } = &*self.earlier.0;
        let Some((later, entries)) = self.published(name)? else { return Ok(Bump::Minor) };
        let (earlier, later) = match (models.get(name), &later) {
            (Some(earlier), Some(later)) => (earlier, later),
            (None, Some(_)) => return Ok(Bump::Minor),
            (_, None) => return Ok(Bump::None),
        };
        // A model that was rebuilt from a spec, or that cfnforge 0.1.0 wrote, lacks some of today's keys. If the schemas
        // were compared, only the descriptions are left to compare.
        let is_complete = version.is_some() && model_checksum.is_some();
        let differs = match is_complete || self.schemas.is_none() {
            true => {
                !earlier.reads_back_as(later) || spec.types.get(name).is_some_and(|was| Some(was) != entries.as_ref())
            }
            false => earlier.descriptions() != later.descriptions(),
        };
        Ok(match (differs || !is_complete) && later.adds_to_or_deprecates(earlier) {
            true => Bump::Minor,
            false if differs => Bump::Patch,
            false => Bump::None,
        })
    }

    fn version(&self, bump: Bump) -> Result<Version> {
        let earlier = self.history.version;
        Ok(match self.options.package_version {
            Some(version) if version < earlier && !self.options.force => {
                let message =
                    format!("--package-version {version} is lower than {earlier}, the earlier release's version");
                return Err(Diagnostic::new(message)
                    .hint("pass --force if that release was never published".to_owned())
                    .into());
            }
            Some(version) => version,
            None => earlier.after(bump).ok_or_else(|| Diagnostic::new(format!("no version can follow {earlier}")))?,
        })
    }

    fn warnings(&self, version: Version, bump: Bump, dropped: &[DiffChange]) -> Vec<Diagnostic> {
        let (earlier, configured) = (self.history.version, self.options.first_version);
        let is_set = self.options.package_version.is_some();
        let too_low = earlier.after(bump).filter(|&due| version < due && version >= earlier).map(|due| {
            Diagnostic::new(format!(
                "--package-version {version} is lower than {due}, which the changes since {earlier} call for"
            ))
        });
        let ignored = (configured > earlier && configured != Version::FIRST && !is_set).then(|| {
            Diagnostic::new(format!(
                "the configured version {configured} is only for a first release, and {earlier} is released"
            ))
            .hint(format!("build once with --package-version {configured}"))
        });
        let idle = self.history.drops_before.filter(|_| dropped.is_empty()).map(|before| {
            Diagnostic::new(format!(
                "--drop-deprecated-before drops nothing, since nothing that is kept was deprecated before {before}"
            ))
        });
        [too_low, ignored, idle].into_iter().flatten().collect()
    }

    fn notes(&self, changes: &[DiffChange], bump: Bump) -> String {
        let opening = (bump == Bump::Major).then(|| format!("{BREAK_NOTICE} See \"Breaks code\" below.\n"));
        let listed = match (markdown::release_notes(changes), bump) {
            (notes, _) if !notes.is_empty() => notes,
            (_, Bump::None) => "No resource type has changed.\n".to_owned(),
            (_, Bump::Patch) if self.schemas.is_some() => {
                "Only descriptions or other details have changed.\n".to_owned()
            }
            _ => "Details of some resource types have changed.\n".to_owned(),
        };
        let limit = (self.schemas.is_none() && bump != Bump::None).then(|| {
            "Changes to constraints are not listed, because the earlier release has no spec with a residue.\n"
                .to_owned()
        });
        Vec::from_iter([opening, Some(listed), limit].into_iter().flatten()).join("\n")
    }
}
