//! Parses a YAML template into [`Value`]s. Short-form tags such as `!Ref` become their long forms, and aliases and
//! merge keys are expanded.

use foldhash::{HashMap, HashSet};

use super::size::SizeCounter;
use super::syntax::{LineCursor, pasting_hint, syntax_error};
use super::value::{Entry, Kind, Scalar, ScalarType, Value};
use crate::base::yaml::{self, Content, Event, Events, Guarded, Malformed, Meaning, Node};
use crate::template::finding::{Fault, quote};
use crate::template::place::Span;
use crate::template::{codes, limits};

pub(super) fn parse(text: &str, faults: &mut Vec<Fault>) -> Result<Value, Fault> {
    let source = Guarded::new(text).map_err(|error| fault(text, error))?;
    let (text, anchors, size) = (source.text(), HashMap::default(), SizeCounter::default());
    let (events, cursor) = (Events::new(&source), LineCursor::new(text));
    let mut reader = YamlReader { text, events, cursor, anchors, size, has_merged: false, faults };
    let mut root = Value::new(Span::START, Kind::Null);
    loop {
        match reader.next()? {
            (Event::End, _) => return Ok(root),
            (event, span) => match (&root.kind, reader.value(event, span, 0)?) {
                (_, Value { kind: Kind::Null, .. }) => {}
                (Kind::Null, value) => root = value,
                _ => return Err(syntax_error(span, yaml::SECOND_DOCUMENT)),
            },
        }
    }
}

fn fault(text: &str, Malformed { offset, message, hint }: Malformed) -> Fault {
    let at = LineCursor::new(text).character(offset);
    syntax_error(at, message).hint(hint.map(str::to_owned).or_else(|| pasting_hint(text, at)))
}

struct YamlReader<'t> {
    text: &'t str,
    events: Events<'t>,
    /// Lines are counted here because the parser also ends a line at characters such as U+2028, and editors do not.
    cursor: LineCursor<'t>,
    anchors: HashMap<String, Value>,
    size: SizeCounter,
    /// Whether a merge key has been seen. Only the first one gets a warning.
    has_merged: bool,
    faults: &'t mut Vec<Fault>,
}

impl YamlReader<'_> {
    fn next(&mut self) -> Result<(Event, Span), Fault> {
        let (event, bytes) = self.events.read().map_err(|error| fault(self.text, error))?;
        Ok((event, self.cursor.span(bytes)))
    }

    fn value(&mut self, event: Event, span: Span, depth: usize) -> Result<Value, Fault> {
        self.size.add(0, depth, span)?;
        let Node { content, anchor, function } = match event {
            Event::Node(node) => node,
            Event::Alias(anchor) => return self.alias(&anchor, span, depth),
            Event::End => return Err(syntax_error(span, "malformed YAML: a value is missing")),
        };
        let kind = match content {
            Content::Scalar(written, meaning) => scalar(&written, meaning),
            Content::List => self.list(depth)?,
            Content::Object => self.object(depth)?,
        };
        let mut value = Value::new(span, kind);
        if let Some(function) = function {
            value = Value::new(span, Kind::Object(vec![Entry { key: function.into(), key_span: span, value }]));
        }
        if let Some(anchor) = anchor {
            self.size.add_copy(&value, 0, span)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn alias(&mut self, anchor: &str, span: Span, depth: usize) -> Result<Value, Fault> {
        let Some(value) = self.anchors.get(anchor) else {
            let message = format!("no value before this alias has the anchor {}", quote(anchor));
            return Err(syntax_error(span, message).hint(yaml::QUOTE_STAR.to_owned()));
        };
        self.size.add_copy(value, depth, span)?;
        if self.faults.len() < limits::WARNINGS {
            let message = "CloudFormation does not expand YAML aliases; package the template before deploying it";
            self.faults.push(Fault::warning(codes::YAML_ALIAS, span.into(), message));
        }
        Ok(Value::new(span, value.kind.clone()))
    }

    fn list(&mut self, depth: usize) -> Result<Kind, Fault> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::End, _) => return Ok(Kind::List(items)),
                (event, span) => items.push(self.value(event, span, depth + 1)?),
            }
        }
    }

    fn object(&mut self, depth: usize) -> Result<Kind, Fault> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        loop {
            let (event, key_span) = self.next()?;
            let is_merge = matches!(&event, Event::Node(Node { content: Content::Scalar(_, Meaning::Merge), .. }));
            let key = match event {
                Event::End => break,
                Event::Node(Node { content: Content::Scalar(text, meaning), anchor: None, function: None }) => {
                    self.warn_of_key(&text, meaning, key_span);
                    text.into()
                }
                event => match self.value(event, key_span, depth + 1)?.kind {
                    Kind::Scalar(scalar) => scalar.written.unwrap_or(scalar.text),
                    _ => return Err(syntax_error(key_span, yaml::KEY_IS_NO_TEXT)),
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

    /// Warns about a key that YAML reads as a number or a boolean. The key keeps its written text, so that references
    /// to it are not reported as well.
    fn warn_of_key(&mut self, written: &str, meaning: Meaning, at: Span) {
        let kind = match meaning {
            Meaning::Boolean(_) => "boolean",
            Meaning::Number(_) => "number",
            Meaning::Null | Meaning::Text | Meaning::Merge => return,
        };
        if let Kind::Scalar(key) = scalar(written, meaning)
            && self.faults.len() < limits::WARNINGS
        {
            let message =
                format!("YAML reads the key {} as a {kind}, but a mapping's keys must be strings", quote(written));
            let no_string =
                Fault::warning(codes::WRONG_TYPE, at.into(), message).hint(format!("write `\"{written}\"`"));
            self.faults.push(key.change(at.into()).filter(|_| !key.changes_only_case()).unwrap_or(no_string));
        }
    }

    fn merge(&mut self, value: Value, at: Span, merged: &mut Vec<Entry>) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.has_merged, true) {
            let message = "CloudFormation does not expand merge keys; package the template before deploying it";
            self.faults.push(Fault::warning(codes::MERGE_KEY, at.into(), message));
        }
        for source in if let Kind::List(sources) = value.kind { sources } else { vec![value] } {
            let Kind::Object(entries) = source.kind else {
                return Err(syntax_error(at, yaml::MERGES_NO_OBJECT));
            };
            merged.extend(entries);
        }
        Ok(())
    }
}

fn scalar(written: &str, meaning: Meaning) -> Kind {
    let (ty, text) = match meaning {
        Meaning::Null => return Kind::Null,
        Meaning::Text | Meaning::Merge => return Kind::string(written),
        Meaning::Boolean(truth) => (ScalarType::Boolean, truth.to_string()),
        Meaning::Number(decimal) => (ScalarType::Number, decimal),
    };
    Kind::Scalar(Scalar { ty, written: (text != written).then(|| written.into()), text: text.into() })
}
