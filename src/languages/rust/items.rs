//! The named types of a resource's module, as its plan has them.

use indexmap::IndexMap;

use super::types::RustType;
use crate::model::{self, Definition, EnumValue, Field, LaterType, Type};

/// By name in the model.
pub(crate) type Items<'m> = IndexMap<&'m str, Item<'m>, foldhash::fast::RandomState>;

pub(crate) struct Item<'m> {
    pub name: String,
    /// None for the root.
    pub definition: Option<&'m Definition>,
    pub body: Body<'m>,
    /// The first generation in which a template could write it.
    pub since: u32,
}

pub(crate) enum Body<'m> {
    Struct(Struct<'m>),
    /// Each variant's name, and its value.
    Enum(Vec<(String, &'m EnumValue)>),
    Union(Vec<(&'m model::Alternative, Member<'m>)>),
    Alias(RustType<'m>),
    /// A collection that no alias can stand for.
    Newtype(RustType<'m>),
}

pub(crate) struct Struct<'m> {
    pub builder: String,
    /// The fields that are no `Option` and then the others, each sorted by key.
    pub fields: Vec<(Property<'m>, Member<'m>)>,
    pub read_only: Vec<&'m str>,
    /// The type of the values of other keys, if it takes any.
    pub rest: Option<RustType<'m>>,
}

/// What a field of a struct holds. A property has one field for each type that it has had.
#[derive(Clone, Copy)]
pub(crate) struct Property<'m> {
    pub key: &'m str,
    pub field: &'m Field,
    /// None for the type that it was first published with.
    pub later: Option<&'m LaterType>,
}

/// A field of a struct or a variant of a union.
pub(crate) struct Member<'m> {
    pub name: String,
    pub ty: RustType<'m>,
    pub is_boxed: bool,
    pub since: u32,
}

impl Member<'_> {
    /// What stands around the value of this member as the field of `property`, with `_` for the value.
    pub fn wrapper(&self, property: Property<'_>) -> &'static str {
        match (property.is_bare(), self.is_boxed) {
            (true, false) => "_",
            (true, true) => "Box<_>",
            (false, false) => "Option<_>",
            (false, true) => "Option<Box<_>>",
        }
    }
}

impl<'m> Property<'m> {
    /// Whether its field is no `Option`. That stays so once the property need not be set.
    pub fn is_bare(self) -> bool {
        self.later.is_none() && (self.field.required || self.field.was_required)
    }

    pub fn ty(self) -> &'m Type {
        self.later.map_or(&self.field.ty, |later| &later.ty)
    }
}
