//! `correct`: mending what is wrong in a spec, and nothing else.

use serde_json::{Value, json};

use crate::common::{Scratch, schema};
use crate::support::*;

fn entry(mut keys: Value) -> Value {
    for (key, default) in
        [("Documentation", json!("their link")), ("Required", json!(false)), ("UpdateType", json!("Mutable"))]
    {
        keys.as_object_mut().unwrap().entry(key).or_insert(default);
    }
    keys
}

fn spec_of(properties: Value, types: Value) -> Value {
    let types = types.as_object().unwrap().iter().map(|(name, it)| (format!("{THING}.{name}"), it.clone()));
    json!({ "PropertyTypes": Value::Object(types.collect()), "ResourceTypes": { THING: { "Properties": properties } }, "Fingerprint": "f" })
}

/// Applies a patch file as the CDK does: an empty path is ignored, and a missing type starts empty.
pub fn patched(mut spec: Value, patch: &Value) -> Value {
    for (section, types) in patch.as_object().unwrap() {
        for (name, entry) in types.as_object().unwrap() {
            assert!(!entry["patch"]["description"].as_str().unwrap().is_empty());
            let mut operations: json_patch::Patch =
                serde_json::from_value(entry["patch"]["operations"].clone()).unwrap();
            operations.0.retain(|operation| !operation.path().is_root());
            let target = &mut spec[section][name];
            if target.is_null() {
                *target = json!({});
            }
            json_patch::patch(target, &operations).unwrap();
        }
    }
    spec
}

/// The corrected spec, which the patch must give too, and which a second run must leave alone.
fn corrected(spec: &Value, source: Value) -> Built {
    let scratch = Scratch::new();
    scratch.write_json("theirs.json", spec).write_json("schema.json", &source);
    scratch.run("correct theirs.json schema.json -o once").exits(0);
    scratch.run("correct once/spec.json schema.json -o twice").exits(0);
    assert_eq!(patched(spec.clone(), &scratch.read_json("once/spec.patch.json")), scratch.read_json("once/spec.json"));
    assert_eq!(scratch.read("twice/spec.json"), scratch.read("once/spec.json"));
    assert_eq!(scratch.read_json("twice/spec.patch.json"), json!({}));
    Built { source, spec: scratch.read_json("once/spec.json"), output: Default::default() }
}

#[test]
fn the_uses_of_an_empty_options_type_become_the_real_map() {
    let logging = json!({ "Properties": { "Options": entry(json!({ "Type": "Options", "Extra": 1 })) } });
    let spec = spec_of(
        json!({ "Log": entry(json!({ "Type": "TheirName" })) }),
        json!({ "TheirName": logging, "Options": { "Documentation": "d" } }),
    );
    let definitions = json!({ "Logging": record(json!({ "Options": to("Options") })), "Options": map(string()) });
    let built = corrected(&spec, schema(json!({ "properties": { "Log": to("Logging") }, "definitions": definitions })));
    assert_eq!(
        *built.entry("TheirName.Options"),
        entry(json!({ "Type": "Map", "PrimitiveItemType": "String", "Extra": 1 }))
    );
    assert_eq!(built.records(), ["TheirName", "Options"]);
    assert_eq!(built.spec["Fingerprint"], "f");
}

#[test]
fn wrong_and_vague_types_are_mended() {
    for (theirs, node, expected) in [
        (json!({ "PrimitiveType": "Json" }), string(), "String"),
        (json!({ "PrimitiveType": "Json" }), record(json!({ "A": string() })), "Subject"),
        (json!({ "PrimitiveType": "Integer" }), json!({ "type": "integer", "format": "int64" }), "Long"),
        (json!({ "Type": "Undefined" }), integer(), "Integer"),
        (
            json!({ "Type": "List", "PrimitiveItemType": "String", "DuplicatesAllowed": true }),
            json!({ "type": ["array", "string"] }),
            "Json",
        ),
        (json!({ "Type": "List", "ItemType": "Tag" }), list(record(json!({ "Name": string() }))), "List<SubjectItems>"),
    ] {
        let built = corrected(
            &spec_of(json!({ "Subject": entry(theirs) }), json!({})),
            schema(json!({ "properties": { "Subject": node } })),
        );
        assert_eq!(built.ty("Subject"), expected);
        assert_eq!(built.entry("Subject")["Documentation"], "their link");
        assert!(expected.starts_with("List") || built.entry("Subject").get("DuplicatesAllowed").is_none());
    }
}

