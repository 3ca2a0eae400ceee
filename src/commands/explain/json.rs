//! What `explain --format json` prints about a type or a property.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json_text;
use crate::ir::TypeName;
use crate::model::{Definition, FORMAT_VERSION, Field, Model, Resource};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PropertyJson<'a> {
    format_version: u32,
    resource: &'a str,
    path: &'a [&'a str],
    field: &'a Field,
    /// The named types that the field leads to.
    types: BTreeMap<&'a str, &'a Definition>,
}

/// The JSON for a resource type, which is a model with that one type, or for the property that `path` leads to.
pub(super) fn text(type_name: &TypeName, resource: Resource, path: &[&str]) -> Result<String> {
    let resource = resource.linked(type_name);
    if path.is_empty() {
        let resources = [(type_name.clone(), resource)].into();
        return Ok(json_text::pretty(&Model {
            format_version: FORMAT_VERSION,
            version: None,
            shared_feature: Default::default(),
            resources,
        }));
    }
    let too_deep =
        || Diagnostic::new(format!("`{}` lies inside a value that the model leaves untyped", path.join(".")));
    let (_, field) = resource.field_at(path).ok_or_else(too_deep)?;
    let (mut types, mut pending) = (BTreeMap::new(), Vec::from_iter(field.types()));
    while let Some(ty) = pending.pop() {
        if let Some((name, definition)) = ty.leaf().name().and_then(|name| resource.types.get_key_value(name))
            && types.insert(name.as_str(), definition).is_none()
        {
            pending.extend(definition.parts());
        }
    }
    Ok(json_text::pretty(&PropertyJson { format_version: FORMAT_VERSION, resource: type_name, path, field, types }))
}
