//! Reads one override file. Every entry keeps its line and column, for later messages.

use std::path::Path;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::location::{FileLocation, Locator};
use super::operation::Operation;
use super::selector::{NameRules, Selector};
use crate::base::diagnostic::Diagnostic;
use crate::base::{limits, text};
use crate::catalog::source::{file, json};

/// Changes to the schemas, in the format of cfn-lint's `--override-spec`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "PascalCase")]
pub(crate) struct OverrideFile<'a> {
    /// The address of this JSON schema, for editors. cfnforge ignores it.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The only types to keep, as regular expressions for whole names in which `*` stands for anything.
    #[serde(borrow)]
    #[schemars(with = "Vec<String>")]
    include_resource_types: Vec<&'a RawValue>,
    /// The types to drop, even if they are included.
    #[serde(borrow)]
    #[schemars(with = "Vec<String>")]
    exclude_resource_types: Vec<&'a RawValue>,
    /// A JSON Patch for each type, by its exact name.
    #[serde(borrow)]
    #[schemars(with = "IndexMap<String, Vec<Operation>>")]
    patches: IndexMap<String, &'a RawValue>,
}

/// The operations that one override file has for one type.
pub(super) struct TypePatch {
    pub type_name: String,
    pub place: FileLocation,
    pub steps: Vec<PatchStep>,
}

pub(super) struct PatchStep {
    place: FileLocation,
    /// How messages name the step, as in "AWS::S3::Bucket, operation 0 (add /required/-)".
    subject: String,
    pub operation: Operation,
}

impl PatchStep {
    /// A message about this step. `predicate` is the rest of the sentence.
    pub fn diagnostic(&self, predicate: &str) -> Diagnostic {
        self.place.diagnostic(&format!("{} {predicate}", self.subject))
    }
}

/// Reads an override file. A bad entry is added to `errors` and skipped; a file that is bad as a whole is an `Err`.
pub(super) fn read(path: &Path, errors: &mut Vec<Diagnostic>) -> Result<(NameRules, Vec<TypePatch>), Diagnostic> {
    let (name, content) = (path.display().to_string(), file::read_text(path, limits::DOCUMENT_BYTES)?);
    if !json::parse_within(&name, &content, limits::DOCUMENT_VALUES)?.is_object() {
        let hint = r#"a JSON Patch goes under its type, as in {"Patches": {"Vendor::Service::Resource": [...]}}"#;
        let error = Diagnostic::in_file(name, "is not an override file: it must be a JSON object");
        return Err(error.hint(hint.to_owned()));
    }
    let file: OverrideFile = serde_json::from_str(&content).map_err(|error| {
        let diagnostic = json::diagnostic(&name, &content, &error);
        if !diagnostic.message.starts_with("unknown field `ResourceTypes`") {
            return diagnostic;
        }
        diagnostic.hint("this format is older than cfn-lint 1.0; state the changes under `Patches`".to_owned())
    })?;
    let start = Locator::new(&name, &content);

    let mut selectors = |entries: &[&RawValue]| {
        let mut cursor = start.clone();
        let selector = |raw: &&RawValue| {
            let place = cursor.advance_to(raw);
            let text = serde_json::from_str(raw.get()).map_err(|_| place.diagnostic("expected a type name, in quotes"));
            text.and_then(|text| Selector::regex(text, place)).map_err(|error| errors.push(error)).ok()
        };
        entries.iter().filter_map(selector).collect()
    };
    let (include, exclude) = (selectors(&file.include_resource_types), selectors(&file.exclude_resource_types));

    let (mut cursor, mut patches) = (start, Vec::new());
    for (type_name, raw) in file.patches {
        let place = cursor.advance_to(raw);
        let operations: Vec<&RawValue> = serde_json::from_str(raw.get()).unwrap_or_else(|_| {
            errors.push(place.diagnostic(&format!("the patch for {type_name} must be a list of operations")));
            Vec::new()
        });
        let step = |(index, raw): (usize, &RawValue)| {
            step(raw, cursor.advance_to(raw), &type_name, index).map_err(|error| errors.push(error)).ok()
        };
        let steps = operations.into_iter().enumerate().filter_map(step).collect();
        patches.push(TypePatch { type_name, place, steps });
    }
    Ok((NameRules { include, exclude }, patches))
}

fn step(raw: &RawValue, place: FileLocation, type_name: &str, index: usize) -> Result<PatchStep, Diagnostic> {
    let written: Value = serde_json::from_str(raw.get()).unwrap_or_default();
    let subject = format!("{}, operation {index}", text::abbreviate(type_name, 200));
    // serde would accept a list too, and read its items as the fields in order.
    let candidate = if written.is_array() { &Value::Null } else { &written };
    let cause = match Operation::deserialize(candidate) {
        Ok(operation) => {
            let (name, path) = (written["op"].as_str().unwrap_or_default(), text::abbreviate(operation.path(), 200));
            return Ok(PatchStep { place, subject: format!("{subject} ({name} {path})"), operation });
        }
        Err(error) => error.to_string(),
    };
    let misspelt_key = cause.strip_prefix("missing field `").and_then(|rest| {
        let missing = rest.strip_suffix('`')?;
        let key = text::closest(missing, written.as_object()?.keys().map(String::as_str))?;
        Some(format!("did you mean `{missing}` for `{key}`?"))
    });
    let message = format!("{subject}: {}", text::abbreviate(&cause, 400));
    Err(place.diagnostic(&message).hint(misspelt_key.or_else(|| json::misspelling(&cause))))
}
