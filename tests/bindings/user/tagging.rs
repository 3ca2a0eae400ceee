//! Tags, in each shape that schemas have for them.

use cfn_resources::example::container::CfnService;
use cfn_resources::odd::tags::{CfnFlagged, CfnFree, CfnMapped, CfnRenamed, CfnWrapped};
use cfn_resources::odd::test::CfnPair;
use cfn_resources::prelude::*;

fn tags(stack: &Template, id: &str) -> Json {
    json!(stack)["Resources"][id]["Properties"]["Tags"].take()
}

#[test]
fn tag_all_reaches_every_shape_and_leaves_explicit_tags() -> Result<(), Error> {
    let mut stack = Template::new();
    stack.add("Listed", CfnService::builder().image("a").tags([("team", "own")]).build())?;
    stack.tag_all("team", "shop").tag_all("where", pseudo::region());
    stack.add("Mapped", CfnMapped::builder().tags([("where", "here")]).build())?;
    stack.add("Flagged", CfnFlagged::default())?;
    stack.add("Renamed", CfnRenamed::default().tagged([("team", "own")]))?;
    stack.add("Wrapped", CfnWrapped::default())?;
    stack.add("Free", CfnFree::builder().tags(json!([{ "Key": "where", "Value": "here" }])).build())?;
    stack.add("Bare", CfnPair::default())?;
    stack.add("Unknown", RawResource::of_type("My::Own::Thing", json!({})))?;

    let region = json!({ "Ref": "AWS::Region" });
    let (team, place) = (json!({ "Key": "team", "Value": "shop" }), json!({ "Key": "where", "Value": region }));
    assert_eq!(tags(&stack, "Listed"), json!([{ "Key": "team", "Value": "own" }, place]));
    assert_eq!(tags(&stack, "Mapped"), json!({ "where": "here", "team": "shop" }));
    assert_eq!(tags(&stack, "Flagged")[0], json!({ "Key": "team", "Value": "shop", "Spreads": true }));
    let renamed = json!([{ "TagKey": "team", "TagValue": "own" }, { "TagKey": "where", "TagValue": region }]);
    assert_eq!(tags(&stack, "Renamed"), renamed);
    assert_eq!(tags(&stack, "Wrapped"), json!({ "Items": [team, place] }));
    assert_eq!(tags(&stack, "Free"), json!([{ "Key": "where", "Value": "here" }, team]));
    assert_eq!(json!(stack)["Resources"]["Bare"], json!({ "Type": "Odd::Test::Pair" }));
    assert_eq!(stack.untagged(), ["Bare", "Unknown"]);
    stack.check()
}

#[test]
fn one_list_of_tags_goes_to_resources_of_different_types() -> Result<(), Error> {
    let (mut stack, common) = (Template::new(), map! { "team" => "shop", "where" => pseudo::region() });
    stack.add("Listed", CfnService::builder().image("a").tags(&common).build())?;
    stack.add("Mapped", CfnMapped::builder().tags(&common).build())?;
    stack.add("Flagged", CfnFlagged::builder().tags(&common).build())?;
    stack.add("Renamed", CfnRenamed::builder().tags(&common).build())?;
    stack.add("Free", CfnFree::default().tagged(&common))?;
    assert_eq!(tags(&stack, "Listed")[0], json!({ "Key": "team", "Value": "shop" }));
    assert_eq!(tags(&stack, "Flagged")[0], json!({ "Key": "team", "Value": "shop", "Spreads": true }));
    assert_eq!(tags(&stack, "Renamed")[0], json!({ "TagKey": "team", "TagValue": "shop" }));
    assert_eq!(tags(&stack, "Mapped"), json!({ "team": "shop", "where": { "Ref": "AWS::Region" } }));
    assert_eq!(tags(&stack, "Free"), tags(&stack, "Mapped"));

    stack.add("Bare", CfnPair::default().tagged(common))?;
    assert!(stack.check().unwrap_err().to_string().ends_with("Bare: it cannot be tagged: it has no place for tags"));
    Ok(())
}

#[test]
fn tags_go_into_both_branches_and_not_into_other_functions() -> Result<(), Error> {
    let mut stack = Template::from_yaml(
        "Conditions: {C: !Equals [a, b]}
Resources:
  Either: {Type: Odd::Tags::Mapped, Properties: {Tags: !If [C, {a: own}, !Ref AWS::NoValue]}}
  Whole: {Type: Odd::Tags::Mapped, Properties: !If [C, {}, {Tags: {b: c}}]}
  Maybe: {Type: Odd::Tags::Renamed, Properties: {Tags: [!If [C, {TagKey: a, TagValue: own}, !Ref AWS::NoValue]]}}
  Computed: {Type: Odd::Tags::Mapped, Properties: {Tags: !ImportValue tags}}",
    )?;
    let before = stack.clone();
    stack.tag_all("a", "all");
    assert_eq!(tags(&stack, "Either"), json!({ "Fn::If": ["C", { "a": "own" }, { "a": "all" }] }));
    let whole = json!(["C", { "Tags": { "a": "all" } }, { "Tags": { "b": "c", "a": "all" } }]);
    assert_eq!(json!(stack)["Resources"]["Whole"]["Properties"]["Fn::If"], whole);
    for id in ["Maybe", "Computed"] {
        assert_eq!(tags(&stack, id), tags(&before, id));
    }
    assert_eq!(stack.untagged(), ["Computed"]);
    assert_eq!(stack.check().unwrap_err().problems()[0].pointer(), "/Resources/Computed");
    Ok(())
}

#[test]
fn a_vendors_own_form_of_tag_is_followed() -> Result<(), Error> {
    let mut stack = Template::from_yaml(
        "Resources:
  Joined: {Type: Datadog::SLOs::SLO, Properties: {Tags: ['team:own']}}
  Placed: {Type: Dynatrace::Environment::SyntheticMonitor}",
    )?;
    stack.tag_all("team", "shop").tag_all("app", "web").tag_all("where", pseudo::region());
    let joined = json!({ "Fn::Join": ["", ["where:", { "Ref": "AWS::Region" }]] });
    assert_eq!(tags(&stack, "Joined"), json!(["team:own", "app:web", joined]));
    assert_eq!(tags(&stack, "Placed")[0], json!({ "Key": "team", "Value": "shop", "Context": "CONTEXTLESS" }));
    Ok(())
}
