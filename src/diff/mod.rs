//! Compares two registries by meaning, and says whom each change breaks.
//!
//! Pairing and judging are separate. `walk` and `union_pairs` pair the types of the two views by the property paths
//! that lead to them, never by name or by place in the file. Each rule in `judge` looks at one pair, and `rules` is the
//! catalogue of their codes. The rules know nothing about outputs. Instead, `published` compares what each language and
//! the spec really offer, and `ledger` attributes each break that it finds to the schema change that caused it.

mod admitted;
mod change;
mod demands;
mod fingerprint;
pub(crate) mod history;
mod judge;
mod ledger;
mod logic;
pub(crate) mod markdown;
pub(crate) mod models;
mod path;
mod published;
pub(crate) mod render;
mod rules;
mod ruling;
mod side;
mod touch;
mod union_pairs;
mod walk;

use std::borrow::Cow;
use std::collections::BTreeSet;

use rayon::prelude::*;

pub use change::{DiffAudience, DiffChange, DiffReport, DiffUse};
use ledger::Ledger;
pub(crate) use rules::CODES;
use ruling::{Answer, Ruling, quote};
use side::Side;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::version::Version;
use crate::emit::legacy::{Entries, PublishedSpec};
use crate::emit::surface::Surfaces;
use crate::emit::{Release, Scope};
use crate::ir::{Availability, Located, TypeName, TypeSource};
use crate::languages::{self, Emit};
use crate::model;
use crate::model::names::{Baseline, Naming};
use crate::template::uses::Uses;

/// The old or the new side of a comparison.
#[derive(Clone, Copy)]
pub(crate) struct Snapshot<'a> {
    pub source: &'a dyn TypeSource,
    /// False for a release that has only its `model.json`. `source` is then empty.
    pub has_schemas: bool,
    /// The earlier names that this side's types keep.
    pub baseline: &'a Baseline,
    /// The models that this side's bindings were made from, if it is a release. They may hold more than the schemas.
    pub release: Option<&'a Release>,
    /// This side's spec, if it is a release that has one.
    pub spec: Option<&'a PublishedSpec>,
}

/// What a comparison should cover.
pub(crate) struct Request<'a> {
    /// The types whose files are the same on both sides. They need not be lowered.
    pub alike: &'a BTreeSet<TypeName>,
    /// Whether a type is to be compared.
    pub admits: &'a dyn Fn(&str) -> bool,
    pub judges_spec: bool,
    /// Those that are published, which decide the languages.
    pub outputs: &'a [Emit],
    /// The resources of the templates in which to look for what each change touches.
    pub uses: &'a Uses<'a>,
}

impl<'a> Request<'a> {
    /// A request to compare the types that `admits` selects, whatever their files, and without templates.
    pub fn new(admits: &'a dyn Fn(&str) -> bool, judges_spec: bool, outputs: &'a [Emit]) -> Self {
        const NO_TYPES: &BTreeSet<TypeName> = &BTreeSet::new();
        const NO_USES: &Uses<'_> = &Uses::new();
        Self { alike: NO_TYPES, admits, judges_spec, outputs, uses: NO_USES }
    }
}

/// Finds all changes between two versions. Fails if a type cannot be lowered.
pub(crate) fn compare(old: Snapshot<'_>, new: Snapshot<'_>, request: &Request<'_>) -> Result<DiffReport> {
    let scopes = [old, new].map(|version| version.scope(request));
    let outputs = if request.outputs.is_empty() { &Emit::DEFAULTS } else { request.outputs };
    let languages = languages::among(outputs)
        .map(|language| (language.name(), scopes.each_ref().map(|scope| language.surfaces(scope))))
        .collect();
    let comparison = TypeComparison {
        versions: [old, new],
        languages,
        alike: request.alike,
        judges_spec: request.judges_spec,
        uses: request.uses,
    };
    let mut type_names = BTreeSet::new();
    for (version, scope) in [old, new].into_iter().zip(&scopes) {
        type_names.extend(version.names(request).chain(scope.modelled().into_keys()));
        type_names.extend(version.spec.iter().flat_map(|spec| spec.types.keys()).filter(|name| (request.admits)(name)));
    }
    let changes: Result<Vec<_>> =
        Vec::from_iter(type_names).into_par_iter().map(|name| comparison.changes(name)).collect();
    Ok(DiffReport::new(changes?.into_iter().flatten().collect()))
}

