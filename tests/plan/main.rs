//! `plan`, and the parameter files that it shares with `validate`.

#[path = "../common/mod.rs"]
mod common;

mod command;
mod folders;
mod meaning;
mod parameter_files;
mod real_data;
mod replacement;
mod risks;
mod scale;
mod secrets;
mod seeded;
mod side_effects;
mod snapshot;
mod unknown_values;

use std::sync::LazyLock;

use cfnforge::{Action, Catalog, ChangeSet, Input, ParameterValues, PlanOptions, Replacement, Stacks, Template};
use common::Scratch;
use serde_json::{Value, json};

/// Invented types, and stand-ins for the few of AWS's that the data files name.
fn schemas() -> Vec<Value> {
    let text = json!({ "type": "string" });
    let record = |fields: Value| json!({ "type": "object", "properties": fields, "additionalProperties": false });
    let list = |item: &Value, is_ordered: bool| json!({ "type": "array", "items": item, "insertionOrder": is_ordered });
    let pointers = |paths: &[&str]| Vec::from_iter(paths.iter().map(|path| format!("/properties/{path}")));
    let named = |type_name: &str, name: &str, identifier: &str| {
        common::schema(json!({
            "typeName": type_name,
            "properties": { name: text, "Zone": text, "Note": text, "Arn": text },
            "createOnlyProperties": pointers(&[name, "Zone"]),
            "readOnlyProperties": pointers(&["Arn"]),
            "primaryIdentifier": pointers(&[identifier]),
        }))
    };
    let disk = record(json!({ "Kind": text, "Label": text, "Steps": list(&text, true) }));
    vec![
        common::schema(json!({
            "typeName": "Acme::Shop::Box",
            "properties": {
                "Name": text, "Zone": text, "Tier": text, "Note": text, "Arn": text,
                "Size": { "type": "number" },
                "Open": { "type": "boolean" },
                "Lid": record(json!({ "Hinge": text, "Colour": text })),
                "Disks": list(&disk, false),
                "Slots": list(&disk, true),
                "Steps": list(&text, true),
                "Labels": list(&text, false),
                "Policy": { "type": ["object", "string"] },
                "Settings": { "type": "object" },
            },
            "createOnlyProperties": pointers(&["Name", "Zone", "Lid/Hinge", "Disks/*/Kind", "Slots/Kind", "Settings/Engine"]),
            "conditionalCreateOnlyProperties": pointers(&["Tier"]),
            "readOnlyProperties": pointers(&["Arn"]),
            "primaryIdentifier": pointers(&["Name"]),
        })),
        common::schema(json!({
            "typeName": "Acme::Shop::Seal",
            "properties": { "Note": text },
            "handlers": { "create": { "permissions": [] }, "delete": { "permissions": [] } },
        })),
        common::schema(json!({
            "typeName": "AWS::CloudFormation::Stack",
            "properties": { "TemplateURL": text, "Parameters": { "type": "object" } },
        })),
        common::schema(json!({
            "typeName": "AWS::Serverless::Function",
            "properties": { "FunctionName": text, "Note": text, "CodeUri": text, "Novelty": text },
        })),
        common::schema(json!({
            "typeName": "AWS::EC2::LaunchTemplate",
            "properties": { "VersionDescription": text, "Note": text, "LatestVersionNumber": text },
            "readOnlyProperties": pointers(&["LatestVersionNumber"]),
        })),
        named("AWS::Lambda::Function", "FunctionName", "FunctionName"),
        named("AWS::RDS::DBCluster", "Name", "Name"),
        named("AWS::SQS::Queue", "QueueName", "Arn"),
    ]
}

/// A scratch folder whose configuration file names the [`schemas`].
fn project() -> Scratch {
    let scratch = Scratch::new();
    for (index, schema) in schemas().iter().enumerate() {
        scratch.write_json(&format!("schemas/{index}.json"), schema);
    }
    scratch.write("cfnforge.toml", "sources = [\"schemas\"]\n");
    scratch
}

