//! From offsets in a text to lines and columns.

use std::ops::Range;

use crate::template::place::Span;

/// Moves only forwards, so that one pass counts all lines and columns.
pub(super) struct Cursor<'t> {
    text: &'t str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, offset: 0, line: 1, column: 1 }
    }

    /// The character at a byte offset.
    pub fn character(&mut self, offset: usize) -> Span {
        let offset = self.text.floor_char_boundary(offset).max(self.offset);
        for character in self.text[self.offset..offset].chars() {
            (self.line, self.column) =
                if character == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.offset = offset;
        Span::new(self.line, self.column, 1)
    }

    /// The first line of a range of bytes.
    pub fn span(&mut self, range: Range<usize>) -> Span {
        let Span { line, column, .. } = self.character(range.start);
        let text = self.text.get(range).unwrap_or_default();
        let first_line = &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())];
        Span::new(line as usize, column as usize, first_line.trim_end().chars().count())
    }
}
