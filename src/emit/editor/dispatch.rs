//! Picks the schema of a resource by its `Type`.
//!
//! With `if` and `then`, an editor reports a mistake against the resource's own type. With `anyOf` it would report that
//! no type matches. The tests on `Type` form a tree of prefixes, so an editor runs a few dozen of them for a resource,
//! and not one for each known type.

use regex_syntax::escape;
use serde_json::json;

use super::calls::{Definitions, GrammarDefinition};
use super::schema::{Keyword, Schema, reference};
use crate::ir::errata::{Errata, TemplateFacts};
use crate::template::grammar::MODULE_SUFFIX;

/// A group of up to this many type names is tested name by name, and is not split further.
const FEW: usize = 8;

/// Defines `ByType`, which applies the schema of a resource's type, and `TypeName`, which accepts the known types.
/// `names` must be sorted. The schema of each type is expected in the definition that is named after its index.
pub(super) fn define(names: &[&str], errata: &Errata) -> Definitions {
    let indexed: Vec<(usize, &str)> = names.iter().copied().enumerate().collect();
    let mut tests = tests(&indexed);
    for (prefix, base) in errata.type_prefixes() {
        let schema = names.binary_search(&base).map(|index| reference(index.to_string()));
        tests.extend(schema.map(|schema| test(&format!("^{}", escape(prefix)), schema)));
    }
    let by_type = if tests.is_empty() { Schema::default() } else { [Keyword::AllOf(tests)].into() };

    let facts = TemplateFacts::builtin();
    // If the build has no schemas for a transform such as SAM, every type name with that transform's prefix passes.
    let transformed = facts.transforms.values().filter_map(|transform| transform.type_prefix.as_deref());
    let prefixes = (errata.type_prefixes().map(|(prefix, _)| prefix))
        .chain(transformed.filter(|prefix| !names.iter().any(|name| name.starts_with(prefix))))
        .map(|prefix| format!("^{}.", escape(prefix)));
    let others = facts.schemaless.iter().map(|name| format!("^{}$", escape(name)));
    let patterns: Vec<String> = prefixes.chain(others).chain([format!("{MODULE_SUFFIX}$")]).collect();
    // The editor's own message would list every known type.
    let message = "Unknown resource type.";
    let listed =
        if names.is_empty() { json!({ "not": {} }) } else { json!({ "enum": names, "errorMessage": message }) };
    let unlisted =
        json!({ "description": "", "type": "string", "pattern": patterns.join("|"), "errorMessage": message });
    let type_name = json!({ "anyOf": [listed, unlisted] }).into();
    vec![("ByType".into(), GrammarDefinition::Exact(by_type)), ("TypeName".into(), GrammarDefinition::Exact(type_name))]
}

/// The tests for a sorted list of names. A long list is split into groups at the first character where names differ.
fn tests(names: &[(usize, &str)]) -> Vec<Schema> {
    // The test is a pattern, because during completion yaml-language-server lets any prefix of a `const` match it.
    let exact = |(index, name): &(usize, &str)| test(&format!("^{name}$"), reference(index.to_string()));
    if names.len() <= FEW {
        return names.iter().map(exact).collect();
    }
    let (first, last) = (names[0].1, names[names.len() - 1].1);
    let shared = first.bytes().zip(last.bytes()).take_while(|(left, right)| left == right).count();
    let groups = names.chunk_by(|(_, left), (_, right)| left.get(..=shared) == right.get(..=shared));
    let group_test = |group: &[(usize, &str)]| match group {
        [only] => exact(only),
        _ => test(&format!("^{}", &group[0].1[..=shared]), [Keyword::AllOf(tests(group))].into()),
    };
    groups.map(group_test).collect()
}

/// Applies `schema` to the resources whose `Type` matches `pattern`.
fn test(pattern: &str, schema: Schema) -> Schema {
    let condition = json!({ "required": ["Type"], "properties": { "Type": { "type": "string", "pattern": pattern } } });
    [Keyword::If(condition.into()), Keyword::Then(schema)].into()
}
