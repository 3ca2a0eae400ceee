//! The merged schema admits whatever any region admits, and little more.

use serde_json::{Value, json};

use crate::THING;
use crate::common::{self, Scratch};

struct Merged {
    schema: Value,
    /// Each conflict, as its code without `region-` and `-conflict`, and its pointer.
    conflicts: Vec<String>,
    properties: Value,
}

/// Merges two schemas, given as for [`common::schema`]. Where only one can have its say, it is the first.
fn merge(first: Value, second: Value) -> Merged {
    let scratch = Scratch::new();
    scratch
        .write_json("in/aa-east-1/t.json", &common::schema(first))
        .write_json("in/bb-east-1/t.json", &common::schema(second));
    scratch.build("in --emit report").exits(0);
    let (schema, entries) = (scratch.built(), scratch.region_entries());
    assert!(entries.iter().all(|(_, pointer)| schema.pointer(pointer).is_some()), "{entries:?}");
    let conflict = |(code, pointer): &(String, String)| {
        Some(format!("{} {pointer}", code["region-".len()..].strip_suffix("-conflict")?))
    };
    let properties = scratch.read_json("out/regions.json")["types"][THING]["properties"].clone();
    Merged { schema, conflicts: entries.iter().filter_map(conflict).collect(), properties }
}

/// Asserts, for each row, that the first two subschemas merge into the third, and whether that is a conflict.
#[track_caller]
fn assert_merges(rows: Value, is_conflict: bool) {
    let column = |index: usize| -> Value {
        rows.as_array()
            .unwrap()
            .iter()
            .enumerate()
            .map(|(row, cells)| (format!("P{row}x"), cells[index].clone()))
            .collect()
    };
    let merged = merge(json!({ "properties": column(0) }), json!({ "properties": column(1) }));
    for (name, expected) in column(2).as_object().unwrap() {
        assert_eq!(&merged.schema["properties"][name], expected, "{name}");
        assert_eq!(
            merged.conflicts.iter().any(|conflict| conflict.contains(name)),
            is_conflict,
            "{name}: {:?}",
            merged.conflicts
        );
    }
}

