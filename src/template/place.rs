//! Positions in a template.

/// A range of characters on one line. Lines and columns are counted in characters, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub line: u32,
    pub column: u32,
    pub width: u32,
}

impl Span {
    pub const START: Self = Self { line: 1, column: 1, width: 1 };

    pub fn new(line: usize, column: usize, width: usize) -> Self {
        Self { line: line.max(1) as u32, column: column as u32, width: width.max(1) as u32 }
    }
}

/// The position of a value or a key, both in the text and in the document's tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodePlace {
    pub span: Span,
    /// The value's number in the document, which can turn it into a JSON pointer. The root's id is 0.
    pub id: u32,
}

impl From<Span> for NodePlace {
    fn from(span: Span) -> Self {
        Self { span, id: 0 }
    }
}
