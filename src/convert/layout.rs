//! Lays out converted code in lines, much as each language's usual formatter would.
//!
//! A printer builds [`Code`] without line breaks. This module says where a line may break, and the crate `pretty`
//! chooses among those places.

use pretty::{Arena, Doc, DocAllocator, DocBuilder};
use textwrap::WordSplitter;

use crate::base::text;

const LINE_WIDTH: usize = 100;

/// The width of code that must take several lines.
const MULTILINE: usize = usize::MAX;

/// The layout rules that differ between languages.
pub(crate) struct Style {
    pub indent: usize,
    /// The width of the longest argument list or method chain that may stay on one line.
    pub longest_run: usize,
    /// Whether a last argument of several lines may start on the line of the arguments before it.
    pub opens_after_arguments: bool,
}

/// An expression or a statement whose line breaks are not chosen yet.
pub(crate) struct Code {
    /// The width that the code has on a single line, or [`MULTILINE`].
    width: usize,
    structure: Structure,
}

enum Structure {
    Text(String),
    /// Pieces with no line break between them.
    Row(Vec<Code>),
    /// An expression and the methods that are called on it.
    Chain(Vec<Code>),
    /// Items between brackets. `last_comma` follows the last item when each item has a line of its own.
    List {
        open: String,
        items: Vec<Code>,
        close: char,
        last_comma: &'static str,
    },
}

impl<T: Into<String>> From<T> for Code {
    fn from(text: T) -> Self {
        let text = text.into();
        Self { width: if text.contains('\n') { MULTILINE } else { text.len() }, structure: Structure::Text(text) }
    }
}

/// The width of `parts` on one line, with `gap` columns between neighbours.
fn joined_width(parts: &[Code], gap: usize) -> usize {
    parts.iter().fold(gap * parts.len().saturating_sub(1), |sum, part| sum.saturating_add(part.width))
}

impl Code {
    pub fn chain(links: Vec<Self>) -> Self {
        Self { width: joined_width(&links, 0), structure: Structure::Chain(links) }
    }

    /// Items between brackets, with commas between them. `open` ends in the opening bracket.
    pub fn group(open: impl Into<String>, items: impl IntoIterator<Item = Self>, close: char) -> Self {
        Self::list(open.into(), Vec::from_iter(items), close, ",")
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::group([function, "("].concat(), arguments, ')')
    }

    /// A call of a macro that takes one argument and allows no comma after it.
    pub fn macro_call(name: &str, argument: Self) -> Self {
        Self::list([name, "("].concat(), vec![argument], ')', "")
    }

    pub fn after(self, prefix: impl Into<String>) -> Self {
        Self::row(vec![Self::from(prefix), self])
    }

    pub fn before(self, suffix: impl Into<String>) -> Self {
        Self::row(vec![self, Self::from(suffix)])
    }

    /// Gives each item of a [`group`](Self::group) its own line, if the group has several items.
    pub fn spread(self) -> Self {
        let has_several = matches!(&self.structure, Structure::List { items, .. } if items.len() > 1);
        Self { width: if has_several { MULTILINE } else { self.width }, ..self }
    }

    /// The code on a single line, however long that is.
    pub fn into_line(self) -> String {
        let unlimited = Style { indent: 0, longest_run: usize::MAX, opens_after_arguments: false };
        self.document(&Arena::new(), &unlimited).pretty(usize::MAX).to_string()
    }

    fn row(parts: Vec<Self>) -> Self {
        Self { width: joined_width(&parts, 0), structure: Structure::Row(parts) }
    }

    fn list(open: String, items: Vec<Self>, close: char, last_comma: &'static str) -> Self {
        let padding = if close == '}' && !items.is_empty() { 2 } else { 0 };
        let width = joined_width(&items, 2).saturating_add(open.len() + padding + 1);
        Self { width, structure: Structure::List { open, items, close, last_comma } }
    }

    /// The width of the first line, if this code can start on its caller's line and continue below, as an object can.
    fn opening_width(&self, is_sole_argument: bool) -> Option<usize> {
        match &self.structure {
            Structure::Text(text) => text.find('\n'),
            Structure::Row(parts) => parts.first()?.opening_width(is_sole_argument),
            Structure::Chain(_) => None,
            Structure::List { open, items, close, .. } => {
                (!items.is_empty() && (is_sole_argument || *close != ')')).then_some(open.len())
            }
        }
    }