fn record(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn map(pattern: &str, value: Value) -> Value {
    json!({ "type": "object", "patternProperties": { pattern: value }, "additionalProperties": false })
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

#[test]
fn constraints_take_their_loosest_form() {
    let rows = json!([
        [{ "minLength": 1, "maxLength": 8 }, { "minLength": 2, "maxLength": 9 }, { "minLength": 1, "maxLength": 9 }],
        [{ "maxItems": 1 }, {}, {}],
        [{ "maximum": 9007199254740992u64 }, { "maximum": 9007199254740993u64 }, { "maximum": 9007199254740993u64 }],
        [{ "minimum": 1 }, { "exclusiveMinimum": 0.5 }, { "minimum": 0.5 }],
        [{ "multipleOf": 4 }, { "multipleOf": 6 }, { "multipleOf": 2 }],
        [{ "enum": ["a", "b"] }, { "enum": ["c", "b"] }, { "enum": ["a", "b", "c"] }],
        [{ "const": "a" }, { "const": "b" }, { "enum": ["a", "b"] }],
        [{ "type": "string", "enum": ["a"] }, { "type": "string" }, { "type": "string" }],
        [{ "enumCaseInsensitive": ["a"] }, { "enumCaseInsensitive": ["b"] }, { "enumCaseInsensitive": ["a", "b"] }],
        [{ "pattern": "^a$" }, { "pattern": "(?i)^b|c" }, { "pattern": "(?:^a$)|(?:(?i)^b|c)" }],
        [{ "pattern": "(a)" }, { "pattern": "(b)\\1" }, {}],
        [{ "format": "date-time" }, { "format": "uri" }, {}],
        [{ "uniqueItems": true }, { "uniqueItems": false }, { "uniqueItems": false }],
        [{ "required": ["A", "B"] }, { "required": ["B", "C"] }, { "required": ["B"] }],
        [{ "requiredOr": ["A"] }, { "requiredOr": ["B"] }, { "requiredOr": ["A", "B"] }],
        [{ "requiredXor": ["A", "B"] }, { "requiredXor": ["A", "C"] }, {}],
        [{ "dependencies": { "A": ["B", "C"], "B": ["C"] } }, { "dependencies": { "A": ["C"] } }, { "dependencies": { "A": ["C"] } }],
        [{ "not": { "maxLength": 1 } }, { "not": { "maxLength": 2 } }, {}],
        [{ "if": { "minLength": 1 }, "then": { "pattern": "a" } }, { "if": { "minLength": 2 }, "then": { "pattern": "a" } }, {}],
        [{ "default": 1 }, { "default": 2 }, {}],
    ]);
    assert_merges(rows, true);
}

#[test]
fn other_ways_to_say_the_same_are_no_conflict() {
    let either = |first: &str, second: &str| json!({ "oneOf": [{ "required": [first] }, { "required": [second] }] });
    let rows = json!([
        [{ "required": ["A", "B"] }, { "required": ["B", "A"] }, { "required": ["A", "B"] }],
        [{ "enum": [1, 2] }, { "enum": [2, 1] }, { "enum": [1, 2] }],
        [{ "minLength": 0, "required": [] }, {}, {}],
        [{ "type": ["string"] }, { "type": "string" }, { "type": "string" }],
        [{ "title": "a", "default": 1 }, { "title": "b", "x-new": 1 }, { "title": "a", "default": 1, "x-new": 1 }],
        [either("A", "B"), either("B", "A"), either("A", "B")],
        [record(json!({ "A": true })), record(json!({ "B": false })), record(json!({ "A": true, "B": false }))],
    ]);
    assert_merges(rows, false);
}

#[test]
fn different_types_are_all_admitted() {
    let (string, fields) = (json!({ "type": "string" }), record(json!({ "A": { "type": "string" } })));
    let list = json!({ "type": "array", "items": string });
    let mut either_key = map("^a", json!({ "type": ["string", "boolean"] }));
    either_key["patternProperties"]["b$"] = either_key["patternProperties"]["^a"].clone();
    let rows = json!([
        [{ "type": "integer" }, { "type": "number" }, { "type": "number" }],
        [{ "type": "string", "maxLength": 3 }, list, { "type": ["string", "array"], "maxLength": 3, "items": string }],
        [list, { "type": "array" }, { "type": "array" }],
        [fields, {}, {}],
        [fields, { "type": "object" }, { "type": "object" }],
        [fields, map(".", string.clone()), { "anyOf": [fields, map(".", string.clone())] }],
        [map("^a", string.clone()), map("b$", json!({ "type": "boolean" })), either_key],
        [{ "oneOf": [fields, list] }, string, { "anyOf": [{ "oneOf": [fields, list] }, string] }],
        [{ "type": "integer", "maximum": 1u64 << 40 }, { "type": "integer" }, { "type": "integer", "format": "int64" }],
        [{ "type": "integer" }, { "type": "integer", "format": "int64" }, { "type": "integer", "format": "int64" }],
    ]);
    assert_merges(rows, true);
}

#[test]
fn choices_gain_branches_and_stop_being_exclusive() {
    let needs = |name: &str| json!({ "required": [name] });
    let titled = |title: &str, longest: u32| json!({ "title": title, "type": "string", "maxLength": longest });
    let rows = json!([
        [{ "oneOf": [needs("A"), needs("B")] }, { "oneOf": [needs("C"), needs("A")] }, { "anyOf": [needs("A"), needs("B"), needs("C")] }],
        [{ "oneOf": [titled("a", 1), titled("b", 1)] }, { "anyOf": [titled("b", 2)] }, { "anyOf": [titled("a", 1), titled("b", 2)] }],
        [{ "anyOf": [needs("A"), needs("B")] }, {}, {}],
        [{ "allOf": [needs("A"), needs("B")] }, { "allOf": [needs("B")] }, { "allOf": [needs("B")] }],
    ]);
    assert_merges(rows, true);
}

#[test]
fn a_looser_definition_cannot_tighten_what_refers_to_it() {
    let version = |longest: u32| {
        let properties = json!({
            "Either": { "oneOf": [reference("Alias"), { "minLength": 5 }] },
            "Neither": { "not": reference("Alias") },
        });
        json!({ "properties": properties, "definitions": { "Alias": reference("Short"), "Short": { "maxLength": longest } } })
    };
    let expected = json!({ "Either": { "anyOf": [reference("Alias"), { "minLength": 5 }] }, "Neither": {} });
    assert_eq!(merge(version(1), version(9)).schema["properties"], expected);
}

#[test]
fn a_definition_keeps_its_name_where_another_region_renames_or_inlines_it() {
    let (old, new) = (record(json!({ "Host": {} })), record(json!({ "Host": {}, "Port": {} })));
    let named = |name: &str, body: &Value| json!({ "properties": { "A": reference(name), "B": reference(name) }, "definitions": { name: body } });
    for other in [named("Address", &new), json!({ "properties": { "A": new, "B": new } })] {
        let merged = merge(named("Endpoint", &old), other);
        assert_eq!(merged.schema, common::schema(named("Endpoint", &new)));
        assert_eq!(merged.properties, json!({ "/definitions/Endpoint/properties/Port": ["bb-east-1"] }));
    }
}

#[test]
fn one_loose_use_does_not_loosen_a_shared_definition() {
    let definitions = json!({ "Name": { "type": "string", "maxLength": 1 } });
    let version = |b: Value| json!({ "properties": { "A": reference("Name"), "B": b }, "definitions": definitions });
    let merged = merge(version(reference("Name")), version(json!({ "type": "string" }))).schema;
    assert_eq!(merged["properties"], json!({ "A": reference("Name"), "B": reference("Name2") }));
    assert_eq!(merged["definitions"], json!({ "Name": definitions["Name"], "Name2": { "type": "string" } }));
}

#[test]
fn recursion_under_different_names_ends() {
    let tree = |name: &str, fields: Value| json!({ "properties": { "Root": reference(name) }, "definitions": { name: record(fields) } });
    let merged = merge(
        tree("Node", json!({ "Next": reference("Node") })),
        tree("Link", json!({ "Next": reference("Link"), "Id": {} })),
    );
    assert_eq!(merged.schema, common::schema(tree("Node", json!({ "Next": reference("Node"), "Id": {} }))));
    let circle =
        |name: &str| json!({ "properties": { "A": reference(name) }, "definitions": { name: reference(name) } });
    assert_eq!(merge(circle("X"), circle("Y")).conflicts, ["type /definitions/X2"]);
}

#[test]
fn a_property_is_read_only_if_every_region_that_has_it_says_so() {
    let nested = json!({ "type": "array", "items": record(json!({ "Id": {} })) });
    let properties = json!({ "Port": { "type": "integer" }, "Items": nested });
    let mut more = properties.clone();
    more["Arn"] = json!({ "type": "string" });
    let merged = merge(
        json!({ "properties": more, "readOnlyProperties": ["/properties/Arn", "/properties/Port", "/properties/Items/*/Id"] }),
        json!({ "properties": properties, "readOnlyProperties": ["/properties/Items/Id"] }),
    );
    assert_eq!(
        merged.schema["readOnlyProperties"],
        json!(["/properties/Arn", "/properties/Items/*/Id", "/properties/Items/Id"])
    );
    assert_eq!(merged.conflicts, ["read-only /attributeProperties/0"]);

    let scratch = Scratch::new();
    scratch.write_json("merged.json", &merged.schema).build("merged.json --emit spec").exits(0);
    let resource = &scratch.read_json("out/spec.json")["ResourceTypes"][THING];
    assert_eq!(resource["Properties"]["Port"]["PrimitiveType"], "Integer");
    assert_eq!(resource["Attributes"]["Port"]["PrimitiveType"], "Integer");
}

#[test]
fn disagreement_on_updates_makes_a_property_conditional() {
    let merged = merge(
        json!({
            "properties": { "A": {}, "B": {}, "C": {} },
            "createOnlyProperties": ["/properties/A", "/properties/B", "/properties/C"],
            "primaryIdentifier": ["/properties/A"],
            "handlers": { "update": { "permissions": ["x:One"] } },
        }),
        json!({
            "properties": { "A": {}, "B": {} },
            "createOnlyProperties": ["/properties/A"],
            "writeOnlyProperties": ["/properties/B"],
            "primaryIdentifier": ["/properties/B"],
            "handlers": { "update": { "permissions": ["x:Two"] }, "list": { "permissions": [] } },
        }),
    );
    assert_eq!(merged.schema["createOnlyProperties"], json!(["/properties/A", "/properties/C"]));
    assert_eq!(merged.schema["conditionalCreateOnlyProperties"], json!(["/properties/B"]));
    assert_eq!(merged.schema["writeOnlyProperties"], json!(["/properties/B"]));
    assert_eq!(merged.schema["primaryIdentifier"], json!(["/properties/A"]));
    assert_eq!(
        merged.schema["handlers"],
        json!({ "update": { "permissions": ["x:One", "x:Two"] }, "list": { "permissions": [] } })
    );
    assert_eq!(merged.conflicts, ["update /conditionalCreateOnlyProperties/0", "identifier /primaryIdentifier"]);
}

#[test]
fn what_regions_agree_on_comes_out_as_it_went_in() {
    for entry in std::fs::read_dir(common::repository("specs")).unwrap() {
        let Ok(mut schema) = serde_json::from_slice::<Value>(&std::fs::read(entry.unwrap().path()).unwrap()) else {
            continue;
        };
        schema["typeName"] = THING.into();
        let mut reworded = schema.clone();
        reworded["description"] = "Other words.".into();
        let merged = merge(schema.clone(), reworded);
        assert_eq!(merged.schema, common::schema(schema));
        assert_eq!(merged.conflicts, [""; 0]);
    }
}

#[test]
fn a_property_is_everywhere_however_each_region_writes_its_record() {
    let (text, plain) = (json!({ "type": "string" }), record(json!({ "A": { "type": "string" } })));
    let with = |node: Value| json!({ "properties": { "P": node }, "definitions": { "D": plain } });
    for wrapped in [json!({ "allOf": [plain], "description": "Wrapped" }), json!({ "allOf": [reference("D")] })] {
        let merged = merge(with(plain.clone()), with(wrapped));
        assert_eq!((merged.conflicts, merged.properties), (vec![], json!({})));
    }
    let split = json!({ "allOf": [{ "properties": { "A": text } }, { "properties": { "B": text } }] });
    let only_b = json!({ "/properties/P/anyOf/1/allOf/1/properties/B": ["bb-east-1"] });
    assert_eq!(merge(with(plain.clone()), with(split)).properties, only_b);
    let open = json!({ "properties": { "A": text }, "additionalProperties": text });
    assert_eq!(merge(with(plain.clone()), with(open)).properties, json!({}));
}
