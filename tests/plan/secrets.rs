//! No output shows the value of a `NoEcho` parameter, or text that is made from one.

use crate::common::Scratch;
use crate::{project, spelt_out};

const TEMPLATE: &str = "
Transform: AWS::LanguageExtensions
Parameters:
  Password: {Type: String, NoEcho: true, Default: hunter@@, AllowedPattern: '[0-9]+'}
  Tokens: {Type: CommaDelimitedList, NoEcho: 'True', Default: 'hunter@@,hunter3'}
  Document: {Type: String, NoEcho: true, Default: '{\"hunter@@\": 1}'}
  Pin: {Type: String, NoEcho: true, Default: 0777@@, Typo: 1}
Mappings: {Keys: {hunter1: {Size: chosen@@}, hunter2: {Size: chosen3}}}
Resources:
  Fn::ForEach::Each: [Token, !Ref Tokens, {'Box${Token}': {BOX, Properties: {Name: !Ref Token}}}]
  It:
    BOX
    Properties:
      Name: !Sub 'a-${Password}-${AWS::Region}'
      Zone: !Select [0, !Split [t, !Ref Password]]
      Note: {'Fn::Base64': !Join ['', [!Ref Password, b]]}
      Size: !FindInMap [Keys, !Ref Password, Size]
      Open: !Ref Password
      Steps: !Ref Tokens
      Policy: !Ref Document
      Tier: {'Fn::ToJsonString': {Key: !Ref Password}}
  Inner:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: inner.yaml, Parameters: {Plain: !Ref Password, Hidden: !Sub 'passed${Pin}'}}
Outputs: {Out: {Value: !Ref Password, Export: {Name: !Ref Password}}}
";

const INNER: &str = "
Parameters: {Plain: {Type: String}, Hidden: {Type: String, NoEcho: true}}
Resources: {It: {BOX, Properties: {Name: !Ref Plain, Note: !Ref Hidden}}}
";

fn secretive() -> Scratch {
    let scratch = project();
    scratch
        .write("old.yaml", spelt_out(&TEMPLATE.replace("@@", "1")))
        .write("new.yaml", spelt_out(&TEMPLATE.replace("@@", "2")));
    scratch
        .write("inner.yaml", spelt_out(INNER))
        .write("values.json", r#"["Password=hunter2", "Tokens=hunter4", "Pin=hunter5"]"#);
    scratch
}

#[track_caller]
fn assert_discreet(scratch: &Scratch, command: &str, shown: &str) {
    let run = scratch.run(command);
    let output = run.stdout + &run.stderr;
    // `aHVudGVy` is the start of the password in Base64, and 4089 is what YAML makes of the octal 07771.
    let leaked = ["hun", "chosen", "passed", "aHVudGVy", "0777", "4089", "4090"]
        .into_iter()
        .find(|secret| output.contains(secret));
    assert!(leaked.is_none() && output.contains(shown), "`{command}` shows {leaked:?}:\n{output}");
}

#[test]
fn plan_says_that_a_secret_changes_and_no_more() {
    let scratch = secretive();
    scratch.write("public.yaml", scratch.read("old.yaml").replace("NoEcho: true, Default: hunter", "Default: hunter"));
    scratch.write("literal.yaml", scratch.read("old.yaml").replace("!Sub 'passed${Pin}'", "passed"));
    scratch.write("tagged.yaml", scratch.read("old.yaml").replace("Default: hunter1", "Default: !hunter1 x"));
    for format in ["text", "markdown", "json"] {
        for sides in [
            "old.yaml new.yaml",
            "public.yaml new.yaml",
            "literal.yaml new.yaml",
            "old.yaml old.yaml --old-parameters values.json",
        ] {
            assert_discreet(&scratch, &format!("plan {sides} --format {format}"), "Steps");
        }
    }
    scratch.write("remote.yaml", scratch.read("literal.yaml").replace("inner.yaml", "https://inner"));
    assert_discreet(&scratch, "plan remote.yaml new.yaml", "Parameters.Hidden");
    scratch.run("plan old.yaml new.yaml --fail-on replacement").exits(1);
    assert_discreet(&scratch, "validate tagged.yaml", "NoEcho");
}

#[test]
fn validate_shows_neither_a_given_secret_nor_a_default() {
    let scratch = secretive();
    scratch.write("old.yaml", scratch.read("old.yaml").replace("passed", ""));
    scratch.write("broken.yaml", scratch.read("old.yaml").replace("Default: hunter1,", "Default: *hunter1,"));
    scratch.write("unlisted.json", r#"["Password=hunter9"]"#);
    for format in ["text", "json", "sarif", "github"] {
        assert_discreet(&scratch, &format!("validate old.yaml --format {format}"), "invalid-default");
        assert_discreet(
            &scratch,
            &format!("validate old.yaml --parameters values.json --format {format}"),
            "invalid-parameter",
        );
        assert_discreet(
            &scratch,
            &format!("validate old.yaml --parameters unlisted.json --format {format}"),
            "unknown-mapping",
        );
        assert_discreet(&scratch, &format!("validate broken.yaml --format {format}"), "syntax-error");
    }
}
