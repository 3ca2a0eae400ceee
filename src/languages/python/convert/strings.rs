//! Writes any text as a string literal or an f-string, in the quotes that Ruff's formatter would choose.

use crate::languages::python::literals::unicode_escape;
use crate::languages::source::{escaped, has_lines};

/// A literal that keeps the line breaks of a text of several lines.
pub(super) fn literal(content: &str) -> String {
    let quotes = Quotes::for_text(content);
    quotes.around(&quotes.escape(content))
}

pub(super) fn on_one_line(content: &str) -> String {
    let quotes = Quotes::for_line(content);
    quotes.around(&quotes.escape(content))
}

/// An f-string. Each field is a text and the code after it, and `last` is the text at the end. The only strings in the
/// code are names, which need no escapes.
pub(super) fn formatted(fields: &[(&str, String)], last: &str) -> String {
    let texts = Vec::from_iter(fields.iter().map(|(before, _)| *before).chain([last]));
    let quotes = Quotes::for_text(&texts.join("_"));
    let escape = |text: &str| quotes.escape(text).replace('{', "{{").replace('}', "}}");
    let mut body = String::new();
    for (before, code) in fields {
        // Before Python 3.12, the code in an f-string cannot use the quotes that are around it.
        let code = if quotes == Quotes::Line('"') { &code.replace('"', "'") } else { code };
        body.extend([&escape(before), "{", code, "}"]);
    }
    format!("f{}", quotes.around(&(body + &escape(last))))
}

#[derive(Clone, Copy, PartialEq)]
enum Quotes {
    Line(char),
    Triple,
}

impl Quotes {
    fn for_text(content: &str) -> Self {
        if has_lines(content) { Self::Triple } else { Self::for_line(content) }
    }

    /// Double quotes, unless single quotes need fewer escapes.
    fn for_line(content: &str) -> Self {
        Self::Line(if content.matches('"').count() > content.matches('\'').count() { '\'' } else { '"' })
    }

    fn escape(self, content: &str) -> String {
        match self {
            Self::Line(quote) => escaped(content, quote, false, control),
            // A backslash is escaped in any case, so passing it as the quote leaves the real quotes to `around`.
            Self::Triple => escaped(content, '\\', true, control),
        }
    }

    fn around(self, body: &str) -> String {
        match self {
            Self::Line(quote) => format!("{quote}{body}{quote}"),
            Self::Triple => {
                // Only three quotes in a row, or quotes at the very end, could close the literal.
                let start = body.trim_end_matches('"');
                let end = r#"\""#.repeat(body.len() - start.len());
                format!("\"\"\"\\\n{}{end}\"\"\"", start.replace(r#"""""#, r#"\"\"\""#))
            }
        }
    }
}

fn control(character: char) -> String {
    match character {
        '\t' => r"\t".to_owned(),
        '\r' => r"\r".to_owned(),
        _ => unicode_escape(character),
    }
}
