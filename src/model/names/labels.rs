//! What an alternative of a union is recognised by: its label, its JSON type and its first fields. An alternative has
//! no property path of its own, so a baseline needs these to find it again.

use std::collections::BTreeSet;

use heck::ToUpperCamelCase;

use super::outline::{NamedAlternative, TypeNames};
use crate::base::limits;
use crate::ir::view::{Shape, TypeId, View};
use crate::model::spelling::legal;

/// How many field names are stored to recognise an alternative by.
const MOST_FIELDS: usize = 32;

impl NamedAlternative {
    pub fn new(view: &View<'_>, id: TypeId, label: String, names: TypeNames) -> Self {
        let kind = match view.shape(id) {
            Shape::Scalar(scalar) => scalar.json_type().name(),
            Shape::Enum(values) => values.scalar.json_type().name(),
            Shape::List(_) => "array",
            Shape::Map(_) | Shape::Record(_) | Shape::Any(_) | Shape::Union(_) | Shape::Named(_) => "object",
        };
        Self { label, names, kind: kind.to_owned(), fields: first_fields(view, id) }
    }
}

/// The first field names of the records that a type is or holds. Only the nearest types are searched, because unions
/// that hold each other would otherwise all give the same names.
fn first_fields(view: &View<'_>, id: TypeId) -> Vec<String> {
    const MOST_TYPES: usize = 32;
    let (mut types, mut names, mut done) = (vec![id], BTreeSet::new(), 0);
    while let Some(&id) = types.get(done) {
        let parts = match view.shape(view.merged(id)) {
            Shape::Record(record) => {
                names.extend(record.fields.iter().take(MOST_FIELDS).map(|field| field.name));
                &[]
            }
            Shape::List(list) => std::slice::from_ref(&list.item),
            Shape::Map(map) => map.value.as_slice(),
            Shape::Union(union) => &union.alternatives,
            Shape::Any(_) | Shape::Scalar(_) | Shape::Enum(_) | Shape::Named(_) => &[],
        };
        types.extend(parts.iter().take(MOST_TYPES - types.len()));
        done += 1;
    }
    names.into_iter().take(MOST_FIELDS).map(str::to_owned).collect()
}

/// The word that an alternative's variant is named after: its definition, its only required field, its title or its
/// JSON type.
pub(super) fn label(view: &View<'_>, id: TypeId) -> String {
    let word = match &view[id].shape {
        Shape::Named(named) => &named.name,
        Shape::Record(record) => {
            let mut required = record.fields.iter().filter(|field| field.required || record.fields.len() == 1);
            match (required.next(), required.next(), view[id].at.title()) {
                (Some(only), None, _) => only.name,
                (_, _, Some(title)) => &title[..title.floor_char_boundary(limits::PATH_BYTES)],
                (Some(first), Some(_), None) => first.name,
                (None, _, None) => record.fields.first().map_or("Empty", |first| first.name),
            }
        }
        Shape::Scalar(scalar) => scalar.json_type().name(),
        Shape::Enum(values) => values.scalar.json_type().name(),
        Shape::List(_) => "List",
        Shape::Map(_) => "Map",
        Shape::Any(_) | Shape::Union(_) => "Other",
    };
    let is_capitalised = word.starts_with(|first: char| first.is_ascii_uppercase());
    if is_capitalised { legal(word) } else { legal(&word.to_upper_camel_case()) }
}
