//! Breaking code into lines, much as each language's usual formatter does.

use crate::base::text;

const LINE_WIDTH: usize = 100;

/// The width of what cannot stand on one line.
const BROKEN: usize = usize::MAX;

/// Where languages differ.
pub(crate) struct Style {
    pub indent: usize,
    /// The longest list of arguments, or chain of calls, that stays on one line.
    pub longest_run: usize,
    /// Whether a last argument may open on the line of the arguments before it.
    pub opens_after_arguments: bool,
}

/// A piece of code.
pub(crate) struct Code {
    /// On one line.
    width: usize,
    shape: Shape,
}

enum Shape {
    Text(String),
    Row(Vec<Code>),
    Group(Group),
    /// An expression and the methods that are called on it.
    Chain(Vec<Code>),
}

/// Items between brackets, with commas.
struct Group {
    open: String,
    items: Vec<Code>,
    close: char,
    /// Whether a comma follows an item that ends its line.
    ends_lines_with_comma: bool,
}

impl<T: Into<String>> From<T> for Code {
    fn from(text: T) -> Self {
        let text = text.into();
        Self { width: if text.contains('\n') { BROKEN } else { text.len() }, shape: Shape::Text(text) }
    }
}

fn total(parts: &[Code]) -> usize {
    parts.iter().fold(0, |sum, part| sum.saturating_add(part.width))
}

impl Code {
    pub fn row(parts: impl Into<Vec<Self>>) -> Self {
        let parts = parts.into();
        Self { width: total(&parts), shape: Shape::Row(parts) }
    }

    pub fn chain(links: Vec<Self>) -> Self {
        Self { width: total(&links), shape: Shape::Chain(links) }
    }

    /// `open` ends in its bracket.
    pub fn group(open: impl Into<String>, items: impl IntoIterator<Item = Self>, close: char) -> Self {
        let group = Group { open: open.into(), items: Vec::from_iter(items), close, ends_lines_with_comma: true };
        let marks = group.open.len() + 2 * (group.items.len().saturating_sub(1) + group.padding().len()) + 1;
        Self { width: total(&group.items).saturating_add(marks), shape: Shape::Group(group) }
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::group([function, "("].concat(), arguments, ')')
    }

    /// A call of a macro that takes one argument, and no comma after it.
    pub fn macro_call(name: &str, argument: Self) -> Self {
        let mut call = Self::call(name, [argument]);
        if let Shape::Group(group) = &mut call.shape {
            group.ends_lines_with_comma = false;
        }
        call
    }

    pub fn after(self, prefix: impl Into<String>) -> Self {
        Self::row([Self::from(prefix), self])
    }

    pub fn before(self, suffix: impl Into<String>) -> Self {
        Self::row([self, Self::from(suffix)])
    }

    /// Gives each item of a group a line, if there are several.
    pub fn spread(self) -> Self {
        let has_several = matches!(&self.shape, Shape::Group(group) if group.items.len() > 1);
        Self { width: if has_several { BROKEN } else { self.width }, ..self }
    }

    /// The code without the line breaks that are free to choose.
    pub fn into_line(self) -> String {
        let join = |parts: Vec<Self>, between| Vec::from_iter(parts.into_iter().map(Self::into_line)).join(between);
        match self.shape {
            Shape::Text(text) => text,
            Shape::Row(parts) | Shape::Chain(parts) => join(parts, ""),
            Shape::Group(Group { open, items, close, .. }) => format!("{open}{}{close}", join(items, ", ")),
        }
    }

    /// The width of its first line, if it can open there and go on below.
    fn opening(&self, takes_calls: bool) -> Option<usize> {
        match &self.shape {
            Shape::Text(text) => text.find('\n'),
            Shape::Group(it) => (!it.items.is_empty() && (takes_calls || it.close != ')')).then_some(it.open.len()),
            Shape::Row(parts) => parts.first()?.opening(takes_calls),
            Shape::Chain(_) => None,
        }
    }
}

