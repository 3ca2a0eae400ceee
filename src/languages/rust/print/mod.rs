//! Printing a plan as Rust source, through the `codegen` crate. All names and types are already decided.
//!
//! `codegen` escapes nothing, so users' text reaches it only as Markdown from `docs` or as a [`source::literal`].

mod choice;
mod describe;
mod facts;
mod record;
mod resource;
mod source;

use codegen::Scope;

pub(super) use describe::describe;
pub(crate) use record::MOST_PARAMETERS;

use super::MARKER;
use super::docs;
use super::items::Body;
use super::plan::{Plan, ROOT};
use super::types::{Layer, Leaf, RustType};

/// How generated code reaches the runtime.
const RUNTIME: &str = "cfn::";

/// The module of one resource type.
pub(super) fn resource(plan: &Plan<'_>) -> String {
    let mut scope = Scope::new();
    scope.raw(format!("{MARKER}\n\n//! `{}` and its types.\n\nuse crate::runtime as cfn;", plan.type_name));
    let part_of_root = format!("A part of [`{}`].", plan.name(ROOT));
    for item in plan.items.values() {
        let doc = |fallback| match item.definition {
            Some(definition) => docs::item(plan.resource, definition, fallback),
            None => docs::resource(plan),
        };
        let name = &item.name;
        match &item.body {
            Body::Struct(body) => record::print(&mut scope, plan, item, body, doc(&part_of_root)),
            Body::Enum(variants) => choice::string_enum(&mut scope, name, variants, doc("One of a list of strings.")),
            Body::Union(variants) => {
                choice::union(&mut scope, plan, name, variants, doc("A value of one of several forms."));
            }
            Body::Alias(ty) => _ = scope.new_type_alias(name, spell(plan, ty)).vis("pub").doc(doc("A map.")),
            Body::Newtype(ty) => choice::newtype(&mut scope, plan, name, ty, doc("A nested collection.")),
        }
        if item.definition.is_none() {
            resource::print(&mut scope, plan);
        }
    }
    record::print_required_names(&mut scope, plan);
    // `codegen` leaves a space on the empty lines in the docs of a field.
    scope.to_string().replace("/// \n", "///\n") + "\n"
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
