// What generated constructs put into a template, and what they refuse.
"use strict";

const assert = require("node:assert/strict");
const { describe, test } = require("node:test");
const { cdk, isOldest, newStack, propertiesOf, templateOf, tool, usualProject } = require("./support.js");

const project = usualProject("runtime");
const from = (subpath) => project.require(`cfn-resources/${subpath}`);
const { TemplateFragment, join, unlisted } = project.require("cfn-resources");
const { CfnService } = from("example-container");
const { CfnRule } = from("example-events");
const { CfnThing: CfnNames } = from("odd-names");
const { CfnThing: CfnShapes } = from("odd-shapes");

const make = (Class, props) => new Class(newStack(), "It", props);
const render = (Class, props) => propertiesOf(make(Class, props));
const problems = (Class, props) =>
  make(Class, props)
    .node.validate()
    .map((message) => message.split("): ")[1]);
const either = (yes, no = cdk.Aws.NO_VALUE) => cdk.Fn.conditionIf("Is", yes, no);
const NO_VALUE = { Ref: "AWS::NoValue" };

describe("rendering", () => {
  test("records get their keys back, and maps and free JSON keep theirs", () => {
    const props = {
      anything: [{ floorArea: null }],
      policy: { floorArea: {} },
      rooms: { floorArea: { floorArea: 12 } },
      tree: { branches: [{ branches: [{ leafName: "a" }] }] },
      open: { knownKey: "a", otherKey: { knownKey: 1 } },
      nest: [[], [[]]],
    };
    assert.deepEqual(render(CfnShapes, props), {
      Anything: [{ floorArea: null }],
      Policy: { floorArea: {} },
      Rooms: { floorArea: { FloorArea: 12 } },
      Tree: { Branches: [{ Branches: [{ LeafName: "a" }] }] },
      Open: { KnownKey: "a", otherKey: { knownKey: 1 } },
      Nest: [[], [[]]],
    });
  });

  test("a union's value is the record whose keys it has, and else the map", () => {
    assert.deepEqual(render(CfnShapes, { recordOrMap: { key: "a", value: "b" } }).RecordOrMap, {
      Key: "a",
      Value: "b",
    });
    assert.deepEqual(render(CfnShapes, { recordOrMap: { key: "a" } }).RecordOrMap, { key: "a" });
  });

  test("unions inside unions take no exponential time", { timeout: 20000 }, () => {
    const nest = (next, leaf) => Array.from({ length: 60 }).reduce((inner) => ({ [next]: inner }), leaf);
    assert.deepEqual(render(CfnShapes, { deep: nest("next", { right: "a" }) }).Deep, nest("Next", { Right: "a" }));
    assert.equal(problems(CfnShapes, { deep: nest("next", { wrong: "a" }) }).length, 1);
  });

  test("records inside Fn::If and lazy values may be spelt either way", () => {
    const ports = [either({ containerPort: 80 }), either({ ContainerPort: 81, Newer: 1 })];
    const logging = cdk.Lazy.any({ produce: () => either({ driver: "file" }, either({ Driver: "http" })) });
    assert.deepEqual(render(CfnService, { image: either("a", "b"), ports, logging }), {
      Image: { "Fn::If": ["Is", "a", "b"] },
      Ports: [
        { "Fn::If": ["Is", { ContainerPort: 80 }, NO_VALUE] },
        { "Fn::If": ["Is", { ContainerPort: 81, Newer: 1 }, NO_VALUE] },
      ],
      Logging: { "Fn::If": ["Is", { Driver: "file" }, { "Fn::If": ["Is", { Driver: "http" }, NO_VALUE] }] },
    });
    assert.throws(
      () => render(CfnShapes, { open: { knownKey: "a", KnownKey: "b" } }),
      /Stack\/It .*"KnownKey" is given twice/,
    );
  });

  test("two alternatives may both be tokens", () => {
    const [target] = render(CfnRule, {
      schedule: "a",
      targets: [{ queue: either({ queueArn: "q" }), discard: either({}) }],
    }).Targets;
    assert.deepEqual(target, {
      Queue: { "Fn::If": ["Is", { QueueArn: "q" }, NO_VALUE] },
      Discard: { "Fn::If": ["Is", {}, NO_VALUE] },
    });
  });

  test("a key __proto__ is neither lost nor a prototype", () => {
    const rendered = render(CfnNames, { proto: "a", inner: { proto: cdk.Aws.REGION, constructor: "c" } });
    assert.equal(
      JSON.stringify(rendered),
      '{"__proto__":"a","Inner":{"__proto__":{"Ref":"AWS::Region"},"Constructor":"c"}}',
    );
    const json = '{"Policy":{"__proto__":{"polluted":1}},"Rooms":{"__proto__":{"FloorArea":1}}}';
    const { Policy, Rooms } = JSON.parse(json.replace("FloorArea", "floorArea"));
    assert.equal(JSON.stringify(render(CfnShapes, { policy: Policy, rooms: Rooms })), json);
    assert.equal({}.polluted, undefined);
  });

  test("a date is written as the CDK writes it", () => {
    const date = new Date("2030-02-03T04:05:06.789Z");
    const At = "2030-02-03T04:05:06Z";
    assert.deepEqual(render(CfnShapes, { opens: date, visits: [{ at: date }, { at: either(date) }] }), {
      Opens: At,
      Visits: [{ At }, { At: { "Fn::If": ["Is", At, NO_VALUE] } }],
    });
    assert.equal(make(CfnShapes, { opens: date }).opens, At);
    assert.deepEqual(problems(CfnShapes, { opens: new Date(NaN) }), ["opens is Invalid Date, and must be a string"]);
  });

  test("join takes numbers", () => {
    const service = make(CfnService, { image: "a" });
    service.image = join(":", ["host", cdk.Token.asNumber(service.getAtt("Port")), 80]);
    assert.deepEqual(propertiesOf(service).Image, {
      "Fn::Join": [":", ["host", { "Fn::GetAtt": ["It", "Port"] }, "80"]],
    });
  });

  test("a resource without props has no Properties", () => assert.equal(render(CfnShapes), undefined));
});

