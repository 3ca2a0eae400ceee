//! The types of a view.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ir::{JsonType, Node};

/// A type within one [`View`](super::View).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TypeId(pub(super) usize);

#[derive(Debug, Clone)]
pub(crate) struct Type<'r> {
    pub shape: Shape<'r>,
    /// Where the type is written.
    pub at: &'r Node,
    /// The nodes that every value must match, with `allOf` and its references spelled out. Constraints and
    /// annotations are read from these. The siblings of a `$ref` are not among them.
    pub nodes: Vec<&'r Node>,
}

/// `null` is no shape: CloudFormation has no use for it, so it is dropped from every list of types.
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
    /// An empty object that stands for a type its author failed to describe; see the errata.
    Undescribed,
    /// A `$ref` leads nowhere.
    Dangling,
    /// References lead back to themselves without reaching a type.
    Circular,
    /// Merging the schema's combinators passed the limit.
    TooComplex,
}

impl Untyped {
    /// As a language's report entry words it.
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

    /// The narrowest scalar that takes the values of both, if they are of one family.
    pub fn widen(self, other: Self) -> Option<Self> {
        (self == other || self.min(other) >= Self::Integer).then(|| self.max(other))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Enum<'r> {
    pub scalar: Scalar,
    /// Distinct, never empty, in the author's order. Their JSON type may differ from `scalar`, as `"1"` from 1.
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
    /// None for a free-form object, whose schema says nothing about keys or values.
    pub value: Option<TypeId>,
}

/// An object with known keys. It has none if it is a closed, empty object, which serves as a marker.
#[derive(Debug, Clone)]
pub(crate) struct Record<'r> {
    /// Sorted by name.
    pub fields: Vec<Field<'r>>,
    /// What other keys may hold; none if the record is closed.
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

/// The flags sum up all paths to the record. [`Marks`](super::Marks) tells the paths apart.
#[derive(Debug, Clone)]
pub(crate) struct Field<'r> {
    pub name: &'r str,
    pub ty: TypeId,
    /// The entries of `properties` that declare it: several if several branches do. Never empty.
    pub declarations: Vec<&'r Node>,
    /// Whether every branch requires it, errata applied.
    pub required: bool,
    /// `Conditional` also where the paths disagree.
    pub update: Update,
    /// Whether the paths disagree on `update`.
    pub update_varies: bool,
    /// On every path.
    pub read_only: bool,
    /// On every path.
    pub write_only: bool,
    /// On every path.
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
    /// It is updated in place.
    Mutable,
    /// It may be replaced.
    Conditional,
    /// It is replaced.
    Immutable,
}

#[derive(Debug, Clone)]
pub(crate) struct Union {
    /// Two or more. None resolves to a union or to `Any`, and they are not all of one scalar family.
    pub alternatives: Vec<TypeId>,
    /// One scalar, list, map or record that admits every alternative, if there is one. Its parts may be unions.
    pub merged: Option<TypeId>,
}

/// A use of a definition.
#[derive(Debug, Clone)]
pub(crate) struct Named {
    /// The last definition along the chain of references, as its author spelled it.
    pub name: String,
    /// Never `Named` itself.
    pub target: TypeId,
}

impl Shape<'_> {
    /// A link to another type that has no name of its own. None is left in a finished view.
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
    /// The property that it reads, with the attribute's type. Its flags are not set.
    pub field: Field<'r>,
    /// False for the `Id` of a type from before the registry, which only stands for `Ref`. Outputs do not offer such
    /// an attribute, but a template that uses it is not known to be wrong.
    pub is_listed: bool,
}
