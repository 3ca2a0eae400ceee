//! Writing JSON files.

use serde::Serialize;
use serde_json::ser::{Formatter, PrettyFormatter};
use serde_json::{Map, Serializer, Value};

const INFALLIBLE: &str = "our types have string keys, so they always serialize to valid JSON";

/// Indented by two spaces, with a final newline.
pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect(INFALLIBLE) + "\n"
}

/// On one line, with no newline after it.
pub(crate) fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect(INFALLIBLE)
}

/// The members that a struct or map is written with.
pub(crate) fn object(value: &impl Serialize) -> Map<String, Value> {
    if let Value::Object(members) = serde_json::to_value(value).expect(INFALLIBLE) { members } else { Map::new() }
}

/// Some members of one object or array of an indented document. A large file is written as many of these, each by
/// the thread that has its data at hand, which can then drop that data.
pub(crate) struct Lines {
    /// How many objects and arrays enclose the members.
    depth: usize,
    bytes: Vec<u8>,
    has_members: bool,
}

impl Lines {
    pub fn new(depth: usize) -> Self {
        Self { depth, bytes: Vec::new(), has_members: false }
    }

    /// Starts the next member. An array's have no key.
    pub fn next(&mut self, key: Option<&str>) -> &mut Self {
        if std::mem::replace(&mut self.has_members, true) {
            self.bytes.push(b',');
        }
        self.new_line(self.depth);
        if let Some(key) = key {
            self.compact(&key);
            self.bytes.extend(b": ");
        }
        self
    }

    /// Writes the member's value on its line.
    pub fn compact(&mut self, value: &impl Serialize) {
        serde_json::to_writer(&mut self.bytes, value).expect(INFALLIBLE);
    }

    /// Writes the member's value indented.
    pub fn pretty(&mut self, value: &impl Serialize) {
        let mut formatter = PrettyFormatter::new();
        (0..self.depth).try_for_each(|_| formatter.begin_object(&mut std::io::sink())).expect(INFALLIBLE);
        value.serialize(&mut Serializer::with_formatter(&mut self.bytes, formatter)).expect(INFALLIBLE);
    }

    /// Writes the member's value as the object that has the members of all `parts`.
    pub fn object(&mut self, parts: Vec<Self>) {
        self.enclose(b'{', parts, b'}');
    }

    /// Writes the member's value as the array that has the members of all `parts`.
    pub fn array(&mut self, parts: Vec<Self>) {
        self.enclose(b'[', parts, b']');
    }

    /// The members of a document's top level, with room for `parts` so that the text never has to move.
    pub fn top_level<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let size: usize = parts.into_iter().map(|part| part.bytes.len() + 1).sum();
        let mut bytes = Vec::with_capacity(size + 4096);
        bytes.push(b'{');
        Self { bytes, ..Self::new(1) }
    }

    /// Closes what [`top_level`](Self::top_level) began.
    pub fn into_document(mut self) -> String {
        self.bytes.extend(b"\n}\n");
        String::from_utf8(self.bytes).expect(INFALLIBLE)
    }

    fn enclose(&mut self, open: u8, mut parts: Vec<Self>, close: u8) {
        parts.retain(|part| part.has_members);
        self.bytes.push(open);
        let count = parts.len();
        for (index, part) in parts.into_iter().enumerate() {
            self.bytes.extend_from_slice(&part.bytes);
            if index + 1 < count { self.bytes.push(b',') } else { self.new_line(self.depth) }
        }
        self.bytes.push(close);
    }

    fn new_line(&mut self, depth: usize) {
        self.bytes.push(b'\n');
        self.bytes.resize(self.bytes.len() + 2 * depth, b' ');
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn parts_make_the_same_text_as_the_whole() {
        let part = |key| {
            let mut part = Lines::new(2);
            part.next(Some(key)).pretty(&json!({ "x": [1] }));
            part
        };
        let mut top = Lines::top_level([]);
        top.next(Some("full")).object(vec![part("a\""), Lines::new(2), part("b")]);
        top.next(Some("empty")).array(vec![Lines::new(2)]);
        assert_eq!(
            top.into_document(),
            pretty(&json!({ "full": { "a\"": { "x": [1] }, "b": { "x": [1] } }, "empty": [] }))
        );
    }
}
