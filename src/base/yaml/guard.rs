//! Prepares text for the YAML parser, to work around the few inputs that make the parser panic or hang.
//!
//! libyaml-safer 0.3 panics where the text ends inside a block scalar or an escape, and where a comma follows a tag, as
//! in `[!Ref, a]`. Like libyaml, it takes quadratic time over `%TAG` directives.

use std::ops::Range;

use libyaml_safer::ScalarStyle;

use super::malformed::Malformed;

/// Temporarily replaces a `!` that the parser must not take for the start of a tag. Unicode reserves this code point
/// for use inside programs.
pub(super) const MASK: char = '\u{fdd1}';

/// Text that is safe to give to the parser. Every character keeps its original line and column.
pub(crate) struct Guarded {
    text: String,
    /// Whether a line break was appended to a last line that is not blank. A block scalar must not keep that break.
    is_last_break_added: bool,
}

impl Guarded {
    /// Guards text whose line breaks are all `\n`. The offset in an error refers to that original text.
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

    /// Undoes the guard's changes in a scalar that the parser found at `bytes`.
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
        // If the source has no mask here, the author wrote that character as an escape, and it must stay.
        let is_masked =
            scalar.contains(MASK) && self.text.get(bytes.clone()).is_some_and(|source| source.contains(MASK));
        Ok(if is_masked { scalar.replace(MASK, "!") } else { scalar })
    }
}

/// Appends a word that starts with `!`, and masks each `!` that has a comma after it. The parser would panic on such a
/// tag, unless the comma is inside `!<…>`.
fn push_word(guarded: &mut String, word: &str) {
    let is_verbatim_tag = word.starts_with("!<") && word.find('>') == Some(word.len() - 1) && !word[1..].contains('!');
    match word.rfind(',') {
        Some(comma) if !is_verbatim_tag => {
            guarded.extend([&word[..comma].replace('!', &MASK.to_string()), &word[comma..]])
        }
        _ => guarded.push_str(word),
    }
}
