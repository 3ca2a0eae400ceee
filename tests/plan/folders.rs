//! Folders, CDK assemblies and nested stacks.

use cfnforge::ChangeSet;
use serde_json::{Value, json};

use crate::common::Scratch;
use crate::{project, spelt_out, verdicts};

fn planned(scratch: &Scratch, arguments: &str) -> ChangeSet {
    serde_json::from_value(scratch.run(&format!("plan {arguments} --format json")).exits(0).json()).unwrap()
}

fn stacks(changes: &ChangeSet) -> Vec<&str> {
    changes.resources.iter().map(|resource| resource.stack.as_deref().unwrap_or_default()).collect()
}

#[test]
fn templates_in_folders_pair_by_path_whatever_their_format() {
    let (scratch, template) =
        (project(), |note| spelt_out(&format!("Resources: {{It: {{BOX, Properties: {{Note: {note}}}}}}}")));
    scratch
        .write("old/same.yaml", template("a"))
        .write("old/shop/web.yaml", template("a"))
        .write("old/left.yml", template("a"));
    scratch
        .write("new/shop/web.yaml", template("b"))
        .write("new/come.yaml", template("a"))
        .write("new/package.json", "{}");
    scratch
        .write("new/same.json", r#"{"Resources": {"It": {"Type": "Acme::Shop::Box", "Properties": {"Note": "a"}}}}"#);
    let changes = planned(&scratch, "old new");
    assert_eq!(
        (stacks(&changes), &*verdicts(&changes)),
        (vec!["come", "left", "shop/web"], "It add, It remove, It update")
    );
    assert!(!scratch.run("plan old new").stdout.contains("same"));
    scratch.run("plan old new/come.yaml").exits(2).says("a template cannot be compared with a folder");
}

const PARENT: &str = "
Resources:
  Base: {BOX, Properties: {Name: @@}}
  Other: {BOX}
  Inner:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: parts/inner.yaml, Parameters: {Ids: !Join [',', [!Ref Base, !Ref Other]]}}
  User: {BOX, Properties: {Zone: !GetAtt Inner.Outputs.Moved}}
  Spared: {BOX, Properties: {Zone: !GetAtt Inner.Outputs.Kept}}
";

const INNER: &str = "
Parameters: {Ids: {Type: CommaDelimitedList}, Note: {Type: String, Default: a}}
Resources:
  Base: {Type: 'AWS::SQS::Queue', Properties: {Zone: !Select [0, !Ref Ids]}}
  Kept: {BOX, Properties: {Zone: !Select [1, !Ref Ids], Note: !Ref Note}}
Outputs: {Moved: {Value: !Ref Base}, Kept: {Value: !Ref Kept}}
";

fn nested_project(old_name: &str, new_name: &str) -> Scratch {
    let scratch = project();
    for (side, name) in [("old", old_name), ("new", new_name)] {
        scratch.write(&format!("{side}/main.yaml"), spelt_out(&PARENT.replace("@@", name)));
        scratch.write(&format!("{side}/parts/inner.yaml"), spelt_out(INNER));
    }
    scratch
}

#[test]
fn a_replacement_passes_into_a_nested_stack_and_out_again() {
    let scratch = nested_project("a", "b");
    let changes = planned(&scratch, "old/main.yaml new/main.yaml");
    assert_eq!(verdicts(&changes), "Base replace, Inner update, User replace, Base replace");
    assert_eq!(stacks(&changes), ["", "", "", "Inner"]);
    assert_eq!(stacks(&planned(&scratch, "old new")), ["main", "main", "main", "main/Inner"]);
}

#[test]
fn a_nested_stack_changes_although_its_entry_does_not() {
    let scratch = nested_project("a", "a");
    scratch.write("new/parts/inner.yaml", spelt_out(&INNER.replace("Default: a", "Default: b")));
    assert_eq!(verdicts(&planned(&scratch, "old/main.yaml new/main.yaml")), "Inner update, Kept update");
    std::fs::remove_file(scratch.path("old/parts/inner.yaml")).unwrap();
    assert!(planned(&scratch, "old/main.yaml new/main.yaml").notes[0].message.contains("Inner is not at hand"));
}

#[test]
fn an_unchanged_stack_is_mentioned_if_one_side_lacks_its_nested_template() {
    let scratch = nested_project("a", "a");
    std::fs::remove_file(scratch.path("new/parts/inner.yaml")).unwrap();
    assert!(planned(&scratch, "old new").notes[0].message.starts_with("the new template of the nested stack Inner"));
    assert!(planned(&scratch, "new old").notes[0].message.starts_with("the old template of the nested stack Inner"));
}

#[test]
fn ignoring_assets_does_not_hide_a_nested_template_that_is_not_at_hand() {
    let scratch = project();
    for side in ["a", "b"] {
        let location = format!("https://example.com/{}.json", side.repeat(64));
        let inner = json!({ "Type": "AWS::CloudFormation::Stack", "Properties": { "TemplateURL": location } });
        scratch.write_json(&format!("{side}.json"), &json!({ "Resources": { "Inner": inner } }));
    }
    assert_eq!(verdicts(&planned(&scratch, "a.json b.json --ignore-assets")), "Inner update");
}

#[test]
fn a_removed_nested_stack_takes_its_resources_unless_it_is_retained() {
    let scratch = nested_project("a", "a");
    scratch.write("none.yaml", "Resources: {}");
    scratch.run("plan old/main.yaml none.yaml --fail-on data-loss").exits(1).says("because of Inner/Base;");
    scratch.write(
        "old/main.yaml",
        scratch.read("old/main.yaml").replace("::Stack\n", "::Stack\n    DeletionPolicy: Retain\n"),
    );
    scratch.run("plan old/main.yaml none.yaml --fail-on data-loss").exits(0);
}

