//! Expanding `Fn::ForEach`, so that what a loop makes is checked like anything else.

use std::sync::Arc;

use super::{Entry, Kind, ScalarType, Size, Value, drop_duplicates};
use crate::template::finding::Fault;
use crate::template::place::Span;
use crate::template::{codes, limits};

pub(crate) const LOOP_PREFIX: &str = "Fn::ForEach::";

/// Stands for an item that is known only at deployment. A loop over such items runs once, with this as the item.
pub(crate) const UNKNOWN_TEXT: &str = "\u{2047}";

pub(super) fn expand(root: &Value, faults: &mut Vec<Fault>) -> Result<Value, Fault> {
    Expansion { root, bindings: Vec::new(), size: Size::default(), faults }.value(root)
}

struct Expansion<'a> {
    root: &'a Value,
    /// The identifiers of the loops around the value at hand, outermost first, each with its item.
    bindings: Vec<(&'a str, Arc<str>)>,
    size: Size,
    faults: &'a mut Vec<Fault>,
}

impl<'a> Expansion<'a> {
    fn value(&mut self, value: &'a Value) -> Result<Value, Fault> {
        let at = value.place.span;
        self.size.add(0, 0, at)?;
        let kind = match &value.kind {
            Kind::Scalar(scalar) if scalar.ty == ScalarType::String => string(&self.substitute(&scalar.text, at)?),
            Kind::Null | Kind::Scalar(_) => value.kind.clone(),
            Kind::List(items) => Kind::List(items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?),
            Kind::Object(entries) => match value.argument_of("Ref").and_then(|name| self.item(name.text()?)).cloned() {
                Some(item) => self.size.add(item.len(), 0, at).map(|()| string(&item))?,
                None => {
                    let mut expanded = Vec::new();
                    self.entries(entries, &mut expanded)?;
                    drop_duplicates(&mut expanded, self.faults);
                    Kind::Object(expanded)
                }
            },
        };
        let mut value = Value { place: value.place, kind };
        // A loop builds names with `Fn::Sub`, and they must be literals by the time they are looked up.
        if let Some(text) = value.argument_of("Fn::Sub").and_then(Value::text)
            && !self.bindings.is_empty()
            && !text.contains("${")
        {
            value.kind = string(text);
        }
        Ok(value)
    }

    fn entries(&mut self, entries: &'a [Entry], expanded: &mut Vec<Entry>) -> Result<(), Fault> {
        for entry in entries {
            if entry.key.starts_with(LOOP_PREFIX) {
                self.run(entry, expanded)?;
            } else {
                let key = self.substitute(&entry.key, entry.key_span)?.into();
                expanded.push(Entry { key, key_span: entry.key_span, value: self.value(&entry.value)? });
            }
        }
        Ok(())
    }

    fn run(&mut self, entry: &'a Entry, expanded: &mut Vec<Entry>) -> Result<(), Fault> {
        self.size.add(0, 0, entry.key_span)?;
        if let Some([identifier, collection, Value { kind: Kind::Object(body), .. }]) = entry.value.list()
            && let Some(identifier) = identifier.text()
            && (collection.list().is_some() || collection.call().is_some())
        {
            let collection = self.value(collection)?;
            for item in self.items(&collection) {
                self.size.add(0, 0, entry.key_span)?;
                self.bindings.push((identifier, item));
                self.entries(body, expanded)?;
                self.bindings.pop();
            }
        } else {
            let message = "`Fn::ForEach` takes a list of an identifier, a list of items, and an object";
            self.report(Fault::error(codes::INVALID_ARGUMENTS, entry.key_place(), message));
        }
        Ok(())
    }

    fn items(&mut self, collection: &Value) -> Vec<Arc<str>> {
        if let Some(name) = collection.argument_of("Ref").and_then(Value::text)
            && !name.starts_with("AWS::")
            && !name.contains(UNKNOWN_TEXT)
            && self.look_up(["Parameters", name]).is_none()
        {
            let message = format!("{} is not a parameter", crate::template::finding::quote(name));
            self.report(Fault::error(codes::UNKNOWN_REFERENCE, collection.place, message));
        }
        let mapped = collection.argument_of("Fn::FindInMap").and_then(Value::list).and_then(|keys| match keys {
            [map, top, second, ..] => self.look_up(["Mappings", map.text()?, top.text()?, second.text()?]),
            _ => None,
        });
        let text = |item: &Value| item.scalar().map_or_else(|| UNKNOWN_TEXT.into(), |scalar| scalar.text.clone());
        match mapped.unwrap_or(collection).list() {
            Some(items) => items.iter().map(text).collect(),
            None => vec![UNKNOWN_TEXT.into()],
        }
    }

    fn look_up<const N: usize>(&mut self, keys: [&str; N]) -> Option<&'a Value> {
        keys.into_iter().try_fold(self.root, |value, key| {
            // The search is linear, so it counts towards the limit.
            self.size.bytes += value.entries().len();
            value.get(key)
        })
    }

    fn report(&mut self, fault: Fault) {
        if self.faults.len() <= limits::FINDINGS && self.faults.last() != Some(&fault) {
            self.faults.push(fault);
        }
    }

    fn item(&self, identifier: &str) -> Option<&Arc<str>> {
        self.bindings.iter().rev().find(|(name, _)| *name == identifier).map(|(_, item)| item)
    }

    /// Replaces `${Identifier}` by its item, and `&{Identifier}` by the item's letters and digits.
    fn substitute(&mut self, text: &str, at: Span) -> Result<String, Fault> {
        self.size.add(text.len(), 0, at)?;
        let mut result = String::new();
        for piece in text.split_inclusive('}') {
            let variable = piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{'));
            match variable.and_then(|(before, name)| Some((before, self.item(name)?.clone()))) {
                Some((before, item)) if before.ends_with(['$', '&']) => {
                    self.size.add(item.len(), 0, at)?;
                    let keeps_all = before.ends_with('$') || item.contains(UNKNOWN_TEXT);
                    result.push_str(&before[..before.len() - 1]);
                    result.extend(item.chars().filter(|character| keeps_all || character.is_ascii_alphanumeric()));
                }
                _ => result.push_str(piece),
            }
        }
        Ok(result)
    }
}

fn string(text: &str) -> Kind {
    Kind::scalar(ScalarType::String, text)
}
