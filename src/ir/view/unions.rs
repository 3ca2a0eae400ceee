//! Normalises unions. Nested unions are flattened, a union that amounts to one type becomes that type, and each
//! remaining union gets a merged type, where possible, for outputs that have no unions.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::conjunction;
use super::{Enum, Field, List, Map, Record, Scalar, Shape, Type, TypeId, Union, Untyped};
use crate::base::budget::Budget;

/// Gives every union the form that [`Union`] describes. This may add links, so shorten them afterwards.
pub(super) fn settle(types: &mut Vec<Type<'_>>, budget: &Budget) {
    let mut unions = UnionSettler { types, budget, by_members: HashMap::default() };
    let mut next = 0;
    // The list grows during the loop, because merging adds a union for each part in which the alternatives differ.
    while next < unions.types.len() {
        if matches!(unions.types[next].shape, Shape::Union(_)) {
            unions.types[next].shape = unions.settled(TypeId(next));
        }
        next += 1;
    }
}

struct UnionSettler<'a, 'r> {
    types: &'a mut Vec<Type<'r>>,
    budget: &'a Budget,
    by_members: HashMap<Vec<TypeId>, TypeId>,
}

impl<'r> UnionSettler<'_, 'r> {
    fn resolve(&self, mut id: TypeId) -> TypeId {
        while let Shape::Named(named) = &self.types[id.0].shape {
            id = named.target;
        }
        id
    }

    fn shape(&self, id: TypeId) -> &Shape<'r> {
        &self.types[self.resolve(id).0].shape
    }

    /// The distinct types in `members`, with nested unions expanded. The schemas `null` and `false` are dropped unless
    /// nothing else remains.
    fn flatten(&mut self, members: &[TypeId]) -> Vec<TypeId> {
        let (mut leaves, mut seen, mut dropped) = (Vec::new(), HashSet::default(), None);
        let mut pending: Vec<TypeId> = members.iter().rev().copied().collect();
        while let Some(id) = pending.pop() {
            self.budget.spend(1);
            match self.shape(id) {
                _ if !seen.insert(self.resolve(id)) => {}
                Shape::Union(union) => pending.extend(union.alternatives.iter().rev()),
                Shape::Any(Untyped::Null | Untyped::Never) => dropped = Some(id),
                _ => leaves.push(id),
            }
        }
        if leaves.is_empty() { Vec::from_iter(dropped) } else { leaves }
    }

    fn settled(&mut self, id: TypeId) -> Shape<'r> {
        if self.budget.is_spent() {
            return Shape::Any(Untyped::TooComplex);
        }
        let alternatives = self.flatten(&[id]);
        let untyped = alternatives.iter().find_map(|&member| match self.shape(member) {
            Shape::Any(why) => Some(*why),
            _ => None,
        });
        match (untyped, &alternatives[..]) {
            (Some(why), _) => return Shape::Any(why),
            (None, []) => return Shape::Any(Untyped::Circular),
            (None, [only]) => return Shape::link(*only),
            (None, _) => {}
        }
        if let Some(scalar) = self.one_scalar(&alternatives) {
            return scalar;
        }
        let merged = self.merge(&alternatives).map(|shape| {
            self.types.push(Type { shape, ..self.types[id.0].clone() });
            TypeId(self.types.len() - 1)
        });
        Shape::Union(Union { alternatives, merged })
    }

    fn scalar_of(&self, id: TypeId) -> Option<Scalar> {
        match self.shape(id) {
            Shape::Scalar(scalar) | Shape::Enum(Enum { scalar, .. }) => Some(*scalar),
            _ => None,
        }
    }

    /// The single scalar or enum that the alternatives amount to, if they are all the same scalar or all numeric.
    fn one_scalar(&self, alternatives: &[TypeId]) -> Option<Shape<'r>> {
        let mut scalars = alternatives.iter().map(|&id| self.scalar_of(id));
        let first = scalars.next()??;
        let scalar = scalars.try_fold(first, |widest, next| widest.widen(next?))?;
        let lists = self
            .each(alternatives, |shape| if let Shape::Enum(choices) = shape { Some(choices.clone()) } else { None });
        Some(lists.map_or(Shape::Scalar(scalar), |lists| {
            Shape::Enum(Enum {
                scalar,
                values: conjunction::distinct(lists.into_iter().flat_map(|choices| choices.values)),
            })
        }))
    }

    /// Applies `pick` to the shape of each type. Returns `None` unless it succeeds for all of them.
    fn each<T>(&self, ids: &[TypeId], pick: impl Fn(&Shape<'r>) -> Option<T>) -> Option<Vec<T>> {
        ids.iter().map(|&id| pick(self.shape(id))).collect()
    }

    /// One shape that accepts every alternative. Returns `None` if their structures are too different.
    fn merge(&mut self, alternatives: &[TypeId]) -> Option<Shape<'r>> {
        if alternatives.iter().all(|&id| self.scalar_of(id).is_some()) {
            // CloudFormation takes any scalar where it wants a string.
            return Some(Shape::Scalar(Scalar::String));
        }
        if let Some(lists) =
            self.each(alternatives, |shape| if let Shape::List(list) = shape { Some(*list) } else { None })
        {
            let item = self.union_of(&lists.iter().map(|list| list.item).collect::<Vec<_>>());
            return Some(Shape::List(List { item, unique: lists.iter().all(|list| list.unique) }));
        }
        let objects = self.each(alternatives, |shape| match shape {
            Shape::Record(record) => Some(record.clone()),
            Shape::Map(map) => Some(Record { fields: Vec::new(), rest: Some(map.clone()) }),
            _ => None,
        })?;
        let has_fields = objects.iter().any(|object| !object.fields.is_empty());
        if has_fields && objects.iter().any(Record::has_typed_rest) {
            return None;
        }
        let rest = self.merge_rests(&objects);
        Some(match rest {
            Some(map) if !has_fields => Shape::Map(map),
            rest => Shape::Record(Record { fields: self.merge_fields(&objects), rest }),
        })
    }

    fn merge_rests(&mut self, objects: &[Record<'r>]) -> Option<Map<'r>> {
        let maps: Vec<&Map> = objects.iter().filter_map(|object| object.rest.as_ref()).collect();
        maps.first()?;
        Some(match maps.iter().map(|map| map.value).collect::<Option<Vec<_>>>() {
            Some(values) => Map {
                key_patterns: maps.iter().flat_map(|map| map.key_patterns.iter().copied()).collect(),
                value: Some(self.union_of(&values)),
            },
            None => Map { key_patterns: Vec::new(), value: None },
        })
    }

    fn merge_fields(&mut self, objects: &[Record<'r>]) -> Vec<Field<'r>> {
        let mut by_name = BTreeMap::<&str, Vec<&Field>>::new();
        for field in objects.iter().flat_map(|object| &object.fields) {
            self.budget.spend(conjunction::cost_of_field(field.name, &field.declarations));
            by_name.entry(field.name).or_default().push(field);
        }
        let merge = |(name, fields): (&'r str, Vec<&Field<'r>>)| {
            let ty = self.union_of(&fields.iter().map(|field| field.ty).collect::<Vec<_>>());
            let required = fields.len() == objects.len() && fields.iter().all(|field| field.required);
            let mut seen = HashSet::default();
            let declarations = fields.iter().flat_map(|field| field.declarations.iter().copied());
            Field::new(name, ty, declarations.filter(|node| seen.insert(node.identity())).collect(), required)
        };
        by_name.into_iter().map(merge).collect()
    }

    /// The type that accepts all of `members`, which must not be empty. Equal sets of members get the same type, which
    /// is why merging recursive types ends.
    fn union_of(&mut self, members: &[TypeId]) -> TypeId {
        if members.iter().all(|&member| self.resolve(member) == self.resolve(members[0])) {
            return members[0];
        }
        let alternatives = self.flatten(members);
        let mut key: Vec<TypeId> = alternatives.iter().map(|&id| self.resolve(id)).collect();
        key.sort();
        let fresh = TypeId(self.types.len());
        let id = *self.by_members.entry(key).or_insert(fresh);
        if id == fresh {
            self.budget.spend(16);
            let at = self.types[members[0].0].at;
            self.types.push(Type { shape: Shape::Union(Union { alternatives, merged: None }), at, nodes: Vec::new() });
        }
        id
    }
}
