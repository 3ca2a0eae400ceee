//! The text of the bindings, and their entries in the report.

use serde_json::{Value, json};

use crate::common::{self, Scratch};
use crate::oddities::{self, chain, link, list, record};

const THING: &str = "out/rust/src/example/test/thing.rs";

const COPIED: [&str; 3] = ["src/runtime/", "src/yaml_rules/", "src/identifier_kind.rs"];

fn build(schemas: &[Value]) -> Scratch {
    let scratch = Scratch::new();
    schemas.iter().enumerate().for_each(|(n, schema)| _ = scratch.write_json(&format!("in/{n}.json"), schema));
    scratch.run("build in --emit rust,report -o out").exits(0);
    scratch
}

fn source(keywords: Value) -> String {
    build(&[common::schema(keywords)]).read(THING)
}

#[track_caller]
fn assert_has(source: &str, line: &str) {
    assert!(source.contains(line), "`{line}` is not in:\n{source}");
}

#[test]
fn specs_match_their_snapshots() {
    let loaded = cfnforge::load(&cfnforge::Input::new([common::repository("specs")])).unwrap();
    let output = cfnforge::build(&loaded.registry, &cfnforge::BuildOptions::default()).unwrap();
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(common::repository("golden/rust"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let files = output.files().filter_map(|(path, text)| Some((path.strip_prefix("rust/")?, text)));
    let generated: Vec<_> = files.filter(|(path, _)| !COPIED.iter().any(|copied| path.starts_with(copied))).collect();
    assert!(generated.len() > loaded.registry.resources.len());
    for (path, text) in generated {
        settings.bind(|| insta::assert_snapshot!(path.trim_start_matches("src/").replace('/', "-"), text));
    }
}

#[test]
fn only_a_cycle_of_values_is_boxed_and_only_once() {
    let source = source(json!({
        "properties": { "Root": link("Part") },
        "definitions": {
            "Part": record(json!({ "Kit": link("Kit") })),
            "Kit": record(json!({ "Lead": link("Part"), "Parts": list(link("Part")) })),
        },
    }));
    assert_has(&source, "pub lead: Option<Box<cfn::Value<Part>>>,");
    assert_eq!(source.matches("Box<").count(), 1);
}

#[test]
fn doubling_and_long_chains_give_linear_output() {
    let map = |next| json!({ "type": "object", "additionalProperties": next });
    let unnamed_lists: serde_json::Map<_, _> =
        (0..3000).map(|n| (format!("P{n}"), list(json!({ "$ref": format!("#/properties/P{}", n + 1) })))).collect();
    let cases = [
        (60, chain("Example::Test::Thing", 60, |next| record(json!({ "Left": next, "Right": next })))),
        (60, chain("Example::Test::Thing", 60, |next| json!({ "oneOf": [list(next.clone()), map(next)] }))),
        (5000, chain("Example::Test::Thing", 5000, |next| record(json!({ "Next": next })))),
        (5000, chain("Example::Test::Thing", 5000, list)),
        (5000, chain("Example::Test::Thing", 5000, map)),
        (3000, common::schema(json!({ "properties": unnamed_lists }))),
    ];
    for (levels, schema) in cases {
        let scratch = Scratch::new();
        scratch.write_json("thing.json", &schema).run("build thing.json --emit rust -o out").exits(0);
        let bytes = scratch.read(THING).len();
        assert!((levels * 50..levels * 2500).contains(&bytes), "{bytes} bytes for {levels} levels");
    }
}

#[test]
fn the_order_of_keys_and_values_does_not_show() {
    fn reversed(value: &Value) -> Value {
        let entry = |(key, value): (&String, &Value)| match (key.as_str(), value) {
            ("enum", Value::Array(values)) if values[0].is_string() => {
                (key.clone(), values.iter().rev().cloned().collect())
            }
            _ => (key.clone(), reversed(value)),
        };
        match value {
            Value::Object(object) => Value::Object(object.iter().rev().map(entry).collect()),
            Value::Array(items) => items.iter().map(reversed).collect(),
            other => other.clone(),
        }
    }
    let schemas = oddities::schemas();
    let (first, second) = (build(&schemas), build(&schemas.iter().rev().map(reversed).collect::<Vec<_>>()));
    for file in ["Cargo.toml", "src/lib.rs", "src/odd/test/mod.rs", "src/odd/test/names.rs", "src/odd/test/shapes.rs"] {
        let file = format!("out/rust/{file}");
        assert_eq!(first.read(&file), second.read(&file), "{file}");
    }
}

#[test]
fn renames_and_fallbacks_are_reported() {
    let scratch = build(&[common::schema(json!({
        "properties": {
            "Type": { "type": "string" },
            "Class": { "type": "string", "enum": ["GLACIER", "Glacier"] },
            "Choice": link("Option"),
            "Anything": {},
            "Policy": { "type": "object" },
            "Days": { "type": "integer", "enum": [1, 7] },
            "Plain": { "type": "string" },
        },
        "definitions": { "Option": record(json!({ "Text": { "type": "string" } })) },
    }))]);
    let report = scratch.read_json("out/report.json");
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let entries =
        report["entries"].as_array().unwrap().iter().map(|entry| text(&entry["code"]) + " " + &text(&entry["pointer"]));
    let mut ours: Vec<_> = entries.filter(|entry| entry.starts_with("rust-")).collect();
    ours.sort();
    let expected = [
        "rust-free-form /properties/Policy",
        "rust-plain-enum /properties/Days",
        "rust-renamed /definitions/Option",
        "rust-renamed /properties/Class",
        "rust-renamed /properties/Type",
        "rust-untyped /properties/Anything",
    ];
    assert_eq!(ours, expected);
}

#[test]
fn docs_say_which_regions_have_a_type_or_property() {
    let text = json!({ "type": "string" });
    let scratch = Scratch::new();
    scratch.write_json("aa-east-1/thing.json", &common::schema(json!({ "properties": { "Old": text, "New": text } })));
    scratch.write_json("aa-west-1/thing.json", &common::schema(json!({ "properties": { "Old": text } })));
    scratch.write_json("aa-west-1/rare.json", &oddities::named("Example::Test::Rare", json!({})));
    scratch.run("build aa-east-1 aa-west-1 --emit rust -o out").exits(0);
    assert_has(&scratch.read(THING), "/// - Only in: `aa-east-1`\n    pub new:");
    assert_eq!(scratch.read(THING).matches("Only in").count(), 2, "on the field and on its setter");
    assert_has(&scratch.read("out/rust/src/example/test/rare.rs"), "/// - Only in: `aa-west-1`\n#[derive");
}

#[test]
fn a_baseline_keeps_the_names_of_structs_and_enums() {
    let status = |value| json!({ "type": "string", "enum": [value] });
    let part = record(json!({ "Status": status("on") }));
    let scratch = Scratch::new();
    scratch.write_json(
        "old.json",
        &common::schema(json!({ "properties": { "A": link("Old") }, "definitions": { "Old": part } })),
    );
    let properties = json!({ "A": link("New"), "Status": status("up") });
    scratch
        .write_json("new.json", &common::schema(json!({ "properties": properties, "definitions": { "New": part } })));
    scratch.run("build old.json --emit spec -o released").exits(0);
    scratch.run("build new.json --emit rust --baseline released/spec.json -o out").exits(0);
    assert_has(&scratch.read(THING), "pub a: Option<cfn::Value<Old>>,");
    assert_has(&scratch.read(THING), "string_enum!(Status { On: \"on\" });");
}

#[test]
fn a_crate_name_is_checked_and_reaches_the_doctests() {
    let scratch = build(&[common::schema(json!({}))]);
    scratch.run("build in --emit rust --crate-name my-stack -o out").exits(0);
    assert_has(&scratch.read("out/rust/Cargo.toml"), "name = \"my-stack\"");
    assert_has(&scratch.read("out/rust/src/runtime/fns.rs"), "use my_stack::prelude::*;");
    for name in ["a\"b", "1st", "match", "serde-json"] {
        scratch.run_with(["build", "in", "--crate-name", name, "-o", "out"]).exits(2).says("cannot name the bindings");
    }
}

#[test]
fn the_module_of_a_type_that_is_gone_is_removed() {
    let scratch = build(&[common::schema(json!({})), oddities::named("Other::Test::Thing", json!({}))]);
    scratch.write("out/rust/Cargo.lock", "");
    scratch.run("build in/0.json --emit rust -o out").exits(0);
    assert!(!scratch.path("out/rust/src/other").exists());
    assert!(scratch.path("out/rust/Cargo.lock").exists());
}

#[test]
fn explain_shows_what_a_type_or_property_becomes() {
    let explain = |name| {
        let specs = common::repository("specs");
        Scratch::new().run_with(["explain", name, "--schemas", specs.to_str().unwrap()]).exits(0).stdout
    };
    assert_has(&explain("Example::Events::Rule"), "example::events::CfnRule // feature \"example-events\"");
    assert_has(&explain("Example::Events::Rule.Arn"), "pub fn attr_arn(&self) -> Expr<String>");
    assert_has(&explain("Example::Events::Rule.Targets.Webhook.Url"), "pub url: Value<String> // in WebhookTarget");
    assert_has(&explain("Example::Events::Rule.State"), "pub enum State { Disabled, Enabled, .. }");
}

#[test]
fn a_rule_beside_a_reference_is_documented_on_that_field_and_its_setter_alone() {
    let scratch = build(&[common::schema(json!({
        "properties": {
            "Plain": link("Name"),
            "Short": { "allOf": [link("Name"), { "maxLength": 7 }] },
            "Tiny": { "$ref": "#/definitions/Name", "maxLength": 3 },
        },
        "definitions": { "Name": { "type": "string", "minLength": 1 } },
    }))]);
    let (source, tree) =
        (scratch.read(THING), scratch.run("explain Example::Test::Thing --schemas in").exits(0).stdout);
    let counts = ["`minLength`: 1", "`maxLength`: 7", "`maxLength`: 3"].map(|rule| source.matches(rule).count());
    assert_eq!(counts, [6, 2, 2], "{source}");
    assert_has(&tree, "Plain: string  [minLength 1]");
    assert_has(&tree, "Short: string  [minLength 1; maxLength 7]");
}

#[test]
fn a_setter_shows_constraints_and_what_a_change_does() {
    let source = source(json!({
        "properties": { "Name": { "type": "string", "maxLength": 7, "description": "Its *own* name. More." } },
        "createOnlyProperties": ["/properties/Name"],
    }));
    let doc = "/// Its *own* name.\n///\n/// - Key: `Name`\n/// - `maxLength`: 7\n/// - On change: the resource is replaced\n\
               /// - Field: [`field@CfnThing::name`]\npub fn name";
    assert_has(&source, &doc.replace('\n', "\n    "));
}

#[test]
fn a_build_ends_with_the_next_step_and_speaks_only_of_a_report_that_it_wrote() {
    let scratch = build(&[common::schema(json!({}))]);
    let said = |flags| scratch.run(&format!("build in -o out {flags}")).exits(0).stderr;
    let rust = said("--emit rust");
    assert!(rust.ends_with("Next: in your crate, `cargo add --path out/rust --features example-test`\n"), "{rust}");
    assert!(!rust.contains("Report") && !said("--emit rust --check").contains("Next"));
    let typescript = said("--emit typescript,report");
    assert!(typescript.ends_with("Next: in your CDK app, `npm install ./out/typescript`\n"), "{typescript}");
    let report = said("--emit report");
    assert!(report.contains("Report: ") && report.ends_with("Next: open out/report.html\n"), "{report}");
}
