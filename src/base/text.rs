//! Phrases that many messages share, and escaping that makes users' text safe to print in a terminal or in Markdown.

use std::borrow::{Borrow, Cow};

/// The known name that `word` most likely misspells.
pub(crate) fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody misspells a name this long.
    const LONGEST_NAME: usize = 256;
    if word.len() > LONGEST_NAME {
        return None;
    }
    let word = word.to_lowercase();
    let tolerance = (word.chars().count() / 3).clamp(1, 4);
    known
        .into_iter()
        .filter(|name| name.len().abs_diff(word.len()) <= tolerance)
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

/// Returns the hint "did you mean `X`?", if a known name is near enough to `word`.
pub(crate) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(word, known).map(did_you_mean)
}

pub(crate) fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}

/// Formats a number with its noun, as in "1 type" or "1,665 types". The noun's plural must end in a plain `s`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// Formats a number with commas between groups of three digits.
pub(crate) fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// Joins items as a sentence does: "a", "a or b", "a, b or c".
pub(crate) fn series(items: &[impl Borrow<str>], conjunction: &str) -> String {
    match items.split_last() {
        Some((last, before @ [_, ..])) => format!("{} {conjunction} {}", before.join(", "), last.borrow()),
        _ => items.concat(),
    }
}

/// Shortens a list for [`series`]. If there are more than `most` items, the first `shown` are kept, and `rest` turns
/// the number of the others into a last item such as "3 more".
pub(crate) fn abridged(
    items: impl IntoIterator<Item = String>,
    (most, shown): (usize, usize),
    rest: impl FnOnce(usize) -> String,
) -> Vec<String> {
    let mut items = items.into_iter();
    let mut kept: Vec<String> = items.by_ref().take(most).collect();
    if let further @ 1.. = items.count() {
        kept.truncate(shown);
        kept.push(rest(most - shown + further));
    }
    kept
}

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub(crate) fn abbreviate(text: &str, limit: usize) -> Cow<'_, str> {
    match (text.len() > limit).then(|| text.char_indices().nth(limit)).flatten() {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Abbreviates users' text and puts it between backticks. Backticks inside the text are escaped, so a renderer can tell
/// it from the message around it.
pub(crate) fn quoted(text: &str) -> String {
    ["`", &abbreviate(text, 200).replace('`', "\\u{60}"), "`"].concat()
}

/// Whether a character moves the cursor, starts an escape sequence or reorders the text around it.
pub(crate) fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether a character looks like a space but is not whitespace in JSON or YAML, such as a no-break space.
pub(crate) fn is_odd_space(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii()
}

/// Escapes control characters and line breaks, so that a terminal displays the text and does not act on it.
pub(crate) fn terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_control(character) { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    shown.into()
}

/// Escapes text so that Markdown displays it unchanged and on one line, even inside a table cell.
pub(crate) fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in terminal(text).chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' | '@' => {
                escaped.push('\\');
                escaped.push(character);
            }
            _ => escaped.push(character),
        }
    }
    // GitHub would turn a bare web address into a link.
    escaped.replace("://", r"\:\/\/").replace("www.", r"www\.")
}

/// Users' text as inline code in Markdown.
pub(crate) fn code_span(content: &str) -> String {
    // A backtick would end a code span, and some tools treat `<` as HTML even inside one.
    if content.is_empty() || content.contains(['`', '<']) {
        return format!("<code>{}</code>", markdown(content));
    }
    format!("`{}`", terminal(content))
}

/// Like [`markdown`], for a message. A name in backticks stays inline code if it has only harmless characters.
pub(crate) fn markdown_message(message: &str) -> String {
    let parts: Vec<&str> = message.split('`').collect();
    let is_plain = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "/#$*._:-".contains(c));
    let render = |(index, part): (usize, &&str)| match index % 2 {
        0 => markdown(part),
        _ if index + 1 == parts.len() => markdown(&format!("`{part}")),
        _ if is_plain(part) => format!("`{part}`"),
        _ => markdown(&format!("`{part}`")),
    };
    parts.iter().enumerate().map(render).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_near_misses() {
        let known = ["DelaySeconds", "QueueName"];
        assert_eq!(closest("delaysecond", known), Some("DelaySeconds"));
        assert_eq!(closest("Colour", known), None);
    }

    #[test]
    fn lists_in_words() {
        let listed =
            |names: &str| series(&abridged(names.chars().map(String::from), (3, 2), |n| format!("{n} more")), "or");
        assert_eq!(["", "a", "ab", "abc", "abcd"].map(listed), ["", "a", "a or b", "a, b or c", "a, b or 2 more"]);
    }

    #[test]
    fn groups_digits() {
        assert_eq!(count(1_002_003, "type"), "1,002,003 types");
        assert_eq!(count(1, "type"), "1 type");
    }

    #[test]
    fn escapes_stay_text() {
        assert_eq!(terminal("a\u{1b}[2J\nb"), "a\\u{1b}[2J\\nb");
        assert_eq!(markdown_message("`a/b` or `<i>` `x"), "`a/b` or \\`&lt;i&gt;\\` \\`x");
        assert_eq!(markdown("<b>[x](y)|"), "&lt;b&gt;\\[x\\](y)\\|");
    }
}