describe("the class", () => {
  test("props can be changed, and tokens are read as the CDK's types", () => {
    const thing = make(CfnShapes, { names: ["a"], word: either("ab"), days: either(1), anything: 1 });
    thing.names.push("b");
    thing.anything = undefined;
    assert.deepEqual([typeof thing.word, typeof thing.days], ["string", "number"]);
    const [Word, Days] = [{ "Fn::If": ["Is", "ab", NO_VALUE] }, { "Fn::If": ["Is", 1, NO_VALUE] }];
    assert.deepEqual(propertiesOf(thing), { Names: ["a", "b"], Word, Days });
    thing.names = either(["c"]);
    assert.ok(Array.isArray(thing.names));
    assert.deepEqual(propertiesOf(thing).Names, { "Fn::If": ["Is", ["c"], NO_VALUE] });
  });

  test("no prop shadows a member of the base class", () => {
    const thing = make(CfnNames, { node: "a", stack: 1, ref: "b", toString: "c", maxSize: 2, Max_Size: 3 });
    thing.nodeProperty = "d";
    assert.deepEqual(
      [thing.node.id, thing.stack.node.id, thing.stack.resolve(thing.ref)],
      ["It", "Stack", { Ref: "It" }],
    );
    assert.deepEqual(propertiesOf(thing), { Node: "d", Stack: 1, Ref: "b", ToString: "c", MaxSize: 2, Max_Size: 3 });

    const inherited = Object.keys(make(CfnService, { image: "a" }));
    for (let base = Object.getPrototypeOf(CfnService.prototype); base; base = Object.getPrototypeOf(base)) {
      inherited.push(...Object.getOwnPropertyNames(base));
    }
    const names = inherited.filter((name) => !name.startsWith("_"));
    const properties = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
    project.write("clash.json", { typeName: "All::Base::Members", properties });
    project.run(process.env.CFNFORGE, "build", "clash.json", "--emit", "typescript", "-o", "clash");
    const { prototype } = project.require("./clash/typescript/lib/all-base.js").CfnMembers;
    assert.deepEqual(
      Object.getOwnPropertyNames(prototype).filter((name) => names.includes(name)),
      ["constructor"],
    );
    assert.ok(names.length > 40 && typeof prototype.constructor === "function");
  });

  test("attributes read their own names, as the CDK's types", () => {
    const thing = make(CfnNames);
    const getters = Object.getOwnPropertyNames(CfnNames.prototype).filter((name) => name.startsWith("attrDockGate"));
    const values = [...getters.sort().map((name) => thing[name]), thing.attrZones];
    assert.deepEqual(
      values.map((value) => typeof value),
      ["number", "string", "object"],
    );
    assert.deepEqual(
      thing.stack.resolve(values),
      ["DockGate", "Dock.Gate", "Zones"].map((name) => ({ "Fn::GetAtt": ["It", name] })),
    );
  });

  test("another stack's constructs, ours and the CDK's, can refer to it", { skip: isOldest }, () => {
    const [{ CfnBucket }, s3] = [from("aws-s3"), tool("aws-cdk-lib/aws-s3")];
    const bucket = make(CfnBucket);
    const other = newStack(bucket.node.root, "Other");
    const policy = new s3.CfnBucketPolicy(other, "Policy", {
      bucket,
      policyDocument: { Arn: s3.CfnBucket.arnForBucket(bucket) },
    });
    const service = new CfnService(other, "Service", { image: CfnBucket.arnForBucket(bucket) });
    const outputs = Object.values(templateOf(bucket.stack).Outputs);
    const imported = (value) => outputs.find(({ Export }) => Export.Name === value["Fn::ImportValue"]).Value;
    const { Bucket, PolicyDocument } = propertiesOf(policy);
    const arn = { "Fn::GetAtt": ["It", "Arn"] };
    assert.deepEqual([Bucket, PolicyDocument.Arn, propertiesOf(service).Image].map(imported), [
      { Ref: "It" },
      arn,
      arn,
    ]);
    assert.deepEqual([bucket, new s3.CfnBucket(other, "B"), service, null].map(CfnBucket.isCfnBucket), [
      true,
      true,
      false,
      false,
    ]);
  });

  test("overrides apply last, and what they touch is not validated", () => {
    const service = make(CfnService, { replicas: 500, logging: { driver: "file" } });
    service.addPropertyOverride("Image", "a");
    service.addPropertyOverride("Logging.Newer", true);
    service.addPropertyDeletionOverride("Replicas");
    assert.deepEqual(propertiesOf(service), { Logging: { Driver: "file", Newer: true }, Image: "a" });
  });

  test("a subclass works", () => {
    class Web extends CfnService {
      constructor(scope, id) {
        super(scope, id, { image: "web" });
        this.replicas = 2;
      }
    }
    assert.deepEqual(render(Web), { Image: "web", Replicas: 2 });
    assert.equal(Web.CFN_RESOURCE_TYPE_NAME, "Example::Container::Service");
  });

  test("modules, custom resources and SAM's types", () => {
    const stack = newStack();
    const { CfnCustomResource } = from("aws-cloudformation");
    new (from("example-web").CfnSiteModule)(stack, "Site", { domainName: "example.com" });
    new CfnCustomResource(stack, "Own", { serviceToken: "a", anyKey: 1 }, "Custom::Own");
    new (from("custom").CfnPaperLantern)(stack, "Lantern", { serviceToken: "b", colour: "red" });
    new (from("aws-sam").CfnFunction)(stack, "Function", { handler: "a" });
    new TemplateFragment(stack, "Globals", { Globals: { Function: { Role: cdk.Aws.REGION } } });
    assert.deepEqual(templateOf(stack), {
      Transform: "AWS::Serverless-2016-10-31",
      Globals: { Function: { Role: { Ref: "AWS::Region" } } },
      Resources: {
        Site: { Type: "Example::Web::Site::MODULE", Properties: { DomainName: "example.com" } },
        Own: { Type: "Custom::Own", Properties: { ServiceToken: "a", anyKey: 1 } },
        Lantern: { Type: "Custom::paper-lantern", Properties: { ServiceToken: "b", Colour: "red" } },
        Function: { Type: "AWS::Serverless::Function", Properties: { Handler: "a" } },
      },
    });
    assert.equal(from("aws-sam").CfnFunction, from("aws-serverless").CfnFunction);
    assert.throws(() => new CfnCustomResource(newStack(), "Own", {}, "Other::Own"), /cannot have the type Other::Own/);
  });
});

