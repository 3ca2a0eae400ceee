//! The structs, enums and aliases of one resource's module, as its plan describes them.

use indexmap::IndexMap;

use crate::model::{self, Definition, EnumValue, Field, Kind, LaterType, Type};

/// The items of a module, by their names in the model.
pub(super) type ModuleItems<'m> = IndexMap<&'m str, ModuleItem<'m>>;

pub(super) struct ModuleItem<'m> {
    pub name: String,
    /// None for the struct of the resource itself.
    pub definition: Option<&'m Definition>,
    pub body: ItemBody<'m>,
    /// The first generation in which a template could use this type.
    pub since: u32,
}

pub(super) enum ItemBody<'m> {
    Struct(Struct<'m>),
    /// A string enum. Each variant has its identifier and the value that it stands for.
    Enum(Vec<(String, &'m EnumValue)>),
    Union(Vec<UnionVariant<'m>>),
    Alias(&'m Type),
    /// A struct around a list or map that contains itself, since a type alias cannot be recursive.
    Newtype(&'m Type),
}

pub(super) type UnionVariant<'m> = (&'m model::Alternative, ItemMember<'m>);

pub(super) struct Struct<'m> {
    pub builder: String,
    /// The fields that are not an `Option` come first. Each of the two groups is sorted by key.
    pub fields: Vec<(TypedProperty<'m>, ItemMember<'m>)>,
    pub read_only: Vec<&'m str>,
    /// The type of the values under keys that the schema does not name. None if the record allows no such keys.
    pub rest: Option<&'m Type>,
}

/// A property together with one of its types. A struct has one field for each type that the property has had.
#[derive(Clone, Copy)]
pub(super) struct TypedProperty<'m> {
    pub key: &'m str,
    pub field: &'m Field,
    /// The type that a later release gave the property. None for the type that it was first published with.
    pub later: Option<&'m LaterType>,
}

/// A field of a struct or a variant of a union.
pub(super) struct ItemMember<'m> {
    pub name: String,
    pub ty: &'m Type,
    pub is_boxed: bool,
    pub since: u32,
}

impl ItemMember<'_> {
    /// The `Option` and `Box` around this field's value, with `_` for the value, such as `Option<Box<_>>`.
    pub fn wrapper(&self, property: TypedProperty<'_>) -> &'static str {
        match (property.is_bare(), self.is_boxed) {
            (true, false) => "_",
            (true, true) => "Box<_>",
            (false, false) => "Option<_>",
            (false, true) => "Option<Box<_>>",
        }
    }
}

impl<'m> TypedProperty<'m> {
    /// Whether the field is not an `Option`. A property that was once required keeps such a field, so old code
    /// compiles.
    pub fn is_bare(self) -> bool {
        self.later.is_none() && (self.field.required || self.field.was_required)
    }

    pub fn ty(self) -> &'m Type {
        self.later.map_or(&self.field.ty, |later| &later.ty)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Collection {
    List,
    Map,
}

/// Whether a type is `Map<Json>`: an object whose keys the schema does not describe.
pub(super) fn is_free_form(ty: &Type) -> bool {
    matches!(&ty.kind, Kind::Map { values } if values.kind == Kind::Any)
}

/// Whether a type is a map, or is a list with a map somewhere inside.
pub(super) fn has_map(ty: &Type) -> bool {
    matches!(ty.kind, Kind::Map { .. }) || ty.inner().is_some_and(has_map)
}
