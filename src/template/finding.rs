//! What checking gives: faults while it runs, and findings once they are placed in a file.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::codes::{self, FindingCode};
use super::place::NodePlace;
use crate::base::text;

/// Stands in a message for " in eu-west-1", until it is known in which regions the fault shows.
pub(super) const REGIONS: &str = "\u{fdd2}";

/// Whether a [`Finding`] fails the template.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FindingSeverity {
    /// The template breaks a schema or the template grammar.
    Error,
    /// The template may well deploy.
    Warning,
}

impl fmt::Display for FindingSeverity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// One thing that is wrong with a template.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The template's name, as it was given.
    pub file: String,
    /// A JSON pointer to the value, with short-form tags read as their long forms.
    pub pointer: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// Whether it fails the template.
    pub severity: FindingSeverity,
    /// The stable name of this kind of finding; `cfnforge explain` describes it.
    pub code: &'static str,
    /// The cause, and what to try.
    pub message: String,
    /// How many characters of the line it concerns.
    #[serde(skip)]
    pub(crate) width: usize,
}

impl Finding {
    /// Whether it says that the template could not be checked, for want of its text or of a schema.
    pub(crate) fn is_refusal(&self) -> bool {
        self.code == codes::UNREADABLE_TEMPLATE.code
            || (self.code == codes::FAULTY_SCHEMA.code && self.severity == FindingSeverity::Error)
    }
}

/// `file:line:column: severity[code]: message`, with control characters escaped.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, column, severity, code, .. } = self;
        let (file, message) = (text::terminal(&self.file), text::terminal(&self.message));
        write!(f, "{file}:{line}:{column}: {severity}[{code}]: {message}")
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fault {
    pub place: NodePlace,
    pub severity: FindingSeverity,
    pub code: FindingCode,
    pub message: String,
    /// The keys or names that it concerns. Faults of one code and place that share any tell of one mistake.
    pub about: Vec<String>,
}

impl Fault {
    pub fn error(code: FindingCode, place: NodePlace, message: impl Into<String>) -> Self {
        Self { place, severity: FindingSeverity::Error, code, message: message.into(), about: Vec::new() }
    }

    pub fn warning(code: FindingCode, place: NodePlace, message: impl Into<String>) -> Self {
        Self { severity: FindingSeverity::Warning, ..Self::error(code, place, message) }
    }

    pub fn hint(mut self, hint: impl Into<Option<String>>) -> Self {
        if let Some(hint) = hint.into() {
            self.message = format!("{}; {hint}", self.message);
        }
        self
    }

    pub fn about(self, subjects: &[impl AsRef<str>]) -> Self {
        Self { about: subjects.iter().map(|subject| text::abbreviate(subject.as_ref(), 200).into()).collect(), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == FindingSeverity::Error
    }

    /// Turns an error into a warning that says why it may be harmless.
    pub fn excused(self, reason: &str) -> Self {
        if !self.is_error() {
            return self;
        }
        Self { severity: FindingSeverity::Warning, message: format!("{} ({reason})", self.message), ..self }
    }
}

/// A name or value as messages show it.
pub(super) fn quote(text: &str) -> String {
    if text.is_empty() { "the empty string".to_owned() } else { format!("`{}`", text::abbreviate(text, 80)) }
}

/// "a, b or c", or the first few of a long list.
pub(super) fn enumerate(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    text::series(&text::abridged(items, (7, 6), |rest| text::count(rest, "other")), conjunction)
}

/// [`enumerate`] over quoted names.
pub(super) fn quote_all(names: impl IntoIterator<Item = impl AsRef<str>>, conjunction: &str) -> String {
    enumerate(names.into_iter().map(|name| quote(name.as_ref())), conjunction)
}
