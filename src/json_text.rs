//! Writing JSON files.

use serde::Serialize;

/// Indented by two spaces, with a final newline.
pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our types have string keys and cannot fail to serialize") + "\n"
}

/// On one line, with no newline after it.
pub(crate) fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types have string keys and cannot fail to serialize")
}
