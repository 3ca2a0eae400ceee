//! What a build has to stay compatible with.

use std::collections::{BTreeMap, BTreeSet};

use super::changelog::Changelog;
use super::release::Published;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::version::Version;
use crate::ir::{Availability, TypeName};
use crate::model::history::{self, Merged};
use crate::model::names::{Baseline, Naming};
use crate::model::{Deprecated, Resource};

/// The earlier release, without the types that the filters drop, that `--allow-break` names, or that
/// `--drop-deprecated-before` drops as a whole.
pub(crate) struct History<'a> {
    /// The types that must stay compatible with their published form.
    pub kept: BTreeSet<&'a TypeName>,
    /// The types in `kept` whose schema file could not be read. They are published again unchanged.
    pub unreadable: BTreeSet<&'a TypeName>,
    /// The types that the release has behind its shared feature.
    pub shared_feature: &'a BTreeSet<TypeName>,
    /// Every model of the release, including the types that `--allow-break` names. Such a type keeps its generation, so
    /// that it cannot take an identifier away from another type.
    models: &'a BTreeMap<TypeName, Resource>,
    /// The type names of a release that has a spec and no models.
    names: &'a Baseline,
    /// The generation of the types that are new in this build.
    next_generation: u32,
    /// The version of the earlier release.
    pub version: Version,
    /// What was deprecated before this version is dropped.
    pub drops_before: Option<Version>,
    /// The notes of every release up to the one that is built.
    pub changelog: Changelog,
}

impl<'a> History<'a> {
    pub fn new(kept: BTreeSet<&'a TypeName>, release: &'a Published, version: Version) -> Self {
        let Published { models, names, changelog, shared_feature, .. } = release;
        let next_generation = models.values().map(|model| model.since.saturating_add(1)).max().unwrap_or(0);
        let (unreadable, changelog) = (BTreeSet::new(), changelog.clone());
        Self {
            kept,
            unreadable,
            shared_feature,
            models,
            names,
            next_generation,
            version,
            drops_before: None,
            changelog,
        }
    }

    /// The earlier release's model of a type, even if that type need not stay compatible. A deprecation without a date,
    /// as cfnforge 0.1.0 wrote them, is given that release's version.
    pub fn earlier(&self, name: &TypeName) -> Option<Resource> {
        Some(self.models.get(name)?.clone().dated(self.version))
    }

    /// The version since which the schemas lack a type, if that is long enough ago for the type to be dropped.
    pub fn expired_since(&self, name: &TypeName) -> Option<Version> {
        let deprecation = self.models.get(name)?.deprecation()?;
        let dated = Deprecated { since: deprecation.since.or(Some(self.version)), ..deprecation };
        dated.since.filter(|_| self.drops_before.is_some_and(|before| dated.expires_before(before)))
    }

    pub fn model(&self, name: &TypeName) -> Option<&'a Resource> {
        self.models.get(name).filter(|_| self.kept.contains(name))
    }

    /// The model to publish for a type whose schema was removed or could not be read.
    pub fn model_without_schema(&self, name: &TypeName) -> Option<Resource> {
        let earlier = self.model(name).and_then(|_| self.earlier(name))?;
        Some(if self.unreadable.contains(name) { earlier } else { earlier.without_schema() })
    }

    pub fn generation(&self, name: &TypeName) -> u32 {
        self.models.get(name).map_or(self.next_generation, |earlier| earlier.since)
    }

    /// Returns the model to publish, which is today's model merged into the earlier release's model.
    pub fn merge(&self, naming: &Naming<'_>, availability: &Availability) -> Result<Merged> {
        let today = Resource::new(naming, availability)?;
        let (name, schema) = (naming.type_name(), naming.view.resource);
        let earlier = match self.model(name).and_then(|_| self.earlier(name)) {
            Some(earlier) => earlier,
            // The earlier release had a spec but no bindings, so today's types under the spec's names stand in for its
            // model.
            None if let Some(outline) = self.names.resources.get(&**name).filter(|_| self.kept.contains(name)) => {
                let published = Naming::keeping(schema, naming.view.errata, outline, naming.renames());
                Resource::new(&published, availability)?.without_places()
            }
            None => {
                let mut fresh = today.clone();
                self.earlier(name).inspect(|earlier| fresh.keep_dates_of(earlier));
                fresh
            }
        };
        let earlier = Resource { since: self.generation(name), ..earlier };
        let has_handlers = schema.handlers.is_some();
        let merged = history::merge(earlier, &today, has_handlers).and_then(|merged| match self.drops_before {
            Some(before) => merged.pruned(before, &today, has_handlers),
            None => Some(merged),
        });
        Ok(merged.ok_or_else(|| too_intricate(name))?)
    }
}

pub(super) fn too_intricate(name: &TypeName) -> Diagnostic {
    let limit = crate::base::text::thousands(crate::base::limits::HISTORY_STEPS);
    Diagnostic::new(format!("{name}: pairing its types with the earlier release's takes over {limit} steps"))
        .hint(format!("`--allow-break {name}` starts its history again"))
}
