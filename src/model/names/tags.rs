//! Which records the spec's global `Tag` can stand for.

use crate::ir::view::{Enum, Scalar, Shape, TypeId, View};
use crate::model::spelling::GLOBAL_TAG;

/// Whether a type is a record of exactly the strings `Key` and `Value`.
pub(super) fn is_key_value(view: &View<'_>, id: TypeId) -> bool {
    let Shape::Record(record) = view.shape(id) else { return false };
    let is_string = |name| {
        record.field(name).is_some_and(|field| {
            let shape = view.shape(view.merged(field.ty));
            matches!(shape, Shape::Scalar(Scalar::String) | Shape::Enum(Enum { scalar: Scalar::String, .. }))
        })
    };
    record.fields.len() == 2 && is_string("Key") && is_string("Value") && !record.has_typed_rest()
}

pub(super) fn is_called_tag(view: &View<'_>, id: TypeId) -> bool {
    matches!(&view[id].shape, Shape::Named(named) if named.name == GLOBAL_TAG)
}
