//! The kinds of type in a view, and their parts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ir::{JsonType, Node};

/// The index of a type within one [`View`](super::View).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TypeId(pub(super) usize);

#[derive(Debug, Clone)]
pub(crate) struct Type<'r> {
    pub shape: Shape<'r>,
    /// The node at which the schema writes the type.
    pub at: &'r Node,
    /// The nodes that every value must match, with `allOf` and references expanded. Constraints and annotations are
    /// read from these nodes. Keywords written beside a `$ref` are not included.
    pub nodes: Vec<&'r Node>,
}

/// The structure of a type. There is no shape for `null`: CloudFormation has no use for it, so it is dropped from every
/// list of types.
#[derive(Debug, Clone)]
pub(crate) enum Shape<'r> {
    Any(Untyped),
    Scalar(Scalar),
    Enum(Enum<'r>),
    List(List),
    Map(Map<'r>),
    Record(Record<'r>),
    Union(Union),
    Named(Named),
}

/// Why nothing is known about a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Untyped {
    /// The schema states no type.
    Unstated,
    /// The schema states only `null`.
    Null,
    /// The schema is `false`, which no value matches.
    Never,
    /// The schema is an empty object that stands in for a type which its author did not describe. The errata say when
    /// that is so.
    Undescribed,
    /// A `$ref` leads nowhere.
    Dangling,
    /// References lead back to themselves without reaching a type.
    Circular,
    /// Merging the schema's combinators took more steps than the limit allows.
    TooComplex,
}

impl Untyped {
    /// The reason, as a clause for an entry of the report.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Unstated => "the schema states no type",
            Self::Never => "the schema allows no value",
            Self::Null => "the schema allows only null",
            Self::Undescribed => "its empty object stands for a type that the schema does not describe",
            Self::Dangling => "its reference leads nowhere",
            Self::Circular => "its references only lead back to themselves",
            Self::TooComplex => "its combinators are too complex to merge",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Scalar {
    String,
    Boolean,
    Integer,
    /// An integer with the format `int64`, or whose bounds or values pass 32 bits.
    Long,
    Number,
}

impl Scalar {
    pub fn json_type(self) -> JsonType {
        match self {
            Self::String => JsonType::String,
            Self::Boolean => JsonType::Boolean,
            Self::Integer | Self::Long => JsonType::Integer,
            Self::Number => JsonType::Number,
        }
    }

    /// The narrowest scalar that accepts the values of both. Returns `None` unless the two are the same or both
    /// numeric.
    pub fn widen(self, other: Self) -> Option<Self> {
        (self == other || self.min(other) >= Self::Integer).then(|| self.max(other))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Enum<'r> {
    pub scalar: Scalar,
    /// The allowed values, in the author's order and without duplicates. The list is never empty. A value's JSON type
    /// may differ from `scalar`, as when an integer's `enum` lists `"1"`.
    pub values: Vec<&'r Value>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct List {
    pub item: TypeId,
    pub unique: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Map<'r> {
    pub key_patterns: Vec<&'r str>,
    /// The type of the values. It is `None` for a free-form object, whose schema says nothing about keys or values.
    pub value: Option<TypeId>,
}

/// An object with known keys. A record without fields is a closed, empty object, which schemas use as a marker.
#[derive(Debug, Clone)]
pub(crate) struct Record<'r> {
    /// The fields, sorted by name.
    pub fields: Vec<Field<'r>>,
    /// What other keys may hold. It is `None` if the record allows no other keys.
    pub rest: Option<Map<'r>>,
}

impl<'r> Record<'r> {
    pub fn field(&self, name: &str) -> Option<&Field<'r>> {
        self.fields.binary_search_by_key(&name, |field| field.name).ok().map(|index| &self.fields[index])
    }

    /// Whether the schema gives a type to keys other than the fields.
    pub fn has_typed_rest(&self) -> bool {
        self.rest.as_ref().is_some_and(|rest| rest.value.is_some())
    }
}

/// A property of a record. Several paths from the root may lead to one record, and the flags sum up all of them.
/// [`Marks`](super::Marks) has the facts for each single path.
#[derive(Debug, Clone)]
pub(crate) struct Field<'r> {
    pub name: &'r str,
    pub ty: TypeId,
    /// The entries of `properties` that declare the field. There is at least one, and more if several branches declare
    /// it.
    pub declarations: Vec<&'r Node>,
    /// Whether every branch requires the field, once the errata are applied.
    pub required: bool,
    /// What changing the field does to the resource. It is also `Conditional` if the paths disagree.
    pub update: Update,
    /// Whether the paths disagree on `update`.
    pub update_varies: bool,
    /// Whether the field is read-only on every path.
    pub read_only: bool,
    /// Whether the field is write-only on every path.
    pub write_only: bool,
    /// Whether the field is deprecated on every path.
    pub deprecated: bool,
}

