//! What to read, and reading all of it at once.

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
    /// Schema files, saved `describe-type` output, zips and folders. A later one replaces an earlier one's types.
    pub sources: Vec<PathBuf>,
    /// Override files in cfn-lint's format, which apply in this order.
    pub overrides: Vec<PathBuf>,
    /// The regions to read, of those that the sources name; all if there is none.
    pub regions: Vec<String>,
    /// Globs of the type names to keep; all if there is none.
    pub include: Vec<String>,
    /// Globs of the type names to leave out.
    pub exclude: Vec<String>,
    /// Follow the schemas even where CloudFormation is known not to.
    pub no_errata: bool,
    /// Leave bad files out instead of failing. They are listed in [`Loaded::skipped`].
    pub keep_going: bool,
}

impl Input {
    /// These sources, with every type in them.
    pub fn new(sources: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { sources: sources.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

/// A registry, and what came up while reading it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The schemas.
    pub registry: Registry,
    /// What the user should know, such as JSON that is no resource schema.
    pub warnings: Vec<Diagnostic>,
    /// The bad files that [`Input::keep_going`] left out.
    pub skipped: Vec<Diagnostic>,
}

impl Input {
    /// Fails with every fault that shows before a schema is read.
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
    /// The types whose absence is no mistake, so that no other type's name is needed for a suggestion.
    pub optional: BTreeSet<TypeName>,
}

impl Wanted {
    pub fn only(needed: BTreeSet<TypeName>) -> Self {
        Self { needed, optional: BTreeSet::new() }
    }
}
