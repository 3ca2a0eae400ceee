//! JSON Schema as typed values: the part of draft 7, and of editors' extensions to it, that this output uses.

use std::collections::BTreeMap;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Number, Value};

use super::names::DefinitionName;
use crate::ir::{Bound, JsonType};

/// A schema is a list of keywords, which are written in this order. No keyword may occur twice.
#[derive(Clone, Default, Hash)]
pub(super) struct Schema(pub Vec<Keyword>);

/// One keyword with its value. A variant without a comment is named after its keyword.
#[derive(Clone, Hash)]
pub(super) enum Keyword {
    /// `$ref`, to one of the file's definitions.
    Reference(DefinitionName),
    Type(JsonType),
    Description(String),
    MarkdownDescription(String),
    DoNotSuggest,
    Enum(Vec<Value>),
    Examples(Vec<Value>),
    Pattern(String),
    /// A keyword whose value is a number, such as `maxLength`.
    Bound(Bound, Number),
    Items(Schema),
    /// `items` with one schema for each position in the list.
    ItemsByPosition(Vec<Schema>),
    UniqueItems,
    Properties(BTreeMap<String, Schema>),
    PatternProperties(BTreeMap<String, Schema>),
    AdditionalProperties(Schema),
    /// `additionalProperties` with a boolean.
    AllowsOtherKeys(bool),
    Required(Vec<String>),
    AllOf(Vec<Schema>),
    AnyOf(Vec<Schema>),
    If(Schema),
    Then(Schema),
    Else(Schema),
    /// All the keywords of a JSON object. The small parts that every build has are easier to read as `json!`.
    Json(Value),
}

impl<const N: usize> From<[Keyword; N]> for Schema {
    fn from(keywords: [Keyword; N]) -> Self {
        Self(keywords.into())
    }
}

impl From<Value> for Schema {
    fn from(object: Value) -> Self {
        [Keyword::Json(object)].into()
    }
}

/// The schema that only refers to a definition.
pub(super) fn reference(name: impl Into<DefinitionName>) -> Schema {
    [Keyword::Reference(name.into())].into()
}

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for keyword in &self.0 {
            match keyword {
                Keyword::Reference(name) => map.serialize_entry("$ref", &["#/$defs/", name.as_str()].concat()),
                Keyword::Type(json_type) => map.serialize_entry("type", json_type),
                Keyword::Description(text) => map.serialize_entry("description", text),
                Keyword::MarkdownDescription(text) => map.serialize_entry("markdownDescription", text),
                Keyword::DoNotSuggest => map.serialize_entry("doNotSuggest", &true),
                Keyword::Enum(values) => map.serialize_entry("enum", values),
                Keyword::Examples(values) => map.serialize_entry("examples", values),
                Keyword::Pattern(pattern) => map.serialize_entry("pattern", pattern),
                Keyword::Bound(bound, limit) => map.serialize_entry(bound, limit),
                Keyword::Items(item) => map.serialize_entry("items", item),
                Keyword::ItemsByPosition(items) => map.serialize_entry("items", items),
                Keyword::UniqueItems => map.serialize_entry("uniqueItems", &true),
                Keyword::Properties(by_name) => map.serialize_entry("properties", by_name),
                Keyword::PatternProperties(by_pattern) => map.serialize_entry("patternProperties", by_pattern),
                Keyword::AdditionalProperties(value) => map.serialize_entry("additionalProperties", value),
                Keyword::AllowsOtherKeys(allowed) => map.serialize_entry("additionalProperties", allowed),
                Keyword::Required(keys) => map.serialize_entry("required", keys),
                Keyword::AllOf(branches) => map.serialize_entry("allOf", branches),
                Keyword::AnyOf(branches) => map.serialize_entry("anyOf", branches),
                Keyword::If(condition) => map.serialize_entry("if", condition),
                Keyword::Then(branch) => map.serialize_entry("then", branch),
                Keyword::Else(branch) => map.serialize_entry("else", branch),
                Keyword::Json(object) => object
                    .as_object()
                    .into_iter()
                    .flatten()
                    .try_for_each(|(key, value)| map.serialize_entry(key, value)),
            }?;
        }
        map.end()
    }
}
