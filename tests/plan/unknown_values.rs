//! A value that is unknown gives "maybe" where it leaves the answer open, and nowhere else.

use crate::{ONE_BOX, assert_verdict, plan, plan_edit, plan_values, verdicts};

#[test]
fn what_is_equal_in_every_case_is_no_change() {
    assert_verdict(
        "",
        &[
            ("Name: !If [IsLive, a, b]", "Name: !If [NotLive, b, a]"),
            ("Name: !If [IsLow, a, b]", "Name: !If [IsHigh, b, a]"),
            ("Name: !If [IsLive, !If [IsDev, c, a], b]", "Name: !If [IsLive, a, b]"),
            ("Name: !If [IsLive, !Ref Env, b]", "Name: !If [IsLive, live, b]"),
            ("Name: s", "Name: !FindInMap [Names, !Ref Env, Same, {DefaultValue: s}]"),
            ("Lid: !If [IsLive, {Hinge: a}, {Hinge: b}]", "Lid: {Hinge: !If [IsLive, a, b]}"),
            ("Steps: [a, !If [IsLive, b, NONE]]", "Steps: !If [IsLive, [a, b], [a]]"),
            (
                "Steps: [!If [IsLow, a, NONE], !If [IsLow, NONE, b]]",
                "Steps: [!If [IsLow, NONE, b], !If [IsLow, a, NONE]]",
            ),
        ],
    );
}

#[test]
fn what_differs_in_every_case_is_certain() {
    assert_verdict(
        "replace",
        &[
            ("Name: !Sub '${Env}-a'", "Name: !Sub '${Env}-b'"),
            ("Name: !Sub 'a-${Env}'", "Name: !Sub 'b-${AWS::StackName}'"),
            ("Name: !Ref Env", "Name: !Sub 'new-${Env}'"),
            ("Name: !Ref Env", ""),
            ("Name: !Ref Level", "Name: middle"),
            ("Name: !If [IsLive, a, b]", "Name: !If [IsLive, c, d]"),
            ("Name: !If [IsLive, a, b]", "Name: !If [IsLive, b, a]"),
            ("Name: !FindInMap [Names, !Ref Env, One]", "Name: !FindInMap [Names, !Ref Env, Same]"),
            ("Name: !Base64 {'Fn::Sub': '${Env}a'}", "Name: !Base64 {'Fn::Sub': '${Env}b'}"),
            ("Zone: !Select [0, !GetAZs '']", "Zone: !Select [1, !GetAZs '']"),
            ("Zone: !Ref First", "Zone: !Ref Second"),
            ("Zone: !GetAtt First.Arn", "Zone: !GetAtt Second.Arn"),
            ("Zone: other", "Zone: !Ref Named"),
        ],
    );
}

#[test]
fn what_differs_in_some_cases_is_maybe() {
    assert_verdict(
        "replace?",
        &[
            ("Name: !Ref Env", "Name: live"),
            ("Name: !Ref Level", "Name: low"),
            ("Name: !If [IsLive, a, b]", "Name: !If [IsLive, a, c]"),
            ("Name: !If [IsLive, a, b]", "Name: !If [IsDev, a, b]"),
            ("Name: !If [IsLive, a, NONE]", ""),
            ("Name: !FindInMap [Names, !Ref Env, One]", "Name: a"),
            ("Name: !Select [0, !Ref Items]", "Name: !Select [1, !Ref Items]"),
            ("Name: !ImportValue a", "Name: !ImportValue b"),
            ("Name: '{{resolve:ssm:a:1}}'", "Name: '{{resolve:ssm:a:2}}'"),
            ("Name: !Sub '{{resolve:ssm:${Env}/a}}'", "Name: !Sub '{{resolve:ssm:${Env}/b}}'"),
            ("Name: !Ref Image", "Name: /images/latest"),
            ("Zone: !Ref First", "Zone: box-1"),
            ("Zone: !GetAtt First.Note", "Zone: !GetAtt Second.Note"),
            ("Lid: !If [IsLive, {Hinge: a}, {Colour: a}]", "Lid: !If [IsLive, {Hinge: b}, {Colour: b}]"),
            ("Disks: [{Kind: a}]", "Disks: [{Kind: a}, !If [IsLive, {Kind: b}, NONE]]"),
        ],
    );
    assert_verdict(
        "update?",
        &[
            ("Note: !Ref Env", "Note: live"),
            ("Lid: !If [IsLive, {Hinge: a, Colour: a}, NONE]", "Lid: !If [IsLive, {Hinge: a, Colour: b}, NONE]"),
        ],
    );
}

