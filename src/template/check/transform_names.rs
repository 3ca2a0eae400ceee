//! Reading the names in `Transform` and `Fn::Transform`, and telling AWS's transforms from users' macros.

use crate::base::text;
use crate::ir::errata::TemplateFacts;
use crate::template::document::Value;
use crate::template::grammar::INCLUDE;

/// The AWS transform that a name spells or misspells. Returns `None` for the name of a user's macro.
pub(super) fn meant_transform(name: &str) -> Option<&'static str> {
    let known = || TemplateFacts::builtin().transforms.keys().map(String::as_str).chain([INCLUDE]);
    // Comparing only the letters catches a wrong or missing date, and wrong punctuation.
    let letters = |name: &str| name.to_lowercase().replace(|character: char| !character.is_alphabetic(), "");
    known().find(|known| *known == name).or_else(|| {
        // A user's macro may have the name of an AWS transform with another vendor prefix, or with none.
        let is_near = |known: &&str| letters(name).starts_with("aws") || strsim::osa_distance(name, known) <= 2;
        let near = text::closest(name, known()).filter(is_near);
        near.or_else(|| known().rfind(|known| name.contains(':') && letters(known) == letters(name)))
    })
}

/// Each name in the `Transform` section or in the argument of `Fn::Transform`, with the value that holds it.
pub(super) fn names(macros: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let values = macros.one_or_many().iter().map(|call| call.get("Name").unwrap_or(call));
    values.filter_map(|value| Some((value.text()?, value)))
}

/// Whether a macro may rewrite this object. `AWS::Include` does not count, because it only adds keys.
pub(super) fn is_rewritten(object: &Value) -> bool {
    let calls = object.get("Fn::Transform").map(Value::one_or_many).unwrap_or_default();
    calls.iter().any(|call| call.get("Name").and_then(Value::text).and_then(meant_transform) != Some(INCLUDE))
}
