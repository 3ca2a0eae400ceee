//! Comparing two registries by meaning, and saying whom each change breaks.
//!
//! Pairing and judging are separate. `walk` and `alternatives` align the types of the two views by the paths that
//! lead to them, never by name or place in the file. The rules in `judge` each look at one pair, and `rules` is the
//! catalogue of their codes. They know no output: `published` compares what each language, and the spec, really offer, and `ledger`
//! lays each of its breaks to the schema change that caused it.

mod admitted;
mod alternatives;
mod change;
mod demands;
mod finding;
mod fingerprint;
mod judge;
mod ledger;
mod logic;
mod path;
mod published;
pub(crate) mod render;
mod rules;
mod side;
mod walk;

use std::borrow::Cow;
use std::collections::BTreeSet;

use rayon::prelude::*;

pub use change::{DiffAudience, DiffChange, DiffReport};
use finding::{Answer, Finding, quote};
use ledger::Ledger;
pub(crate) use rules::CODES;
use side::Side;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::emit::legacy::{Entries, PublishedSpec};
use crate::emit::surface::Surfaces;
use crate::emit::{Release, Scope};
use crate::ir::{Availability, Located, TypeName, TypeSource};
use crate::languages::{self, Emit};
use crate::model;
use crate::model::names::{Baseline, Naming};

/// One of the two things to compare.
#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    pub source: &'a dyn TypeSource,
    /// False for a release that has only its model. `source` is then empty.
    pub has_schemas: bool,
    /// The names that its types keep.
    pub baseline: &'a Baseline,
    /// The models that its bindings were made from, if they were published. They may hold more than the schemas.
    pub release: Option<&'a Release>,
    /// Its spec, if that was published.
    pub spec: Option<&'a PublishedSpec>,
}

/// What is asked of a comparison.
pub(crate) struct Request<'a> {
    /// The types that both versions have from the same files, which need not be lowered.
    pub alike: &'a BTreeSet<TypeName>,
    /// Whether a type is to be compared.
    pub admits: &'a dyn Fn(&str) -> bool,
    pub judges_spec: bool,
    /// Those that are published, which decide the languages.
    pub outputs: &'a [Emit],
}

/// Fails if a type cannot be lowered.
pub(crate) fn compare(old: Version<'_>, new: Version<'_>, request: &Request<'_>) -> Result<DiffReport> {
    let scopes = [old, new].map(|version| version.scope(request));
    let outputs = if request.outputs.is_empty() { &Emit::DEFAULTS } else { request.outputs };
    let languages = languages::among(outputs)
        .map(|language| (language.name(), scopes.each_ref().map(|scope| language.surfaces(scope))))
        .collect();
    let comparison =
        Comparison { versions: [old, new], languages, alike: request.alike, judges_spec: request.judges_spec };
    let mut type_names = BTreeSet::new();
    for (version, scope) in [old, new].into_iter().zip(&scopes) {
        type_names.extend(version.names(request).chain(scope.modelled().into_keys()));
        type_names.extend(version.spec.iter().flat_map(|spec| spec.types.keys()).filter(|it| (request.admits)(it)));
    }
    let changes: Result<Vec<_>> =
        Vec::from_iter(type_names).into_par_iter().map(|name| comparison.changes(name)).collect();
    Ok(DiffReport::new(changes?.into_iter().flatten().collect()))
}

impl<'a> Version<'a> {
    pub fn of_schemas(source: &'a dyn TypeSource, baseline: &'a Baseline) -> Self {
        Self { source, has_schemas: true, baseline, release: None, spec: None }
    }