describe("validation", () => {
  test("synthesis fails with the construct and the property", () => {
    const message = "Stack/It (Example::Container::Service): ports[0].containerPort is 0, and must be at least 1";
    assert.throws(
      () => render(CfnService, { image: "a", ports: [{ containerPort: 0 }] }),
      (error) => error.message.includes(message),
    );
  });

  const code = (props) => ({ code: props });
  for (const [Class, props, expected] of [
    [CfnService, {}, "image is required"],
    [CfnService, { image: "a", Replicas: 1 }, "Replicas is not a known property; did you mean replicas?"],
    [CfnService, { image: "a", logging: { driver: "file", extra: 1 } }, "logging.extra is not a known property"],
    [
      CfnService,
      { image: "a", logging: { driver: "File" } },
      'logging.driver is "File", and must be one of "file", "http", "syslog"',
    ],
    [
      CfnService,
      { image: "a", serviceName: "system-a" },
      'serviceName is "system-a", and must match ^(?!system-)[a-z][a-z0-9-]{2,62}$',
    ],
    [CfnService, { image: "a", replicas: 101 }, "replicas is 101, and must be at most 100"],
    [CfnService, { image: "a", replicas: 1.5 }, "replicas is 1.5, and must be an integer"],
    [CfnService, { image: null }, "image is null, and must be a string"],
    [CfnService, { image: "a", ports: {} }, "ports is an object, and must be a list"],
    [CfnRule, { targets: [{ discard: {} }] }, "it needs one of: pattern; schedule"],
    [CfnRule, { schedule: "a", targets: [{ queue: {} }] }, "targets[0].queue.queueArn is required"],
    [
      CfnRule,
      { schedule: "a", targets: [{ discard: {}, queue: { queueArn: "q" } }] },
      "targets[0].discard is not a known property",
    ],
    [CfnNames, { maxSize: 1, Max_Size: true }, "Max_Size is true, and must be an integer"],
    [CfnNames, { proto: [] }, "proto (__proto__) is a list, and must be a string"],
    [CfnShapes, { rooms: { a: { floorArea: "big" } } }, 'rooms["a"].floorArea is "big", and must be an integer'],
    [CfnShapes, { counts: { totalName: "a", other: "b" } }, 'counts["other"] is "b", and must be an integer'],
    [CfnShapes, { source: { kind: "web", path: "a" } }, "source.path is not a known property"],
    [CfnShapes, { days: 2 }, "days is 2, and must be one of 1, 7"],
    [CfnShapes, { step: 0 }, "step is 0, and must be greater than 0"],
    [CfnShapes, { step: 0.25 }, "step is 0.25, and must be a multiple of 0.1"],
    [CfnShapes, { word: "🍐" }, "word has 1 character, and the minimum is 2"],
    [CfnShapes, { names: ["a", "b", "c"] }, "names has 3 items, and the maximum is 2"],
    [CfnShapes, { names: ["a", "a"] }, 'names has "a" more than once'],
    [CfnShapes, code({ inline: "a", bucket: "b", path: "c" }), "code takes only one of: inline; bucket and path"],
    [CfnShapes, code({ inline: "a", password: "b" }), "code has password, which needs user"],
    [CfnShapes, code({ inline: "a", token: "b", user: "c" }), "code has token, which excludes user"],
  ]) {
    test(expected, () => assert.equal(problems(Class, props)[0], expected));
  }

  test("where a schema is known to be partly wrong, a fault is a warning", () => {
    const resource = make(from("aws-sam").CfnFunction, { handler: [], events: { Tick: { type: null, Newer: 1 } } });
    assert.deepEqual(resource.node.validate(), [
      "Stack/It (AWS::Serverless::Function): handler is a list, and must be a string",
    ]);
    const [warning, ...others] = resource.node.metadata.filter((entry) => entry.type === "aws:cdk:warning");
    assert.match(warning.data, /events\["Tick"\].Newer is not a known property/);
    assert.deepEqual(others, []);
  });

  test("a number may be written as decimal text, and must be finite", () => {
    assert.deepEqual(problems(CfnShapes, { days: "7", level: "1", step: "2e-1" }), []);
    for (const step of ["0x10", "1 1", "", NaN, Infinity]) {
      assert.match(problems(CfnShapes, { step }).join(), /step is .*, and must be a number$/);
    }
    assert.match(problems(CfnShapes, { level: "2" }).join(), /level is "2", and must be one of/);
  });

  test("tokens pass, and so does what CloudFormation converts or fills in", () => {
    const ports = [
      { containerPort: cdk.Token.asNumber(either(1)) },
      { "Fn::Transform": { Name: "Macro" } },
      { containerPort: "80" },
    ];
    const service = {
      image: { Ref: "Image" },
      serviceName: `${cdk.Aws.REGION}!`,
      ports,
      replicas: "{{resolve:ssm:count}}",
    };
    assert.deepEqual(
      problems(CfnService, { ...service, logging: { driver: unlisted("newer") }, extra: undefined }),
      [],
    );
    const names = ["a", "b", either("c")];
    const exclusive = code({ inline: either("a"), bucket: "b", path: "c" });
    assert.deepEqual(problems(CfnShapes, { names, step: 0.3, word: "🍐🍐🍐", letters: "1", ...exclusive }), []);
    assert.equal(render(CfnService, { image: "a", logging: { driver: unlisted("newer") } }).Logging.Driver, "newer");
  });
});
