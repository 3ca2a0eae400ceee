//! A set of resource types that is held in memory as a whole.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Availability, BadFile, Located, Resource, TypeName, TypeSource};
use crate::base::diagnostic::Result;

/// The version of `ir.json` that this release writes.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// A set of resource types. `ir.json` is this, serialized.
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
    /// Whether outputs follow the schemas even where CloudFormation is known not to.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_errata: bool,
    /// The types that the sources have and the filters drop, so that a message can tell them from a typing mistake.
    #[serde(skip)]
    pub(crate) excluded: BTreeSet<String>,
    #[serde(skip)]
    pub(crate) bad_files: Vec<BadFile>,
}

impl Registry {
    /// A registry of these resources. Of two with one name, the later stays.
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
        self.availability.types.get(name).iter().flat_map(|it| &it.regions).map(String::as_str).collect()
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

    fn lowered(&self, name: &str) -> Result<Option<Located<'_>>> {
        Ok(self.resources.get(name).map(|resource| (Cow::Borrowed(resource), Cow::Borrowed(&self.availability))))
    }
}
