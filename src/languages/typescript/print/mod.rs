//! From a plan to source text.

mod class;
mod docs;
mod script;
pub(crate) mod types;

use std::borrow::Cow;
use std::fmt::Write;

pub(super) use script::script;
use types::Speller;

use super::idents;
use super::plan::Plan;
use crate::base::text;
use crate::model::Shape;

/// A resource's part of its service's `.d.ts` file.
pub(super) fn declarations(plan: &Plan<'_>) -> String {
    let mut out = String::with_capacity(4096);
    class::declare(&mut out, plan);
    if !plan.items.is_empty() {
        let _ = write!(out, "\nexport declare namespace {} {{", plan.class.name.text);
        for item in plan.items.values() {
            out.push('\n');
            docs::comment(&mut out, "  ", &docs::item(plan, item));
            Speller::inside(plan).declare(&mut out, item);
        }
        out.push_str("}\n");
    }
    out.push('\n');
    docs::comment(&mut out, "", &docs::props(plan));
    Speller::outside(plan).declare_record(&mut out, "", &plan.class.props.text, &plan.root);
    out
}

/// A line or two about one resource or property.
pub(super) fn describe(plan: &Plan<'_>, path: &[&str]) -> Option<String> {
    let (class, speller) = (&plan.class.name.text, Speller::inside(plan));
    if path.is_empty() {
        return Some(format!("{class} // from the subpath \"{}\"", plan.class.subpath));
    }
    let mut lines = Vec::new();
    let owner = plan.resource.field_at(path).map(|(owner, _)| owner);
    if let Some((owner, prop)) = owner.and_then(|owner| Some((owner, plan.interface(owner)?.prop(path.last()?)?))) {
        let owner = plan.items.get(owner).map_or(plan.class.props.text.clone(), |it| format!("{class}.{}", it.name));
        lines.push(format!("{} // in {owner}", speller.prop(prop)));
        let item = prop.field.ty.leaf().name().and_then(|name| plan.items.get(name));
        if let Some(item) = item.filter(|item| !matches!(item.definition.shape, Shape::Record(_))) {
            let alias = speller.alternatives(item.definition).join(" | ");
            lines.push(format!("type {} = {};", item.name, text::abbreviate(&alias, 200)));
        }
    }
    let getters = plan.getters.iter().filter(|getter| getter.key == path.join("."));
    lines.extend(getters.map(|it| format!("get {}(): {} // on {class}", it.name, speller.attribute(it.ty))));
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// Any text as a string literal, on one line.
pub(crate) fn quoted(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            _ if text::is_control(character) => _ = write!(literal, "\\u{:04x}", u32::from(character)),
            _ => literal.push(character),
        }
    }
    literal.push('"');
    literal
}

/// A name as the key of a member, in quotes if it needs them.
pub(crate) fn key(name: &str) -> Cow<'_, str> {
    if idents::is_identifier(name) { name.into() } else { quoted(name).into() }
}
