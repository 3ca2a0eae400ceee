//! Writes text and numbers as Rust literals.

use crate::base::text;
use crate::languages::source::{escaped, has_lines};

/// The most `#` signs around a raw string. A text that needs more is easier to read with escapes.
const MOST_HASHES: usize = 3;

/// A string literal for any text. A text of several lines keeps its line breaks.
pub(super) fn string(content: &str) -> String {
    let has_lines = has_lines(content);
    let stays = |character: char| !text::is_control(character) || (has_lines && matches!(character, '\n' | '\t'));
    if content.contains(['"', '\\']) && content.chars().all(stays) {
        let mut fences = (0..=MOST_HASHES).map(|count| "#".repeat(count));
        if let Some(fence) = fences.find(|fence| !content.contains(&format!("\"{fence}"))) {
            return format!("r{fence}\"{content}\"{fence}");
        }
    }
    format!("\"{}\"", escaped(content, '"', has_lines, |control| control.escape_default().to_string()))
}

/// An integer literal. A large one gets a suffix, because inside `json!` the compiler would take it for an `i32`.
pub(super) fn integer(number: i64) -> String {
    if i32::try_from(number).is_ok() { number.to_string() } else { format!("{number}_i64") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_its_literal() {
        assert_eq!(string("a\"#b"), "r##\"a\"#b\"##");
        assert_eq!(string("\"### \r\u{202e}\n"), r#""\"XXX \r\u{202e}\n""#.replace('X', "#"));
        assert_eq!(string("one\n\ttwo\\\n"), "r\"one\n\ttwo\\\n\"");
    }
}
