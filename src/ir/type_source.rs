//! What the commands ask of a set of types, whether a registry holds them or a catalog lowers each when asked.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::errata::Errata;
use super::{Availability, Resource, TypeName};
use crate::base::diagnostic::Result;

/// A type, and the merged regions with its entry.
pub(crate) type Located<'r> = (Cow<'r, Resource>, Cow<'r, Availability>);

/// A file that `keep_going` left out.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct BadFile {
    pub origin: String,
    /// The type that it describes, if that much of it can be read.
    pub type_name: Option<TypeName>,
}

pub(crate) trait TypeSource: Sync {
    fn follows_errata(&self) -> bool;

    fn errata(&self) -> &'static Errata {
        if self.follows_errata() { Errata::builtin() } else { Errata::none() }
    }

    /// Sorted.
    fn names(&self) -> Vec<&TypeName>;

    /// The merged regions. A type's own entry may come only with [`lowered`](Self::lowered).
    fn availability(&self) -> &Availability;

    /// The regions that are known to have a type, whether they were read or not.
    fn regions_of<'a>(&'a self, name: &'a str) -> BTreeSet<&'a str>;

    /// Whether the filters drop a type that the sources have.
    fn is_excluded(&self, name: &str) -> bool;

    /// Whether the filters would keep a type that the sources lack, such as a custom one or one that is gone.
    fn would_keep(&self, name: &str) -> bool;

    fn bad_files(&self) -> Vec<BadFile>;

    /// A type as one region has it, or merged. It stays in memory.
    fn resource(&self, name: &str, region: Option<&str>) -> Result<Option<&Resource>>;

    /// A merged type for one use, after which nothing more stays in memory than did before.
    fn lowered(&self, name: &str) -> Result<Option<Located<'_>>>;

    /// Fails with the fault of each type that it `picks` and that cannot be lowered.
    fn check(&self, _picks: &(dyn Fn(&TypeName) -> bool + Sync)) -> Result<()> {
        Ok(())
    }
}
