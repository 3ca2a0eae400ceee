//! Writes any text as a JavaScript string literal or as the key of a member.

use super::idents;
use crate::languages::source::escaped;

/// A string literal in double quotes, on one line.
pub(super) fn quoted(content: &str) -> String {
    format!("\"{}\"", escaped(content, '"', false, unicode_escape))
}

/// A text as it stands between the backticks of a template literal.
pub(super) fn in_backticks(content: &str, keeps_lines: bool) -> String {
    escaped(content, '`', keeps_lines, unicode_escape).replace("${", "\\${")
}

/// A name as the key of a member, in quotes if it needs them.
pub(super) fn key(name: &str) -> String {
    if idents::is_identifier(name) { name.to_owned() } else { quoted(name) }
}

fn unicode_escape(character: char) -> String {
    format!("\\u{:04x}", u32::from(character))
}
