//! What is at stake.

use cfnforge::{ChangeSet, Gate};

use crate::{plan, plan_edit, verdicts};

/// The kinds of all risks, with a question mark after each that is not certain.
fn risks(changes: &ChangeSet) -> String {
    let all = changes
        .resources
        .iter()
        .flat_map(|resource| &resource.risks)
        .chain(changes.outputs.iter().flat_map(|output| &output.risks));
    Vec::from_iter(all.map(|risk| format!("{:?}{}", risk.kind, if risk.certain { "" } else { "?" }))).join(" ")
}

const HEAD: &str = "Parameters: {Env: {Type: String}}\nConditions: {IsLive: !Equals [!Ref Env, live]}\n";

#[test]
fn a_removal_follows_the_deployed_deletion_policy() {
    for (resource, expected) in [
        ("BOX", ""),
        ("Type: 'AWS::SQS::Queue'", "DataLoss"),
        ("Type: 'AWS::SQS::Queue', UpdateReplacePolicy: Retain", "DataLoss"),
        ("Type: 'AWS::SQS::Queue', DeletionPolicy: Snapshot", "DataLoss"),
        ("Type: 'AWS::SQS::Queue', DeletionPolicy: Retain", ""),
        ("Type: 'AWS::SQS::Queue', DeletionPolicy: RetainExceptOnCreate", ""),
        ("Type: 'AWS::SQS::Queue', DeletionPolicy: !If [IsLive, Retain, Delete]", "DataLoss?"),
        ("Type: 'AWS::RDS::DBCluster'", ""),
        ("Type: 'AWS::RDS::DBCluster', DeletionPolicy: Delete", "DataLoss"),
        ("Type: 'AWS::RDS::DBInstance'", ""),
        ("Type: 'AWS::RDS::DBInstance', Properties: {DBClusterIdentifier: a}", "DataLoss"),
    ] {
        let changes = plan(&format!("{HEAD}Resources: {{It: {{{resource}}}}}"), "Resources: {}");
        assert_eq!(risks(&changes), expected, "{resource}");
        assert_eq!((changes.fails(Gate::DataLoss), changes.fails(Gate::Replacement)), (!expected.is_empty(), true));
    }
}

#[test]
fn a_replacement_follows_the_new_update_replace_policy() {
    let cluster = |zone, policy| {
        format!("Resources: {{It: {{Type: 'AWS::RDS::DBCluster', Properties: {{Zone: {zone}}}, {policy}}}}}")
    };
    for (old, new, expected) in [
        ("", "", "DataLoss"),
        ("DeletionPolicy: Retain", "DeletionPolicy: Retain", "DataLoss"),
        ("UpdateReplacePolicy: Retain", "", "DataLoss"),
        ("", "UpdateReplacePolicy: Retain", ""),
        ("", "UpdateReplacePolicy: Snapshot", ""),
    ] {
        assert_eq!(risks(&plan(&cluster("a", old), &cluster("b", new))), expected, "from `{old}` to `{new}`");
    }
}

#[test]
fn a_replacement_fails_if_its_custom_name_stays() {
    let template = "Resources: {It: {BOX, Properties: {@@}}}";
    assert_eq!(risks(&plan_edit(template, "Name: a, Zone: a", "Name: a, Zone: b")), "NameConflict");
    assert_eq!(risks(&plan_edit(template, "Name: a, Tier: a", "Name: a, Tier: b")), "NameConflict?");
    assert_eq!(risks(&plan_edit(template, "Name: a, Zone: a", "Name: b, Zone: b")), "");
    assert_eq!(risks(&plan_edit(template, "Zone: a", "Zone: b")), "");
    let queue = "Resources: {It: {Type: 'AWS::SQS::Queue', Properties: {QueueName: jobs, Zone: @@}}}";
    assert_eq!(risks(&plan_edit(queue, "a", "b")), "DataLoss NameConflict");
}

