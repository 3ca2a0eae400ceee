//! Parses JSON within limits. Unlike serde_json's own reader, this refuses a duplicate key, because one of its values
//! would be lost.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::file;
use crate::base::diagnostic::Diagnostic;
use crate::base::tree::{Object, Tree};
use crate::base::{limits, text};

/// How many values a JSON file may hold, and how deeply they may nest.
#[derive(Clone, Copy)]
pub(crate) struct JsonLimit {
    pub values: usize,
    pub levels: usize,
}

/// Parses the content of the file called `name`.
pub(crate) fn parse(name: &str, content: &str) -> Result<Value, Diagnostic> {
    parse_within(name, content, limits::JSON_VALUES)
}

/// Like [`parse`], with a different limit on the number of values.
pub(crate) fn parse_within(name: &str, content: &str, values: usize) -> Result<Value, Diagnostic> {
    parse_tree(name, content, JsonLimit { values, levels: limits::NESTING }).map(Value::from)
}

pub(crate) fn parse_tree<'a>(name: &str, content: &'a str, limit: JsonLimit) -> Result<Tree<'a>, Diagnostic> {
    read(name, content, Strict { count: &Cell::new(0), limit: &limit, depth: 0 })
}

/// Deserializes content into `T`. This checks no limit, so the content must have passed [`parse_tree`] first.
pub(crate) fn typed<T: DeserializeOwned>(name: &str, content: &str) -> Result<T, Diagnostic> {
    read(name, content, PhantomData)
}

fn read<'a, S: DeserializeSeed<'a>>(name: &str, content: &'a str, seed: S) -> Result<S::Value, Diagnostic> {
    let mut deserializer = serde_json::Deserializer::from_str(content);
    deserializer.disable_recursion_limit();
    let parsed = seed.deserialize(&mut deserializer);
    parsed.and_then(|value| deserializer.end().map(|()| value)).map_err(|error| diagnostic(name, content, &error))
}

/// Turns a serde_json error in `content` into a diagnostic, with the column in characters and a hint for common
/// mistakes.
pub(crate) fn diagnostic(name: &str, content: &str, error: &serde_json::Error) -> Diagnostic {
    let full = error.to_string();
    let cause = full.strip_suffix(&format!(" at line {} column {}", error.line(), error.column())).unwrap_or(&full);
    let message = match cause {
        "recursion limit exceeded" => too_deep(limits::NESTING),
        _ if content.trim().is_empty() => "is empty".to_owned(),
        _ if error.is_data() => text::abbreviate(cause, 400).into_owned(),
        _ => format!("malformed JSON: {cause}"),
    };
    let diagnostic = Diagnostic::in_file(name, message);
    let Some(line) = error.line().checked_sub(1).and_then(|index| content.split('\n').nth(index)) else {
        return diagnostic;
    };
    let (before, after) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    let diagnostic = diagnostic.at(error.line(), file::position_after(before).1);
    if error.is_data() {
        return diagnostic.hint(misspelling(cause));
    }
    let hint = match after.chars().next() {
        Some('`') => Some("remove the Markdown fence"),
        Some('<') if content.trim_start().starts_with('<') => Some("this looks like an HTML or XML page"),
        Some('N' | 'I') if after.starts_with("NaN") || after.starts_with("Infinity") => {
            Some("JSON has only finite numbers")
        }
        Some('/' | '#') => Some("JSON has no comments"),
        Some('\'' | '“' | '”' | '‘' | '’') => Some("JSON strings take straight double quotes"),
        Some(space) if text::is_odd_space(space) => Some("this is not an ordinary space; retype it"),
        _ => None,
    };
    diagnostic.hint(hint.map(str::to_owned))
}

/// The approximate size of a value in memory. It is used to limit the JSON that patches and merges create.
#[derive(Debug, Clone, Copy)]
pub(crate) struct JsonSize {
    /// The length of all strings and keys, plus a fixed amount for each value.
    pub bytes: u64,
    /// How deeply objects and arrays nest.
    pub depth: usize,
}

impl JsonSize {
    pub const PER_VALUE: u64 = 32;

    pub fn of(value: &Value) -> Self {
        let container = Self { bytes: Self::PER_VALUE, depth: 1 };
        let hold = |size: Self, key: &str, member: &Value| {
            let member = Self::of(member);
            Self { bytes: size.bytes + key.len() as u64 + member.bytes, depth: size.depth.max(member.depth + 1) }
        };
        match value {
            Value::Object(members) => members.iter().fold(container, |size, (key, member)| hold(size, key, member)),
            Value::Array(items) => items.iter().fold(container, |size, item| hold(size, "", item)),
            scalar => Self { bytes: Self::PER_VALUE + scalar.as_str().map_or(0, str::len) as u64, depth: 0 },
        }
    }
}

/// Suggests a name for serde's "unknown field" or "unknown variant" message, which quotes the unknown name and then the
/// known names.
pub(crate) fn misspelling(message: &str) -> Option<String> {
    let mut quoted = message.strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    text::suggestion(quoted.next()?, quoted)
}

/// Deserializes one value, refusing duplicate keys and anything past the limit.
#[derive(Clone, Copy)]
struct Strict<'a> {
    count: &'a Cell<usize>,
    limit: &'a JsonLimit,
    depth: usize,
}

impl Strict<'_> {
    /// Returns the deserializer for the members of an array or object, or an error if they would nest too deeply.
    fn inside<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == self.limit.levels {
            return Err(E::custom(too_deep(self.depth)));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

fn too_deep(levels: usize) -> String {
    format!("is nested deeper than the limit of {levels} levels")
}

impl<'de> DeserializeSeed<'de> for Strict<'_> {
    type Value = Tree<'de>;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Tree<'de>, D::Error> {
        if self.count.replace(self.count.get() + 1) == self.limit.values {
            let limit = text::thousands(self.limit.values);
            return Err(de::Error::custom(format!("holds more than the limit of {limit} values")));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Strict<'_> {
    type Value = Tree<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Tree<'de>, E> {
        Ok(Tree::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Tree<'de>, E> {
        Ok(Tree::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Tree<'de>, E> {
        Ok(Tree::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Tree<'de>, E> {
        Ok(Tree::Number(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Tree<'de>, E> {
        Ok(serde_json::Number::from_f64(value).map_or(Tree::Null, Tree::Number))
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<Tree<'de>, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Tree<'de>, E> {
        Ok(Tree::String(value.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Tree<'de>, A::Error> {
        let inside = self.inside()?;
        std::iter::from_fn(|| access.next_element_seed(inside).transpose()).collect::<Result<_, _>>().map(Tree::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Tree<'de>, A::Error> {
        let (inside, mut object) = (self.inside()?, Object::default());
        while let Some(Tree::String(key)) = access.next_key_seed(Strict { count: &Cell::new(0), ..self })? {
            if object.get_mut(&key).is_some() {
                return Err(de::Error::custom(format!("duplicate key `{key}`")));
            }
            object.push(key, access.next_value_seed(inside)?);
        }
        Ok(Tree::Object(object))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_duplicate_key_is_found_in_an_object_of_any_size() {
        for repeated in [0, 23, 24, 39] {
            let members: Vec<String> = (0..40).chain([repeated]).map(|key| format!("\"k{key}\": 0")).collect();
            let error = super::parse("a.json", &format!("{{{}}}", members.join(","))).unwrap_err();
            assert_eq!(error.message, format!("duplicate key `k{repeated}`"));
        }
    }
}
