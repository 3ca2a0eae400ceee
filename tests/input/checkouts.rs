//! Schemas as providers keep them: among other files, under an alias, and with what their tools add.

use serde_json::json;

use crate::common::{Scratch, schema};
use crate::{THING, named, thing};

#[test]
fn files_that_are_plainly_no_schemas_get_one_line() {
    let scratch = Scratch::new();
    scratch.write_json("project/example-test-thing.json", &named("Thing"));
    let strays: [(&str, &[u8]); 7] = [
        ("package.json", br#"{"name": "edge"}"#),
        ("tsconfig.json", b"{\n// Strict.\n\"strict\": true,\n}"),
        ("inputs/create-with-tags.json", br#"{"Size": <SIZE>}"#),
        ("inputs/empty.json", b""),
        ("inputs/latin.json", b"{\"Name\": \"Gr\xf6\xdfe\"}"),
        ("lines.json", b"{}\n{}\n"),
        ("reflection.json", br#"{"fields": [{"typeName": "string"}]}"#),
    ];
    strays.iter().for_each(|(path, content)| _ = scratch.write(&format!("project/{path}"), content));
    let run = scratch
        .build("project")
        .exits(0)
        .says("skipped 7 JSON files that are not resource schemas: ")
        .says("and 4 more");
    assert_eq!(run.stderr.matches("warning").count(), 1);
    assert_eq!(scratch.built_types(), ["Thing"]);
    for (path, _) in strays {
        assert!(!scratch.build(&format!("project/{path}")).exits(2).says(path).stderr.contains("HTML"));
    }
}

#[test]
fn a_broken_file_that_may_be_a_schema_is_an_error_that_offers_to_go_on() {
    let broken: [(&str, &[u8]); 6] = [
        ("a.json", br#"{"description": "", "typeName": "A::B::C",}"#),
        ("a.json", br#"{"typeName": "A::B::C", "properties": {,}}"#),
        ("a.json", br#"{"additionalProperties": false, "definitions": {"A": {}"#),
        ("a.json", b"{\"description\": \"\xf6\", \"typeName\": \"A::B::C\"}"),
        ("acme-net-edge.json", b"<html><style>p {}</style>"),
        ("schema.json", b""),
    ];
    for (path, content) in broken {
        let scratch = Scratch::new();
        scratch.write_json("project/good.json", &named("Good")).write(&format!("project/{path}"), content);
        let run = scratch.build("project").exits(2).says(path).says("--keep-going");
        assert_eq!(run.stderr.matches("error:").count(), 1, "{}", run.stderr);
        assert!(!scratch.build("project --keep-going").exits(1).stderr.contains("--keep-going"));
    }
}

#[test]
fn a_broken_file_that_a_schema_refers_to_is_an_error() {
    let scratch = Scratch::new();
    scratch.write_json("project/a.json", &thing(json!({ "A": { "$ref": "common.json#/definitions/A" } })));
    scratch
        .write("project/common.json", r#"{"definitions": {"A": {},}}"#)
        .build("project")
        .exits(2)
        .says("common.json:1:");
}

#[test]
fn a_configuration_schema_is_no_resource_type() {
    let scratch = Scratch::new();
    let configuration = |name: &str| json!({ "properties": { "ApiKey": { "type": "string" } }, "typeName": name });
    scratch.write_json("project/example-test-thing.json", &named("Thing"));
    scratch.write_json("project/z/example-test-thing-configuration.json", &configuration(THING));
    scratch.write_json("project/z/configuration-schema.json", &configuration("Example::Test::Hook"));
    scratch.write_json("project/example-test-configuration.json", &configuration("Example::Test::Configuration"));
    scratch.write_json("project/launch-configuration.json", &named("Launch"));
    scratch.build("project").exits(0).says("skipped 2 JSON files");
    assert_eq!(scratch.built_types(), ["Configuration", "Launch", "Thing"]);
    assert_eq!(scratch.built(), named("Thing"));
    scratch.build("project/z/configuration-schema.json").exits(2).says("it is a type's configuration");
}

#[test]
fn a_described_type_is_also_known_by_its_alias() {
    let scratch = Scratch::new();
    for (outer, types) in [("Ours::Test::Alias", &["Thing", "Alias"][..]), (THING, &["Thing"]), ("no name", &["Thing"])]
    {
        scratch.write_json("a.json", &json!({ "TypeName": outer, "Schema": named("Thing").to_string() }));
        scratch.build("a.json").warns_of_nothing();
        assert_eq!(scratch.built_types(), types);
        assert!(
            scratch
                .registry()
                .resources
                .values()
                .all(|lowered| lowered.root == cfnforge::lower(named("Thing")).unwrap().root)
        );
    }
}

#[test]
fn a_schema_may_describe_one_custom_type() {
    let scratch = Scratch::new();
    let source =
        |name: &str| schema(json!({ "typeName": name, "properties": { "Wick": { "properties": { "A": {} } } } }));
    scratch
        .write_json("in/a.json", &source("Custom::Lantern"))
        .write_json("in/b.json", &source("Custom::3rd-party_lamp@2"));
    scratch.run("build in -o out").warns_of_nothing();
    assert_eq!(
        scratch.read_json("out/spec.json")["ResourceTypes"]["Custom::Lantern"]["Properties"]["Wick"]["Type"],
        "Wick"
    );
    assert!(scratch.read("out/rust/Cargo.toml").contains("\ncustom = ["));
    let module = scratch.read("out/rust/src/custom/custom/mod.rs");
    assert!(module.contains("lantern::CfnLantern;") && module.contains("::Cfn3rdPartyLamp2;"), "{module}");
    scratch.run("lift out/spec.json -o lifted").warns_of_nothing();
    assert_eq!(scratch.read_json("lifted/custom-lantern.json"), source("Custom::Lantern"));
    for name in ["Custom::", "Custom::a/b", "Custom::a.b", "Other::Lantern"] {
        scratch.write_json("c.json", &source(name)).build("c.json").exits(2).says("invalid type name");
    }
}

#[test]
fn remote_references_and_a_top_level_type_are_legal() {
    let size = json!({ "type": "integer", "maximum": 9 });
    let site = json!({ "properties": { "Size": { "$ref": "#/remote/schema1/properties/Size" } }, "additionalProperties": false });
    let source = schema(json!({
        "type": "RESOURCE",
        "properties": { "Home": { "$ref": "#/remote/schema0/definitions/Site" } },
        "remote": { "schema0": { "$comment": "common.json", "definitions": { "Site": site } }, "schema1": { "properties": { "Size": size } } },
    }));
    let scratch = Scratch::new();
    scratch.write_json("a.json", &source).run("build a.json -o out --deny schema-fault").warns_of_nothing();
    let record = &scratch.read_json("out/spec.json")["PropertyTypes"][format!("{THING}.Site")];
    assert_eq!(record["Properties"]["Size"]["PrimitiveType"], "Integer");
    assert_eq!(scratch.built(), source);
    scratch.run("lift out/spec.json -o lifted").warns_of_nothing();
    assert_eq!(scratch.read_json("lifted/example-test-thing.json"), source);
    let resource = json!({ "Type": THING, "Properties": { "Home": { "Size": 10 } } });
    scratch.write_json("stack.json", &json!({ "Resources": { "A": resource } }));
    scratch.run("validate stack.json -s a.json").exits(1).says("1 error");
}
