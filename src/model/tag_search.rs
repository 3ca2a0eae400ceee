//! Finds the property that holds a resource's tags, and the shape in which they are written.

use std::collections::BTreeMap;

use super::{Kind, Record, Resource, Shape, TagShape, Tags, Type};
use crate::base::pointer;
use crate::ir;
use crate::ir::errata::{Errata, TagHabit};
use crate::ir::tagging::DEFAULT_TAG_PROPERTY;

/// The step of a path that stands for every item of a list.
const EACH: &str = "*";

/// Finds the property that `tagging` names, or else `Tags`, provided that its type can hold any key with any value.
pub(super) fn find(schema: &ir::Resource, resource: &Resource, errata: &Errata) -> Option<Tags> {
    let (tagging, habit) = (schema.tagging(), errata.tag_habit(&schema.type_name));
    if habit.is_none() && !tagging.is_taggable() {
        return None;
    }
    let habit = habit.cloned().unwrap_or_default();
    [&tagging.property(), DEFAULT_TAG_PROPERTY].into_iter().find_map(|place| at(resource, place, &habit))
}

fn at(resource: &Resource, place: &str, habit: &TagHabit) -> Option<Tags> {
    let (mut path, mut ty) = (Vec::new(), None);
    for key in pointer::segments(place).skip(1).filter(|key| key != EACH) {
        let owner = match ty.map(|ty| resource.unaliased(ty)) {
            None => &resource.properties,
            Some(Type { kind: Kind::List { items }, .. }) => {
                path.push(EACH.to_owned());
                records(resource, items).next()?
            }
            Some(ty) => records(resource, ty).next()?,
        };
        ty = Some(&owner.fields.get(&*key).filter(|field| !field.read_only)?.ty);
        path.push(key.into_owned());
    }
    let shape_of = |ty| forms(resource, ty).find_map(|form| shape(resource, form, habit));
    let shape = shape_of(ty?).or_else(|| {
        // Some resource types wrap their list of tags in an object with one field.
        let (key, only) = records(resource, ty?).find(|record| record.fields.len() == 1)?.inputs().next()?;
        path.push(key.to_owned());
        shape_of(&only.ty).filter(|_| only.ty.kind != Kind::Any)
    })?;
    Some(Tags { path, shape, deprecated: None, deprecated_since: None })
}

fn shape(resource: &Resource, ty: &Type, habit: &TagHabit) -> Option<TagShape> {
    let takes_text = |ty: &Type| forms(resource, ty).any(|form| form.kind == Kind::Any || resource.is_text(form));
    let of_record = |record: &Record| {
        let called = |word: &str| {
            let is_called = |key: &str| [word, &format!("Tag{word}")].iter().any(|name| key.eq_ignore_ascii_case(name));
            record.inputs().find(|(key, field)| is_called(key) && takes_text(&field.ty)).map(|(key, _)| key.to_owned())
        };
        let (key, value) = (called("Key")?, called("Value")?);
        let others = record.inputs().filter(|(name, field)| field.required && *name != key && *name != value);
        let others = others.filter(|(name, _)| !habit.constants.contains_key(*name));
        let mut constants = habit.constants.clone();
        constants.retain(|name, _| record.fields.contains_key(name));
        let flags = others.map(|(name, field)| (field.ty.kind == Kind::Boolean).then(|| name.to_owned()));
        Some(TagShape::List { flags: flags.collect::<Option<_>>()?, key, value, constants })
    };
    match &ty.kind {
        Kind::Any => Some(TagShape::Map),
        Kind::Map { values } => takes_text(values).then_some(TagShape::Map),
        Kind::List { items } if items.leaf().kind == Kind::Any => {
            let (key, value) = ("Key".to_owned(), "Value".to_owned());
            Some(TagShape::List { key, value, flags: Vec::new(), constants: BTreeMap::new() })
        }
        Kind::List { items } if items.kind == Kind::String => {
            Some(TagShape::Text { separator: habit.separator.clone()? })
        }
        Kind::List { items } => records(resource, items).find_map(of_record),
        _ => None,
    }
}

/// The alternatives of a union, or the type itself if it is not a union. Aliases are replaced by what they stand for.
fn forms<'a>(resource: &'a Resource, ty: &'a Type) -> impl Iterator<Item = &'a Type> {
    let forms = match resource.shape(ty) {
        Some(Shape::Union(union)) => union.alternatives.iter().map(|alternative| &alternative.ty).collect(),
        _ => vec![ty],
    };
    forms.into_iter().map(|form| resource.unaliased(form))
}

fn records<'a>(resource: &'a Resource, ty: &'a Type) -> impl Iterator<Item = &'a Record> {
    forms(resource, ty).filter_map(|form| match resource.shape(form)? {
        Shape::Record(record) => Some(record),
        _ => None,
    })
}
