//! Text and numbers as Rust literals.

use crate::base::text;

/// The most `#` around a raw string that anybody can count.
const MOST_HASHES: usize = 3;

/// Any text, with its lines kept as lines.
pub(super) fn string(content: &str) -> String {
    let has_lines = content.trim_end_matches('\n').contains('\n');
    let stays = |character: char| !text::is_control(character) || (has_lines && matches!(character, '\n' | '\t'));
    if content.contains(['"', '\\']) && content.chars().all(stays) {
        let mut fences = (0..=MOST_HASHES).map(|count| "#".repeat(count));
        if let Some(fence) = fences.find(|fence| !content.contains(&format!("\"{fence}"))) {
            return format!("r{fence}\"{content}\"{fence}");
        }
    }
    let mut literal = String::from('"');
    for character in content.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            _ if stays(character) => literal.push(character),
            _ => literal.extend(character.escape_default()),
        }
    }
    literal + "\""
}

/// The compiler would take a literal in `json!` for an `i32`.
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
