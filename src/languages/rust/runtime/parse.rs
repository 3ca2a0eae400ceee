//! Reads a template's JSON from any deserializer. A duplicate key is an error here, while `serde_json` would keep the
//! last value.

use std::cell::Cell;
use std::fmt;

use serde::Deserializer;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::template::{CONDITIONS, MAPPINGS, OUTPUTS, PARAMETERS, RESOURCES, RULES};
use super::{Error, ErrorKind, Json, Object};

/// Reads the sections of a template. The error for a duplicate key is also stored in `duplicate`, since a
/// deserializer's error keeps only its text.
pub(super) fn sections<'de, D: Deserializer<'de>>(
    deserializer: D,
    duplicate: &Cell<Option<Error>>,
) -> Result<Object, D::Error> {
    deserializer.deserialize_map(Keys(ValueReader { parent: None, duplicate }))
}

pub(super) fn holds_logical_ids(section: &str) -> bool {
    [PARAMETERS, RULES, MAPPINGS, CONDITIONS, RESOURCES, OUTPUTS].contains(&section)
}

/// Reads one value, and knows the path to it for error messages.
#[derive(Clone, Copy)]
struct ValueReader<'a> {
    parent: Option<(&'a ValueReader<'a>, Step<'a>)>,
    duplicate: &'a Cell<Option<Error>>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl ValueReader<'_> {
    fn child<'a>(&'a self, step: Step<'a>) -> ValueReader<'a> {
        ValueReader { parent: Some((self, step)), duplicate: self.duplicate }
    }

    fn holds_logical_ids(&self) -> bool {
        matches!(self.parent, Some((ValueReader { parent: None, .. }, Step::Key(key))) if holds_logical_ids(key))
    }

    fn locate(&self, error: Error) -> Error {
        match self.parent {
            None => error,
            Some((parent, Step::Key(key))) => parent.locate(error.under(key)),
            Some((parent, Step::Index(index))) => parent.locate(error.under(&index.to_string())),
        }
    }
}

impl<'de> DeserializeSeed<'de> for ValueReader<'_> {
    type Value = Json;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        if self.holds_logical_ids() {
            return deserializer.deserialize_map(Keys(self)).map(Json::Object);
        }
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident($scalar:ty))*) => {$(
        fn $method<E: de::Error>(self, scalar: $scalar) -> Result<Json, E> {
            Ok(scalar.into())
        }
    )*};
}

impl<'de> Visitor<'de> for ValueReader<'_> {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    visit_scalars!(visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_str(&str) visit_string(String));

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Json, E> {
        if number.is_finite() { Ok(number.into()) } else { Err(E::invalid_value(de::Unexpected::Float(number), &self)) }
    }

    fn visit_unit<E: de::Error>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Json, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(self.child(Step::Index(items.len())))? {
            items.push(item);
        }
        Ok(Json::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Json, A::Error> {
        let object = Keys(self).visit_map(map)?;
        // A number arrives like this if any crate in the build turns on serde_json's `arbitrary_precision`.
        if object.len() == 1 && object.contains_key("$serde_json::private::Number") {
            return serde_json::from_value(Json::Object(object)).map_err(de::Error::custom);
        }
        Ok(Json::Object(object))
    }
}

/// Reads a value that must be an object.
struct Keys<'a>(ValueReader<'a>);

impl<'de> Visitor<'de> for Keys<'_> {
    type Value = Object;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.parent.is_none() { "a template" } else { "an object of logical ids" })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object, A::Error> {
        let (Self(place), mut object) = (self, Object::new());
        while let Some(key) = map.next_key::<String>()? {
            let child = place.child(Step::Key(&key));
            if object.contains_key(&key) {
                let noun = if place.holds_logical_ids() { "logical id" } else { "key" };
                let error = child.locate(Error::new(ErrorKind::Syntax, format!("duplicate {noun} {key:?}")));
                place.duplicate.set(Some(error.clone()));
                return Err(de::Error::custom(error));
            }
            let value = map.next_value_seed(child)?;
            object.insert(key, value);
        }
        Ok(object)
    }
}
