//! Lays out converted code in lines, much as each language's usual formatter would.
//!
//! A printer builds [`Code`] without line breaks. This module says where a line may break, and the crate `pretty`
//! chooses among those places.

use pretty::{Arena, Doc, DocAllocator, DocBuilder};
use textwrap::WordSplitter;

use crate::base::text;

/// The width of code that must take several lines.
const MULTILINE: usize = usize::MAX;

/// The layout rules that differ between languages.
pub(crate) struct Style {
    pub indent: usize,
    /// The width of the longest argument list or method chain that may stay on one line.
    pub longest_run: usize,
    /// Whether a last argument of several lines may start on the line of the arguments before it.
    pub opens_after_arguments: bool,
    pub family: Family,
}

/// A family of languages that punctuate and format code alike.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Family {
    /// Statements end in a semicolon, and comments start with `//`. A last argument may open on its caller's line.
    Braces,
    /// Statements end with the line, and comments start with `#`. Each open bracket ends its line.
    Indented,
}

impl Family {
    pub fn line_width(self) -> usize {
        match self {
            Self::Braces => 100,
            Self::Indented => 88,
        }
    }

    fn comment_start(self) -> &'static str {
        match self {
            Self::Braces => "// ",
            Self::Indented => "# ",
        }
    }

    /// Escapes text so that it can neither end a comment nor give a directive to a compiler, a checker or a formatter.
    fn escape_comment(self, words: &str) -> String {
        let words = text::terminal(&words.replace('\t', " ")).to_string();
        match self {
            Self::Braces => words.replace("@ts-", "@ ts-"),
            Self::Indented => words.split_inclusive('#').map(without_directive).collect(),
        }
    }
}

/// Puts a directive's first word in quotes, if the text after a `#` starts with a directive.
fn without_directive(words: &str) -> String {
    const TOOLS: [&str; 8] = ["flake8", "fmt", "isort", "mypy", "pyright", "ruff", "type", "yapf"];
    let (space, rest) = words.split_at(words.len() - words.trim_start().len());
    let (word, rest) = rest.split_at(rest.find(|sign: char| !sign.is_ascii_alphanumeric()).unwrap_or(rest.len()));
    let is_directive =
        word.eq_ignore_ascii_case("noqa") || (TOOLS.contains(&word) && rest.trim_start().starts_with(':'));
    if is_directive { format!("{space}\"{word}\"{rest}") } else { words.to_owned() }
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
    /// A value that is assigned, which some formatters put in parentheses to give it a line of its own.
    Assigned(Box<Code>),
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

    pub fn assignment(target: String, value: Self) -> Self {
        Self { width: value.width, structure: Structure::Assigned(Box::new(value)) }.after(target + " = ")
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
        let unlimited =
            Style { indent: 0, longest_run: usize::MAX, opens_after_arguments: false, family: Family::Braces };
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
            Structure::Chain(_) | Structure::Assigned(_) => None,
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
            Structure::Assigned(value) => {
                let plain = document(value);
                if style.family == Family::Braces || !matches!(value.structure, Structure::Text(_)) {
                    return plain;
                }
                let (plain, indent, room) = (plain.into_doc(), style.indent, style.family.line_width());
                let inside = (arena.hardline() + plain).nest(indent as isize);
                let enclosed = (inside + arena.hardline()).parens().into_doc();
                let fits_at = move |column: usize| value.width.saturating_add(column) <= room;
                arena.column(move |column| {
                    let choose =
                        move |margin| if !fits_at(column) && fits_at(margin + indent) { enclosed } else { plain };
                    arena.nesting(choose).into_doc()
                })
            }
            Structure::Chain(links) => {
                let start = arena.concat(links.first().map(document));
                let calls = arena.concat(links.iter().skip(1).map(|link| arena.line_() + document(link)));
                group_if_short(start + calls.nest(style.indent as isize), self.width)
            }
            Structure::List { open, items, close, last_comma } => {
                let enclose = |inside| arena.text(open) + inside + arena.as_string(close);
                let Some((last, earlier)) = items.split_last() else { return enclose(arena.nil()) };
                let documents = Vec::from_iter(items.iter().map(|item| document(item).into_doc()));
                let (has_braces, is_sole_argument) =
                    (style.family == Family::Braces, *close == ')' && earlier.is_empty());
                let edge = || if *close == '}' && has_braces { arena.line() } else { arena.line_() };
                let body = edge() + arena.intersperse(documents.iter().copied(), arena.text(",") + arena.line());
                let last_comma = if is_sole_argument && !has_braces { "" } else { last_comma };
                let body = (body + arena.text(last_comma).flat_alt(arena.nil())).nest(style.indent as isize);
                let is_sole_text = earlier.is_empty() && matches!(last.structure, Structure::Text(_));
                let run = if is_sole_text { 0 } else { joined_width(items, 2) };
                let block = group_if_short(enclose(body + edge()), run);

                // A call keeps its arguments on its first line if the last of them has room to open there.
                let may_open = *close == ')'
                    && (earlier.is_empty() || style.opens_after_arguments)
                    && (has_braces || is_sole_text);
                let Some(opening) = last.opening_width(earlier.is_empty()).filter(|_| may_open) else { return block };
                let first_line = joined_width(earlier, 0).saturating_add(open.len() + 2 * earlier.len() + opening);
                let (block, inline) = (block.into_doc(), enclose(arena.intersperse(documents, ", ")).into_doc());
                let room = style.family.line_width();
                arena.column(move |column| if first_line.saturating_add(column) <= room { inline } else { block })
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
        self.text += &format!("{}\n", document.pretty(self.style.family.line_width()));
    }

    pub fn statement(&mut self, level: usize, code: Code) {
        self.line(level, if self.style.family == Family::Braces { code.before(";") } else { code });
    }

    pub fn blank_line(&mut self) {
        self.text.push('\n');
    }

    /// Writes any text as a comment of one line.
    pub fn comment(&mut self, level: usize, words: &str) {
        let family = self.style.family;
        self.line(level, [family.comment_start(), &family.escape_comment(words)].concat().trim_end());
    }

    /// Writes any text as a comment that is wrapped at spaces.
    pub fn paragraph(&mut self, level: usize, words: &str) {
        let family = self.style.family;
        let room = family.line_width() - level * self.style.indent - family.comment_start().len();
        let options = textwrap::Options::new(room).break_words(false).word_splitter(WordSplitter::NoHyphenation);
        textwrap::wrap(&family.escape_comment(words), options).iter().for_each(|line| self.comment(level, line));
    }

    pub fn finish(self) -> String {
        self.text
    }
}
