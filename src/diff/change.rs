//! The result of a comparison, as `--format json` prints it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::codes::Explanation;
use crate::base::pointer;

/// The version of the JSON format that this release writes.
const FORMAT_VERSION: u32 = 1;

/// Everything that differs between two sets of resource types.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DiffReport {
    /// The version of the format.
    pub format_version: u32,
    /// The changes, sorted by resource type, path and code.
    pub changes: Vec<DiffChange>,
}

impl DiffReport {
    pub(super) fn new(changes: Vec<DiffChange>) -> Self {
        Self { format_version: FORMAT_VERSION, changes }
    }

    /// Whether any change breaks `audience`.
    pub fn breaks(&self, audience: DiffAudience) -> bool {
        self.changes.iter().any(|change| change.breaks.contains(&audience))
    }
}

/// One change in meaning.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DiffChange {
    /// The resource type.
    pub resource: String,
    /// The property, written as in `createOnlyProperties`: `/properties/Rules/*/Id`. Empty for the type as a whole.
    pub path: String,
    /// The stable name of this kind of change; `cfnforge explain` describes it.
    pub code: &'static str,
    /// What changed.
    pub message: String,
    /// Whom the change is known to break.
    pub breaks: Vec<DiffAudience>,
    /// Whether the schemas leave open if the change breaks anyone else, so that a person should look at it.
    pub review: bool,
    /// Whether the change lies in a type that other paths lead to as well. `path` is then the shortest.
    pub shared: bool,
    /// Whether the new release keeps what was removed, marked as deprecated, so that no code breaks.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub kept: bool,
    /// Whether what was added had been removed, and the old release kept it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub restored: bool,
    /// The places that the change touches in the templates that were given.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub templates: BTreeSet<DiffUse>,
    /// The enum values that the change adds or removes.
    #[serde(skip)]
    pub(super) values: Vec<String>,
}

/// A place in a template that a change touches.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DiffUse {
    /// The template's file.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted in characters from 1.
    pub column: usize,
    /// The resource that has the changed type.
    pub logical_id: String,
}

impl fmt::Display for DiffUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{} ({})", self.file, self.line, self.column, self.logical_id)
    }
}

impl DiffChange {
    pub(super) fn is_any(&self, rules: &[&Explanation]) -> bool {
        rules.iter().any(|rule| rule.code == self.code)
    }

    /// Whether the change breaks code that is written against the bindings or the spec.
    pub(crate) fn breaks_code(&self) -> bool {
        self.breaks.iter().any(|audience| matches!(audience, DiffAudience::Bindings | DiffAudience::Spec))
    }

    /// The keys of the change's path. There are none for a change to the type as a whole.
    pub(super) fn keys(&self) -> impl Iterator<Item = Cow<'_, str>> {
        pointer::segments(&self.path).skip(1)
    }

    /// Whether the change breaks nobody and needs no review.
    pub fn is_harmless(&self) -> bool {
        self.breaks.is_empty() && !self.review
    }
}

/// A group of users that a change can break.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DiffAudience {
    /// Valid input is now refused, or an attribute was removed.
    Templates,
    /// Code against the generated bindings no longer compiles.
    Bindings,
    /// An update now replaces the resource, or the resource's identifier or a default has changed.
    Deployments,
    /// A type, property or attribute of `spec.json` was removed, has another type or is newly required. This is judged
    /// only on request.
    Spec,
}

impl DiffAudience {
    pub(crate) const ALL: [Self; 4] = [Self::Templates, Self::Bindings, Self::Deployments, Self::Spec];
}

impl fmt::Display for DiffAudience {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