impl<'a> Snapshot<'a> {
    pub fn of_schemas(source: &'a dyn TypeSource, baseline: &'a Baseline) -> Self {
        Self { source, has_schemas: true, baseline, release: None, spec: None }
    }

    fn names(self, request: &Request<'a>) -> impl Iterator<Item = &'a TypeName> {
        self.source.names().into_iter().filter(|name| (request.admits)(name))
    }

    fn scope(self, request: &Request<'a>) -> Scope<'a> {
        let history = self.release.map(|release| release.history(Version::FIRST, request.admits));
        let type_names = self.names(request).filter(|_| history.is_none()).collect();
        let shared_feature = history.iter().flat_map(|history| history.shared_feature).collect();
        Scope { source: self.source, type_names, history, version: Version::FIRST, shared_feature }
    }

    fn naming<'r>(self, (resource, availability): &'r Located<'_>) -> NamedSchema<'r> {
        (Naming::new(resource, self.source.errata(), self.baseline), availability)
    }

    fn model(
        self,
        type_name: &TypeName,
        named: Option<&NamedSchema<'_>>,
    ) -> Option<Result<Cow<'a, model::Resource>, Diagnostic>> {
        match self.release {
            Some(release) => release.0.models.get(type_name).map(Cow::Borrowed).map(Ok),
            None => named.map(|(naming, availability)| model::Resource::new(naming, availability).map(Cow::Owned)),
        }
    }

    fn spec_entries(self, type_name: &TypeName, named: Option<&NamedSchema<'_>>) -> Option<Cow<'a, Entries>> {
        match self.spec {
            Some(spec) => spec.types.get(type_name).map(Cow::Borrowed),
            None => named.map(|(naming, _)| Cow::Owned(Entries::of_schema(naming))),
        }
    }
}

/// One version's schema of a type, with its regions.
type NamedSchema<'r> = (Naming<'r>, &'r Availability);

/// What is needed to compare one resource type. Each pair holds the old side and then the new.
struct TypeComparison<'a> {
    versions: [Snapshot<'a>; 2],
    /// The name of each published language, with its old and its new package.
    languages: Vec<(&'static str, [Box<dyn Surfaces + 'a>; 2])>,
    alike: &'a BTreeSet<TypeName>,
    judges_spec: bool,
    uses: &'a Uses<'a>,
}

impl TypeComparison<'_> {
    fn changes(&self, type_name: &TypeName) -> Result<Vec<DiffChange>> {
        let [old, new] = self.versions;
        let schemas = match self.alike.contains(type_name) {
            true => [None, None],
            false => [old.source.lowered(type_name)?, new.source.lowered(type_name)?],
        };
        // Naming the types and building the model take most of the time, so both are skipped where they cannot matter.
        let is_plain = self.versions.iter().all(|version| version.release.is_none() && version.spec.is_none());
        let is_skipped = is_plain && (schemas[0].is_none() || self.has_same_types(type_name, &schemas));
        let namings =
            [0, 1].map(|side| Some(self.versions[side].naming(schemas[side].as_ref().filter(|_| !is_skipped)?)));

        let (budget, sides);
        let mut ledger = Ledger::default();
        match (&schemas, &namings) {
            (_, [Some((before, old_regions)), Some((after, new_regions))]) => {
                budget = walk::budget(&before.view, &after.view);
                sides = [Side::new(before, old_regions, &budget), Side::new(after, new_regions, &budget)];
                ledger = walk::changes(&sides[0], &sides[1]);
                ledger.add_all(judge::regions(type_name, old_regions, new_regions));
            }
            _ if !old.has_schemas || !new.has_schemas => {
                let is_new = |(_, [old, new]): &(_, [Box<dyn Surfaces>; 2])| {
                    old.import_path(type_name).is_none() && new.import_path(type_name).is_some()
                };
                ledger.add_all(self.languages.iter().any(is_new).then(|| judge::resource_added(false)));
            }
            ([Some(_), None], _) => ledger.add_all([judge::resource_removed()]),
            ([None, Some((after, _))], _) => ledger.add_all([judge::resource_added(after.cannot_be_created())]),
            ([Some((before, _)), Some((after, _))], _) => ledger.add_all(judge::provider(before, after)),
            ([None, None], _) => {}
        }
        touch::record(&mut ledger, self.uses.get(&**type_name).map_or(&[], Vec::as_slice));
        self.judge_bindings(type_name, &namings, &mut ledger);
        if self.judges_spec {
            self.judge_spec(type_name, &namings, &mut ledger);
        }
        let [earlier, later] = self.versions.map(|version| version.release?.0.models.get(type_name));
        let changes =
            ledger.into_changes(type_name).into_iter().flat_map(|change| history::mark_restored(change, earlier));
        let marked =
            |change| DiffChange { kept: later.is_some_and(|model| history::is_kept_in(&change, model)), ..change };
        Ok(changes.map(marked).collect())
    }

