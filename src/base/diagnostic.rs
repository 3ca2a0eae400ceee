//! Errors and warnings about input, as data: the file, the position and the cause.

use std::fmt;

use crate::base::text;

/// A result whose error can list several problems, such as every bad file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A line and column, both counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// Where a file states a setting. It is kept with the setting, for faults that show only later.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Origin {
    pub file: String,
    pub position: Position,
}

/// One problem with an input. Whether it is an error or a warning depends on the list that holds it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The file's path as the user gave it, or `archive.zip/member.json` for a member of a zip.
    pub file: Option<String>,
    /// The position of the problem in that file.
    pub position: Option<Position>,
    /// What is wrong.
    pub message: String,
    /// A suggestion for fixing the problem.
    pub hint: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { file: None, position: None, message: message.into(), hint: None }
    }

    pub(crate) fn in_file(file: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self { file: Some(file.to_string()), ..Self::new(message.to_string()) }
    }

    pub(crate) fn at(self, line: usize, column: usize) -> Self {
        Self { position: Some(Position { line, column }), ..self }
    }

    /// Points the diagnostic at a setting. A setting that no file states has no origin.
    pub(crate) fn at_origin(self, origin: Option<&Origin>) -> Self {
        let (file, position) = origin.map(|origin| (origin.file.clone(), origin.position)).unzip();
        Self { file, position, ..self }
    }

    /// Appends text to the message.
    pub(crate) fn with_suffix(self, suffix: &str) -> Self {
        Self { message: self.message + suffix, ..self }
    }

    pub(crate) fn hint(self, hint: impl Into<Option<String>>) -> Self {
        Self { hint: hint.into(), ..self }
    }
}

/// Prints `file:line:column: message`, with control characters escaped.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}:", text::terminal(file))?;
            if let Some(Position { line, column }) = self.position {
                write!(f, "{line}:{column}:")?;
            }
            f.write_str(" ")?;
        }
        f.write_str(&text::terminal(&self.message))?;
        match &self.hint {
            Some(hint) => write!(f, "\n  hint: {}", text::terminal(hint)),
            None => Ok(()),
        }
    }
}

/// One or more problems that made a call fail.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    /// The problems, sorted by file and position.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    /// Returns both values, or else one error with the problems of whichever results failed.
    pub(crate) fn both<T>(first: Result<T>, second: Result<T>) -> Result<[T; 2]> {
        match (first, second) {
            (Ok(first), Ok(second)) => Ok([first, second]),
            (Err(first), Err(second)) => Err(Self::of([first.0, second.0].concat())),
            (Err(error), _) | (_, Err(error)) => Err(error),
        }
    }

    /// Returns an error with these diagnostics, or `Ok` if the list is empty.
    pub(crate) fn unless_empty(diagnostics: Vec<Diagnostic>) -> Result<()> {
        if diagnostics.is_empty() { Ok(()) } else { Err(Self::of(diagnostics)) }
    }

    /// Sorts the diagnostics and removes duplicates. The list must not be empty.
    pub(crate) fn of(mut diagnostics: Vec<Diagnostic>) -> Self {
        diagnostics.sort();
        diagnostics.dedup();
        Self(diagnostics)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}
