//! Writing JSON files. This uses sonic-rs, since serde_json escapes text byte by byte, which shows in a build's time.

use std::io::{self, Write};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use sonic_rs::Serializer;
use sonic_rs::format::Formatter;

use crate::base::diagnostic::Result;
use crate::base::sink::Sink;

const INFALLIBLE: &str = "our types have string keys, so they always serialize to valid JSON";

/// Indented by two spaces, with a final newline.
pub(crate) fn pretty(value: &impl Serialize) -> String {
    sonic_rs::to_string_pretty(value).expect(INFALLIBLE) + "\n"
}

/// On one line, with no newline after it.
pub(crate) fn compact(value: &impl Serialize) -> String {
    sonic_rs::to_string(value).expect(INFALLIBLE)
}

/// Reads back an optional JSON value. By itself, serde would read a present `null` as `None`.
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// The members that a struct or map is written with.
pub(crate) fn object(value: &impl Serialize) -> Map<String, Value> {
    if let Value::Object(members) = serde_json::to_value(value).expect(INFALLIBLE) { members } else { Map::new() }
}

/// Some members of one object or array of an indented document. A large file is written as many of these, each by
/// the thread that has its data at hand, which can then drop that data.
pub(crate) struct Lines {
    layout: Indented,
    bytes: Vec<u8>,
}

impl Lines {
    pub fn new(depth: usize) -> Self {
        // Room for most types, since growing copies.
        Self { layout: Indented { depth, has_members: false }, bytes: Vec::with_capacity(16 << 10) }
    }

    /// One indented member, for a [`JsonWriter`]'s object.
    pub fn member(key: &str, value: &impl Serialize) -> Self {
        let mut lines = Self::new(2);
        lines.next(Some(key)).pretty(value);
        lines
    }

    /// A copy without spare room, for lines that have to wait.
    pub fn trimmed(&self) -> Self {
        Self { bytes: self.bytes.clone(), ..*self }
    }

    /// Starts the next member. An array's have no key.
    pub fn next(&mut self, key: Option<&str>) -> &mut Self {
        self.layout.next(&mut self.bytes).expect(INFALLIBLE);
        if let Some(key) = key {
            self.compact(&key);
            self.bytes.extend(b": ");
        }
        self
    }

    /// Writes the member's value on its line.
    pub fn compact(&mut self, value: &impl Serialize) {
        sonic_rs::to_writer(&mut self.bytes, value).expect(INFALLIBLE);
    }

    /// Writes the member's value indented.
    pub fn pretty(&mut self, value: &impl Serialize) {
        value.serialize(&mut Serializer::with_formatter(&mut self.bytes, self.layout)).expect(INFALLIBLE);
    }

    /// Writes the member's value as an object, whose members `fill` writes.
    pub fn object(&mut self, fill: impl FnOnce(&mut Self)) {
        self.layout.open(&mut self.bytes, b'{').expect(INFALLIBLE);
        fill(self);
        self.layout.close(&mut self.bytes, b'}').expect(INFALLIBLE);
    }
}

fn new_line<W: Write + ?Sized>(out: &mut W, depth: usize) -> io::Result<()> {
    const START: &[u8] = b"\n                                ";
    let (start, surplus) = (START.len().min(1 + 2 * depth), (1 + 2 * depth).saturating_sub(START.len()));
    out.write_all(&START[..start])?;
    (0..surplus).try_for_each(|_| out.write_all(b" "))
}

/// The layout of the library's pretty formatter, which cannot start at a depth, and indents by one copy for each level.
#[derive(Clone, Copy)]
struct Indented {
    /// How many objects and arrays enclose the members.
    depth: usize,
    has_members: bool,
}

impl Indented {
    fn open<W: Write + ?Sized>(&mut self, out: &mut W, bracket: u8) -> io::Result<()> {
        (self.depth, self.has_members) = (self.depth + 1, false);
        out.write_all(&[bracket])
    }

    fn next<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if std::mem::replace(&mut self.has_members, true) {
            out.write_all(b",")?;
        }
        new_line(out, self.depth)
    }

    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: u8) -> io::Result<()> {
        self.depth -= 1;
        if std::mem::replace(&mut self.has_members, true) {
            new_line(out, self.depth)?;
        }
        out.write_all(&[bracket])
    }
}

impl Formatter for Indented {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b'[')
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b']')
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b'{')
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b'}')
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, _: bool) -> io::Result<()> {
        self.next(out)
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, _: bool) -> io::Result<()> {
        self.next(out)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

/// A file that holds one indented object, whose large members come as [`Lines`] of depth 2 and go straight to a sink.
pub(crate) struct JsonWriter {
    path: &'static str,
    /// What the sink has yet to take.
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
        if self.open.is_none() || !members.layout.has_members {
            return Ok(());
        }
        self.pending.bytes.extend(std::mem::replace(&mut self.pending.layout.has_members, true).then_some(b','));
        sink.append(self.path, &self.pending.bytes)?;
        self.pending.bytes.clear();
        sink.append(self.path, &members.bytes)
    }

    pub fn finish(mut self, sink: &mut dyn Sink) -> Result<()> {
        self.close().bytes.extend(b"\n}\n");
        sink.append(self.path, &self.pending.bytes)
    }

    fn start(mut self, key: &str, [opening, closing]: [u8; 2]) -> Self {
        let Lines { layout, bytes } = self.close().next(Some(key));
        layout.open(bytes, opening).expect(INFALLIBLE);
        Self { open: Some(closing), ..self }
    }

    fn close(&mut self) -> &mut Lines {
        if let Some(bracket) = self.open.take() {
            self.pending.layout.close(&mut self.pending.bytes, bracket).expect(INFALLIBLE);
        }
        &mut self.pending
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn awkward_text_and_numbers_are_written_as_serde_json_writes_them() {
        let characters = ('\0'..='\u{a0}').chain(['\u{2028}', '\u{ffff}', '\u{1f600}']);
        // Each at every place in a vector register.
        let texts = characters.flat_map(|it| (0..70).map(move |before| format!("{}{it}z", "a".repeat(before))));
        let numbers = json!([0.1, -0.0, 1.0, 1e21, 1e-7, 5e-324, f64::MAX, u64::MAX, i64::MIN]);
        let value = json!({ "texts": texts.collect::<Vec<_>>(), "numbers": numbers, "\"": [{}, []] });
        assert_eq!(compact(&value), value.to_string());
        assert_eq!(pretty(&value), format!("{value:#}\n"));
    }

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
