//! Prints a class's plan as JavaScript and as TypeScript declarations. All names are already decided.

mod class;
mod docs;
mod script;
mod types;

use std::fmt::Write;

pub(super) use script::script;

use super::plan::ClassPlan;
use super::speller::Speller;
use crate::base::text;

/// A resource's part of its service's `.d.ts` file.
pub(super) fn declarations(plan: &ClassPlan<'_>) -> String {
    let mut out = String::new();
    class::declare(&mut out, plan);
    if !plan.items.is_empty() {
        let _ = write!(out, "\nexport declare namespace {} {{", plan.class.name.text);
        for item in plan.items.values() {
            out.push('\n');
            docs::comment(&mut out, "  ", &docs::item(plan, item));
            types::declare(Speller::inside(plan), &mut out, item);
        }
        out.push_str("}\n");
    }
    out.push('\n');
    docs::comment(&mut out, "", &docs::props(plan));
    types::declare_record(Speller::outside(plan), &mut out, "", &plan.class.props.text, &plan.root);
    out
}

/// The line or two of TypeScript that `explain` shows for a resource or a property.
pub(super) fn describe(plan: &ClassPlan<'_>, path: &[&str]) -> Option<String> {
    let (class, speller) = (&plan.class.name.text, Speller::inside(plan));
    if path.is_empty() {
        return Some(format!("{class} // from the subpath \"{}\"", plan.class.subpath));
    }
    let mut lines = Vec::new();
    if let Some((owner, _, prop)) = plan.prop_at(path) {
        let owner = owner.map_or(plan.class.props.text.clone(), |item| format!("{class}.{}", item.name));
        lines.push(format!("{} // in {owner}", speller.prop(prop)));
        if let Some(item) = plan.alias_in(prop) {
            let alias = speller.alternatives(item.definition).join(" | ");
            lines.push(format!("type {} = {};", item.name, text::abbreviate(&alias, 200)));
        }
    }
    let getters = plan.getters.iter().filter(|getter| getter.key == path.join("."));
    lines
        .extend(getters.map(|getter| format!("get {}(): {} // on {class}", getter.name, speller.attribute(getter.ty))));
    (!lines.is_empty()).then(|| lines.join("\n"))
}
