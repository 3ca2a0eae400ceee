//! YAML text to values: short-form tags become their long forms, and aliases and merge keys are expanded.
//!
//! The parser is a port of libyaml, which reads YAML 1.1 as loosely as CloudFormation does. Parsers of YAML 1.2 refuse
//! what real templates hold, such as a closing bracket at its key's column, or `[-, a]`.

mod guard;
mod malformed;

use foldhash::{HashMap, HashSet};
use libyaml_safer::{Encoding, EventData as Event, Parser, ScalarStyle};

use super::{Cursor, Entry, Kind, ScalarType, Size, Span, Value, plain_scalar, syntax_error};
use crate::template::codes;
use crate::template::finding::{Fault, quote};

pub(super) fn parse(text: &str, faults: &mut Vec<Fault>) -> Result<Value, Fault> {
    let text = &guard::guarded(text)?;
    let mut parser = Parser::new();
    parser.set_encoding(Encoding::Utf8);
    parser.set_input(text.as_bytes());
    let (anchors, size) = Default::default();
    let mut reader = Reader { text, parser, cursor: Cursor::new(text), anchors, size, faults };
    let mut root = Value::new(Span::START, Kind::Null);
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(root),
            (Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => {}
            (event, span) => match (&root.kind, reader.value(event, span, 0)?) {
                (_, Value { kind: Kind::Null, .. }) => {}
                (Kind::Null, value) => root = value,
                _ => return Err(syntax_error(span, "a second YAML document starts here, and a template is only one")),
            },
        }
    }
}

struct Reader<'t> {
    text: &'t str,
    parser: Parser<&'t [u8]>,
    /// The parser's own lines also end at characters such as U+2028, where an editor's do not.
    cursor: Cursor<'t>,
    anchors: HashMap<String, Value>,
    size: Size,
    faults: &'t mut Vec<Fault>,
}

impl Reader<'_> {
    fn next(&mut self) -> Result<(Event, Span), Fault> {
        let event = self.parser.parse().map_err(|error| malformed::fault(self.text, &error))?;
        let span = self.cursor.span(event.start_mark.index as usize..event.end_mark.index as usize);
        match &event.data {
            Event::Scalar { value, style: ScalarStyle::Plain, .. } if value.starts_with(guard::MASK) => {
                Err(syntax_error(span, "malformed YAML: a space must follow a tag, before any comma"))
            }
            _ => Ok((event.data, span)),
        }
    }

    fn value(&mut self, event: Event, span: Span, depth: usize) -> Result<Value, Fault> {
        self.size.add(0, depth, span)?;
        let (kind, anchor, tag) = match event {
            Event::Alias { anchor } => return self.alias(&anchor, span, depth),
            Event::Scalar { value, style, anchor, tag, .. } => {
                (scalar(&guard::restored(&value), style, tag.as_deref()), anchor, tag)
            }
            Event::SequenceStart { anchor, tag, .. } => (self.list(depth)?, anchor, tag),
            Event::MappingStart { anchor, tag, .. } => (self.object(depth)?, anchor, tag),
            _ => return Err(syntax_error(span, "malformed YAML: a value is missing")),
        };
        let mut value = Value::new(span, kind);
        if let Some(name) = tag.as_deref().and_then(|tag| tag.strip_prefix('!')).filter(|name| !name.is_empty()) {
            let call = Entry { key: function_name(name).into(), key_span: span, value };
            value = Value::new(span, Kind::Object(vec![call]));
        }
        if let Some(anchor) = anchor {
            count_copy(&mut self.size, &value, 0, span)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn alias(&mut self, anchor: &str, span: Span, depth: usize) -> Result<Value, Fault> {
        let Some(value) = self.anchors.get(anchor) else {
            let message = format!("no value before this alias has the anchor {}", quote(anchor));
            return Err(syntax_error(span, message).hint(malformed::QUOTE_STAR.to_owned()));
        };
        count_copy(&mut self.size, value, depth, span)?;
        Ok(Value::new(span, value.kind.clone()))
    }

    fn list(&mut self, depth: usize) -> Result<Kind, Fault> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Kind::List(items)),
                (event, span) => items.push(self.value(event, span, depth + 1)?),
            }
        }
    }

    fn object(&mut self, depth: usize) -> Result<Kind, Fault> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        loop {
            let (event, key_span) = self.next()?;
            let is_merge = matches!(&event, Event::Scalar { value, style: ScalarStyle::Plain, .. } if value == "<<");
            let key = match event {
                Event::MappingEnd => break,
                Event::Scalar { value, anchor: None, tag: None, .. } => guard::restored(&value).into(),
                event => match self.value(event, key_span, depth + 1)?.kind {
                    Kind::Scalar(scalar) => scalar.written.unwrap_or(scalar.text),
                    _ => return Err(syntax_error(key_span, "a key must be text; quote a value that starts with `{`")),
                },
            };
            let (event, span) = self.next()?;
            let value = self.value(event, span, depth + 1)?;
            if is_merge {
                self.merge(value, key_span, &mut merged)?;
            } else {
                entries.push(Entry { key, key_span, value });
            }
        }
        if !merged.is_empty() {
            let mut keys: HashSet<_> = entries.iter().map(|entry| entry.key.clone()).collect();
            entries.extend(merged.into_iter().filter(|entry| keys.insert(entry.key.clone())));
        }
        Ok(Kind::Object(entries))
    }

    fn merge(&mut self, value: Value, at: Span, merged: &mut Vec<Entry>) -> Result<(), Fault> {
        if self.faults.is_empty() {
            let message = "CloudFormation does not expand merge keys; package the template before deploying it";
            self.faults.push(Fault::warning(codes::MERGE_KEY, at.into(), message));
        }
        for source in if let Kind::List(sources) = value.kind { sources } else { vec![value] } {
            let Kind::Object(entries) = source.kind else {
                return Err(syntax_error(at, "`<<` takes an object or a list of objects"));
            };
            merged.extend(entries);
        }
        Ok(())
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&str>) -> Kind {
    match tag.map(|tag| tag.strip_prefix("tag:yaml.org,2002:")) {
        None if style == ScalarStyle::Plain => plain_scalar::resolve(text),
        Some(Some("int" | "float" | "bool" | "null")) => plain_scalar::resolve(text),
        _ => Kind::scalar(ScalarType::String, text),
    }
}

/// The long form of a tag, given without its `!`.
fn function_name(tag: &str) -> String {
    if matches!(tag, "Ref" | "Condition") { tag.to_owned() } else { format!("Fn::{tag}") }
}

/// Counts a copy of `value` before it is made.
fn count_copy(size: &mut Size, value: &Value, depth: usize, at: Span) -> Result<(), Fault> {
    size.add(value.text().map_or(0, str::len), depth, at)?;
    value.list().unwrap_or_default().iter().try_for_each(|item| count_copy(size, item, depth + 1, at))?;
    value.entries().iter().try_for_each(|entry| {
        size.bytes += entry.key.len();
        count_copy(size, &entry.value, depth + 1, at)
    })
}
