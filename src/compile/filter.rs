//! `--include` and `--exclude`.

use globset::{Glob, GlobMatcher};

use crate::diagnostic::{Diagnostic, Result};

/// Selects type names. A name passes if it matches an include, or there is none, and matches no exclude.
pub(super) struct Filter {
    include: Vec<GlobMatcher>,
    exclude: Vec<GlobMatcher>,
}

impl Filter {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self> {
        let compile = |globs: &[String]| -> Result<Vec<GlobMatcher>, globset::Error> {
            globs.iter().map(|glob| Ok(Glob::new(glob)?.compile_matcher())).collect()
        };
        let invalid = |error: globset::Error| Diagnostic::new(error.to_string());
        Ok(Self { include: compile(include).map_err(invalid)?, exclude: compile(exclude).map_err(invalid)? })
    }

    pub fn admits(&self, type_name: &str) -> bool {
        let matches = |glob: &GlobMatcher| glob.is_match(type_name);
        (self.include.is_empty() || self.include.iter().any(matches)) && !self.exclude.iter().any(matches)
    }

    /// Warns of each glob that matches none of the names, which is most likely a typing mistake.
    pub fn idle_globs(&self, type_names: &[&str]) -> Vec<Diagnostic> {
        let globs = self.include.iter().chain(&self.exclude);
        globs
            .filter(|glob| !type_names.iter().any(|name| glob.is_match(name)))
            .map(|glob| {
                let hint = crate::text::suggestion(glob.glob().glob(), type_names.iter().copied());
                Diagnostic::new(format!("`{}` matches no type", glob.glob())).hint(hint)
            })
            .collect()
    }
}
