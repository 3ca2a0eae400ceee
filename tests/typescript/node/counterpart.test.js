// Generated classes in the place of those that aws-cdk-lib has for the same types. .ci/typescript runs this with two
// versions of the library, so that a change in a member that the runtime reads fails here.
"use strict";

const assert = require("node:assert/strict");
const { describe, test } = require("node:test");
const { cdk, isOldest, newStack, propertiesOf, tool, usualProject } = require("./support.js");

const project = usualProject("counterpart");
const ours = (service) => project.require(`cfn-resources/aws-${service}`);
const aws = (service) => tool(`aws-cdk-lib/aws-${service}`);
const make = (Class, props) => new Class(newStack(), "It", props);
const { CfnBucket } = ours("s3");

test("importing a service does not load the library's module for it", () => {
  ours("lambda");
  assert.deepEqual(
    Object.keys(require.cache).filter((file) => /aws-cdk-lib.aws-lambda/.test(file)),
    [],
  );
});

test("programs compile, with the declarations checked", () => {
  const programs = isOldest ? ["counterparts.ts"] : ["counterparts.ts", "references.ts"];
  project.compile(isOldest ? 5 : 7, programs, { declaration: true });
});

describe("instanceof", () => {
  test("holds for the counterpart, and for no other class", () => {
    const subclassed = make(class extends CfnBucket {});
    const classes = [CfnBucket, aws("s3").CfnBucket, aws("s3").CfnBucketPolicy];
    assert.deepEqual(
      classes.map((Class) => subclassed instanceof Class),
      [true, true, false],
    );
    assert.equal(make(aws("s3").CfnBucket) instanceof CfnBucket, false);
  });

  test("holds for a second class that the library has for the type", () => {
    const application = make(ours("kinesisanalyticsv2").CfnApplication);
    const { CfnApplication, CfnApplicationV2 } = aws("kinesisanalytics");
    const classes = [aws("kinesisanalyticsv2").CfnApplication, CfnApplicationV2];
    assert.deepEqual(
      [...classes, class extends CfnApplicationV2 {}, CfnApplication].map((Class) => application instanceof Class),
      [true, true, false, false],
    );
    assert.ok(Object.create(CfnApplicationV2.prototype) instanceof CfnApplicationV2);
  });

  test("a service, a type or a property may be newer than the library", () => {
    assert.deepEqual(propertiesOf(make(ours("newerservice").CfnThing, { name: "a" })), { Name: "a" });
    assert.deepEqual(propertiesOf(make(ours("s3").CfnNewerType, { name: "a" })), { Name: "a" });
    assert.deepEqual(
      propertiesOf(make(CfnBucket, { newerProperty: 1, lifecycleConfiguration: { rules: [{ newer: "a" }] } })),
      {
        NewerProperty: 1,
        LifecycleConfiguration: { Rules: [{ Newer: "a" }] },
      },
    );
  });
});

describe("members that the schema lacks", () => {
  test("a prop is rendered and checked by the library", () => {
    const bucket = make(CfnBucket);
    bucket.versioningConfiguration = { status: "Enabled" };
    assert.deepEqual(bucket.versioningConfiguration, { status: "Enabled" });
    assert.deepEqual(propertiesOf(bucket), { VersioningConfiguration: { Status: "Enabled" } });
    assert.equal(bucket.cfnPropertyName("versioningConfiguration"), "VersioningConfiguration");
    bucket.versioningConfiguration = {};
    assert.throws(() => propertiesOf(bucket), /Stack\/It \(AWS::S3::Bucket\)[^]*status: required/);
  });

  test("an attribute is read", () => {
    const bucket = make(CfnBucket);
    assert.equal(typeof bucket.attrDomainName, "string");
    assert.deepEqual(bucket.stack.resolve(bucket.attrDomainName), { "Fn::GetAtt": ["It", "DomainName"] });
  });
});

describe("where the library's types are not the schema's", () => {
  test("a record that is free JSON there may be spelt as in a template, and is still checked", () => {
    const subnet = (options) => make(ours("ec2").CfnSubnet, { privateDnsNameOptionsOnLaunch: options });
    const options = { HostnameType: "ip-name" };
    assert.deepEqual(propertiesOf(subnet(options)), { PrivateDnsNameOptionsOnLaunch: options });
    assert.match(subnet({ HostnameType: "other" }).node.validate().join(), /"other", and must be one of/);
    assert.match(
      make(CfnBucket, { lifecycleConfiguration: { Rules: [] } })
        .node.validate()
        .join(),
      /mean rules\?/,
    );
  });

  test("an undescribed value that is a record there may be spelt as props, and loses no key", () => {
    const groups = (filter) =>
      propertiesOf(make(ours("codebuild").CfnProject, { triggers: { filterGroups: [[filter]] } })).Triggers
        .FilterGroups;
    const filter = { Type: "EVENT", Pattern: "PUSH" };
    assert.deepEqual(groups({ type: "EVENT", pattern: "PUSH" }), [[filter]]);
    assert.deepEqual(groups(filter), [[filter]]);
    const withNewerKey = { type: "EVENT", pattern: "PUSH", newer: 1 };
    assert.deepEqual(groups(withNewerKey), [[withNewerKey]]);
  });

  test("an event pattern's detailType is renamed as the library renames it", () => {
    const props = { eventPattern: { source: ["shop"], detailType: ["Order"], detail: { detailType: ["kept"] } } };
    const written = propertiesOf(make(ours("events").CfnRule, props));
    assert.deepEqual(written, propertiesOf(make(aws("events").CfnRule, props)));
    if (!process.env.CFNFORGE_CDK) assert.deepEqual(written.EventPattern["detail-type"], ["Order"]);
  });

  test("a date is written alike", () => {
    const props = { lifecycleConfiguration: { rules: [{ status: "Enabled", expirationDate: new Date(86400001) }] } };
    assert.deepEqual(propertiesOf(make(CfnBucket, props)), propertiesOf(make(aws("s3").CfnBucket, props)));
  });
});

