//! The view's data, and the questions that outputs ask of it.

use std::ops::Index;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::conjunction::{self, Reach};
use super::marks::{Marks, UnusedPointer};
use super::shape::{Attribute, Field, Record, Shape, Type, TypeId, Union};
use crate::base::budget::Budget;
use crate::base::limits;
use crate::ir::errata::Errata;
use crate::ir::{Node, Resource};

/// The types of one resource, which refer to each other by [`TypeId`].
#[derive(Debug)]
pub(crate) struct View<'r> {
    pub resource: &'r Resource,
    pub errata: &'static Errata,
    pub(super) types: Vec<Type<'r>>,
    /// What the property pointers say, as a tree of paths that starts at the root record.
    pub marks: Marks<'r>,
    /// The pointers that name no property, or that name a read-only property which cannot be an attribute.
    pub unused_pointers: Vec<UnusedPointer<'r>>,
    /// The pointers in `readOnlyProperties` whose properties a template may still set, because they are also
    /// create-only or the errata say so.
    pub read_only_inputs: Vec<&'r str>,
    /// What `Fn::GetAtt` can read, sorted by name. The errata's attribute prefixes allow further names.
    pub attributes: Vec<Attribute<'r>>,
    /// Whether attributes were left out because the resource has more than the limit.
    pub lacks_attributes: bool,
}

impl<'r> View<'r> {
    /// The record of the top-level properties, including read-only ones. For a module, the record of its parameters.
    pub const ROOT: TypeId = TypeId(0);

    pub fn root(&self) -> &Record<'r> {
        match &self[Self::ROOT].shape {
            Shape::Record(record) => record,
            _ => unreachable!("the root is built as a record"),
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'r>> {
        self.attributes
            .binary_search_by_key(&name, |attribute| &attribute.name)
            .ok()
            .map(|index| &self.attributes[index])
    }

    /// The target of a `Named` type. Any other type resolves to itself.
    pub fn resolve(&self, id: TypeId) -> TypeId {
        match &self[id].shape {
            Shape::Named(named) => named.target,
            _ => id,
        }
    }

    /// The shape of the resolved type, which is never `Named`.
    pub fn shape(&self, id: TypeId) -> &Shape<'r> {
        &self[self.resolve(id)].shape
    }

    /// Like [`resolve`](Self::resolve), but a union that can be merged gives its merged type.
    pub fn merged(&self, id: TypeId) -> TypeId {
        match self.shape(id) {
            Shape::Union(Union { merged: Some(merged), .. }) => *merged,
            _ => self.resolve(id),
        }
    }

    /// The field's own description, or else the description of its type.
    pub fn description(&self, field: &Field<'r>) -> Option<&'r str> {
        let nodes = field.declarations.iter().chain(self[self.resolve(field.ty)].nodes.iter());
        nodes.copied().find_map(|node| node.description.as_deref())
    }

    /// The nodes whose constraints hold for a field and not for its type, as in `allOf: [{$ref}, {maxLength}]`.
    pub fn beside_reference(&self, field: &Field<'r>) -> Vec<&'r Node> {
        // If a field is declared in several branches, no single declaration has to hold.
        let [declaration] = field.declarations[..] else { return Vec::new() };
        if declaration.combinators.is_empty() && (declaration.reference.is_none() || declaration.constraints.is_empty())
        {
            return Vec::new();
        }
        let of_type: HashSet<usize> = self[self.resolve(field.ty)].nodes.iter().map(|node| node.identity()).collect();
        let nodes =
            conjunction::spell_out(self.resource, &[declaration], Reach::Inline, &Budget::new(limits::MERGE_STEPS));
        nodes
            .iter()
            .copied()
            .filter(|node| !node.constraints.is_empty() && !of_type.contains(&node.identity()))
            .collect()
    }

    pub fn types(&self) -> impl Iterator<Item = &Type<'r>> {
        self.types.iter()
    }

    /// Every type that can be reached from the root, in breadth-first order starting with the root.
    pub fn reachable(&self) -> Vec<TypeId> {
        let mut order = IndexSet::<TypeId, RandomState>::from_iter([Self::ROOT]);
        let mut next = 0;
        while let Some(&id) = order.get_index(next) {
            self[id].shape.for_each_part(|part| _ = order.insert(part));
            next += 1;
        }
        order.into_iter().collect()
    }
}

impl<'r> Index<TypeId> for View<'r> {
    type Output = Type<'r>;

    fn index(&self, id: TypeId) -> &Type<'r> {
        &self.types[id.0]
    }
}
