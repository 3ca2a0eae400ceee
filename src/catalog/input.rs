//! The types that say which schemas to read, and that hold the result of reading them all.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::overrides::Overrides;
use super::source;
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::ir::{Registry, TypeName};

/// Which schemas to read, and how.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Input {
    /// Schema files, saved `describe-type` output, zips and folders. If two sources have the same type, the later
    /// source wins.
    pub sources: Vec<PathBuf>,
    /// Override files in cfn-lint's format, which apply in this order.
    pub overrides: Vec<PathBuf>,
    /// The regions to read, among those that the sources name. An empty list means all of them.
    pub regions: Vec<String>,
    /// Globs of the type names to keep. An empty list keeps every type.
    pub include: Vec<String>,
    /// Globs of the type names to leave out.
    pub exclude: Vec<String>,
    /// Ignore the errata, cfnforge's built-in list of places where CloudFormation does not behave as a schema says.
    pub no_errata: bool,
    /// Leave bad files out instead of failing. They are listed in [`Loaded::skipped`].
    pub keep_going: bool,
}

impl Input {
    /// Selects every type in these sources.
    pub fn new(sources: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { sources: sources.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

/// The result of [`load`](crate::load): the schemas, and the problems that did not stop the reading.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The schemas.
    pub registry: Registry,
    /// Warnings about the input, such as a JSON file that is not a resource schema.
    pub warnings: Vec<Diagnostic>,
    /// The bad files that [`Input::keep_going`] left out.
    pub skipped: Vec<Diagnostic>,
}

impl Input {
    /// Reads the override files and checks the region names. Fails with all their problems at once.
    pub(super) fn read_overrides(&self) -> Result<Overrides> {
        let mut faults = Vec::new();
        let overrides = Overrides::read(&self.overrides, &mut faults);
        let malformed = self.regions.iter().filter(|region| !source::is_region(region));
        faults.extend(malformed.map(|region| source::no_region_name(region)));
        Error::unless_empty(faults).map(|()| overrides)
    }
}

/// The types that a caller will ask for.
pub(crate) struct Wanted {
    pub needed: BTreeSet<TypeName>,
    /// Types that may be missing. A missing `needed` type makes the catalog read every file, to suggest a similar name;
    /// a missing optional type does not.
    pub optional: BTreeSet<TypeName>,
}

impl Wanted {
    pub fn only(needed: BTreeSet<TypeName>) -> Self {
        Self { needed, optional: BTreeSet::new() }
    }
}
