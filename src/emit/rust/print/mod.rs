//! A plan as Rust source. Nothing is decided here.

mod choice;
mod describe;
mod facts;
mod record;
mod resource;
mod source;

pub(super) use describe::describe;
pub(crate) use record::MOST_PARAMETERS;
use source::Source;

use super::MARKER;
use super::docs;
use super::items::Body;
use super::plan::{Plan, ROOT};
use super::types::{Layer, Leaf, RustType};

/// How generated code reaches the runtime.
const RUNTIME: &str = "cfn::";

/// More than most items take.
const BYTES_PER_ITEM: usize = 4 << 10;

/// The module of one resource type.
pub(super) fn resource(plan: &Plan<'_>) -> String {
    let mut out = Source(String::with_capacity(plan.items.len() * BYTES_PER_ITEM));
    writeln!(out, "{MARKER}\n\n//! `{}` and its types.\n\nuse crate::runtime as cfn;", plan.type_name);
    let part_of_root = format!("A part of [`{}`].", plan.name(ROOT));
    for item in plan.items.values() {
        let fallback = match item.body {
            Body::Struct(_) => &part_of_root,
            Body::Enum(_) => "One of a list of strings.",
            Body::Union(_) => "A value of one of several forms.",
            Body::Alias(_) => "A map.",
            Body::Newtype(_) => "A nested collection.",
        };
        out.push("\n");
        out.doc(
            "",
            &item.definition.map_or_else(|| docs::resource(plan), |it| docs::item(plan.resource, it, fallback)),
        );
        match &item.body {
            Body::Struct(body) => record::print(&mut out, plan, item, body),
            Body::Enum(variants) => choice::string_enum(&mut out, &item.name, variants),
            Body::Union(variants) => choice::union(&mut out, plan, &item.name, variants),
            Body::Alias(ty) => writeln!(out, "pub type {} = {};", item.name, spell(plan, ty)),
            Body::Newtype(ty) => choice::newtype(&mut out, plan, &item.name, ty),
        }
        if item.definition.is_none() {
            resource::print(&mut out, plan);
        }
    }
    record::print_required_names(&mut out, plan);
    out.0
}

/// A type as generated code spells it.
pub(super) fn spell(plan: &Plan<'_>, ty: &RustType<'_>) -> String {
    let mut text = String::new();
    for layer in &ty.layers {
        text.extend([RUNTIME, if *layer == Layer::List { "List<" } else { "Map<" }]);
    }
    match ty.leaf {
        Leaf::String => text.push_str("String"),
        Leaf::Boolean => text.push_str("bool"),
        Leaf::Integer => text.push_str("i64"),
        Leaf::Number => text.push_str("f64"),
        Leaf::Json => text.extend([RUNTIME, "Json"]),
        Leaf::Item(name) => text.push_str(plan.name(name)),
    }
    text.extend(ty.layers.iter().map(|_| '>'));
    text
}
