//! Writing JSON files.

use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::{Formatter, PrettyFormatter};
use serde_json::value::RawValue;

const INFALLIBLE: &str = "our types have string keys, so they always serialize to valid JSON";

/// Indented by two spaces, with a final newline.
pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect(INFALLIBLE) + "\n"
}

/// On one line, with no newline after it.
pub(crate) fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect(INFALLIBLE)
}

/// A value written ahead of time, to stand `depth` levels deep in a [`pretty`] document. This lets each thread write
/// its part while the data is still in its cache.
pub(crate) fn nested(value: &impl Serialize, depth: usize) -> Box<RawValue> {
    let mut formatter = PrettyFormatter::new();
    let mut bytes = Vec::new();
    (0..depth).try_for_each(|_| formatter.begin_object(&mut std::io::sink())).expect(INFALLIBLE);
    value.serialize(&mut Serializer::with_formatter(&mut bytes, formatter)).expect(INFALLIBLE);
    RawValue::from_string(String::from_utf8(bytes).expect(INFALLIBLE)).expect(INFALLIBLE)
}