impl Group {
    fn padding(&self) -> &'static str {
        if self.close == '}' && !self.items.is_empty() { " " } else { "" }
    }
}

/// A source file.
pub(crate) struct Page {
    text: String,
    line_start: usize,
    style: &'static Style,
}

impl Page {
    pub fn new(style: &'static Style) -> Self {
        Self { text: String::new(), line_start: 0, style }
    }

    pub fn line(&mut self, level: usize, code: impl Into<Code>) {
        self.indent(level);
        self.write(&code.into(), level, 0);
        self.push("\n");
    }

    pub fn blank_line(&mut self) {
        self.push("\n");
    }

    /// One line of any text, which can neither end the comment nor instruct a compiler.
    pub fn comment(&mut self, level: usize, words: &str) {
        let words = text::terminal(&words.replace('\t', " ")).replace("@ts-", "@ ts-");
        self.line(level, format!("// {words}").trim_end());
    }

    /// A comment that is wrapped.
    pub fn paragraph(&mut self, level: usize, words: &str) {
        let room = LINE_WIDTH - level * self.style.indent - "// ".len();
        let mut line = String::new();
        for word in words.split(' ') {
            if !line.is_empty() && line.len() + word.len() > room {
                self.comment(level, &std::mem::take(&mut line));
            }
            line.extend([word, " "]);
        }
        self.comment(level, &line);
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn push(&mut self, text: &str) {
        if let Some(end) = text.rfind('\n') {
            self.line_start = self.text.len() + end + 1;
        }
        self.text.push_str(text);
    }

    fn indent(&mut self, level: usize) {
        self.text.extend(std::iter::repeat_n(' ', level * self.style.indent));
    }

    fn new_line(&mut self, level: usize) {
        self.push("\n");
        self.indent(level);
    }

    fn has_room(&self, width: usize) -> bool {
        (self.text.len() - self.line_start).saturating_add(width) <= LINE_WIDTH
    }

    /// `tail` is the width of what must follow on the last line.
    fn write(&mut self, code: &Code, level: usize, tail: usize) {
        let fits = self.has_room(code.width.saturating_add(tail));
        match &code.shape {
            Shape::Text(text) => self.push(text),
            Shape::Row(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    self.write(part, level, total(&parts[index + 1..]).saturating_add(tail));
                }
            }
            Shape::Chain(links) => {
                let is_flat = fits && code.width <= self.style.longest_run;
                for (index, link) in links.iter().enumerate() {
                    if index > 0 && !is_flat {
                        self.new_line(level + 1);
                    }
                    self.write(link, level + usize::from(index > 0), if index + 1 == links.len() { tail } else { 0 });
                }
            }
            Shape::Group(group) => self.group(group, fits, level, tail),
        }
    }

    fn group(&mut self, group: &Group, fits: bool, level: usize, tail: usize) {
        let Group { open, items, close, ends_lines_with_comma } = group;
        self.push(open);
        if let Some((last, earlier)) = items.split_last() {
            let lead = total(earlier).saturating_add(2 * earlier.len());
            let is_lone_text = earlier.is_empty() && matches!(last.shape, Shape::Text(_));
            let is_flat = fits && (is_lone_text || lead + last.width <= self.style.longest_run);
            let may_open = *close == ')' && (earlier.is_empty() || self.style.opens_after_arguments);
            let opens = last.opening(earlier.is_empty()).is_some_and(|it| self.has_room(lead.saturating_add(it)));
            if is_flat || (may_open && opens) {
                self.push(group.padding());
                for item in earlier {
                    self.write(item, level, 0);
                    self.push(", ");
                }
                self.write(last, level, tail.saturating_add(1));
                self.push(group.padding());
            } else {
                for item in items {
                    self.new_line(level + 1);
                    self.write(item, level + 1, 1);
                    self.push(if *ends_lines_with_comma { "," } else { "" });
                }
                self.new_line(level);
            }
        }
        self.text.push(*close);
    }
}
