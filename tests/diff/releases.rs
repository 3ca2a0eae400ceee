//! Comparing what was published, and judging the spec.

use serde_json::{Value, json};

use crate::common::{Scratch, schema};

fn record(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn pair(old: Value, new: Value) -> Scratch {
    let scratch = Scratch::new();
    let [old, new] = [old, new].map(|properties| schema(json!({ "properties": properties })));
    scratch.write_json("old.json", &old).write_json("new.json", &new);
    scratch
}

/// Each change as `path code: audiences`.
fn listed(scratch: &Scratch, arguments: &str, exit: i32) -> Vec<String> {
    let report = scratch.run(&format!("diff {arguments} --format json")).exits(exit).json();
    let line = |change: &Value| {
        let [path, code] = ["path", "code"].map(|key| change[key].as_str().unwrap().replace("/properties/", ""));
        let breaks: Vec<_> =
            change["breaks"].as_array().unwrap().iter().map(|element| element.as_str().unwrap()).collect();
        format!("{path} {code}: {}", breaks.join(" ")).trim().to_owned()
    };
    report["changes"].as_array().unwrap().iter().map(line).collect()
}

fn messages(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let report = scratch.run(&format!("diff {arguments} --format json --fail-on none")).exits(0).json();
    report["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|element| element["message"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_spec_is_judged_by_its_entries_and_only_on_request() {
    let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let tagged = |size: Value, mode: Value, tag: Value| {
        let tags = json!({ "type": "array", "items": { "$ref": "#/definitions/Tag" } });
        schema(
            json!({ "properties": { "Size": size, "Mode": mode, "Tags": tags }, "definitions": { "Tag": record(tag) } }),
        )
    };
    let (long, choice) = (json!({ "type": "integer", "format": "int64" }), json!({ "type": "string", "enum": ["a"] }));
    let scratch = Scratch::new();
    scratch.write_json("old.json", &tagged(number, text.clone(), json!({ "Key": text, "Value": text })));
    scratch.write_json("new.json", &tagged(long, choice, json!({ "Key": text, "Value": text, "Sticky": text })));
    let mode = "Mode enum-added: templates bindings";
    assert_eq!(listed(&scratch, "old.json new.json", 1), [mode, "Size type-widened:", "Tags/*/Sticky property-added:"]);
    let judged = [mode, "Size type-widened: spec", "Tags signature-changed: spec", "Tags/*/Sticky property-added:"];
    assert_eq!(listed(&scratch, "old.json new.json --fail-on spec", 1), judged);
    scratch.run("build old.json -o a --emit spec").exits(0);
    scratch.run("build new.json -o b --emit spec").exits(0);
    assert_eq!(listed(&scratch, "a b/spec.json --fail-on spec", 1), judged);
}

#[test]
fn compatible_releases_are_judged_by_what_they_published() {
    let text = json!({ "type": "string" });
    let scratch = pair(json!({ "Gone": text, "Size": text }), json!({ "Size": { "type": "array", "items": text } }));
    scratch.write_json("other.json", &schema(json!({ "typeName": "Example::Test::Other" })));
    scratch.run("build old.json other.json -o a --emit spec").exits(0);
    scratch.run("build new.json -o b --emit spec --compatible-with a").exits(0);
    let by_schemas =
        ["resource-removed: templates", "Gone property-removed: templates", "Size type-changed: templates"];
    assert_eq!(listed(&scratch, "a/spec.json b/spec.json --fail-on bindings,spec", 0), by_schemas);
    assert_eq!(listed(&scratch, "a b", 1), by_schemas);

    // The schemas are the same, and the breaks are taken only now.
    scratch.run("build new.json -o c --emit spec --compatible-with b --allow-break *").exits(0);
    let taken = listed(&scratch, "b c --fail-on spec", 1);
    for change in [
        "resource-removed: bindings spec",
        "Gone property-removed: bindings spec",
        "Size signature-changed: bindings spec",
    ] {
        assert!(taken.iter().any(|element| element == change), "{change} is not in {taken:?}");
    }
    assert_eq!(listed(&scratch, "b c --fail-on spec --exclude *Thing", 1), ["resource-removed: bindings spec"]);
}

#[test]
fn two_models_need_no_schemas() {
    let scratch = pair(json!({ "Gone": {}, "Kept": {} }), json!({ "Kept": {} }));
    scratch.run("build old.json -o a --emit model").exits(0);
    scratch.run("build new.json -o b --emit model").exits(0);
    assert_eq!(listed(&scratch, "a b/model.json", 1), ["Gone property-removed: bindings"]);
    scratch.run("diff b a").exits(0).says("templates and deployments are not judged");
    scratch.run("diff a b --fail-on spec").exits(2).says("has no spec.json");
    scratch
        .write("b/model.json", r#"{"formatVersion": 1, "resources": []}"#)
        .run("diff a b")
        .exits(2)
        .says("model.json");
    scratch.write("schemas/model.json", scratch.read("old.json")).run("diff schemas old.json").exits(0);
}

#[test]
fn a_property_type_that_nothing_uses_still_counts() {
    let scratch = Scratch::new();
    let spec = |types: Value| json!({ "PropertyTypes": types, "ResourceTypes": { "Example::Test::Thing": {} } });
    let spare = json!({ "Example::Test::Thing.Spare": { "Properties": { "A": { "PrimitiveType": "String" } } } });
    scratch.write_json("old.json", &spec(spare)).write_json("new.json", &spec(json!({})));
    assert_eq!(listed(&scratch, "old.json new.json --fail-on spec", 1), ["Spare signature-changed: spec"]);
}

#[test]
fn configured_overrides_raise_no_warning_about_a_release() {
    let scratch = pair(json!({ "Name": { "type": "string" } }), json!({}));
    let patch = json!([{ "op": "add", "path": "/properties/Name/maxLength", "value": 9 }]);
    scratch.write_json("overrides.json", &json!({ "Patches": { "Example::Test::Thing": patch } }));
    scratch.write("cfnforge.toml", "sources = ['old.json']\noverrides = ['overrides.json']\nemit = ['spec']");
    scratch.run("build -o out").exits(0);
    for other in ["out/spec.json", "old.json"] {
        assert_eq!(scratch.run(&format!("diff out/spec.json {other}")).exits(0).stderr, "");
    }
}

#[test]
fn tagging_metadata_is_shown_to_people_on_request() {
    let scratch = Scratch::new();
    let tagged = |is: bool| schema(json!({ "tagging": { "taggable": true, "tagUpdatable": is } }));
    scratch.write_json("old.json", &tagged(true)).write_json("new.json", &tagged(false));
    for format in ["text", "markdown"] {
        let shown = |flags| scratch.run(&format!("diff old.json new.json --format {format} {flags}")).exits(0).stdout;
        assert_eq!(shown(""), "Nothing breaks. Not shown: 1 change for --show-tagging.\n");
        assert!(shown("--show-tagging").contains("tagUpdatable"));
    }
    assert_eq!(listed(&scratch, "old.json new.json --fail-on review", 1), ["tagging-changed:"]);
}

#[test]
fn a_message_says_what_differs() {
    let lists = |item: Value| json!({ "P": { "type": "array", "items": { "type": "array", "items": item } } });
    let scratch = pair(lists(json!({ "type": "object" })), json!({ "P": { "type": "string" } }));
    assert_eq!(messages(&scratch, "old.json new.json"), ["takes a string, was a list of lists of objects"]);

    let read = |item: Value| {
        schema(
            json!({ "properties": { "P": { "type": "array", "items": item } }, "readOnlyProperties": ["/properties/P"] }),
        )
    };
    scratch.write_json("old.json", &read(json!({ "type": "object" })));
    scratch.write_json("new.json", &read(json!({ "additionalProperties": { "type": "string" } })));
    let retyped = "the attribute `P` is a list of maps of strings, was a list of objects";
    assert_eq!(messages(&scratch, "old.json new.json"), [retyped]);

    let long = |end: &str| json!({ "P": { "type": "string", "pattern": "a".repeat(500) + end } });
    let message = &messages(&pair(long("x"), long("y")), "old.json new.json")[0];
    assert!(message.contains("ay`, was `…") && message.ends_with("ax`"), "{message}");

    let choice = json!([{ "required": ["Url"] }, { "required": ["Body"] }]);
    scratch.write_json("old.json", &schema(json!({ "properties": { "Url": {} } })));
    scratch.write_json(
        "new.json",
        &schema(json!({ "properties": { "Url": {}, "Body": {}, "Note": {} }, "oneOf": choice })),
    );
    assert_eq!(messages(&scratch, "old.json new.json")[0], "now refuses an object without any of `Body` and `Url`");
}
