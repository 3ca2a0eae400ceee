//! Raising: turns the IR back into a schema's JSON, with keywords in the order in which people usually write them.
//!
//! `raise(lower(json))` equals `json` for every object with a valid `typeName`.

use serde_json::{Map, Value};

use crate::base::tree::{Object, Tree};
use crate::ir::{Additional, Annotation, Combinator, Constraint, Dependency, Handler, Members, Node, Resource, Types};

/// Gives back the schema that a resource was lowered from. The JSON is equal to the source, but keys may be reordered.
pub fn raise(resource: &Resource) -> Value {
    Tree::Object(root_keywords(resource)).into()
}

pub(crate) fn raise_node(node: &Node) -> Value {
    node_tree(node).into()
}

pub(crate) fn root_keywords(resource: &Resource) -> Object<'_> {
    let mut schema = Object::from_iter([("typeName".into(), (&*resource.type_name).into())]);
    put_facets(&mut schema, &resource.root);
    put(&mut schema, "documentationUrl", resource.documentation_url.as_deref().map(Tree::from));
    schema.extend(resource.pointers.iter().map(|(role, pointers)| (role.keyword().into(), Tree::texts(pointers))));
    let identifiers = resource.additional_identifiers.as_deref();
    put(&mut schema, "additionalIdentifiers", identifiers.map(|groups| Tree::array(groups, Tree::texts)));
    put_verbatim(&mut schema, &resource.metadata);
    put(&mut schema, "handlers", resource.handlers.as_ref().map(|handlers| Tree::object(handlers, handler_tree)));
    schema
}

fn node_tree(node: &Node) -> Tree<'_> {
    if let Some(literal) = node.literal.as_deref() {
        return literal.into();
    }
    let mut schema = Object::default();
    put_facets(&mut schema, node);
    Tree::Object(schema)
}

/// The value of a constraint's keyword.
pub(crate) fn constraint_tree(constraint: &Constraint) -> Tree<'_> {
    match constraint {
        Constraint::Enum(values) | Constraint::EnumCaseInsensitive(values) => Tree::array(values, Tree::from),
        Constraint::Const(value) => value.into(),
        Constraint::Pattern(text) | Constraint::Format(text) => text.as_str().into(),
        Constraint::Bound(_, limit) => Tree::Number(limit.clone()),
        Constraint::UniqueItems(unique) => Tree::Bool(*unique),
        Constraint::UniqueKeys(keys) | Constraint::RequiredOr(keys) | Constraint::RequiredXor(keys) => {
            Tree::texts(keys)
        }
        Constraint::DependentRequired(lists) | Constraint::DependentExcluded(lists) => Tree::object(lists, Tree::texts),
        Constraint::Dependencies(dependencies) => Tree::object(dependencies, |dependency| match dependency {
            Dependency::Keys(keys) => Tree::texts(keys),
            Dependency::Schema(node) => node_tree(node),
        }),
        Constraint::PrefixItems(nodes) => Tree::array(nodes, node_tree),
        Constraint::Subschema(_, node) => node_tree(node),
    }
}

fn put_facets<'a>(schema: &mut Object<'a>, node: &'a Node) {
    let members = |members: &'a Members| Tree::object(members, node_tree);
    put(schema, "description", node.description.as_deref().map(Tree::from));
    put(schema, "$ref", node.reference.as_deref().map(Tree::from));
    put(schema, "type", node.types.as_ref().map(types_tree));
    put(schema, "definitions", node.definitions.as_deref().map(members));
    put(schema, "remote", node.remote.as_deref().map(members));
    put(schema, "properties", node.fields.as_deref().map(members));
    put(schema, "patternProperties", node.key_patterns.as_deref().map(members));
    put(schema, "additionalProperties", node.additional.as_ref().map(additional_tree));
    put(schema, "required", node.required.as_deref().map(Tree::texts));
    put(schema, "items", node.items.as_deref().map(node_tree));
    schema.extend(
        node.combinators
            .iter()
            .map(|Combinator { kind, branches }| (kind.keyword().into(), Tree::array(branches, node_tree))),
    );
    schema.extend(node.constraints.iter().map(|constraint| (constraint.keyword().into(), constraint_tree(constraint))));
    schema.extend(node.annotations.iter().map(|annotation| (annotation.keyword().into(), annotation_tree(annotation))));
    if let Some(unknown) = &node.unknown {
        put_verbatim(schema, unknown);
    }
}

fn types_tree(types: &Types) -> Tree<'_> {
    match types {
        Types::One(kind) => kind.name().into(),
        Types::Several(kinds) => Tree::array(kinds, |kind| kind.name().into()),
    }
}

fn additional_tree(additional: &Additional) -> Tree<'_> {
    match additional {
        Additional::Allowed(allowed) => Tree::Bool(*allowed),
        Additional::Schema(node) => node_tree(node),
    }
}

fn annotation_tree(annotation: &Annotation) -> Tree<'_> {
    match annotation {
        Annotation::Title(text) | Annotation::Comment(text) | Annotation::ArrayType(text) => text.as_str().into(),
        Annotation::Default(value) | Annotation::RelationshipRef(value) => value.into(),
        Annotation::Examples(values) => Tree::array(values, Tree::from),
        Annotation::InsertionOrder(ordered) => Tree::Bool(*ordered),
    }
}

fn handler_tree(handler: &Handler) -> Tree<'_> {
    let mut keywords = Object::default();
    put(&mut keywords, "permissions", handler.permissions.as_deref().map(Tree::texts));
    put_verbatim(&mut keywords, &handler.other);
    Tree::Object(keywords)
}

fn put<'a>(schema: &mut Object<'a>, keyword: &'static str, value: Option<Tree<'a>>) {
    if let Some(value) = value {
        schema.push(keyword, value);
    }
}

fn put_verbatim<'a>(schema: &mut Object<'a>, keywords: &'a Map<String, Value>) {
    schema.extend(keywords.iter().map(|(keyword, value)| (keyword.into(), value.into())));
}
