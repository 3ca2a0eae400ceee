//! The command: its inputs, formats and exit codes.

use std::process::Stdio;

use serde_json::json;

use crate::common::{Run, Scratch};
use crate::thing;

const GOOD: &str = "Resources: {It: {Type: 'Example::Test::Thing', Properties: {Telex: a}}}";
const BAD: &str = "\
Resources:
  It:
    Type: Example::Test::Thing
    Properties:
      Sise: 3
      Arn: a
      Lid:
        Colour: OFF
";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_json("schema.json", &thing()).write("in/good.yaml", GOOD).write("in/deep/bad.yml", BAD);
    scratch
}

#[test]
fn formats() {
    let scratch = scratch();
    let run = |format| {
        scratch.run(&format!("validate in/deep/bad.yml --registry-schemas schema.json --format {format}")).exits(1)
    };
    for format in ["text", "json", "github"] {
        insta::with_settings!({ snapshot_path => "../../golden/template", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(format, run(format).stdout);
        });
    }
    let sarif = run("sarif").json();
    let (rules, result) = (&sarif["runs"][0]["tool"]["driver"]["rules"], &sarif["runs"][0]["results"][0]);
    assert_eq!((&sarif["version"], &result["level"]), (&json!("2.1.0"), &json!("error")));
    assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], "unknown-property");
    assert!(rules.as_array().unwrap().iter().all(|rule| rule["fullDescription"]["text"].is_string()));
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({ "artifactLocation": { "uri": "in/deep/bad.yml" }, "region": { "startLine": 5, "startColumn": 7, "endLine": 5, "endColumn": 11 } }),
    );
}

#[test]
fn files_folders_and_standard_input() {
    let scratch = scratch();
    scratch.write("in/package.json", "{}").write("in/.git/a.yaml", BAD).write("other/notes.txt", "");
    scratch.run("validate in/good.yaml -s schema.json").exits(0).says("1 template: 0 errors, 1 warning");
    scratch.run("validate in in/good.yaml -s schema.json").exits(1).says("2 templates: 2 errors, 2 warnings");
    scratch.run("validate other -s schema.json").exits(2).says("other: holds no templates");
    let input = std::fs::File::open(scratch.path("in/deep/bad.yml")).unwrap();
    let run = Run::of(scratch.command().args(["validate", "-", "-s", "schema.json", "--format=json"]).stdin(input));
    assert_eq!(run.exits(1).json()["findings"][0]["file"], "-");
    assert!(scratch.run("validate --help").exits(0).stdout.contains("Examples:"));
}

#[cfg(unix)]
#[test]
fn what_is_no_template_is_passed_over_even_if_it_cannot_be_read() {
    let scratch = scratch();
    scratch.write("all/good.yaml", GOOD).write("all/latin.yml", b"name: caf\xe9");
    for name in [".#good.yaml", "build"] {
        std::os::unix::fs::symlink("nowhere", scratch.path(&format!("all/{name}"))).unwrap();
    }
    scratch.run("validate all -s schema.json").exits(0).says("checked 1 template");
    scratch.write("all/latin.yml", b"# caf\xe9\nResources: {}");
    scratch.run("validate all -s schema.json").exits(2).says("latin.yml: not checked");
}

#[test]
fn codes_can_be_ignored() {
    let run = |codes: &str| scratch().run(&format!("validate in -s schema.json --ignore {codes}"));
    run("unknown-property").exits(1).says("1 error,");
    run("unknown-property,value-not-allowed,changed-scalar --ignore read-only-property")
        .exits(0)
        .says("0 errors, 1 warning");
    run("unknown-propery").exits(2).says("did you mean `unknown-property`?");
}

#[test]
fn an_unreadable_template_does_not_stop_the_others() {
    let scratch = scratch();
    scratch.write("binary.yaml", b"a: \xff").write("broken.yaml", "a: [");
    scratch.run("validate broken.yaml in -s schema.json").exits(1).says("3 errors");
    let run = scratch.run("validate absent.yaml binary.yaml in/good.yaml -s schema.json --format json").exits(2);
    let findings = run.says("absent.yaml: not checked: the file does not exist").json()["findings"].take();
    let codes: Vec<_> = findings.as_array().unwrap().iter().map(|finding| &finding["code"]).collect();
    assert_eq!(codes, ["unreadable-template", "unreadable-template", "deprecated-property"]);
}

