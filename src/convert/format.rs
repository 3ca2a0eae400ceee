//! Writes a template as JSON or as YAML, for `convert --to json` and `convert --to yaml`.

use std::fmt::Write;

use serde::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

use crate::base::{text, yaml};
use crate::template::{Kind, ScalarType, Value};

pub(super) fn json(root: &Value) -> String {
    let plain = serde_json::to_string_pretty(&Json(root)).expect("the readers give numbers as JSON has them");
    // JSON leaves some characters unescaped that a terminal acts on. They can occur only inside strings, so it is safe
    // to escape them here.
    let mut escaped = String::with_capacity(plain.len() + 1);
    for character in plain.chars() {
        match character {
            _ if character == '\n' || !text::is_control(character) => escaped.push(character),
            _ => _ = write!(escaped, "\\u{:04x}", u32::from(character)),
        }
    }
    escaped + "\n"
}

pub(super) fn yaml(root: &Value) -> String {
    let mut numerals = Vec::new();
    let sections = without_numerals(root, &mut numerals);
    yaml::write::template(sections.as_object().expect("a template is an object"), &numerals)
}

/// Splits the argument of `!GetAtt Id.Attribute` into the id and the attribute, which the long form has as a list.
fn dotted_attribute(value: &Value) -> Option<[&str; 2]> {
    value.argument_of("Fn::GetAtt")?.text()?.split_once('.').map(Into::into)
}

/// Converts a value for the YAML writer. Each number becomes 0, and its original text is appended to `numerals`.
fn without_numerals<'t>(value: &'t Value, numerals: &mut Vec<&'t str>) -> serde_json::Value {
    match &value.kind {
        _ if let Some(parts) = dotted_attribute(value) => serde_json::json!({ "Fn::GetAtt": parts }),
        Kind::Null => serde_json::Value::Null,
        Kind::Scalar(scalar) => match scalar.ty {
            ScalarType::String => (*scalar.text).into(),
            ScalarType::Boolean => scalar.boolean().into(),
            ScalarType::Number => {
                numerals.push(&scalar.text);
                0.into()
            }
        },
        Kind::List(items) => items.iter().map(|item| without_numerals(item, numerals)).collect(),
        Kind::Object(entries) => {
            entries.iter().map(|entry| (&*entry.key, without_numerals(&entry.value, numerals))).collect()
        }
    }
}

/// Serializes a template's value as JSON, with each number written exactly as the template has it.
struct Json<'t>(&'t Value);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.kind {
            _ if let Some(parts) = dotted_attribute(self.0) => serializer.collect_map([("Fn::GetAtt", parts)]),
            Kind::Null => serializer.serialize_unit(),
            Kind::Scalar(scalar) if scalar.ty == ScalarType::String => serializer.serialize_str(&scalar.text),
            Kind::Scalar(scalar) => {
                serde_json::from_str::<&RawValue>(&scalar.text).map_err(ser::Error::custom)?.serialize(serializer)
            }
            Kind::List(items) => serializer.collect_seq(items.iter().map(Json)),
            Kind::Object(entries) => {
                serializer.collect_map(entries.iter().map(|entry| (&*entry.key, Json(&entry.value))))
            }
        }
    }
}
