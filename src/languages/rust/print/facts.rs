//! Prints the fields of the runtime's `Facts`: the tables that `Template::check` and `Template::tag_all` read.

use foldhash::{HashMap, HashSet};

use super::source::{commas, literal};
use crate::ir::IdentifierKinds;
use crate::ir::identifier_kind::IdentifierKind;
use crate::languages::rust::items::{ItemBody, ItemMember, TypedProperty, has_map};
use crate::languages::rust::plan::{ModulePlan, ROOT};
use crate::model::{TagShape, Tags};

pub(super) fn fields(plan: &ModulePlan<'_>) -> String {
    let resource = plan.resource;
    let names = std::iter::once(&**plan.type_name).chain(resource.type_prefixes.iter().map(String::as_str));
    let place = resource.tags.as_ref().filter(|tags| tags.deprecated.is_none());
    let listed = resource.attributes.iter().map(|(name, attribute)| (name.clone(), attribute.identifier.as_ref()));
    let prefixed = resource.attribute_prefixes.iter().map(|attribute| (format!("{}*", attribute.prefix), None));
    let attributes =
        listed.chain(prefixed).map(|(name, given)| format!("        ({}, {}),\n", literal(&name), kinds(given)));
    format!(
        "    names: &[{}],\n    tags: {},\n    reference: {},\n    attributes: &[\n{}    ],\n    inputs: &[{}],\n",
        commas(names.map(literal)),
        place.map_or_else(|| "None".to_owned(), tags),
        kinds(resource.ref_identifier.as_ref()),
        String::from_iter(attributes),
        inputs(plan),
    )
}

fn tags(Tags { path, shape, .. }: &Tags) -> String {
    let list = |texts: &[String]| format!("&[{}]", commas(texts.iter().map(|text| literal(text))));
    let shape = match shape {
        TagShape::Map => "Map".to_owned(),
        TagShape::List { key, value, flags, constants } => {
            let constants =
                commas(constants.iter().map(|(key, text)| format!("({}, {})", literal(key), literal(text))));
            format!("List({}, {}, {}, &[{constants}])", literal(key), literal(value), list(flags))
        }
        TagShape::Text { separator } => format!("Text({})", literal(separator)),
    };
    format!("Some(TagPlace({}, TagShape::{shape}))", list(path))
}

fn kinds(kinds: Option<&IdentifierKinds>) -> String {
    let kinds = kinds.map(IdentifierKinds::borrowed).unwrap_or_default();
    let kind =
        |&IdentifierKind(form, resource, service)| format!("Kind({})", commas([form, resource, service].map(literal)));
    format!("&[{}]", commas(kinds.iter().map(kind)))
}

/// The table of the properties that take an identifier, such as a VPC's id. It has a row for each record that has such
/// a property, directly or in a record below it.
fn inputs(plan: &ModulePlan<'_>) -> String {
    // The runtime follows only fixed keys and list items, so the table leaves out what is inside maps and unions.
    let fields = |name: &str| {
        let all = if let ItemBody::Struct(body) = &plan.items[name].body { &body.fields[..] } else { &[] };
        all.iter().filter(|(property, member)| property.later.is_none() && !has_map(member.ty))
    };
    let (mut holders, mut pending) = (HashMap::<_, Vec<_>>::default(), Vec::new());
    for &name in plan.items.keys() {
        for (property, member) in fields(name) {
            match (&property.field.identifier, member.ty.leaf().name()) {
                (Some(_), _) => pending.push(name),
                (None, Some(held)) => holders.entry(held).or_default().push(name),
                (None, None) => {}
            }
        }
    }
    let mut useful = HashSet::default();
    while let Some(name) = pending.pop() {
        if useful.insert(name) {
            pending.extend(holders.get(name).into_iter().flatten());
        }
    }
    let mut rows = indexmap::IndexSet::<&str>::from_iter(useful.get(ROOT).copied());
    let (mut index, mut text) = (0, String::new());
    while let Some(&name) = rows.get_index(index) {
        let entry = |(property, member): &(TypedProperty<'_>, ItemMember<'_>)| {
            let input = match (&property.field.identifier, member.ty.leaf().name()) {
                (Some(taken), _) => format!("Identifier({})", kinds(Some(taken))),
                (None, Some(held)) => format!("Record({})", rows.insert_full(useful.get(held)?).0),
                (None, None) => return None,
            };
            Some(format!("({}, {input})", literal(property.key)))
        };
        text += &format!("\n        &[{}],", Vec::from_iter(fields(name).filter_map(entry)).join(",\n          "));
        index += 1;
    }
    text + if rows.is_empty() { "" } else { "\n    " }
}
