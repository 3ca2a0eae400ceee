//! Which regions have which types and properties.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TypeName;

/// Records where types and properties exist, since merging the regions into one schema for each type hides that.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Availability {
    /// Every region that was merged.
    pub regions: BTreeSet<String>,
    /// Where each type exists.
    pub types: BTreeMap<TypeName, TypeAvailability>,
}

/// Where one type and its properties exist.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TypeAvailability {
    /// The regions that have the type.
    pub regions: BTreeSet<String>,
    /// For each property that only some of the type's regions have, the regions that have it. The key is the property's
    /// pointer in the merged schema.
    pub properties: BTreeMap<String, BTreeSet<String>>,
    /// The places where the type's schemas in different regions disagree.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) conflicts: BTreeSet<Conflict>,
}

/// A disagreement between regions, which the merged schema no longer shows.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Conflict {
    /// The place in the merged schema.
    pub pointer: String,
    /// The code under which the report lists the conflict.
    pub code: String,
    /// What each region says, and what the merged schema says.
    pub message: String,
}

impl TypeAvailability {
    pub(crate) fn add_conflict(&mut self, pointer: &str, code: &str, message: String) {
        self.conflicts.insert(Conflict { pointer: pointer.to_owned(), code: code.to_owned(), message });
    }
}

impl Availability {
    pub(crate) fn of_regions(regions: &[impl AsRef<str>]) -> Self {
        Self { regions: regions.iter().map(|region| region.as_ref().to_owned()).collect(), types: BTreeMap::new() }
    }

    /// A table with the same regions and only these entries. If there are no regions, the table stays empty.
    pub(crate) fn with(&self, types: impl IntoIterator<Item = (TypeName, TypeAvailability)>) -> Self {
        Self { regions: self.regions.clone(), types: types.into_iter().filter(|_| !self.is_empty()).collect() }
    }

    /// Whether no source named a region.
    pub(crate) fn is_empty(&self) -> bool {
        self.regions.is_empty()
    }

    /// The regions that have a type. Returns `None` if every merged region has it.
    pub(crate) fn of_type(&self, type_name: &str) -> Option<&BTreeSet<String>> {
        self.types.get(type_name).map(|entry| &entry.regions).filter(|regions| regions.len() < self.regions.len())
    }

    /// The regions that have the property at `pointer`. Returns `None` if every region that has the type has the
    /// property.
    pub(crate) fn of_property(&self, type_name: &str, pointer: &str) -> Option<&BTreeSet<String>> {
        self.types.get(type_name)?.properties.get(pointer)
    }
}
