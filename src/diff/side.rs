//! One version of a resource, and a place for a value in it.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};

use super::fingerprint::Fingerprints;
use crate::base::budget::Budget;
use crate::ir::flatten::References;
use crate::ir::pattern::Patterns;
use crate::ir::view::{Enum, Field, Map, Record, Scalar, Shape, TypeId, Untyped, View};
use crate::ir::{Availability, Combinator, Constraint, Node};
use crate::model::names::Naming;

pub(super) struct Side<'a> {
    pub naming: &'a Naming<'a>,
    pub view: &'a View<'a>,
    pub availability: &'a Availability,
    pub patterns: Patterns,
    /// Where each `$ref` ends, so that a long chain of them is followed once.
    ends: RefCell<HashMap<usize, &'a Node>>,
    fingerprints: RefCell<Fingerprints>,
    /// Shared by both sides. Once it is spent, the walk gives up.
    pub budget: &'a Budget,
}

impl<'a> Side<'a> {
    pub fn new(naming: &'a Naming<'a>, availability: &'a Availability, budget: &'a Budget) -> Self {
        let (patterns, ends, fingerprints) = Default::default();
        Self { naming, view: &naming.view, availability, patterns, ends, fingerprints, budget }
    }

    /// The node at the end of a chain of bare references. That is a reference itself only if it has rules beside it,
    /// which `validate` enforces, or if the chain dangles or is circular.
    pub fn dereference(&self, mut node: &'a Node) -> &'a Node {
        if node.reference.is_none() {
            return node;
        }
        let mut ends = self.ends.borrow_mut();
        let mut chain = Vec::new();
        while node.reference.is_some() && node.constraints.is_empty() && node.required.is_none() {
            if let Some(&end) = ends.get(&node.identity()) {
                node = end;
                break;
            }
            ends.insert(node.identity(), node);
            chain.push(node.identity());
            node = self.view.resource.follow(node).unwrap_or(node);
        }
        ends.extend(chain.into_iter().map(|link| (link, node)));
        node
    }

    /// Equal for schemas that say the same, however they order their keys or spread over definitions.
    pub fn fingerprint(&self, node: &'a Node) -> u64 {
        self.fingerprints.borrow_mut().of(node, self.view.resource, |node| self.dereference(node))
    }

    pub fn root(&'a self) -> Slot<'a> {
        self.slot(View::ROOT, Vec::new())
    }

    /// A value of type `ty` that is declared by all of `declarations`.
    pub fn slot(&'a self, ty: TypeId, declarations: Vec<&'a Node>) -> Slot<'a> {
        let mut slot = Slot { side: self, ty: self.view.resolve(ty), extra: Vec::new(), is_alternative: false };
        let own = &self.view[slot.ty].nodes;
        let is_whole_type = |node| matches!(own[..], [only] if std::ptr::eq(only, self.dereference(node)) && only.combinators.is_empty());
        if declarations.iter().copied().all(is_whole_type) {
            return slot;
        }
        let own: HashSet<usize> = own.iter().map(|node| node.identity()).collect();
        let end = |branch| self.dereference(branch).identity();
        let always_applies = |it: &'a Combinator| {
            !it.is_choice() || it.branches.iter().all(|branch| end(branch) == end(&it.branches[0]))
        };
        let seeds: Vec<_> = declarations.into_iter().map(|node| self.dereference(node)).collect();
        slot.extra = self.view.resource.flatten(&seeds, References::Join, always_applies, self.budget);
        slot.extra.retain(|&node| end(node) == node.identity() && !own.contains(&node.identity()));
        self.budget.spend(own.len() + 1);
        slot
    }
}

/// A type where it is used. The use can add rules that the type lacks, as in `allOf: [{$ref}, {maxLength}]`.
#[derive(Clone)]
pub(super) struct Slot<'a> {
    pub side: &'a Side<'a>,
    /// Never `Named`.
    pub ty: TypeId,
    /// The nodes that apply here beyond the type's own.
    pub extra: Vec<&'a Node>,
    /// Whether this is one alternative of a union, whose nodes are then among `extra`.
    pub is_alternative: bool,
}

/// Tells apart the slots of one side.
pub(super) type SlotKey = (TypeId, Vec<usize>);

/// A record or a map: known keys, and what the others may hold.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    pub fields: &'a [Field<'a>],
    pub rest: Option<&'a Map<'a>>,
}

impl<'a> Object<'a> {
    pub fn field(&self, name: &str) -> Option<&'a Field<'a>> {
        self.fields.binary_search_by_key(&name, |field| field.name).ok().map(|index| &self.fields[index])
    }

    pub fn admits(&self, key: &str) -> bool {
        self.rest.is_some() || self.field(key).is_some()
    }

