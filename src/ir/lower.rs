//! Lowering: turns a schema's JSON into the IR. A keyword whose value has the wrong form is kept verbatim, so lowering
//! fails only on a bad type name or an enormous schema.

use indexmap::IndexMap;
use serde_json::Value;

use crate::base::diagnostic::Diagnostic;
use crate::base::tree::Tree;
use crate::base::{limits, pointer, text};
use crate::ir::{
    Additional, Annotation, Bound, Combinator, CombinatorKind, Constraint, Dependency, Handler, JsonType, Members,
    Node, Resource, Role, Subschema, TypeName, Types,
};

/// The root keywords that describe the resource provider and not its values. They are kept verbatim.
const METADATA: [&str; 13] = [
    "$id",
    "$schema",
    "lifecycle",
    "nonPublicDefinitions",
    "nonPublicProperties",
    "propertyTransform",
    "remote",
    "replacementStrategy",
    "resourceLink",
    "sourceUrl",
    "taggable",
    "tagging",
    "typeConfiguration",
];

/// Every keyword that the IR has a field for. Messages use this to tell a malformed keyword from an unknown or misspelt
/// one.
pub(crate) fn keywords<'a>() -> impl Iterator<Item = &'a str> {
    const OTHERS: &str = "$comment additionalIdentifiers arrayType default definitions description documentationUrl \
        examples handlers insertionOrder relationshipRef title";
    rule_keywords().chain(OTHERS.split(' ')).chain(Role::ALL.map(Role::keyword))
}

/// The subset of [`keywords`] that limits values.
pub(crate) fn rule_keywords<'a>() -> impl Iterator<Item = &'a str> {
    const OTHERS: &str = "$ref additionalProperties allOf anyOf const dependencies dependentExcluded dependentRequired \
        enum enumCaseInsensitive format items oneOf pattern patternProperties prefixItems properties required \
        requiredOr requiredXor type uniqueItems uniqueKeys";
    OTHERS.split(' ').chain(Bound::ALL.map(Bound::keyword)).chain(Subschema::ALL.map(Subschema::keyword))
}

/// The typed form of a keyword's value. If the value has the wrong form, the error hands it back to be kept verbatim.
type Fitted<'a, T> = Result<T, Tree<'a>>;

/// Turns a registry schema into its typed form.
///
/// ```
/// let schema = serde_json::json!({
///     "typeName": "Example::Shop::Basket",
///     "properties": { "Size": { "type": "integer", "x-unit": "litres" } },
/// });
/// let resource = cfnforge::lower(schema.clone())?;
/// assert_eq!(resource.type_name.service(), "Shop");
/// assert_eq!(cfnforge::raise(&resource), schema);
/// # Ok::<(), cfnforge::Error>(())
/// ```
///
/// # Errors
/// If the schema has no valid `typeName`, or is past a size limit.
pub fn lower(schema: Value) -> crate::Result<Resource> {
    lower_tree((&schema).into())
}

/// Does what [`lower`] does, for JSON that borrows its text.
pub(crate) fn lower_tree(schema: Tree<'_>) -> crate::Result<Resource> {
    let Tree::Object(keywords) = schema else {
        return Err(Diagnostic::new("a resource schema must be a JSON object").into());
    };
    let Some((_, Tree::String(type_name))) = keywords.iter().find(|(keyword, _)| keyword == "typeName") else {
        return Err(Diagnostic::new("a resource schema needs a `typeName` that is a string").into());
    };
    let mut resource = Resource::named(TypeName::try_from(type_name.to_string()).map_err(Diagnostic::new)?);
    let mut lowering = Lowering::default();
    for (keyword, value) in keywords {
        if let Err(value) = root_keyword(&mut resource, &keyword, value) {
            lowering.keyword(&mut resource.root, &keyword, value);
        }
    }
    Ok(lowering.finish(resource)?)
}

/// Lowers a file that schemas refer to, which need not be a resource schema.
pub(crate) fn lower_import(file: &str, schema: Value) -> Result<Node, Diagnostic> {
    let mut lowering = Lowering::default();
    let root = lowering.node(format!("{file}#"), (&schema).into());
    lowering.finish(root)
}

/// Stores a keyword that only the root of a resource schema can have, and hands any other keyword's value back.
fn root_keyword<'a>(resource: &mut Resource, keyword: &str, value: Tree<'a>) -> Fitted<'a, ()> {
    match keyword {
        "typeName" => {}
        "documentationUrl" => resource.documentation_url = Some(string(value)?),
        "handlers" => {
            resource.handlers =
                Some(object_of(value, |entry| matches!(entry, Tree::Object(_)), |_, value| handler(value))?)
        }
        "additionalIdentifiers" => {
            resource.additional_identifiers = Some(array_of(value, is_strings, |_, value| into_strings(value))?);
        }
        "remote" if matches!(value, Tree::Object(_)) => return Err(value),
        // At the root, `"type": "RESOURCE"` names the kind of registry extension, and says nothing about values.
        "type" if value.as_str() == Some("RESOURCE") => {
            drop(resource.metadata.insert(keyword.to_owned(), value.into()))
        }
        _ if METADATA.contains(&keyword) => drop(resource.metadata.insert(keyword.to_owned(), value.into())),
        _ => match Role::from_keyword(keyword) {
            Some(role) => drop(resource.pointers.insert(role, strings(value)?)),
            None => return Err(value),
        },
    }
    Ok(())
}

