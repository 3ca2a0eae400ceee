//! An earlier release, in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::changelog::Changelog;
use super::emitter::Subject;
use super::history::History;
use super::legacy::{self, Entries, PublishedSpec, Spec};
use crate::base::checksum::Checksum;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json_text::Lines;
use crate::base::version::Version;
use crate::ir::{Availability, Registry, TypeName};
use crate::model::Resource;
use crate::model::names::Baseline;

/// What an earlier build published; see [`read_release`](crate::read_release). It is cheap to clone.
#[derive(Debug, Clone)]
pub struct Release(pub(crate) Arc<Published>);

#[derive(Debug, Default)]
pub(crate) struct Published {
    /// The model of each type. The map is empty if the release cannot have had bindings, as with AWS's spec.
    pub models: BTreeMap<TypeName, Resource>,
    pub spec: PublishedSpec,
    /// The type names of the spec. They are used where there is no model.
    pub names: Baseline,
    /// The types that the release has behind its shared feature.
    pub shared_feature: BTreeSet<TypeName>,
    /// The files that the release was read from.
    pub files: Vec<PathBuf>,
    /// The checksum of the release's `model.json`, if that file carries history.
    pub model_checksum: Option<Checksum>,
    /// The text of the release's residue. Only a build parses it.
    pub residue: Option<String>,
    pub schemas: PublishedSchemas,
    /// The version that the release recorded. cfnforge 0.1.0 recorded none.
    pub version: Option<Version>,
    pub changelog: Changelog,
    pub warnings: Vec<Diagnostic>,
}

/// The schemas that a release was built from. They tell what a later release changes for templates.
#[derive(Debug, Default)]
pub(crate) enum PublishedSchemas {
    /// The release has no spec, or no residue.
    #[default]
    Unknown,
    /// The spec, from which the schemas can be lifted with the release's residue, and their regions.
    InSpec(Spec, Availability),
    Lifted(Registry),
}

impl Release {
    /// The version of the release, if it recorded one.
    pub fn version(&self) -> Option<Version> {
        self.0.version
    }

    /// Warnings about the release, such as why its bindings may not be kept in full.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The resource types of the release. A type that has both a model and entries in the spec comes twice.
    pub(crate) fn type_names(&self) -> impl Iterator<Item = &TypeName> {
        self.0.models.keys().chain(self.0.spec.types.keys())
    }

    /// The types that a later release may have to keep. A placeholder schema is not among them.
    pub(crate) fn real_types(&self) -> BTreeSet<&TypeName> {
        self.type_names().filter(|name| !name.is_placeholder()).collect()
    }

    /// `first_version` stands in for a version that the release did not record.
    pub(crate) fn history(&self, first_version: Version, keeps: impl Fn(&str) -> bool) -> History<'_> {
        let kept = self.real_types().into_iter().filter(|name| keeps(name)).collect();
        History::new(kept, &self.0, self.version().unwrap_or(first_version))
    }

    /// A type's entries in the new spec, as a line for `model.json`, which stores them for the next compatible build.
    pub(super) fn carry(&self, subject: &Subject<'_>) -> Result<Lines> {
        Ok(one_line(subject.naming.type_name(), &legacy::carried(subject, &self.0.spec)?))
    }

    /// Works like [`carry`](Self::carry), for a type that no longer has a schema. The published entries are copied.
    pub(super) fn carry_unchanged(&self, type_name: &TypeName) -> Option<Lines> {
        Some(one_line(type_name, self.0.spec.types.get(type_name)?))
    }
}

fn one_line(type_name: &str, entries: &Entries) -> Lines {
    let mut line = Lines::new(2);
    line.next(Some(type_name)).compact(entries);
    line
}
