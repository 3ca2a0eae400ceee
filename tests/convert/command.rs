//! What the command prints, writes and refuses.

use serde_json::json;

use crate::common::{Run, Scratch, repository, schema};

pub fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("gadget.json", include_str!("gadget.json")).write("shop.yaml", include_str!("shop.yaml"));
    scratch
}

pub fn convert(template: &str, to: &str) -> Run {
    scratch().write("in.yaml", template).run(&format!("convert in.yaml --to {to} -s gadget.json"))
}

#[test]
fn every_form_matches_its_snapshot() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(repository("golden/convert"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for to in ["rust", "typescript", "python", "json", "yaml"] {
        let run = scratch().run(&format!("convert shop.yaml --to {to} -s gadget.json")).exits(0);
        settings.bind(|| insta::assert_snapshot!(to, [run.stderr, run.stdout].concat()));
    }
}

#[test]
fn the_manual_shows_real_output() {
    let page = std::fs::read_to_string(repository("docs/convert.md")).unwrap();
    let block = |language| page.split_once(&format!("```{language}\n")).unwrap().1.split("```").next().unwrap();
    for (to, language) in [("rust", "rust"), ("typescript", "ts"), ("python", "python")] {
        let scratch = scratch();
        scratch.write("web.yaml", block("yaml"));
        let run = Run::of(scratch.command().args(["convert", "web.yaml", "--to", to, "-s"]).arg(repository("specs")));
        assert!(run.stderr.is_empty() && run.stdout.ends_with(block(language)), "{}{}", run.stderr, run.stdout);
    }
}

#[test]
fn formats_need_no_schemas_and_keep_order_digits_and_loops() {
    let text = r#"{"Resources": {"Z": {"Type": "A::B::C", "Properties": {"V": 1.10, "Id": "012", "Of": {"Ref": "Y"}}},
        "Fn::ForEach::L": ["K", ["a"], {"R${K}": {"Type": "A::B::C"}}]}, "Description": "a\u007f\u001b[2J"}"#;
    let scratch = Scratch::new();
    let yaml = scratch.write("in.json", text).run("convert in.json --to yaml").exits(0).stdout;
    assert!(yaml.contains("V: '1.10'\n      Id: '012'\n      Of: !Ref 'Y'\n"), "{yaml}");
    let json = scratch.run("convert in.json --to json").exits(0);
    assert!(json.stdout.contains("1.10"));
    let again = scratch.write("in.yaml", yaml).run("convert in.yaml --to json").exits(0).json().to_string();
    let parsed = |text: &str| text.parse::<serde_json::Value>().unwrap().to_string();
    assert_eq!([again, json.json().to_string()], [parsed(&text.replace("1.10", r#""1.10""#)), parsed(text)]);
}

#[test]
fn what_is_no_template_exits_2_with_its_place_and_leaves_the_output() {
    let scratch = scratch();
    for (text, place) in [("Resources:\n  A: [1\n  B: 2\n", "in.yaml:3:"), ("- 1", "in.yaml:1:1"), ("", "in.yaml:1:1")]
    {
        for to in ["rust", "json"] {
            scratch.write("in.yaml", text).write("out", "earlier");
            scratch.run(&format!("convert in.yaml --to {to} -s gadget.json -o out")).exits(2).says(place);
            assert_eq!(scratch.read("out"), "earlier");
        }
    }
    convert("Resources: [1]", "rust").exits(2).says("`Resources` must be an object");
    convert(&format!("A: {}{}", "[".repeat(200), "]".repeat(200)), "yaml").exits(2).says("nested deeper");
    scratch.run("convert . --to json").exits(2).says("is a folder");
    scratch.run("convert absent.yaml --to json").exits(2).says("absent.yaml");
    scratch.run("convert shop.yaml --to json -o .").exits(2).says("is no name for a file");
    scratch.run("convert shop.yaml --to json -o new/shop.json").exits(0);
    assert_eq!(scratch.read_json("new/shop.json")["Resources"]["Counter"]["Properties"], json!({ "Start": 7 }));
}

#[test]
fn mistakes_are_warnings() {
    let template = "Resources:\n  A:\n    Type: Example::Shop::Gadget\n    Properties: {Size: no, Size: big}\n";
    let run = convert(template, "rust").exits(0).says("in.yaml:4:18: `Size` is given again").says("[wrong-type]");
    assert!(run.says("`Size` is not an integer").stdout.contains(r#".size(fns::raw(json!("big")))"#));
}

#[test]
fn variables_leave_out_the_hashes_of_the_cdk() {
    let template = "Resources:\n  Role0C4CDE0B: {Type: X::Y::Z}\n  Role126C8897: {Type: X::Y::Z}\n  \
                    Day20260807: {Type: X::Y::Z}\n  \
                    Last: {Type: X::Y::Z, DependsOn: [Role0C4CDE0B, Role126C8897, Day20260807]}\n";
    let code = convert(template, "rust").exits(0).stdout;
    let variables =
        Vec::from_iter(code.lines().filter_map(|statement| statement.trim().strip_prefix("let ")?.split(" =").next()));
    assert_eq!(variables, ["mut stack", "role", "role126_c8897_resource", "day20260807"]);
}

#[test]
fn no_comma_follows_the_argument_of_json() {
    let long = "long ".repeat(20) + "text";
    let code = convert(&format!("Resources: {{A: {{Type: X::Y::Z, Description: {long}}}}}"), "rust").exits(0).stdout;
    assert!(code.contains(&format!(" \"{long}\"\n")), "{code}");
}

#[test]
fn comments_stay_comments() {
    let template = "Resources:\n  # @ts-nocheck */ \u{202e}\n  A:\n    Type: X::Y::Z\n    Properties:\n      \
                    Script: |\n        # the script's own\n  B: {Type: \"X\\nexit()\"}\n";
    let code = convert(template, "typescript").exits(0).stdout;
    assert!(code.contains("// @ ts-nocheck */ \\u{202e}\n") && !code.contains("// the script's own"), "{code}");
    assert!(code.contains("// Note: this `X\\nexit()` is not in the schemas"), "{code}");
}

#[test]
fn the_flags_of_the_bindings_shape_the_code() {
    let part = |name: &str, size| {
        let record =
            json!({ "type": "object", "properties": { "Size": { "type": size } }, "additionalProperties": false });
        let property = json!({ "$ref": format!("#/definitions/{name}") });
        schema(json!({ "definitions": { name: record }, "properties": { "Part": property } }))
    };
    let scratch = Scratch::new();
    scratch.write_json("old.json", &part("Early", "integer")).write_json("new.json", &part("Late", "boolean"));
    scratch.write("in.yaml", "Resources: {A: {Type: Example::Test::Thing, Properties: {Part: {Size: true}}}}");
    scratch.run("build old.json --emit model,spec -o first").exits(0);
    let code = |flags: &str| scratch.run(&format!("convert in.yaml --to rust -s new.json {flags}")).exits(0).stdout;
    assert!(code("").contains("thing::Late::builder().size(true)"));
    assert!(code("--baseline first/spec.json").contains("thing::Early::builder().size(true)"));
    assert!(code("--compatible-with first").contains("thing::Early::builder().size_v2(true)"));
    let filtered = code("--exclude Example::*");
    assert!(filtered.contains("new.json --exclude 'Example::*' --emit") && filtered.contains("RawResource::of_type"));
    scratch.write("cfnforge.toml", "crate-name = 'own-types'");
    assert!(code("").contains("use own_types::example::test;"));
}

#[test]
fn long_chains_and_nested_unions_take_no_longer_than_their_size() {
    let link =
        |n: usize| (format!("R{n}"), json!({ "Type": "Example::Test::Thing", "DependsOn": format!("R{}", n + 1) }));
    let mut resources = serde_json::Map::from_iter((0..5_000).map(link));
    // Both alternatives fit down to the last level.
    let value = (0..60).fold(json!(7), |inner, _| json!({ "Next": inner }));
    resources.insert("R5000".into(), json!({ "Type": "Example::Test::Thing", "Properties": { "Tree": value } }));
    let tree = json!({ "$ref": "#/definitions/Tree" });
    let form =
        |own: &str| json!({ "type": "object", "properties": { "Next": tree, own: {} }, "additionalProperties": false });
    let definitions = json!({ "Tree": { "anyOf": [form("Left"), form("Right")] } });
    let scratch = Scratch::new();
    scratch.write_json("s.json", &schema(json!({ "definitions": definitions, "properties": { "Tree": tree } })));
    scratch.write_json("in.json", &json!({ "Resources": resources }));
    let code = scratch.run("convert in.json --to rust -s s.json -q").exits(0).stdout;
    assert!(code.find("let r5000 ").unwrap() < code.find("let r1 ").unwrap() && code.contains("fns::raw"));
}

#[test]
fn the_tag_of_another_tool_keeps_its_name() {
    let template =
        "Metadata:\n  A: !Rain::Include a.json\n  B: !Rain::S3 {Path: b}\n  C: !Acme::Secret c\n  AWS::D: [d]\n";
    let metadata = json!({
        "A": { "Rain::Include": "a.json" }, "B": { "Rain::S3": { "Path": "b" } }, "C": { "Acme::Secret": "c" }, "AWS::D": ["d"],
    });
    assert_eq!(convert(template, "json").exits(0).json()["Metadata"], metadata);
    let yaml = convert(template, "yaml").exits(0).stdout;
    assert!(yaml.contains("A: !Rain::Include a.json\n"), "{yaml}");
    assert_eq!(convert(&yaml, "json").exits(0).json()["Metadata"], metadata);
    for to in ["rust", "typescript", "python"] {
        assert!(convert(template, to).exits(0).stdout.contains(r#""Rain::Include": "a.json""#));
    }
}
