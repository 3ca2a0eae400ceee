//! A set of resource types that is held in memory as a whole.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Availability, BadFile, Located, Resource, TypeName, TypeSource};
use crate::base::diagnostic::Result;

/// The version of `ir.json` that this release writes.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// A set of resource types. Serializing it gives `ir.json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Registry {
    /// The version of the file format.
    pub format_version: u32,
    /// The schemas by type name, patched and merged across regions.
    pub resources: BTreeMap<TypeName, Resource>,
    /// Where each type exists. Empty unless the sources name regions.
    #[serde(default, skip_serializing_if = "Availability::is_empty")]
    pub availability: Availability,
    /// Whether to ignore the errata, the built-in corrections for schemas that contradict how CloudFormation behaves.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_errata: bool,
    /// The types that `--include` or `--exclude` filtered out. Messages use this to tell them from misspelt names.
    #[serde(skip)]
    pub(crate) excluded: BTreeSet<String>,
    /// The files that `--keep-going` skipped.
    #[serde(skip)]
    pub(crate) bad_files: Vec<BadFile>,
}

impl Registry {
    /// Makes a registry of these resources. If two have the same type name, the later one is kept.
    pub fn new(resources: impl IntoIterator<Item = Resource>) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            resources: resources.into_iter().map(|resource| (resource.type_name.clone(), resource)).collect(),
            availability: Availability::default(),
            no_errata: false,
            excluded: BTreeSet::new(),
            bad_files: Vec::new(),
        }
    }
}

impl TypeSource for Registry {
    fn follows_errata(&self) -> bool {
        !self.no_errata
    }

    fn names(&self) -> Vec<&TypeName> {
        self.resources.keys().collect()
    }

    fn availability(&self) -> &Availability {
        &self.availability
    }

    fn regions_of<'a>(&'a self, name: &'a str) -> BTreeSet<&'a str> {
        self.availability.types.get(name).iter().flat_map(|entry| &entry.regions).map(String::as_str).collect()
    }

    fn is_excluded(&self, name: &str) -> bool {
        self.excluded.contains(name)
    }

    fn would_keep(&self, _: &str) -> bool {
        true
    }

    fn bad_files(&self) -> Vec<BadFile> {
        self.bad_files.clone()
    }

    fn resource(&self, name: &str, region: Option<&str>) -> Result<Option<&Resource>> {
        let regions = self.availability.of_type(name).zip(region);
        Ok(self.resources.get(name).filter(|_| regions.is_none_or(|(all, region)| all.contains(region))))
    }

    fn cannot_be_created(&self, name: &str) -> bool {
        self.resources.get(name).is_some_and(Resource::cannot_be_created)
    }

    fn lowered(&self, name: &str) -> Result<Option<Located<'_>>> {
        Ok(self.resources.get(name).map(|resource| (Cow::Borrowed(resource), Cow::Borrowed(&self.availability))))
    }
}
