//! The JSON files that were found in the sources.

use std::sync::Arc;

use serde_json::Value;

use super::deferred::Deferred;
use super::json;
use super::listing::file_name;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::tree::Tree;
use crate::ir::TypeName;

/// A JSON file that is kept as text until it is needed. Files with the same text share one copy of it.
#[derive(Debug, Clone)]
pub(crate) struct JsonFile {
    /// The path as messages show it.
    pub origin: String,
    /// The file's region, or `None` if it belongs to every region.
    pub region: Option<Arc<str>>,
    pub(super) text: Text,
}

#[derive(Debug, Clone)]
pub(super) enum Text {
    Read(Arc<str>),
    Deferred(Arc<Deferred>),
}

/// Identifies a text by its address. Files that were read together have the same id if they have the same text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TextId(usize);

impl JsonFile {
    pub fn parse(&self) -> Result<Value, Diagnostic> {
        self.tree().map(Value::from)
    }

    pub fn tree(&self) -> Result<Tree<'_>, Diagnostic> {
        let text = match &self.text {
            Text::Read(text) => text,
            Text::Deferred(file) => file.text()?,
        };
        json::parse_tree(
            &self.origin,
            text,
            json::JsonLimit { values: limits::DOCUMENT_VALUES, levels: limits::NESTING },
        )
    }

    pub fn text_id(&self) -> TextId {
        TextId(match &self.text {
            Text::Read(text) => text.as_ptr().addr(),
            Text::Deferred(file) => Arc::as_ptr(file).addr(),
        })
    }

    /// Whether the file belongs to a bundle, and so is neither read nor checked unless its type is used.
    pub fn is_deferred(&self) -> bool {
        matches!(self.text, Text::Deferred(_))
    }

    pub fn mentions(&self, word: &str) -> bool {
        matches!(&self.text, Text::Read(text) if text.contains(word))
    }
}

/// A file that holds one resource schema. The file is not parsed until the type is lowered.
#[derive(Debug, Clone)]
pub(crate) struct SchemaFile {
    pub type_name: TypeName,
    pub file: Arc<JsonFile>,
    /// The regions that the schema is for. An empty list means every region.
    pub regions: Vec<Arc<str>>,
}

/// Whether a file describes the configuration of a type or hook, and not the type itself. The CloudFormation CLI gives
/// such a file the type's own `typeName`, and names it `vendor-service-name-configuration.json` or
/// `configuration-schema.json`.
pub(super) fn is_configuration(type_name: &TypeName, file: &JsonFile) -> bool {
    let mentions = |name: &str| name.to_lowercase().matches("configuration").count();
    let is_resource_key = |key: &str| key == "primaryIdentifier" || key == "handlers";
    mentions(file_name(&file.origin)) > mentions(type_name)
        && matches!(file.tree(), Ok(Tree::Object(keys)) if !keys.iter().any(|(key, _)| is_resource_key(key)))
}
