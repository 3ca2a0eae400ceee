//! Describes a type or a property that today's schemas lack, and that is kept only for an earlier release.
//!
//! There is no schema to read, so the whole description comes from the published model.

use std::collections::BTreeSet;

use super::{TextPage, tree};
use crate::base::text;
use crate::model::{Deprecation, Field, Kind, Resource, Shape, Type};

/// Adds the description, the reason for keeping, the type tree and the attributes of a resource or of one property.
pub(super) fn describe(page: &mut TextPage, name: &str, resource: &Resource, path: &[&str], depth: usize) {
    let field = resource.field_at(path).map(|(_, field)| field);
    page.description(field.map_or(&resource.description, |field| &field.description).as_deref());
    let what = if resource.deprecated == Some(Deprecation::Removed) { "resource type" } else { "property" };
    page.line(1, &format!("Kept for earlier releases: {}", Deprecation::Removed.reason(what)));

    let mut tree = ModelTree { resource, lines: Vec::new(), expanded: BTreeSet::new() };
    tree.lines.push(field.zip(path.last()).map_or_else(|| name.to_owned(), |(field, key)| line(key, field)));
    let fields = match field {
        Some(field) => tree.fields_in(&field.ty),
        None => Vec::from_iter(&resource.properties.fields),
    };
    tree.expand(&fields, "", depth);
    page.section("Type", tree.lines);
    let attributes = resource.attributes.iter().filter(|_| path.is_empty());
    page.section("Attributes", attributes.map(|(name, attribute)| format!("{name}: {}", spelled(&attribute.ty))));
}

struct ModelTree<'r> {
    resource: &'r Resource,
    lines: Vec<String>,
    /// The named types whose fields have been shown. A type's fields are shown only once.
    expanded: BTreeSet<&'r str>,
}

impl<'r> ModelTree<'r> {
    fn expand(&mut self, fields: &[(&String, &'r Field)], indent: &str, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else {
            let remark = format!("  ({} more)", text::count(fields.len(), "field"));
            self.lines.last_mut().filter(|_| !fields.is_empty()).into_iter().for_each(|line| line.push_str(&remark));
            return;
        };
        for (index, (key, field)) in fields.iter().enumerate() {
            let (branch, below) = tree::branches(index + 1 == fields.len());
            self.lines.push(format!("{indent}{branch}{}", line(key, field)));
            let inner = self.fields_in(&field.ty);
            self.expand(&inner, &format!("{indent}{below}"), depth);
        }
    }

    /// The fields to show below `ty`, which may be a record, a collection of records or a union with records. A record
    /// whose fields were already shown is skipped.
    fn fields_in(&mut self, ty: &'r Type) -> Vec<(&'r String, &'r Field)> {
        let (mut pending, mut fields) = (vec![ty], Vec::new());
        while let Some(ty) = pending.pop() {
            let name = ty.leaf().name().filter(|name| self.expanded.insert(name));
            match name.and_then(|name| self.resource.types.get(name)) {
                Some(definition) if let Shape::Record(record) = &definition.shape => fields.extend(&record.fields),
                Some(definition) => pending.extend(definition.parts().into_iter().rev()),
                None => {}
            }
        }
        fields
    }
}

fn line(key: &str, field: &Field) -> String {
    let flags = [(field.required, "required"), (field.read_only, "read-only"), (field.write_only, "write-only")];
    let facts = flags.iter().filter(|(holds, _)| *holds).map(|(_, flag)| (*flag).to_owned());
    tree::with_facts(format!("{key}: {}", spelled(&field.ty)), facts.collect())
}

fn spelled(ty: &Type) -> String {
    match &ty.kind {
        Kind::Any => "any".to_owned(),
        Kind::String => "string".to_owned(),
        Kind::Boolean => "boolean".to_owned(),
        Kind::Integer => "integer".to_owned(),
        Kind::Long => "64-bit integer".to_owned(),
        Kind::Number => "number".to_owned(),
        Kind::List { items } => format!("list of {}", spelled(items)),
        Kind::Map { values } => format!("map of {}", spelled(values)),
        Kind::Named { name } => name.clone(),
    }
}
