//! Lists the attributes of a resource, which are the values that `Fn::GetAtt` can read.

use std::collections::{BTreeMap, VecDeque};

use super::pointers::{self, ReadOnly};
use super::{Attribute, Field, List, Scalar, Shape, Type, TypeId, View};
use crate::base::pointer;

/// How many levels of a read-only record's fields are attributes of their own, as in AWS's spec.
pub(crate) const FIELD_LEVELS: usize = 2;

/// The most attributes that a resource gets from the fields of records. Wide records nested in each other would
/// multiply without this limit. Real schemas give fewer than 100.
pub(crate) const MOST_FIELD_ATTRIBUTES: usize = 10_000;

/// Returns the attributes, and whether the limit on their number left some out.
pub(super) fn gather<'r>(view: &View<'r>, read_only: &[ReadOnly<'r>]) -> (Vec<Attribute<'r>>, bool) {
    let mut by_name = BTreeMap::new();
    let mut add = |name: String, field: &Field<'r>, is_listed| {
        by_name.insert(name.clone(), Attribute { name, field: field.clone(), is_listed });
    };
    let name_of = |pointer| pointer::segments(pointer).skip(1).collect::<Vec<_>>().join(".");
    let mut pending: VecDeque<_> = read_only
        .iter()
        .map(|property| (name_of(property.pointer), &property.field, 0, !stands_for_ref(view, property.pointer)))
        .collect();
    let mut derived = 0;
    while let Some((name, field, level, is_listed)) = pending.pop_front() {
        if let (true, Shape::Record(record)) = (level < FIELD_LEVELS, view.shape(view.merged(field.ty))) {
            let within_limit = record.fields.iter().take(MOST_FIELD_ATTRIBUTES.saturating_sub(derived));
            pending.extend(within_limit.map(|inner| (format!("{name}.{}", inner.name), inner, level + 1, is_listed)));
            derived += record.fields.len();
        }
        if view.resource.spec_attributes.as_ref().is_none_or(|listed| listed.contains(&name)) {
            add(name, field, is_listed);
        }
    }
    for field in view.errata.attributes(&view.resource.type_name).filter_map(|name| view.root().field(name)) {
        add(field.name.to_owned(), field, true);
    }
    (by_name.into_values().collect(), derived > MOST_FIELD_ATTRIBUTES)
}

/// Corrects the type of each attribute that the errata list under `text-attributes`. A list becomes a list of strings,
/// and anything else a string.
pub(super) fn make_text(view: &mut View<'_>) {
    for name in view.errata.text_attributes(&view.resource.type_name) {
        let Ok(index) = view.attributes.binary_search_by_key(&name, |attribute| &attribute.name) else { continue };
        let declared = view.attributes[index].field.ty;
        let (at, is_list) = (view[declared].at, matches!(view.shape(declared), Shape::List(_)));
        let mut add = |shape| {
            view.types.push(Type { shape, at, nodes: Vec::new() });
            TypeId(view.types.len() - 1)
        };
        let item = add(Shape::Scalar(Scalar::String));
        view.attributes[index].field.ty = if is_list { add(Shape::List(List { item, unique: false })) } else { item };
    }
}

fn stands_for_ref(view: &View<'_>, pointer: &str) -> bool {
    view.resource.predates_registry() && pointers::is_placeholder_id(view.resource, pointer)
}
