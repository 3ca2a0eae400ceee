//! How alike two types are: by the members that they share, and by whether one can hold the values of the other.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use crate::ir::view;
use crate::model::types::DEEPEST;
use crate::model::{Deprecation, Kind, Resource, Shape, Type};

/// How many members two types share. A member is a field of a record, a value of an enum or an alternative's label.
#[derive(Clone, Copy)]
pub(crate) struct Likeness {
    pub shared: usize,
    /// How many members each of the two types has.
    sizes: [usize; 2],
}

/// How much two types must share to count as two versions of one type.
#[derive(Clone, Copy)]
pub(crate) enum Evidence {
    /// One member is enough to keep a name of the spec. The two types have the same name or path already, and a rename
    /// would break the spec's consumers.
    OneMember,
    /// The model merges a pair into one published type for good, so half of the smaller type must be shared. A type that
    /// has only grown always passes.
    HalfOfSmaller,
    /// `diff` reports every member that a pair does not share as a change. If that is most of them, one removed and one
    /// added alternative describe the edit better.
    HalfOfAll,
}

impl Likeness {
    /// Compares the `members` of one type with another type, which has `other_size` members.
    pub fn of<'a>(
        members: impl ExactSizeIterator<Item = &'a str>,
        other_size: usize,
        other_has: impl Fn(&str) -> bool,
    ) -> Self {
        Self { sizes: [members.len(), other_size], shared: members.filter(|member| other_has(member)).count() }
    }

    /// Compares the fields of one of today's records with a record of a spec.
    pub fn of_fields<T>(fields: &[view::Field<'_>], earlier: &BTreeMap<String, T>) -> Self {
        Self::of(fields.iter().map(|field| field.name), earlier.len(), |key| earlier.contains_key(key))
    }

    pub fn of_sets(one: &BTreeSet<&str>, other: &BTreeSet<&str>) -> Self {
        Self { shared: one.intersection(other).count(), sizes: [one.len(), other.len()] }
    }

    /// The shared members as thousandths of all members. Two types without members are wholly alike.
    pub fn per_mille(self) -> usize {
        (1000 * self.shared).checked_div(self.sizes[0] + self.sizes[1] - self.shared).unwrap_or(1000)
    }

    /// Whether the types share enough to count as two versions of one type.
    pub fn shows(self, evidence: Evidence) -> bool {
        let Self { shared, sizes: [one, other] } = self;
        match evidence {
            Evidence::OneMember => shared > 0,
            Evidence::HalfOfSmaller => (one == 0) == (other == 0) && 2 * shared >= one.min(other),
            Evidence::HalfOfAll => self.per_mille() >= 500,
        }
    }
}

/// The members of the named type inside `ty`. Members that upstream has removed count only `with_removed`.
pub(crate) fn members<'r>(resource: &'r Resource, ty: &Type, with_removed: bool) -> BTreeSet<&'r str> {
    let all: Vec<_> = match resource.shape(ty.leaf()) {
        Some(Shape::Record(record)) => record.fields.iter().map(|(key, field)| (key, field.deprecated)).collect(),
        Some(Shape::Enum(listed)) => listed.values.iter().map(|value| (&value.value, value.deprecated)).collect(),
        Some(Shape::Union(union)) => union.alternatives.iter().map(|form| (&form.label, form.deprecated)).collect(),
        Some(Shape::Alias(_)) | None => Vec::new(),
    };
    let counted = all.into_iter().filter(|(_, deprecated)| with_removed || *deprecated != Some(Deprecation::Removed));
    counted.map(|(member, _)| member.as_str()).collect()
}

/// Whether the published type `old` can hold the values of `new`, once the types that `old` names have gained today's
/// members.
pub(crate) fn fits<'a>(published: &'a Resource, mut old: &'a Type, today: &'a Resource, mut new: &'a Type) -> bool {
    // The loop is bounded because a collection may hold itself.
    for _ in 0..2 * DEEPEST {
        (old, new) = (published.unaliased(old), today.unaliased(new));
        (old, new) = match ((published.shape(old), today.shape(new)), &old.kind, &new.kind) {
            ((Some(Shape::Union(_)), _), _, kind) => return *kind != Kind::Any,
            ((Some(Shape::Record(was)), Some(Shape::Record(is))), ..) => match (&was.other_keys, &is.other_keys) {
                (Some(was), Some(is)) if was.kind != Kind::Any => (was, is),
                _ => return true,
            },
            ((Some(was), Some(is)), ..) => return discriminant(was) == discriminant(is),
            (_, Kind::List { items: was }, Kind::List { items: is })
            | (_, Kind::Map { values: was }, Kind::Map { values: is }) => (&**was, &**is),
            (_, Kind::Integer | Kind::Long, Kind::Integer | Kind::Long) => return true,
            (_, was, is) => return discriminant(was) == discriminant(is),
        };
    }
    true
}

/// Like [`fits`], for an attribute. Code only reads an attribute, so a string and an enum of strings count as the same.
pub(crate) fn reads_alike<'a>(published: &'a Resource, old: &'a Type, today: &'a Resource, new: &'a Type) -> bool {
    match old.inner().zip(new.inner()) {
        Some((was, is)) => discriminant(&old.kind) == discriminant(&new.kind) && reads_alike(published, was, today, is),
        None => (published.is_text(old) && today.is_text(new)) || fits(published, old, today, new),
    }
}

/// Whether two types of one resource differ at most in constraints, in the width of integers and in the use of aliases.
pub(crate) fn is_same<'a>(resource: &'a Resource, mut one: &'a Type, mut other: &'a Type) -> bool {
    for _ in 0..2 * DEEPEST {
        (one, other) = (resource.unaliased(one), resource.unaliased(other));
        match (&one.kind, &other.kind, one.inner().zip(other.inner())) {
            (a, b, Some(inner)) if discriminant(a) == discriminant(b) => (one, other) = inner,
            (Kind::Integer | Kind::Long, Kind::Integer | Kind::Long, _) => return true,
            (a, b, _) => return a == b,
        }
    }
    true
}