#[test]
fn the_plan_names_the_parameters_that_have_no_value() {
    let changes =
        plan_edit(ONE_BOX, "Name: !If [IsLive, a, b], Note: !Ref Level", "Name: !If [IsLive, c, b], Note: !Ref Level");
    assert_eq!(changes.resources[0].changes[0].depends_on, ["Env"]);
    let unknown =
        changes.unknown_parameters.iter().map(|parameter| format!("{} {:?}", parameter.name, parameter.resources));
    assert_eq!(Vec::from_iter(unknown), [r#"Env ["It"]"#, r#"Level ["It"]"#]);
}

#[test]
fn a_mapping_edit_counts_only_where_it_can_be_read() {
    let template = "Mappings: {Names: {@@}}\nResources: {It: {BOX, Properties: {Name: !FindInMap [Names, !Ref 'AWS::Region', One]}}}";
    for (new, expected) in [
        ("a: {One: 1, Two: 9}, b: {One: 2}", ""),
        ("a: {One: 1}, b: {One: 2}, c: {One: 3}", ""),
        ("a: {One: 1}, b: {One: 3}", "It replace?"),
        ("a: {One: 1}", "It replace?"),
        ("a: {One: 3}, b: {One: 4}", "It replace"),
    ] {
        assert_eq!(verdicts(&plan_edit(template, "a: {One: 1}, b: {One: 2}", new)), expected, "{new}");
    }
}

#[test]
fn a_resource_under_an_unknown_condition_may_come_or_go() {
    let template = ONE_BOX.replace("Properties: {@@}", "@@");
    for (old, new, expected) in [
        ("", "Condition: IsLive", "It remove?"),
        ("Condition: IsLive", "", "It add?"),
        ("Condition: IsLive", "Condition: IsLive", ""),
        ("Condition: IsLive", "Condition: IsLive, Properties: {Name: a}", "It replace?"),
        ("Condition: IsLive", "Properties: {Name: a}", "It replace?"),
        ("Condition: IsLive, Properties: {Name: !If [IsLive, a, b]}", "Condition: IsLive, Properties: {Name: a}", ""),
    ] {
        assert_eq!(verdicts(&plan_edit(&template, old, new)), expected, "from `{old}` to `{new}`");
    }
}

#[test]
fn unrelated_conditions_do_not_blur_a_change() {
    let each = |line: fn(usize) -> String| String::from_iter((0..40).map(line));
    let template = format!(
        "Parameters: {{{}}}\nConditions: {{{}}}\nResources: {{It: {{BOX, Condition: C0, Properties: {{Name: !Join ['', [{}]], Note: @@}}}}}}",
        each(|n| format!("P{n}: {{Type: String}}, ")),
        each(|n| format!("C{n}: !Equals [!Ref P{n}, a], ")),
        each(|n| format!("!If [C{n}, a, b], ")),
    );
    assert_eq!(verdicts(&plan_edit(&template, "a", "b")), "It update?");
}

#[test]
fn a_value_on_one_side_only_is_never_taken_to_stay() {
    let template = "Parameters: {Name: {Type: String@@}}\nResources: {It: {BOX, Properties: {Name: !Ref Name}}}";
    assert_eq!(verdicts(&plan_edit(template, ", Default: a", "")), "It replace?");
    let (required, defaulted) = (template.replace("@@", ""), template.replace("@@", ", Default: b"));
    let previous = "[{ParameterKey: Name, UsePreviousValue: true}]";
    assert_eq!(verdicts(&plan_values(&required, "Name: a", "[]")), "It replace?");
    assert_eq!(verdicts(&plan_values(&defaulted, "Name: a", "[]")), "It replace");
    assert_eq!(verdicts(&plan_values(&defaulted, "Name: a", previous)), "");
    assert_eq!(verdicts(&plan_values(&defaulted, previous, "[]")), "It replace?");
}

#[test]
fn a_stored_parameter_is_known_only_by_its_key() {
    let template = ONE_BOX.replace("@@", "Name: !Ref Image");
    assert!(plan(&template, &template).is_empty());
    assert_eq!(verdicts(&plan(&template, &template.replace("latest", "stable"))), "It replace?");
}

#[test]
fn a_macro_may_change_any_property() {
    let include =
        |location| format!("Note: a, 'Fn::Transform': {{Name: 'AWS::Include', Parameters: {{Location: {location}}}}}");
    let changes = plan_edit(ONE_BOX, &include("a"), &include("b"));
    assert_eq!(verdicts(&changes), "It replace?");
    assert!(changes.notes[0].message.contains("AWS::Include"));
}

#[test]
fn a_parameter_changes_if_none_of_its_old_values_is_still_allowed() {
    let template = "
Parameters: {Level: {Type: String, AllowedValues: [@@]}}
Resources: {It: {BOX, Properties: {Name: !Ref Level}}}";
    assert_eq!(verdicts(&plan_edit(template, "a, b", "c, d")), "It replace");
    assert_eq!(verdicts(&plan_edit(template, "a, b", "a, b, c")), "");
}

#[test]
fn each_key_counts_in_a_mapping_that_a_macro_supplies() {
    let template = "
Mappings: {'Fn::Transform': {Name: 'AWS::Include', Parameters: {Location: 's3://a/maps.yaml'}}}
Resources: {It: {BOX, Properties: {Name: !FindInMap [@@]}}}";
    for other in ["Others, a, b", "Names, z, b", "Names, a, z"] {
        let changes = plan_edit(template, "Names, a, b", other);
        assert_eq!(verdicts(&changes), "It replace?");
        assert!(changes.resources[0].risks.is_empty(), "{changes}");
    }
    assert_eq!(verdicts(&plan_edit(template, "Names, a, b", "Names, a, b")), "");
}
