//! Schemas on which a naive compiler would run for ever or overflow its stack. These tests pass by ending.

use serde_json::{Value, json};

use crate::common::{Scratch, deadline, schema};
use crate::support::*;

/// A schema of `levels` definitions, each made by `level` from a reference to the next.
fn ladder(levels: usize, level: impl Fn(Value) -> Value) -> Value {
    let mut definitions: Value = (0..levels).map(|n| (format!("D{n}"), level(to(&format!("D{}", n + 1))))).collect();
    definitions[format!("D{levels}")] = record(json!({ "Leaf": { "type": "string", "maxLength": 1 } }));
    let properties = json!({ "Subject": to("D0"), "Shown": to("D0") });
    schema(json!({ "properties": properties, "definitions": definitions, "readOnlyProperties": ["/properties/Shown"] }))
}

/// Runs every command that reads schemas or specs, and returns the spec.
fn through_every_command(source: &Value) -> Value {
    let scratch = Scratch::new();
    scratch
        .write_json("in.json", source)
        .write("changed.json", source.to_string().replace("\"maxLength\":1", "\"maxLength\":2"));
    scratch.run("build in.json -o out").exits(0);
    scratch.run("build in.json -o again --emit spec --baseline out/spec.json").exits(0);
    scratch.run("lift out/spec.json -o lifted").exits(0);
    assert_eq!(canonical(scratch.read_json("lifted/example-test-thing.json")), canonical(source.clone()));
    scratch.run("correct out/spec.json in.json -o corrected").exits(0);
    scratch.run("diff in.json changed.json").exits(0);
    scratch.run("explain Example::Test::Thing --schemas in.json").exits(0);
    scratch.read_json("out/spec.json")
}

#[test]
fn definitions_that_double_at_each_of_sixty_levels() {
    let _deadline = deadline();
    let records = through_every_command(&ladder(60, |next| record(json!({ "Left": next, "Right": next }))));
    assert_eq!(keys(&records["PropertyTypes"]).len(), 62);
    for combinator in ["allOf", "anyOf", "oneOf"] {
        let spec = through_every_command(&ladder(60, |next| json!({ combinator: [next, next] })));
        assert_eq!(spelled(&spec["ResourceTypes"][THING]["Properties"]["Subject"]), "D60", "{combinator}");
    }
    through_every_command(&ladder(
        60,
        |next| json!({ "oneOf": [record(json!({ "A": next })), record(json!({ "A": next, "B": next }))] }),
    ));
}

#[test]
fn chains_of_five_thousand_definitions() {
    let _deadline = deadline();
    through_every_command(&ladder(5000, |next| next));
    through_every_command(&ladder(5000, list));
    through_every_command(&ladder(5000, |next| record(json!({ "Next": next }))));
}

#[test]
fn choices_that_multiply_stop_at_the_limit_and_say_so() {
    let _deadline = deadline();
    let choice = |n| json!({ "oneOf": [{ "items": { "maxLength": n } }, { "items": { "minLength": n } }] });
    let knot = json!({ "type": "array", "allOf": (0..40).map(choice).collect::<Vec<_>>() });
    let built = build(json!({ "properties": { "Knot": knot, "Plain": string() } }));
    assert_eq!([built.ty("Knot"), built.ty("Plain")], ["Json", "String"]);
    assert_eq!(built.reported("schema-too-complex"), ["/properties/Knot"]);
}

#[test]
fn attributes_that_multiply_stop_at_the_limit_and_say_so() {
    let _deadline = deadline();
    let wide = |node: Value| (0..1000).map(|n| (format!("F{n}"), node.clone())).collect::<Value>();
    let built = build(json!({
        "properties": wide(to("Outer")),
        "definitions": { "Outer": record(wide(to("Inner"))), "Inner": record(wide(string())) },
        "readOnlyProperties": (0..1000).map(|n| format!("/properties/F{n}")).collect::<Vec<_>>(),
    }));
    assert_eq!(keys(&built.resource()["Attributes"]).len(), 1000 + 10_000);
    assert_eq!(built.reported("schema-too-complex"), [""]);
}

#[test]
fn unions_that_each_hold_all_later_ones() {
    let _deadline = deadline();
    let scratch = Scratch::new();
    scratch.write_json("in.json", &ladder(400, |next| json!({ "anyOf": [next, list(next.clone())] })));
    scratch.run("build in.json -o out --emit spec").exits(0);
    scratch.run("build in.json -o again --emit spec --baseline out/spec.json").exits(0);
    assert_eq!(scratch.read("out/spec.json"), scratch.read("again/spec.json"));
}

#[test]
fn a_name_is_held_to_a_length_that_every_use_can_repeat() {
    let _deadline = deadline();
    let named = |length: usize| {
        let name = "L".repeat(length);
        let uses: Value = (0..300).map(|n| (format!("P{n}"), json!({ "oneOf": [to("Short"), string()] }))).collect();
        schema(
            json!({ "properties": uses, "definitions": { "Short": to(&name), name: record(json!({ "A": string() })) } }),
        )
    };
    through_every_command(&named(4000));
    let scratch = Scratch::new();
    scratch.write_json("in.json", &named(1_000_000));
    let run = scratch.run("build in.json -o out").exits(2).says("in.json").says("past the limit of 4,096 bytes");
    assert!(run.stderr.len() < 1000);
}

#[test]
fn records_that_each_copy_a_wide_one_stop_at_the_limit() {
    let _deadline = deadline();
    let wide: Value = (0..100).map(|n| (format!("{}{n}", "F".repeat(4000)), string())).collect();
    let copy = json!({ "properties": { "Own": string() }, "anyOf": [to("Wide"), { "required": ["Own"] }] });
    let uses: Value = (0..20_000).map(|n| (format!("P{n}"), copy.clone())).collect();
    let scratch = Scratch::new();
    scratch.write_json("in.json", &schema(json!({ "properties": uses, "definitions": { "Wide": record(wide) } })));
    scratch.run("build in.json -o out --emit report --deny schema-too-complex").exits(1);
}

#[test]
fn a_description_that_every_field_shares_is_not_repeated_without_end() {
    let _deadline = deadline();
    let uses: Value = (0..2000).map(|n| (format!("P{n}"), to("Text"))).collect();
    let text = json!({ "type": "string", "description": "word ".repeat(20_000) });
    let scratch = Scratch::new();
    scratch.write_json("in.json", &schema(json!({ "properties": uses, "definitions": { "Text": text } })));
    scratch.run("build in.json -o out --emit template-schema --deny editor-descriptions").exits(1);
    let written = scratch.read("out/template.schema.json");
    assert!(written.len() < 20_000_000 && written.contains("word word") && written.contains("P1999"));
}
