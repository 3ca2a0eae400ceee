//! Decides whether a spec's entry is wrong, given the schema. Where the schema knows less than the spec, the entry
//! stands.

use super::super::grammar::Primitive::{Integer, Long};
use super::super::grammar::{Primitive, Property, SpecType};
use super::super::type_table::TypeTable;
use crate::base::limits;
use crate::ir::view::{Enum, Field, List, Map, Record, Scalar, Shape, TypeId, Update, View};
use crate::model::names::Naming;

/// Added to the depth where a comparison branches. It uses up the depth limit, so a type that holds itself cannot
/// branch again.
const LAST_LEVEL: usize = limits::NESTING;

/// Only types within this depth are compared with each alternative of a union. That is enough for an alias of a list.
const BRANCHING_LEVELS: usize = 4;

/// Compares the types of a spec with those of one resource's schema.
#[derive(Clone, Copy)]
pub(super) struct SpecJudge<'a, 'r> {
    pub naming: &'a Naming<'r>,
    pub scope: &'a TypeTable<'a>,
}

/// How well a type in the spec fits the schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Right,
    /// The spec states one of several kinds of value that the schema admits.
    Partial,
    /// The spec says `Json`, or nothing, where the grammar could state the type.
    Vague,
    /// The spec refuses values that the schema admits, or refers to an undefined type.
    Wrong,
}

/// Called with the name of a property type and the record of the schema that it stands for.
type OnPair<'p, 'a> = &'p mut dyn FnMut(&'a str, TypeId);

