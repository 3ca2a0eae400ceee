//! Each schema keyword, with CloudFormation's coercion.

use serde_json::json;

use crate::{assert_judges, check_properties, codes, common, findings, registry};

#[test]
fn scalars_are_coerced_and_collections_are_not() {
    let judge = |ty: &str, good, bad| assert_judges(json!({ "type": ty }), good, "wrong-type", bad);
    judge("string", &["a", "42", "true", "2012-10-17"], &["[a]", "{a: b}", "null", "!Split [',', a]"]);
    judge("integer", &["5", "'5'", "5.0", "!Ref P", "'{{resolve:ssm:size}}'"], &["five", "'1.5'", "true"]);
    judge("number", &["1.5", "'1.5'", "'1e3'"], &["NaN", "false"]);
    judge("boolean", &["true", "off", "'True'", "'FALSE'"], &["'yes'", "1"]);
    judge("array", &["[]", "!GetAZs ''", "!Ref AWS::NotificationARNs"], &["a", "{}", "!Ref P", "!Sub a"]);
    judge("object", &["{a: b}"], &["'{}'", "[]", "!Ref P"]);
    assert_judges(json!({ "type": "integer" }), &[], "wrong-type?", &["1.5"]);
    assert_judges(json!({ "type": ["boolean", "null"] }), &["null"], "wrong-type", &["a"]);
    assert_judges(json!({ "properties": { "A": {} } }), &["{}"], "wrong-type", &["a"]);
    assert_judges(json!({ "items": { "type": "object" } }), &["[{}]"], "wrong-type", &["!Split [',', a]"]);
}

#[test]
fn listed_values() {
    let judge = |schema, good, bad| assert_judges(schema, good, "value-not-allowed", bad);
    judge(json!({ "enum": [1, 14] }), &["14", "'14'", "!Ref P"], &["15"]);
    judge(json!({ "enum": ["OFF", "1.10"] }), &["'OFF'", "'1.10'", "'{{resolve:ssm:a}}'"], &["OFF", "1.10", "'off'"]);
    judge(json!({ "enumCaseInsensitive": ["monday"] }), &["MONDAY"], &["sunday"]);
    judge(json!({ "const": { "A": [1] } }), &["{A: ['1']}", "{A: [!Ref P]}"], &["{A: [2]}"]);
    judge(json!({ "not": { "const": "a" } }), &["b", "!Ref P"], &["a"]);
    judge(json!(false), &["NONE"], &["a"]);
    judge(json!({ "contains": { "const": "a" } }), &["[b, a]", "[!Ref P]"], &["[b]", "[!If [A, a, NONE]]"]);
    judge(json!({ "prefixItems": [{ "const": "a" }], "items": { "const": "b" } }), &["[NONE, a, b]"], &["[a, a]"]);
}

#[test]
fn numbers_and_text() {
    let range = |schema, good, bad| assert_judges(schema, good, "out-of-range", bad);
    range(json!({ "minimum": 2, "maximum": 30 }), &["2", "'30'"], &["1", "'31'"]);
    range(json!({ "exclusiveMinimum": 0, "exclusiveMaximum": 1 }), &["0.5"], &["0", "1"]);
    range(json!({ "maximum": i64::MAX }), &["9223372036854775807"], &["9223372036854775808"]);
    range(json!({ "multipleOf": 0.1 }), &["0.3", "7"], &["0.35"]);
    assert_judges(
        json!({ "type": "string", "minLength": 2, "maxLength": 3 }),
        &["ééé", "12"],
        "wrong-length",
        &["a", "1234"],
    );
    assert_judges(json!({ "pattern": r"^[\p{L} ]+$" }), &["grisé"], "pattern-mismatch", &["a & b", "7"]);
    assert_judges(json!({ "pattern": "(a" }), &["!Ref P"], "unchecked-pattern?", &["a"]);
}

#[test]
fn formats() {
    for (format, good, bad) in [
        ("date-time", "'2024-02-29T10:00:00.5+01:00'", "'2023-02-29T10:00:00Z'"),
        ("date-time", "'2024-02-29 10:00:00'", "'2024-02-29T10:00'"),
        ("date-time", "'2024-02-29t23:59:60z'", "'2024-02-29'"),
        ("date", "'2000-02-29'", "'2000-02-29T10:00:00'"),
        ("time", "'10:00:00-08:00'", "'24:00:00'"),
        ("ipv4-network", "10.0.0.0/16", "10.0.0.0/33"),
        ("ipv6-network", "'::/0'", "10.0.0.0/8"),
        ("json", "'{\"a\": 1}'", "'{a'"),
        ("uri", "'s3://a/b'", "a/b"),
        ("AWS::EC2::VPC.Id", "vpc-0123abcd", "subnet-0123abcd"),
        ("AWS::EC2::SecurityGroup.Name", "'a b#'", "a<b"),
        ("AWS::S3::Bucket.Name", "a.b-c", "a..b"),
    ] {
        assert_judges(json!({ "type": "string", "format": format }), &[good], "format-mismatch", &[bad]);
    }
    assert_judges(json!({ "format": "unheard-of" }), &["a"], "", &[]);
}