#[test]
fn a_changed_type_is_refused() {
    let changes = plan_edit("Resources: {It: {Type: 'Acme::Shop::@@'}}", "Box", "Seal");
    assert_eq!((verdicts(&changes), risks(&changes)), ("It replace".into(), "TypeChange".into()));
}

#[test]
fn a_renamed_logical_id_is_a_removal_and_an_addition() {
    let changes = plan_edit(
        "Resources: {@@: {BOX, Properties: {Note: a}}, User: {BOX, Properties: {Zone: !Ref @@}}}",
        "Old",
        "New",
    );
    assert_eq!(
        (verdicts(&changes), risks(&changes)),
        ("New add, Old remove, User replace".into(), "Rename? Rename?".into())
    );
    assert_eq!(
        risks(&plan_edit("Resources: {@@: {BOX, Properties: {Name: a, Note: @@}}}", "Old", "New")),
        "NameConflict Rename? Rename?"
    );
    assert_eq!(risks(&plan_edit("Resources: {@@: {BOX, Properties: {Note: @@}}}", "Old", "New")), "");
}

#[test]
fn an_export_is_at_risk_if_it_changes_or_goes() {
    let stack =
        |name, outputs| format!("Resources: {{It: {{BOX, Properties: {{Name: {name}}}}}}}\nOutputs: {{{outputs}}}");
    let exported = "Id: {Value: !Ref It, Export: {Name: id}}";
    for (name, outputs, expected) in [
        ("b", exported, "ExportChange"),
        ("a", "", "ExportChange"),
        ("a", "Id: {Value: !Ref It}", "ExportChange"),
        ("a", "Id: {Value: !Ref It, Export: {Name: other}}", "ExportChange"),
        ("a", "Id: {Value: !Ref It, Export: {Name: id}, Description: new}", ""),
        ("a", "Moved: {Value: !Ref It, Export: {Name: id}}", ""),
    ] {
        assert_eq!(risks(&plan(&stack("a", exported), &stack(name, outputs))), expected, "{outputs}");
    }
}

#[test]
fn a_lookup_that_finds_nothing_fails_the_update() {
    let template = "
Parameters: {Env: {Type: String, Default: @@}}
Mappings: {Notes: {live: {Text: a}}}
Resources: {It: {BOX, Properties: {Note: !FindInMap [Notes, !Ref Env, Text]}}}";
    assert_eq!(risks(&plan_edit(template, "live", "test")), "FailedLookup");
}

#[test]
fn a_resource_that_is_either_removed_or_replaced_needs_both_policies() {
    let template = format!("{HEAD}Resources: {{It: {{Type: 'AWS::SQS::Queue', DeletionPolicy: Retain, @@}}}}");
    assert_eq!(risks(&plan_edit(&template, "", "Condition: IsLive")), "");
    assert_eq!(risks(&plan_edit(&template, "", "Condition: IsLive, Properties: {Zone: a}")), "DataLoss?");
}

#[test]
fn a_failing_lookup_counts_only_where_its_condition_holds() {
    let template = "
Mappings: {Names: {test: {One: a}}}
Conditions: {IsLive: !Equals [live, @@]}
Resources:
  Branched: {BOX, Properties: {Note: !If [IsLive, !FindInMap [Names, live, One], @@]}}
  Switched: {BOX, Condition: IsLive, Properties: {Note: !FindInMap [Names, live, One]}}";
    assert_eq!(crate::verdicts(&crate::plan_edit(template, "a", "b")), "Branched update");
    let changes = crate::plan_edit(template, "a", "live");
    let kinds = Vec::from_iter(changes.resources.iter().map(|resource| resource.risks[0].kind));
    assert_eq!(kinds, [cfnforge::RiskKind::FailedLookup; 2]);
    let always = template.replace("Condition: IsLive, ", "").replace("@@", "a");
    assert!(crate::try_plan(&always, &always, &Default::default()).is_err());
}
