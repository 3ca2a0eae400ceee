//! Merges today's model of a resource into the model that an earlier release published.
//!
//! The published model only grows. [`grow`] pairs the two models and adds what is new, and [`refresh`] then updates each
//! published member from today's schema. Nothing that users' code can name is removed or changes its type, and every
//! value that today's schema admits has a member to be written with.

pub(crate) mod codes;
mod forms;
mod grow;
mod kept;
mod members;
mod prune;
mod refresh;
mod soundness;

use std::collections::BTreeMap;

pub(crate) use kept::{Kept, agreed_update, subject};
pub(crate) use members::{MemberKind, MemberName, MemberState};
pub(crate) use prune::{Dropped, Pruned};
pub(crate) use soundness::check;

use super::{Deprecation, Record, Resource, Shape};
use crate::base::budget::Budget;
use crate::base::version::Version;
use crate::base::{json_text, limits};

/// A merge runs in rounds, because what one round adds can change the pairs of the next. Real updates need two.
const MOST_ROUNDS: usize = 8;

/// The model to publish, and how it relates to today's schema.
pub(crate) struct Merged {
    pub resource: Resource,
    /// The published name of each of today's types.
    pub names: BTreeMap<String, String>,
    pub kept: Vec<Kept>,
    pub pruned: Pruned,
}

/// Merges until a round changes nothing, so that merging the result with the same schema changes nothing either.
/// Returns `None` if that takes more than [`limits::HISTORY_STEPS`].
pub(crate) fn merge(mut resource: Resource, today: &Resource, has_handlers: bool) -> Option<Merged> {
    let generation = resource.latest_generation().saturating_add(1);
    let (budget, mut round) = (Budget::new(limits::HISTORY_STEPS), 1);
    loop {
        let pairs = grow::grow(&mut resource, today, generation, &budget)?;
        let (kept, has_changed) = refresh::refresh(&mut resource, today, &pairs, generation, has_handlers);
        if !(has_changed || pairs.has_added) || round == MOST_ROUNDS {
            return Some(Merged { resource, names: pairs.names.published, kept, pruned: Pruned::default() });
        }
        round += 1;
    }
}

impl Merged {
    /// Drops what was deprecated before a version. This follows the merge, so that a member which today's schema has
    /// again is never dropped. Returns `None` where [`merge`] does.
    pub fn pruned(self, before: Version, today: &Resource, has_handlers: bool) -> Option<Self> {
        let Some((left, pruned)) = self.resource.pruned(before) else { return Some(self) };
        // A second merge lists what is still kept, and adds a dropped input again if it has become read-only.
        Some(Self { pruned, ..merge(left, today, has_handlers)? })
    }
}

impl Resource {
    /// The model to publish once the schemas no longer have the resource type.
    pub(crate) fn without_schema(self) -> Self {
        Self { deprecated: Some(Deprecation::Removed), ..self }
    }

    /// The model as it would be read back from `model.json`, which stores no pointers into a schema.
    pub(crate) fn without_places(self) -> Self {
        serde_json::to_value(&self).and_then(serde_json::from_value).unwrap_or(self)
    }

    /// Whether two models are the same in `model.json`.
    pub(crate) fn reads_back_as(&self, other: &Self) -> bool {
        json_text::compact(self) == json_text::compact(other)
    }

    fn latest_generation(&self) -> u32 {
        let of_record =
            |record: &Record| record.fields.values().flat_map(|field| field.versions()).map(|(since, _)| since).max();
        let of_types = self.types.values().map(|definition| match &definition.shape {
            Shape::Record(record) => of_record(record),
            Shape::Enum(listed) => listed.values.iter().map(|value| value.since).max(),
            Shape::Union(union) => union.alternatives.iter().map(|alternative| alternative.since).max(),
            Shape::Alias(_) => None,
        });
        let of_attributes = self.attributes.values().flat_map(|attribute| attribute.versions()).map(|(since, _)| since);
        of_types.chain([of_record(&self.properties), of_attributes.max()]).flatten().max().unwrap_or(0)
    }
}
