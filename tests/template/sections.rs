//! Sections and resource attributes.

use serde_json::json;

use crate::{assert_marked, codes, common, findings, registry, thing};

#[test]
fn sections() {
    assert_marked(
        &registry([thing()]),
        "
AWSTemplateFormatVersion: 2010-09-10 #= value-not-allowed
Description: !Sub a #= misplaced-function
Output: {} #= unknown-property
Globals: {} #= missing-transform
Parameters:
  Fine: {Type: 'List<AWS::EC2::Subnet::Id>', Default: 'a,b', NoEcho: 'true'}
  Untyped: {Default: a} #= missing-property
  Misspelt: {Type: Strng} #= value-not-allowed
  Unlisted: {Type: String, AllowedValues: [a], Default: b} #= invalid-default
  Unmatched: {Type: String, AllowedPattern: a|b, Default: ab} #= invalid-default
  Large: {Type: Number, MaxValue: 3, Default: 4} #= invalid-default
  It: {Type: String} #= duplicate-key
Mappings:
  Flat: {a: b} #= wrong-type
Rules:
  Fine: {Assertions: [{Assert: !Contains [[a], !Ref Large]}]}
  Empty: {} #= missing-property
Resources:
  It: {Type: Example::Test::Thing}
  not-a-name: {Type: Example::Test::Thing} #= pattern-mismatch
  Typeless: {} #= missing-property
  Stranger: {Type: Example::Test::Thingy} #= unknown-type
Outputs:
  List: {Value: [a]} #= wrong-type
  Ports: {Value: !Split [',', a]} #= wrong-type
  Bare: {Description: a} #= missing-property
",
    );
    let many: String = (0..501).map(|n| format!("  R{n}: {{Type: Example::Test::Thing}}\n")).collect();
    for (template, code) in
        [("", "wrong-type"), ("{}", "missing-property"), (&format!("Resources:\n{many}"), "wrong-count")]
    {
        assert_eq!(codes(&findings(&registry([thing()]), template)), [code]);
    }
}

#[test]
fn resource_attributes_and_discouraged_properties() {
    let named =
        |name: &str| common::schema(json!({ "typeName": name, "properties": { "Code": { "type": "object" } } }));
    let retired = common::schema(json!({ "typeName": "Example::Test::Old", "lifecycle": { "status": "sunset" } }));
    let schemas =
        [thing(), retired, named("AWS::EC2::Volume"), named("AWS::Lambda::Alias"), named("AWS::Lambda::Function")];
    assert_marked(
        &registry(schemas),
        "
Resources:
  Disk: {Type: AWS::EC2::Volume, DeletionPolicy: Snapshot, UpdateReplacePolicy: !Ref AWS::StackName}
  Packaged: {Type: AWS::Lambda::Function, Properties: {Code: ./src}}
  Old: {Type: Example::Test::Old, Properties: null} #= deprecated-type? wrong-type
  Alias:
    Type: AWS::Lambda::Alias
    UpdatePolicy:
      CodeDeployLambdaAliasUpdate: {ApplicationName: a} #= missing-property
      UseOnlineResharding: true #= unsupported-policy
  It:
    Type: Example::Test::Thing
    DeletionPolicy: Snapshot #= unsupported-policy
    UpdateReplacePolicy: RetainExceptOnCreate #= value-not-allowed
    UpdatePolicy: {} #= unsupported-policy
    Name: a #= unknown-property
    Properties:
      Arn: a #= read-only-property?
      Telex: a #= deprecated-property?
      Lid: {Colour: red, Serial: a}
      Lids: [{Colour: red, Serial: a}] #= read-only-property?
",
    );
}

#[test]
fn parameter_types_and_patterns() {
    let found = assert_marked(
        &registry([thing()]),
        "
Parameters:
  A: {Type: AWS::EC2::VPC::ID} #= value-not-allowed
  B: {Type: List<AWS::EC2::Subnet::Ids>} #= value-not-allowed?
  C: {Type: AWS::SSM::Parameter::Value<Strng>} #= value-not-allowed?
  D: {Type: AWS::SSM::Parameter::Vlaue<String>} #= value-not-allowed
  E: {Type: Aws::EC2::Image::Id} #= value-not-allowed
  F: {Type: List<AWS::EC2::VPC::Id} #= value-not-allowed
  G: {Type: String, AllowedPattern: '[a-', Default: a} #= unchecked-pattern?
  H: {Type: AWS::Future::Novelty::Arn} #= value-not-allowed?
  I: {Type: AWS::SSM::Parameter::Value<List<AWS::EC2::Subnet::Id>>}
  J: {Type: AWS::SSM::Parameter::Value<CommaDelimitedList>}
  K: {Type: AWS::EC2::KeyPair::KeyName}
Resources: {It: {Type: Example::Test::Thing}}
",
    );
    let endings = [
        "did you mean `AWS::EC2::VPC::Id`?",
        "did you mean `List<AWS::EC2::Subnet::Id>`?",
        "did you mean `AWS::SSM::Parameter::Value<String>`?",
        "did you mean `AWS::SSM::Parameter::Value<String>`?",
        "did you mean `AWS::EC2::Image::Id`?",
        "did you mean `List<AWS::EC2::VPC::Id>`?",
        "the pattern `[a-` cannot be compiled",
    ];
    for (finding, ending) in found.iter().zip(endings) {
        assert!(finding.message.ends_with(ending), "{finding}");
    }
}

