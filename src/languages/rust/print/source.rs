//! The small pieces of Rust that `codegen` has no builder for: literals, and the arguments of the runtime's macros.

use crate::model::Deprecated;

/// The content of a `#[deprecated]` attribute. `what` is a noun such as "property".
pub(super) fn deprecated(deprecation: Option<Deprecated>, what: &str) -> Option<String> {
    let Deprecated { why, since } = deprecation?;
    let since = since.map(|since| format!("since = \"{since}\", ")).unwrap_or_default();
    Some(format!("deprecated({since}note = \"{}\")", why.reason(what)))
}

/// A string literal on one line and in ASCII, so that `codegen` cannot indent it and no character in it is hidden.
pub(super) fn literal(text: &str) -> String {
    format!("\"{}\"", text.escape_default())
}

pub(super) fn commas(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    Vec::from_iter(items.into_iter().map(Into::<String>::into)).join(", ")
}

/// `{ name: "text", … }` for a macro: on one line if that is short, and otherwise with a line for each entry.
pub(super) fn arguments<'a>(indent: &str, entries: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    const LONGEST_LINE: usize = 80;
    let entries = Vec::from_iter(entries.map(|(name, text)| [name, ": ", &literal(text)].concat()));
    match entries.iter().map(|entry| entry.len() + ", ".len()).sum() {
        0 => "{}".to_owned(),
        1..LONGEST_LINE => format!("{{ {} }}", entries.join(", ")),
        _ => format!("{{\n{indent}    {}\n{indent}}}", entries.join(&format!(",\n{indent}    "))),
    }
}

/// Markdown as the lines of a doc comment, without a final line end.
pub(super) fn doc_comment(markdown: &str) -> String {
    let mut text = String::with_capacity(2 * markdown.len());
    for line in markdown.lines() {
        text.extend([if line.is_empty() { "///" } else { "/// " }, line, "\n"]);
    }
    text.pop();
    text
}
