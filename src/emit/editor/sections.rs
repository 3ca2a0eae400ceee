//! Translates the template grammar into draft 7: the sections of a template, the attributes of a resource, and the
//! arguments of intrinsic functions.

use serde_json::{Map, Value, json};

use super::calls::{self, Calls, Definitions, GrammarDefinition, MACRO_KEYS};
use super::names::DefinitionName;
use super::schema::reference;
use crate::ir::errata::TemplateFacts;
use crate::ir::{Constraint, JsonType, Node, Subschema};
use crate::template::expansions;
use crate::template::grammar::{self, Function, Grammar, PSEUDO_PARAMETERS, Returns, Section};

/// Adds a definition for each part of the grammar, and returns the top-level keywords of the editor schema.
pub(super) fn define(definitions: &mut Definitions) -> Map<String, Value> {
    let grammar = Grammar::get();
    let mut writer = GrammarWriter { definitions, values: 0 };
    for (name, node) in grammar.schema.root.definitions() {
        let mut schema = writer.schema(node);
        match name {
            "Resource" => open_to_types(&mut schema),
            "Ref" => schema["examples"] = PSEUDO_PARAMETERS.map(|(name, _)| name).into_iter().collect(),
            "Macros" => {
                // Editors complete a list's items from an `enum`, and not from `examples`.
                let macros = &mut schema["anyOf"][0];
                macros["items"] = json!({ "anyOf": [macros["items"], { "enum": aws_transforms() }] });
                schema["examples"] = aws_transforms();
            }
            "Test" => {
                let tests = any_call(|name, function| {
                    function.returns == Returns::Boolean || matches!(name, "Fn::If" | "Fn::Transform")
                });
                schema = json!({ "anyOf": [tests, { "type": "boolean" }, reference("BooleanText")] });
            }
            _ => {}
        }
        writer.definitions.push((definition_name(name), GrammarDefinition::Exact(schema.into())));
    }
    for (kind, refused) in
        [(Calls::Scalar, Returns::List), (Calls::List, Returns::Scalar), (Calls::Any, Returns::Boolean)]
    {
        let schema = any_call(|_, function| function.returns != refused && function.returns != Returns::Boolean);
        writer.definitions.push((kind.name().into(), GrammarDefinition::Exact(schema.into())));
    }

    let mut root = Map::from_iter([("$schema".to_owned(), "http://json-schema.org/draft-07/schema#".into())]);
    root.extend(writer.keywords(&grammar.schema.root));
    root["properties"]["Globals"]["properties"] = globals();
    root.insert("allOf".to_owned(), json!([unless_rewritten()]));
    root
}

/// The schemas of the sections in SAM's `Globals`. Only their keys are checked: a value there may be incomplete until
/// it is merged into a resource, so the resource type's schema would wrongly refuse it.
fn globals() -> Value {
    let section = |globals: expansions::Globals| {
        let keys: Map<_, _> =
            globals.expansion.globals.iter().map(|key| (key.clone(), json!(reference("Any")))).collect();
        let schema = json!({
            "description": format!("Defaults for the properties of every {} in this template.", globals.type_name),
            "type": "object",
            "properties": keys,
            "patternProperties": { MACRO_KEYS: true },
            "additionalProperties": false,
        });
        (globals.key, schema)
    };
    expansions::globals().map(section).collect()
}

/// The names of the transforms that AWS provides.
fn aws_transforms() -> Value {
    TemplateFacts::builtin().transforms.keys().cloned().collect()
}

fn definition_name(name: &str) -> DefinitionName {
    format!("template.{}", name.replace("::", ".")).into()
}

/// Accepts a call, in its long or short form, of any function that `admits` selects.
fn any_call(admits: impl Fn(&str, &Function) -> bool) -> Value {
    let functions = Grammar::get().functions.iter().filter(|(name, function)| admits(name, function));
    let property = |(name, function): (&String, &Function)| {
        let mut schema = json!(reference(definition_name(name)));
        schema["description"] = json!(Grammar::get().definition(name).description);
        if function.sections == [Section::Rules] {
            schema["doNotSuggest"] = true.into();
        }
        (name.clone(), schema)
    };
    let properties: Map<_, _> = functions.map(property).collect();
    let call =
        json!({ "properties": properties, "additionalProperties": false, "minProperties": 1, "maxProperties": 1 });
    json!({
        "not": { "anyOf": [{ "type": ["string", "number", "boolean", "array"] }, { "const": null }] },
        "if": { "type": "object" },
        "then": { "if": reference(calls::HAS_MACRO), "else": call },
    })
}

/// Changes the grammar's schema of a resource so that the resource's type decides what `Properties` may hold. Unknown
/// types and attributes pass here, and [`unless_rewritten`] refuses them.
fn open_to_types(resource: &mut Value) {
    // This branch matches nothing. It only keeps the hover intact, as the module `calls` explains.
    let never = json!({ "description": "", "not": {} });
    resource["additionalProperties"] = true.into();
    resource["allOf"] = json!([reference("ByType")]);
    let attributes = &mut resource["properties"];
    // `Type` has no description here, so that its hover shows the description of the resource type.
    attributes["Type"] = json!({ "anyOf": [reference("TypeName"), { "type": "string" }, never] });
    attributes["Properties"] = json!({ "description": attributes["Properties"]["description"] });
}

