//! Schema faults in the rules on values and in `tagging`, each beside the near misses that are none.

use cfnforge::Severity;
use serde_json::{Value, json};

use crate::support::*;

/// Each schema fault as its code, without the common prefix, and its pointer.
fn faults(built: &Built) -> Vec<String> {
    let faults = built.output.losses().iter().filter(|loss| loss.severity == Severity::SchemaFault);
    faults.map(|loss| format!("{} {}", loss.code.trim_start_matches("schema-"), loss.pointer)).collect()
}

fn faults_of(node: &Value) -> Vec<String> {
    let definitions = json!({
        "Small": { "type": "integer", "maximum": 3 },
        "Flow": { "type": "string", "enum": ["low", "high"] },
        "Loop": { "anyOf": [to("Loop"), list(to("Loop"))] },
    });
    faults(&subject(node.clone(), definitions))
}

#[test]
fn a_pattern_that_does_not_parse_is_a_fault_with_its_cause() {
    for (pattern, cause) in [
        ("^(ab", "a group is never closed"),
        ("ab)", "closes no group"),
        ("[a-z", "a character class is never closed"),
        ("[z-a]", "ends before it starts"),
        (r"[a-\d]", "ends in a class"),
        ("*a", "nothing to repeat"),
        ("a|+", "nothing to repeat"),
        ("a**", "nothing to repeat"),
        ("a{3,1}", "minimum is above its maximum"),
        ("a{1, 3}", "a count in braces must"),
        ("a{,3}", "a count in braces must"),
        ("a\\", "ends in a backslash"),
        (r"\y", "is not a valid escape"),
        (r"\xZZ", "a character escape"),
        (r"\p{Letters}", "names no class"),
        (r"\p{L", "names no class"),
        ("(?P<name>a)", "Java does not have"),
        (r"(?<a>.)\k<b>", "names no group"),
        ("(?<name", "name is never closed"),
    ] {
        let built = subject(json!({ "type": "string", "pattern": pattern }), json!({}));
        assert_eq!(faults(&built), ["broken-pattern /properties/Subject/pattern"], "{pattern}");
        assert!(built.output.losses().iter().any(|loss| loss.message.contains(cause)), "{pattern}");
    }
    let keys = json!({ "type": "object", "patternProperties": { "^[a-": string(), "^b": string() } });
    assert_eq!(faults_of(&keys), ["broken-pattern /properties/Subject/patternProperties"]);
    let unused = subject(string(), json!({ "Idle": { "propertyNames": { "pattern": "(" } } }));
    assert_eq!(faults(&unused), ["broken-pattern /definitions/Idle/propertyNames/pattern"]);
}

#[test]
fn a_pattern_of_javas_dialect_is_no_fault() {
    for pattern in [
        r"^\p{Alnum}\p{IsLatin}\p{InGreek}\p{javaLowerCase}\p{sc=Han}\p{Lu}\pL\P{Cs}$",
        r"(?x) a # an open ( in a comment",
        r"(?U)(?d)\w\G\X\R\h\N{DIGIT ONE}",
        r"\Q(*[\E[\Q]\E]",
        r"(?<word>a++)\k<word>\1(?>b*?)(?<!c)\Z",
        r"[\w-.][a-z&&[^aeiou]][]a][(][a[\]]",
        r"\uD800[\uD800\uDC00-\uDBFF\uDFFF]\x{1F600}\0101\cA",
        r"a+{1,9}?^*{id:.+}\(",
        "",
    ] {
        assert_eq!(faults_of(&json!({ "type": "string", "pattern": pattern })), [""; 0], "{pattern}");
    }
}

