//! Functions: their arguments, results, places and the names that they use.

use serde_json::json;

use crate::{assert_marked, common, registry, thing};

#[test]
fn names_must_exist() {
    let found = assert_marked(
        &registry([thing()]),
        "
Parameters:
  Street: {Type: String}
  Streets: {Type: CommaDelimitedList}
Mappings:
  Sizes: {small: {Slots: 1, Names: [a]}}
Resources:
  First: {Type: Example::Test::Thing}
  Second:
    Type: Example::Test::Thing
    Condition: Never #= unknown-condition
    DependsOn: [First, Third] #= unknown-reference
    Metadata:
      Good: [!Ref First, !GetAtt First.Arn, !GetAtt [First, Arn], !Sub '${First.Arn} ${!Literal} ${AWS::Region}']
      Own: !Sub ['${Own} ${Street}', {Own: a}]
      A: !Ref Stret #= unknown-reference
      B: !GetAtt Street.Arn #= unknown-reference
      C: !GetAtt First.Name #= unknown-attribute
      D: !Sub '${Nothing} ${First.ARN}' #= unknown-attribute unknown-reference
      E: !Sub '${Streets}' #= wrong-type
      F: !If [Never, a, b] #= unknown-condition
      G: !FindInMap [Size, small, Slots] #= unknown-mapping
      H: !FindInMap [Sizes, large, Slots] #= unknown-mapping
      I: !FindInMap [Sizes, !Ref Street, Slot] #= unknown-mapping
    Properties:
      Name: !GetAtt First.Ports #= wrong-type
      Names: !FindInMap [Sizes, !Ref Street, Slots] #= wrong-type
      Size: !Select [0, !Ref Streets]
      Lid: {Colour: !Ref Street, Hinges: many} #= wrong-type
",
    );
    assert!(found.iter().any(|finding| finding.message.ends_with("did you mean `Street`?")));
}

#[test]
fn arguments_and_places() {
    assert_marked(
        &registry([thing()]),
        "
Mappings: {M: {a: {b: c}}}
Conditions:
  Good: !Or [!Equals [!Ref AWS::Region, a], !Not [!Equals [a, b]]]
  Lonely: !And [!Condition Good] #= invalid-arguments
  Late: !Equals [!Ref First, a] #= misplaced-function
  Imported: !Equals [!ImportValue a, a] #= misplaced-function
  NoTest: !Ref AWS::Region #= wrong-type
  Round: !Not [!Condition Round] #= circular-dependency
Resources:
  First:
    Type: Example::Test::Thing
  Second:
    Type: Example::Test::Thing
    DependsOn: !Ref First #= misplaced-function
    Metadata:
      Zone: !Select
        - 0
        - !GetAZs
      Output: {'Fn::GetStackOutput': {StackName: a, OutputName: b}}
      Policy: {Condition: {Bool: {a: b}}}
      A: !Join [a, b] #= invalid-arguments
      B: !Join [a, [[b]]] #= invalid-arguments
      C: !Select [2, [a, b]] #= invalid-arguments
      D: !Select [0, !Sub a] #= invalid-arguments
      E: !If [!Ref AWS::Region, a, b] #= invalid-arguments
      F: !If [Good, a] #= invalid-arguments
      G: !GetAtt First #= invalid-arguments
      H: !Cidr [10.0.0.0/16, 300, 8] #= invalid-arguments
      I: {'Fn::GetStackOutput': {StackName: a}} #= invalid-arguments
      J: !Subst a #= unknown-function
      K: !Equals [a, b] #= misplaced-function
      L: !ImportValue {Ref: First} #= misplaced-function
      M: !Length [a] #= missing-transform
      N: !FindInMap [M, !Select [0, !Split ['-', !Ref AWS::Region]], b]
      O: !FindInMap [M, x, b, {DefaultValue: d}]
      P: !ImportValue {'Fn::Join': ['-', [!ImportValue a, b]]} #= misplaced-function
      Q: !ImportValue {'Fn::FindInMap': [M, a, !Select [0, !GetAZs '']]} #= misplaced-function
Outputs:
  Out:
    Value: !Ref First
    Export: {Name: !Sub '${First}'} #= misplaced-function
  Again:
    Value: !ImportValue a
    Export: {Name: !ImportValue b} #= misplaced-function
",
    );
}

