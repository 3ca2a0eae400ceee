//! `validate` reads only the files of a registry dump that its templates need.

use serde_json::{Value, json};

use crate::common::{self, Run, Scratch};

fn schema(name: &str, size: Value) -> Value {
    common::schema(json!({ "typeName": format!("AWS::Test::{name}"), "properties": { "Size": size } }))
}

/// A dump in which one file is bad, which shows whether all were read.
fn dump() -> Scratch {
    let scratch = Scratch::new();
    for number in 0..200 {
        let schema = schema(&format!("T{number}"), json!({ "type": "integer" }));
        scratch.write_json(&format!("us-east-1/aws-test-t{number}.json"), &schema);
    }
    scratch.write("us-east-1/aws-test-bad.json", "{");
    scratch
}

fn validate(scratch: &Scratch, name: &str, size: Value, flags: &str) -> Run {
    let resource = json!({ "Type": format!("AWS::Test::{name}"), "Properties": { "Size": size } });
    scratch.write_json("template.json", &json!({ "Resources": { "A": resource } }));
    scratch.run(&format!("validate template.json --schemas us-east-1 {flags}"))
}

#[test]
fn unwanted_types_stay_unread_and_unmentioned() {
    let scratch = dump();
    let stale = json!([{ "op": "add", "path": "/properties/Size/type", "value": "integer" }]);
    let bound = json!([{ "op": "add", "path": "/properties/Size/maximum", "value": 1 }]);
    let patches = json!({ "AWS::Test::T1": bound, "AWS::Test::T2": stale });
    scratch.write_json("o.json", &json!({ "Patches": patches, "ExcludeResourceTypes": ["AWS::Test::T3"] }));
    validate(&scratch, "T1", json!(1), "--overrides o.json --exclude *::T4").warns_of_nothing();
    validate(&scratch, "T1", json!(2), "--overrides o.json").exits(1);
    validate(&scratch, "T2", json!(2), "--overrides o.json").exits(0).says("is stale");
    validate(&scratch, "T3", json!(2), "--overrides o.json").exits(1);
}

#[test]
fn a_patch_that_is_wrong_is_wrong_for_every_template() {
    let scratch = dump();
    scratch.write_json("o.json", &json!({ "Patches": { "AWS::Test::Absent": [] } }));
    validate(&scratch, "T1", json!(1), "--overrides o.json").exits(0).says("no such type is loaded");
    scratch.write_json("o.json", &json!({ "Patches": { "AWS::Test::T2": [{ "op": "remove", "path": "/absent" }] } }));
    validate(&scratch, "T1", json!(1), "--overrides o.json").exits(2).says("operation 0 (remove /absent) failed");
}

#[test]
fn all_files_are_read_for_a_type_or_an_import_that_does_not_turn_up() {
    let scratch = dump();
    std::fs::remove_file(scratch.path("us-east-1/aws-test-bad.json")).unwrap();
    let importer = schema("T1", json!({ "$ref": "aws-test-t2.json#/properties/Size" }));
    scratch.write_json("us-east-1/aws-test-t1.json", &importer);
    scratch.write_json("us-east-1/aws-test-misnamed.json", &schema("Hidden", json!({})));
    validate(&scratch, "Hidden", json!(1), "").warns_of_nothing();
    validate(&scratch, "T1", json!(1), "").warns_of_nothing();
    validate(&scratch, "T1", json!("many"), "").exits(1);
}

#[test]
fn a_type_is_found_by_its_content_as_build_finds_it() {
    let (narrow, wide) = (schema("T1", json!({ "maximum": 1 })), schema("T1", json!({ "maximum": 9 })));
    let leading = r#"{"typeName": "AWS::Test::T1", "properties": {"Size": {"maximum": 9}}}"#;
    let trailing = format!(
        r#"{{"description": "{}", "properties": {{"Size": {{}}}}, "typeName": "AWS::Test::T1"}}"#,
        "a".repeat(90_000)
    );
    let alias = json!({ "TypeName": "AWS::Test::T1", "Schema": schema("Inner", json!({})).to_string() });
    let utf_16 = Vec::from_iter(format!("\u{feff}{wide}").encode_utf16().flat_map(u16::to_le_bytes));
    let decoy = r#"{"a": {"typeName": "AWS::Test::T2"}, "properties": {"Size": {}}, "typeName": "AWS::Test::T1"}"#;
    let escaped = leading.replace("T1", r"T\u0031");
    let fillers = (2..202)
        .map(|number| (format!("aws-test-t{number}.json"), crate::bytes(&schema(&format!("T{number}"), json!({})))));
    let files = Vec::from_iter(fillers.chain([("aws-test-t1.json".to_owned(), crate::bytes(&narrow))]));
    for replacement in
        [leading.into(), decoy.into(), trailing.into_bytes(), crate::bytes(&alias), utf_16, escaped.into_bytes()]
    {
        for (name, status) in [("aws-test-z.json", 0), ("aws-test-a.json", 1)] {
            let mut members = Vec::from_iter(files.iter().map(|(name, content)| (name.as_str(), content.as_slice())));
            members.push((name, &replacement));
            let scratch = Scratch::new();
            scratch.write_zip("all.zip", &members);
            for (name, content) in members {
                scratch.write(&format!("us-east-1/{name}"), content);
            }
            validate(&scratch, "T1", json!(5), "").exits(status).says("another schema for AWS::Test::T1");
            scratch.run("validate template.json --schemas all.zip").exits(status);
        }
    }
}

#[test]
fn a_damaged_file_that_names_a_wanted_type_is_an_error() {
    let scratch = dump();
    scratch.write("us-east-1/aws-test-z.json", r#"{"description": "", "typeName": "AWS::Test::T1", "#);
    validate(&scratch, "T1", json!(1), "").exits(2).says("aws-test-z.json");
    validate(&scratch, "T2", json!(1), "").warns_of_nothing();
}

#[test]
fn a_reference_leads_to_the_same_file_as_in_build() {
    let scratch = dump();
    std::fs::remove_file(scratch.path("us-east-1/aws-test-bad.json")).unwrap();
    let importer = schema("T1", json!({ "$ref": "aws-test-t2.json#/properties/Size" }));
    scratch.write_json("us-east-1/aws-test-t1.json", &importer);
    scratch.write_json("us-east-1/a/elsewhere.json", &schema("T2", json!({ "type": "string" })));
    validate(&scratch, "T1", json!("many"), "").exits(1);
}
