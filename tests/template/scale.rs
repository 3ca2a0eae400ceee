//! Input that would take exponential time or overflow the stack if it were handled naively, and the limits.

use serde_json::{Map, Value, json};

use crate::common::{self, Scratch, deadline};
use crate::{check_properties, codes, findings, registry, thing};

/// Definitions that each lead to the next through `link`, and end in an integer.
fn chain(levels: usize, link: impl Fn(Value) -> Value) -> Value {
    let next = |level: usize| json!({ "$ref": format!("#/definitions/D{level}") });
    let mut definitions: Map<_, _> = (0..levels).map(|level| (format!("D{level}"), link(next(level + 1)))).collect();
    definitions.insert(format!("D{levels}"), json!({ "type": "integer" }));
    json!({ "definitions": definitions, "properties": { "Value": next(0) } })
}

#[test]
fn definitions_that_double_or_chain() {
    let _deadline = deadline();
    let nested = |leaf: &str| format!("{}{leaf}{}", "{A: ".repeat(60), "}".repeat(60));
    let field = |next: &Value| json!({ "properties": { "A": next } });
    for (keywords, good, bad) in [
        (chain(60, |next| json!({ "allOf": [next, next] })), "1".to_owned(), "x".to_owned()),
        (chain(60, |next| json!({ "anyOf": [next, next] })), "1".into(), "x".into()),
        (chain(60, |next| json!({ "allOf": [field(&next), field(&next)] })), nested("1"), nested("x")),
        (
            chain(60, |next| json!({ "properties": { "A": next }, "anyOf": [field(&next), field(&next)] })),
            nested("1"),
            nested("x"),
        ),
        (chain(5000, |next| next), "1".into(), "x".into()),
        (chain(5000, |next| json!({ "allOf": [next] })), "1".into(), "x".into()),
        (chain(5000, |next| json!({ "anyOf": [next] })), "1".into(), "x".into()),
    ] {
        assert_eq!(check_properties(keywords.clone(), &format!("{{Value: {good}}}")), []);
        assert_eq!(codes(&check_properties(keywords.clone(), &format!("{{Value: {bad}}}"))), ["wrong-type"]);
        let mut options = cfnforge::BuildOptions::default();
        options.emit = vec![cfnforge::Emit::TemplateSchema];
        let output = cfnforge::build(&registry([common::schema(keywords)]), &options).unwrap();
        assert!(output.file("template.schema.json").unwrap().len() < 200_000);
    }
    let too_deep = check_properties(chain(7000, |next| json!({ "anyOf": [next] })), "{Value: x}");
    assert_eq!(codes(&too_deep), ["too-complex?"]);
}

#[test]
fn hundreds_of_conditions_in_one_resource() {
    let _deadline = deadline();
    let conditions: String = (0..300).map(|n| format!("  C{n}: !Equals [!Sub '${{AWS::Region}}{n}', a]\n")).collect();
    let items: String =
        (0..300).map(|n| format!("!If [C{n}, a, !Ref AWS::NoValue], !If [C{n}, !Ref AWS::NoValue, b], ")).collect();
    let template = format!(
        "Conditions:\n{conditions}Resources:\n  It: {{Type: Example::Test::Thing, Properties: {{List: [{items}]}}}}"
    );
    for (most, expected) in [(300, &[][..]), (299, &["wrong-count"])] {
        let schema = common::schema(json!({ "properties": { "List": { "maxItems": most } } }));
        assert_eq!(codes(&findings(&registry([schema]), &template)), expected);
    }
}

