//! The parser's errors, with what their author most likely meant.

use libyaml_safer::{Error, Mark};

use crate::template::document::{Cursor, pasting_hint, syntax_error};
use crate::template::finding::{Fault, quote};

pub(super) const QUOTE_STAR: &str = "quote a value that starts with `*`";

pub(super) fn fault(text: &str, error: &Error) -> Fault {
    let offset = |mark: Mark| text.floor_char_boundary(mark.index as usize);
    let Some(problem) = error.problem_mark().map(offset) else { return unprintable(text) };
    let opening = error.context_mark().map_or(problem, offset);
    let context = error.context().unwrap_or_default();
    // The parser notices these only past the line that has the mistake.
    let is_unfinished = problem == text.len() || context.ends_with("simple key");
    let is_alias = context.ends_with("an alias");
    let at = Cursor::new(text).character(if is_unfinished || is_alias { opening.min(text.len() - 1) } else { problem });

    let mut message = format!("malformed YAML: {} {context}", error.problem()).trim_end().to_owned();
    let opening_line = Cursor::new(text).character(opening).line;
    if opening_line < at.line {
        message = format!("{message} that starts on line {opening_line}");
    }
    let (before, after) = text.split_at(problem);
    match (last_word(before).strip_prefix('!'), after.chars().next()) {
        _ if is_alias => syntax_error(at, format!("`*` starts a YAML alias; {QUOTE_STAR}")),
        (Some(outer), Some('!')) if before.ends_with(char::is_whitespace) => {
            let long_form = quote(&format!("{}:", super::function_name(outer)));
            syntax_error(at, format!("a value takes only one tag; write the outer function as the key {long_form}"))
        }
        (_, Some('\t')) => syntax_error(at, message).hint("YAML is indented with spaces, and this is a tab".to_owned()),
        _ => syntax_error(at, message).hint(pasting_hint(text, at)),
    }
}

fn last_word(text: &str) -> &str {
    text.trim_end().rsplit([' ', '\t', '\n', '[', '{', ',']).next().unwrap_or_default()
}

/// The one error for which the parser gives no place.
fn unprintable(text: &str) -> Fault {
    let is_refused = |character: char| match character {
        '\t' | '\n' | '\r' | '\u{85}' => false,
        _ => character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
    };
    let (offset, character) = text.char_indices().find(|&(_, character)| is_refused(character)).unwrap_or_default();
    let message = format!("malformed YAML: the character U+{:04X} is not allowed", u32::from(character));
    syntax_error(Cursor::new(text).character(offset), message)
}
