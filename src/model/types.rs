//! The types of the model, and their members.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::defaults::{is_default, is_yes, yes};
use super::spelling::Rename;
use super::{Constraint, Deprecation, Update};
use crate::base::json_text;
use crate::base::version::Version;
use crate::ir::IdentifierKinds;
use crate::ir::view::Untyped;

/// How many unnamed lists and maps may be nested directly inside each other. Compilers limit the nesting of types.
pub(super) const DEEPEST: usize = 32;

/// The type of a value where it is used.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Type {
    /// What kind of value this is.
    #[serde(flatten)]
    pub kind: Kind,
    /// The rules for the values. A named type has its rules in its definition.
    #[serde(default, skip_serializing_if = "is_default")]
    pub constraints: Vec<Constraint>,
    /// Whether an earlier release took numbers or booleans that today's `enum` refuses. If so, a language must not
    /// limit its type to the listed values.
    #[serde(default, rename = "wasLooser", skip_serializing_if = "is_default")]
    pub was_looser: bool,
    /// For a list, whether the order of its items matters. It does unless the schema says otherwise.
    #[serde(default = "yes", rename = "insertionOrder", skip_serializing_if = "is_yes")]
    pub insertion_order: bool,
    /// For a list, whether its items are the `Tag` that all resource types share in the legacy spec: a record of the
    /// strings `Key` and `Value`.
    #[serde(default, rename = "globalTag", skip_serializing_if = "is_default")]
    pub global_tag: bool,
    /// Why the type says less than its schema, for the report.
    #[serde(skip)]
    pub(crate) looseness: Option<Box<Looseness>>,
}

/// What kind of value a [`Type`] is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// Any JSON.
    Any,
    /// Text.
    String,
    /// True or false.
    Boolean,
    /// A whole number.
    Integer,
    /// A whole number that, according to the schema, may need more than 32 bits.
    Long,
    /// Any number.
    Number,
    /// A list.
    List {
        /// The type of the list's items.
        items: Box<Type>,
    },
    /// An object whose keys the user chooses.
    Map {
        /// The type of the map's values. It is `any` for an object that the schema does not describe.
        values: Box<Type>,
    },
    /// One of the resource's named types.
    Named {
        /// The type's key in the resource's `types`.
        name: String,
    },
}

/// A place where the model's type says less than a reader of the schema might expect.
#[derive(Debug, Clone)]
pub(crate) struct Looseness {
    pub pointer: String,
    pub gap: Gap,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Gap {
    Untyped(Untyped),
    /// The values of an object whose schema says nothing about them.
    FreeForm,
    /// Collections without a name nest too deeply.
    TooDeep,
    /// An enum of numbers or booleans. The model has it as a plain scalar with a constraint.
    PlainEnum,
}

/// A named type.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Definition {
    /// What the type is made of.
    #[serde(flatten)]
    pub shape: Shape,
    /// The description in the schema.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: Option<String>,
    /// The name that a user's rename has replaced, under which the type's vendor documents it.
    #[serde(default, rename = "renamedFrom", skip_serializing_if = "is_default")]
    pub renamed_from: Option<String>,
    /// Where the schema has the type. It is empty in a model that was read from a file.
    #[serde(skip)]
    pub(crate) pointer: String,
    /// The name that the schema suggests and the reason why the type did not get it, if it did not.
    #[serde(skip)]
    pub(crate) instead_of: Option<(String, Rename)>,
}

/// What a [`Definition`] is made of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Shape {
    /// An object with known keys.
    Record(Record),
    /// One of a list of strings.
    Enum(Enum),
    /// A value of one of several types.
    Union(Union),
    /// A map that has a name in the schema, or a collection that needs a name because it holds itself.
    Alias(Alias),
}

/// An object with known keys.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Record {
    /// The fields, by key.
    pub fields: BTreeMap<String, Field>,
    /// The type of the values under any other key, if the record takes other keys.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_keys: Option<Type>,
    /// The rules for the object as a whole.
    #[serde(default, skip_serializing_if = "is_default")]
    pub constraints: Vec<Constraint>,
    /// Whether an earlier release took combinations of keys that today's constraints refuse. If so, a language must not
    /// state those constraints in the record's type.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was_looser: bool,
}

