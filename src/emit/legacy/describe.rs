//! Describes in one line what a resource or property becomes in the spec, for `explain`.

use super::entries::translated;
use super::global_tag;
use super::grammar::{Properties, Property};
use super::published::PublishedSpec;
use super::translate::Translation;
use crate::base::diagnostic::Result;
use crate::base::{json_text, text};
use crate::emit::emitter::Subject;
use crate::ir::TypeName;
use crate::model::names::GLOBAL_TAG;

/// `path` is the field names from the root, and is empty for the resource itself. `today` is `None` for a type that
/// only the `earlier` release has.
pub(crate) fn describe(
    type_name: &TypeName,
    today: Option<&Subject<'_>>,
    earlier: &PublishedSpec,
    path: &[&str],
) -> Result<Option<String>> {
    let translation = match today {
        Some(subject) => Some(translated(subject, earlier, &mut Vec::new())?),
        None => earlier.types.get(type_name).map(|entries| entries.spelled_out(type_name, None)),
    };
    Ok(translation.map(|translation| line(type_name, &translation, path)))
}

fn line(type_name: &TypeName, translation: &Translation, path: &[&str]) -> String {
    let resource = &translation.resource;
    let Some(top) = path.first() else {
        let records = text::count(translation.records.len(), "property type");
        let attributes = text::count(resource.attributes.len(), "attribute");
        return format!("ResourceTypes/{type_name}, with {records} and {attributes}");
    };
    let entry = |section: String, name: &str, property: &Property| {
        let mut keys = json_text::object(property);
        keys.shift_remove("Documentation");
        format!("{section}/Properties/{name}: {}", json_text::compact(&keys))
    };
    let mut line = "nothing: it is read-only".to_owned();
    let mut owner: Option<(String, &Properties)> = Some((format!("ResourceTypes/{type_name}"), &resource.properties));
    for step in path {
        let Some((section, properties)) = owner.take() else {
            return format!("nothing of its own; it lies inside {line}");
        };
        let Some(property) = properties.get(*step) else { break };
        line = entry(section, step, property);
        owner = property.ty.name().map(|name| match translation.records.get(name) {
            Some(record) => (format!("PropertyTypes/{type_name}.{name}"), &record.properties),
            None => (format!("PropertyTypes/{GLOBAL_TAG}"), &global_tag::entry().properties),
        });
    }
    let is_attribute =
        |(name, _): &(&String, _)| **name == path.join(".") || (path.len() == 1 && name.replace('.', "") == *top);
    match resource.attributes.iter().find(is_attribute).filter(|_| !resource.properties.contains_key(*top)) {
        Some((name, ty)) => format!("ResourceTypes/{type_name}/Attributes/{name}: {}", json_text::compact(ty)),
        None => line,
    }
}
