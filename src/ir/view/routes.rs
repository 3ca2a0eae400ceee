//! Finds the named type at the end of a field's lists and maps. Also copies a shared type, so that a baseline (an
//! earlier spec whose names are kept) can give it different names on different paths.

use foldhash::HashSet;

use super::{Field, List, Map, Shape, Type, TypeId, View};
use crate::base::limits;

/// What lies between a field and the record, enum or union that it finally holds.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Route {
    /// The field's type, if it is a list or map that has a name of its own.
    pub collection: Option<TypeId>,
    /// The record, enum or union at the end.
    pub leaf: Option<TypeId>,
    pub through_list: bool,
    pub through_map: bool,
}

impl<'r> View<'r> {
    pub fn route(&self, start: TypeId) -> Route {
        let (mut route, mut id) = (Route::default(), start);
        // The loop is bounded because a list can contain itself.
        for _ in 0..limits::NESTING {
            id = match (self.shape(self.merged(id)), self.shape(id)) {
                (Shape::List(list), _) => {
                    route.through_list = true;
                    list.item
                }
                (Shape::Map(Map { value: Some(value), .. }), _) => {
                    route.through_map = true;
                    *value
                }
                (_, Shape::Record(_) | Shape::Enum(_) | Shape::Union(_)) => {
                    route.leaf = Some(self.resolve(id));
                    break;
                }
                _ => break,
            };
        }
        let has_name = matches!(self[start].shape, Shape::Named(_) | Shape::Union(_));
        Route { collection: (has_name && id != start).then(|| self.resolve(start)), ..route }
    }

    /// The fields of the records that a type is or contains, sorted and with each name once. The search passes through
    /// lists, maps and unions, since they add no step to a property's path.
    pub fn fields_in(&self, id: TypeId) -> Vec<&Field<'r>> {
        let (mut pending, mut seen, mut fields) = (vec![id], HashSet::default(), Vec::new());
        while let Some(id) = pending.pop() {
            match &self[self.merged(id)].shape {
                _ if !seen.insert(self.merged(id)) => {}
                Shape::Record(record) => fields.extend(&record.fields),
                other => other.for_each_part(|part| pending.push(part)),
            }
        }
        fields.sort_by_key(|field| field.name);
        fields.dedup_by_key(|field| field.name);
        fields
    }

    /// Adds a shallow copy of a type: the copy refers to the same parts as the original.
    pub fn duplicate(&mut self, id: TypeId) -> TypeId {
        let mut copy = self[id].clone();
        if let Shape::Union(union) = &mut copy.shape {
            union.merged = union.merged.map(|merged| self.duplicate(merged));
        }
        self.types.push(copy);
        TypeId(self.types.len() - 1)
    }

    /// Makes `leaf` the end of the route of a record's field. Call [`apply_pointers`](Self::apply_pointers) afterwards.
    pub fn reroute(&mut self, record: TypeId, field: usize, leaf: TypeId) {
        let Shape::Record(fields) = &self[record].shape else { return };
        let ty = self.rebuilt(fields.fields[field].ty, leaf);
        if let Shape::Record(fields) = &mut self.types[record.0].shape {
            fields.fields[field].ty = ty;
        }
    }

    /// Copies the lists and maps that lead from `id` to its leaf, so that the copies lead to `leaf`.
    fn rebuilt(&mut self, id: TypeId, leaf: TypeId) -> TypeId {
        let shape = match self.shape(id).clone() {
            Shape::List(list) => Shape::List(List { item: self.rebuilt(list.item, leaf), ..list }),
            Shape::Map(map @ Map { value: Some(value), .. }) => {
                Shape::Map(Map { value: Some(self.rebuilt(value, leaf)), ..map })
            }
            // A union of collections would lose its alternatives, so it stays as it is.
            _ if self.route(id).leaf != Some(self.resolve(id)) => return id,
            _ => return leaf,
        };
        self.types.push(Type { shape, ..self[self.resolve(id)].clone() });
        TypeId(self.types.len() - 1)
    }
}