#[test]
fn bounds_that_no_value_meets_are_a_fault() {
    for (node, keyword) in [
        (json!({ "type": "integer", "minimum": 9, "maximum": 3 }), "minimum"),
        (json!({ "type": "number", "exclusiveMinimum": 3, "maximum": 3 }), "exclusiveMinimum"),
        (json!({ "type": "number", "minimum": 3, "exclusiveMaximum": 3.0 }), "minimum"),
        (json!({ "type": "integer", "exclusiveMinimum": 1, "exclusiveMaximum": 2 }), "exclusiveMinimum"),
        (json!({ "type": "integer", "minimum": 1.2, "maximum": 1.8 }), "minimum"),
        (json!({ "minimum": 9007199254740993_i64, "maximum": 9007199254740992_i64 }), "minimum"),
        (json!({ "type": "string", "minLength": 2, "maxLength": 1 }), "minLength"),
        (json!({ "type": "string", "maxLength": -1 }), "maxLength"),
        (json!({ "type": "array", "minItems": 2, "maxItems": 1 }), "minItems"),
        (json!({ "type": "object", "minProperties": 2, "maxProperties": 1 }), "minProperties"),
        (json!({ "allOf": [to("Small"), { "minimum": 4 }] }), "allOf/1/minimum"),
        (json!({ "$ref": "#/definitions/Small", "minimum": 4 }), "minimum"),
        (json!({ "allOf": [{ "minimum": 4, "maximum": 3 }] }), "allOf/0/minimum"),
    ] {
        assert_eq!(faults_of(&node), [format!("empty-range /properties/Subject/{keyword}")], "{node}");
    }
    for node in [
        json!({ "type": "integer", "minimum": 3, "maximum": 3 }),
        json!({ "type": "integer", "minimum": -9, "maximum": -3 }),
        json!({ "type": "number", "exclusiveMinimum": 1, "exclusiveMaximum": 2 }),
        json!({ "type": "integer", "exclusiveMinimum": 1, "exclusiveMaximum": 3 }),
        json!({ "type": "integer", "exclusiveMinimum": 1e300, "exclusiveMaximum": 1e301 }),
        json!({ "type": "string", "minLength": 9, "maximum": 3 }),
        json!({ "type": "integer", "anyOf": [{ "maximum": 3 }, { "minimum": 9 }] }),
    ] {
        assert_eq!(faults_of(&node), [""; 0], "{node}");
    }
}

#[test]
fn a_default_that_its_schema_refuses_is_a_fault() {
    let pair = requiring(record(json!({ "Size": to("Small"), "Flow": to("Flow") })), &["Size"]);
    for (node, kept, broken) in [
        (to("Flow"), json!(["low", null]), json!(["medium", "LOW", ["low"]])),
        (json!({ "enumCaseInsensitive": ["low"] }), json!(["LOW"]), json!(["high"])),
        (json!({ "const": 1 }), json!([1.0, "1"]), json!([2])),
        (json!({ "allOf": [to("Small")] }), json!([3, "3", 3.0]), json!([4, 1.5, "many"])),
        (json!({ "type": "number", "multipleOf": 0.1 }), json!([0.3]), json!([0.35])),
        (json!({ "type": "boolean" }), json!([false, "true"]), json!(["no", 0])),
        (json!({ "type": "string", "minLength": 1, "pattern": r"^\p{Alnum}*$" }), json!(["a", 7]), json!(["", "-"])),
        (json!({ "anyOf": [to("Small"), to("Flow")] }), json!([1, "low"]), json!([9])),
        (
            json!({ "type": "array", "items": to("Flow"), "maxItems": 2, "uniqueItems": true }),
            json!([[], ["low", "high"]]),
            json!([["none"], ["low", "low"], "low"]),
        ),
        (pair, json!([{ "Size": 1 }]), json!([{}, { "Size": 4 }, { "Size": 1, "Other": 1 }])),
        (map(to("Small")), json!([{ "a": 1 }]), json!([{ "a": 4 }])),
        (to("Loop"), json!([[[]]]), json!([])),
    ] {
        for (values, expected) in [(kept, &[][..]), (broken, &["invalid-default /properties/Subject/default"])] {
            for value in values.as_array().unwrap() {
                let mut node = node.clone();
                node["default"] = value.clone();
                assert_eq!(faults_of(&node), expected, "{node}");
            }
        }
    }
}

#[test]
fn a_tag_property_must_name_a_property() {
    let faults_with = |tagging: Value| {
        let specifications = list(record(json!({ "Tags": list(key_value()) })));
        let properties = json!({ "Labels": map(string()), "Specs": specifications, "Free": { "type": "object" } });
        faults(&build(json!({ "properties": properties, "tagging": tagging })))
    };
    for pointer in ["/properties/Tags", "/properties/labels", "/properties/Specs/*/Labels", ""] {
        assert_eq!(faults_with(json!({ "tagProperty": pointer })), ["dangling-pointer /tagging/tagProperty"]);
    }
    for pointer in [
        "/properties/Labels",
        "#/properties/Labels",
        "Labels",
        "/properties/Specs/*/Tags",
        "/Specs/0/Tags",
        "/Free/Tags",
    ] {
        assert_eq!(faults_with(json!({ "tagProperty": pointer })), [""; 0], "{pointer}");
    }
    assert_eq!(faults_with(json!({ "tagProperty": 1 })), ["malformed-keyword /tagging/tagProperty"]);
    assert_eq!(faults_with(json!({ "taggable": true })), [""; 0]);
}