#[test]
fn a_stack_cannot_nest_itself() {
    let scratch = project();
    scratch
        .write("a.yaml", "Resources: {A: {Type: 'AWS::CloudFormation::Stack', Properties: {TemplateURL: ./a.yaml}}}");
    scratch.run("plan a.yaml a.yaml").exits(2).says("a.yaml: is nested in itself");
}

/// Writes an assembly with the stage `Live`, in which `Data` has a nested stack and `Api` reads its output and export.
/// `build` goes into all that differs from one synthesis to the next.
fn write_assembly(scratch: &Scratch, folder: &str, build: char, name: &str) {
    let (hash, id_hash) = (build.to_string().repeat(64), build.to_string().repeat(32));
    let write = |file: &str, value: Value| _ = scratch.write_json(&format!("{folder}/{file}"), &value);
    let stack = |id: &str| {
        json!({
            "type": "aws:cloudformation:stack", "environment": "aws://unknown-account/eu-west-1", "displayName": format!("Live/{id}"),
            "properties": { "templateFile": format!("Live{id}.template.json"), "stackName": format!("Live-{id}") },
        })
    };
    let a_box = |properties: Value| json!({ "Type": "Acme::Shop::Box", "Properties": properties, "Metadata": { "aws:cdk:path": build } });
    write(
        "manifest.json",
        json!({ "artifacts": { "live": { "type": "cdk:cloud-assembly", "properties": { "directoryName": "live" } } } }),
    );
    write(
        "live/manifest.json",
        json!({ "artifacts": { "LiveData": stack("Data"), "LiveApi": stack("Api"), "Tree": { "type": "cdk:tree" } } }),
    );
    write(
        "live/LiveData.assets.json",
        json!({ "files": { &hash: { "source": { "path": "Inner.nested.template.json" } } } }),
    );
    write(
        "live/Inner.nested.template.json",
        json!({
            "Resources": { "Table": a_box(json!({ "Name": { "Fn::Sub": name } })) },
            "Outputs": { "Id": { "Value": { "Ref": "Table" } } },
        }),
    );
    write(
        "live/LiveData.template.json",
        json!({
            "Parameters": { "BootstrapVersion": { "Type": "String", "Default": build } },
            "Resources": {
                "CDKMetadata": { "Type": "AWS::CDK::Metadata", "Properties": { "Analytics": build } },
                "Inner": { "Type": "AWS::CloudFormation::Stack", "Properties": { "TemplateURL": format!("https://assets/{hash}.json") } },
            },
            "Outputs": { "Id": { "Value": { "Fn::GetAtt": ["Inner", "Outputs.Id"] }, "Export": { "Name": "id" } } },
        }),
    );
    write(
        "live/LiveApi.template.json",
        json!({ "Resources": {
        "Code": a_box(json!({ "Note": format!("{hash}.zip"), "Tier": { "Fn::ImportValue": "id" } })),
        "Reader": a_box(json!({ "Zone": { "Fn::GetStackOutput": { "StackName": "Live-Data", "OutputName": "Id" } } })),
        format!("Version{id_hash}"): { "Type": "AWS::Lambda::Version" },
    } }),
    );
}

#[test]
fn an_assembly_is_compared_without_the_cdk_s_noise() {
    let scratch = project();
    write_assembly(&scratch, "old", 'a', "eu-west-1");
    write_assembly(&scratch, "new", 'b', "${AWS::Region}");
    assert_eq!(scratch.run("plan old new --ignore-assets --fail-on change").exits(0).stdout, "No changes.\n");
    let changes = planned(&scratch, "old new");
    assert_eq!(
        verdicts(&changes),
        format!("Code update, Version{} remove, Version{} add", "a".repeat(32), "b".repeat(32))
    );
}

#[test]
fn a_change_reaches_the_other_stacks_of_an_assembly() {
    let scratch = project();
    write_assembly(&scratch, "old", 'a', "orders");
    write_assembly(&scratch, "new", 'b', "orders-2");
    let changes = planned(&scratch, "old new --ignore-assets");
    assert_eq!(verdicts(&changes), "Reader replace, Inner update, Table replace");
    assert_eq!(stacks(&changes), ["Live/Api", "Live/Data", "Live/Data/Inner"]);
    assert!(changes.outputs[0].risks[0].message.ends_with("as Live/Api does"), "{changes}");
}

#[test]
fn a_stack_that_moves_is_a_second_stack() {
    let scratch = project();
    write_assembly(&scratch, "old", 'a', "orders");
    write_assembly(&scratch, "new", 'a', "orders");
    scratch.write("new/live/manifest.json", scratch.read("new/live/manifest.json").replace("Live-Api", "Live-Web"));
    assert_eq!(planned(&scratch, "old new").sections[0].risks[0].kind, cfnforge::RiskKind::StackMove);
}

#[test]
fn a_digest_is_no_asset() {
    let scratch = project();
    for (file, digit) in [("old.yaml", "a"), ("new.yaml", "b")] {
        let hash = digit.repeat(64);
        let resources = format!(
            "Tag: {{BOX, Properties: {{Note: 'repo:{hash}'}}}}, Digest: {{BOX, Properties: {{Note: 'repo@sha256:{hash}'}}}}"
        );
        scratch.write(file, spelt_out(&format!("Resources: {{{resources}}}")));
    }
    assert_eq!(verdicts(&planned(&scratch, "old.yaml new.yaml --ignore-assets")), "Digest update");
}
