//! IR to JSON, with keywords in the order that people usually write them.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use crate::ir::{Additional, Annotation, Constraint, Dependency, Handler, Node, Resource, Types};

/// Gives back the schema that a resource was lowered from, as equal JSON.
pub fn raise(resource: &Resource) -> Value {
    let mut schema = Map::new();
    schema.insert("typeName".into(), resource.type_name.to_string().into());
    put_facets(&mut schema, &resource.root);
    put(&mut schema, "documentationUrl", resource.documentation_url.clone());
    for (role, pointers) in &resource.pointers {
        schema.insert(role.keyword().into(), pointers.clone().into());
    }
    put(&mut schema, "additionalIdentifiers", resource.additional_identifiers.clone());
    schema.extend(resource.metadata.clone());
    put(&mut schema, "handlers", resource.handlers.as_ref().map(|handlers| object(handlers, raise_handler)));
    schema.into()
}

pub(crate) fn raise_node(node: &Node) -> Value {
    if let Some(literal) = &node.literal {
        return (**literal).clone();
    }
    let mut schema = Map::new();
    put_facets(&mut schema, node);
    schema.into()
}

/// The value of a constraint's keyword.
pub(crate) fn raise_constraint(constraint: &Constraint) -> Value {
    match constraint {
        Constraint::Enum(values) | Constraint::EnumCaseInsensitive(values) => values.clone().into(),
        Constraint::Const(value) => value.clone(),
        Constraint::Pattern(text) | Constraint::Format(text) => text.as_str().into(),
        Constraint::Bound(_, limit) => limit.clone().into(),
        Constraint::UniqueItems(unique) => (*unique).into(),
        Constraint::UniqueKeys(keys) | Constraint::RequiredOr(keys) | Constraint::RequiredXor(keys) => {
            keys.clone().into()
        }
        Constraint::DependentRequired(lists) | Constraint::DependentExcluded(lists) => {
            object(lists, |keys| keys.clone().into())
        }
        Constraint::Dependencies(dependencies) => object(dependencies, |dependency| match dependency {
            Dependency::Keys(keys) => keys.clone().into(),
            Dependency::Schema(node) => raise_node(node),
        }),
        Constraint::PrefixItems(nodes) => nodes.iter().map(raise_node).collect(),
        Constraint::Subschema(_, node) => raise_node(node),
    }
}

fn put_facets(schema: &mut Map<String, Value>, node: &Node) {
    put(schema, "description", node.description.as_deref());
    put(schema, "$ref", node.reference.as_deref());
    put(schema, "type", node.types.as_ref().map(raise_types));
    put(schema, "definitions", node.definitions.as_ref().map(|members| object(members, raise_node)));
    put(schema, "properties", node.fields.as_ref().map(|members| object(members, raise_node)));
    put(schema, "patternProperties", node.key_patterns.as_ref().map(|members| object(members, raise_node)));
    put(schema, "additionalProperties", node.additional.as_ref().map(raise_additional));
    put(schema, "required", node.required.clone());
    put(schema, "items", node.items.as_deref().map(raise_node));
    for combinator in &node.combinators {
        schema.insert(combinator.kind.keyword().into(), combinator.branches.iter().map(raise_node).collect());
    }
    for constraint in &node.constraints {
        schema.insert(constraint.keyword().into(), raise_constraint(constraint));
    }
    for annotation in &node.annotations {
        schema.insert(annotation.keyword().into(), raise_annotation(annotation));
    }
    if let Some(unknown) = &node.unknown {
        schema.extend((**unknown).clone());
    }
}

fn raise_types(types: &Types) -> Value {
    match types {
        Types::One(kind) => kind.name().into(),
        Types::Several(kinds) => kinds.iter().map(|kind| kind.name()).collect(),
    }
}

fn raise_additional(additional: &Additional) -> Value {
    match additional {
        Additional::Allowed(allowed) => (*allowed).into(),
        Additional::Schema(node) => raise_node(node),
    }
}

fn raise_annotation(annotation: &Annotation) -> Value {
    match annotation {
        Annotation::Title(text) | Annotation::Comment(text) | Annotation::ArrayType(text) => text.as_str().into(),
        Annotation::Default(value) | Annotation::RelationshipRef(value) => value.clone(),
        Annotation::Examples(values) => values.clone().into(),
        Annotation::InsertionOrder(ordered) => (*ordered).into(),
    }
}

fn raise_handler(handler: &Handler) -> Value {
    let mut keywords = Map::new();
    put(&mut keywords, "permissions", handler.permissions.clone());
    keywords.extend(handler.other.clone());
    keywords.into()
}

fn put(schema: &mut Map<String, Value>, keyword: &str, value: Option<impl Into<Value>>) {
    if let Some(value) = value {
        schema.insert(keyword.into(), value.into());
    }
}

fn object<T>(entries: &IndexMap<String, T>, raise: impl Fn(&T) -> Value) -> Value {
    Value::Object(entries.iter().map(|(key, entry)| (key.clone(), raise(entry))).collect())
}