    /// Whether both versions are sure to have the same properties, attributes and regions. Their schemas may still
    /// differ in metadata, as a third of AWS's edits change only the permissions of handlers.
    fn has_same_types(&self, type_name: &TypeName, schemas: &[Option<Located<'_>>; 2]) -> bool {
        let ([old, new], [Some((before, old_regions)), Some((after, new_regions))]) = (self.versions, schemas) else {
            return false;
        };
        old.source.follows_errata() == new.source.follows_errata()
            && old_regions.types.get(type_name).zip(new_regions.types.get(type_name)).is_none_or(|(was, is)| was == is)
            && judge::differ_only_in_metadata(before, after)
            && std::ptr::eq(old.baseline, new.baseline)
    }

    fn judge_spec(&self, type_name: &TypeName, namings: &[Option<NamedSchema<'_>>; 2], ledger: &mut Ledger<'_>) {
        const OUTPUT: &str = "the spec";
        match [0, 1].map(|side| self.versions[side].spec_entries(type_name, namings[side].as_ref())) {
            [Some(old), Some(new)] => {
                ledger.charge(DiffAudience::Spec, published::breaks(OUTPUT, &old.surface(), &new.surface()))
            }
            [Some(_), None] => ledger.charge_removal(DiffAudience::Spec, OUTPUT),
            [None, _] => {}
        }
    }

    fn judge_bindings(&self, type_name: &TypeName, namings: &[Option<NamedSchema<'_>>; 2], ledger: &mut Ledger<'_>) {
        if self.languages.is_empty() {
            return;
        }
        let models = [0, 1].map(|side| self.versions[side].model(type_name, namings[side].as_ref()));
        for (language, [old, new]) in &self.languages {
            match (old.import_path(type_name), new.import_path(type_name)) {
                (Some(_), None) => ledger.charge_removal(DiffAudience::Bindings, language),
                (Some(was), Some(is)) if was != is => {
                    let message = format!("is now {} in {language}, was {}", quote(is), quote(was));
                    let ruling = Ruling::new(rules::NAME_DISPLACED, message);
                    ledger.add_all([ruling.verdict(DiffAudience::Bindings, Answer::Yes)]);
                }
                _ => {}
            }
            // Only a release has recorded which of its services have a feature of their own.
            let features = old.feature(type_name).zip(new.feature(type_name)).filter(|(was, is)| was != is);
            if let Some((was, is)) = features.filter(|_| self.versions.iter().all(|side| side.release.is_some())) {
                let message = format!("needs the feature {} in {language}, was {}", quote(is), quote(was));
                ledger.add_all([
                    Ruling::new(rules::NAME_DISPLACED, message).verdict(DiffAudience::Bindings, Answer::Yes)
                ]);
            }
            match &models {
                [Some(Ok(before)), Some(Ok(after))] if before != after => {
                    if let Some((before, after)) = old.surface(type_name, before).zip(new.surface(type_name, after)) {
                        ledger.charge(DiffAudience::Bindings, published::breaks(language, &before, &after));
                    }
                }
                [Some(Ok(_)), Some(Err(_))] | [Some(Err(_)), Some(_)] => ledger.give_up(DiffAudience::Bindings),
                _ => {}
            }
        }
    }
}