#[test]
fn transforms() {
    let check = |transform: &str, metadata: &str| {
        let resources = format!("Resources: {{It: {{Type: Example::Test::Thing, Metadata: {metadata}}}}}");
        findings(&registry([thing()]), &format!("Transform: {transform}\n{resources}"))
    };
    for (transform, expected) in [
        ("[AWS::LanguageExtensions, Mine, {Name: AWS::Include, Parameters: {Location: !Ref AWS::Region}}]", &[][..]),
        ("{Name: Mine}", &[]),
        ("{Parameters: {}}", &["missing-property"]),
        ("[{Nmae: Mine}]", &["missing-property", "unknown-property?"]),
        ("[[Mine]]", &["wrong-type"]),
        ("[null]", &["wrong-type"]),
        ("{Name: [Mine]}", &["wrong-type"]),
        ("{Name: AWS::LanguageExtensions, Parameters: a}", &["wrong-type"]),
        ("[{Name: aws::languageextensions}]", &["unknown-transform"]),
        ("AWS::Serverless", &["unknown-transform"]),
        ("AWS:Serverless-2016-10-31", &["unknown-transform"]),
        ("AWS::SecretsManager-2020-07-32", &["unknown-transform"]),
        ("[S3Include, Acme::Include, LanguageExtensions]", &[]),
        ("[AWS::LanguageExtensions, AWS::Serverless-2016-10-31]", &[]),
        ("[AWS::Serverless-2016-10-31, AWS::LanguageExtensions]", &["misplaced-transform?"]),
        ("AWS::ServiceCatalog", &[]),
        ("AWS::Novelty", &["unknown-transform?"]),
    ] {
        assert_eq!(codes(&check(transform, "{}")), expected, "{transform}");
    }
    let found = check("AWS::Serverless-2016-10-13", "!Transform {Name: AWS::Inclde}");
    assert_eq!(codes(&found), ["unknown-transform"; 2]);
    assert!(found[0].message.ends_with("did you mean `AWS::Serverless-2016-10-31`?"), "{found:?}");
}

#[test]
fn descriptions_are_limited_in_bytes() {
    let check = |letters| {
        let template =
            format!("Description: {}\nResources: {{It: {{Type: Example::Test::Thing}}}}", "é".repeat(letters));
        findings(&registry([thing()]), &template)
    };
    assert_eq!(check(512), []);
    assert!(check(513)[0].message.ends_with("has 1,026 bytes, and the maximum is 1024"));
}

#[test]
fn names_of_custom_types() {
    let template = format!(
        "
Resources:
  A: {{Type: Custom::a_1@b-c}}
  Typed: {{Type: Custom::Lantern, Properties: {{ServiceToken: a, ServiceTimeout: 5, Wik: a}}}} #= unknown-property
  B: {{Type: Custom::Data::Seed}} #= unknown-type
  C: {{Type: Custom::Data.Seed}} #= unknown-type
  D: {{Type: 'Custom::'}} #= unknown-type
  E: {{Type: Custom::{}}} #= unknown-type
",
        "a".repeat(61)
    );
    let lantern = common::schema(json!({ "typeName": "Custom::Lantern", "properties": { "Wick": {} } }));
    assert_marked(&registry([lantern]), &template);
}

#[test]
fn a_misspelt_transform_excuses_nothing_and_counts_as_the_one_meant() {
    assert_marked(
        &registry([thing()]),
        "
Transform: AWS::LanguageExtension #= unknown-transform
Resources:
  It:
    Type: Example::Test::Thing
    Properties:
      Name: !ToJsonString [a]
      Size: 31 #= out-of-range
",
    );
}

#[test]
fn yaml_that_cloudformation_refuses_gets_a_warning() {
    assert_marked(
        &registry([thing()]),
        "
Mappings:
  Accounts:
    444455556666: {Label: live} #= wrong-type?
    '111122223333': {Label: trial}
    1a: {'64': a, true: b} #= wrong-type?
Resources:
  First: &box {Type: Example::Test::Thing, Properties: {Names: &names [a], Name: &name !Ref AWS::Region}}
  Second: *box #= yaml-alias?
  Third:
    Type: Example::Test::Thing
    Properties:
      Names: *names #= yaml-alias?
      Name: *name #= yaml-alias?
      Size: &size 3
      Lid: {Colour: red, Hinges: *size} #= yaml-alias?
",
    );
    let json = r#"{"Mappings": {"M": {"1": {"true": "a"}}}, "Resources": {"It": {"Type": "Example::Test::Thing"}}}"#;
    assert_marked(&registry([thing()]), json);
    let packaged = "Transform: AWS::Serverless-2016-10-31\nResources: {A: &box {Type: Example::Test::Thing}, B: *box}";
    assert_marked(&registry([thing()]), packaged);
}

#[test]
fn a_wrong_default_is_not_shown_if_it_is_secret() {
    let template = "
Parameters:
  Password: {Type: String, NoEcho: true, AllowedValues: [hunter3], Default: hunter2} #= invalid-default
Resources: {It: {Type: Example::Test::Thing}}";
    let found = assert_marked(&registry([thing()]), template);
    assert_eq!(found[0].message, "the default of `Password` is not among `AllowedValues`");
}

#[test]
fn a_type_without_a_create_handler_gets_a_warning() {
    let handler = json!({ "permissions": [] });
    let with = |name: &str, handlers| common::schema(json!({ "typeName": name, "handlers": handlers }));
    let mut older = common::schema(json!({ "typeName": "Example::Test::Older" }));
    older.as_object_mut().unwrap().remove("handlers");
    let schemas = [
        with("Example::Test::Report", json!({ "read": handler, "list": handler })),
        with("Example::Test::Unread", json!({ "create": handler, "delete": handler })),
        older,
    ];
    let found = assert_marked(
        &registry(schemas),
        "Resources:
  Report: {Type: Example::Test::Report} #= uncreatable-type?
  Unread: {Type: Example::Test::Unread}
  Older: {Type: Example::Test::Older}",
    );
    assert_eq!(found[0].message, "`Example::Test::Report` has no create handler, so no stack can create it");
}
