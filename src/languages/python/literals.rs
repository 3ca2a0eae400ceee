//! Writes any text as a Python string literal or as a docstring.

use crate::languages::source::escaped;

/// A string literal in double quotes, on one line.
pub(super) fn quoted(content: &str) -> String {
    format!("\"{}\"", escaped(content, '"', false, unicode_escape))
}

/// Writes a docstring, unless `doc` is empty. `doc` has no control character other than a line break.
pub(super) fn docstring(out: &mut String, indent: &str, doc: &str) {
    if doc.is_empty() {
        return;
    }
    // A raw string shows a pattern in the source as the schema has it, but cannot hold the closing quotes.
    let (prefix, doc) = match doc.contains("\"\"\"") || doc.ends_with(['"', '\\']) {
        true => ("", &*escaped(doc, '"', true, unicode_escape)),
        false => (if doc.contains('\\') { "r" } else { "" }, doc),
    };
    let mut lines = doc.split('\n');
    out.extend([indent, prefix, "\"\"\"", lines.next().unwrap_or_default()]);
    for line in lines {
        out.extend(["\n", if line.is_empty() { "" } else { indent }, line]);
    }
    if doc.contains('\n') {
        out.extend(["\n", indent]);
    }
    out.push_str("\"\"\"\n");
}

pub(super) fn unicode_escape(character: char) -> String {
    match u32::from(character) {
        code @ ..=0xFFFF => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}
