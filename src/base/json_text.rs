//! Writing JSON files, whole or in pieces that several threads make.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::ser::{Formatter, PrettyFormatter};
use serde_json::{Map, Serializer, Value};

use crate::base::diagnostic::Result;
use crate::base::sink::Sink;

const INFALLIBLE: &str = "our types have string keys, so they always serialize to valid JSON";

/// The JSON of a value, indented by two spaces and with a final newline.
pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect(INFALLIBLE) + "\n"
}

/// The JSON of a value on one line, with no newline after it.
pub(crate) fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect(INFALLIBLE)
}

/// Reads back an optional JSON value. By itself, serde would read a present `null` as `None`.
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// The members that a struct or map is written with.
pub(crate) fn object(value: &impl Serialize) -> Map<String, Value> {
    if let Value::Object(members) = serde_json::to_value(value).expect(INFALLIBLE) { members } else { Map::new() }
}

/// Some members of one object or array, as text at a given indentation. A large file is written as many such pieces.
/// The thread that has the data makes the piece, and can then drop the data.
pub(crate) struct Lines {
    /// How many objects and arrays enclose the members.
    depth: usize,
    has_members: bool,
    bytes: Vec<u8>,
}

impl Lines {
    pub fn new(depth: usize) -> Self {
        // This is enough for most types, and saves copying the text as it grows.
        Self { depth, has_members: false, bytes: Vec::with_capacity(16 << 10) }
    }

    /// One indented member, for a [`JsonWriter`]'s object.
    pub fn member(key: &str, value: &impl Serialize) -> Self {
        let mut lines = Self::new(2);
        lines.next(Some(key)).pretty(value);
        lines
    }

    /// A copy without spare capacity, for lines that stay in memory for long.
    pub fn trimmed(&self) -> Self {
        Self { bytes: self.bytes.clone(), ..*self }
    }

    /// Starts the next member. The members of an array have no key.
    pub fn next(&mut self, key: Option<&str>) -> &mut Self {
        self.bytes.extend(std::mem::replace(&mut self.has_members, true).then_some(b','));
        self.new_line();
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
        // The formatter starts at the left margin, and goes one level deeper with each object that it opens.
        let mut formatter = PrettyFormatter::new();
        (0..self.depth).for_each(|_| formatter.begin_object(&mut std::io::sink()).expect(INFALLIBLE));
        value.serialize(&mut Serializer::with_formatter(&mut self.bytes, formatter)).expect(INFALLIBLE);
    }

    /// Writes the member's value as an object, whose members `fill` writes.
    pub fn object(&mut self, fill: impl FnOnce(&mut Self)) {
        self.open(b'{');
        fill(self);
        self.close(b'}');
    }

    fn open(&mut self, bracket: u8) {
        (self.depth, self.has_members) = (self.depth + 1, false);
        self.bytes.push(bracket);
    }

    fn close(&mut self, bracket: u8) {
        self.depth -= 1;
        if std::mem::replace(&mut self.has_members, true) {
            self.new_line();
        }
        self.bytes.push(bracket);
    }

    fn new_line(&mut self) {
        self.bytes.push(b'\n');
        self.bytes.resize(self.bytes.len() + 2 * self.depth, b' ');
    }
}

/// A JSON file that holds one indented object. Its large members arrive as [`Lines`] of depth 2, which go straight to a
/// sink.
pub(crate) struct JsonWriter {
    path: &'static str,
    /// The text that has not yet been given to the sink.
    pending: Lines,
    /// The bracket that closes the member being written.
    open: Option<u8>,
}

impl JsonWriter {
    pub fn new(path: &'static str) -> Self {
        Self { path, pending: Lines { bytes: b"{".into(), ..Lines::new(1) }, open: None }
    }

    pub fn value(mut self, key: &str, value: &impl Serialize) -> Self {
        self.close().next(Some(key)).pretty(value);
        self
    }

    /// Starts an object for [`extend`](Self::extend) to fill.
    pub fn object(self, key: &str) -> Self {
        self.start(key, *b"{}")
    }

    /// Starts an array for [`extend`](Self::extend) to fill.
    pub fn array(self, key: &str) -> Self {
        self.start(key, *b"[]")
    }

    pub fn extend(&mut self, members: &Lines, sink: &mut dyn Sink) -> Result<()> {
        if self.open.is_none() || !members.has_members {
            return Ok(());
        }
        self.pending.bytes.extend(std::mem::replace(&mut self.pending.has_members, true).then_some(b','));
        sink.append(self.path, &self.pending.bytes)?;
        self.pending.bytes.clear();
        sink.append(self.path, &members.bytes)
    }

    pub fn finish(mut self, sink: &mut dyn Sink) -> Result<()> {
        self.close().bytes.extend(b"\n}\n");
        sink.append(self.path, &self.pending.bytes)
    }

    fn start(mut self, key: &str, [opening, closing]: [u8; 2]) -> Self {
        self.close().next(Some(key)).open(opening);
        Self { open: Some(closing), ..self }
    }

    fn close(&mut self) -> &mut Lines {
        if let Some(bracket) = self.open.take() {
            self.pending.close(bracket);
        }
        &mut self.pending
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn members_are_indented_as_serde_json_indents_them_at_any_depth() {
        let value = (0..30).fold(json!([{}, [], 1]), |inner, _| json!({ "a": [[], inner], "b": {} }));
        let mut lines = Lines::new(0);
        lines.object(|members| {
            members.next(Some("empty")).object(|_| {});
            members.next(Some("deep")).pretty(&value);
        });
        assert_eq!(String::from_utf8(lines.bytes).unwrap(), format!("{:#}", json!({ "empty": {}, "deep": value })));
    }
}