#[test]
fn resources_cannot_depend_on_each_other() {
    let found = assert_marked(
        &registry([thing()]),
        "
Conditions: {A: !Equals [a, b], NotA: !Not [!Condition A]}
Resources:
  One: {Type: Example::Test::Thing, DependsOn: Two}
  Two: {Type: Example::Test::Thing, Properties: {Name: !GetAtt One.Arn}} #= circular-dependency
  Three: {Type: Example::Test::Thing, Properties: {Name: !If [A, !Ref Four, a]}}
  Four: {Type: Example::Test::Thing, Properties: {Name: !If [A, a, !Ref Three], Size: !If [NotA, !Ref Three, 1]}}
  Both: {Type: Example::Test::Thing, Properties: {Name: !If [A, !Ref Fixed, !Sub '${Fixed.Arn}']}}
  Fixed: {Type: Example::Test::Thing, DependsOn: Both} #= circular-dependency
  Left: {Type: Example::Test::Thing, Properties: {Name: !If [A, !Ref Middle, !Ref Right]}}
  Middle: {Type: Example::Test::Thing, Properties: {Name: !If [A, a, !Ref Right]}}
  Right: {Type: Example::Test::Thing, DependsOn: Left} #= circular-dependency
  Guarded: {Type: Example::Test::Thing, Condition: A, Properties: {Name: !If [A, a, !Ref Guarded]}}
  Scripted: {Type: Example::Test::Thing, Metadata: {Run: !Ref Scripted}} #= circular-dependency
",
    );
    assert_eq!(found[1].message, "`Fixed` depends on itself through `Both`");
    assert_eq!(found[2].message, "`Right` depends on itself through `Left` (when `A` is false)");
}

#[test]
fn loops_are_expanded() {
    let found = assert_marked(
        &registry([thing()]),
        "
Transform: AWS::LanguageExtensions
Parameters: {Later: {Type: CommaDelimitedList}}
Resources:
  Fn::ForEach::Known:
    - Colour
    - [red, b-lue]
    - Box&{Colour}:
        Type: Example::Test::Thing
        Properties: {Lid: {Colour: !Ref Colour}} #= value-not-allowed
  Fn::ForEach::Unknown:
    - Id
    - !Ref Later
    - Crate${Id}:
        Type: Example::Test::Thing
        Properties: {Lid: {Colour: !Ref Id}, Size: 31} #= out-of-range
  Fn::ForEach::Malformed: [Id] #= invalid-arguments
Outputs:
  Crate: {Value: !Ref CrateOne}
  Fn::ForEach::Arns:
    - Colour
    - [red, blue, green]
    - Arn${Colour}:
        Value: !GetAtt [!Sub 'Box${Colour}', Arn] #= unknown-reference
",
    );
    assert_eq!(found[0].pointer, "/Resources/Fn::ForEach::Known/2/Box&{Colour}/Properties/Lid/Colour");
}

