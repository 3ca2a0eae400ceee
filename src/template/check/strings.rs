//! Finds a `${Name}` in plain text, where the author has forgotten `Fn::Sub`.

use foldhash::HashSet;

use super::context::CheckContext;
use crate::template::codes;
use crate::template::document::Value;
use crate::template::finding::{Fault, quote};
use crate::template::place::NodePlace;

/// Warns about the first `${Name}` that names a parameter or resource. Names in `keys`, from [`keys_in`], are exempt.
pub(super) fn forgotten_sub(context: &CheckContext<'_>, text: &str, place: NodePlace, keys: &HashSet<&str>) {
    let scope = &context.scope;
    let is_declared = |name: &str| {
        scope.parameters.get(name).is_some() || scope.resources.get(name.split('.').next().unwrap_or(name)).is_some()
    };
    // Text that mentions `Fn::Sub` itself is an embedded template, which another stack will evaluate.
    if let Some(name) = variables_in(text).find(|name| is_declared(name) && !keys.contains(name))
        && !["Fn::Sub", "!Sub"].iter().any(|call| text.contains(call))
    {
        let message = format!("{} is plain text here; `Fn::Sub` would fill it in", quote(&format!("${{{name}}}")));
        context.report(Fault::warning(codes::MISSING_SUB, place, message));
    }
}

/// Every key inside a value, and the text of every `Name` and `Key`. A `${Name}` with one of these names is probably
/// the service's own variable, as in a state machine's substitutions or a build's environment.
pub(super) fn keys_in(value: &Value) -> HashSet<&str> {
    let entries = || value.all().flat_map(Value::entries);
    let named = entries().filter(|entry| matches!(&*entry.key, "Name" | "Key")).filter_map(|entry| entry.value.text());
    entries().map(|entry| &*entry.key).chain(named).collect()
}

/// The name inside each `${Name}` of a text.
pub(super) fn variables_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}