#[test]
fn lists() {
    let count = |schema, good, bad| assert_judges(schema, good, "wrong-count", bad);
    count(json!({ "minItems": 1, "maxItems": 2 }), &["[a, b, NONE]"], &["[]", "[NONE]", "[a, b, !Ref P]"]);
    count(json!({ "maxUniqueItems": 2 }), &["[a, b, a]"], &["[a, b, c]"]);
    let unique = |schema, good, bad| assert_judges(schema, good, "duplicate-item", bad);
    let repeats = ["[1, '1']", "[{a: 1, b: 2}, {b: 2, a: 1}]", "[!Ref P, !Ref P]"];
    unique(json!({ "uniqueItems": true }), &["[NONE, NONE]", "[!Ref P, !Ref Q]"], &repeats);
    unique(json!({ "uniqueKeys": ["K"] }), &["[{K: a}, {K: b}, {}, {}]"], &["[{K: a, V: 1}, {K: a, V: 2}]"]);
}

#[test]
fn objects() {
    let missing = |schema, good, bad| assert_judges(schema, good, "missing-property", bad);
    missing(json!({ "required": ["X"] }), &["{X: 1}", "{'Fn::Transform': {Name: M}, Y: 1}"], &["{}", "{X: NONE}"]);
    missing(json!({ "requiredOr": ["X", "Y"] }), &["{X: 1, Y: 1}"], &["{}"]);
    missing(json!({ "requiredXor": ["X", "Y"] }), &["{Y: 1}"], &["{}"]);
    missing(json!({ "dependentRequired": { "X": ["Y"] } }), &["{Y: 1}"], &["{X: 1}"]);
    missing(json!({ "dependencies": { "X": ["Y"], "Z": { "required": ["Y"] } } }), &["{}"], &["{X: 1}", "{Z: 1}"]);
    let conditional = json!({ "if": { "properties": { "K": { "const": 1 } } }, "then": { "required": ["X"] }, "else": { "required": ["Y"] } });
    missing(conditional, &["{K: 1, X: 1}", "{K: 2, Y: 1}", "{K: !Ref P}"], &["{K: 1}", "{K: 2}"]);

    let conflict =
        |schema| assert_judges(schema, &["{X: 1, Y: NONE}"], "conflicting-properties", &["{X: 1, Y: !Ref P}"]);
    conflict(json!({ "requiredXor": ["X", "Y"] }));
    conflict(json!({ "dependentExcluded": { "X": ["Y"], "Y": ["X"] } }));
    conflict(json!({ "oneOf": [{ "required": ["X"] }, { "required": ["Y"] }] }));
    conflict(json!({ "not": { "required": ["X", "Y"] } }));

    let map = json!({ "patternProperties": { "^(?!sys)": { "type": "integer" } }, "additionalProperties": false });
    assert_judges(map.clone(), &["{a: 1}", "{sys: NONE}"], "unknown-property", &["{sys: 1}"]);
    assert_judges(map, &[], "wrong-type", &["{a: many}"]);
    assert_judges(json!({ "additionalProperties": { "type": "array" } }), &["{a: []}"], "wrong-type", &["{a: b}"]);
    assert_judges(
        json!({ "minProperties": 1, "maxProperties": 1 }),
        &["{a: 1}"],
        "wrong-count",
        &["{}", "{a: 1, b: 1}"],
    );
    assert_judges(json!({ "propertyNames": { "maxLength": 1 } }), &["{a: 1}"], "wrong-length", &["{ab: 1}"]);
}

#[test]
fn one_of_counts_only_sure_matches() {
    let multiples = json!({ "oneOf": [{ "multipleOf": 2 }, { "multipleOf": 3 }] });
    assert_judges(multiples, &["4", "!Ref P"], "ambiguous-value", &["6"]);
    let kinds = json!({ "oneOf": [{ "type": "string" }, { "type": "integer" }] });
    assert_judges(kinds, &["5", "'5'", "!Ref P"], "wrong-type", &["[]"]);
}

