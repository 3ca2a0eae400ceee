//! One operation of a JSON Patch (RFC 6902).

use json_patch::jsonptr::Pointer;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A JSON Patch operation. Other keys, such as a `comment`, are ignored.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "lowercase", expecting = "an operation, which is an object with `op` and `path`")]
pub(super) enum Operation {
    /// Sets a key of an object, or inserts into a list; `-` stands for the end of the list.
    Add { path: Path, value: Value },
    /// Removes the value at `path`.
    Remove { path: Path },
    /// Replaces the value at `path`.
    Replace { path: Path, value: Value },
    /// Removes the value at `from`, and adds it at `path`.
    Move { from: Path, path: Path },
    /// Copies the value at `from` to `path`.
    Copy { from: Path, path: Path },
    /// Lets the patch apply only if the schema has this value at `path`.
    Test { path: Path, value: Value },
}

/// A JSON pointer into the schema, such as `/properties/Name/maxLength`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(super) struct Path(String);

impl TryFrom<String> for Path {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let rule = if text.starts_with('/') { "a `~` in a key is written `~0`" } else { "it must start with `/`" };
        Pointer::parse(&text).map_err(|_| format!("`{text}` is not a JSON pointer: {rule}"))?;
        Ok(Self(text))
    }
}

impl Operation {
    /// Applies the operation, and tells whether it succeeded. If it did not, `schema` is unchanged.
    pub fn apply(&self, schema: &mut Value) -> bool {
        // json-patch has the same type. We declare our own for its JSON schema and its clearer error messages.
        let operation = serde_json::to_value(self).and_then(serde_json::from_value);
        operation.is_ok_and(|operation| json_patch::patch(schema, &[operation]).is_ok())
    }

    pub fn path(&self) -> &str {
        let (Self::Add { path, .. }
        | Self::Remove { path }
        | Self::Replace { path, .. }
        | Self::Move { path, .. }
        | Self::Copy { path, .. }
        | Self::Test { path, .. }) = self;
        &path.0
    }

    pub fn from(&self) -> Option<&str> {
        if let Self::Move { from, .. } | Self::Copy { from, .. } = self { Some(&from.0) } else { None }
    }

    pub fn is_test(&self) -> bool {
        matches!(self, Self::Test { .. })
    }

    /// The value that this operation would put into `schema`.
    pub fn written<'a>(&'a self, schema: &'a Value) -> Option<&'a Value> {
        match self {
            Self::Add { value, .. } | Self::Replace { value, .. } => Some(value),
            Self::Move { from, .. } | Self::Copy { from, .. } => schema.pointer(&from.0),
            Self::Remove { .. } | Self::Test { .. } => None,
        }
    }
}
