//! Prints a resource's part of its service's `.js` file: an empty class, and the data that `lib/runtime/data.d.ts`
//! describes.

use std::fmt::Write;

use serde_json::Value;

use crate::ir::loss::Loss;
use crate::languages::cdk::library::Library;
use crate::languages::cdk::plan::{Encoding, Reference, ReferenceField};
use crate::languages::cdk::table::{self, Shape};
use crate::languages::typescript::literals::{key, quoted};
use crate::languages::typescript::plan::ClassPlan;

/// Prints the class. Each constraint that the runtime cannot check is added to `losses`.
pub(in crate::languages::typescript) fn script(plan: &ClassPlan<'_>, losses: &mut Vec<Loss>) -> String {
    let (class, resource) = (&plan.class.name.text, plan.resource);
    let mut out = format!("\nexports.{class} = Resource.define(class {class} extends Resource {{}}, {{\n");
    let mut entry = |name: &str, value: Option<String>| out.extend(value.map(|value| format!("  {name}: {value},\n")));
    entry("type", Some(quoted(plan.type_name)));
    entry("typePrefixes", (!resource.type_prefixes.is_empty()).then(|| texts(&resource.type_prefixes)));
    entry("library", plan.library.as_deref().map(quoted));
    let copy = Library::get().copies(&plan.class.subpath).map(|copies| {
        format!("{{ library: {}, name: {} }}", quoted(&copies.library), quoted(&format!("{class}{}", copies.suffix)))
    });
    entry("copy", copy);
    entry("transform", plan.transform.map(quoted));
    let doubted = table::doubted(plan.type_name);
    entry("doubted", (!doubted.is_empty()).then(|| texts(&doubted)));
    let members = plan.members.iter().zip(&plan.root.props);
    let members = members.map(|(member, prop)| (member, &*prop.name, Encoding::of_member(resource, &prop.field.ty)));
    entry("members", rows(members));
    let encoding = |ty| Encoding::of_attribute(resource, ty);
    entry("attributes", rows(plan.getters.iter().map(|getter| (&getter.name, getter.key, encoding(getter.ty)))));
    entry("reference", plan.reference.as_ref().map(reference));
    entry("tags", resource.tags.as_ref().map(|tags| value(&table::tag_place(resource, tags))));

    out.push_str("  shapes: () => ({\n");
    for (name, named) in table::shapes(plan, losses) {
        let _ = writeln!(out, "    {name}: {},", shape(&named));
    }
    out + "  }),\n});\n"
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn texts(items: &[String]) -> String {
    list(items.iter().map(|item| quoted(item)))
}

fn value(data: &Value) -> String {
    match data {
        Value::String(text) => quoted(text),
        Value::Array(items) => list(items.iter().map(value)),
        Value::Object(entries) => {
            let entries = entries.iter().map(|(name, entry)| format!("{}: {}", key(name), value(entry)));
            format!("{{ {} }}", Vec::from_iter(entries).join(", "))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => data.to_string(),
    }
}

/// An object with an entry for each member: the prop or attribute that it reads, and its encoding. None if there are no
/// rows.
fn rows<'a>(rows: impl Iterator<Item = (&'a String, &'a str, Option<Encoding>)>) -> Option<String> {
    let rows = rows.map(|(member, source, encoding)| {
        let encoding = match encoding {
            Some(Encoding::String) => ", \"string\"",
            Some(Encoding::Number) => ", \"number\"",
            Some(Encoding::List) => ", \"list\"",
            None => "",
        };
        format!("    {}: [{}{encoding}],\n", key(member), quoted(source))
    });
    Some(String::from_iter(rows)).filter(|rows| !rows.is_empty()).map(|rows| format!("{{\n{rows}  }}"))
}

fn reference(Reference { getter, fields, arn }: &Reference<'_>) -> String {
    let source = |field: &ReferenceField<'_>| if field.is_attribute { quoted(field.key) } else { "null".to_owned() };
    let fields = fields.iter().map(|(name, field)| format!("{}: {}", key(name), source(field)));
    let arn = arn.as_ref().map(|(method, field)| format!(", arn: [{}, {}]", quoted(method), quoted(field)));
    let (getter, fields) = (quoted(getter), Vec::from_iter(fields).join(", "));
    format!("{{ getter: {getter}, fields: {{ {fields} }}{} }}", arn.unwrap_or_default())
}

fn shape(of_place: &Shape<'_>) -> String {
    match of_place {
        Shape::Name(name) => quoted(name),
        Shape::List(items) => format!("{{ list: {} }}", shape(items)),
        Shape::Map(values) => format!("{{ map: {} }}", shape(values)),
        Shape::Union(alternatives) => format!("{{ union: {} }}", list(alternatives.iter().map(shape))),
        Shape::Ruled(inner, rules) => format!("{{ is: {}, rules: {} }}", shape(inner), list(rules.iter().map(value))),
        Shape::Record(fields, rest) => {
            let mut text = String::from("{ fields: {");
            for (prop, field) in fields {
                let required = if prop.field.required { ", true" } else { "" };
                let _ =
                    write!(text, "\n      {}: [{}, {}{required}],", key(&prop.name), quoted(prop.key), shape(field));
            }
            text.push_str(if fields.is_empty() { "}" } else { "\n    }" });
            text.extend(rest.as_ref().map(|rest| format!(", rest: {}", shape(rest))));
            text + " }"
        }
    }
}