/// Spells out the abbreviations `BOX` and `NONE` in a template.
fn spelt_out(template: &str) -> String {
    template.replace("BOX", "Type: Acme::Shop::Box").replace("NONE", "{Ref: 'AWS::NoValue'}")
}

fn try_plan(old: &str, new: &str, options: &PlanOptions) -> cfnforge::Result<ChangeSet> {
    static CATALOG: LazyLock<Catalog> =
        LazyLock::new(|| Catalog::open(&Input::new([project().path("schemas")])).unwrap());
    let [old, new] = [old, new].map(|text| Stacks::from(Template::parse("stack.yaml", &spelt_out(text))));
    cfnforge::plan(&old, &new, &CATALOG, options)
}

#[track_caller]
fn plan(old: &str, new: &str) -> ChangeSet {
    try_plan(old, new, &PlanOptions::default()).unwrap()
}

/// The plan for a template in which `@@` stands for `old` on one side and for `new` on the other.
#[track_caller]
fn plan_edit(template: &str, old: &str, new: &str) -> ChangeSet {
    plan(&template.replace("@@", old), &template.replace("@@", new))
}

/// The plan for one template whose parameter values change.
#[track_caller]
fn plan_values(template: &str, old: &str, new: &str) -> ChangeSet {
    let mut options = PlanOptions::default();
    options.old_parameters = Some(ParameterValues::parse("old.yaml", old).unwrap());
    options.parameters = ParameterValues::parse("new.yaml", new).unwrap();
    try_plan(template, template, &options).unwrap()
}

/// What happens to each resource, as in "A replace, B update?". A question mark stands for "maybe".
fn verdicts(changes: &ChangeSet) -> String {
    let each = changes.resources.iter().map(|resource| {
        let (verb, is_certain) = match (resource.action, resource.replacement) {
            (Action::Add, _) => ("add", resource.certain),
            (Action::Remove, _) => ("remove", resource.certain),
            (Action::Modify, Replacement::No) => ("update", resource.certain),
            (Action::Modify, replacement) => ("replace", replacement == Replacement::Yes),
        };
        format!("{} {verb}{}", resource.logical_id, if is_certain { "" } else { "?" })
    });
    Vec::from_iter(each).join(", ")
}

/// A template whose resource `It` has the properties `@@`. `Env`, `Level` and `Items` have no value.
const ONE_BOX: &str = "
Transform: AWS::LanguageExtensions
Parameters:
  Stage: {Type: String, Default: test}
  Zones: {Type: CommaDelimitedList, Default: 'a, b'}
  Image: {Type: 'AWS::SSM::Parameter::Value<String>', Default: /images/latest}
  Env: {Type: String}
  Level: {Type: String, AllowedValues: [low, high]}
  Items: {Type: CommaDelimitedList}
Mappings:
  Names: {test: {One: a, Same: s}, live: {One: b, Same: s}}
Conditions:
  IsTest: !Equals [!Ref Stage, test]
  IsLive: !Equals [!Ref Env, live]
  NotLive: !Not [!Equals [live, !Ref Env]]
  IsDev: !Equals [!Ref Env, dev]
  IsLow: !Equals [!Ref Level, low]
  IsHigh: !Equals [!Ref Level, high]
Resources:
  Named: {BOX, Properties: {Name: named, Note: hello}}
  First: {BOX}
  Second: {BOX}
  It: {BOX, Properties: {@@}}
";

/// Asserts what happens to `It` in [`ONE_BOX`] for each pair of its old and new properties, and for the reverse edit.
/// An empty verdict stands for no change.
#[track_caller]
fn assert_verdict(verdict: &str, edits: &[(&str, &str)]) {
    let expected = if verdict.is_empty() { String::new() } else { format!("It {verdict}") };
    for (old, new) in edits.iter().flat_map(|&(old, new)| [(old, new), (new, old)]) {
        let changes = plan_edit(ONE_BOX, old, new);
        assert_eq!(verdicts(&changes), expected, "from `{old}` to `{new}`:\n{changes}");
    }
}
