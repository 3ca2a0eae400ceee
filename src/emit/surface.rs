//! Describes the public API of generated bindings, in terms that every language shares.
//!
//! A surface lists the types and members that the bindings publish for one resource. Each language derives the surface
//! from the same plan that it prints code from. `diff` compares an old surface with a new surface, and so needs to know
//! no language's rules.

use std::collections::BTreeMap;

use crate::ir::TypeName;
use crate::model::{Record, Resource, Type};

/// What a package of bindings offers to code, for each resource type.
pub(crate) trait Surfaces: Sync {
    /// The path by which code names a resource type, which may depend on the other types. None if the package lacks it.
    fn import_path(&self, type_name: &TypeName) -> Option<String>;

    /// The feature that users must enable to get a resource type, if the package has such switches.
    fn feature(&self, _type_name: &TypeName) -> Option<&str> {
        None
    }

    /// The types and members of one resource. None if the package lacks the resource type.
    fn surface<'m>(&self, type_name: &'m TypeName, resource: &'m Resource) -> Option<Surface<'m>>;
}

/// The named types of one resource. A key serves only to refer to a type from a member. The resource's own type has the
/// key [`ROOT`].
pub(crate) type Surface<'m> = BTreeMap<&'m str, Item<'m>>;

pub(crate) const ROOT: &str = "";

pub(crate) struct Item<'m> {
    /// What kind of declaration this is, such as "struct". A change of kind counts as a break.
    pub kind: &'static str,
    pub name: String,
    /// The declarations that are generated along with this item. Each is a noun, such as "builder", and an identifier.
    pub companions: Vec<(&'static str, String)>,
    pub members: BTreeMap<Source<'m>, Member<'m>>,
    /// The record in the model, if the language's types state which keys go together.
    pub choices_of: Option<&'m Record>,
}

/// What a member stands for in the schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Source<'m> {
    /// A property's key. The number is 0 for the type that the property was first published with, and otherwise the
    /// generation of a later type.
    Property(&'m str, u32),
    /// The values of an open record's other keys.
    OtherKeys,
    /// The list or map inside a named collection.
    Contents,
    Value(&'m str),
    /// An alternative of a union, identified by its label.
    Alternative(&'m str),
    /// An attribute's name or prefix. The number counts the types that the attribute had before this one.
    Attribute(&'m str, u32),
}

/// A field, variant or method.
pub(crate) struct Member<'m> {
    pub identifier: String,
    /// The code around the member's type, with `_` in place of the type, as in `Option<Box<_>>`.
    pub wrapper: &'static str,
    /// The collections around `leaf`, outermost first.
    pub layers: Vec<Layer>,
    pub leaf: Leaf<'m>,
    /// Whether code that constructs the item must supply this member.
    pub is_required: bool,
    /// The type of `leaf`, if the language lists the numbers and booleans of an enum.
    pub literals_of: Option<&'m Type>,
}

pub(crate) struct Layer {
    /// The code of the collection, with `_` in place of its items, as in `List<_>`.
    pub form: &'static str,
    /// A name by which code may refer to this collection, as well as by its form.
    pub alias: Option<String>,
}

#[derive(Clone)]
pub(crate) enum Leaf<'m> {
    /// A type that is not generated, as the output spells it.
    Plain(String),
    /// The key of an item.
    Item(&'m str),
}

impl Item<'_> {
    pub fn new(kind: &'static str, name: String) -> Self {
        Self { kind, name, companions: Vec::new(), members: BTreeMap::new(), choices_of: None }
    }
}

impl<'m> Member<'m> {
    /// An optional member whose type is `leaf` itself, in no collection.
    pub fn new(identifier: impl Into<String>, leaf: Leaf<'m>) -> Self {
        Self {
            identifier: identifier.into(),
            wrapper: "_",
            layers: Vec::new(),
            leaf,
            is_required: false,
            literals_of: None,
        }
    }
}
