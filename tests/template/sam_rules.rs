//! What SAM's transform demands beyond its schemas. The rules need no schema of SAM's, so most tests give none.

use serde_json::json;

use crate::{assert_marked, registry, thing};

/// In the template, `FUNCTION` stands for a function's type and `CODE` for what every function needs.
#[track_caller]
fn assert_rules(template: &str) {
    let template = template.replace("FUNCTION", "Type: AWS::Serverless::Function");
    let template = template.replace("CODE", "Runtime: a, Handler: b, InlineCode: c");
    assert_marked(&registry([thing()]), &format!("Transform: AWS::Serverless-2016-10-31{template}"));
}

#[test]
fn required_and_dependent_properties() {
    assert_rules(
        "
Parameters: {Packaging: {Type: String}}
Resources:
  Zip: {FUNCTION, Properties: {CODE}}
  Image: {FUNCTION, Properties: {PackageType: Image, ImageUri: a, Layers: []}}
  Built: {FUNCTION, Properties: {PackageType: Image}, Metadata: {Dockerfile: a}}
  Either: {FUNCTION, Properties: {PackageType: !Ref Packaging}}
  Paused: {FUNCTION, Properties: {CODE, DeploymentPreference: {Enabled: false}}}
  Empty: {FUNCTION, Properties: {CODE, DeadLetterQueue: {}, FunctionUrlConfig: {}}}
  Queued: {FUNCTION, Properties: {CODE, DeadLetterQueue: {Type: SQS}}} #= missing-property
  NoRuntime: {FUNCTION, Properties: {Runtime: , Handler: a, CodeUri: b}} #= missing-property
  NoCode: {FUNCTION, Properties: {Runtime: a, Handler: a}} #= missing-property?
  Mixed: {FUNCTION, Properties: {PackageType: Image, ImageUri: a, Handler: b}} #= conflicting-properties
  Shifted: {FUNCTION, Properties: {CODE, DeploymentPreference: {Type: a}}} #= missing-property
  Flow: {Type: AWS::Serverless::StateMachine} #= missing-property
  Open: {Type: AWS::Serverless::Api, Properties: {StageName: a, Cors: a}}
  Filed: {Type: AWS::Serverless::Api, Properties: {StageName: a, Cors: a, DefinitionUri: b}} #= conflicting-properties
  Locked:
    Type: AWS::Serverless::Api
    Properties: {StageName: a, Auth: {DefaultAuthorizer: Gate, Authorizers: {Gates: {}}}} #= value-not-allowed
  Table: {Type: AWS::Serverless::SimpleTable, Properties: {PrimaryKey: {Name: a, Type: S}}} #= value-not-allowed
  Linked: {Type: Example::Test::Thing, Connectors: {Reads: {Properties: {Destination: {Id: Zip}}}}} #= missing-property
",
    );
}

#[test]
fn events_have_a_known_type_and_its_properties() {
    assert_rules(
        "
Parameters: {Outside: {Type: String}}
Resources:
  Bucket: {Type: Example::Test::Thing}
  Http: {Type: AWS::Serverless::HttpApi}
  Worker:
    FUNCTION
    Properties:
      Runtime: a
      Handler: b
      InlineCode: c
      Events:
        Default: {Type: HttpApi}
        Named: {Type: HttpApi, Properties: {ApiId: Http}}
        Logs: {Type: CloudWatchLogs, Properties: {LogGroupName: a, FilterPattern: ''}}
        Upload: {Type: S3, Properties: {Bucket: !Ref Bucket, Events: a}}
        A: {Type: Sqs, Properties: {Queue: a}} #= value-not-allowed
        B: {Type: SQS} #= missing-property
        C: {Type: SQS, Properties: {Qeue: a}} #= unknown-property
        D: {Type: Kinesis, Properties: {Stream: a}} #= missing-property
        E: {Type: HttpApi, Properties: {Path: /}} #= missing-property
        F: {Type: S3, Properties: {Bucket: !Ref Outside, Events: a}} #= value-not-allowed
        G: {Type: Api, Properties: {Path: /, Method: get, RestApiId: !Ref Http}} #= value-not-allowed
        H: #= wrong-type
  Flow:
    Type: AWS::Serverless::StateMachine
    Properties: {DefinitionUri: a, Events: {A: {Type: SQS, Properties: {Queue: a}}}} #= value-not-allowed
",
    );
}

#[test]
fn policy_templates_are_known_and_get_their_parameters() {
    assert_rules(
        "
Conditions: {Far: !Equals [!Ref AWS::Region, a]}
Resources:
  Single: {FUNCTION, Properties: {CODE, Policies: {S3ReadPolcy: {BucketName: a}}}} #= unknown-property
  Flow:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: a
      Policies:
        - AmazonS3ReadOnlyAccess
        - !Sub arn:${AWS::Partition}:iam::aws:policy/a
        - {Version: '2012-10-17', Statement: []}
        - VPCAccessPolicy: {}
        - !If [Far, {SQSPollerPolicy: {QueueName: a}}, !Ref AWS::NoValue]
        - !If [Far, {SQSPolerPolicy: {QueueName: a}}, !Ref AWS::NoValue] #= unknown-property
        - !If [Far, {VPCAccessPolicy: {}}, Managed] #= wrong-type
        - {SQSPollerPolicy: , QueueName: a} #= conflicting-properties
        - SQSPollerPolicy: {Queue: a} #= missing-property
        - SQSPollerPolicy: {QueueName: a, Note: b} #= unknown-property?
        - VPCAccessPolicy: #= wrong-type
        - {Effect: Allow, Action: a} #= missing-property
",
    );
}

