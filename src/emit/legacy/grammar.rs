//! The legacy format as Rust types. They can read everything that published specs contain, but cfnforge writes only
//! records, primitives, and one list or map of either.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ir::view::Update;

pub(crate) const SPEC_FILE: &str = "spec.json";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Spec {
    /// The property types, by `Resource.Name`, or by the name alone for a global type.
    #[serde(default)]
    pub property_types: BTreeMap<String, PropertyType>,
    /// AWS's per-resource files use the singular.
    #[serde(alias = "ResourceType")]
    pub resource_types: BTreeMap<String, ResourceType>,
}

impl Spec {
    /// Drops each key of a spec's JSON whose value the grammar does not know, such as a misspelt primitive.
    pub fn drop_odd_words(json: &mut Value) {
        fn members(json: &mut Value) -> impl Iterator<Item = &mut Value> {
            json.as_object_mut().into_iter().flat_map(|object| object.values_mut())
        }
        let tidy = |entry: &mut Value| {
            let is_known = |key: &String, word: &mut Value| {
                word.is_object() || Property::deserialize(Value::from_iter([(key.clone(), word.clone())])).is_ok()
            };
            entry.as_object_mut().into_iter().for_each(|keys| keys.retain(is_known));
        };
        for entry in members(json).flat_map(members) {
            tidy(entry);
            members(entry).flat_map(members).for_each(tidy);
        }
    }
}

pub(super) type Properties = BTreeMap<String, Property>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct ResourceType {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) additional_properties: bool,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) attributes: BTreeMap<String, SpecType>,
    pub(super) documentation: String,
    pub(super) properties: Properties,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct PropertyType {
    pub(super) documentation: String,
    pub(super) properties: Properties,
    /// What the type stands for if it is not a record. cfnforge writes such an alias, with the two keys below, only to
    /// keep it from an earlier spec.
    #[serde(flatten)]
    pub(super) alias: SpecType,
    pub(super) required: Option<bool>,
    pub(super) update_type: Option<Update>,
}

/// Consumers tell a record from an alias by the key `Properties`, so a record has that key even when it is empty.
impl Serialize for PropertyType {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename_all = "PascalCase")]
        struct WrittenKeys<'a> {
            documentation: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            properties: Option<&'a Properties>,
            #[serde(flatten)]
            alias: Option<&'a SpecType>,
            #[serde(skip_serializing_if = "Option::is_none")]
            required: Option<bool>,
            #[serde(skip_serializing_if = "Option::is_none")]
            update_type: Option<Update>,
        }
        let alias = self.alias();
        let properties = alias.is_none().then_some(&self.properties);
        let Self { documentation, required, update_type, .. } = self;
        WrittenKeys { documentation, properties, alias, required: *required, update_type: *update_type }
            .serialize(serializer)
    }
}