/// One key of a [`Record`]. If several property paths lead to the record, a flag is set only if it holds on all of
/// them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Field {
    /// The type of the field's value.
    #[serde(rename = "type")]
    pub ty: Type,
    /// Whether code must set the field.
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: bool,
    /// Whether only CloudFormation sets the field.
    #[serde(default, skip_serializing_if = "is_default")]
    pub read_only: bool,
    /// Whether the value is left out when CloudFormation reads the resource.
    #[serde(default, skip_serializing_if = "is_default")]
    pub write_only: bool,
    /// What a change to the field does to the resource.
    pub update: Update,
    /// The field's description in the schema, or else that of its type.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: Option<String>,
    /// The `http` or `https` address of the field's documentation. A read-only field has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub documentation_url: Option<String>,
    /// The value that CloudFormation applies if the field is left out.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "json_text::present")]
    pub default: Option<Value>,
    /// The rules that hold for this field in addition to those of its type.
    #[serde(default, skip_serializing_if = "is_default")]
    pub constraints: Vec<Constraint>,
    /// The kinds of identifier that the field takes, where the schema says. For a list, they describe the items.
    #[serde(default, skip_serializing_if = "is_default")]
    pub identifier: Option<IdentifierKinds>,
    /// The regions that have the field, if some region of its resource type lacks it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub regions: Option<BTreeSet<String>>,
    /// Why new code should not use the field.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: Option<Deprecation>,
    /// The version of the first release that had the deprecation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated_since: Option<Version>,
    /// The field's generation. It is 0 for a field that was first published with its resource type, and grows by one
    /// with each compatible release that adds to that type. If two members want the same name in a language, the older
    /// one gets it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub since: u32,
    /// Whether the field was first published as `required`, and no longer is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was_required: bool,
    /// Whether today's schema requires the field although code need not set it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub now_required: bool,
    /// The other types that the field has had since it was first published. A value may have any of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub later_types: Vec<LaterType>,
    /// Where the schema declares the field. It is empty in a model that was read from a file.
    #[serde(skip)]
    pub(crate) pointer: String,
}

/// A type that a field or an attribute got after it was first published.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LaterType {
    /// The type.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The generation that added this type; see [`Field::since`].
    pub since: u32,
    /// Whether this is the type in today's schema.
    pub is_current: bool,
}

/// One of a list of strings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Enum {
    /// The values, sorted.
    pub values: Vec<EnumValue>,
    /// The other rules that the schema gives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub constraints: Vec<Constraint>,
}

/// One string of an [`Enum`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EnumValue {
    /// The value as a template spells it.
    pub value: String,
    /// Why new code should not use the value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: Option<Deprecation>,
    /// The version of the first release that had the deprecation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated_since: Option<Version>,
    /// The generation that added the value; see [`Field::since`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub since: u32,
}

/// A value of one of several types.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Union {
    /// The alternatives, which differ in more than their constraints. No alternative is a union or `any`. There are two
    /// or more, unless a release has dropped deprecated ones.
    pub alternatives: Vec<Alternative>,
    /// The rules for all alternatives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub constraints: Vec<Constraint>,
}

/// One of the types that a [`Union`] takes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Alternative {
    /// A word of letters and digits to name a variant after. In rare cases, another alternative has the same label.
    pub label: String,
    /// The alternative's type.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The description in the schema.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: Option<String>,
    /// Why new code should not use the alternative.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: Option<Deprecation>,
    /// The version of the first release that had the deprecation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated_since: Option<Version>,
    /// The generation that added the alternative; see [`Field::since`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub since: u32,
    /// Where the schema has the alternative. It is empty in a model that was read from a file.
    #[serde(skip)]
    pub(crate) pointer: String,
}

/// A list or map with a name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Alias {
    /// The list or map.
    #[serde(rename = "type")]
    pub ty: Type,
    /// Whether the collection holds itself or nests over 32 levels deep, so that it cannot be written out in place of
    /// its name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_recursive: bool,
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        let flags = |ty: &Self| (ty.was_looser, ty.insertion_order, ty.global_tag);
        self.kind == other.kind && self.constraints == other.constraints && flags(self) == flags(other)
    }
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self {
            kind,
            constraints: Vec::new(),
            was_looser: false,
            insertion_order: true,
            global_tag: false,
            looseness: None,
        }
    }
}

impl Type {
    /// The name of the definition that this type refers to. A list or map of a named type has none.
    pub(crate) fn name(&self) -> Option<&str> {
        if let Kind::Named { name } = &self.kind { Some(name) } else { None }
    }

    /// The items of a list, or the values of a map.
    pub(crate) fn inner(&self) -> Option<&Self> {
        if let Kind::List { items: inner } | Kind::Map { values: inner } = &self.kind { Some(inner) } else { None }
    }

