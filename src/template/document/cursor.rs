//! From offsets in a text to lines and columns.

use std::ops::Range;

use super::Span;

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
        let mut passed = &self.text[self.offset..offset];
        if let Some((lines, last)) = passed.rsplit_once('\n') {
            self.line += 1 + lines.bytes().filter(|&byte| byte == b'\n').count();
            (self.column, passed) = (1, last);
        }
        self.column += passed.chars().count();
        self.offset = offset;
        Span::new(self.line, self.column, 1)
    }

    /// The first line of a range of bytes.
    pub fn span(&mut self, range: Range<usize>) -> Span {
        let Span { line, column, .. } = self.character(range.start);
        let first_line = self.text.get(range).and_then(|text| text.lines().next()).unwrap_or_default();
        Span::new(line as usize, column as usize, first_line.trim_end().chars().count())
    }
}
