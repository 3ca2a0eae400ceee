//! Printing a plan as Rust source, through the `codegen` crate. All names and types are already decided.
//!
//! `codegen` escapes nothing, so users' text reaches it only as Markdown from `docs` or as a [`source::literal`].

mod choice;
mod describe;
mod facts;
mod record;
mod resource;
mod source;

use codegen::{Formatter, Scope};

pub(super) use describe::describe;
pub(super) use record::MOST_PARAMETERS;

use super::docs;
use super::items::ItemBody;
use super::plan::{ModulePlan, ROOT};
use crate::languages::source::MARKER;

/// More room than the source of most items needs.
const BYTES_PER_ITEM: usize = 4 << 10;

/// The source of one resource type's module.
pub(super) fn resource(plan: &ModulePlan<'_>) -> String {
    let mut text = format!("{MARKER}\n\n//! `{}` and its types.\n\nuse crate::runtime as cfn;\n", plan.type_name);
    text.reserve(plan.items.len() * BYTES_PER_ITEM);
    let part_of_root = format!("A part of [`{}`].", plan.name(ROOT));
    for (index, item) in plan.items.values().enumerate() {
        // Each item is printed at once, so that the many small pieces of a large module are never all in memory.
        let mut scope = Scope::new();
        let doc = |fallback| match item.definition {
            Some(definition) => docs::item(plan.resource, definition, fallback),
            None => docs::resource(plan),
        };
        let name = &item.name;
        match &item.body {
            ItemBody::Struct(body) => record::print(&mut scope, plan, item, body, doc(&part_of_root)),
            ItemBody::Enum(variants) => {
                choice::string_enum(&mut scope, name, variants, doc("One of a list of strings."))
            }
            ItemBody::Union(variants) => {
                choice::union(&mut scope, plan, name, variants, doc("A value of one of several forms."));
            }
            ItemBody::Alias(ty) => _ = scope.new_type_alias(name, plan.spell(ty)).vis("pub").doc(doc("A map.")),
            ItemBody::Newtype(ty) => choice::newtype(&mut scope, plan, name, ty, doc("A nested collection.")),
        }
        if item.definition.is_none() {
            resource::print(&mut scope, plan);
        }
        if index + 1 == plan.items.len() {
            record::print_required_names(&mut scope, plan);
        }
        text.push('\n');
        scope.fmt(&mut Formatter::new(&mut text)).expect("writing to a string cannot fail");
    }
    text
}