    pub(super) fn inner_mut(&mut self) -> Option<&mut Self> {
        if let Kind::List { items: inner } | Kind::Map { values: inner } = &mut self.kind { Some(inner) } else { None }
    }

    /// Whether the type is a string, a boolean or a number of any width.
    pub(crate) fn is_scalar(&self) -> bool {
        matches!(self.kind, Kind::String | Kind::Boolean | Kind::Integer | Kind::Long | Kind::Number)
    }

    pub(super) fn leaf_mut(&mut self) -> &mut Self {
        if self.inner().is_some() { self.inner_mut().expect("it is a collection").leaf_mut() } else { self }
    }

    /// The numbers or booleans that a language may list as the only values of this type.
    pub(crate) fn literals(&self) -> Option<&[Value]> {
        let listed =
            self.constraints.iter().find_map(|rule| if let Constraint::Enum(all) = rule { Some(all) } else { None });
        listed.filter(|values| !values.is_empty() && !self.was_looser).map(Vec::as_slice)
    }

    /// Whether this type's [literals](Self::literals) leave out a value that `earlier` takes.
    pub(crate) fn lists_fewer_than(&self, earlier: &Self) -> bool {
        self.literals()
            .is_some_and(|now| earlier.literals().is_none_or(|was| was.iter().any(|value| !now.contains(value))))
    }

    /// The innermost type, inside all lists and maps.
    pub(crate) fn leaf(&self) -> &Self {
        self.inner().map_or(self, Self::leaf)
    }
}

impl Definition {
    /// The types that the definition refers to directly.
    pub(crate) fn parts(&self) -> Vec<&Type> {
        match &self.shape {
            Shape::Record(record) => record.parts().collect(),
            Shape::Enum(_) => Vec::new(),
            Shape::Union(union) => union.alternatives.iter().map(|alternative| &alternative.ty).collect(),
            Shape::Alias(alias) => vec![&alias.ty],
        }
    }

    /// Like [`parts`](Self::parts), for a definition without history, whose fields have one type each.
    pub(super) fn parts_mut(&mut self) -> Vec<&mut Type> {
        match &mut self.shape {
            Shape::Record(Record { fields, other_keys, .. }) => {
                fields.values_mut().map(|field| &mut field.ty).chain(other_keys).collect()
            }
            Shape::Enum(_) => Vec::new(),
            Shape::Union(union) => union.alternatives.iter_mut().map(|alternative| &mut alternative.ty).collect(),
            Shape::Alias(alias) => vec![&mut alias.ty],
        }
    }

    /// The rules for the values of this type.
    pub(crate) fn constraints(&self) -> &[Constraint] {
        match &self.shape {
            Shape::Record(Record { constraints, .. })
            | Shape::Enum(Enum { constraints, .. })
            | Shape::Union(Union { constraints, .. })
            | Shape::Alias(Alias { ty: Type { constraints, .. }, .. }) => constraints,
        }
    }
}

impl Field {
    /// The field's first type, and then its later ones.
    pub(crate) fn types(&self) -> impl Iterator<Item = &Type> {
        self.versions().map(|(_, ty)| ty)
    }

    pub(super) fn versions(&self) -> impl Iterator<Item = (u32, &Type)> {
        versions(self.since, &self.ty, &self.later_types)
    }
}

/// Each type that a field or an attribute has had, with the generation that introduced the type.
pub(super) fn versions<'a>(
    since: u32,
    first: &'a Type,
    later: &'a [LaterType],
) -> impl Iterator<Item = (u32, &'a Type)> {
    [(since, first)].into_iter().chain(later.iter().map(|later| (later.since, &later.ty)))
}

impl Enum {
    pub(super) fn lists(&self, value: &str) -> bool {
        self.values.binary_search_by_key(&value, |listed| &listed.value).is_ok()
    }
}

impl Alternative {
    pub(super) fn new(label: String, ty: Type) -> Self {
        Self {
            label,
            ty,
            description: None,
            deprecated: None,
            deprecated_since: None,
            since: 0,
            pointer: String::new(),
        }
    }
}

impl Record {
    pub(super) fn parts(&self) -> impl Iterator<Item = &Type> {
        self.fields.values().flat_map(Field::types).chain(&self.other_keys)
    }

    /// The fields that a template can write, by key.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = (&str, &Field)> {
        self.fields.iter().filter(|(_, field)| !field.read_only).map(|(key, field)| (key.as_str(), field))
    }
}
