//! Compiles the globs that users type to select names, with `*`, `?`, `[ab]` and `{a,b}`.

use globset::{Glob, GlobMatcher};

use super::diagnostic::Diagnostic;

pub(crate) fn compile(pattern: &str) -> Result<GlobMatcher, Diagnostic> {
    let invalid = |error: globset::Error| Diagnostic::new(format!("`{pattern}` is not a valid glob: {}", error.kind()));
    Ok(Glob::new(pattern).map_err(invalid)?.compile_matcher())
}