    /// The code in `pretty`'s terms. An arena holds the result, because dropping a long list would otherwise recurse.
    fn document<'a>(&'a self, arena: &'a Arena<'a>, style: &Style) -> DocBuilder<'a, Arena<'a>> {
        let document = |part: &'a Self| part.document(arena, style);
        // `pretty` puts a group on one line if it fits. Outside a group, it breaks the line wherever it may.
        let group_if_short = |lines: DocBuilder<'a, Arena<'a>>, run: usize| {
            if self.width != MULTILINE && run <= style.longest_run { lines.group() } else { lines }
        };
        match &self.structure {
            Structure::Text(text) => {
                // The later lines of a string literal are not indented, and do not count towards its width.
                let first_line = text.find('\n').unwrap_or(text.len());
                DocBuilder(arena, Doc::RenderLen(first_line, arena.alloc(Doc::BorrowedText(text))).into())
            }
            Structure::Row(parts) => arena.concat(parts.iter().map(document)),
            Structure::Chain(links) => {
                let start = arena.concat(links.first().map(document));
                let calls = arena.concat(links.iter().skip(1).map(|link| arena.line_() + document(link)));
                group_if_short(start + calls.nest(style.indent as isize), self.width)
            }
            Structure::List { open, items, close, last_comma } => {
                let enclose = |inside| arena.text(open) + inside + arena.as_string(close);
                let Some((last, earlier)) = items.split_last() else { return enclose(arena.nil()) };
                let documents = Vec::from_iter(items.iter().map(|item| document(item).into_doc()));
                let edge = || if *close == '}' { arena.line() } else { arena.line_() };
                let body = edge() + arena.intersperse(documents.iter().copied(), arena.text(",") + arena.line());
                let body = (body + arena.text(*last_comma).flat_alt(arena.nil())).nest(style.indent as isize);
                let is_sole_text = earlier.is_empty() && matches!(last.structure, Structure::Text(_));
                let run = if is_sole_text { 0 } else { joined_width(items, 2) };
                let block = group_if_short(enclose(body + edge()), run);

                // A call keeps its arguments on its first line if the last of them has room to open there.
                let may_open = *close == ')' && (earlier.is_empty() || style.opens_after_arguments);
                let Some(opening) = last.opening_width(earlier.is_empty()).filter(|_| may_open) else { return block };
                let first_line = joined_width(earlier, 0).saturating_add(open.len() + 2 * earlier.len() + opening);
                let (block, inline) = (block.into_doc(), enclose(arena.intersperse(documents, ", ")).into_doc());
                arena.column(move |column| if first_line.saturating_add(column) <= LINE_WIDTH { inline } else { block })
            }
        }
    }
}

/// A source file that is being written.
pub(crate) struct Page {
    text: String,
    style: &'static Style,
}

impl Page {
    pub fn new(style: &'static Style) -> Self {
        Self { text: String::new(), style }
    }

    /// Writes code that is indented `level` times, on as many lines as it needs.
    pub fn line(&mut self, level: usize, code: impl Into<Code>) {
        let (code, margin) = (code.into(), level * self.style.indent);
        let arena = Arena::new();
        let document = arena.text(" ".repeat(margin)) + code.document(&arena, self.style).nest(margin as isize);
        self.text += &format!("{}\n", document.pretty(LINE_WIDTH));
    }

    pub fn blank_line(&mut self) {
        self.text.push('\n');
    }

    /// Writes any text as a comment of one line.
    pub fn comment(&mut self, level: usize, words: &str) {
        self.line(level, format!("// {}", escape_comment(words)).trim_end());
    }

    /// Writes any text as a comment that is wrapped at spaces.
    pub fn paragraph(&mut self, level: usize, words: &str) {
        let room = LINE_WIDTH - level * self.style.indent - "// ".len();
        let options = textwrap::Options::new(room).break_words(false).word_splitter(WordSplitter::NoHyphenation);
        textwrap::wrap(&escape_comment(words), options).iter().for_each(|line| self.comment(level, line));
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// Escapes text so that it can neither end a comment nor give the TypeScript compiler a directive.
fn escape_comment(words: &str) -> String {
    text::terminal(&words.replace('\t', " ")).replace("@ts-", "@ ts-")
}