#[test]
fn transforms_modules_and_custom_resources_cause_no_false_error() {
    let custom = common::schema(json!({
        "typeName": "AWS::CloudFormation::CustomResource",
        "properties": { "ServiceToken": { "type": "string" } },
        "required": ["ServiceToken"],
    }));
    let width = json!({ "properties": { "Type": { "const": "Number" } } });
    let module = json!({ "typeName": "Example::Shop::Stall::MODULE", "properties": { "Parameters": { "properties": { "Pitch": {}, "Width": width } } } });
    let registry = registry([thing(), custom, module]);
    assert_marked(
        &registry,
        "
Transform: [AWS::Serverless-2016-10-31]
Globals: {Function: {Runtime: a, Handler: b, CodeUri: c, AutoPublishAlias: live}}
Resources:
  Worker: {Type: AWS::Serverless::Function, Properties: {Anything: !Ref Nothing}} #= unknown-reference
  Served: {Type: AWS::Serverless::Function, Properties: {Events: {Get: {Type: Api, Properties: {Path: /, Method: get}}}}}
  Own: {Type: Custom::Own, Properties: {ServiceToken: a, Free: [1]}}
  Tokenless: {Type: Custom::Own} #= missing-property
  Stall: {Type: Example::Shop::Stall::MODULE, Properties: {Pitch: a, Pich: b}} #= unknown-property
  Wide: {Type: Example::Shop::Stall::MODULE, Properties: {Pitch: [a], Width: very}} #= wrong-type
  Unseen: {Type: Example::Shop::Unseen::MODULE, Properties: {Any: a}}
  Source:
    Type: Example::Test::Thing
    Connectors: {Reads: {Properties: {Destination: {Id: Own}, Permissions: [Read]}}}
  Later: {Type: Example::Test::Thing, DependsOn: SourceReadsPolicy, Properties: {Name: !Ref SourceReadsPolicy}}
  Lost: {Type: Example::Test::Thing, DependsOn: LaterReadsPolicy} #= unknown-reference
  It:
    Type: Example::Test::Thing
    Metadata: {A: [!GetAtt WorkerRole.Arn, !Ref Worker.Alias, !Ref ServerlessRestApi, !Ref StallTill]}
    Properties:
      Names: !GetAtt Own.Anything
      Size: !Transform {Name: Count}
      Lid:
        Fn::Transform: {Name: AWS::Include, Parameters: {Location: s3://a/b}}
        Hinges: many #= wrong-type
",
    );
    assert_marked(
        &registry,
        "
Transform: Copies
Resources:
  It:
    Type: Example::Test::Thing
    Count: 3 #= unknown-property?
",
    );
    assert_marked(
        &registry,
        "
Resources:
  Fn::Transform: {Name: AWS::Include, Parameters: {Location: s3://a/b}}
  Worker: {Type: AWS::Serverless::Function, DependsOn: Included} #= missing-transform
",
    );
}

#[test]
fn text_is_searched_for_dynamic_references_and_forgotten_variables() {
    let found = assert_marked(
        &registry([thing()]),
        "
Transform: AWS::ServiceCatalog
Parameters: {Stage: {Type: String}}
Resources:
  First: {Type: Example::Test::Thing, Properties: {Size: '[[servicecatalog:provisionedproduct:Shop:Size]]'}}
  It:
    Type: Example::Test::Thing
    Metadata: {Note: '${Stage} {{resolve:nothing:a}}'}
    Properties:
      Lid: {Colour: '${Stage}'} #= value-not-allowed
      Policy:
        Good:
          - '{{resolve:ssm:/a/b:3}} and {{resolve:ssm-secure:arn:aws:ssm:eu-west-1:111122223333:parameter/a}}'
          - '{{resolve:secretsmanager:arn:aws:secretsmanager:eu-west-1:111122223333:secret:a:SecretString:key}}'
          - '{{resolve:secretsmanager:a::key::v}}'
          - !Sub '{{resolve:secretsmanager:${Stage}}} {{resolve:${Stage}:a}}'
          - !Join ['', ['{{resolve:ssm:', !Ref Stage, '}}']]
          - '${HOME} ${aws:username} ${!Stage}'
          - 'Name: !Sub ${Stage}'
          - !Split ['${Stage}', !Ref Stage]
        A: '{{resolve:secretmanager:a}}' #= invalid-dynamic-reference
        B: !Sub '{{resolve:SSM:${Stage}}}' #= invalid-dynamic-reference
        C: '{{resolve:ssm:a:latest}}' #= invalid-dynamic-reference
        D: '{{resolve:secretsmanager:a:password}}' #= invalid-dynamic-reference
        E: '{{resolve:ssm}}' #= invalid-dynamic-reference
        F: !Join ['', ['${AWS::Region}']] #= missing-sub?
        H: !Split [',', '${Stage}'] #= missing-sub?
        G: !Sub ['${Own}', {Own: '${First.Arn}'}] #= missing-sub?
  Substituted: {Type: Example::Test::Thing, Properties: {Name: '${Stage}', Policy: {Variables: {Stage: a}}}}
Outputs:
  Out: {Value: 'at ${Stage}', Description: '${Stage}'} #= missing-sub?
",
    );
    assert!(found[0].message.ends_with("`Fn::Sub` would fill it in"), "{}", found[0]);
}

#[test]
fn attributes_that_schemas_omit_or_only_pretend_to_have() {
    let named = |name: &str| {
        let properties = json!({ "Id": {}, "DisplayName": { "type": "string" }, "Tags": { "type": "array" } });
        let id = ["/properties/Id"];
        json!({ "typeName": name, "description": "Old.", "properties": properties, "readOnlyProperties": id, "primaryIdentifier": id })
    };
    assert_marked(
        &registry(["AWS::SNS::Topic", "AWS::SageMaker::Endpoint"].map(named)),
        "
Resources: {News: {Type: AWS::SNS::Topic}, Model: {Type: AWS::SageMaker::Endpoint}}
Outputs:
  A: {Value: !GetAtt News.DisplayName}
  B: {Value: !GetAtt News.Tags} #= wrong-type
  C: {Value: !GetAtt News.Nothing} #= unknown-attribute
  D: {Value: !GetAtt Model.EndpointName}
  E: {Value: !GetAtt Model.DisplayName} #= unknown-attribute
  F: {Value: !GetAtt Model.Id} #= unknown-attribute?
",
    );
}
