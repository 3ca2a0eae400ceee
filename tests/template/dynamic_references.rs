//! The form of dynamic references, and where they may stand.

use serde_json::json;

use crate::{assert_marked, registry, thing};

#[test]
fn a_reference_that_would_not_be_resolved_is_named() {
    assert_marked(
        &registry([thing()]),
        "
Parameters:
  Key: {Type: String, Default: '{{resolve:smm:a}}'} #= invalid-dynamic-reference
Resources:
  It:
    Type: Example::Test::Thing
    Properties:
      Policy:
        Good: ['{{ resolve }}', '{{ name }}', '{{ssm:/a}}', !Join ['', ['{{resolve:ssm:a', '}}']]]
        A: '{{ resolve:ssm:/a }}' #= invalid-dynamic-reference?
        B: !Sub '{{resolve :secretsmanager:${Key}}}' #= invalid-dynamic-reference?
        C: '{{resolve:ssm:/a}' #= invalid-dynamic-reference?
        D: '{{resolve:ssm:/a }}' #= invalid-dynamic-reference
        E: '{{resolve:ssm:/a:}}' #= invalid-dynamic-reference
",
    );
}

#[test]
fn secrets_are_resolved_only_in_some_places() {
    let open = |name| json!({ "typeName": name, "properties": { "LoginProfile": {}, "Path": {} } });
    assert_marked(
        &registry([open("AWS::IAM::User"), open("AWS::CloudFormation::CustomResource")]),
        "
Conditions: {Far: !Equals [!Ref AWS::Region, a]}
Resources:
  Good:
    Type: AWS::IAM::User
    Properties:
      LoginProfile: !If [Far, {Password: !Sub '{{resolve:ssm-secure:/${AWS::Region}}}'}, {Password: a}]
      Path: '{{resolve:secretsmanager:a}}'
  Bad:
    Type: AWS::IAM::User
    Metadata: {Note: '{{resolve:secretsmanager:a}}'} #= invalid-dynamic-reference?
    Properties:
      Path: !Join ['', ['{{resolve:ssm-secure:', a, '}}']] #= invalid-dynamic-reference
  Own:
    Type: Custom::Own
    Properties:
      Plain: '{{resolve:ssm:a}}'
      Secret: '{{resolve:secretsmanager:a}}' #= invalid-dynamic-reference?
      Secure: '{{resolve:ssm-secure:a}}' #= invalid-dynamic-reference
  Stall: {Type: Own::Shop::Stall::MODULE, Properties: {Password: '{{resolve:ssm-secure:a}}'}}
Outputs:
  Plain: {Value: '{{resolve:ssm:a}}'}
  Secret: {Value: '{{resolve:secretsmanager:a}}'} #= invalid-dynamic-reference?
  Secure: {Value: '{{resolve:ssm-secure:a}}'} #= invalid-dynamic-reference
",
    );
}