    pub fn requires(&self, key: &str) -> bool {
        self.field(key).is_some_and(|field| field.required)
    }
}

impl<'a> Slot<'a> {
    pub fn key(&self) -> SlotKey {
        (self.ty, self.extra.iter().map(|node| node.identity()).collect())
    }

    pub fn shape(&self) -> &'a Shape<'a> {
        &self.side.view[self.ty].shape
    }

    /// Of the type as it is written.
    pub fn fingerprint(&self) -> u64 {
        self.side.fingerprint(self.side.view[self.ty].at)
    }

    pub fn is_root(&self) -> bool {
        self.ty == View::ROOT
    }

    pub fn is_union(&self) -> bool {
        matches!(self.shape(), Shape::Union(_))
    }

    pub fn is_untyped(&self) -> bool {
        matches!(self.shape(), Shape::Any(_))
    }

    pub fn takes_anything(&self) -> bool {
        let is_silent =
            |node: &Node| node.constraints.is_empty() && node.combinators.is_empty() && node.required.is_none();
        matches!(self.shape(), Shape::Any(why) if *why != Untyped::Never) && self.nodes().all(is_silent)
    }

    pub fn name(&self) -> Option<&'a str> {
        self.side.naming.name(self.ty).map(|name| name.text.as_str())
    }

    /// Every node that a value here must match. A module's root has none: it describes the fragment, not the inputs.
    pub fn nodes(&self) -> impl Iterator<Item = &'a Node> + Clone {
        let is_fragment = self.is_root() && self.side.view.resource.type_name.is_module();
        let own = if is_fragment { &[][..] } else { &self.side.view[self.ty].nodes };
        self.extra.iter().chain(own).copied()
    }

    pub fn constraints(&self) -> impl Iterator<Item = &'a Constraint> {
        self.nodes().flat_map(|node| &node.constraints)
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self.shape() {
            Shape::Scalar(scalar) | Shape::Enum(Enum { scalar, .. }) => Some(*scalar),
            _ => None,
        }
    }

    pub fn object(&self) -> Option<Object<'a>> {
        match self.shape() {
            Shape::Record(Record { fields, rest }) => Some(Object { fields, rest: rest.as_ref() }),
            Shape::Map(map) => Some(Object { fields: &[], rest: Some(map) }),
            _ => None,
        }
    }

    /// The value of one of this record's fields.
    pub fn field(&self, field: &Field<'a>) -> Slot<'a> {
        let mut declarations: Vec<_> = self.nodes().filter_map(|node| node.field(field.name)).collect();
        self.side.budget.spend(self.side.view[self.ty].nodes.len());
        if declarations.is_empty() {
            declarations.extend(self.unanimous(&field.declarations));
        }
        self.side.slot(field.ty, declarations)
    }

    /// The items of this list.
    pub fn item(&self) -> Option<Slot<'a>> {
        let Shape::List(list) = self.shape() else { return None };
        Some(self.side.slot(list.item, self.nodes().filter_map(|node| node.items.as_deref()).collect()))
    }

    /// The values under the keys of this object that are no fields, if the schema gives them a type.
    pub fn rest(&self) -> Option<Slot<'a>> {
        let ty = self.object()?.rest?.value?;
        Some(self.side.slot(ty, self.unanimous(&self.rest_schemas()).into_iter().collect()))
    }

    /// The schemas under `patternProperties` and `additionalProperties`.
    pub fn rest_schemas(&self) -> Vec<&'a Node> {
        let of = |node: &'a Node| node.key_patterns().map(|(_, value)| value).chain(node.additional_schema());
        self.nodes().flat_map(of).collect()
    }

    /// One of the nodes, if they all say the same.
    pub fn unanimous(&self, nodes: &[&'a Node]) -> Option<&'a Node> {
        let (&first, others) = nodes.split_first()?;
        self.side.budget.spend(others.len());
        others.iter().all(|other| self.side.fingerprint(other) == self.side.fingerprint(first)).then_some(first)
    }

    /// The alternatives of a union; of any other type, itself.
    pub fn alternatives(&self) -> Vec<Slot<'a>> {
        let Shape::Union(union) = self.shape() else { return vec![self.clone()] };
        let alternative = |&ty| Slot { is_alternative: true, ..self.side.slot(ty, self.nodes().collect()) };
        union.alternatives.iter().map(alternative).collect()
    }

    /// The one type that admits all alternatives of this union.
    pub fn merged(&self) -> Option<Slot<'a>> {
        let ty = self.side.view.merged(self.ty);
        (ty != self.ty).then(|| Slot { ty, ..self.clone() })
    }
}
