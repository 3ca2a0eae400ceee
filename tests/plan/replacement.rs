//! Replacement is judged by the schema's pointers, and follows references.

use crate::{assert_verdict, plan_edit, verdicts};

#[test]
fn a_pointer_binds_its_own_property_and_no_sibling() {
    assert_verdict(
        "replace",
        &[
            ("Name: a, Note: a, Tier: a", "Name: b, Note: b, Tier: b"),
            ("", "Name: a"),
            ("Lid: {Hinge: a}", "Lid: {Hinge: b}"),
            ("", "Lid: {Hinge: a}"),
            ("Disks: [{Kind: a}]", "Disks: [{Kind: b}]"),
            ("Disks: [{Kind: a}]", "Disks: [{Kind: a}, {Kind: b}]"),
            ("Slots: [{Kind: a}, {Kind: b}]", "Slots: [{Kind: b}, {Kind: a}]"),
            ("Settings: {Engine: a}", "Settings: {Engine: b}"),
        ],
    );
    assert_verdict("replace?", &[("Tier: a, Note: a", "Tier: b, Note: b")]);
    assert_verdict(
        "update",
        &[
            ("Lid: {Hinge: a, Colour: a}", "Lid: {Hinge: a, Colour: b}"),
            ("", "Lid: {Colour: a}"),
            ("Disks: [{Kind: a, Label: 1}, {Kind: b, Label: 2}]", "Disks: [{Kind: b, Label: 1}, {Kind: a, Label: 2}]"),
            ("Slots: [{Kind: a}]", "Slots: [{Kind: a}, {Label: b}]"),
            ("Settings: {Engine: a}", "Settings: {Engine: a, Speed: 1}"),
        ],
    );
}

#[test]
fn a_change_has_the_path_of_the_value() {
    let changes =
        plan_edit(crate::ONE_BOX, "Steps: [a, b, c], Settings: {a/b: 1}", "Steps: [z, a, b, y, c], Settings: {a/b: 2}");
    let paths = Vec::from_iter(changes.resources[0].changes.iter().map(|change| &change.path));
    assert_eq!(paths, ["/Properties/Steps/0", "/Properties/Steps/3", "/Properties/Settings/a~1b"]);
}

#[test]
fn types_that_pointers_do_not_settle() {
    for (type_name, expected, note) in [
        ("Acme::Shop::Seal", "It replace", None),
        ("Acme::Shop::Unheard", "It replace?", Some("there is no schema for Acme::Shop::Unheard")),
        ("Custom::Seed", "It replace?", Some("provider")),
        ("Acme::Shop::Kit::MODULE", "It replace?", Some("module")),
    ] {
        let changes =
            plan_edit(&format!("Resources: {{It: {{Type: '{type_name}', Properties: {{Note: @@}}}}}}"), "a", "b");
        assert_eq!(verdicts(&changes), expected);
        assert!(note.is_none_or(|note| changes.resources[0].notes[0].contains(note)), "{changes}");
        let changes =
            plan_edit(&format!("Resources: {{It: {{Type: '{type_name}', Metadata: {{Note: @@}}}}}}"), "a", "b");
        assert_eq!(verdicts(&changes), "It update");
    }
}

const CHAIN: &str = "
Resources:
  Last: {BOX, Properties: {Zone: !Ref Noted}}
  Noted: {BOX, Properties: {Note: !Ref Middle}}
  Middle: {BOX, Properties: {Zone: !Sub 'in-${First.Arn}'}}
  Reader: {BOX, Properties: {Zone: !GetAtt First.Note}}
  Waiter: {BOX, DependsOn: First}
  First: {BOX, Properties: {@@}}
";

#[test]
fn a_replacement_follows_references_until_an_update_in_place() {
    let changes = plan_edit(CHAIN, "Name: a", "Name: b");
    assert_eq!(verdicts(&changes), "First replace, Middle replace, Noted update, Reader replace");
    assert_eq!(changes.resources[2].changes[0].cause.as_deref(), Some("Middle is replaced"));
    assert_eq!(
        verdicts(&plan_edit(CHAIN, "Tier: a", "Tier: b")),
        "First replace?, Middle replace?, Noted update?, Reader replace?"
    );
}

