//! Comparing two registries by meaning.

use crate::diagnostic::Explanation;

pub(crate) static CODES: &[&Explanation] = &[];
