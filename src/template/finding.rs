//! The results of checking. A [`Fault`] is the internal form, which becomes a public [`Finding`] once it has a file
//! name and a pointer.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::codes::{self, FindingCode};
use super::place::NodePlace;
use crate::base::text;

/// A placeholder in a message. Once all regions are checked, it is replaced with text such as " in eu-west-1".
pub(super) const REGIONS: &str = "\u{fdd2}";

/// Whether a [`Finding`] fails the template.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FindingSeverity {
    /// The template breaks a schema or the template grammar.
    Error,
    /// The template may deploy, but is probably not what its author meant.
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
    /// Whether the finding is an error or a warning.
    pub severity: FindingSeverity,
    /// The stable name of this kind of finding; `cfnforge explain` describes it.
    pub code: &'static str,
    /// What is wrong, often followed by a hint.
    pub message: String,
    /// How many characters of the line the finding covers.
    #[serde(skip)]
    pub(crate) width: usize,
}

impl Finding {
    /// Whether the finding says that checking was impossible, because the template or a schema could not be read.
    pub(crate) fn is_refusal(&self) -> bool {
        self.code == codes::UNREADABLE_TEMPLATE.code
            || (self.code == codes::FAULTY_SCHEMA.code && self.severity == FindingSeverity::Error)
    }
}

/// Formats as `file:line:column: severity[code]: message`, with control characters escaped.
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
    /// The keys or names that the fault concerns. Two faults with the same code and place that share one of these
    /// describe the same mistake.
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

    /// Downgrades an error to a warning, and appends the reason why it may be harmless.
    pub fn excused(self, reason: &str) -> Self {
        if !self.is_error() {
            return self;
        }
        Self { severity: FindingSeverity::Warning, message: format!("{} ({reason})", self.message), ..self }
    }
}

/// Formats a name or value for a message: in backticks, and shortened if it is long.
pub(super) fn quote(text: &str) -> String {
    if text.is_empty() { "the empty string".to_owned() } else { format!("`{}`", text::abbreviate(text, 80)) }
}

/// Joins items as in "a, b or c". A long list is cut short.
pub(super) fn enumerate(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    text::series(&text::abridged(items, (7, 6), |rest| text::count(rest, "other")), conjunction)
}

/// Quotes each name, and joins them with [`enumerate`].
pub(super) fn quote_all(names: impl IntoIterator<Item = impl AsRef<str>>, conjunction: &str) -> String {
    enumerate(names.into_iter().map(|name| quote(name.as_ref())), conjunction)
}
