//! Reads YAML as a stream of events, in which each scalar has its type and each short tag its long form.
//!
//! The parser is a port of libyaml, which reads YAML 1.1 as loosely as CloudFormation does. Parsers of YAML 1.2 refuse
//! what real templates hold, such as a closing bracket at its key's column, or `[-, a]`.

use std::ops::Range;

use libyaml_safer::{Encoding, EventData, Parser, ScalarStyle};

use super::guard::Guarded;
use super::malformed::{self, Malformed};
use super::plain_scalar::{self, Meaning};
use super::short_tag;

pub(crate) enum Event {
    Node(Node),
    /// A use of the anchor with this name.
    Alias(String),
    /// The end of a list, of an object or of the text.
    End,
}

/// A scalar, or the start of a list or an object.
pub(crate) struct Node {
    pub content: Content,
    pub anchor: Option<String>,
    /// The function that the node's short tag stands for, such as `Fn::Sub` for `!Sub`.
    pub function: Option<String>,
}

pub(crate) enum Content {
    /// A scalar's text without its quotes, and the value that YAML reads from it.
    Scalar(String, Meaning),
    /// The start of a list. The next events are its items.
    List,
    /// The start of an object. The next events are its keys and values, in turn.
    Object,
}

pub(crate) struct Events<'t> {
    source: &'t Guarded,
    parser: Parser<&'t [u8]>,
}

impl<'t> Events<'t> {
    pub fn new(source: &'t Guarded) -> Self {
        let mut parser = Parser::new();
        parser.set_encoding(Encoding::Utf8);
        parser.set_input(source.text().as_bytes());
        Self { source, parser }
    }

    /// Returns the next event and its byte range in the guarded text. Boundaries between documents are skipped, so a
    /// second document shows as a second top-level value.
    pub fn read(&mut self) -> Result<(Event, Range<usize>), Malformed> {
        loop {
            let event = self.parser.parse().map_err(|error| malformed::explain(self.source.text(), &error))?;
            let bytes = event.start_mark.index as usize..event.end_mark.index as usize;
            let (content, anchor, tag) = match event.data {
                EventData::StreamStart { .. } | EventData::DocumentStart { .. } | EventData::DocumentEnd { .. } => {
                    continue;
                }
                EventData::SequenceEnd | EventData::MappingEnd | EventData::StreamEnd => {
                    return Ok((Event::End, bytes));
                }
                EventData::Alias { anchor } => return Ok((Event::Alias(anchor), bytes)),
                EventData::SequenceStart { anchor, tag, .. } => (Content::List, anchor, tag),
                EventData::MappingStart { anchor, tag, .. } => (Content::Object, anchor, tag),
                EventData::Scalar { value, style, anchor, tag, .. } => {
                    let text = self.source.restore(value, style, &bytes)?;
                    let meaning = meaning(&text, style, tag.as_deref());
                    (Content::Scalar(text, meaning), anchor, tag)
                }
            };
            let name = tag.as_deref().and_then(|tag| tag.strip_prefix('!')).filter(|name| !name.is_empty());
            return Ok((Event::Node(Node { content, anchor, function: name.map(short_tag::long_form) }), bytes));
        }
    }
}

fn meaning(text: &str, style: ScalarStyle, tag: Option<&str>) -> Meaning {
    match tag.map(|tag| tag.strip_prefix("tag:yaml.org,2002:")) {
        None if style == ScalarStyle::Plain => plain_scalar::resolve(text),
        Some(Some("int" | "float" | "bool" | "null")) => plain_scalar::resolve(text),
        _ => Meaning::Text,
    }
}
