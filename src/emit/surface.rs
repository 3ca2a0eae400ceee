//! What users' code can depend on in one output, in terms that every language shares.
//!
//! A language says here what it publishes, from the same plan that it prints. `diff` compares two such surfaces, and so
//! needs to know no language's rules.

use std::collections::BTreeMap;

use crate::ir::TypeName;
use crate::model::{Record, Resource, Type};

/// What a package of bindings offers to code, for each resource type.
pub(crate) trait Surfaces: Sync {
    /// The path by which code names a resource type, which may depend on the other types. None if the package lacks it.
    fn import_path(&self, type_name: &TypeName) -> Option<String>;

    /// None if the package lacks the type.
    fn surface<'m>(&self, type_name: &'m TypeName, resource: &'m Resource) -> Option<Surface<'m>>;
}

/// The named types of one resource. Their keys only link them to each other; the resource's own is [`ROOT`].
pub(crate) type Surface<'m> = BTreeMap<&'m str, Item<'m>>;

pub(crate) const ROOT: &str = "";

pub(crate) struct Item<'m> {
    /// A word such as "struct". Code written for one kind is taken not to work with another.
    pub kind: &'static str,
    pub name: String,
    /// The other names that come with it, each with what it names, such as "builder".
    pub companions: Vec<(&'static str, String)>,
    pub members: BTreeMap<Source<'m>, Member<'m>>,
    /// Its record, if the language states which keys go together.
    pub choices_of: Option<&'m Record>,
}

/// What a member stands for in the schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Source<'m> {
    /// A key, with the generation of a later type of it, or 0.
    Property(&'m str, u32),
    /// The values of an open record's other keys.
    OtherKeys,
    /// What a named collection is.
    Contents,
    Value(&'m str),
    /// By its label.
    Alternative(&'m str),
    /// A name or prefix, with the number of a later type of it, or 0.
    Attribute(&'m str, u32),
}

/// A field, variant or method.
pub(crate) struct Member<'m> {
    pub identifier: String,
    /// What stands around its type, with `_` for that: `Option<Box<_>>`.
    pub wrapper: &'static str,
    /// The collections around `leaf`, outermost first.
    pub layers: Vec<Layer>,
    pub leaf: Leaf<'m>,
    /// Whether whoever makes the item must supply it.
    pub is_required: bool,
    /// The type of `leaf`, if the language lists the numbers and booleans of an enum.
    pub literals_of: Option<&'m Type>,
}

pub(crate) struct Layer {
    /// With `_` for what it holds: `List<_>`.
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
    /// An optional member of this very type.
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
