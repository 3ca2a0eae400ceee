//! References into other loaded files.

use serde_json::{Value, json};

use crate::common::{self, Scratch};
use crate::{THING, thing};

fn refers_to(reference: &str) -> Value {
    thing(json!({ "Size": { "$ref": reference } }))
}

fn defines_size(size: Value) -> Value {
    json!({ "definitions": { "Size": size } })
}

/// The legacy type that `Size` gets.
fn size(scratch: &Scratch, arguments: &str) -> Value {
    scratch.build(&format!("--emit spec {arguments}")).exits(0);
    scratch.read_json("out/spec.json")["ResourceTypes"][THING]["Properties"]["Size"]["PrimitiveType"].clone()
}

#[test]
fn a_reference_finds_a_file_by_name_however_it_is_saved() {
    let integer = crate::bytes(&defines_size(json!({ "type": "integer" })));
    for (reference, file, content) in [
        ("common.json", "common.json", integer.clone()),
        ("../shared/common.json", "deep/COMMON.JSON", integer.clone()),
        ("https://example.com/v1/my%20common.json", "my common.json.gz", crate::sources::gzip(&integer)),
    ] {
        let scratch = Scratch::new();
        scratch.write_json("in/thing.json", &refers_to(&format!("{reference}#/definitions/Size")));
        scratch.write(&format!("in/{file}"), content).build("in").warns_of_nothing();
        assert_eq!(size(&scratch, "in"), "Integer", "{reference}");
    }
}

#[test]
fn the_nearest_file_of_a_name_wins() {
    let scratch = Scratch::new();
    scratch
        .write_json("in/team/thing.json", &refers_to("common.json#/definitions/Size"))
        .write_json("in/common.json", &defines_size(json!({ "type": "integer" })))
        .write_json("in/teamwork/common.json", &defines_size(json!({ "type": "boolean" })));
    assert_eq!(size(&scratch, "in"), "Integer");
    scratch.write_json("in/team/common.json", &defines_size(json!({ "type": "number" })));
    assert_eq!(size(&scratch, "in"), "Double");
}

#[test]
fn references_chain_and_circle_through_files() {
    let scratch = Scratch::new();
    scratch
        .write_json("in/thing.json", &refers_to("a.json#/definitions/Size"))
        .write_json("in/a.json", &defines_size(json!({ "$ref": "b.json#/definitions/Size" })))
        .write_json("in/b.json", &defines_size(json!({ "type": "integer" })));
    assert_eq!(size(&scratch, "in"), "Integer");
    scratch.write_json("in/b.json", &defines_size(json!({ "$ref": "a.json#/definitions/Size" })));
    assert_eq!(size(&scratch, "in"), "Json");
    assert_eq!(size(&scratch, "in/thing.json"), "Json");
}

#[test]
fn a_reference_into_another_type_sees_its_patches() {
    let scratch = Scratch::new();
    let other = json!({ "typeName": "Example::Test::Other", "properties": { "Size": { "type": "integer" } } });
    let patch = json!([{ "op": "replace", "path": "/properties/Size/type", "value": "boolean" }]);
    scratch
        .write_json("in/thing.json", &refers_to("example-test-other.json#/properties/Size"))
        .write_json("in/saved as something else.json", &common::schema(other))
        .write_json("o.json", &json!({ "Patches": { "Example::Test::Other": patch } }));
    assert_eq!(size(&scratch, "in --exclude *Other"), "Integer");
    assert_eq!(size(&scratch, "in --overrides o.json"), "Boolean");
}

#[test]
fn imported_files_merge_across_regions() {
    let scratch = Scratch::new();
    scratch
        .write_json("private/thing.json", &refers_to("common.json#/definitions/Size"))
        .write_json("us-east-1/common.json", &defines_size(json!({ "type": "integer" })))
        .write_json("eu-west-1/common.json", &defines_size(json!({ "type": "number" })));
    assert_eq!(size(&scratch, "private us-east-1 eu-west-1"), "Double");
    assert_eq!(size(&scratch, "private us-east-1 eu-west-1 --region us-east-1"), "Integer");
}

#[test]
fn a_named_file_may_serve_a_type_that_is_filtered_out() {
    let scratch = Scratch::new();
    scratch
        .write_json("thing.json", &refers_to("common.json#/definitions/Size"))
        .write_json("a.json", &crate::named("A"))
        .write_json("common.json", &defines_size(json!({})));
    scratch.build("a.json common.json thing.json --include *::A").warns_of_nothing();
}
