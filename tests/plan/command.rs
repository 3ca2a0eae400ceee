//! The command's formats, gates and errors.

use crate::common::{Scratch, repository};
use crate::{project, spelt_out};

const OLD: &str = "
Parameters: {Env: {Type: String}}
Resources:
  Jobs: {Type: 'AWS::SQS::Queue', Properties: {QueueName: jobs, Note: old}}
  Logs: {BOX, DeletionPolicy: Retain}
  Worker: {BOX, Properties: {Settings: {Queue: !Ref Jobs}}}
  Server: {BOX, Properties: {Tier: small, Zone: !Ref Env}}
Outputs: {Queue: {Value: !GetAtt Jobs.Arn, Export: {Name: jobs}}}
";

const NEW: &str = "
Description: The shop
Parameters: {Env: {Type: String}}
Resources:
  Jobs: {Type: 'AWS::SQS::Queue', Properties: {QueueName: jobs-2}}
  Audit: {Type: 'Acme::Shop::Seal'}
  Worker: {BOX, Properties: {Settings: {Queue: !Ref Jobs}, Size: 2}}
  Server: {BOX, Properties: {Tier: large, Zone: live}}
Outputs: {Queue: {Value: !GetAtt Jobs.Arn, Export: {Name: jobs}}}
";

fn shop() -> Scratch {
    let scratch = project();
    scratch.write("old.yaml", spelt_out(OLD)).write("new.yaml", spelt_out(NEW));
    scratch
}

#[test]
fn formats() {
    insta::with_settings!({ snapshot_path => "../../golden/plan", prepend_module_to_snapshot => false, omit_expression => true }, {
        for format in ["text", "markdown", "json"] {
            insta::assert_snapshot!(format, shop().run(&format!("plan old.yaml new.yaml --format {format}")).exits(0).stdout);
        }
    });
}

#[test]
fn a_stored_version_1_opens_whole_and_the_schema_describes_its_keys() {
    let text = std::fs::read_to_string(repository("tests/spec/stored/v1/plan.json")).unwrap();
    let stored: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(serde_json::to_value(serde_json::from_str::<cfnforge::ChangeSet>(&text).unwrap()).unwrap(), stored);
    let schema = Scratch::new().run("schema plan").exits(0).json();
    for (object, described) in [(&stored, &schema), (&stored["resources"][1], &schema["$defs"]["ResourceChange"])] {
        assert!(object.as_object().unwrap().keys().all(|key| described["properties"][key].is_object()));
    }
}

#[test]
fn gates_and_allowed_replacements() {
    let scratch = shop();
    for (flags, code) in [
        ("--fail-on change --allow-replacement *", 1),
        ("--fail-on replacement --allow-replacement Jobs --allow-replacement Server", 1),
        ("--fail-on replacement --allow-replacement {Jobs,Logs} --allow-replacement Serv*", 0),
        ("--fail-on data-loss", 1),
        ("--fail-on data-loss --allow-replacement Jobs", 0),
        ("--fail-on data-loss --allow-replacement Jobs --stateful Acme::*", 1),
        ("--region eu-west-1,us-east-1", 2),
    ] {
        scratch.run(&format!("plan old.yaml new.yaml {flags}")).exits(code);
    }
    scratch.run("plan old.yaml old.yaml --fail-on change").exits(0);
}

#[test]
fn the_configuration_file_adds_stateful_types_and_allows_replacements() {
    let scratch = shop();
    let settings = "[plan]\nstateful = [\"Acme::Shop::Box\"]\nallow-replacement = [\"Jobs\"]\n";
    scratch.write("cfnforge.toml", scratch.read("cfnforge.toml") + settings);
    scratch.run("plan old.yaml new.yaml --fail-on data-loss").exits(1).says("because of Server;");
    scratch.run("plan old.yaml new.yaml --fail-on data-loss --allow-replacement Server").exits(0);
}

#[test]
fn a_template_without_a_meaning_gets_the_error_of_validate() {
    let scratch = shop();
    for (template, error) in [
        ("Resources: {A: [", "[syntax-error]"),
        ("", "bad.yaml:1:1: the template is empty"),
        ("name: shop", "[unknown-property]"),
        ("Resources: [a]", "[wrong-type]"),
        ("Resources: {A: {Properties: {}}}", "[missing-property]"),
        ("Resources: {A: {BOX, Propertes: {Name: a}}}", "did you mean `Properties`?"),
        ("Resources: {A: {BOX, Properties: {Name: !Ref B}}}", "[unknown-reference]"),
        ("Resources: {A: {BOX, Condition: C}}", "[unknown-condition]"),
        ("Resources: {A: {BOX, Properties: {Name: !Join [a]}}}", "[invalid-arguments]"),
        ("Resources: {A: {BOX, Properties: {Name: !Ref B}}, B: {BOX, DependsOn: A}}", "[circular-dependency]"),
    ] {
        scratch.write("bad.yaml", spelt_out(template));
        scratch.run("plan old.yaml bad.yaml").exits(2).says("bad.yaml:1:").says(error);
    }
    scratch.run("plan absent.yaml new.yaml").exits(2).says("absent.yaml").says("does not exist");
    scratch.run("plan snapshots schemas").exits(2).says("snapshots").says("does not exist");
    // A value that breaks a schema has a meaning, and so has a stack that is empty.
    scratch
        .write("odd.yaml", spelt_out("Resources: {A: {BOX, Properties: {Size: big, Novelty: 1}}}"))
        .write("empty.json", "{}");
    scratch.run("plan empty.json odd.yaml").exits(0);
}

#[test]
fn template_text_stays_text() {
    let scratch = project();
    let hostile = r#""\e[2J`<img src=x>|[a](b)\n# @all\u202e""#;
    let template = |value: &str| {
        spelt_out(&format!(
            "Resources: {{It: {{BOX, Properties: {{Settings: {{{hostile}: {value}}}}}}}}}\nOutputs: {{Id: {{Value: {value}, Export: {{Name: {hostile}}}}}}}"
        ))
    };
    scratch.write("old.yaml", template("a")).write("new.yaml", template(hostile));
    for format in ["text", "markdown"] {
        let output = scratch.run(&format!("plan old.yaml new.yaml --format {format}")).exits(0).stdout;
        assert!(
            output.contains("img src") && !output.contains(['\u{1b}', '\u{202e}']) && !output.contains("\n# "),
            "{output}"
        );
        assert!(
            format == "text" || !(output.contains("<img") || output.contains("[a](b)") || output.contains(" @all")),
            "{output}"
        );
    }
}
