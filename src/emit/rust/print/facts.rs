//! The fields of the runtime's `Facts`: the tables that `Template::check` and `Template::tag_all` go by.

use foldhash::{HashMap, HashSet};

use super::source::{Commas, Literal, Source};
use crate::emit::rust::items::{Body, Member, Property};
use crate::emit::rust::plan::{Plan, ROOT};
use crate::emit::rust::types::{Layer, Leaf};
use crate::ir::IdentifierKinds;
use crate::ir::identifier_kind::IdentifierKind;
use crate::model::{TagShape, Tags};

pub(super) fn print(out: &mut Source, plan: &Plan<'_>) {
    let resource = plan.resource;
    let names = std::iter::once(&**plan.type_name).chain(resource.type_prefixes.iter().map(String::as_str));
    writeln!(out, "    names: &[{}],", Commas(names.map(Literal)));
    let place = resource.tags.as_ref().filter(|tags| tags.deprecated.is_none());
    writeln!(out, "    tags: {},", place.map_or_else(|| "None".to_owned(), tags));
    writeln!(out, "    reference: {},\n    attributes: &[", kinds(resource.ref_identifier.as_ref()));
    for (name, attribute) in &resource.attributes {
        writeln!(out, "        ({}, {}),", Literal(name), kinds(attribute.identifier.as_ref()));
    }
    for it in &resource.attribute_prefixes {
        writeln!(out, "        ({}, &[]),", Literal(&format!("{}*", it.prefix)));
    }
    out.push("    ],\n    inputs: &[");
    inputs(out, plan);
    out.push("],\n");
}

fn tags(Tags { path, shape, .. }: &Tags) -> String {
    let list = |texts: &[String]| format!("&[{}]", Commas(texts.iter().map(|text| Literal(text))));
    let shape = match shape {
        TagShape::Map => "Map".to_owned(),
        TagShape::List { key, value, flags, constants } => {
            let constants =
                Commas(constants.iter().map(|(key, text)| format!("({}, {})", Literal(key), Literal(text))));
            format!("List({}, {}, {}, &[{constants}])", Literal(key), Literal(value), list(flags))
        }
        TagShape::Text { separator } => format!("Text({})", Literal(separator)),
    };
    format!("Some(TagPlace({}, TagShape::{shape}))", list(path))
}

fn kinds(kinds: Option<&IdentifierKinds>) -> String {
    let kinds = kinds.map(IdentifierKinds::borrowed).unwrap_or_default();
    let each = kinds.iter().map(|&IdentifierKind(form, resource, service)| {
        format!("Kind({})", Commas([form, resource, service].into_iter().map(Literal)))
    });
    format!("&[{}]", Commas(each))
}

/// A row for each record that has an identifier in it or below it.
fn inputs(out: &mut Source, plan: &Plan<'_>) {
    // Keys and lists make a path that a template can be searched by. Maps and unions do not.
    let fields = |name: &str| {
        let all = if let Body::Struct(body) = &plan.items[name].body { &body.fields[..] } else { &[] };
        all.iter().filter(|(it, member)| it.later.is_none() && !member.ty.layers.contains(&Layer::Map))
    };
    let (mut holders, mut pending) = (HashMap::<_, Vec<_>>::default(), Vec::new());
    for &name in plan.items.keys() {
        for (property, member) in fields(name) {
            match (&property.field.identifier, member.ty.leaf) {
                (Some(_), _) => pending.push(name),
                (None, Leaf::Item(held)) => holders.entry(held).or_default().push(name),
                (None, _) => {}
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
    let mut index = 0;
    while let Some(&name) = rows.get_index(index) {
        let entry = |(property, member): &(Property<'_>, Member<'_>)| {
            let input = match (&property.field.identifier, member.ty.leaf) {
                (Some(taken), _) => format!("Identifier({})", kinds(Some(taken))),
                (None, Leaf::Item(held)) => format!("Record({})", rows.insert_full(useful.get(held)?).0),
                (None, _) => return None,
            };
            Some(format!("({}, {input})", Literal(property.key)))
        };
        write!(out, "\n        &[{}],", Vec::from_iter(fields(name).filter_map(entry)).join(",\n          "));
        index += 1;
    }
    out.push(if rows.is_empty() { "" } else { "\n    " });
}