impl PropertyType {
    pub(super) fn alias(&self) -> Option<&SpecType> {
        (self.alias != SpecType::Unstated && self.properties.is_empty()).then_some(&self.alias)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Property {
    pub documentation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicates_allowed: Option<bool>,
    #[serde(flatten)]
    pub ty: SpecType,
    pub required: Option<bool>,
    pub update_type: Option<Update>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Primitive {
    String,
    Boolean,
    Integer,
    Long,
    Double,
    Timestamp,
    // Some of AWS's older specs put a collection's name here.
    #[serde(alias = "Map", alias = "List")]
    Json,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(from = "TypeKeys")]
pub(super) enum SpecType {
    #[default]
    Unstated,
    Primitive(Primitive),
    /// A property type.
    Named(String),
    List(Box<SpecType>),
    Map(Box<SpecType>),
    /// A choice of types. Only the CDK's specs have these.
    Union(Vec<SpecType>),
}

impl SpecType {
    pub const JSON: Self = Self::Primitive(Primitive::Json);

    /// The keys that spell a type, those of the CDK's unions included.
    pub const KEYS: [&str; 10] = [
        "PrimitiveType",
        "Type",
        "PrimitiveItemType",
        "ItemType",
        "PrimitiveTypes",
        "Types",
        "PrimitiveItemTypes",
        "ItemTypes",
        "InclusivePrimitiveItemTypes",
        "InclusiveItemTypes",
    ];

    /// Whether the entry states no type, or is a list or map that states no type for its items.
    pub fn is_incomplete(&self) -> bool {
        match self {
            Self::List(item) | Self::Map(item) => **item == Self::Unstated,
            other => *other == Self::Unstated,
        }
    }

    /// The name of the property type that this type is, or is a list or map of.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::List(item) | Self::Map(item) => item.name(),
            Self::Unstated | Self::Primitive(_) | Self::Union(_) => None,
        }
    }
}

impl std::fmt::Display for SpecType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unstated => f.write_str("no type"),
            Self::Primitive(primitive) => write!(f, "{primitive:?}"),
            Self::Named(name) => f.write_str(name),
            Self::List(item) => write!(f, "List of {item}"),
            Self::Map(item) => write!(f, "Map of {item}"),
            Self::Union(_) => f.write_str("a union"),
        }
    }
}

impl Serialize for SpecType {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut keys = serializer.serialize_map(None)?;
        match self {
            Self::Primitive(primitive) => keys.serialize_entry("PrimitiveType", primitive)?,
            Self::Named(name) => keys.serialize_entry("Type", name)?,
            Self::List(item) | Self::Map(item) => {
                match &**item {
                    Self::Named(name) => keys.serialize_entry("ItemType", name)?,
                    Self::Primitive(primitive) => keys.serialize_entry("PrimitiveItemType", primitive)?,
                    _ => keys.serialize_entry("PrimitiveItemType", &Primitive::Json)?,
                }
                keys.serialize_entry("Type", if matches!(self, Self::List(_)) { "List" } else { "Map" })?;
            }
            Self::Unstated | Self::Union(_) => keys.serialize_entry("PrimitiveType", &Primitive::Json)?,
        }
        keys.end()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct TypeKeys {
    primitive_type: Option<Primitive>,
    r#type: Option<String>,
    primitive_item_type: Option<Primitive>,
    item_type: Option<String>,
    primitive_types: Vec<Primitive>,
    types: Vec<String>,
    #[serde(alias = "InclusivePrimitiveItemTypes")]
    primitive_item_types: Vec<Primitive>,
    #[serde(alias = "InclusiveItemTypes")]
    item_types: Vec<String>,
}

impl From<TypeKeys> for SpecType {
    fn from(keys: TypeKeys) -> Self {
        let either =
            |mut types: Vec<Self>| if types.len() > 1 { Self::Union(types) } else { types.pop().unwrap_or_default() };
        let named = |name: String, item: &Self| match &*name {
            "List" => Self::List(Box::new(item.clone())),
            "Map" => Self::Map(Box::new(item.clone())),
            _ => Self::Named(name),
        };
        let has_item_union = !keys.primitive_item_types.is_empty() || !keys.item_types.is_empty();
        let primitive_items = keys.primitive_item_type.into_iter().chain(keys.primitive_item_types);
        let named_items = keys.item_type.into_iter().chain(keys.item_types).map(|name| named(name, &Self::Unstated));
        let item = either(primitive_items.map(Self::Primitive).chain(named_items).collect());

        let primitives = keys.primitive_type.into_iter().chain(keys.primitive_types).map(Self::Primitive);
        let names = keys.r#type.into_iter().chain(keys.types).map(|name| named(name, &item));
        let mut types: Vec<Self> = primitives.chain(names).collect();
        // In the CDK's specs, `ItemTypes` without a `Type` means a list.
        if has_item_union && !types.iter().any(|ty| matches!(ty, Self::List(_) | Self::Map(_))) {
            types.push(Self::List(Box::new(item)));
        }
        either(types)
    }
}
