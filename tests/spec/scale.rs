//! Schemas on which a naive compiler would run for ever or overflow its stack. These tests pass by ending.

use serde_json::{Value, json};

use crate::common::{Scratch, schema};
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
    through_every_command(&ladder(5000, |next| next));
    through_every_command(&ladder(5000, list));
    through_every_command(&ladder(5000, |next| record(json!({ "Next": next }))));
}

#[test]
fn choices_that_multiply_stop_at_the_limit_and_say_so() {
    let choice = |n| json!({ "oneOf": [{ "items": { "maxLength": n } }, { "items": { "minLength": n } }] });
    let knot = json!({ "type": "array", "allOf": (0..40).map(choice).collect::<Vec<_>>() });
    let built = build(json!({ "properties": { "Knot": knot, "Plain": string() } }));
    assert_eq!([built.ty("Knot"), built.ty("Plain")], ["Json", "String"]);
    assert_eq!(built.reported("schema-too-complex"), ["/properties/Knot"]);
}

#[test]
fn attributes_that_multiply_stop_at_the_limit_and_say_so() {
    let wide = |node: Value| (0..1000).map(|n| (format!("F{n}"), node.clone())).collect::<Value>();
    let built = build(json!({
        "properties": wide(to("Outer")),
        "definitions": { "Outer": record(wide(to("Inner"))), "Inner": record(wide(string())) },
        "readOnlyProperties": (0..1000).map(|n| format!("/properties/F{n}")).collect::<Vec<_>>(),
    }));
    assert_eq!(keys(&built.resource()["Attributes"]).len(), 1000 + 10_000);
    assert_eq!(built.reported("schema-too-complex"), [""]);
}
