//! Where something stands in a template.

/// A stretch of one line. Lines and columns count characters from 1.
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

/// Where something stands, in the text and in the tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodePlace {
    pub span: Span,
    /// The document turns this into a pointer.
    pub id: u32,
}

impl From<Span> for NodePlace {
    fn from(span: Span) -> Self {
        Self { span, id: 0 }
    }
}