/// Refuses unknown resource types and attributes, unless the template declares a custom macro, which may define them.
fn unless_rewritten() -> Value {
    let own = json!({ "enum": aws_transforms() });
    let attributes = Grammar::get().definition("Resource").fields();
    let mut attributes: Map<_, _> = attributes.map(|(name, _)| (name.to_owned(), true.into())).collect();
    attributes["Type"] = json!(reference("TypeName"));
    let resource =
        json!({ "properties": attributes, "patternProperties": { MACRO_KEYS: true }, "additionalProperties": false });
    json!({
        "if": { "properties": { "Transform": { "anyOf": [own, { "type": "array", "items": own }] } } },
        "then": { "properties": { "Resources": { "patternProperties": { MACRO_KEYS: true }, "additionalProperties": resource } } },
    })
}

struct GrammarWriter<'a> {
    definitions: &'a mut Definitions,
    /// How many definitions have been added for values that may be calls. Each is named after its number.
    values: usize,
}

impl GrammarWriter<'_> {
    fn schema(&mut self, node: &Node) -> Value {
        let mut keywords = self.keywords(node);
        let description = keywords.shift_remove("description");
        let mut schema = match (&node.reference, node.types()) {
            (Some(target), _) => {
                let target = json!(reference(definition_name(target.trim_start_matches("#/definitions/"))));
                if keywords.is_empty() { target } else { json!({ "allOf": [target, keywords] }) }
            }
            (None, []) => keywords.into(),
            (None, _) if grammar::is_literal(node) => with_conversions(node, keywords),
            (None, types) => {
                self.values += 1;
                let name = definition_name(&self.values.to_string());
                let literal = with_conversions(node, keywords).into();
                let definition = match types {
                    _ if types.contains(&JsonType::Object) => GrammarDefinition::ObjectOrCall(literal),
                    [JsonType::Array] => GrammarDefinition::PlainOrCall(vec![literal], Calls::List),
                    [_] => GrammarDefinition::PlainOrCall(vec![literal], Calls::Scalar),
                    _ => GrammarDefinition::PlainOrCall(vec![literal], Calls::Any),
                };
                self.definitions.push((name.clone(), definition));
                json!(reference(name))
            }
        };
        if let Some(description) = description {
            schema["description"] = description;
        }
        schema
    }

    fn keywords(&mut self, node: &Node) -> Map<String, Value> {
        let mut keywords = Map::new();
        let mut set = |keyword: &str, value: Value| drop(keywords.insert(keyword.to_owned(), value));
        node.description.iter().for_each(|description| set("description", json!(description)));
        node.types.iter().for_each(|types| set("type", json!(types)));
        node.items.iter().for_each(|items| set("items", self.schema(items)));
        node.additional_schema().into_iter().for_each(|values| set("additionalProperties", self.schema(values)));
        if node.fields.is_some() {
            set("properties", node.fields().map(|(name, field)| (name, self.schema(field))).collect());
        }
        if node.is_closed() && !grammar::is_tolerant(node) {
            set("additionalProperties", false.into());
        }
        if node.additional.is_some() {
            set("patternProperties", json!({ MACRO_KEYS: true }));
        }
        if !node.required().is_empty() {
            set("if", json!(reference(calls::HAS_MACRO)));
            set("else", json!({ "required": node.required() }));
        }
        for combinator in &node.combinators {
            set(combinator.kind.keyword(), combinator.branches.iter().map(|branch| self.schema(branch)).collect());
        }
        for constraint in &node.constraints {
            match constraint {
                Constraint::Enum(values) => set("enum", json!(values)),
                Constraint::Pattern(pattern) => set("pattern", json!(pattern)),
                Constraint::Bound(bound, limit) => set(bound.keyword(), json!(limit)),
                Constraint::PrefixItems(items) => set("items", items.iter().map(|item| self.schema(item)).collect()),
                Constraint::Subschema(Subschema::PropertyNames, name) => {
                    let name = Grammar::get().schema.follow(name).unwrap_or(name);
                    set("propertyNames", json!({ "anyOf": [self.keywords(name), { "pattern": MACRO_KEYS }] }));
                }
                // The other constraints say that keys exclude each other, which may depend on the template's conditions.
                _ => {}
            }
        }
        keywords
    }
}

/// If the node has a scalar type, also accepts the values that CloudFormation converts to that type.
fn with_conversions(node: &Node, keywords: Map<String, Value>) -> Value {
    let scalar = node.types().iter().find(|ty| !matches!(ty, JsonType::Array | JsonType::Object));
    let Some(scalar) = scalar else { return keywords.into() };
    let converted =
        if keywords.contains_key("enum") { reference(calls::DEFERRED_TEXT) } else { calls::converted_to(*scalar) };
    json!({ "anyOf": [keywords, converted] })
}