#[test]
fn regions_overrides_and_exclusions_reach_the_verdict() {
    let (scratch, mut older) = (scratch(), thing());
    older["properties"].as_object_mut().unwrap().remove("Telex");
    scratch.write_json("r/eu-west-1/a.json", &thing()).write_json("r/cn-north-1/a.json", &older);
    scratch.write_json("r/us-east-1/b.json", &json!({ "typeName": "Example::Test::Other", "properties": {} }));
    let patch = json!({ "op": "add", "path": "/required", "value": ["Size"] });
    scratch.write_json("patch.json", &json!({ "Patches": { "Example::Test::Thing": [patch] } }));
    scratch.run("validate in/good.yaml -s r").exits(0);
    for (flags, message) in [
        ("--region cn-north-1", "`Telex` is not a property of `Example::Test::Thing` in cn-north-1"),
        ("--region us-east-1", "not a known resource type in us-east-1; it exists in cn-north-1 and eu-west-1"),
        ("--exclude *::Thing", "`Example::Test::Thing` is excluded by the filters"),
        ("--overrides patch.json", "`Size` is required"),
    ] {
        let output = scratch.run(&format!("validate in/good.yaml -s r {flags}")).exits(1).stdout;
        assert!(output.contains(message), "{output}");
    }
}

#[test]
fn template_text_stays_text() {
    let scratch = scratch();
    let key = "\\e[2J\\n::error::%0A ##[stop] [a](b)";
    scratch.write("a,b.yaml", format!("\"{key}\": \"\u{202e}\"\n{GOOD}"));
    let run =
        |format| scratch.run(&format!("validate a,b.yaml -s schema.json --color always --format {format}")).exits(1);
    let text = run("text").stdout;
    assert!(text.contains(r"\u{1b}[2J\n") && !text.contains("\u{1b}[2J") && !text.contains('\u{202e}'), "{text}");
    let annotations = run("github").stdout;
    assert_eq!(annotations.lines().count(), 2);
    assert!(annotations.starts_with("::error file=a%2Cb.yaml,") && annotations.contains("%250A ## [stop]"));
    let result = run("sarif").json()["runs"][0]["results"][0].take();
    assert!(result["message"]["text"].as_str().unwrap().contains(r"[a]\(b)"));
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2Cb.yaml");
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let scratch = scratch();
    let mut command = scratch.command();
    command.args(["validate", "in", "-s", "schema.json"]).stdout(writer).stderr(Stdio::piped());
    Run::of(&mut command).exits(1).says("checked 2 templates");
}

#[test]
fn a_folder_s_faulty_templates_are_checked_and_its_other_files_are_not() {
    let resources = "  Resources:\n    Jobs:\n      Type: Example::Test::Thing\n";
    let faulty = [
        format!("Parameters:\n  Stage: {{Type: String}}\n{resources}"),
        format!("Conditions:\n  Live: !Equals [a, b]\n{resources}"),
        format!("Mappings:\n  Sizes:\n{}", resources.replace("  ", "    ")),
        format!("Description: >\n  The jobs.\n{resources}"),
        format!("Transform: AWS::Serverless-2016-10-31\n{resources}"),
        r#"{"Outputs": {"Resources": {"Jobs": {"Type": "Queue"}}}}"#.to_owned(),
        "Resources:\n  - Type: Example::Test::Thing\n".to_owned(),
        "Parameters: {}\nResources: []\nOutput: {}\n".to_owned(),
    ];
    let others = [
        ("appspec.yml", "version: 0.0\nResources:\n  - Web: {Type: AWS::ECS::Service}\nHooks: []\n".to_owned()),
        ("deploy.json", r#"{"version": 0.0, "Resources": [{"Job": {"Type": "AWS::Lambda::Function"}}]}"#.to_owned()),
        ("AppSpec.yaml", "version: 0.0\nResources:\n  - Web: {{ service }}\n".to_owned()),
        ("event.json", r#"{"Source": "shop", "Resources": ["arn"]}"#.to_owned()),
        ("serverless.yml", format!("service: shop\nresources:\n{resources}")),
        ("live.json", r#"{"Parameters": {"Stage": "live"}, "Tags": {"Type": "a"}}"#.to_owned()),
    ];
    let scratch = scratch();
    scratch.write("all/good.yaml", GOOD);
    for (name, text) in others {
        scratch.write(&format!("all/{name}"), text);
    }
    scratch.run("validate all -s schema.json").exits(0).says("checked 1 template");
    for text in faulty {
        scratch.write("all/jobs.yaml", text).run("validate all -s schema.json").exits(1).says("checked 2 templates");
    }
}
