//! The editor schema as a file. `language_server` tries it in an editor's engine.

use serde_json::Value;

use crate::common::{self, Scratch};

fn assert_self_contained(value: &Value, root: &Value) {
    if let Some(reference) = value.get("$ref").and_then(Value::as_str) {
        assert!(reference.strip_prefix('#').and_then(|pointer| root.pointer(pointer)).is_some(), "{reference}");
    }
    let members = value.as_object().into_iter().flat_map(|members| members.values());
    members.chain(value.as_array().into_iter().flatten()).for_each(|member| assert_self_contained(member, root));
}

#[test]
fn schema_of_the_examples() {
    let scratch = Scratch::new();
    let specs = common::repository("specs");
    scratch.run_with(["build", specs.to_str().unwrap(), "-o", "out", "--emit", "template-schema"]).exits(0);
    let schema = scratch.read_json("out/template.schema.json");
    assert_self_contained(&schema, &schema);
    insta::with_settings!({ snapshot_path => "../../golden/template", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("editor-schema", scratch.read("out/template.schema.json"));
        insta::assert_snapshot!("vscode-settings", scratch.read("out/vscode-settings.json"));
    });
}

#[test]
fn what_it_cannot_state_is_reported() {
    let keywords = serde_json::json!({
        "properties": {
            "A": { "type": "string", "pattern": r"\p{L}" },
            "B": { "type": "string", "pattern": "^b" },
            "C": { "$ref": "#/properties/B", "maxLength": 3 },
        },
        "dependentExcluded": { "A": ["B"] },
    });
    let scratch = Scratch::new();
    scratch.write_json("schema.json", &common::schema(keywords));
    scratch.run("build schema.json -o out --emit template-schema,report").exits(0);
    let entries = scratch.read_json("out/report.json")["entries"].take();
    let own = entries.as_array().unwrap().iter().filter(|entry| entry["code"].as_str().unwrap().starts_with("editor-"));
    assert_eq!(
        Vec::from_iter(own.map(|entry| &entry["pointer"])),
        ["/dependentExcluded", "/properties/A/pattern", "/properties/C/maxLength"]
    );
}

#[test]
fn no_enum_lists_one_number_twice() {
    let properties = serde_json::json!({
        "Text": { "type": "string", "enum": ["1", "1.0", "1e0", "0", "-0", "2.5", "2.50"] },
        "Number": { "type": "number", "enum": [1, 1.0, 2] },
    });
    let scratch = Scratch::new();
    scratch.write_json("schema.json", &common::schema(serde_json::json!({ "properties": properties })));
    scratch.run("build schema.json -o out --emit template-schema").exits(0);
    let schema = scratch.read_json("out/template.schema.json").to_string();
    for listed in [r#"["1","1.0","1e0","0","-0","2.5","2.50"]"#, "[-0.0,1,2.5]", "[1,2]", r#"["1","1.0","2"]"#] {
        assert!(schema.contains(&format!(r#""enum":{listed}"#)), "{listed}");
    }
}

#[test]
fn equal_definitions_are_shared_between_types_and_cycles_stay_apart() {
    let scratch = Scratch::new();
    for (name, longest) in [("A", 77), ("B", 77), ("C", 78)] {
        let link = |name: &str| serde_json::json!({ "$ref": format!("#/definitions/{name}") });
        let keywords = serde_json::json!({
            "typeName": format!("Example::Test::{name}"),
            "definitions": {
                "Label": { "properties": { "Caption": { "type": "string", "maxLength": longest } } },
                "Tree": { "properties": { "Label": link("Label"), "Twigs": { "type": "array", "items": link("Tree") } } },
            },
            "properties": { "Label": link("Label"), "Tree": link("Tree") },
        });
        scratch.write_json(&format!("in/{name}.json"), &common::schema(keywords));
    }
    scratch.run("build in -o out --emit template-schema").exits(0);
    let schema = scratch.read_json("out/template.schema.json");
    assert_self_contained(&schema, &schema);
    let count = |text: &str| schema.to_string().matches(text).count();
    assert_eq!([r#""maxLength":77"#, r#""maxLength":78"#, r#""Caption":"#, r#""Twigs":"#].map(count), [1, 1, 2, 3]);
}
