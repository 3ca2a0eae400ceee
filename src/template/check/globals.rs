//! Checks SAM's `Globals` section on its own. The values that a resource inherits are checked again with that resource.

use super::context::CheckContext;
use super::types::ResolvedType;
use super::{generated, resources};
use crate::template::codes;
use crate::template::document::{Entry, Value};
use crate::template::expansions::{self, Globals};
use crate::template::finding::{Fault, quote, quote_all};

pub(super) fn check<'t>(context: &'t CheckContext<'t>, root: &'t Value) {
    let is_named = |entry: &&Entry| &*entry.key != "Fn::Transform";
    for section in root.section("Globals").iter().filter(is_named) {
        let known = expansions::globals().find(|known| *known.key == *section.key);
        let Some(Globals { type_name, expansion, .. }) = known else {
            let keys = || expansions::globals().map(|known| known.key);
            let hint = (context.suggest(&section.key, keys()))
                .or_else(|| Some(format!("expected {}", quote_all(keys(), "or"))));
            let message = format!("{} is not a section of `Globals`", quote(&section.key));
            context.report(Fault::error(codes::UNKNOWN_PROPERTY, section.key_place(), message).hint(hint));
            continue;
        };
        if !section.value.is_object() {
            context.report(Fault::error(codes::WRONG_TYPE, section.value.place, "expected an object"));
            continue;
        }
        let view =
            if let ResolvedType::Described(view) = context.scope.types.resolve(type_name) { Some(view) } else { None };
        let allowed = || expansion.globals.iter().map(String::as_str);
        let is_refused = |entry: &&Entry| is_named(entry) && allowed().all(|key| *key != *entry.key);
        for entry in section.value.entries().iter().filter(is_refused) {
            let is_property = view.is_some_and(|view| view.root().field(&entry.key).is_some());
            let hint = is_property.then(|| "set it on each resource".to_owned());
            let hint = hint.or_else(|| context.suggest(&entry.key, allowed()));
            let message = format!("{} is not allowed in `Globals.{}`", quote(&entry.key), section.key);
            context.report(Fault::error(codes::UNKNOWN_PROPERTY, entry.key_place(), message).hint(hint));
        }
        if let Some(view) = view {
            // Nothing is required in `Globals`, because each resource may add it. The top-level keys were checked
            // above.
            let mut faults = resources::property_faults(context, view, &section.value, None);
            let top: foldhash::HashSet<_> = section.value.entries().iter().map(Entry::key_place).collect();
            let is_key_fault = |code| [codes::UNKNOWN_PROPERTY, codes::READ_ONLY_PROPERTY].contains(&code);
            faults.retain(|fault| !(is_key_fault(fault.code) && top.contains(&fault.place)));
            faults.retain(|fault| ![codes::MISSING_PROPERTY, codes::WRONG_COUNT].contains(&fault.code));
            context.report_all(faults);
        }
    }
    root.section("Resources").iter().for_each(|resource| ignored_globals(context, root, &resource.value));
}

/// Checks a resource's `IgnoreGlobals`. SAM refuses a name there that `Globals` does not set.
fn ignored_globals(context: &CheckContext<'_>, root: &Value, resource: &Value) {
    let Some(names) = resource.get("IgnoreGlobals").filter(|names| names.text() != Some("*")) else { return };
    let Some(shared) = resource.type_name().and_then(|name| generated::globals_of(root, name)) else { return };
    let Some(names) = names.list() else {
        let fault = names.text().map(|_| Fault::error(codes::VALUE_NOT_ALLOWED, names.place, "expected `*` or a list"));
        return context.report_all(fault);
    };
    for (name, place) in names.iter().filter_map(|name| Some((name.text()?, name.place))) {
        if context.steps.affords(shared.entries().len()) && shared.get(name).or(shared.get("Fn::Transform")).is_none() {
            let hint = context.suggest(name, shared.entries().iter().map(|entry| &*entry.key));
            let message = format!("{} cannot be ignored, because `Globals` does not set it", quote(name));
            context.report(Fault::error(codes::VALUE_NOT_ALLOWED, place, message).hint(hint));
        }
    }
}
