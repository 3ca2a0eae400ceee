//! YAML text to values: short-form tags become their long forms, and aliases and merge keys are expanded.

use foldhash::{HashMap, HashSet};
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::{Entry, Kind, ScalarType, Size, Span, Value, pasting_hint, plain_scalar, syntax_error, too_deep};
use crate::template::codes;
use crate::template::finding::Fault;

pub(super) fn parse(text: &str, faults: &mut Vec<Fault>) -> Result<Value, Fault> {
    let parser = Parser::new_from_str(text);
    let mut reader = Reader { text, parser, anchors: HashMap::default(), size: Size::default(), faults };
    let mut root = Value::new(Span::START, Kind::Null);
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(root),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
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
    parser: Parser<'t, StrInput<'t>>,
    anchors: HashMap<usize, Value>,
    size: Size,
    faults: &'t mut Vec<Fault>,
}

impl<'t> Reader<'t> {
    fn next(&mut self) -> Result<(Event<'t>, Span), Fault> {
        match self.parser.next_event() {
            None => Ok((Event::StreamEnd, Span::START)),
            Some(Ok((event, saphyr_parser::Span { start, end }))) => {
                let width = if start.line() == end.line() { end.col().saturating_sub(start.col()) } else { 1 };
                Ok((event, Span::new(start.line(), start.col() + 1, width)))
            }
            Some(Err(error)) => {
                let at = Span::new(error.marker().line(), error.marker().col() + 1, 1);
                if error.info().contains("recursion limit") {
                    return Err(too_deep(at));
                }
                Err(syntax_error(at, format!("malformed YAML: {}", error.info())).hint(pasting_hint(self.text, at)))
            }
        }
    }

    fn value(&mut self, event: Event<'t>, span: Span, depth: usize) -> Result<Value, Fault> {
        self.size.add(0, depth, span)?;
        let (kind, anchor, tag) = match event {
            Event::Alias(anchor) => return self.alias(anchor, span, depth),
            Event::Scalar(text, style, anchor, tag) => (scalar(&text, style, tag.as_deref()), anchor, tag),
            Event::SequenceStart(anchor, tag) => (self.list(depth)?, anchor, tag),
            Event::MappingStart(anchor, tag) => (self.object(depth)?, anchor, tag),
            _ => return Err(syntax_error(span, "malformed YAML: a value is missing")),
        };
        let mut value = Value::new(span, kind);
        if let Some(function) = tag.as_deref().and_then(function_name) {
            value = Value::new(span, Kind::Object(vec![Entry { key: function.into(), key_span: span, value }]));
        }
        if anchor != 0 {
            count_copy(&mut self.size, &value, 0, span)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Value, Fault> {
        let Some(value) = self.anchors.get(&anchor) else {
            return Err(syntax_error(span, "this alias stands inside the value that it names"));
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
            let is_merge = matches!(&event, Event::Scalar(key, ScalarStyle::Plain, ..) if key == "<<");
            let key = match event {
                Event::MappingEnd => break,
                Event::Scalar(key, _, 0, None) => key.into(),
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

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Kind {
    match tag {
        None if style == ScalarStyle::Plain => plain_scalar::resolve(text),
        Some(tag) if tag.is_yaml_core_schema() && matches!(&*tag.suffix, "int" | "float" | "bool" | "null") => {
            plain_scalar::resolve(text)
        }
        _ => Kind::scalar(ScalarType::String, text),
    }
}

fn function_name(tag: &Tag) -> Option<String> {
    match &*tag.suffix {
        _ if tag.handle != "!" => None,
        "" => None,
        name @ ("Ref" | "Condition") => Some(name.to_owned()),
        name => Some(format!("Fn::{name}")),
    }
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
