//! What a schema means: the one view that all outputs match on.
//!
//! A view follows references, merges `allOf`, pushes a parent's keywords into its branches, resolves property
//! pointers and applies the errata. It is a graph with one type per definition, so it has cycles where the schema
//! has, and definitions that use each other twice do not double it. Walk it with a worklist and a set of seen types:
//! a chain of definitions can be far deeper than the stack.

mod attributes;
mod build;
mod conjunction;
pub(crate) mod identity;
mod links;
mod marks;
mod module;
mod routes;
pub(crate) mod shape;
mod tuples;
mod unions;
mod usage;

use std::ops::Index;

pub(crate) use attributes::{Attribute, FIELD_LEVELS, MOST_FIELD_ATTRIBUTES};
use conjunction::Reach;
use foldhash::HashSet;
pub(crate) use marks::{Marks, PointerProblem, UnusedPointer};
pub(crate) use routes::Route;
pub(crate) use shape::{Enum, Field, List, Map, Named, Record, Scalar, Shape, Type, TypeId, Union, Untyped, Update};

use super::{Node, Resource};
use crate::base::budget::Budget;
use crate::base::limits;
use crate::ir::errata::Errata;

#[derive(Debug)]
pub(crate) struct View<'r> {
    pub resource: &'r Resource,
    pub errata: &'static Errata,
    types: Vec<Type<'r>>,
    /// The property pointers, as a tree from the root.
    pub marks: Marks<'r>,
    /// The pointers that mark nothing or give no attribute.
    pub unused_pointers: Vec<UnusedPointer<'r>>,
    /// The read-only pointers to properties that are optional inputs, by being create-only too or by the errata.
    pub read_only_inputs: Vec<&'r str>,
    /// Sorted by name. The errata's attribute prefixes come on top of these.
    pub attributes: Vec<Attribute<'r>>,
    /// Whether some were left out for the limit on their number.
    pub lacks_attributes: bool,
}

impl<'r> View<'r> {
    /// The record of top-level properties, read-only ones included. For a module, of its parameters.
    pub const ROOT: TypeId = TypeId(0);

    pub fn new(resource: &'r Resource, errata: &'static Errata) -> Self {
        let types = build::types(resource, errata);
        let (marks, unused_pointers, read_only_inputs, attributes) = Default::default();
        let mut view = Self {
            resource,
            errata,
            types,
            marks,
            unused_pointers,
            read_only_inputs,
            attributes,
            lacks_attributes: false,
        };
        view.apply_pointers();
        view
    }

    /// Works out the marks, the flags of fields and the attributes for the types as they now are.
    pub fn apply_pointers(&mut self) {
        let read_only = marks::resolve(self);
        usage::flag_fields(self);
        (self.attributes, self.lacks_attributes) = attributes::gather(self, &read_only);
        attributes::make_text(self);
    }

    pub fn root(&self) -> &Record<'r> {
        match &self[Self::ROOT].shape {
            Shape::Record(record) => record,
            _ => unreachable!("the root is built as a record"),
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'r>> {
        self.attributes.binary_search_by_key(&name, |it| &it.name).ok().map(|index| &self.attributes[index])
    }

    /// Whether a property pointer names no property.
    pub fn is_dangling(&self, pointer: &str) -> bool {
        marks::follow(self, pointer).is_err_and(|problem| problem == PointerProblem::Dangling)
    }

    /// The type behind a name; any other type is itself.
    pub fn resolve(&self, id: TypeId) -> TypeId {
        match &self[id].shape {
            Shape::Named(named) => named.target,
            _ => id,
        }
    }

    /// The shape behind a name, so never `Named`.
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

    /// A field's own description, or else its type's.
    pub fn description(&self, field: &Field<'r>) -> Option<&'r str> {
        let nodes = field.declarations.iter().chain(self[self.resolve(field.ty)].nodes.iter());
        nodes.copied().find_map(|node| node.description.as_deref())
    }

    /// The nodes whose constraints hold for a field and not for its type, as in `allOf: [{$ref}, {maxLength}]`.
    pub fn beside_reference(&self, field: &Field<'r>) -> Vec<&'r Node> {
        // Several declarations may be alternatives, of which none need hold.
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

    /// Every type that the root leads to, itself first, breadth first.
    pub fn reachable(&self) -> Vec<TypeId> {
        let mut seen = vec![false; self.types.len()];
        seen[Self::ROOT.0] = true;
        let mut order = vec![Self::ROOT];
        let mut next = 0;
        while let Some(&id) = order.get(next) {
            self[id].shape.for_each_part(|part| {
                if !std::mem::replace(&mut seen[part.0], true) {
                    order.push(part);
                }
            });
            next += 1;
        }
        order
    }
}

impl<'r> Index<TypeId> for View<'r> {
    type Output = Type<'r>;

    fn index(&self, id: TypeId) -> &Type<'r> {
        &self.types[id.0]
    }
}
