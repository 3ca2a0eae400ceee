//! A pattern that selects type names: a glob from the command line, or an entry of an override file's lists.

use fancy_regex::Regex;
use globset::GlobMatcher;

use super::location::FileLocation;
use crate::base::diagnostic::Diagnostic;
use crate::base::{glob, text};

/// A name passes if it matches an entry of `include`, or that list is empty, and matches no entry of `exclude`.
#[derive(Debug, Clone)]
pub(crate) struct NameRules {
    pub include: Vec<Selector>,
    pub exclude: Vec<Selector>,
}

#[derive(Debug, Clone)]
pub(crate) struct Selector {
    pub text: String,
    matcher: Matcher,
    /// Where the override file states the pattern. A glob has no location.
    location: Option<FileLocation>,
}

#[derive(Debug, Clone)]
enum Matcher {
    Glob(GlobMatcher),
    Regex(Regex),
    /// A plain type name. Lists of hundreds are common, and compiling them would take longer than a validation.
    Exact,
}

impl Selector {
    pub fn glob(text: &str) -> Result<Self, Diagnostic> {
        Ok(Self { text: text.to_owned(), matcher: Matcher::Glob(glob::compile(text)?), location: None })
    }

    /// Compiles cfn-lint's kind of pattern: a regular expression for the whole name, in which `*` stands for anything.
    pub(super) fn regex(text: String, location: FileLocation) -> Result<Self, Diagnostic> {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b':');
        let invalid = |error| location.diagnostic(&format!("`{text}` is not a valid pattern: {error}"));
        let compile = || Regex::new(&format!("^(?:{})$", text.replace('*', ".*"))).map_err(invalid);
        let matcher = if is_plain { Matcher::Exact } else { Matcher::Regex(compile()?) };
        Ok(Self { text, matcher, location: Some(location) })
    }

    /// Fails if a regular expression backtracks past its limit.
    pub fn matches(&self, type_name: &str) -> Result<bool, Diagnostic> {
        match &self.matcher {
            Matcher::Glob(glob) => Ok(glob.is_match(type_name)),
            Matcher::Regex(regex) => {
                regex.is_match(type_name).map_err(|error| self.diagnostic(&format!("cannot be matched: {error}")))
            }
            Matcher::Exact => Ok(self.text == type_name),
        }
    }

    /// A message about this pattern. `predicate` is the rest of the sentence.
    pub fn diagnostic(&self, predicate: &str) -> Diagnostic {
        let message = format!("`{}` {predicate}", text::abbreviate(&self.text, 200));
        self.location.as_ref().map_or_else(|| Diagnostic::new(&message), |location| location.diagnostic(&message))
    }
}
