//! The entries of the report. A fault in one property must leave the other properties translated.

use cfnforge::Severity;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_bad_reference_costs_only_its_property() {
    let built = build(json!({
        "properties": {
            "Good": string(), "Lost": to("Missing"), "Far": { "$ref": "other.json#/definitions/A" },
            "Round": to("Ping"), "Knot": to("Knot"),
        },
        "definitions": { "Ping": to("Pong"), "Pong": to("Ping"), "Knot": { "allOf": [to("Knot")] }, "Idle": to("Idle") },
    }));
    assert_eq!(
        ["Good", "Lost", "Far", "Round", "Knot"].map(|name| built.ty(name)),
        ["String", "Json", "Json", "Json", "Json"]
    );
    assert_eq!(built.reported("schema-dangling-reference"), ["/properties/Far/$ref", "/properties/Lost/$ref"]);
    let circular = built.reported("schema-circular-reference");
    for pointer in ["/definitions/Idle/$ref", "/definitions/Knot", "/properties/Round/$ref"] {
        assert!(circular.contains(&pointer), "{pointer} is not in {circular:?}");
    }
}

#[test]
fn severity_tells_types_from_constraints_and_faults() {
    let built = build(json!({
        "properties": { "A": map(list(string())), "B": { "type": "string", "maxLength": 3 } },
        "createOnlyProperties": ["/properties/C"],
    }));
    let at = |pointer: &str| built.output.losses().iter().find(|loss| loss.pointer == pointer).unwrap();
    assert_eq!(at("/properties/A").severity, Severity::LostType);
    assert_eq!(at("/properties/B/maxLength").severity, Severity::LostConstraint);
    assert_eq!(at("/createOnlyProperties/0").severity, Severity::SchemaFault);
    assert_eq!(at("/properties/A").message, "a map in which each value is a list; the spec says Json");
}

#[test]
fn keywords_that_are_misspelt_or_malformed_are_reported() {
    let built =
        build(json!({ "properties": { "A": { "type": "string", "maxLenght": 3, "minLength": "1" }, "B": "string" } }));
    assert_eq!(built.reported("schema-malformed-keyword"), ["/properties/A/minLength", "/properties/B"]);
    let unknown = built.output.losses().iter().find(|loss| loss.code == "spec-unknown-keyword").unwrap();
    assert!(unknown.message.contains("did you mean `maxLength`?"), "{}", unknown.message);
    assert_eq!(built.ty("A"), "String");
}

#[test]
fn constraints_inside_json_are_reported_too() {
    let built = subject(list(list(to("Leaf"))), json!({ "Leaf": { "type": "string", "enum": ["a"] } }));
    assert_eq!(built.reported("spec-enum"), ["/definitions/Leaf/enum"]);
}

#[test]
fn report_json_holds_every_entry() {
    let built = subject(json!({ "type": "string", "pattern": "\"" }), json!({}));
    let report: Value = serde_json::from_str(built.output.file("report.json").unwrap()).unwrap();
    assert_eq!(report, json!({ "formatVersion": 1, "entries": built.output.losses() }));
    assert_eq!(keys(&report["entries"][0]), ["resource", "pointer", "code", "severity", "message"]);
}

#[test]
fn schema_text_stays_text_in_markdown() {
    let built = build(json!({ "properties": { "<img src=x>\n# A": { "$ref": "#/<script>`[x](y)" } } }));
    let page = built.output.file("report.md").unwrap();
    assert!(page.contains("&lt;img src=x&gt;"), "{page}");
    assert!(
        !page.contains("<img") && !page.contains("<script") && !page.contains("\n# A") && !page.contains("[x]("),
        "{page}"
    );
}

#[test]
fn a_backtick_does_not_end_a_quotation_in_markdown() {
    let built =
        build(json!({ "properties": { "A": { "$ref": "#/a` http://a.example `b" } }, "required": ["c` d `e"] }));
    let page = built.output.file("report.md").unwrap();
    assert!(page.contains(r"\`\#/a\\u{60} http\:\/\/a.example \\u{60}b\` names nothing"), "{page}");
    assert!(page.contains(r"\`c\\u{60} d \\u{60}e\` is required"), "{page}");
}

#[test]
fn required_keys_that_the_spec_cannot_state_are_reported() {
    let one = |key: &str| record(json!({ key: string() }));
    let built = build(json!({
        "properties": {
            "Bare": requiring(json!({ "type": "object" }), &["A"]),
            "Beside": requiring(to("Pair"), &["A", "B"]),
            "Map": requiring(map(string()), &["a"]),
            "Open": requiring(json!({ "properties": { "A": string() } }), &["A", "B"]),
            "Over": requiring(json!({ "oneOf": [one("A"), one("B")] }), &["A"]),
            "Stated": { "oneOf": [requiring(one("A"), &["A"]), requiring(one("B"), &["B"])] },
        },
        "required": ["Bare"],
        "definitions": { "Pair": requiring(record(json!({ "A": string(), "B": string() })), &["A"]) },
    }));
    let expected = ["Bare", "Beside", "Map", "Open", "Over"].map(|name| format!("/properties/{name}/required"));
    assert_eq!(built.reported("spec-required"), expected);
    let beside = built.output.losses().iter().find(|loss| loss.pointer == expected[1]).unwrap();
    assert!(beside.message.starts_with(r#"required ["B"] is dropped"#), "{}", beside.message);
}

#[test]
fn schemas_that_no_value_matches_are_reported() {
    let built = build(json!({ "properties": {
        "Never": false, "Either": { "anyOf": [false, string()] }, "Both": { "allOf": [string(), integer()] },
        "Narrower": { "allOf": [{ "type": "number" }, integer()] },
    } }));
    assert_eq!(built.reported("spec-no-value"), ["/properties/Never"]);
    assert_eq!(built.reported("schema-contradiction"), ["/properties/Both/allOf/1/type"]);
    assert_eq!(["Never", "Either", "Narrower"].map(|name| built.ty(name)), ["Json", "String", "Integer"]);
}

#[test]
fn a_reference_that_is_not_followed_has_its_cause() {
    let cause = |reference: &str| {
        let properties = json!({ "A": { "$ref": reference }, "Pair": { "prefixItems": [string()] } });
        let built = build(json!({ "properties": properties, "$defs": { "Size": integer() } }));
        built.output.losses().iter().find(|loss| loss.pointer == "/properties/A/$ref").map(|loss| loss.message.clone())
    };
    assert!(cause("#/$defs/Size").unwrap().contains("use `definitions`"));
    assert!(cause("#size").unwrap().contains("is no JSON pointer"));
    assert!(cause("#/definitions/Size").unwrap().contains("names nothing"));
    assert_eq!(cause("#/properties/Pair/prefixItems/0"), None);
}