#[test]
fn messages_name_the_closest_branch_and_the_near_miss() {
    let branch = |kind: &str, key: &str| json!({ "type": "object", "properties": { "Kind": { "const": kind }, key: { "type": "integer" } }, "additionalProperties": false });
    let keywords = json!({ "properties": {
        "Shape": { "oneOf": [{ "type": "string" }, branch("disc", "Radius"), branch("box", "Width")] },
        "Either": { "anyOf": [{ "required": ["X"] }, { "required": ["Y"] }] },
        "Size": { "enum": Vec::from_iter((0..180).map(|n| format!("size-{n}"))) },
        "Mode": { "enum": ["OFF"] },
    } });
    for (properties, message) in [
        ("{Shape: {Kind: box, Widht: 1}}", "`Widht` is not a property here; did you mean `Width`?"),
        ("{Shape: []}", "expected a string or an object, found a list"),
        ("{Either: {}}", "`X` or `Y` is required"),
        ("{Size: sise-17}", "`sise-17` is not allowed here; did you mean `size-17`?"),
        ("{Size: enormous}", "`size-4`, `size-5` or 174 others"),
        ("{Mode: OFF}", "YAML reads `OFF` as false, so put it in quotes"),
        ("{DependsOn: It}", "it belongs beside `Type`"),
    ] {
        let found = check_properties(keywords.clone(), properties);
        assert!(found.len() == 1 && found[0].message.ends_with(message), "{found:?}");
    }
}

#[test]
fn a_reference_keeps_its_type_and_gains_the_constraints_beside_it() {
    let keywords = json!({
        "definitions": { "Text": { "type": "string" }, "Loop": { "$ref": "#/definitions/Loop" } },
        "properties": {
            "Short": { "$ref": "#/definitions/Text", "type": "object", "maxLength": 1 },
            "Loop": { "$ref": "#/definitions/Loop" },
            "Ref": { "type": "integer" },
        },
    });
    assert_eq!(check_properties(keywords.clone(), "{Short: a, Loop: []}"), []);
    assert_eq!(codes(&check_properties(keywords.clone(), "{Short: ab}")), ["wrong-length"]);
    assert_eq!(codes(&check_properties(keywords, "{Ref: many}")), ["wrong-type"]);
}

#[test]
fn an_empty_object_is_undescribed_only_without_handlers() {
    let mut schema =
        common::schema(json!({ "properties": { "Group": { "type": "object", "additionalProperties": false } } }));
    let template = "Resources: {It: {Type: 'Example::Test::Thing', Properties: {Group: [a]}}}";
    assert_eq!(codes(&findings(&registry([schema.clone()]), template)), ["wrong-type"]);
    schema.as_object_mut().unwrap().remove("handlers");
    assert_eq!(findings(&registry([schema]), template), []);
}

#[test]
fn an_empty_list_excludes_no_other_key() {
    let schema = json!({
        "properties": { "Items": { "type": "array" }, "Single": {} },
        "dependentExcluded": { "Single": ["Items"] },
        "required": ["Items"],
    });
    let check = |properties| crate::codes(&crate::check_properties(schema.clone(), properties));
    assert_eq!(check("{Items: [], Single: a}"), [""; 0]);
    assert_eq!(check("{Items: !If [A, [], [a]], Single: !If [A, a, NONE]}"), [""; 0]);
    assert_eq!(check("{Items: [a], Single: a}"), ["conflicting-properties"]);
}

#[test]
fn null_gets_a_warning_where_no_schema_judges_it() {
    let check = |value: serde_json::Value, properties| {
        crate::codes(&crate::check_properties(json!({ "properties": { "Value": value } }), properties))
    };
    assert_eq!(check(json!({ "type": "object" }), "{Value: {Statement: [{Resource: }]}}"), ["wrong-type?"]);
    assert_eq!(check(json!({ "type": "object" }), "{Value: !If [A, {Items: [null]}, {}]}"), ["wrong-type?"]);
    assert_eq!(check(json!({ "type": "string" }), "{Value: }"), ["wrong-type"]);
    assert_eq!(check(json!({ "type": ["string", "null"] }), "{Value: }"), [""; 0]);
}

#[test]
fn a_property_that_the_service_fills_in_counts_for_the_rules_on_others() {
    let group = json!({
        "typeName": "AWS::ElasticLoadBalancingV2::TargetGroup",
        "properties": { "TargetType": {}, "HealthCheckProtocol": {}, "HealthCheckPath": {} },
        "allOf": [{ "if": { "not": { "required": ["HealthCheckProtocol"] } }, "then": { "not": { "required": ["HealthCheckPath"] } } }],
    });
    crate::assert_marked(
        &crate::registry([group]),
        "
Resources:
  Balancer: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {TargetType: alb, HealthCheckPath: /}}
  Address: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {TargetType: ip, HealthCheckPath: /}} #= conflicting-properties
",
    );
}
