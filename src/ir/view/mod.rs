//! The view: what a schema means, as one graph of types that the outputs share.
//!
//! Building a view follows references, merges `allOf`, pushes a parent's keywords into its branches, resolves property
//! pointers and applies the errata. Each definition becomes one type, however often it is used, so the graph stays
//! small and has a cycle wherever the schema has one. Walk the graph with a worklist and a set of visited types,
//! because a chain of definitions can be far deeper than the stack.

mod attributes;
mod build;
mod conjunction;
mod graph;
pub(crate) mod identity;
mod links;
mod marks;
mod module;
mod pointers;
mod routes;
pub(crate) mod shape;
mod tuples;
mod unions;
mod usage;

pub(crate) use attributes::{FIELD_LEVELS, MOST_FIELD_ATTRIBUTES};
pub(crate) use graph::View;
pub(crate) use marks::{Marks, PointerProblem, UnusedPointer};
pub(crate) use routes::Route;
pub(crate) use shape::{
    Attribute, Enum, Field, List, Map, Named, Record, Scalar, Shape, Type, TypeId, Union, Untyped, Update,
};

use super::Resource;
use crate::ir::errata::Errata;

impl<'r> View<'r> {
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

    /// Resolves the property pointers, and derives the flags of fields and the attributes from them. Call this again
    /// after changing the types.
    pub fn apply_pointers(&mut self) {
        let read_only = pointers::resolve(self);
        usage::flag_fields(self);
        (self.attributes, self.lacks_attributes) = attributes::gather(self, &read_only);
        attributes::make_text(self);
    }
}