#[test]
fn conditions_that_chain_for_thousands_of_levels() {
    let _deadline = deadline();
    let conditions: String = (0..5000).map(|n| format!("  C{n}: !Not [!Condition C{}]\n", n + 1)).collect();
    let resource = "It: {Type: Example::Test::Thing, Properties: {Size: !If [C0, 1, 31]}}";
    let template = format!("Conditions:\n{conditions}  C5000: !Equals [a, b]\nResources:\n  {resource}");
    assert_eq!(codes(&findings(&registry([thing()]), &template)), ["out-of-range"]);
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let _deadline = deadline();
    let aliases: String = (0..60).map(|n| format!("a{}: &a{0} [*a{n}, *a{n}]\n", n + 1)).collect();
    let loops = format!("{}{{}}{}", "{'Fn::ForEach::L': [X, [a, b, c, d], ".repeat(30), "]}".repeat(30));
    let functions: String = (0..2000).map(|n| format!("F{n}: {{Type: AWS::Serverless::Function}}, ")).collect();
    let globals = format!("Globals: {{Function: {{Layers: [{}]}}}}\nResources: {{{functions}}}", "a, ".repeat(2000));
    for (content, limit) in [
        (globals, "limit of 2,000,000 values"),
        (format!("a0: &a0 x\n{aliases}"), "limit of 2,000,000 values"),
        (format!("Resources: {loops}"), "limit of 2,000,000 values"),
        (format!("{{\"a\": {}", "[".repeat(100_000)), "limit of 128 levels"),
        (format!("{{\"a\": [{}", "1,".repeat(2_000_001)), "limit of 2,000,000 values"),
        ("[".repeat(100_000), "limit of 128 levels"),
        ("- ".repeat(10_000), "limit of 128 levels"),
        (" ".repeat(17 << 20), "limit of 16 MiB"),
    ] {
        let scratch = Scratch::new();
        scratch.write_json("schema.json", &thing()).write("big", content);
        scratch.run("validate big -s schema.json").exits(2).says("big: not checked").says(limit);
    }
}

#[test]
fn no_number_of_warnings_hides_an_error() {
    let _deadline = deadline();
    let lids = "{Colour: red, Serial: a}, ".repeat(6000);
    let first = format!("A: {{Type: Example::Test::Thing, Properties: {{Lids: [{lids}]}}}}");
    let template = format!(
        "#{}\nResources:\n  {first}\n  B: {{Type: Example::Test::Thing, Properties: {{Size: 0}}}}",
        " ".repeat(1 << 20)
    );
    let mut found = codes(&findings(&registry([thing()]), &template));
    found.dedup();
    assert_eq!(found, ["template-size?", "read-only-property?", "out-of-range", "too-complex?"]);
}

#[test]
fn items_with_dozens_of_conditions_each_are_compared_as_written() {
    let _deadline = deadline();
    let conditions: String = (0..60).map(|n| format!("  C{n}: !Equals [!Sub '${{AWS::Region}}{n}', a]\n")).collect();
    let entries: String = (0..60).map(|n| format!("K{n}: !If [C{n}, a, b], ")).collect();
    let items: String = (0..100).chain([7]).map(|n| format!("{{{entries}Name: {n}}}, ")).collect();
    let template = format!(
        "Conditions:\n{conditions}Resources:\n  It: {{Type: Example::Test::Thing, Properties: {{List: [{items}]}}}}"
    );
    let schema = common::schema(json!({ "properties": { "List": { "uniqueItems": true } } }));
    assert_eq!(codes(&findings(&registry([schema]), &template)), ["duplicate-item"]);
}

#[cfg(unix)]
#[test]
fn folders_that_link_to_each_other_are_searched_once() {
    let _deadline = deadline();
    let scratch = Scratch::new();
    scratch.write_json("schema.json", &thing());
    for from in 0..20 {
        scratch.write(&format!("in/{from}/a.yaml"), "Resources: {It: {Type: Example::Test::Thing}}");
        for to in 0..20 {
            std::os::unix::fs::symlink(format!("../{to}"), scratch.path(&format!("in/{from}/to{to}"))).unwrap();
        }
    }
    scratch.run("validate in -s schema.json").exits(0).says("checked 20 templates");
}

#[test]
fn nested_substitutions_that_use_a_variable_twice_stay_within_the_budget() {
    let nested = format!("{}a{}", "!Sub ['${a}${a}', {a: ".repeat(40), "}]".repeat(40));
    crate::assert_judges(serde_json::json!({ "type": "string" }), &[&nested], "wrong-type", &["[a]"]);
}
