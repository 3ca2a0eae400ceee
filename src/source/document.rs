//! Telling what a JSON file is from its top-level keys, without building its tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{file, json};
use crate::diagnostic::Diagnostic;
use crate::ir::TypeName;

/// A JSON file that is kept as text until it is needed. Copies of one file share their text.
#[derive(Debug, Clone)]
pub(crate) struct JsonFile {
    /// The path as messages show it.
    pub origin: String,
    pub text: Arc<str>,
}

impl JsonFile {
    pub fn parse(&self) -> Result<Value, Diagnostic> {
        json::parse(&self.origin, &self.text)
    }
}

/// One resource schema. Its JSON is a file's, until overrides or merged regions replace it.
#[derive(Debug, Clone)]
pub(crate) struct Document {
    pub type_name: TypeName,
    pub file: JsonFile,
    pub replaced: Option<Arc<Value>>,
}

impl Document {
    pub fn json(&self) -> Result<Value, Diagnostic> {
        self.replaced.as_ref().map_or_else(|| self.file.parse(), |json| Ok((**json).clone()))
    }
}

/// What a file holds.
#[derive(Debug, Clone)]
pub(super) enum Content {
    Schema(TypeName, Arc<str>),
    /// JSON that is no resource schema, and why not. Schemas may still refer to it.
    Other(&'static str, Arc<str>),
}

type TopLevel<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn classify(name: &str, text: &str) -> Result<Content, Diagnostic> {
    let other = |reason| Ok(Content::Other(reason, text.into()));
    let Ok(keys) = serde_json::from_str::<TopLevel>(text) else {
        return json::parse(name, text).and_then(|_| other("it is no JSON object"));
    };
    let at = |value: &RawValue, message: String| {
        let (line, column) = file::position_after(&text[..value.get().as_ptr().addr() - text.as_ptr().addr()]);
        Diagnostic::in_file(name, message).at(line, column)
    };
    match (keys.get("typeName"), keys.get("Schema")) {
        (Some(_), _) if is_hook(&keys) => other("it is a hook"),
        (Some(raw), _) => {
            let type_name = serde_json::from_str::<String>(raw.get()).unwrap_or_else(|_| raw.get().to_owned());
            Ok(Content::Schema(type_name.try_into().map_err(|message| at(raw, message))?, text.into()))
        }
        // `describe-type` wraps the schema in a string.
        (None, Some(raw)) => match serde_json::from_str::<String>(raw.get()) {
            Ok(inner) if keys.contains_key("TypeName") || inner.trim_start().starts_with('{') => {
                classify(&format!("{name} (inside Schema)"), &inner)
            }
            _ if raw.get().starts_with('{') && keys.contains_key("TypeName") => classify(name, raw.get()),
            _ => other("it has no typeName"),
        },
        (None, None) if keys.contains_key("primaryIdentifier") => {
            Err(Diagnostic::in_file(name, "is a resource schema without a `typeName`"))
        }
        (None, None) => other("it has no typeName"),
    }
}

fn is_hook(keys: &TopLevel<'_>) -> bool {
    let has_hook_handler = || {
        let handlers = keys.get("handlers").map(|raw| serde_json::from_str::<BTreeMap<String, IgnoredAny>>(raw.get()));
        handlers.and_then(Result::ok).is_some_and(|handlers| handlers.keys().any(|action| action.starts_with("pre")))
    };
    !keys.contains_key("primaryIdentifier")
        && (has_hook_handler() || (keys.contains_key("typeConfiguration") && !keys.contains_key("properties")))
}
