//! One version of a resource (a side), and a place for a value in that version (a slot).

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
    /// Where each `$ref` ends, cached so that a long chain of references is followed only once.
    ends: RefCell<HashMap<usize, &'a Node>>,
    fingerprints: RefCell<Fingerprints>,
    /// Both sides share the budget. When it runs out, the walk gives up.
    pub budget: &'a Budget,
}

impl<'a> Side<'a> {
    pub fn new(naming: &'a Naming<'a>, availability: &'a Availability, budget: &'a Budget) -> Self {
        let (patterns, ends, fingerprints) = Default::default();
        Self { naming, view: &naming.view, availability, patterns, ends, fingerprints, budget }
    }

    /// The node at the end of a chain of bare references. The result is itself a reference only if the chain dangles or
    /// is circular, or if constraints stand beside the `$ref`, as `validate` enforces those.
    pub fn dereference(&self, mut node: &'a Node) -> &'a Node {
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

    /// A hash that is equal for schemas that say the same, whatever the order of their keys and their use of
    /// definitions.
    pub fn fingerprint(&self, node: &'a Node) -> u64 {
        self.fingerprints.borrow_mut().of(node, self.view.resource, |node| self.dereference(node))
    }

    pub fn root(&'a self) -> Slot<'a> {
        self.slot(View::ROOT, Vec::new())
    }

    /// The slot for a value of type `ty` that must match all of `declarations`.
    pub fn slot(&'a self, ty: TypeId, declarations: Vec<&'a Node>) -> Slot<'a> {
        let mut slot = Slot { side: self, ty: self.view.resolve(ty), extra: Vec::new(), is_alternative: false };
        let own = &self.view[slot.ty].nodes;
        let is_whole_type = |node| matches!(own[..], [only] if std::ptr::eq(only, self.dereference(node)) && only.combinators.is_empty());
        if declarations.iter().copied().all(is_whole_type) {
            return slot;
        }
        let own: HashSet<usize> = own.iter().map(|node| node.identity()).collect();
        let end = |branch| self.dereference(branch).identity();
        let always_applies = |group: &'a Combinator| {
            !group.is_choice() || group.branches.iter().all(|branch| end(branch) == end(&group.branches[0]))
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
    /// The type, with names resolved, so its shape is never `Named`.
    pub ty: TypeId,
    /// The nodes that apply here beyond the type's own.
    pub extra: Vec<&'a Node>,
    /// Whether the slot is one alternative of a union. The union's own nodes are then among `extra`.
    pub is_alternative: bool,
}

/// Identifies a slot within its side.
pub(super) type SlotKey = (TypeId, Vec<usize>);

/// A record or a map: its known keys, and what any other keys may hold.
#[derive(Clone, Copy)]
pub(super) struct ObjectShape<'a> {
    pub fields: &'a [Field<'a>],
    pub rest: Option<&'a Map<'a>>,
}

impl<'a> ObjectShape<'a> {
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

    /// The fingerprint of the type as the schema writes it, without what this use adds.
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

    /// Every node that a value here must match. A module's root has none, because its schema describes the template
    /// fragment and not the module's inputs.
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

    pub fn object(&self) -> Option<ObjectShape<'a>> {
        match self.shape() {
            Shape::Record(Record { fields, rest }) => Some(ObjectShape { fields, rest: rest.as_ref() }),
            Shape::Map(map) => Some(ObjectShape { fields: &[], rest: Some(map) }),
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

    /// The values under this object's keys that are not fields, if the schema gives them a type.
    pub fn rest(&self) -> Option<Slot<'a>> {
        let ty = self.object()?.rest?.value?;
        Some(self.side.slot(ty, self.unanimous(&self.rest_schemas()).into_iter().collect()))
    }

    /// The schemas under `patternProperties` and `additionalProperties`.
    pub fn rest_schemas(&self) -> Vec<&'a Node> {
        let of = |node: &'a Node| node.key_patterns().map(|(_, value)| value).chain(node.additional_schema());
        self.nodes().flat_map(of).collect()
    }

    /// The first of the nodes, provided that they all say the same.
    pub fn unanimous(&self, nodes: &[&'a Node]) -> Option<&'a Node> {
        let (&first, others) = nodes.split_first()?;
        self.side.budget.spend(others.len());
        others.iter().all(|other| self.side.fingerprint(other) == self.side.fingerprint(first)).then_some(first)
    }

    /// The alternatives of a union, or the slot itself if it is not a union.
    pub fn alternatives(&self) -> Vec<Slot<'a>> {
        let Shape::Union(union) = self.shape() else { return vec![self.clone()] };
        let alternative = |&ty| Slot { is_alternative: true, ..self.side.slot(ty, self.nodes().collect()) };
        union.alternatives.iter().map(alternative).collect()
    }

    /// The one type that admits all alternatives of this union. A slot without such a type is returned as it is.
    pub fn merged(&self) -> Slot<'a> {
        Slot { ty: self.side.view.merged(self.ty), ..self.clone() }
    }
}
