//! Decides which types of a view get a name in the model, and which alternatives count as the same type.

use foldhash::{HashMap, HashSet};

use super::names::Naming;
use super::types::DEEPEST;
use crate::ir::view::{Map, Scalar, Shape, TypeId, View};

pub(crate) struct Resolver<'n, 'r> {
    naming: &'n Naming<'r>,
    alternatives: HashMap<TypeId, Vec<TypeId>>,
}

/// One level of a type, without its constraints.
#[derive(PartialEq, Eq, Hash)]
enum Level {
    List,
    Map,
    Scalar(Scalar),
    Named(TypeId),
}

impl<'n, 'r> Resolver<'n, 'r> {
    pub fn new(naming: &'n Naming<'r>) -> Self {
        Self { naming, alternatives: HashMap::default() }
    }

    /// The alternatives of a union, without those that differ from an earlier one only in their constraints.
    pub fn alternatives(&mut self, union: TypeId) -> &[TypeId] {
        let view = &self.naming.view;
        self.alternatives.entry(union).or_insert_with(|| {
            let Shape::Union(union) = view.shape(union) else { return Vec::new() };
            let mut seen = HashSet::default();
            union.alternatives.iter().copied().filter(|&id| seen.insert(levels(view, id))).collect()
        })
    }

    /// The type behind a reference, or behind a union whose alternatives differ only in constraints.
    pub fn canonical(&mut self, id: TypeId) -> TypeId {
        let view = &self.naming.view;
        let id = view.resolve(id);
        if matches!(view[id].shape, Shape::Union(_)) && self.alternatives(id).len() < 2 { view.merged(id) } else { id }
    }

    /// The name that a [canonical](Self::canonical) type has in the model. Scalars and most lists have none.
    pub fn name(&mut self, id: TypeId) -> Option<&'n str> {
        let is_named = match &self.naming.view[id].shape {
            Shape::Record(_) | Shape::Union(_) | Shape::Map(Map { value: Some(_), .. }) => true,
            Shape::Enum(values) => values.scalar == Scalar::String,
            Shape::List(_) => self.is_recursive(id),
            Shape::Any(_) | Shape::Scalar(_) | Shape::Map(_) | Shape::Named(_) => false,
        };
        is_named.then(|| Some(self.naming.name(id)?.text.as_str()))?
    }

    /// Whether a collection holds itself, or nests more than [`DEEPEST`] levels deep. Such a collection needs a name.
    pub(super) fn is_recursive(&mut self, collection: TypeId) -> bool {
        let mut path = vec![collection];
        while let Some(inner) = path.last().and_then(|&last| held(&self.naming.view[last].shape)) {
            let inner = self.canonical(inner);
            if path.contains(&inner) || path.len() == DEEPEST {
                return inner == collection || path.len() == DEEPEST;
            }
            path.push(inner);
        }
        false
    }
}

/// The type of a list's items or of a map's values, if the schema states it.
fn held(shape: &Shape<'_>) -> Option<TypeId> {
    match shape {
        Shape::List(list) => Some(list.item),
        Shape::Map(map) => map.value,
        _ => None,
    }
}

fn levels(view: &View<'_>, id: TypeId) -> Vec<Level> {
    let scalar = |scalar| Level::Scalar(if scalar == Scalar::Long { Scalar::Integer } else { scalar });
    let level = |id| match view.shape(id) {
        Shape::List(_) => Some(Level::List),
        Shape::Map(_) => Some(Level::Map),
        Shape::Scalar(own) => Some(scalar(*own)),
        Shape::Enum(values) if values.scalar != Scalar::String => Some(scalar(values.scalar)),
        Shape::Enum(_) | Shape::Record(_) | Shape::Union(_) => Some(Level::Named(view.resolve(id))),
        Shape::Any(_) | Shape::Named(_) => None,
    };
    std::iter::successors(Some(id), |&id| held(view.shape(id))).take(DEEPEST + 1).map_while(level).collect()
}
