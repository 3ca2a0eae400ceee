//! What follows from attributes that a service changes during an update in place.

use cfnforge::{ChangeSet, Gate, RiskKind};

use crate::{plan_edit, verdicts};

const LAUNCH: &str = "
Resources:
  Launch: {Type: 'AWS::EC2::LaunchTemplate', Properties: {@@}}
  Jobs: {Type: 'AWS::SQS::Queue', Properties: {Zone: !GetAtt Launch.LatestVersionNumber, Note: !GetAtt Launch.Note}}
  Next: {BOX, Properties: {Note: !Ref Jobs}}
  Spared: {BOX, Properties: {Zone: !Ref Launch}}
Outputs: {Version: {Value: !GetAtt Launch.LatestVersionNumber, Export: {Name: version}}}";

fn side_effects(changes: &ChangeSet) -> String {
    let mut moved = changes.clone();
    moved.resources = changes.side_effects.clone();
    verdicts(&moved)
}

#[test]
fn a_new_version_number_may_replace_its_readers_and_fails_the_gates() {
    let changes = plan_edit(LAUNCH, "VersionDescription: a", "VersionDescription: b");
    assert_eq!((&*verdicts(&changes), &*side_effects(&changes)), ("Launch update", "Jobs replace?, Next update?"));
    assert!(changes.fails(Gate::Replacement) && changes.fails(Gate::DataLoss));
    assert_eq!(changes.outputs[0].risks[0].kind, RiskKind::ExportChange);
    assert!(
        changes.to_string().contains("Zone: may change, because Launch.LatestVersionNumber may change"),
        "{changes}"
    );
}

#[test]
fn a_property_that_makes_no_new_version_has_no_side_effects() {
    let changes = plan_edit(LAUNCH, "Note: a", "Note: b");
    assert_eq!((&*verdicts(&changes), &*side_effects(&changes)), ("Jobs update, Launch update", ""));
    assert!(!changes.fails(Gate::Replacement));
}

#[test]
fn a_resource_in_both_lists_is_shown_once_with_its_graver_verdict() {
    let changes = plan_edit(LAUNCH, "Note: a", "Note: b, VersionDescription: b");
    assert_eq!(verdicts(&changes), "Jobs update, Launch update");
    let text = changes.to_string();
    assert!(text.starts_with("replace? Jobs") && text.contains("3 resources: 1 that may be replaced, 1 to"), "{text}");
}

#[test]
fn any_output_of_a_nested_stack_that_is_not_at_hand_may_change() {
    let template = "
Resources:
  Inner: {Type: 'AWS::CloudFormation::Stack', Properties: {TemplateURL: 'https://example.com/@@.json'}}
  User: {BOX, Properties: {Zone: !GetAtt Inner.Outputs.Zone}}
  Spared: {BOX, Properties: {Zone: !Ref Inner}}";
    let changes = plan_edit(template, "a", "b");
    assert_eq!((&*verdicts(&changes), &*side_effects(&changes)), ("Inner update", "User replace?"));
}
