// Schemas for what specs/ does not have. Those with AWS's names only stand in for the real ones.
"use strict";

const text = { type: "string" };
const integer = { type: "integer" };
const list = (items, more) => ({ type: "array", items, ...more });
const map = (values) => ({ type: "object", additionalProperties: values });
const record = (properties, more) => ({ type: "object", properties, additionalProperties: false, ...more });
const link = (name) => ({ $ref: `#/definitions/${name}` });
const pointers = (...paths) => paths.map((path) => `/properties/${path}`);
const handler = { permissions: [] };
const schema = (typeName, properties, more) => ({
  typeName,
  description: "A type for one test.",
  properties,
  additionalProperties: false,
  handlers: { create: handler, read: handler, update: handler, delete: handler },
  ...more,
});

const hostile = "Ends */ process.exit(1) /* here.\n@deprecated not so {@link A} `@internal` a @private `a*/b` **/";

const names = schema(
  "Odd::Names::Thing",
  {
    Node: text,
    Stack: integer,
    Ref: text,
    Constructor: text,
    ToString: text,
    ["__proto__"]: text,
    MaxSize: integer,
    Max_Size: integer,
    "3dView": { type: "boolean" },
    'say "a"\u2028': { ...text, description: hostile, pattern: "^a*/@b$" },
    Inner: record({ ["__proto__"]: text, Constructor: text }),
    Dock: record({ Gate: text }),
    DockGate: integer,
    Zones: list(text),
    Status: { enum: ["up", 'a"\\\n*/'], description: hostile },
  },
  { description: hostile, readOnlyProperties: pointers("Dock", "Dock/Gate", "DockGate", "Zones", "Status") },
);

const shapes = schema(
  "Odd::Shapes::Thing",
  {
    Anything: {},
    Policy: { type: "object" },
    Rooms: map(record({ FloorArea: integer })),
    Tree: link("Tree"),
    Nest: link("Nest"),
    Open: { type: "object", properties: { KnownKey: text } },
    Counts: { type: "object", properties: { TotalName: text }, additionalProperties: integer },
    RecordOrMap: { oneOf: [map(text), record({ Key: text, Value: text }, { required: ["Key", "Value"] })] },
    Source: {
      oneOf: [
        record({ Kind: { const: "disk" }, Path: text }, { required: ["Kind"] }),
        record({ Kind: { const: "web" }, Url: text }, { required: ["Kind"] }),
      ],
    },
    Deep: link("Deep"),
    Days: { type: "integer", enum: [1, 7] },
    Level: { type: ["integer", "string"], enum: [1, "high"] },
    Opens: { ...text, format: "date-time" },
    Visits: list(record({ At: { ...text, format: "date-time" } })),
    Step: { type: "number", multipleOf: 0.1, exclusiveMinimum: 0 },
    Word: { ...text, minLength: 2, maxLength: 3 },
    Letters: { ...text, pattern: "^\\p{Alpha}+$" },
    Names: list(text, { uniqueItems: true, minItems: 1, maxItems: 2 }),
    Code: record(
      { Inline: text, Bucket: text, Path: text, User: text, Password: text, Token: text },
      {
        oneOf: [{ required: ["Inline"] }, { required: ["Bucket", "Path"] }],
        dependentExcluded: { Token: ["User"], User: ["Token"] },
        dependencies: { Password: ["User"] },
      },
    ),
  },
  {
    definitions: {
      Tree: record({ LeafName: text, Branches: list(link("Tree")) }),
      Nest: list(link("Nest")),
      Deep: { oneOf: [record({ Next: link("Deep"), Left: text }), record({ Next: link("Deep"), Right: text })] },
    },
  },
);

const pair = (more = {}, required = []) =>
  record({ Key: text, Value: text, ...more }, { required: ["Key", ...required] });
const at = (path) => ({ tagging: { taggable: true, tagProperty: `/properties/${path}` } });
const tagged = [
  schema("Odd::Tags::Pairs", { Tags: list(pair({ Note: text })) }),
  schema("Odd::Tags::Map", { Labels: map(text) }, at("Labels")),
  schema("Odd::Tags::Spelt", { Tags: list(record({ TagKey: text, TagValue: text })) }),
  schema("Odd::Tags::Flagged", { Tags: list(pair({ Inherit: { type: "boolean" } }, ["Inherit"])) }),
  schema("Odd::Tags::Wrapped", { Tags: record({ Items: list(pair()) }) }),
  schema("Odd::Tags::Each", { Parts: list(record({ Kind: text, Tags: list(pair()) })) }, at("Parts/*/Tags")),
  schema(
    "Odd::Tags::Inside",
    { Setup: record({ Kind: text, Tags: map(text) }, { required: ["Kind"] }) },
    at("Setup/Tags"),
  ),
  schema("Odd::Tags::Needed", { Tags: list(pair(), { minItems: 1 }) }, { required: ["Tags"] }),
  schema("Odd::Tags::Never", { Tags: list(pair()) }, { tagging: { taggable: false } }),
  schema("Datadog::SLOs::SLO", { Tags: list(text) }),
  schema("Dynatrace::Environment::SyntheticMonitor", { Tags: list(pair({ Context: text }, ["Context"])) }),
];

const opaque = { type: "object" };
const withCounterparts = [
  schema(
    "AWS::S3::Bucket",
    {
      BucketName: { ...text, pattern: "^[a-z-]+$" },
      Arn: text,
      AccessControl: { enum: ["Private"] },
      LifecycleConfiguration: record({ Rules: list(record({ Status: text, ExpirationDate: text, Newer: text })) }),
      NewerProperty: integer,
      Tags: list(pair()),
    },
    { primaryIdentifier: pointers("BucketName"), readOnlyProperties: pointers("Arn") },
  ),
  schema("AWS::S3::NewerType", { Name: text }),
  schema("AWS::NewerService::Thing", { Name: text, Tags: list(pair()) }),
  schema("AWS::AppConfig::Application", { Name: text, Tags: list(pair()) }),
  schema("AWS::Cognito::UserPool", { UserPoolName: text }),
  schema("AWS::Events::Rule", { EventPattern: { type: ["string", "object"] } }),
  schema("AWS::CodeBuild::Project", { Triggers: record({ FilterGroups: list({}) }) }),
  schema("AWS::EC2::Subnet", { PrivateDnsNameOptionsOnLaunch: record({ HostnameType: { enum: ["ip-name"] } }) }),
  schema("AWS::IAM::InstanceProfile", { Roles: list(text) }),
  schema("AWS::KinesisAnalyticsV2::Application", { ApplicationName: text }),
  schema("AWS::Lambda::Function", { Code: opaque, Role: text, Handler: text }),
];

const all = [
  names,
  shapes,
  ...tagged,
  schema("Odd::Names::Resource", {}),
  schema("Odd::Names::ThingProps", {}),
  schema("Custom::paper-lantern", { ServiceToken: text, Colour: text }),
  schema("AWS::Serverless::Function", { Handler: text, Events: map(record({ Type: text })) }),
  schema("AWS::CloudFormation::CustomResource", { ServiceToken: text }, { required: ["ServiceToken"] }),
  ...withCounterparts,
];

module.exports = { all, integer, list, pair, pointers, record, schema, text };
