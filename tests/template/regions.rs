//! Templates that must deploy in each of several regions.

use cfnforge::{Catalog, Input, Template, ValidateOptions, Validator};
use serde_json::json;

use crate::common::Scratch;
use crate::thing;

/// A bundle in which China lacks `Other`, and has a `Thing` without `Open` and with a lower maximum.
fn scratch() -> Scratch {
    let (scratch, mut older) = (Scratch::new(), thing());
    older["properties"].as_object_mut().unwrap().remove("Open");
    older["properties"]["Size"]["maximum"] = 10.into();
    scratch.write_json("b/resources/new.json", &thing()).write_json("b/resources/old.json", &older);
    scratch.write_json("b/resources/other.json", &json!({ "typeName": "Example::Test::Other", "properties": {} }));
    let all = json!({ "Example::Test::Thing": "new", "Example::Test::Other": "other" });
    scratch.write_json("b/providers/eu-west-1.json", &all).write_json("b/providers/us-east-1.json", &all);
    scratch.write_json("b/providers/cn-north-1.json", &json!({ "Example::Test::Thing": "old" }));
    scratch
}

fn messages(template: &str, flags: &str) -> Vec<String> {
    let scratch = scratch();
    let output = scratch.write("t.yaml", template).run(&format!("validate t.yaml -s b --format json {flags}")).json();
    let line = |finding: &serde_json::Value| {
        format!("{}: {}", finding["severity"].as_str().unwrap(), finding["message"].as_str().unwrap())
    };
    output["findings"].as_array().unwrap().iter().map(line).collect()
}

const EVERYWHERE: &str = "--region eu-west-1,us-east-1,cn-north-1";

#[test]
fn each_region_has_its_own_schemas_and_each_mistake_one_finding() {
    let template = "
Resources:
  A: {Type: Example::Test::Other}
  B: {Type: Example::Test::Thing, Properties: {Open: true, Size: 20, Names: a, Nothing: a}}
";
    assert_eq!(
        messages(template, EVERYWHERE),
        [
            "error: `Example::Test::Other` is not a known resource type in cn-north-1; it exists in eu-west-1 and \
             us-east-1, and may have been added to others since the schemas were published",
            "error: `Open` is not a property of `Example::Test::Thing` in cn-north-1",
            "error: `20` is above the maximum of 10 (in cn-north-1)",
            "error: expected a list, found `a`",
            "error: `Nothing` is not a property of `Example::Test::Thing` in any of the 3 regions",
        ]
    );
    assert_eq!(messages(template, "--region cn-north-1")[0], messages(template, EVERYWHERE)[0]);
    assert_eq!(messages(template, "").len(), 2);
}

#[test]
fn conditions_on_the_region_are_worked_out() {
    for test in [
        "!Not [!Equals [cn-north-1, !Ref AWS::Region]]",
        "!Equals [!Ref AWS::Partition, aws]",
        "!Not [!Equals [!Select [0, !Split ['-', !Ref AWS::Region]], cn]]",
        "!Equals [!Sub 'arn:${AWS::Partition}', !Join [':', [arn, aws]]]",
        "!Equals [!FindInMap [Has, !Ref AWS::Region, Other, {DefaultValue: true}], true]",
        "!And [!Equals [!Ref Given, a], !Equals [!Ref AWS::Partition, aws]]",
    ] {
        let template = format!(
            "
Parameters: {{Given: {{Type: String}}}}
Mappings: {{Has: {{cn-north-1: {{Other: false}}}}}}
Conditions: {{Outside: {test}}}
Resources:
  A: {{Type: Example::Test::Other, Condition: Outside}}
  B:
    Type: Example::Test::Thing
    Properties: {{Open: !If [Outside, true, !Ref AWS::NoValue], Size: !If [Outside, 20, 5]}}
"
        );
        assert_eq!(messages(&template, EVERYWHERE), [""; 0], "{test}");
        assert_eq!(
            messages(
                &template
                    .replace("Outside: !", "Inside: !Not [!Condition Outside], Outside: !")
                    .replace("Condition: Outside", "Condition: Inside"),
                EVERYWHERE
            )
            .len(),
            1
        );
    }
}

#[test]
fn what_a_region_lacks_in_the_template_itself() {
    let template = "
Parameters: {Given: {Type: String}}
Mappings: {Sizes: {eu-west-1: {Small: 1}, us-east-1: {Large: 2}}}
Conditions: {Europe: !Equals [!Ref AWS::Region, eu-west-1], Unset: !Equals [!Ref Given, '']}
Resources:
  A: {Type: Example::Test::Thing, Condition: Europe, Properties: {Size: !FindInMap [Sizes, !Ref AWS::Region, Small]}}
  B: {Type: Example::Test::Thing, DependsOn: A, Properties: {Size: !FindInMap [Sizes, !Ref AWS::Region, Small]}}
  C: {Type: Example::Test::Thing, Condition: Unset, Properties: {Size: !FindInMap [Sizes, !Ref AWS::Region, Large]}}
";
    assert_eq!(
        messages(template, "--region eu-west-1,cn-north-1"),
        [
            "error: `A` does not exist in cn-north-1, since `Europe` is false",
            "error: `cn-north-1` is not a key of this mapping (in cn-north-1)",
            "warning: `cn-north-1` is not a key of this mapping (when `Unset` is true) (in cn-north-1)",
            "warning: `Large` is not a key of this mapping under `eu-west-1` (when `Unset` is true) (in eu-west-1)",
        ]
    );
}

#[test]
fn the_library_takes_a_catalog_or_a_registry() {
    let scratch = scratch();
    scratch.write("b/resources/old.json", "{");
    let mut options = ValidateOptions::default();
    options.regions = vec!["cn-north-1".to_owned()];
    let template =
        Template::parse("t", "Resources: {A: {Type: Example::Test::Other}, B: {Type: Example::Test::Thing}}");
    let catalog = Catalog::open(&Input::new([scratch.path("b")])).unwrap();
    let found = Validator::from_catalog(&catalog, &options).unwrap().check(&template);
    assert_eq!(crate::codes(&found), ["unknown-type", "faulty-schema"]);

    let registry = cfnforge::load(&Input::new([self::scratch().path("b")])).unwrap().registry;
    assert_eq!(crate::codes(&Validator::new(&registry, &options).unwrap().check(&template)), ["unknown-type"]);
    options.regions = vec!["ap-south-1".to_owned()];
    assert!(Validator::new(&registry, &options).is_err());
}
