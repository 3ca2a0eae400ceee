//! What a build has to stay compatible with.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::ir::{Availability, TypeName};
use crate::model::Resource;
use crate::model::history::{self, Merged};
use crate::model::names::{Baseline, Naming};

/// The earlier release, without the types that the filters drop or that `--allow-break` names.
pub(crate) struct History<'a> {
    /// The types that must stay compatible with their published form.
    pub kept: BTreeSet<&'a TypeName>,
    /// The types in `kept` whose schema file could not be read. They are published again unchanged.
    pub unreadable: BTreeSet<&'a TypeName>,
    /// Every model of the release, including the types that `--allow-break` names. Such a type keeps its generation, so
    /// that it cannot take an identifier away from another type.
    models: &'a BTreeMap<TypeName, Resource>,
    /// The type names of a release that has a spec and no models.
    names: &'a Baseline,
    /// The generation of the types that are new in this build.
    next_generation: u32,
}

impl<'a> History<'a> {
    pub fn new(kept: BTreeSet<&'a TypeName>, models: &'a BTreeMap<TypeName, Resource>, names: &'a Baseline) -> Self {
        let next_generation = models.values().map(|model| model.since.saturating_add(1)).max().unwrap_or(0);
        Self { kept, unreadable: BTreeSet::new(), models, names, next_generation }
    }

    pub fn model(&self, name: &TypeName) -> Option<&'a Resource> {
        self.models.get(name).filter(|_| self.kept.contains(name))
    }

    /// The model to publish for a type whose schema was removed or could not be read.
    pub fn model_without_schema(&self, name: &TypeName) -> Option<Resource> {
        self.model(name).map(if self.unreadable.contains(name) { Resource::clone } else { Resource::without_schema })
    }

    pub fn generation(&self, name: &TypeName) -> u32 {
        self.models.get(name).map_or(self.next_generation, |earlier| earlier.since)
    }

    /// Returns the model to publish, which is today's model merged into the earlier release's model.
    pub fn merge(&self, naming: &Naming<'_>, availability: &Availability) -> Result<Merged> {
        let today = Resource::new(naming, availability)?;
        let (name, schema) = (naming.type_name(), naming.view.resource);
        let earlier = match self.model(name) {
            Some(earlier) => earlier.clone(),
            // The earlier release had a spec but no bindings, so today's types under the spec's names stand in for its
            // model.
            None if self.kept.contains(name) && self.names.resources.contains_key(&**name) => {
                Resource::new(&Naming::new(schema, naming.view.errata, self.names), availability)?.without_places()
            }
            None => today.clone(),
        };
        let earlier = Resource { since: self.generation(name), ..earlier };
        Ok(history::merge(earlier, &today, schema.handlers.is_some()).ok_or_else(|| too_intricate(name))?)
    }
}

pub(super) fn too_intricate(name: &TypeName) -> Diagnostic {
    let limit = crate::base::text::thousands(crate::base::limits::HISTORY_STEPS);
    Diagnostic::new(format!("{name}: pairing its types with the earlier release's takes over {limit} steps"))
        .hint(format!("`--allow-break {name}` starts its history again"))
}
