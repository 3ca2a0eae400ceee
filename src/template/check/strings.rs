//! Variables in literal text that no `Fn::Sub` fills in.

use foldhash::HashSet;

use super::context::CheckContext;
use crate::template::codes;
use crate::template::document::Value;
use crate::template::finding::{Fault, quote};
use crate::template::place::NodePlace;

/// The first `${Name}` in the text that `Fn::Sub` would fill in, and that is none of the [`keys_in`] its resource.
pub(super) fn forgotten_sub(context: &CheckContext<'_>, text: &str, place: NodePlace, keys: &HashSet<&str>) {
    let scope = &context.scope;
    let is_declared = |name: &str| {
        scope.parameters.get(name).is_some() || scope.resources.get(name.split('.').next().unwrap_or(name)).is_some()
    };
    // Text that calls the function itself is a template for another stack.
    if let Some(name) = variables_in(text).find(|name| is_declared(name) && !keys.contains(name))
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

/// The name inside each `${Name}` of a text.
pub(super) fn variables_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}
