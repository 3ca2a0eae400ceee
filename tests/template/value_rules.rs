//! Runs `tests/value-rules.json` against every part of the compiler that judges a value. The file explains its keys.

use cfnforge::{BuildOptions, Catalog, ConvertOptions, ConvertTo, DiffAudience, Emit, Input, Template};
use serde_json::{Value, json};

use crate::common::{self, Scratch};
use crate::{findings, registry};

fn cases() -> Vec<Value> {
    let mut table: Value = serde_json::from_str(include_str!("../value-rules.json")).unwrap();
    serde_json::from_value(table["cases"].take()).unwrap()
}

/// `Example::Test::Thing`, with one property for each case.
pub fn schema_of_all_cases() -> Value {
    let properties: Value = (0..).zip(cases()).map(|(n, case)| (format!("Case{n}"), case["schema"].clone())).collect();
    common::schema(json!({ "properties": properties }))
}

/// Asserts that `accepts` gives the table's answer for `judge` on every value. It gets the name of the case's property,
/// the property's schema and the value.
pub fn assert_follows_table(judge: &str, mut accepts: impl FnMut(&str, &Value, &Value) -> bool) {
    let (mut wrong, mut refusals) = (Vec::new(), 0);
    for (n, case) in cases().iter().enumerate() {
        let (is_unchecked, is_cautious) = (case["unchecked"][judge].is_string(), case["cautious"][judge].is_string());
        for (list, expected) in [("keeps", !is_cautious), ("breaks", is_unchecked)] {
            for value in case[list].as_array().unwrap() {
                refusals += usize::from(!expected);
                if accepts(&format!("Case{n}"), &case["schema"], value) != expected {
                    let verb = if expected { "accept" } else { "refuse" };
                    wrong.push(format!("{}: {judge} should {verb} {value}", case["rule"]));
                }
            }
        }
    }
    assert!(wrong.is_empty() && refusals > 0, "\n{}", wrong.join("\n"));
}

fn template(property: &str, value: &Value) -> String {
    json!({ "Resources": { "It": { "Type": "Example::Test::Thing", "Properties": { property: value } } } }).to_string()
}

fn with_property(schema: &Value) -> cfnforge::ir::Registry {
    registry([common::schema(json!({ "properties": { "Value": schema } }))])
}

#[test]
fn validate_follows_the_table() {
    let registry = registry([schema_of_all_cases()]);
    assert_follows_table("validate", |property, _, value| findings(&registry, &template(property, value)).is_empty());
}

/// A value that `convert` refuses gets no typed form, and the code has a note that says why.
#[test]
fn convert_follows_the_table() {
    let scratch = Scratch::new();
    scratch.write_json("schema.json", &schema_of_all_cases());
    let catalog = Catalog::open(&Input::new([scratch.path("schema.json")])).unwrap();
    assert_follows_table("convert", |property, _, value| {
        let template = Template::parse("template.json", &template(property, value));
        let converted = cfnforge::convert(&template, ConvertTo::Typescript, Some(&catalog), &ConvertOptions::default());
        !converted.unwrap().text.contains(&format!("// Note: `{property}"))
    });
}

#[test]
fn the_schema_faults_follow_the_table() {
    let mut options = BuildOptions::default();
    options.emit = vec![Emit::Spec, Emit::Report];
    assert_follows_table("faults", |_, schema, value| {
        let mut schema = schema.clone();
        schema["default"] = value.clone();
        let output = cfnforge::build(&with_property(&schema), &options).unwrap();
        output.losses().iter().all(|loss| loss.code != "schema-invalid-default")
    });
}

/// `diff` sees no values. It accepts one if no template breaks when a schema that is made to fit just that value
/// becomes the case's schema.
#[test]
fn diff_follows_the_table() {
    assert_follows_table("diff", |_, schema, value| {
        let fitted = match value {
            Value::Array(items) => {
                let texts = items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned));
                json!({
                    "type": "array",
                    "items": schema.get("items").unwrap_or(&json!({})),
                    "minItems": items.len(),
                    "maxItems": items.len(),
                    "uniqueItems": std::collections::BTreeSet::from_iter(texts).len() == items.len(),
                })
            }
            Value::Object(members) => json!({
                "type": "object",
                "additionalProperties": { "type": "string" },
                "minProperties": members.len(),
                "maxProperties": members.len(),
            }),
            _ => json!({ "enum": [value] }),
        };
        let report = cfnforge::diff(&with_property(&fitted), &with_property(schema), &Default::default());
        !report.breaks(DiffAudience::Templates)
    });
}
