//! What YAML allows and CloudFormation refuses: aliases, and keys of a mapping that are no strings.

use foldhash::HashSet;

use super::Context;
use crate::template::codes;
use crate::template::document::{self, Document, ScalarType, Value};
use crate::template::finding::{Fault, quote};
use crate::template::place::Span;

/// Records what the reader found, and checks the keys in `Mappings`.
pub(super) fn check(context: &Context<'_>, document: &Document) {
    // SAM templates are always packaged, and the warning about a merge key already asks for packaging.
    let allows_aliases =
        context.scope.is_packaged || document.faults.iter().any(|fault| fault.code == codes::MERGE_KEY);
    let faults = document.faults.iter().filter(|fault| !allows_aliases || fault.code != codes::YAML_ALIAS);
    faults.for_each(|fault| context.record(fault.clone()));
    // A key whose text YAML changes has already been told to take quotes.
    let changed = document.faults.iter().filter(|fault| fault.code == codes::CHANGED_SCALAR);
    let changed = changed.map(|fault| fault.place.span).collect();
    document.root.get("Mappings").into_iter().for_each(|mappings| mapping_keys(context, mappings, &changed));
}

fn mapping_keys(context: &Context<'_>, level: &Value, changed: &HashSet<Span>) {
    for entry in level.entries().iter().filter(|entry| !entry.key.starts_with("Fn::")) {
        let is_bare = entry.key_span.width as usize == entry.key.len();
        let may_be_typed = entry.key.len() <= "false".len() || !entry.key.starts_with(char::is_alphabetic);
        let read = (is_bare && may_be_typed).then(|| document::read("key.yaml", &entry.key, &mut Vec::new()));
        let kind = match read.and_then(|value| Some(value.ok()?.scalar()?.ty)) {
            Some(ScalarType::Number) => Some("number"),
            Some(ScalarType::Boolean) => Some("boolean"),
            Some(ScalarType::String) | None => None,
        };
        if let Some(kind) = kind.filter(|_| !changed.contains(&entry.key_span)) {
            let message = format!("YAML reads the key {} as a {kind}, and a mapping takes strings", quote(&entry.key));
            let hint = format!("write `\"{}\"`", entry.key);
            context.report(Fault::warning(codes::WRONG_TYPE, entry.key_place(), message).hint(hint));
        }
        mapping_keys(context, &entry.value, changed);
    }
}
