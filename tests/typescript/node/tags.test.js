// `Tags.of`, in each shape that tags have.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { cdk, newStack, propertiesOf, tool, usualProject } = require("./support.js");

const project = usualProject("tags");
const classes = Object.assign(
  {},
  ...["odd-tags", "datadog-slos", "dynatrace-environment"].map((subpath) =>
    project.require(`cfn-resources/${subpath}`),
  ),
);
const { CfnPairs, CfnMap } = classes;

function tagged(Class, props, change = (tags) => tags.add("team", "shop", { applyToLaunchedInstances: false })) {
  const resource = new Class(newStack(), "It", props);
  change(cdk.Tags.of(resource.stack));
  return propertiesOf(resource);
}

const team = { Key: "team", Value: "shop" };
for (const [name, props, expected] of [
  ["CfnPairs", {}, { Tags: [team] }],
  [
    "CfnPairs",
    { tags: [{ key: "team", value: "old", note: "kept" }, { key: "bare" }] },
    { Tags: [{ Key: "bare" }, { ...team, Note: "kept" }] },
  ],
  ["CfnMap", { labels: { zone: "a" } }, { Labels: { team: "shop", zone: "a" } }],
  ["CfnSpelt", {}, { Tags: [{ TagKey: "team", TagValue: "shop" }] }],
  ["CfnFlagged", {}, { Tags: [{ ...team, Inherit: false }] }],
  ["CfnWrapped", {}, { Tags: { Items: [team] } }],
  ["CfnEach", { parts: [{ kind: "a" }, {}] }, { Parts: [{ Kind: "a", Tags: [team] }, { Tags: [team] }] }],
  ["CfnEach", {}, undefined],
  ["CfnInside", { setup: { kind: "a" } }, { Setup: { Kind: "a", Tags: { team: "shop" } } }],
  ["CfnInside", {}, undefined],
  ["CfnNeeded", { tags: [] }, { Tags: [team] }],
  ["CfnNever", {}, undefined],
  ["CfnSLO", { tags: ["team:old:er", "bare"] }, { Tags: ["bare", "team:shop"] }],
  ["CfnSyntheticMonitor", {}, { Tags: [{ ...team, Context: "CONTEXTLESS" }] }],
]) {
  test(`${name} with ${JSON.stringify(props)}`, () => assert.deepEqual(tagged(classes[name], props), expected));
}

test("priorities, removals and order are those of the CDK's own constructs", () => {
  const props = { tags: ["z", "low", "high", "gone", "stays"].map((key) => ({ key, value: "own" })) };
  const change = (tags) => {
    tags.add("low", "new", { priority: 10 });
    tags.add("high", "new");
    tags.add("high", "weaker", { priority: 60 });
    tags.add("a", cdk.Aws.REGION);
    tags.add("never", "new", { excludeResourceTypes: ["Odd::Tags::Pairs", "AWS::SNS::Topic"] });
    tags.remove("gone");
    tags.remove("stays", { priority: 10 });
  };
  const ours = tagged(CfnPairs, props, change);
  assert.deepEqual(ours, tagged(tool("aws-cdk-lib/aws-sns").CfnTopic, props, change));
  assert.deepEqual(
    ours.Tags.map((tag) => tag.Key),
    ["a", "high", "low", "stays", "z"],
  );
});

test("the manager knows the tags in the props, in each shape", () => {
  for (const [name, props] of [
    ["CfnPairs", { tags: [{ key: "own", value: "a:b" }, cdk.Fn.conditionIf("Is", { key: "b" }, { key: "c" })] }],
    ["CfnMap", { labels: { own: "a:b" } }],
    ["CfnSpelt", { tags: [{ tagKey: "own", tagValue: "a:b" }] }],
    ["CfnFlagged", { tags: [{ key: "own", value: "a:b", inherit: true }] }],
    ["CfnWrapped", { tags: { items: [{ key: "own", value: "a:b" }] } }],
    ["CfnEach", { parts: [{}, { tags: [{ key: "own", value: "a:b" }] }] }],
    ["CfnSLO", { tags: ["own:a:b"] }],
  ]) {
    const manager = cdk.TagManager.of(new classes[name](newStack(), "It", props));
    assert.deepEqual([name, manager.hasTags(), manager.tagValues()], [name, true, { own: "a:b" }]);
    manager.removeTag("own", 200);
    assert.deepEqual([name, manager.hasTags()], [name, false]);
  }
});

test("without Tags.of, tags stay as they are written", () => {
  assert.deepEqual(
    tagged(CfnPairs, { tags: [{ key: "b" }, { key: "a" }] }, () => {}),
    { Tags: [{ Key: "b" }, { Key: "a" }] },
  );
  assert.deepEqual(
    tagged(CfnMap, { labels: {} }, () => {}),
    { Labels: {} },
  );
});

test("tags reach each branch of an Fn::If, and no other function", () => {
  const tags = cdk.Fn.conditionIf("Is", [{ key: "a" }], cdk.Aws.NO_VALUE);
  assert.deepEqual(tagged(CfnPairs, { tags }), { Tags: { "Fn::If": ["Is", [{ Key: "a" }, team], [team]] } });
  assert.throws(
    () => tagged(CfnPairs, { tags: cdk.Token.asAny({ Ref: "All" }) }),
    /Stack\/It .* cannot be added to Tags/,
  );
});

test("a tag's value may come from another stack", () => {
  const source = new CfnMap(newStack(), "Source");
  const monitor = new classes.CfnSLO(newStack(source.node.root, "Other"), "It");
  cdk.Tags.of(monitor).add("from", source.ref);
  assert.match(
    JSON.stringify(propertiesOf(monitor)),
    /^{"Tags":\[{"Fn::Join":\["",\["from:",{"Fn::ImportValue":"Stack:/,
  );
});
