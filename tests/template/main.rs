//! `validate` and the editor schema.

#[path = "../common/mod.rs"]
mod common;

mod command;
mod conditions;
mod dynamic_references;
mod editor;
mod exports;
mod functions;
mod fuzz;
mod identifiers;
mod keywords;
mod language_extensions;
mod language_server;
mod possible_values;
mod reading;
mod real_data;
mod regions;
mod reporting;
mod sam;
mod sam_rules;
mod scale;
mod sections;
mod value_rules;

use cfnforge::ir::Registry;
use cfnforge::{Finding, FindingSeverity, Template, ValidateOptions};
use serde_json::{Value, json};

/// The schema of `Example::Test::Thing` for most tests.
fn thing() -> Value {
    let string = json!({ "type": "string" });
    common::schema(json!({
        "definitions": {
            "Lid": {
                "type": "object",
                "properties": {
                    "Colour": { "type": "string", "enum": ["red", "green", "OFF"], "description": "The lid's paint." },
                    "Hinges": { "type": "integer", "description": "How many hinges hold the lid." },
                    "Serial": string,
                },
                "required": ["Colour"],
                "additionalProperties": false,
            },
        },
        "properties": {
            "Arn": string,
            "Ports": { "type": "array", "items": { "type": "integer" } },
            "Name": string,
            "Telex": string,
            "Size": { "type": "integer", "minimum": 1, "maximum": 30 },
            "Open": { "type": "boolean" },
            "Names": { "type": "array", "items": string, "maxItems": 2, "uniqueItems": true },
            "Lid": { "$ref": "#/definitions/Lid" },
            "Lids": { "type": "array", "items": { "$ref": "#/definitions/Lid" } },
            "Policy": { "type": "object", "description": "A `JSON` *policy*." },
        },
        "readOnlyProperties": ["/properties/Arn", "/properties/Ports", "/properties/Lids/*/Serial"],
        "deprecatedProperties": ["/properties/Telex"],
    }))
}

fn registry(schemas: impl IntoIterator<Item = Value>) -> Registry {
    Registry::new(schemas.into_iter().map(|schema| cfnforge::lower(schema).unwrap()))
}

fn findings(registry: &Registry, template: &str) -> Vec<Finding> {
    cfnforge::validate(&[Template::parse("template", template)], registry, &ValidateOptions::default()).unwrap()
}

/// The codes of the findings, with `?` after that of a warning.
fn codes(findings: &[Finding]) -> Vec<String> {
    let mark = |finding: &Finding| if finding.severity == FindingSeverity::Warning { "?" } else { "" };
    findings.iter().map(|finding| format!("{}{}", finding.code, mark(finding))).collect()
}

/// Asserts that the findings are those that the template's comments name, as in `Size: 31 #= out-of-range`.
#[track_caller]
fn assert_marked(registry: &Registry, template: &str) -> Vec<Finding> {
    let found = findings(registry, template);
    let marks = (1..).zip(template.lines()).filter_map(|(line, text)| Some((line, text.split_once("#= ")?.1)));
    let expected: Vec<_> =
        marks.flat_map(|(line, marks)| marks.split(' ').map(move |mark| (line, mark.to_owned()))).collect();
    let actual: Vec<_> = found.iter().map(|finding| finding.line).zip(codes(&found)).collect();
    assert_eq!(actual, expected, "\n{}", found.iter().map(|mark| format!("{mark}\n")).collect::<String>());
    found
}

/// The findings for a resource with these properties, in a template with the free conditions `A`, `B` and `C`, and
/// with `NONE` standing for `AWS::NoValue`.
fn check_properties(keywords: Value, properties: &str) -> Vec<Finding> {
    let template = format!(
        "Parameters: {{P: {{Type: String}}, Q: {{Type: String}}, Tier: {{Type: String, AllowedValues: [dev, live]}}}}
Conditions:
  A: !Equals [!Ref P, a]
  B: !Equals [!Ref Q, b]
  C: !Equals [!Ref AWS::Region, c]
  NotA: !Not [!Condition A]
  Both: !And [!Condition A, !Condition B]
  Dev: !Equals [!Ref Tier, dev]
  Live: !Equals [live, !Ref Tier]
Resources:
  It:
    Type: Example::Test::Thing
    Properties: {}",
        properties.replace("NONE", "{Ref: 'AWS::NoValue'}"),
    );
    findings(&registry([common::schema(keywords)]), &template)
}

/// Asserts that a property of this schema takes each of `good`, and gives just `code` for each of `bad`.
#[track_caller]
fn assert_judges(schema: Value, good: &[&str], code: &str, bad: &[&str]) {
    let check = |value| check_properties(json!({ "properties": { "Value": schema } }), &format!("{{Value: {value}}}"));
    for value in good {
        assert_eq!(check(value), [], "{schema} refuses {value}");
    }
    for value in bad {
        assert_eq!(codes(&check(value)), [code], "{schema} on {value}");
    }
}
