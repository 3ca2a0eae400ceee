//! Regular expressions in schemas. They are written in Java's dialect, so this module translates them, both to match
//! them here and for editors and the TypeScript runtime.

mod class;
mod cost;
mod java;
mod translator;

use std::sync::{Arc, Mutex, OnceLock};

use fancy_regex::{Regex, RegexBuilder};
use foldhash::HashMap;

use crate::base::budget::Budget;
use crate::base::parallel::lock;
use cost::Effort;
use java::TranslatedPattern;
use translator::Dialect;

/// Translates a pattern for JavaScript and Python tools. Returns `None` if those tools would read it differently from
/// Java, or might take very long to match it.
pub(crate) fn portable(pattern: &str) -> Option<String> {
    Some(java::translate(pattern, Dialect::Portable).ok()?.text)
}

/// What is wrong with a pattern, such as "a group is never closed", or `None` if no mistake is found. The pattern is
/// only parsed, since compiling every pattern of the registry would take several times as long as a build.
pub(crate) fn mistake(pattern: &str) -> Option<&'static str> {
    java::translate(pattern, Dialect::Rust).err()?
}

/// The reason why a search could not tell whether a pattern matches.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Undecided {
    /// The pattern is invalid, or uses a feature that cannot be translated.
    Malformed,
    /// Matching would take more work than is allowed.
    Backtracking,
}

/// A cache of patterns, each of which is compiled on first use.
#[derive(Default)]
pub(crate) struct Patterns(Mutex<HashMap<String, Arc<Option<Compiled>>>>);

struct Compiled {
    translation: TranslatedPattern,
    /// The compiled pattern for each limit in [`cost::BACKTRACKING`], because the engine fixes the limit when it
    /// compiles.
    by_limit: [OnceLock<Option<Regex>>; cost::BACKTRACKING.len()],
}

impl Patterns {
    /// Whether the pattern matches anywhere in the text. If a quick attempt runs out of steps, a slow attempt follows,
    /// as long as `slow_matches` has one left.
    pub fn search(&self, pattern: &str, text: &str, slow_matches: &Budget) -> Result<bool, Undecided> {
        let compiled = self.get(pattern);
        let compiled = Option::as_ref(&compiled).ok_or(Undecided::Malformed)?;
        match compiled.search(text, Effort::Quick) {
            Err(Undecided::Backtracking) if slow_matches.affords(1) => compiled.search(text, Effort::Slow),
            answer => answer,
        }
    }

    /// Whether a pattern obviously matches every text, because it is a known match-all or can match the empty string
    /// without any assertion.
    pub fn matches_everything(&self, pattern: &str) -> bool {
        let body = pattern.strip_prefix('^').unwrap_or(pattern);
        let spans_any = matches!(body, r"[\s\S]*$" | r"[\S\s]*$" | "(?s).*$") || pattern == "(?s)^.*$";
        let matches_nothing =
            |compiled: &Compiled| !compiled.translation.has_assertion && compiled.search("", Effort::Quick) == Ok(true);
        spans_any || Option::as_ref(&self.get(body)).is_some_and(matches_nothing)
    }

    fn get(&self, pattern: &str) -> Arc<Option<Compiled>> {
        let translated = || {
            Some(Compiled { translation: java::translate(pattern, Dialect::Rust).ok()?, by_limit: Default::default() })
        };
        let mut all = lock(&self.0);
        all.get(pattern)
            .cloned()
            .unwrap_or_else(|| all.entry(pattern.to_owned()).or_insert(translated().into()).clone())
    }
}

impl Compiled {
    fn search(&self, text: &str, effort: Effort) -> Result<bool, Undecided> {
        let TranslatedPattern { text: pattern, cost, .. } = &self.translation;
        let limit = cost.backtracking(pattern, text, effort).ok_or(Undecided::Backtracking)?;
        // Most patterns are matched against a few short values, so building a DFA in advance would cost more than it
        // saves.
        let compile = || {
            RegexBuilder::new(pattern)
                .backtrack_limit(cost::BACKTRACKING[limit])
                .delegate_dfa_size_limit(0)
                .build()
                .ok()
        };
        let regex = self.by_limit[limit].get_or_init(compile).as_ref().ok_or(Undecided::Malformed)?;
        regex.is_match(text).map_err(|_| Undecided::Backtracking)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(pattern: &str, text: &str) -> Result<bool, Undecided> {
        Patterns::default().search(pattern, text, &Budget::new(1))
    }

    #[test]
    fn gives_up_rather_than_guess() {
        assert_eq!(search("[a-", "a"), Err(Undecided::Malformed));
        assert_eq!(search("^a{,3}$", "a"), Err(Undecided::Malformed));
        assert_eq!(search(r"^(?:(?!b)a+)+(?!a)\d$", &"a".repeat(60)), Err(Undecided::Backtracking));
    }

    #[test]
    fn scans_that_repeat_are_refused_on_long_texts_only() {
        for pattern in ["^((?=[a-z]*$)a)*b", "(?=[a-z]*$)ab", "(?>[a-z]*)b", "[a-z]*+b", r"^(a*)(?:\1|a)*b"] {
            assert_eq!(search(pattern, "aaaaaaaa"), Ok(false), "{pattern}");
            assert_eq!(search(pattern, &"a".repeat(1_000_000)), Err(Undecided::Backtracking), "{pattern}");
        }
        for pattern in ["^[a-z]*$", r"^(?!aws:)\w+$", "^((?!aws:).)*$", "^.{1,100000}$"] {
            assert_eq!(search(pattern, &"a".repeat(50_000)), Ok(true), "{pattern}");
        }
    }

    #[test]
    fn editors_get_only_what_they_read_alike() {
        assert_eq!(portable(r"^[\w-.]+\:\d$").as_deref(), Some(r"^[\w\-\.]+:\d\n?$"));
        for pattern in [r"\p{L}", "(?i)a", "^(a+)+$", "^(a|ab)*$", "[a&&b]", "a++", "(a", "a{2,1}", "[z-a]"] {
            assert_eq!(portable(pattern), None, "{pattern}");
        }
    }
}
