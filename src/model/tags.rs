//! Where a resource's tags go, and in what shape.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Deprecation, Kind, Record, Resource, Shape, Type, is_default};
use crate::base::pointer;
use crate::ir;
use crate::ir::errata::{Errata, TagHabit};
use crate::ir::tagging::DEFAULT_TAG_PROPERTY;

/// The step of a path that stands for every item of a list.
const EACH: &str = "*";

/// The place of a resource's tags.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Tags {
    /// The keys from the top-level properties down, such as `["Tags"]`. `*` stands for every item of a list.
    pub path: Vec<String>,
    /// What stands there.
    #[serde(flatten)]
    pub shape: TagShape,
    /// Set if today's schema takes no tags there, so that none should be added.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: Option<Deprecation>,
}

/// How tags are written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "shape", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TagShape {
    /// An object from each key to its value.
    Map,
    /// A list with an object for each tag.
    List {
        /// The field for the tag's key: nearly always `Key`.
        key: String,
        /// The field for its value: nearly always `Value`.
        value: String,
        /// The booleans that each tag must have too, such as `PropagateAtLaunch`.
        #[serde(default, skip_serializing_if = "is_default")]
        flags: Vec<String>,
        /// The other fields that each tag must have, with their text. Only the errata know any.
        #[serde(default, skip_serializing_if = "is_default")]
        constants: BTreeMap<String, String>,
    },
    /// A list with a string for each tag, such as `team:shop`. Only the errata know any.
    Text {
        /// What stands between the key and the value.
        separator: String,
    },
}

/// The property that `tagging` names, or else `Tags`, if its type can hold any key with any value.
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
        // Some wrap their list in an object with one field.
        let (key, only) = records(resource, ty?).find(|record| record.fields.len() == 1)?.inputs().next()?;
        path.push(key.to_owned());
        shape_of(&only.ty).filter(|_| only.ty.kind != Kind::Any)
    })?;
    Some(Tags { path, shape, deprecated: None })
}

fn shape(resource: &Resource, ty: &Type, habit: &TagHabit) -> Option<TagShape> {
    let takes_text = |ty: &Type| forms(resource, ty).any(|form| form.kind == Kind::Any || resource.is_text(form));
    let of_record = |record: &Record| {
        let called = |word: &str| {
            let is_it = |key: &str| [word, &format!("Tag{word}")].iter().any(|it| key.eq_ignore_ascii_case(it));
            record.inputs().find(|(key, field)| is_it(key) && takes_text(&field.ty)).map(|(key, _)| key.to_owned())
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

/// The alternatives of a union; of any other type, itself. None is an alias.
fn forms<'a>(resource: &'a Resource, ty: &'a Type) -> impl Iterator<Item = &'a Type> {
    let forms = match resource.definition(ty).map(|definition| &definition.shape) {
        Some(Shape::Union(union)) => union.alternatives.iter().map(|alternative| &alternative.ty).collect(),
        _ => vec![ty],
    };
    forms.into_iter().map(|form| resource.unaliased(form))
}

fn records<'a>(resource: &'a Resource, ty: &'a Type) -> impl Iterator<Item = &'a Record> {
    forms(resource, ty).filter_map(|form| match &resource.definition(form)?.shape {
        Shape::Record(record) => Some(record),
        _ => None,
    })
}
