//! The error type of the whole crate.

use std::fmt;
use std::panic::Location;

/// Why a template could not be read or changed, or did not pass its check.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    /// The keys that lead to the error's place. The innermost is first, since keys are added as the error is passed
    /// outwards.
    path: Vec<String>,
    message: String,
    location: Option<&'static Location<'static>>,
    problems: Vec<Error>,
}

/// The cause of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not JSON or YAML, or has a key twice in one object.
    Syntax,
    /// A logical id is not 1 to 255 letters and digits.
    InvalidId,
    /// A logical id is taken.
    DuplicateId,
    /// No resource has that logical id.
    NotFound,
    /// The resource is not of the type asked for, or could not be read into it.
    WrongType,
    /// A key is not in the schema.
    UnknownProperty,
    /// A required key is absent.
    MissingProperty,
    /// A value is of the wrong kind, such as a list for a string.
    WrongKind,
    /// [`Template::check`](crate::Template::check) found [`problems`](Error::problems), which have the kinds below.
    Unsound,
    /// A reference, an attribute, a condition or a key of a mapping names nothing that can be used there.
    UnknownName,
    /// A handle is from another template.
    ForeignHandle,
    /// Resources or conditions depend on each other in a circle.
    Circle,
    /// A reference gives another kind of identifier than its property takes.
    WrongIdentifier,
    /// An expression stands where only a literal may.
    NotLiteral,
    /// A function needs a transform that the template does not declare.
    MissingTransform,
    /// A string holds the `Debug` output of an expression or a handle.
    FormattedExpression,
    /// An override or a tag could not be applied to its resource.
    NotApplied,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, path: Vec::new(), message: message.into(), location: None, problems: Vec::new() }
    }

    #[inline]
    pub(super) fn of_problems(problems: Vec<Self>) -> Result<(), Self> {
        let message = match problems.len() {
            0 => return Ok(()),
            1 => "the template has 1 problem".to_owned(),
            count => format!("the template has {count} problems"),
        };
        Err(Self { problems, ..Self::new(ErrorKind::Unsound, message) })
    }

    #[inline]
    pub(super) fn at(self, location: Option<&'static Location<'static>>) -> Self {
        Self { location, ..self }
    }

    /// Puts `key` in front of the error's path.
    #[inline]
    pub(super) fn under(mut self, key: &str) -> Self {
        self.path.push(key.to_owned());
        self
    }

    #[inline]
    pub(super) fn depth(&self) -> usize {
        self.path.len()
    }

    /// The cause of the error.
    #[inline]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Each problem that [`Template::check`](crate::Template::check) found. Any other error has none.
    #[inline]
    pub fn problems(&self) -> &[Self] {
        &self.problems
    }

    /// For a problem that `check` found, the Rust line that added the faulty entry. None if the entry was read from
    /// text.
    #[inline]
    pub fn location(&self) -> Option<&'static Location<'static>> {
        self.location
    }

    /// The place of the error, as a JSON pointer into the template.
    #[inline]
    pub fn pointer(&self) -> String {
        let mut pointer = String::new();
        for key in self.path.iter().rev() {
            pointer.push('/');
            for character in key.chars() {
                match character {
                    '~' => pointer += "~0",
                    '/' => pointer += "~1",
                    other => pointer.push(other),
                }
            }
        }
        pointer
    }
}

impl fmt::Display for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.location {
            write!(f, "{location}: ")?;
        }
        if !self.path.is_empty() {
            write!(f, "{}: ", self.pointer().escape_debug())?;
        }
        f.write_str(&self.message)?;
        for problem in &self.problems {
            write!(f, "\n  {problem}")?;
        }
        Ok(())
    }
}

// `main` prints the `Debug` form of an error that it returns, so that form is readable too.
impl fmt::Debug for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

impl std::error::Error for Error {}
