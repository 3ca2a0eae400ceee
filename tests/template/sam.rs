//! SAM's types, its `Globals`, and the resources that transforms generate.

use serde_json::{Value, json};

use crate::common::{self, Scratch};
use crate::{assert_marked, registry, thing};

pub fn schemas() -> Vec<Value> {
    let closed =
        |properties: Value| json!({ "type": "object", "properties": properties, "additionalProperties": false });
    let mut queue = closed(json!({ "Type": {}, "TargetArn": {} }));
    queue["required"] = json!(["Type", "TargetArn"]);
    let function = json!({
        "typeName": "AWS::Serverless::Function",
        "properties": {
            "Arn": { "type": "string" },
            "Timeout": { "type": "integer", "maximum": 900 },
            "Architectures": { "type": "array", "maxItems": 1 },
            "Layers": { "type": "array", "maxItems": 2 },
            "Environment": closed(json!({ "Variables": { "type": "object" } })),
            "DeadLetterQueue": queue,
            "Events": { "type": "object", "additionalProperties": closed(json!({ "Type": {}, "Properties": {} })) },
            "AutoPublishAlias": {}, "DeploymentPreference": {}, "FunctionUrlConfig": {}, "Role": {},
            "Runtime": {}, "Handler": {}, "InlineCode": {},
        },
        "readOnlyProperties": ["/properties/Arn"],
    });
    let api = json!({
        "typeName": "AWS::Serverless::Api",
        "properties": { "StageName": {}, "DefinitionBody": {}, "Domain": {}, "Variables": {} },
        "required": ["StageName"],
    });
    let role = json!({
        "typeName": "AWS::IAM::Role",
        "properties": { "Arn": { "type": "string" }, "RoleName": { "format": "AWS::IAM::Role.Name" } },
        "readOnlyProperties": ["/properties/Arn"],
        "primaryIdentifier": ["/properties/RoleName"],
    });
    let machine = json!({
        "typeName": "AWS::Serverless::StateMachine",
        "properties": { "Name": { "type": "string" }, "Definition": {} },
        "readOnlyProperties": ["/properties/Name"],
    });
    [function, api, role, machine, json!({ "typeName": "AWS::S3::Bucket" })]
        .map(common::schema)
        .into_iter()
        .chain([thing()])
        .collect()
}

/// In the template, `CODE` stands for what every function needs and `GET` for what an API's event needs.
#[track_caller]
fn assert_sam(template: &str) -> Vec<cfnforge::Finding> {
    let template = (template.replace("      CODE", "      Runtime: a\n      Handler: b\n      InlineCode: c"))
        .replace("CODE", "Runtime: a, Handler: b, InlineCode: c")
        .replace("GET", "Path: /, Method: get");
    assert_marked(&registry(schemas()), &format!("Transform: AWS::Serverless-2016-10-31{template}"))
}

#[test]
fn types_are_checked_by_their_schemas_but_where_those_are_wrong() {
    assert_sam(
        "
Resources:
  Door: {Type: AWS::Serverless::Api} #= missing-property
  Misspelt: {Type: AWS::Serverless::Funtion} #= unknown-type
  Worker:
    Type: AWS::Serverless::Function
    Properties:
      CODE
      Timeot: 3 #= unknown-property
      Layers: #= wrong-type?
      Role: !Ref Own #= wrong-identifier
      Environment: {Variable: {}} #= unknown-property
      DeadLetterQueue: {Type: SQS, TargetArn: a, Note: b} #= unknown-property?
      Events: {Tick: {Type: Schedule, Properties: {Schedule: a}, Note: b}} #= unknown-property?
  Own: {Type: AWS::IAM::Role}
  Flow: {Type: AWS::Serverless::StateMachine, Properties: {Name: a, Definition: {A: b}}}
Outputs:
  Flow: {Value: !GetAtt Flow.Name}
  A: {Value: !GetAtt Door.Anything}
  B: {Value: !GetAtt Worker.Anything} #= unknown-attribute
",
    );
}

#[test]
fn globals_are_checked_once_and_merged_into_each_resource() {
    assert_sam(
        "
Globals:
  Functions: {} #= unknown-property
  HttpApi: [] #= wrong-type
  Api: {Variables: {A: !Ref Nothing}, StageName: a} #= unknown-reference unknown-property
  Function:
    Timeout: 901 #= out-of-range
    Role: a #= unknown-property
    Architectures: [x86_64]
    Layers: [a]
    DeadLetterQueue: {Type: SQS}
Resources:
  Merged:
    Type: AWS::Serverless::Function
    Properties: {CODE, Architectures: [arm64], Layers: [b], DeadLetterQueue: {TargetArn: a}}
  Joined:
    Type: AWS::Serverless::Function
    IgnoreGlobals: [DeadLetterQueue, Runtime] #= value-not-allowed
    Properties: {CODE, Layers: [b, c]} #= wrong-count
  Alone:
    Type: AWS::Serverless::Function
    IgnoreGlobals: '*'
    Properties: {CODE, Layers: [b, c], DeadLetterQueue: {TargetArn: a}} #= missing-property
",
    );
}

