//! Says which type, field and alternative of an earlier version is which of today's.
//!
//! Two types are a pair if the same property path leads to them, whatever they are called. Fields are paired by key.
//! Alternatives have no key, so they are paired by content. The baseline, the model's history, the spec's history,
//! `correct` and `diff` each hold their types in another form, and all pair them with the parts here:
//!
//! - [`PairWalk`] decides in which order pairs are visited, and visits each only once.
//! - [`Matching`] pairs the alternatives of two unions.
//! - [`Likeness`] says whether two types share enough members to be two versions of one type.
//! - [`PublishedNames`] gives each of today's types its name in a release that keeps the earlier names.

mod likeness;
mod matching;
mod names;
mod walk;

pub(crate) use likeness::{Evidence, Likeness, fits, is_same, members, reads_alike};
pub(crate) use matching::{Matching, Ties};
pub(crate) use names::PublishedNames;
pub(crate) use walk::{PairWalk, Turn};

pub(crate) use super::resource::ROOT;