impl<'r> Field<'r> {
    pub(super) fn new(name: &'r str, ty: TypeId, declarations: Vec<&'r Node>, required: bool) -> Self {
        let (update_varies, read_only, write_only, deprecated) = Default::default();
        Self {
            name,
            ty,
            declarations,
            required,
            update: Update::Mutable,
            update_varies,
            read_only,
            write_only,
            deprecated,
        }
    }
}

/// What changing a property does to the resource, mildest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Update {
    /// The resource is updated in place.
    Mutable,
    /// The resource may be replaced.
    Conditional,
    /// The resource is replaced.
    Immutable,
}

#[derive(Debug, Clone)]
pub(crate) struct Union {
    /// At least two types. No alternative resolves to a union or to `Any`. They are never all the same scalar, or all
    /// numeric, because such a union becomes one scalar.
    pub alternatives: Vec<TypeId>,
    /// A single scalar, list, map or record that accepts every alternative, if one exists. Outputs without unions use
    /// it. Its parts may still be unions.
    pub merged: Option<TypeId>,
}

/// A use of a definition.
#[derive(Debug, Clone)]
pub(crate) struct Named {
    /// The name of the last definition in the chain of references, as its author spelled it.
    pub name: String,
    /// The definition's type, which is never `Named` itself.
    pub target: TypeId,
}

impl Shape<'_> {
    /// A temporary, nameless reference to another type. Building the view removes all of these.
    pub(super) fn link(target: TypeId) -> Self {
        Self::Named(Named { name: String::new(), target })
    }

    /// Calls `visit` on every type that this one is made of.
    pub fn for_each_part(&self, mut visit: impl FnMut(TypeId)) {
        match self {
            Self::Any(_) | Self::Scalar(_) | Self::Enum(_) => {}
            Self::List(list) => visit(list.item),
            Self::Map(map) => map.value.into_iter().for_each(visit),
            Self::Record(record) => {
                let rest = record.rest.as_ref().and_then(|rest| rest.value);
                record.fields.iter().map(|field| field.ty).chain(rest).for_each(visit);
            }
            Self::Union(union) => union.alternatives.iter().copied().chain(union.merged).for_each(visit),
            Self::Named(named) => visit(named.target),
        }
    }

    pub(super) fn for_each_part_mut(&mut self, mut visit: impl FnMut(&mut TypeId)) {
        match self {
            Self::Any(_) | Self::Scalar(_) | Self::Enum(_) => {}
            Self::List(list) => visit(&mut list.item),
            Self::Map(map) => map.value.iter_mut().for_each(visit),
            Self::Record(record) => {
                let rest = record.rest.as_mut().and_then(|rest| rest.value.as_mut());
                record.fields.iter_mut().map(|field| &mut field.ty).chain(rest).for_each(visit);
            }
            Self::Union(union) => union.alternatives.iter_mut().chain(&mut union.merged).for_each(visit),
            Self::Named(named) => visit(&mut named.target),
        }
    }
}

/// A value of a resource that `Fn::GetAtt` can read.
#[derive(Debug, Clone)]
pub(crate) struct Attribute<'r> {
    /// As `Fn::GetAtt` spells it, with dots between levels.
    pub name: String,
    /// The property that the attribute reads, with the attribute's type. The field's flags are not filled in.
    pub field: Field<'r>,
    /// Whether outputs offer the attribute. They do not offer the `Id` of a type that is older than the registry, since
    /// it only stands for `Ref`. A template that reads such an attribute is still not reported as wrong.
    pub is_listed: bool,
}