#[test]
fn an_update_in_place_reaches_only_the_readers_of_the_changed_property() {
    assert_eq!(verdicts(&plan_edit(CHAIN, "Note: a", "Note: b")), "First update, Reader replace");
    assert_eq!(verdicts(&plan_edit(CHAIN, "Size: 1", "Size: 2")), "First update");
}

#[test]
fn a_reference_counts_only_in_a_branch_that_can_be_taken() {
    let template = "
Parameters: {Env: {Type: String}}
Conditions: {Never: !Equals [a, b], IsLive: !Equals [!Ref Env, live]}
Resources:
  First: {BOX, Properties: {Name: @@}}
  Spared: {BOX, Properties: {Zone: !If [Never, !Ref First, a], Name: !Select [0, [a, !Ref First]]}}
  Unsure: {BOX, Properties: {Zone: !Join ['', [a, !If [IsLive, !Ref First, a]]]}}";
    assert_eq!(verdicts(&plan_edit(template, "a", "b")), "First replace, Unsure replace?");
}

#[test]
fn a_sam_resource_is_judged_as_the_type_that_it_becomes() {
    let template = "
Transform: AWS::Serverless-2016-10-31
Globals: {Function: {CodeUri: one.zip}}
Resources:
  Worker: {Type: 'AWS::Serverless::Function', Properties: {AutoPublishAlias: live, @@}}
  Pinned: {BOX, Properties: {Note: !Ref Worker.Version}}
  Aliased: {BOX, Properties: {Note: !Ref Worker.Alias}}";
    assert_eq!(verdicts(&plan_edit(template, "", "CodeUri: one.zip")), "");
    let changes = plan_edit(template, "", "CodeUri: two.zip, Note: a");
    assert_eq!(verdicts(&changes), "Pinned update?, Worker update");
    assert!(changes.resources[1].notes[0].contains("SAM generates"));
    assert_eq!(verdicts(&plan_edit(template, "", "FunctionName: a")), "Aliased update, Pinned update, Worker replace");
    assert_eq!(verdicts(&plan_edit(template, "", "Novelty: a")), "Aliased update?, Pinned update?, Worker replace?");
}

#[test]
fn a_changed_module_may_replace_the_resources_inside_it() {
    let template = "
Resources:
  Joined: {BOX, Properties: {Zone: !Ref KitTable}}
  Dotted: {BOX, Properties: {Zone: !Ref Kit.Table}}
  Kit: {Type: 'Acme::Shop::Kit::MODULE', Properties: {Note: @@}}";
    assert_eq!(verdicts(&plan_edit(template, "a", "b")), "Dotted replace?, Joined replace?, Kit replace?");
}

#[test]
fn an_attribute_changes_with_the_object_that_holds_it() {
    let template = "
Resources:
  First: {BOX, Properties: {@@}}
  Reader: {BOX, Properties: {Zone: !GetAtt First.Lid.Colour}}
  Spared: {BOX, Properties: {Zone: !GetAtt First.Lid.Hinge}}";
    for (old, new) in [("", "Lid: {Colour: a}"), ("Lid: {Colour: a}", "")] {
        assert_eq!(verdicts(&plan_edit(template, old, new)), "First update, Reader replace");
    }
}

#[test]
fn a_macro_beside_the_properties_may_replace_the_resource() {
    let template =
        "Resources: {It: {BOX, 'Fn::Transform': {Name: 'AWS::Include', Parameters: {Location: 's3://a/@@'}}}}";
    assert_eq!(verdicts(&plan_edit(template, "a", "b")), "It replace?");
}

#[test]
fn an_edited_resource_is_shown_before_those_that_follow_from_it() {
    let template = "Resources: {After: {BOX, Properties: {Zone: !Ref Root}}, Root: {BOX, Properties: {Name: @@}}}";
    assert!(plan_edit(template, "a", "b").to_string().starts_with("replace  Root"));
}