fn handler(value: Tree<'_>) -> Handler {
    let mut handler = Handler::default();
    for (keyword, value) in if let Tree::Object(keywords) = value { keywords } else { Default::default() } {
        if keyword == "permissions" && is_strings(&value) {
            handler.permissions = Some(into_strings(value));
        } else {
            handler.other.insert(keyword.into_owned(), value.into());
        }
    }
    handler
}

/// Lowers nodes, and counts them against the size limits.
#[derive(Default)]
struct Lowering {
    nodes: usize,
    pointer_bytes: usize,
    /// The first pointer or `$ref` that exceeded the length limit, quoted for the error message.
    long_path: Option<String>,
}

impl Lowering {
    fn is_past_limit(&self) -> bool {
        self.nodes > limits::SCHEMA_NODES || self.pointer_bytes > limits::POINTER_BYTES || self.long_path.is_some()
    }

    fn check_length(&mut self, path: &str) {
        if path.len() > limits::PATH_BYTES {
            self.long_path.get_or_insert_with(|| text::quoted(path));
        }
    }

    fn finish<T>(self, lowered: T) -> Result<T, Diagnostic> {
        if let Some(path) = self.long_path {
            let limit = text::thousands(limits::PATH_BYTES);
            return Err(Diagnostic::new(format!(
                "{path} is past the limit of {limit} bytes for the path to a subschema"
            )));
        }
        if !self.is_past_limit() {
            return Ok(lowered);
        }
        Err(Diagnostic::new(format!(
            "the schema is past the limit of {} subschemas, or of {} for the paths to them",
            text::thousands(limits::SCHEMA_NODES),
            limits::mebibytes(limits::POINTER_BYTES as u64),
        )))
    }

    fn node(&mut self, pointer: String, schema: Tree<'_>) -> Node {
        self.nodes += 1;
        self.pointer_bytes += pointer.len();
        self.check_length(&pointer);
        let mut node = Node { pointer, ..Node::default() };
        match schema {
            Tree::Object(keywords) => {
                keywords.into_iter().for_each(|(keyword, value)| self.keyword(&mut node, &keyword, value));
            }
            other => node.literal = Some(Box::new(other.into())),
        }
        self.check_length(node.reference.as_deref().unwrap_or_default());
        node
    }

    fn member(&mut self, parent: &str, keyword: &str, key: &str, schema: Tree<'_>) -> Node {
        if self.is_past_limit() {
            return Node::default();
        }
        self.node(pointer::join(&pointer::join(parent, keyword), key), schema)
    }

    fn keyword(&mut self, node: &mut Node, keyword: &str, value: Tree<'_>) {
        if let Err(value) = self.facet(node, keyword, value) {
            node.unknown.get_or_insert_default().insert(keyword.to_owned(), value.into());
        }
    }

