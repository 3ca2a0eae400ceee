//! The interface through which commands read resource types. A `Registry` holds all its types in memory, and a
//! `Catalog` lowers each type when it is asked for.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::errata::Errata;
use super::{Availability, Resource, TypeName};
use crate::base::diagnostic::Result;

/// A resource type, with an availability table that has at least this type's entry.
pub(crate) type Located<'r> = (Cow<'r, Resource>, Cow<'r, Availability>);

/// A file that could not be read, and that `--keep-going` skipped.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct BadFile {
    pub origin: String,
    /// The type that the file describes, if its `typeName` could be read.
    pub type_name: Option<TypeName>,
}

/// A set of resource types.
pub(crate) trait TypeSource: Sync {
    /// Whether the built-in errata apply. They do unless `--no-errata` was given.
    fn follows_errata(&self) -> bool;

    fn errata(&self) -> &'static Errata {
        if self.follows_errata() { Errata::builtin() } else { Errata::none() }
    }

    /// The names of all types, sorted.
    fn names(&self) -> Vec<&TypeName>;

    /// The regions that were merged. The table may lack a type's own entry, which [`lowered`](Self::lowered) provides.
    fn availability(&self) -> &Availability;

    /// The regions that are known to have a type, including regions that `--region` did not select.
    fn regions_of<'a>(&'a self, name: &'a str) -> BTreeSet<&'a str>;

    /// Whether the sources have this type and `--include` or `--exclude` filtered it out.
    fn is_excluded(&self, name: &str) -> bool;

    /// Whether the filters would let this name through. This matters for a type that the sources lack, such as a custom
    /// type or a removed one.
    fn would_keep(&self, name: &str) -> bool;

    fn bad_files(&self) -> Vec<BadFile>;

    /// A type as one region defines it or, without a region, merged across all regions. The type stays in memory
    /// afterwards.
    fn resource(&self, name: &str, region: Option<&str>) -> Result<Option<&Resource>>;

    /// A type merged across all regions. Unlike [`resource`](Self::resource), this keeps nothing in memory after the
    /// caller drops the result.
    fn lowered(&self, name: &str) -> Result<Option<Located<'_>>>;

    /// Whether this is a type that no stack can create. The answer for a type that cannot be lowered is no.
    fn cannot_be_created(&self, name: &str) -> bool;

    /// Tries to lower each type that `picks` selects, and returns the errors of all that fail.
    fn check(&self, _picks: &(dyn Fn(&TypeName) -> bool + Sync)) -> Result<()> {
        Ok(())
    }
}
