//! Keeps from the parser the few inputs that it does not survive.
//!
//! libyaml-safer 0.3 panics where the text ends inside a block scalar or an escape, and where a comma follows a tag, as
//! in `[!Ref, a]`. Like libyaml, it takes quadratic time over `%TAG` directives.

use std::borrow::Cow;

use crate::template::document::{Cursor, syntax_error};
use crate::template::finding::Fault;

/// Stands for a `!` that must not start a tag. Unicode keeps this code point for use inside programs.
pub(super) const MASK: char = '\u{fdd1}';

/// The text to parse. Every character keeps its line and column.
pub(super) fn guarded(text: &str) -> Result<String, Fault> {
    let starts_line = |&(offset, _): &(usize, &str)| {
        offset == 0 || text[..offset].ends_with(['\n', '\u{85}', '\u{2028}', '\u{2029}'])
    };
    if let Some((offset, _)) = text.match_indices("%TAG").find(starts_line) {
        let at = Cursor::new(text).character(offset);
        return Err(syntax_error(at, "a template cannot declare tags with `%TAG`"));
    }
    let (mut guarded, mut rest) = (String::with_capacity(text.len() + 1), text);
    while let Some(start) = rest.find('!') {
        let end = rest[start..].find([' ', '\t', '\n']).map_or(rest.len(), |length| start + length);
        guarded.push_str(&rest[..start]);
        push_word(&mut guarded, &rest[start..end]);
        rest = &rest[end..];
    }
    guarded.push_str(rest);
    if !guarded.ends_with('\n') {
        guarded.push('\n');
    }
    Ok(guarded)
}

/// A tag ends at a space, so a `!` before a comma in one word starts none, unless the comma is inside `!<…>`.
fn push_word(guarded: &mut String, word: &str) {
    let is_verbatim_tag = word.starts_with("!<") && word.find('>') == Some(word.len() - 1) && !word[1..].contains('!');
    match word.rfind(',') {
        Some(comma) if !is_verbatim_tag => {
            guarded.extend([&word[..comma].replace('!', &MASK.to_string()), &word[comma..]])
        }
        _ => guarded.push_str(word),
    }
}

/// A scalar of the guarded text, as it was written.
pub(super) fn restored(scalar: &str) -> Cow<'_, str> {
    if scalar.contains(MASK) { scalar.replace(MASK, "!").into() } else { scalar.into() }
}
