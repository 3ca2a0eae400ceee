//! Building one schema through the library, and writing schemas briefly.

use cfnforge::ir::Registry;
use cfnforge::{BuildOptions, Emit, Output};
use serde_json::{Value, json};

use crate::common::{Scratch, schema};

pub const THING: &str = "Example::Test::Thing";

pub fn options(emit: &[Emit]) -> BuildOptions {
    let mut options = BuildOptions::default();
    options.emit = emit.to_vec();
    options
}

pub struct Built {
    pub source: Value,
    pub spec: Value,
    pub output: Output,
}

/// Builds [`schema`] with these keywords.
pub fn build(keywords: Value) -> Built {
    Built::of(schema(keywords), &options(&[Emit::Spec, Emit::Report]))
}

/// Builds a schema whose only property is `Subject`.
pub fn subject(node: Value, definitions: Value) -> Built {
    build(json!({ "properties": { "Subject": node }, "definitions": definitions }))
}

impl Built {
    pub fn of(source: Value, options: &BuildOptions) -> Self {
        let output = cfnforge::build(&Registry::new([cfnforge::lower(source.clone()).unwrap()]), options).unwrap();
        Self { spec: serde_json::from_str(output.file("spec.json").unwrap()).unwrap(), source, output }
    }

    pub fn resource(&self) -> &Value {
        &self.spec["ResourceTypes"][self.source["typeName"].as_str().unwrap()]
    }

    /// The entry of `Property`, or of `Type.Property`.
    pub fn entry(&self, path: &str) -> &Value {
        match path.split_once('.') {
            Some((record, field)) => {
                &self.spec["PropertyTypes"][format!("{}.{record}", self.source["typeName"].as_str().unwrap())]["Properties"]
                    [field]
            }
            None => &self.resource()["Properties"][path],
        }
    }

    pub fn ty(&self, path: &str) -> String {
        spelled(self.entry(path))
    }

    /// The short names of the resource's own property types.
    pub fn records(&self) -> Vec<&str> {
        keys(&self.spec["PropertyTypes"]).into_iter().filter_map(|key| Some(key.split_once('.')?.1)).collect()
    }

    /// The pointers of the report's entries with this code.
    pub fn reported(&self, code: &str) -> Vec<&str> {
        self.output.losses().iter().filter(|loss| loss.code == code).map(|loss| loss.pointer.as_str()).collect()
    }

    /// The schema that `lift` gives after `edit` has changed the spec.
    pub fn lifted(&self, edit: impl FnOnce(&mut Value)) -> Value {
        let (scratch, mut spec) = (Scratch::new(), self.spec.clone());
        edit(&mut spec);
        scratch
            .write_json("spec.json", &spec)
            .write("spec.residue.json", self.output.file("spec.residue.json").unwrap());
        let lifted = cfnforge::read_spec(scratch.path("spec.json")).unwrap().lift().unwrap();
        serde_json::from_str(lifted.files().next().unwrap().1).unwrap()
    }
}

/// An entry's type as `String`, `Logging` or `List<Tag>`; empty if there is no entry.
pub fn spelled(entry: &Value) -> String {
    let either = |a: &str, b: &str| entry[a].as_str().or(entry[b].as_str());
    let outer = either("PrimitiveType", "Type").unwrap_or_default();
    either("PrimitiveItemType", "ItemType").map_or(outer.to_owned(), |item| format!("{outer}<{item}>"))
}

pub fn keys(object: &Value) -> Vec<&str> {
    object.as_object().into_iter().flat_map(|object| object.keys()).map(String::as_str).collect()
}

/// A schema with every `required` sorted, since `lift` does not keep their order.
pub fn canonical(mut schema: Value) -> Value {
    fn sort(value: &mut Value) {
        match value {
            Value::Object(object) => object.iter_mut().for_each(|(key, value)| match value {
                Value::Array(names) if key == "required" => names.sort_by_key(Value::to_string),
                other => sort(other),
            }),
            Value::Array(items) => items.iter_mut().for_each(sort),
            _ => {}
        }
    }
    sort(&mut schema);
    schema
}

pub fn string() -> Value {
    json!({ "type": "string" })
}

pub fn integer() -> Value {
    json!({ "type": "integer" })
}

pub fn to(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

pub fn list(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

pub fn map(values: Value) -> Value {
    json!({ "type": "object", "patternProperties": { "^[a-z]+$": values }, "additionalProperties": false })
}

pub fn record(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

pub fn requiring(mut record: Value, names: &[&str]) -> Value {
    record["required"] = names.into();
    record
}

pub fn key_value() -> Value {
    requiring(record(json!({ "Key": string(), "Value": string() })), &["Key", "Value"])
}
