//! What the JSON and YAML readers share: turning byte offsets into lines and columns, and reporting syntax errors.

use std::ops::Range;

use crate::template::codes;
use crate::template::finding::Fault;
use crate::template::place::Span;

/// Converts byte offsets to lines and columns. It only moves forwards, so a whole file takes one pass.
pub(super) struct LineCursor<'t> {
    text: &'t str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'t> LineCursor<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, offset: 0, line: 1, column: 1 }
    }

    /// The span of the character at a byte offset.
    pub fn character(&mut self, offset: usize) -> Span {
        let offset = self.text.floor_char_boundary(offset).max(self.offset);
        for character in self.text[self.offset..offset].chars() {
            (self.line, self.column) =
                if character == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.offset = offset;
        Span::new(self.line, self.column, 1)
    }

    /// The span of a range of bytes, cut off at the end of its first line.
    pub fn span(&mut self, range: Range<usize>) -> Span {
        let Span { line, column, .. } = self.character(range.start);
        let first_line = self.text.get(range).and_then(|text| text.lines().next()).unwrap_or_default();
        Span::new(line as usize, column as usize, first_line.trim_end().chars().count())
    }
}

pub(super) fn syntax_error(at: Span, message: impl Into<String>) -> Fault {
    Fault::error(codes::SYNTAX_ERROR, at.into(), message)
}

/// A hint for a syntax error in pasted text. It names a Markdown fence, a curly quote or an unusual space on the
/// error's line or on the line before.
pub(super) fn pasting_hint(text: &str, at: Span) -> Option<String> {
    let lines = (1..).zip(text.split('\n')).take(at.line as usize).skip((at.line as usize).saturating_sub(2));
    let stray = |(number, line): (usize, &str)| {
        let kind = line.chars().find_map(|character| match character {
            '`' if line.starts_with("```") => Some("a Markdown fence"),
            '“' | '”' | '‘' | '’' => Some("a curly quote"),
            _ => crate::base::text::is_odd_space(character).then_some("an unusual kind of space"),
        })?;
        Some(format!("line {number} contains {kind}"))
    };
    lines.filter_map(stray).last()
}
