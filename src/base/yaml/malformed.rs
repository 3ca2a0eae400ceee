//! Rewords the YAML parser's errors, and adds hints for common mistakes.

use libyaml_safer::{Error, Mark};

use super::short_tag;

pub(crate) const QUOTE_STAR: &str = "quote a value that starts with `*`";
pub(crate) const SECOND_DOCUMENT: &str = "a second YAML document starts here, but a template must be a single document";
pub(crate) const KEY_IS_NO_TEXT: &str = "a key must be text; quote a value that starts with `{`";
pub(crate) const MERGES_NO_OBJECT: &str = "`<<` takes an object or a list of objects";

/// A syntax error in YAML text.
pub(crate) struct Malformed {
    /// The position of the error, in bytes from the start of the text.
    pub offset: usize,
    pub message: String,
    pub hint: Option<&'static str>,
}

impl Malformed {
    pub fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into(), hint: None }
    }
}

pub(super) fn explain(text: &str, error: &Error) -> Malformed {
    let offset = |mark: Mark| text.floor_char_boundary(mark.index as usize);
    let Some(problem) = error.problem_mark().map(offset) else { return unprintable(text) };
    let opening = error.context_mark().map_or(problem, offset);
    let context = error.context().unwrap_or_default();
    // The parser notices an unclosed construct or a missing colon only on a later line, so those are reported where
    // they start.
    let is_unfinished = problem == text.len() || context.ends_with("simple key");
    let is_alias = context.ends_with("an alias");
    let at = if is_unfinished || is_alias { opening.min(text.len() - 1) } else { problem };

    let mut message = format!("malformed YAML: {} {context}", error.problem()).trim_end().to_owned();
    if text.get(opening..at).is_some_and(|between| between.contains('\n')) {
        message = format!("{message} that starts on line {}", text[..opening].split('\n').count());
    }
    let (before, after) = text.split_at(problem);
    match (last_word(before).strip_prefix('!'), after.chars().next()) {
        _ if is_alias => Malformed::new(at, format!("`*` starts a YAML alias; {QUOTE_STAR}")),
        (Some(outer), Some('!')) if before.ends_with(char::is_whitespace) => {
            const LONGEST_NAME: usize = 60;
            let key: String = short_tag::long_form(outer).escape_debug().take(LONGEST_NAME).collect();
            Malformed::new(at, format!("a value takes only one tag; write the outer function as the key `{key}:`"))
        }
        (_, Some('\t')) => {
            Malformed { offset: at, message, hint: Some("YAML is indented with spaces, and this is a tab") }
        }
        _ => Malformed::new(at, message),
    }
}

fn last_word(text: &str) -> &str {
    text.trim_end().rsplit([' ', '\t', '\n', '[', '{', ',']).next().unwrap_or_default()
}

/// Finds the character that YAML forbids. This is the only error for which the parser gives no position.
fn unprintable(text: &str) -> Malformed {
    let is_refused = |character: char| match character {
        '\t' | '\n' | '\r' | '\u{85}' => false,
        _ => character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
    };
    let (offset, character) = text.char_indices().find(|&(_, character)| is_refused(character)).unwrap_or_default();
    let message = format!("malformed YAML: the character U+{:04X} is not allowed", u32::from(character));
    Malformed::new(offset, message)
}