#[test]
fn a_generated_name_is_not_free_for_the_template() {
    assert_rules(
        "
Resources:
  Worker: {FUNCTION, Properties: {CODE, Events: {Jobs: {Type: SQS, Properties: {Queue: a}}}}}
  WorkerRole: {Type: Example::Test::Thing} #= duplicate-key
  WorkerJobs: {Type: Example::Test::Thing} #= duplicate-key
  WorkerJobsPermission: {Type: Example::Test::Thing}
  WorkerUrl: {Type: Example::Test::Thing}
  Own: {FUNCTION, Properties: {CODE, Role: !GetAtt OwnRole.Arn}}
  OwnRole: {Type: Example::Test::Thing}
",
    );
}

#[test]
fn the_names_that_an_api_generates_are_not_free_either() {
    assert_rules(
        "
Resources:
  Worker: {FUNCTION, Properties: {CODE, Events: {A: {Type: Api, Properties: {Path: /, Method: get}}, B: {Type: HttpApi}}}}
  Rest:
    Type: AWS::Serverless::Api
    Properties:
      StageName: live
      Domain: {DomainName: a.example.com, CertificateArn: a}
      Auth:
        Authorizers:
          Own: {FunctionArn: a}
          Pool: {UserPoolArn: a}
          Quiet: {FunctionArn: a, DisableFunctionDefaultPermissions: true}
  Paths:
    Type: AWS::Serverless::Api
    Properties: {StageName: live, Domain: {DomainName: b.example.com, CertificateArn: a, BasePath: [/v1/shop]}}
  Http:
    Type: AWS::Serverless::HttpApi
    Properties:
      Domain: {DomainName: c.example.com, CertificateArn: a, BasePath: /v-2}
      Auth:
        Authorizers:
          Own: {FunctionArn: a, AuthorizerPayloadFormatVersion: '2.0', EnableFunctionDefaultPermissions: true}
          Quiet: {FunctionArn: a, AuthorizerPayloadFormatVersion: '2.0', EnableFunctionDefaultPermissions: false}
  Chat:
    Type: AWS::Serverless::WebSocketApi
    Properties:
      RouteSelectionExpression: a
      Routes: {$connect: {FunctionArn: a}, sendText: {FunctionArn: a}}
      Auth: {AuthType: CUSTOM, AuthArn: a}
  ServerlessRestApiProdStage: {Type: Example::Test::Thing} #= duplicate-key
  ServerlessHttpApiApiGatewayDefaultStage: {Type: Example::Test::Thing} #= duplicate-key
  RestBasePathMapping: {Type: Example::Test::Thing} #= duplicate-key
  RestOwnAuthorizerPermission: {Type: Example::Test::Thing} #= duplicate-key
  RestPoolAuthorizerPermission: {Type: Example::Test::Thing}
  RestQuietAuthorizerPermission: {Type: Example::Test::Thing}
  Pathsv1shopBasePathMapping: {Type: Example::Test::Thing} #= duplicate-key
  PathsBasePathMapping: {Type: Example::Test::Thing}
  Httpv2ApiMapping: {Type: Example::Test::Thing} #= duplicate-key
  HttpApiMapping: {Type: Example::Test::Thing}
  HttpOwnAuthorizerPermission: {Type: Example::Test::Thing} #= duplicate-key
  HttpQuietAuthorizerPermission: {Type: Example::Test::Thing}
  ChatConnectRoute: {Type: Example::Test::Thing} #= duplicate-key
  ChatSendtextIntegration: {Type: Example::Test::Thing} #= duplicate-key
  ChatSendTextIntegration: {Type: Example::Test::Thing}
  ChatDefaultRoute: {Type: Example::Test::Thing}
  ChatAuthorizerPermission: {Type: Example::Test::Thing} #= duplicate-key
",
    );
}

#[test]
fn what_the_transform_passes_over_is_no_error() {
    let list = json!({ "properties": { "CustomStatements": { "type": "array" } } });
    let api = json!({
        "typeName": "AWS::Serverless::Api",
        "properties": { "StageName": {}, "Auth": { "properties": { "ResourcePolicy": list } } },
    });
    assert_marked(
        &registry([api, thing()]),
        "
Transform: AWS::Serverless-2016-10-31
Resources:
  One: {Type: AWS::Serverless::Api, Properties: {StageName: a, Auth: {ResourcePolicy: {CustomStatements: {A: b}}}}}
  Unset: {Type: AWS::Serverless::Api, Properties: {StageName: a, Auth: {ResourcePolicy: }}} #= wrong-type?
  Noted: {Type: AWS::Serverless::Api, Notes: a, Properties: {StageName: a}} #= unknown-property?
  Slip: {Type: AWS::Serverless::Api, Propertes: {StageName: a}} #= unknown-property
  Plain: {Type: Example::Test::Thing, Notes: a} #= unknown-property
",
    );
}

#[test]
fn a_type_without_attributes_has_those_of_what_it_becomes() {
    let own = json!({ "typeName": "AWS::Serverless::WebSocketApi", "properties": { "Routes": {}, "RouteSelectionExpression": {} } });
    let made = json!({
        "typeName": "AWS::ApiGatewayV2::Api",
        "properties": { "ApiEndpoint": { "type": "string" } },
        "readOnlyProperties": ["/properties/ApiEndpoint"],
    });
    assert_marked(
        &registry([own, made]),
        "
Transform: AWS::Serverless-2016-10-31
Resources:
  Chat: {Type: AWS::Serverless::WebSocketApi, Properties: {RouteSelectionExpression: a, Routes: {a: {FunctionArn: b}}}}
Outputs:
  A: {Value: !GetAtt Chat.ApiEndpoint}
  B: {Value: !GetAtt Chat.Endpoint} #= unknown-attribute
",
    );
}
