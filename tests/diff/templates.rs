//! `diff --templates`. A template's line that a change must touch ends with `#= the-code`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::common::{Scratch, repository, schema};

/// Checks that the changes between two schemas touch exactly the marked lines of a template.
#[track_caller]
fn assert_touched(old: Value, new: Value, template: &str) {
    let scratch = Scratch::new();
    scratch.write_json("old.json", &schema(old)).write_json("new.json", &schema(new)).write("stacks/t.yaml", template);
    let report = scratch.run("diff old.json new.json --templates stacks --format json --fail-on none").exits(0).json();
    let mut touched = BTreeSet::new();
    for change in report["changes"].as_array().unwrap() {
        let places = change["templates"].as_array().into_iter().flatten();
        touched.extend(places.map(|place| (place["line"].as_u64().unwrap(), change["code"].as_str().unwrap())));
    }
    let marks = (1..).zip(template.lines()).filter_map(|(line, text)| Some((line, text.split_once("#= ")?.1)));
    let marked = marks.flat_map(|(line, codes)| codes.split(' ').map(move |code| (line, code)));
    assert_eq!(touched, BTreeSet::from_iter(marked));
}

fn record(properties: Value) -> Value {
    json!({ "type": "object", "additionalProperties": false, "properties": properties })
}

#[test]
fn a_change_in_a_shared_type_is_found_on_every_path() {
    let with = |fields: Value| {
        let rule = json!({ "$ref": "#/definitions/Rule" });
        let properties = json!({
            "Main": rule,
            "List": { "type": "array", "items": rule },
            "Map": { "type": "object", "additionalProperties": rule },
            "Other": record(json!({ "Old": { "type": "string" } })),
        });
        json!({ "definitions": { "Rule": record(fields) }, "properties": properties })
    };
    let template = "
Resources:
  One:
    Type: Example::Test::Thing
    Properties:
      Other: {Old: a}
      List:
        - Size: 1
        - Old: a #= property-removed
      Map:
        Old:
          Size: 1
        Any:
          Old: a #= property-removed
      Main:
        Fn::If:
          - IsBig
          - Old: a #= property-removed
          - Old: !Ref AWS::NoValue
  Unrelated:
    Type: Example::Test::Other
    Properties: {Main: {Old: a}}
";
    let size = json!({ "type": "integer" });
    assert_touched(with(json!({ "Old": { "type": "string" }, "Size": size })), with(json!({ "Size": size })), template);
}

#[test]
fn a_change_of_update_behaviour_is_found_only_on_its_own_path() {
    let with = |create_only: Value| {
        let rule = json!({ "$ref": "#/definitions/Rule" });
        let definitions =
            json!({ "Rule": record(json!({ "Id": { "type": "string" }, "Note": { "type": "string" } })) });
        json!({ "definitions": definitions, "properties": { "A": rule, "B": rule }, "createOnlyProperties": create_only })
    };
    let template = "
Resources:
  One:
    Type: Example::Test::Thing
    Properties:
      A: {Id: a}
      B: {Id: b} #= replacement-added
";
    assert_touched(with(json!([])), with(json!(["/properties/B/Id"])), template);
}

#[test]
fn a_requirement_or_default_touches_what_leaves_the_property_out() {
    let with = |default: u32, required: Value| json!({ "properties": { "Size": { "type": "integer", "default": default }, "Name": { "type": "string" } }, "required": required });
    let template = "
Resources:
  Bare: #= default-changed requirement-added
    Type: Example::Test::Thing
  Full:
    Type: Example::Test::Thing
    Properties: {Size: 1, Name: a}
  Sometimes: #= requirement-added
    Type: Example::Test::Thing
    Properties: {Size: 1, Name: !If [IsNamed, a, !Ref AWS::NoValue]}
";
    assert_touched(with(1, json!([])), with(2, json!(["Name"])), template);
}

#[test]
fn a_literal_that_still_passes_is_not_touched() {
    let list = |items: Value| json!({ "type": "array", "items": items });
    let old = json!({ "Modes": list(json!({ "enum": ["a", "b"] })), "Names": list(json!({ "type": "string" })) });
    let new =
        json!({ "Modes": list(json!({ "enum": ["a"] })), "Names": list(json!({ "type": "string", "pattern": "^x" })) });
    let template = "
Resources:
  One:
    Type: Example::Test::Thing
    Properties:
      Modes:
        - a
        - b #= enum-value-removed
        - !Ref Mode #= enum-value-removed
      Names:
        - xy
        - yx #= pattern-added
";
    assert_touched(json!({ "properties": old }), json!({ "properties": new }), template);
}

#[test]
fn an_attribute_is_touched_where_it_is_read() {
    let text = json!({ "type": "string" });
    let old = json!({
        "properties": { "Id": text, "Arn": text, "Endpoint": record(json!({ "Port": text })) },
        "readOnlyProperties": ["/properties/Id", "/properties/Arn", "/properties/Endpoint"],
    });
    let template = "
Resources:
  One: {Type: Example::Test::Thing}
  Two: {Type: Example::Test::Other}
Outputs:
  A: {Value: !GetAtt One.Arn} #= attribute-removed
  B: {Value: !Sub 'port ${One.Endpoint.Port}'} #= attribute-removed
  C: {Value: !Sub '${One.Id} ${Two.Arn} ${!One.Arn}'}
";
    assert_touched(old, json!({ "properties": { "Id": text }, "readOnlyProperties": ["/properties/Id"] }), template);
}

#[test]
fn a_change_to_the_whole_type_touches_each_resource() {
    let template = "Resources:\n  One: #= resource-removed\n    Type: Example::Test::Thing\n";
    assert_touched(json!({}), json!({ "typeName": "Example::Test::Other" }), template);
}

#[test]
fn the_manual_s_example_prints_what_it_shows() {
    let page = std::fs::read_to_string(repository("docs/diff.md")).unwrap();
    let (command, shown) = page.split("$ cfnforge ").nth(2).unwrap().split_once('\n').unwrap();
    let scratch = Scratch::new();
    for name in ["old.json", "new.json", "shop.yaml"] {
        scratch
            .write(&format!("golden/diff/{name}"), std::fs::read(repository(&format!("golden/diff/{name}"))).unwrap());
    }
    assert_eq!(scratch.run(command).exits(1).stdout, shown.split("```").next().unwrap());
    assert!(
        scratch.run(&format!("{command} --format markdown")).stdout.contains("**touches** `golden/diff/shop.yaml:")
    );

    scratch.write("golden/diff/shop.yaml", "Resources: {Other: {Type: Example::Test::Other}}");
    assert_eq!(scratch.run(command).exits(0).stdout, "Nothing breaks. Not shown: 8 changes for other templates.\n");
    scratch.write("golden/diff/shop.yaml", "Resources: [");
    scratch.run(command).exits(2).says("golden/diff/shop.yaml:");
}
