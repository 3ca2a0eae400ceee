//! What stands inside literal text: dynamic references, and variables that no `Fn::Sub` fills in.

use foldhash::HashSet;

use super::Context;
use crate::ir::errata::TemplateFacts;
use crate::template::codes;
use crate::template::document::{DYNAMIC_REFERENCE, UNKNOWN_TEXT, Value};
use crate::template::finding::{Fault, quote, quote_all};
use crate::template::place::Place;

/// Checks each `{{resolve:service:…}}`, as far as the text holds it. The rest may come from `Fn::Join` or `Fn::Sub`.
pub(super) fn dynamic_references(context: &Context<'_>, text: &str, place: Place) {
    let services = &TemplateFacts::builtin().dynamic_references;
    let is_literal = |text: &str| !text.contains("${") && !text.contains(UNKNOWN_TEXT);
    for reference in text.split(DYNAMIC_REFERENCE).skip(1) {
        let whole = reference.split_once("}}").map(|(whole, _)| whole);
        let parts = whole.unwrap_or(reference).split_once(':').or(whole.map(|service| (service, "")));
        let Some((service, key)) = parts.filter(|(service, _)| is_literal(service)) else { continue };
        let fault = |message| Fault::error(codes::INVALID_DYNAMIC_REFERENCE, place, message);
        context.report_all(match services.get(service) {
            None => {
                let hint = context.suggest(service, services.keys().map(String::as_str));
                let hint = hint.unwrap_or_else(|| format!("expected {}", quote_all(services.keys(), "or")));
                Some(fault(format!("{} is not a service of dynamic references", quote(service))).hint(hint))
            }
            Some(form)
                if whole.is_some()
                    && is_literal(key)
                    && context.match_whole(&form.pattern, key, place) == Ok(false) =>
            {
                Some(fault(format!("after `{service}:`, expected {}, found {}", form.described, quote(key))))
            }
            Some(_) => None,
        });
    }
}

/// The first `${Name}` in the text that `Fn::Sub` would fill in, and that is none of the [`keys_in`] its resource.
pub(super) fn forgotten_sub(context: &Context<'_>, text: &str, place: Place, keys: &HashSet<&str>) {
    let scope = &context.scope;
    let is_declared = |name: &str| {
        scope.parameters.get(name).is_some() || scope.resources.get(name.split('.').next().unwrap_or(name)).is_some()
    };
    let mut names = text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    // Text that calls the function itself is a template for another stack.
    if let Some(name) = names.find(|name| is_declared(name) && !keys.contains(name))
        && !["Fn::Sub", "!Sub"].iter().any(|call| text.contains(call))
    {
        let message =
            format!("{} is passed on as it is written; `Fn::Sub` would fill it in", quote(&format!("${{{name}}}")));
        context.report(Fault::warning(codes::MISSING_SUB, place, message));
    }
}

/// Every key inside a value. A resource that sets a key of some name may well have a variable of that name, as a state
/// machine's substitutions and a build's environment do.
pub(super) fn keys_in(value: &Value) -> HashSet<&str> {
    let entries = || value.all().flat_map(Value::entries);
    let named = entries().filter(|entry| matches!(&*entry.key, "Name" | "Key")).filter_map(|entry| entry.value.text());
    entries().map(|entry| &*entry.key).chain(named).collect()
}
