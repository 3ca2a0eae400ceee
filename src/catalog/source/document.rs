//! Classifies a JSON file by its top-level keys, without parsing the values under them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::strays::Resemblance;
use super::{file, json};
use crate::base::diagnostic::Diagnostic;
use crate::base::{limits, text};
use crate::ir::TypeName;

/// A file's text, and what kind of file it is.
#[derive(Debug, Clone)]
pub(super) struct FileContent {
    pub kind: FileKind,
    pub text: Arc<str>,
    /// Set if an account has activated the type under an alias: that alias, and a copy of the schema with the alias as
    /// its `typeName`.
    pub alias: Option<(TypeName, Arc<str>)>,
}

impl FileContent {
    pub fn new(kind: FileKind, text: &Arc<str>) -> Self {
        Self { kind, text: text.clone(), alias: None }
    }
}

#[derive(Debug, Clone)]
pub(super) enum FileKind {
    Schema(TypeName),
    /// JSON that is not a resource schema, with the reason. Schemas may still refer to it.
    Other(&'static str),
    /// A file that cannot be read as a schema, with the error and with how much the file resembles a schema.
    Faulty(Diagnostic, Resemblance),
}

const HOOK_ACTIONS: [&str; 3] = ["preCreate", "preUpdate", "preDelete"];

type TopLevel<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn classify(name: &str, text: &Arc<str>) -> Result<FileContent, Diagnostic> {
    // A file that states a `typeName` and has none of a hook's keys is a schema. The rest of the file is parsed when
    // the type is used.
    let may_be_hook = HOOK_ACTIONS.into_iter().chain(["typeConfiguration"]).any(|key| text.contains(key));
    match stated_type(text.as_bytes()).filter(|_| !may_be_hook) {
        Some(type_name) => Ok(FileContent::new(FileKind::Schema(type_name), text)),
        None => classify_at(name, text, true),
    }
}

fn classify_at(name: &str, text: &Arc<str>, may_be_wrapper: bool) -> Result<FileContent, Diagnostic> {
    let other = |reason| Ok(FileContent::new(FileKind::Other(reason), text));
    let Ok(keys) = serde_json::from_str::<TopLevel>(text) else {
        return match serde_json::from_str::<IgnoredAny>(text) {
            Ok(_) if !text.trim_start().starts_with(['{', '"']) => other("it is not a JSON object"),
            // The full parser gives the best error message.
            _ => match json::parse_within(name, text, limits::DOCUMENT_VALUES)? {
                // `describe-type --query Schema` prints the schema as a bare JSON string.
                Value::String(inner) if may_be_wrapper && is_object(&inner) => unwrapped(name, &inner),
                _ => other("it is not a JSON object"),
            },
        };
    };
    let at = |value: &RawValue, message: String| {
        let (line, column) = file::position_after(&text[..value.get().as_ptr().addr() - text.as_ptr().addr()]);
        Diagnostic::in_file(name, message).at(line, column)
    };
    match (keys.get("typeName"), keys.get("Schema").filter(|_| may_be_wrapper)) {
        (Some(_), _) if is_hook(&keys) => other("it is a hook"),
        (Some(raw), _) => {
            let type_name = serde_json::from_str::<String>(raw.get()).unwrap_or_else(|_| raw.get().to_owned());
            let type_name = type_name.try_into().map_err(|message| at(raw, message))?;
            Ok(FileContent::new(FileKind::Schema(type_name), text))
        }
        // The output of `describe-type` has the schema as a string under the key `Schema`.
        (None, Some(raw)) => match serde_json::from_str::<String>(raw.get()) {
            Ok(inner) if keys.contains_key("TypeName") || is_object(&inner) => described(name, &inner, &keys),
            _ if is_object(raw.get()) && keys.contains_key("TypeName") => described(name, raw.get(), &keys),
            _ => other("it has no typeName"),
        },
        (None, None) if keys.contains_key("primaryIdentifier") => {
            let hint = text::closest("typeName", keys.keys().map(String::as_str));
            let hint = hint.map(|key| format!("rename `{key}` to `typeName`"));
            Err(Diagnostic::in_file(name, "is a resource schema without a `typeName`").hint(hint))
        }
        (None, None) if keys.contains_key("ResourceTypes") => {
            other("it is a legacy spec; give it to `lift`, or to `diff` as a file and not through a pipe")
        }
        (None, None) => other("it has no typeName"),
    }
}

fn is_object(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// Like [`unwrapped`], and also records an alias if the `TypeName` outside the schema differs from the `typeName`
/// inside it.
fn described(name: &str, schema: &str, outer: &TopLevel<'_>) -> Result<FileContent, Diagnostic> {
    let mut content = unwrapped(name, schema)?;
    let alias = outer.get("TypeName").and_then(|raw| serde_json::from_str::<TypeName>(raw.get()).ok());
    if let Some(alias) = alias.filter(|alias| matches!(&content.kind, FileKind::Schema(own) if own != alias)) {
        let mut renamed = json::parse(name, schema)?;
        renamed["typeName"] = alias.to_string().into();
        content.alias = Some((alias, renamed.to_string().into()));
    }
    Ok(content)
}

/// Classifies the schema inside saved `describe-type` output. The schema is parsed in full now, so that an error can
/// say that its position is inside `Schema`.
fn unwrapped(name: &str, schema: &str) -> Result<FileContent, Diagnostic> {
    let content = json::parse_within(name, schema, limits::DOCUMENT_VALUES)
        .and_then(|_| classify_at(name, &schema.into(), false));
    content.map_err(|error| {
        let place = error.position.map(|at| format!(", at its line {}, column {}", at.line, at.column));
        let message = format!("inside `Schema`{}: {}", place.unwrap_or_default(), error.message);
        Diagnostic::in_file(name, message).hint(error.hint)
    })
}

fn is_hook(keys: &TopLevel<'_>) -> bool {
    let has_hook_handler = || {
        let handlers = keys.get("handlers").map(|raw| serde_json::from_str::<BTreeMap<String, IgnoredAny>>(raw.get()));
        handlers
            .and_then(Result::ok)
            .is_some_and(|handlers| handlers.keys().any(|action| HOOK_ACTIONS.contains(&&**action)))
    };
    !keys.contains_key("primaryIdentifier")
        && (has_hook_handler() || (keys.contains_key("typeConfiguration") && !keys.contains_key("properties")))
}

/// Reads the top-level `typeName` from the start of a file. Returns `None` if `start` ends or is invalid before that
/// key.
pub(super) fn stated_type(start: &[u8]) -> Option<TypeName> {
    let mut found = None;
    // The parser then complains that the rest of the object was not read, which does not matter here.
    let _ = serde_json::Deserializer::from_slice(start).deserialize_map(UpToTypeName(&mut found));
    found
}

/// Skips the members of an object until it has read `typeName`.
struct UpToTypeName<'a>(&'a mut Option<TypeName>);

impl<'de> Visitor<'de> for UpToTypeName<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a resource schema")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(key) = members.next_key::<String>()? {
            if key == "typeName" {
                *self.0 = Some(members.next_value()?);
                break;
            }
            members.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