impl<'a> SpecJudge<'a, '_> {
    /// How well `ty` fits the schema's type `id`. Calls `pair` for each property type that stands for a record of the
    /// schema.
    pub fn fit(&self, ty: &'a SpecType, id: TypeId, pair: OnPair<'_, 'a>) -> Fit {
        self.fit_below(ty, id, 0, false, pair)
    }

    fn fit_below(&self, ty: &'a SpecType, id: TypeId, depth: usize, is_item: bool, pair: OnPair<'_, 'a>) -> Fit {
        let view = &self.naming.view;
        let whole = self.fit_whole(ty, id, depth, is_item, pair);
        let (Fit::Wrong, Shape::Union(union)) = (whole, view.shape(id)) else { return whole };
        // A union of records counts as one kind of value, so its property type must have the fields of all
        // alternatives.
        if matches!(view.shape(view.merged(id)), Shape::Record(record) if !record.has_typed_rest()) {
            return whole;
        }
        let mut fits = |&id: &TypeId| match (ty, view.shape(id)) {
            // An integer type states one of the union's kinds of value, whatever the width of the schema's number.
            (SpecType::Primitive(Integer | Long), Shape::Scalar(Scalar::Long | Scalar::Number)) => true,
            // Collections of unions that hold themselves would branch at every level.
            _ => depth < BRANCHING_LEVELS && self.fit_whole(ty, id, depth + 1, is_item, pair) != Fit::Wrong,
        };
        // Every alternative is tried, since each record that fits is paired.
        if union.alternatives.iter().filter(|id| fits(id)).count() > 0 { Fit::Partial } else { Fit::Wrong }
    }

    /// Like `fit_below`, but treats a union as the one type that its alternatives merge to.
    fn fit_whole(&self, ty: &'a SpecType, id: TypeId, depth: usize, is_item: bool, pair: OnPair<'_, 'a>) -> Fit {
        let view = &self.naming.view;
        let (written, id) = (id, view.merged(id));
        let right_if = |fits| if fits { Fit::Right } else { Fit::Wrong };
        match (ty, &view[id].shape) {
            (SpecType::Named(name), _) if depth > limits::NESTING || self.scope.get(name).is_none() => Fit::Wrong,
            (SpecType::Named(name), _) if let Some(alias) = self.scope.get(name).and_then(|entry| entry.alias()) => {
                self.fit_below(alias, written, depth + 1, is_item, pair)
            }
            (SpecType::List(item) | SpecType::Map(item), _) if self.is_unknown(id) => {
                self.fit_below(item, id, depth + 1, true, pair)
            }
            (SpecType::Union(_), _) => Fit::Right,
            _ if self.is_unknown(id) => Fit::Right,
            (SpecType::Unstated | SpecType::Primitive(Primitive::Json), _) => {
                if is_statable(view, written, is_item) {
                    Fit::Vague
                } else {
                    Fit::Right
                }
            }
            (SpecType::Primitive(primitive), Shape::Scalar(scalar) | Shape::Enum(Enum { scalar, .. })) => {
                right_if(admits(*primitive, *scalar))
            }
            (SpecType::List(item), Shape::List(List { item: inner, .. }))
            | (SpecType::Map(item), Shape::Map(Map { value: Some(inner), .. })) => {
                self.fit_below(item, *inner, depth + 1, true, pair)
            }
            (SpecType::Map(item), Shape::Record(record)) => {
                let values =
                    record.fields.iter().map(|field| field.ty).chain(record.rest.as_ref().and_then(|rest| rest.value));
                let fits: Vec<_> =
                    values.map(|value| self.fit_below(item, value, depth + LAST_LEVEL, true, pair)).collect();
                match (fits.iter().max(), fits.last()) {
                    // The map is right for the record's free keys, although some of the record's fields have other
                    // types.
                    (Some(Fit::Wrong), Some(Fit::Right | Fit::Partial)) if record.has_typed_rest() => Fit::Partial,
                    (worst, _) => worst.copied().unwrap_or(Fit::Right),
                }
            }
            (SpecType::Map(_) | SpecType::Named(_), Shape::Map(Map { value: None, .. })) => {
                // Consumers drop every key of a value whose property type is empty.
                let entry = ty.name().and_then(|name| self.scope.get(name));
                right_if(entry.is_none_or(|entry| !entry.properties.is_empty()))
            }
            (SpecType::Named(name), Shape::Record(record)) => {
                let fit = if record.has_typed_rest() { Fit::Partial } else { Fit::Right };
                match self.scope.local.get(name.as_str()) {
                    Some(local) if local.properties.is_empty() && fit == Fit::Partial => return Fit::Wrong,
                    Some(_) => pair(name, id),
                    None => return fit.max(right_if(self.global_fits(name, record, depth))),
                }
                fit
            }
            _ => Fit::Wrong,
        }
    }

    /// Whether a global type fits a record. Other resources share the type, so it is never corrected; a use that it
    /// does not fit gets a local type.
    fn global_fits(&self, name: &str, record: &Record<'_>, depth: usize) -> bool {
        let fits = |field: &Field<'_>| {
            let stated = self.scope.get(name).and_then(|global| global.properties.get(field.name));
            let fit =
                stated.map(|stated| self.fit_below(&stated.ty, field.ty, depth + LAST_LEVEL, false, &mut |_, _| {}));
            fit.is_some_and(|fit| fit <= Fit::Partial)
        };
        record.fields.iter().filter(|field| !field.read_only).all(fits)
    }

    /// Whether the schema says nothing about a value. A schema without handlers has a bare object wherever its type is
    /// unknown.
    fn is_unknown(&self, id: TypeId) -> bool {
        match self.naming.view.shape(id) {
            Shape::Any(_) => true,
            Shape::Map(Map { value: None, .. }) => !self.has_handlers(),
            Shape::Record(record) => record.fields.is_empty() && !self.has_handlers(),
            _ => false,
        }
    }

    /// A schema without handlers was converted from a spec, and knows less than that spec did.
    pub fn has_handlers(&self) -> bool {
        self.naming.view.resource.handlers.is_some()
    }

    /// The `UpdateType` that the schema shows to be right, if the spec has another.
    pub fn update_type(&self, stated: &Property, field: &Field<'_>, is_top_level: bool) -> Option<Update> {
        let Some(stated) = stated.update_type else { return Some(field.update) };
        let is_shown = match field.update {
            _ if field.update_varies => false,
            // Without handlers, a schema lists only the top-level properties that always replace the resource.
            Update::Immutable if !self.has_handlers() => is_top_level && stated == Update::Mutable,
            // Few schemas declare their conditionally create-only properties, so a spec's `Conditional` stands.
            Update::Mutable => self.has_handlers() && stated == Update::Immutable,
            Update::Conditional | Update::Immutable => self.has_handlers(),
        };
        (is_shown && stated != field.update).then_some(field.update)
    }

    /// The `DuplicatesAllowed` that the schema shows to be right, if the spec has another.
    pub fn duplicates_allowed(&self, stated: &Property, field: &Field<'_>) -> Option<bool> {
        let shape = self.naming.view.shape(self.naming.view.merged(field.ty));
        let (SpecType::List(_), Shape::List(list)) = (&stated.ty, shape) else { return None };
        let is_shown =
            if stated.duplicates_allowed == Some(false) { !list.unique && self.has_handlers() } else { list.unique };
        is_shown.then_some(!list.unique)
    }
}

fn admits(primitive: Primitive, scalar: Scalar) -> bool {
    match primitive {
        Primitive::String | Primitive::Timestamp | Primitive::Json => true,
        Primitive::Boolean => scalar == Scalar::Boolean,
        Primitive::Integer => scalar == Scalar::Integer,
        Primitive::Long => matches!(scalar, Scalar::Integer | Scalar::Long),
        Primitive::Double => matches!(scalar, Scalar::Integer | Scalar::Long | Scalar::Number),
    }
}

/// Whether the grammar can state a type with no Json in it.
fn is_statable(view: &View<'_>, id: TypeId, is_item: bool) -> bool {
    match view.shape(view.merged(id)) {
        // `String` would take a union of scalars, but is no more exact than `Json`.
        Shape::Scalar(_) | Shape::Enum(_) => view.merged(id) == view.resolve(id),
        Shape::Record(record) => !record.fields.is_empty() && !record.has_typed_rest(),
        Shape::List(List { item, .. }) | Shape::Map(Map { value: Some(item), .. }) => {
            !is_item && is_statable(view, *item, true)
        }
        Shape::Map(_) | Shape::Any(_) | Shape::Union(_) | Shape::Named(_) => false,
    }
}