#[test]
fn the_spec_keeps_its_word_where_the_schema_knows_less() {
    let spec = spec_of(
        json!({
            "Admins": entry(json!({ "Type": "Admins", "UpdateType": "Immutable" })),
            "When": entry(json!({ "PrimitiveType": "Timestamp" })),
            "Grid": entry(json!({ "Type": "List", "ItemType": "Admins" })),
            "Either": entry(json!({ "PrimitiveTypes": ["String", "Json"] })),
            "Gone": entry(json!({ "PrimitiveType": "String" })),
        }),
        json!({ "Admins": { "Type": "List", "PrimitiveItemType": "String" } }),
    );
    let properties =
        json!({ "Admins": record(json!({})), "When": string(), "Grid": list(list(string())), "Either": string() });
    assert_eq!(corrected(&spec, json!({ "typeName": THING, "properties": properties })).spec, spec);
}

#[test]
fn what_is_missing_is_added() {
    let source = schema(json!({
        "properties": { "Name": string(), "Deep": record(json!({ "Tags": list(to("Tag")) })), "Arn": string() },
        "definitions": { "Tag": key_value() },
        "required": ["Name"],
        "readOnlyProperties": ["/properties/Arn"],
        "createOnlyProperties": ["/properties/Name"],
    }));
    let partial = spec_of(json!({ "Name": entry(json!({ "PrimitiveType": "String" })) }), json!({}));
    for spec in [partial, json!({ "ResourceTypes": {} })] {
        let built = corrected(&spec, source.clone());
        assert_eq!(
            [&built.entry("Name")["Required"], &built.entry("Name")["UpdateType"]],
            [&json!(true), &json!("Immutable")]
        );
        assert_eq!(built.ty("Deep.Tags"), "List<Tag>");
        assert_eq!(keys(&built.resource()["Attributes"]), ["Arn"]);
        assert_eq!(keys(&built.spec["PropertyTypes"]["Tag"]["Properties"]), ["Key", "Value"]);
    }
}

#[test]
fn a_type_that_stands_for_two_records_admits_both() {
    let shared = json!({ "Properties": { "Value": entry(json!({ "PrimitiveType": "String", "Required": true })) } });
    let uses = json!({ "A": entry(json!({ "Type": "Shared" })), "B": entry(json!({ "Type": "Shared" })) });
    let a = requiring(record(json!({ "Value": string(), "OnlyA": string() })), &["Value", "OnlyA"]);
    let source = schema(json!({ "properties": { "A": a, "B": record(json!({ "Value": list(string()) })) } }));
    let built = corrected(&spec_of(uses, json!({ "Shared": shared })), source);
    assert_eq!([built.ty("Shared.Value"), built.ty("Shared.OnlyA")], ["Json", "String"]);
    assert_eq!([&built.entry("Shared.Value")["Required"], &built.entry("Shared.OnlyA")["Required"]], [false, false]);
}

#[test]
fn a_new_record_takes_over_an_unused_type_only_if_they_share_a_field() {
    let required = entry(json!({ "PrimitiveType": "String", "Required": true }));
    let types =
        json!({ "Config": { "Properties": { "Old": required } }, "Site": { "Properties": { "Url": required } } });
    let spec = spec_of(json!({}), types);
    let source = schema(json!({
        "properties": { "A": to("Config"), "B": to("Site") },
        "definitions": { "Config": record(json!({ "New": string() })), "Site": record(json!({ "Url": string() })) },
    }));
    let built = corrected(&spec, source);
    assert_eq!([built.ty("A"), built.ty("B")], ["ThingConfig", "Site"]);
    assert_eq!([built.entry("Config.Old"), built.entry("Config.New")], [&required, &Value::Null]);
}

#[test]
fn what_the_schema_has_no_input_for_is_not_required() {
    let required = entry(json!({ "PrimitiveType": "String", "Required": true }));
    let properties = json!({ "Gone": required, "Arn": required, "Site": entry(json!({ "Type": "Site" })) });
    let source = schema(json!({
        "properties": { "Arn": string(), "Site": record(json!({ "Url": string() })) },
        "readOnlyProperties": ["/properties/Arn"],
    }));
    let built = corrected(&spec_of(properties, json!({ "Site": { "Properties": { "Host": required } } })), source);
    assert_eq!(["Gone", "Arn", "Site.Host"].map(|path| &built.entry(path)["Required"]), [false; 3]);
}
