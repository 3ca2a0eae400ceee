//! The line and column of each entry in an override file, which later messages about the entry show.

use std::sync::Arc;

use serde_json::value::RawValue;

use crate::base::diagnostic::Diagnostic;
use crate::catalog::source::file;

#[derive(Debug, Clone)]
pub(super) struct FileLocation {
    file: Arc<str>,
    line: usize,
    column: usize,
}

impl FileLocation {
    pub fn diagnostic(&self, message: &str) -> Diagnostic {
        Diagnostic::in_file(&self.file, message).at(self.line, self.column)
    }
}

/// Finds the line and column of values in one pass over the text. Values must be asked for in the order of the text.
#[derive(Clone)]
pub(super) struct Locator<'a> {
    rest: &'a str,
    place: FileLocation,
}

impl<'a> Locator<'a> {
    pub fn new(file: &str, content: &'a str) -> Self {
        Self { rest: content, place: FileLocation { file: file.into(), line: 1, column: 1 } }
    }

    pub fn advance_to(&mut self, value: &RawValue) -> FileLocation {
        let (passed, rest) = self.rest.split_at(value.get().as_ptr().addr() - self.rest.as_ptr().addr());
        let (line, column) = file::position_after(passed);
        self.place.column = if line == 1 { self.place.column + column - 1 } else { column };
        self.place.line += line - 1;
        self.rest = rest;
        self.place.clone()
    }
}
