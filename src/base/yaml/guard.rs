//! Keeps from the parser the few inputs that it does not survive.
//!
//! libyaml-safer 0.3 panics where the text ends inside a block scalar or an escape, and where a comma follows a tag, as
//! in `[!Ref, a]`. Like libyaml, it takes quadratic time over `%TAG` directives.

use std::ops::Range;

use libyaml_safer::ScalarStyle;

use super::malformed::Malformed;

/// Stands for a `!` that must not start a tag. Unicode keeps this code point for use inside programs.
pub(super) const MASK: char = '\u{fdd1}';

/// The text to parse. Every character keeps its line and column.
pub(crate) struct Guarded {
    text: String,
    /// Whether the last line holds something, and has a line break only because one was added.
    is_last_break_added: bool,
}

impl Guarded {
    /// Takes text whose lines end in `\n`. The offset of an error is one in that text.
    pub fn new(text: &str) -> Result<Self, Malformed> {
        let starts_line = |&(offset, _): &(usize, &str)| {
            offset == 0 || text[..offset].ends_with(['\n', '\u{85}', '\u{2028}', '\u{2029}'])
        };
        if let Some((offset, _)) = text.match_indices("%TAG").find(starts_line) {
            return Err(Malformed::new(offset, "a template cannot declare tags with `%TAG`"));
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
        Ok(Self { text: guarded, is_last_break_added: !text.trim_end_matches(' ').ends_with('\n') })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The scalar that the parser found in `bytes`, as it was written.
    pub(super) fn restore(
        &self,
        mut scalar: String,
        style: ScalarStyle,
        bytes: &Range<usize>,
    ) -> Result<String, Malformed> {
        if style == ScalarStyle::Plain && scalar.starts_with(MASK) {
            return Err(Malformed::new(bytes.start, "malformed YAML: a space must follow a tag, before any comma"));
        }
        let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
        if is_block && self.is_last_break_added && bytes.end == self.text.len() && scalar.ends_with('\n') {
            scalar.pop();
        }
        // A mask that only an escape made is the author's own.
        let is_masked = scalar.contains(MASK) && self.text.get(bytes.clone()).is_some_and(|it| it.contains(MASK));
        Ok(if is_masked { scalar.replace(MASK, "!") } else { scalar })
    }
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
