//! Prints a class's plan as Python, and as the table that the runtime reads. All names are already decided.

mod class;
mod docs;
mod table;
mod types;

pub(super) use table::table;

use super::plan::ClassPlan;
use super::speller::Speller;
use super::{idents, merged};
use crate::base::text;

/// One level of indentation.
const INDENT: &str = "    ";

/// A resource's part of its service's module: the construct, and the record of its props.
pub(super) fn classes(plan: &ClassPlan<'_>) -> String {
    let mut out = String::from("\n\n");
    class::declare(&mut out, plan);
    out.push_str("\n\n");
    types::declare_props(&mut out, plan);
    out
}

/// The line or two of Python that `explain` shows for a resource or a property.
pub(super) fn describe(plan: &ClassPlan<'_>, path: &[&str]) -> Option<String> {
    let (class, speller) = (&plan.class.name.text, Speller::new(plan));
    if path.is_empty() {
        return Some(format!("{class}  # in the module {}", idents::module(&plan.class.subpath)));
    }
    let mut lines = Vec::new();
    if let Some((owner, interface, prop)) = plan.prop_at(path) {
        let owner = owner.map_or(class.clone(), |item| format!("{class}.{}", item.name));
        lines.push(format!("{}  # in {owner}", speller.prop(interface, prop)));
        if let Some(item) = plan.alias_in(prop) {
            lines.push(format!(
                "{} = {}",
                merged::type_name(plan, item),
                text::abbreviate(&speller.alias(item, usize::MAX), 200)
            ));
        }
    }
    let getters = plan.getters.iter().filter(|getter| getter.key == path.join("."));
    lines.extend(getters.map(|getter| format!("{}: {}  # on {class}", getter.name, speller.attribute(getter.ty))));
    (!lines.is_empty()).then(|| lines.join("\n"))
}
