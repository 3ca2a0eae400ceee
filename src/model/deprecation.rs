//! Why a member of the model is deprecated, and since which release.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Alternative, Attribute, EnumValue, Field, Resource, Shape, Tags};
use crate::base::version::Version;

/// Why new code should not use a resource type or one of its members.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Deprecation {
    /// The schema marks it as deprecated.
    Marked,
    /// An earlier release has it, and today's schemas do not.
    Removed,
    /// It is an input in an earlier release, and read-only in today's schema.
    ReadOnly,
}

impl Deprecation {
    /// The reason as a clause, for a compiler's warning. `what` is a noun such as "property".
    pub(crate) fn reason(self, what: &str) -> String {
        match self {
            Self::Marked => format!("the schema marks this {what} as deprecated"),
            Self::Removed => format!("the schemas no longer have this {what}"),
            Self::ReadOnly => format!("this {what} has become read-only"),
        }
    }
}

/// A deprecation with its date, as the languages print it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Deprecated {
    pub why: Deprecation,
    /// The first release that had the deprecation. A model that is part of no release has none.
    pub since: Option<Version>,
}

impl Deprecated {
    /// Whether `--drop-deprecated-before` drops the member. One that the schema still has as an input always stays.
    pub fn expires_before(self, version: Version) -> bool {
        self.why != Deprecation::Marked && self.since.is_some_and(|since| since < version)
    }

    /// The words that follow "deprecated", such as "since 1.2.0: the schemas no longer have this property". `what` is
    /// a noun such as "property".
    pub fn notice(self, what: &str) -> String {
        let reason = self.why.reason(what);
        self.since.map_or_else(|| format!("because {reason}"), |since| format!("since {since}: {reason}"))
    }
}

macro_rules! can_be_deprecated {
    ($($member:ty),*) => {$(
        impl $member {
            pub(crate) fn deprecation(&self) -> Option<Deprecated> {
                self.deprecated.map(|why| Deprecated { why, since: self.deprecated_since })
            }

            fn date(&mut self, version: Version) {
                self.deprecated_since = self.deprecated.and(self.deprecated_since.or(Some(version)));
            }
        }
    )*};
}

can_be_deprecated!(Resource, Attribute, Field, EnumValue, Alternative, Tags);

impl Resource {
    /// Takes the dates of the fields that an earlier model had deprecated already. This is for a type whose history
    /// starts again, which would otherwise be dated anew in every build.
    pub(crate) fn keep_dates_of(&mut self, earlier: &Self) {
        for (member, state) in earlier.members().into_iter().filter(|(_, state)| state.field.is_some()) {
            if let Some(field) = self.record_mut(&member.owner).and_then(|record| record.fields.get_mut(&member.name)) {
                field.deprecated_since = state.deprecation.and_then(|deprecation| deprecation.since);
            }
        }
    }

    /// Gives `version` to each deprecation that has no date yet, and clears the date of each member that is no longer
    /// deprecated.
    pub(crate) fn dated(mut self, version: Version) -> Self {
        self.date(version);
        self.tags.iter_mut().for_each(|tags| tags.date(version));
        self.attributes.values_mut().for_each(|attribute| attribute.date(version));
        self.properties.fields.values_mut().for_each(|field| field.date(version));
        for definition in self.types.values_mut() {
            match &mut definition.shape {
                Shape::Record(record) => record.fields.values_mut().for_each(|field| field.date(version)),
                Shape::Enum(listed) => listed.values.iter_mut().for_each(|value| value.date(version)),
                Shape::Union(union) => union.alternatives.iter_mut().for_each(|form| form.date(version)),
                Shape::Alias(_) => {}
            }
        }
        self
    }
}