#[test]
fn generated_names_are_known_by_rule() {
    assert_sam(
        "
Globals: {Function: {AutoPublishAlias: live}, Api: {Domain: {DomainName: a, CertificateArn: b}}}
Resources:
  Worker:
    Type: AWS::Serverless::Function
    Properties:
      CODE
      Events:
        Get: {Type: Api, Properties: {GET}}
        Tick: {Type: Schedule, Properties: {Schedule: a, DeadLetterConfig: {Type: SQS, QueueLogicalId: Missed}}}
  Plain: {Type: AWS::Serverless::Function, IgnoreGlobals: '*', Properties: {CODE, Role: a}}
  Door: {Type: AWS::Serverless::Api, Properties: {StageName: live}}
  It:
    Type: Example::Test::Thing
    DependsOn: [WorkerRole, WorkerAliaslive, WorkerTick, WorkerGetPermissionProd, Missed, DoorliveStage]
    Metadata:
      Good:
        - !Sub '${Worker.Alias} ${Worker.Version.Version} ${Door.Stage} ${ServerlessRestApi.DomainName}'
        - [!GetAtt WorkerRole.Arn, !Ref WorkerVersion0123456abc, !Ref ServerlessRestApiProdStage]
        - !GetAtt [Worker.Version, Version]
      A: !Ref WorkerQeue #= unknown-reference
      B: !Ref WorkerVersionOne #= unknown-reference
      C: !Ref WorkerTickQueue #= unknown-reference
      D: !Ref PlainRole #= unknown-reference
      E: !Ref Plain.Alias #= unknown-reference
      F: !Ref DoorProdStage #= unknown-reference
      G: !Ref ServerlessHttpApi #= unknown-reference
      H: !GetAtt WorkerRole.Name #= unknown-attribute
",
    );
    assert_sam(
        "
Resources:
  Worker: {Type: AWS::Serverless::Function, Properties: {CODE, Events: {Fn::Transform: {Name: AWS::Include}}}}
  It: {Type: Example::Test::Thing, DependsOn: [WorkerTick, ServerlessHttpApi]}
",
    );
    let schedule =
        json!({ "typeName": "AWS::SecretsManager::RotationSchedule", "properties": { "HostedRotationLambda": {} } });
    assert_marked(
        &registry([schedule]),
        "
Transform: AWS::SecretsManager-2024-09-16
Resources:
  Hosted: {Type: AWS::SecretsManager::RotationSchedule, Properties: {HostedRotationLambda: {}}}
  Own: {Type: AWS::SecretsManager::RotationSchedule}
Outputs:
  A: {Value: !GetAtt HostedHostedRotationLambda.Outputs.RotationLambdaARN}
  B: {Value: !Ref OwnHostedRotationLambda} #= unknown-reference
",
    );
}

#[test]
fn circles_are_those_of_the_transformed_template() {
    assert_sam(
        "
Resources:
  Watched:
    Type: AWS::Serverless::Function
    Properties:
      CODE
      AutoPublishAlias: live
      DeploymentPreference: {Type: a, Alarms: [!Ref Alarm]}
      Environment: {Variables: {OTHER: !Ref Described}}
      Events:
        A: {Type: Api, Properties: {GET, RestApiId: !Ref Door}}
        B: {Type: Api, Properties: {GET, RestApiId: !Ref Described}}
  Alarm: {Type: Example::Test::Thing, Properties: {Name: !Ref Watched}}
  Door: {Type: AWS::Serverless::Api, Properties: {StageName: a, DefinitionBody: {uri: !GetAtt Watched.Arn}}}
  Described: {Type: AWS::Serverless::Api, Properties: {StageName: a, DefinitionBody: {}, Variables: {A: !Ref Watched}}}
  Scaler:
    Type: AWS::Serverless::Function
    Properties:
      CODE
      Environment: {Variables: {BUCKET: !Ref Photos}} #= circular-dependency
      Events: {Upload: {Type: S3, Properties: {Bucket: !Ref Photos, Events: a}}}
  Photos: {Type: AWS::S3::Bucket}
  Greeter:
    Type: AWS::Serverless::Function
    Properties:
      CODE
      Environment: {Variables: {STAGE: !Ref ServerlessRestApi.Stage}} #= circular-dependency
      Events: {Get: {Type: Api, Properties: {GET}}}
  Versioned:
    Type: AWS::Serverless::Function
    Properties:
      CODE
      AutoPublishAlias: live
      Environment: {Variables: {VERSION: !Ref VersionedVersion0123456abc}} #= circular-dependency
  Linked:
    Type: AWS::Serverless::Function
    Properties: {CODE, FunctionUrlConfig: {AuthType: NONE}, Environment: {Variables: {URL: !Ref LinkedUrl}}} #= circular-dependency
",
    );
}

#[test]
fn the_summary_counts_what_went_unchecked_and_filters_hold_without_schemas() {
    let scratch = Scratch::new();
    scratch.write_json("s.json", &thing()).write(
        "t.yaml",
        "Transform: AWS::Serverless-2016-10-31
Resources:
  A: {Type: AWS::Serverless::Function, Properties: {Runtime: a, Handler: b, InlineCode: c}}
  B: {Type: AWS::Serverless::Novelty}
  C: {Type: Custom::Seed}
  D: {Type: Own::Shop::Stall::MODULE}
  E: {Type: AWS::CDK::Metadata}",
    );
    let run = |flags: &str| scratch.run(&format!("validate t.yaml -s s.json {flags}"));
    run("").exits(0).says("2 resources went unchecked").says("cfnforge fetch --enhanced");
    run("--include Example::*").exits(1).says("4 errors, 0 warnings\n");
    run("--exclude Custom::Seed").exits(1).says("1 error,");
    run("--exclude AWS::CloudFormation::*").exits(0);
}
