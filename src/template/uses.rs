//! Lists where templates use each resource type, so that `diff` can say which of them a change touches.

use std::collections::BTreeMap;

use super::check::{attribute_named, schema_name};
use super::document::{Entry, Value};
use super::evaluation::{Piece, pieces};
use super::{Parsed, Span};
use crate::ir::errata::Errata;

/// One resource of a template.
pub(crate) struct UsedResource<'t> {
    pub file: &'t str,
    /// The resource's entry in `Resources`.
    pub entry: &'t Entry,
    /// The name of each attribute that the template reads from the resource, with the place of the function.
    pub attributes: Vec<(String, Span)>,
}

/// The resources of some templates, by the name of the type whose schema applies to them.
pub(crate) type Uses<'t> = BTreeMap<&'t str, Vec<UsedResource<'t>>>;

pub(crate) fn of<'t>(templates: impl IntoIterator<Item = &'t Parsed>) -> Uses<'t> {
    let mut uses = Uses::new();
    for (file, root) in templates.into_iter().filter_map(|template| Some((&template.name, template.root()?))) {
        let mut attributes_of = BTreeMap::<String, Vec<_>>::new();
        for call in root.all() {
            for (id, attribute) in names_read(call).iter().filter_map(|name| name.split_once('.')) {
                attributes_of.entry(id.to_owned()).or_default().push((attribute.to_owned(), call.place.span));
            }
        }
        for entry in root.section("Resources") {
            let Some(type_name) = entry.value.type_name() else { continue };
            let attributes = attributes_of.remove(&*entry.key).unwrap_or_default();
            uses.entry(schema_name(type_name, Errata::builtin())).or_default().push(UsedResource {
                file,
                entry,
                attributes,
            });
        }
    }
    uses
}

/// The names, such as `Bucket.Arn`, that a value reads if it is a call of `Fn::GetAtt` or `Fn::Sub`.
fn names_read(value: &Value) -> Vec<String> {
    let variable = |piece| if let Piece::Variable(name) = piece { Some(name.to_owned()) } else { None };
    match value.call() {
        Some(("Fn::GetAtt", argument)) => Vec::from_iter(attribute_named(argument)),
        Some(("Fn::Sub", _)) => pieces(value).into_iter().filter_map(variable).collect(),
        _ => Vec::new(),
    }
}