    /// Stores one keyword in the node's field for it.
    fn facet<'a>(&mut self, node: &mut Node, keyword: &str, value: Tree<'a>) -> Fitted<'a, ()> {
        let at = &node.pointer;
        match keyword {
            "type" => node.types = Some(types(&value).ok_or(value)?),
            "description" => node.description = Some(string(value)?),
            "$ref" => node.reference = Some(string(value)?),
            "required" => node.required = Some(strings(value)?),
            "properties" => node.fields = Some(self.members(at, keyword, value)?),
            "patternProperties" => node.key_patterns = Some(self.members(at, keyword, value)?),
            "definitions" => node.definitions = Some(self.members(at, keyword, value)?),
            "remote" if !at.contains('/') => node.remote = Some(self.members(at, keyword, value)?),
            "items" => node.items = Some(self.child(at, keyword, value)?),
            "additionalProperties" => {
                node.additional = Some(match value {
                    Tree::Bool(allowed) => Additional::Allowed(allowed),
                    other => Additional::Schema(self.child(at, keyword, other)?),
                });
            }
            "title" => node.annotations.push(Annotation::Title(string(value)?)),
            "$comment" => node.annotations.push(Annotation::Comment(string(value)?)),
            "default" => node.annotations.push(Annotation::Default(value.into())),
            "examples" => node.annotations.push(Annotation::Examples(array(value)?)),
            "insertionOrder" => node.annotations.push(Annotation::InsertionOrder(boolean(value)?)),
            "arrayType" => node.annotations.push(Annotation::ArrayType(string(value)?)),
            "relationshipRef" => node.annotations.push(Annotation::RelationshipRef(value.into())),
            _ => match CombinatorKind::from_keyword(keyword) {
                Some(kind) => {
                    node.combinators.push(Combinator { kind, branches: self.list(at, keyword, value)? });
                    node.combinators.sort_by_key(|combinator| combinator.kind);
                }
                None => node.constraints.push(self.constraint(at, keyword, value)?),
            },
        }
        Ok(())
    }

    fn constraint<'a>(&mut self, at: &str, keyword: &str, value: Tree<'a>) -> Fitted<'a, Constraint> {
        let key_lists = |value| object_of(value, is_strings, |_, value| into_strings(value));
        Ok(match keyword {
            "enum" => Constraint::Enum(array(value)?),
            "enumCaseInsensitive" => Constraint::EnumCaseInsensitive(array(value)?),
            "const" => Constraint::Const(value.into()),
            "pattern" => Constraint::Pattern(string(value)?),
            "format" => Constraint::Format(string(value)?),
            "uniqueItems" => Constraint::UniqueItems(boolean(value)?),
            "uniqueKeys" => Constraint::UniqueKeys(strings(value)?),
            "requiredOr" => Constraint::RequiredOr(strings(value)?),
            "requiredXor" => Constraint::RequiredXor(strings(value)?),
            "dependentRequired" => Constraint::DependentRequired(key_lists(value)?),
            "dependentExcluded" => Constraint::DependentExcluded(key_lists(value)?),
            "prefixItems" => Constraint::PrefixItems(self.list(at, keyword, value)?),
            "dependencies" => Constraint::Dependencies(object_of(
                value,
                |value| is_strings(value) || is_schema(value),
                |key, value| match strings(value) {
                    Ok(keys) => Dependency::Keys(keys),
                    Err(schema) => Dependency::Schema(Box::new(self.member(at, keyword, key, schema))),
                },
            )?),
            _ => match (Bound::from_keyword(keyword), Subschema::from_keyword(keyword), value) {
                (Some(bound), _, Tree::Number(limit)) => Constraint::Bound(bound, limit),
                (_, Some(kind), value) => Constraint::Subschema(kind, self.child(at, keyword, value)?),
                (_, None, value) => return Err(value),
            },
        })
    }

    fn child<'a>(&mut self, at: &str, keyword: &str, value: Tree<'a>) -> Fitted<'a, Box<Node>> {
        if is_schema(&value) { Ok(Box::new(self.node(pointer::join(at, keyword), value))) } else { Err(value) }
    }

    fn members<'a>(&mut self, at: &str, keyword: &str, value: Tree<'a>) -> Fitted<'a, Box<Members>> {
        object_of(value, |_| true, |key, schema| self.member(at, keyword, key, schema)).map(Box::new)
    }

    fn list<'a>(&mut self, at: &str, keyword: &str, value: Tree<'a>) -> Fitted<'a, Vec<Node>> {
        array_of(value, |_| true, |index, schema| self.member(at, keyword, &index.to_string(), schema))
    }
}

fn is_schema(value: &Tree<'_>) -> bool {
    matches!(value, Tree::Object(_) | Tree::Bool(_))
}

fn types(value: &Tree<'_>) -> Option<Types> {
    let one = |value: &Tree<'_>| JsonType::from_keyword(value.as_str()?);
    match value {
        Tree::Array(names) => names.iter().map(one).collect::<Option<_>>().map(Types::Several),
        name => one(name).map(Types::One),
    }
}

fn string(value: Tree<'_>) -> Fitted<'_, String> {
    if let Tree::String(text) = value { Ok(text.into_owned()) } else { Err(value) }
}

fn array(value: Tree<'_>) -> Fitted<'_, Vec<Value>> {
    array_of(value, |_| true, |_, item| item.into())
}

fn boolean(value: Tree<'_>) -> Fitted<'_, bool> {
    if let Tree::Bool(flag) = value { Ok(flag) } else { Err(value) }
}

fn is_strings(value: &Tree<'_>) -> bool {
    matches!(value, Tree::Array(items) if items.iter().all(|item| item.as_str().is_some()))
}

fn into_strings(value: Tree<'_>) -> Vec<String> {
    array_of(value, |_| true, |_, item| string(item).unwrap_or_default()).unwrap_or_default()
}

fn strings(value: Tree<'_>) -> Fitted<'_, Vec<String>> {
    if is_strings(&value) { Ok(into_strings(value)) } else { Err(value) }
}

/// Converts a list if every item `fits`, and otherwise hands the whole value back.
fn array_of<'a, T>(
    value: Tree<'a>,
    fits: fn(&Tree<'_>) -> bool,
    mut convert: impl FnMut(usize, Tree<'a>) -> T,
) -> Fitted<'a, Vec<T>> {
    match value {
        Tree::Array(items) if items.iter().all(fits) => {
            Ok(items.into_iter().enumerate().map(|(index, item)| convert(index, item)).collect())
        }
        other => Err(other),
    }
}

/// Converts an object if every member `fits`, and otherwise hands the whole value back.
fn object_of<'a, T>(
    value: Tree<'a>,
    fits: fn(&Tree<'_>) -> bool,
    mut convert: impl FnMut(&str, Tree<'a>) -> T,
) -> Fitted<'a, IndexMap<String, T>> {
    match value {
        Tree::Object(entries) if entries.iter().all(|(_, member)| fits(member)) => Ok(entries
            .into_iter()
            .map(|(key, value)| {
                let converted = convert(&key, value);
                (key.into_owned(), converted)
            })
            .collect()),
        other => Err(other),
    }
}
