//! Reads the inputs of a CloudFormation module. A module's schema describes a template fragment, and a template that
//! uses the module sets the fragment's parameters.

use serde_json::Value;

use super::{Field, List, Record, Scalar, Shape, TypeId};
use crate::ir::{Node, Resource};

/// The record of a module's inputs. The schema does not say which have defaults, so all are optional.
pub(super) fn parameters<'r>(resource: &'r Resource, mut add: impl FnMut(Shape<'r>, &'r Node) -> TypeId) -> Record<'r> {
    let resolved = |node: &'r Node| resource.follow(node).unwrap_or(node);
    let section = resource.root.field("Parameters").map(resolved);
    let mut fields = Vec::new();
    for (name, node) in section.into_iter().flat_map(Node::fields) {
        let stated = resolved(node).field("Type").and_then(Node::allowed_values);
        let parameter_type = if let Some([Value::String(only)]) = stated { only } else { "String" };
        let is_numeric = matches!(parameter_type, "Number" | "List<Number>");
        let mut ty = add(Shape::Scalar(if is_numeric { Scalar::Number } else { Scalar::String }), node);
        if parameter_type.starts_with("List<") || parameter_type == "CommaDelimitedList" {
            ty = add(Shape::List(List { item: ty, unique: false }), node);
        }
        fields.push(Field::new(name, ty, vec![node], false));
    }
    fields.sort_by_key(|field| field.name);
    Record { fields, rest: None }
}