describe("tags", () => {
  const tags = ["low", "tie"].map((key) => ({ key, value: "own" }));
  for (const [service, name, props] of [
    ["s3", "CfnBucket", { tags }],
    ["appconfig", "CfnApplication", { name: "a", tags }],
    ["cognito", "CfnUserPool", { userPoolTags: { low: "own", tie: "own" } }],
  ]) {
    test(`${name} has the library's manager and priorities`, () => {
      const observe = (library) => {
        const resource = make(library(service)[name], props);
        const manager = cdk.TagManager.of(resource);
        const known = [manager.hasTags(), manager.tagValues(), manager.renderTags(), resource.tagsRaw];
        cdk.Tags.of(resource).add("low", "new", { priority: 49 });
        cdk.Tags.of(resource).add("tie", "new", { priority: 50 });
        return [cdk.TagManager.isTaggable(resource), known, propertiesOf(resource), manager.tagValues()];
      };
      assert.deepEqual(observe(ours), observe(aws));
    });
  }

  test("tagsRaw can be set, and the manager cannot", () => {
    const bucket = make(CfnBucket, { tags });
    bucket.tagsRaw = [{ key: "later", value: "a" }];
    assert.deepEqual(bucket.tags.tagValues(), { later: "a" });
    assert.deepEqual(propertiesOf(bucket), { Tags: [{ Key: "later", Value: "a" }] });
    assert.throws(() => (bucket.tags = []), /Stack\/It .* cannot be set; set tagsRaw/);
  });
});

describe("constructs as props", () => {
  const roleIn = (stack) => aws("iam").Role.fromRoleArn(stack, "Role", "arn:aws:iam::111111111111:role/app");

  test("the prop decides what a construct stands for", { skip: isOldest }, () => {
    const stack = newStack();
    const role = roleIn(stack);
    const roles = [role, cdk.Fn.conditionIf("Is", "a", "b")];
    const profile = new (ours("iam").CfnInstanceProfile)(stack, "Profile", { roles });
    const lambda = new (ours("lambda").CfnFunction)(stack, "Function", { role });
    assert.deepEqual(propertiesOf(profile), { Roles: ["app", { "Fn::If": ["Is", "a", "b"] }] });
    assert.equal(lambda.role, "arn:aws:iam::111111111111:role/app");
    assert.equal(roles[0], role);
    assert.deepEqual(
      stack.node.children.map(({ node }) => node.id),
      ["Role", "Profile", "Function"],
    );
  });

  test("any other construct is refused at once", () => {
    const { CfnFunction } = ours("lambda");
    assert.throws(() => make(CfnFunction, { handler: roleIn(newStack()) }), /Stack\/It .* handler takes no construct/);
    assert.throws(() => make(CfnFunction, { role: make(CfnBucket) }), /Stack\/It .*role (should be one of|takes no)/);
  });
});

describe("lookups", () => {
  const env = { account: "111111111111", region: "us-east-1" };
  const key = "ssm:account=111111111111:parameterName=/name:region=us-east-1";

  /** The lookup is in one stack, and its changed value is used in another. */
  function synthesise(context) {
    const app = new cdk.App({ context, outdir: project.path("cdk.out") });
    const name = aws("ssm").StringParameter.valueFromLookup(new cdk.Stack(app, "Source", { env }), "/name");
    new CfnBucket(new cdk.Stack(app, "User", { env }), "It", { bucketName: `${name}-logs` });
    return app.synth();
  }

  test("without context, the manifest lists what is missing", () => {
    const assembly = synthesise({});
    assert.deepEqual(
      assembly.manifest.missing.map((missing) => missing.key),
      [key],
    );
    assert.match(assembly.getStackByName("User").messages[0].entry.data, /must match .* on the next pass/);
  });

  test("with context, the real value is checked", () => {
    assert.equal(synthesise({ [key]: "shop" }).manifest.missing, undefined);
    assert.throws(() => synthesise({ [key]: "Shop" }), /bucketName is "Shop-logs", and must match/);
  });
});