    fn names(self, request: &Request<'a>) -> impl Iterator<Item = &'a TypeName> {
        self.source.names().into_iter().filter(|name| (request.admits)(name))
    }

    fn scope(self, request: &Request<'a>) -> Scope<'a> {
        let history = self.release.map(|release| release.history(request.admits));
        Scope { source: self.source, type_names: self.names(request).filter(|_| history.is_none()).collect(), history }
    }

    fn naming<'r>(self, (resource, availability): &'r Located<'_>) -> Named<'r> {
        (Naming::new(resource, self.source.errata(), self.baseline), availability)
    }

    fn model(
        self,
        type_name: &TypeName,
        named: Option<&Named<'_>>,
    ) -> Option<Result<Cow<'a, model::Resource>, Diagnostic>> {
        match self.release {
            Some(release) => release.0.models.get(type_name).map(Cow::Borrowed).map(Ok),
            None => named.map(|(naming, availability)| model::Resource::new(naming, availability).map(Cow::Owned)),
        }
    }

    fn spec_entries(self, type_name: &TypeName, named: Option<&Named<'_>>) -> Option<Cow<'a, Entries>> {
        match self.spec {
            Some(spec) => spec.types.get(type_name).map(Cow::Borrowed),
            None => named.map(|(naming, _)| Cow::Owned(Entries::of_schema(naming))),
        }
    }
}

/// One version's schema of a type, with its regions.
type Named<'r> = (Naming<'r>, &'r Availability);

/// The old and the new of everything.
struct Comparison<'a> {
    versions: [Version<'a>; 2],
    /// The name of each published language, with its old and its new package.
    languages: Vec<(&'static str, [Box<dyn Surfaces + 'a>; 2])>,
    alike: &'a BTreeSet<TypeName>,
    judges_spec: bool,
}

impl Comparison<'_> {
    fn changes(&self, type_name: &TypeName) -> Result<Vec<DiffChange>> {
        let [old, new] = self.versions;
        let schemas = match self.alike.contains(type_name) {
            true => [None, None],
            false => [old.source.lowered(type_name)?, new.source.lowered(type_name)?],
        };
        let is_alike = self.is_alike(type_name, &schemas);
        let namings =
            [0, 1].map(|side| Some(self.versions[side].naming(schemas[side].as_ref().filter(|_| !is_alike)?)));

        let (budget, sides);
        let mut ledger = Ledger::default();
        match (&schemas, &namings) {
            (_, [Some((before, old_regions)), Some((after, new_regions))]) => {
                budget = walk::budget(&before.view, &after.view);
                sides = [Side::new(before, old_regions, &budget), Side::new(after, new_regions, &budget)];
                ledger = walk::changes(&sides[0], &sides[1]);
                for finding in judge::regions(type_name, old_regions, new_regions) {
                    ledger.add(String::new(), finding);
                }
            }
            _ if !old.has_schemas || !new.has_schemas => {
                let is_new = |(_, [old, new]): &(_, [Box<dyn Surfaces>; 2])| {
                    old.import_path(type_name).is_none() && new.import_path(type_name).is_some()
                };
                self.languages.iter().any(is_new).then(|| ledger.add(String::new(), judge::resource_added()));
            }
            ([Some(_), None], _) => _ = ledger.add(String::new(), judge::resource_removed()),
            ([None, Some(_)], _) => _ = ledger.add(String::new(), judge::resource_added()),
            _ => {}
        }
        self.judge_bindings(type_name, &namings, &mut ledger);
        if self.judges_spec {
            self.judge_spec(type_name, &namings, &mut ledger);
        }
        Ok(ledger.into_changes(type_name))
    }

    /// Whether both versions are sure to give the same outputs for a type.
    fn is_alike(&self, type_name: &TypeName, schemas: &[Option<Located<'_>>; 2]) -> bool {
        let ([old, new], [Some((before, old_regions)), Some((after, new_regions))]) = (self.versions, schemas) else {
            return false;
        };
        old.source.follows_errata() == new.source.follows_errata()
            && old_regions.types.get(type_name).zip(new_regions.types.get(type_name)).is_none_or(|(was, is)| was == is)
            && before == after
            && std::ptr::eq(old.baseline, new.baseline)
            && self.versions.iter().all(|version| version.release.is_none() && version.spec.is_none())
    }

    fn judge_spec(&self, type_name: &TypeName, namings: &[Option<Named<'_>>; 2], ledger: &mut Ledger<'_>) {
        const OUTPUT: &str = "the spec";
        match [0, 1].map(|side| self.versions[side].spec_entries(type_name, namings[side].as_ref())) {
            [Some(old), Some(new)] => {
                ledger.charge(DiffAudience::Spec, published::breaks(OUTPUT, &old.surface(), &new.surface()))
            }
            [Some(_), None] => ledger.charge_removal(DiffAudience::Spec, OUTPUT),
            [None, _] => {}
        }
    }

    fn judge_bindings(&self, type_name: &TypeName, namings: &[Option<Named<'_>>; 2], ledger: &mut Ledger<'_>) {
        let models = [0, 1].map(|side| self.versions[side].model(type_name, namings[side].as_ref()));
        for (language, [old, new]) in &self.languages {
            match (old.import_path(type_name), new.import_path(type_name)) {
                (Some(_), None) => ledger.charge_removal(DiffAudience::Bindings, language),
                (Some(was), Some(is)) if was != is => {
                    let message = format!("is now {} in {}, was {}", quote(is), language, quote(was));
                    let finding = Finding::new(rules::NAME_DISPLACED, message);
                    ledger.add(String::new(), finding.verdict(DiffAudience::Bindings, Answer::Yes));
                }
                _ => {}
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
