//! Templates are compared by what they evaluate to.

use crate::{ONE_BOX, assert_verdict, plan, plan_edit, plan_values, verdicts};

#[test]
fn another_spelling_of_a_value_is_no_change() {
    assert_verdict(
        "",
        &[
            ("Name: a, Size: 5, Open: true", "Open: 'true', Size: '5', Name: a"),
            ("Size: 5, Open: 'True'", "Size: '5.0', Open: true"),
            ("Name: 5", "Name: '5'"),
            ("", "Name: NONE"),
            ("Steps: [a, b]", "Steps: [a, NONE, b]"),
            ("Labels: [a, b]", "Labels: [b, a]"),
            ("Disks: [{Kind: a}, {Kind: b, Label: 1}]", "Disks: [{Label: '1', Kind: b}, {Kind: a}]"),
            ("Policy: {A: 1, B: [x]}", r#"Policy: '{ "B": ["x"], "A": 1 }'"#),
            ("Policy: {A: !Ref First}", "Policy: {'Fn::ToJsonString': {A: !Ref First}}"),
        ],
    );
}

#[test]
fn texts_that_only_look_alike_differ() {
    assert_verdict(
        "update",
        &[
            ("Note: '16.1'", "Note: '16.10'"),
            ("Note: '007'", "Note: '7'"),
            ("Note: 'True'", "Note: 'true'"),
            ("Note: ''", ""),
            ("Steps: []", ""),
            ("Steps: [a, b]", "Steps: [b, a]"),
            ("Labels: [a, a, b]", "Labels: [a, b, b]"),
            ("Disks: [{Kind: a, Steps: [x, z]}]", "Disks: [{Kind: a, Steps: [z, x]}]"),
            (r#"Note: '{"A":1}'"#, r#"Note: '{ "A": 1 }'"#),
            ("Policy: {A: 1}", r#"Policy: '{"A": 2}'"#),
        ],
    );
}

#[test]
fn functions_with_the_same_result_are_no_change() {
    assert_verdict(
        "",
        &[
            ("Name: test-a", "Name: !Sub '${Stage}-a'"),
            (
                "Name: !Sub '${Env}-${First.Arn}-${First}'",
                "Name: !Join ['-', [!Ref Env, !GetAtt First.Arn, !Ref First]]",
            ),
            ("Name: !Ref Env", "Name: !Sub ['${Own}', {Own: !Join ['', ['', !Ref Env]]}]"),
            ("Name: '${Env}'", "Name: !Sub '${!Env}'"),
            ("Name: a-b", "Name: !Join ['-', [a, NONE, b]]"),
            ("Name: b", "Name: !Select [1, !Ref Zones]"),
            ("Steps: [a, b]", "Steps: !Ref Zones"),
            ("Name: !Ref First", "Name: !Select [1, [!Ref Env, !Ref First]]"),
            ("Name: a_b", "Name: !Join [_, !Split ['-', a-b]]"),
            ("Name: aGk=", "Name: !Base64 hi"),
            ("Name: 10.0.1.0/24", "Name: !Select [1, !Cidr [10.0.0.0/16, 4, 8]]"),
            ("Name: '2001:db8:0:1::/64'", "Name: !Select [1, !Cidr ['2001:db8::/56', 2, 64]]"),
            ("Size: 2", "Size: {'Fn::Length': !Ref Zones}"),
            (r#"Name: '{"B":1,"A":"test"}'"#, "Name: {'Fn::ToJsonString': {B: 1, A: !Ref Stage}}"),
            ("Name: a", "Name: !FindInMap [Names, !Ref Stage, One]"),
            ("Name: z", "Name: !FindInMap [Names, !Ref Stage, Other, {DefaultValue: z}]"),
            ("Name: a", "Name: !If [IsTest, a, b]"),
            ("", "Name: !If [IsTest, NONE, b]"),
            ("Steps: !GetAZs ''", "Steps: {'Fn::GetAZs': !Ref 'AWS::Region'}"),
            ("Zone: named", "Zone: !Ref Named"),
        ],
    );
}

#[test]
fn the_region_settles_pseudo_parameters() {
    let [old, new] =
        ["Name: cn-north-1 aws-cn amazonaws.com.cn", "Name: !Sub '${AWS::Region} ${AWS::Partition} ${AWS::URLSuffix}'"]
            .map(|properties| ONE_BOX.replace("@@", properties));
    for (region, expected) in [(Some("cn-north-1"), ""), (Some("eu-west-1"), "It replace"), (None, "It replace?")] {
        let mut options = cfnforge::PlanOptions::default();
        options.region = region.map(str::to_owned);
        assert_eq!(verdicts(&crate::try_plan(&old, &new, &options).unwrap()), expected);
    }
}

const LOOP: &str = "
Transform: AWS::LanguageExtensions
Parameters: {Names: {Type: CommaDelimitedList}}
Resources:
  Fn::ForEach::Boxes: [Name, !Ref Names, {'Box${Name}': {BOX, Properties: {Name: !Sub '${Name}@@'}}}]
";

#[test]
fn a_loop_runs_over_the_values_of_each_side() {
    assert_eq!(verdicts(&plan_values(LOOP, "Names: A,B", "Names: C, B")), "BoxA remove, BoxC add");
    let looped = LOOP.replace("List}", "List, Default: 'A,B'}").replace("@@", "");
    let unrolled = "Resources: {BoxB: {BOX, Properties: {Name: B}}, BoxA: {BOX, Properties: {Name: A}}}";
    assert_eq!(verdicts(&plan(&looped, unrolled)), "");
    assert_eq!(verdicts(&plan_edit(LOOP, "", "")), "");
    let secret = LOOP.replace("List}", "List, NoEcho: true}");
    assert_eq!(verdicts(&plan_values(&secret, "Names: A,B", "Names: A,B")), "");
    assert_eq!(verdicts(&plan_values(&secret, "Names: A,B", "Names: A")), "Box⁇ remove?");
    assert_eq!(verdicts(&plan_edit(LOOP, "", "-2")), "Box⁇Names replace?");
    assert_eq!(verdicts(&plan(unrolled, LOOP)), "BoxA remove?, BoxB remove?, Box⁇Names add?");
}

#[test]
fn attributes_update_a_resource_and_its_wiring_does_not() {
    let template = "Conditions: {Always: !Equals [a, a]}\nResources: {First: {BOX}, Second: {BOX}, It: {BOX, @@}}";
    for attribute in ["Metadata: {A: 1}", "DeletionPolicy: Retain", "UpdateReplacePolicy: Retain"] {
        assert_eq!(verdicts(&plan_edit(template, "", attribute)), "It update");
    }
    for (attribute, path) in [("DependsOn: First", "/It/DependsOn"), ("Condition: Always", "/It/Condition")] {
        let changes = plan_edit(template, "", attribute);
        assert_eq!((verdicts(&changes), &*changes.sections[0].changes[0].path), (String::new(), path));
    }
    assert!(plan_edit(template, "DependsOn: [First, Second]", "DependsOn: [Second, First]").is_empty());
    assert!(plan_edit(template, "DependsOn: [First]", "DependsOn: First, Properties: {}, Metadata: {}").is_empty());
}

#[test]
fn outputs_parameters_and_sections_have_keys_of_their_own() {
    let template = "
Description: version @@
Parameters: {Unused: {Type: String, Default: '@@'}}
Mappings: {Sizes: {a: {b: @@}}}
Resources: {It: {BOX}}
Outputs: {Where: {Value: !Sub '${It}/@@'}, Same: {Value: !Ref It}}";
    let changes = plan_edit(template, "1", "2");
    let names =
        |entries: &[cfnforge::EntryChange]| Vec::from_iter(entries.iter().map(|entry| entry.name.clone())).join(" ");
    assert_eq!(
        [&changes.outputs, &changes.parameters, &changes.sections].map(|entries| names(entries)),
        ["Where", "Unused", "Description Mappings"]
    );
    assert!(
        changes.resources.is_empty()
            && changes.fails(cfnforge::Gate::Change)
            && !changes.fails(cfnforge::Gate::Replacement)
    );
}
