// The package as users meet it: packed, compiled, imported and upgraded.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { describe, test } = require("node:test");
const { integer, list, pair, pointers, record, schema, text } = require("./schemas.js");
const { Project, cdk, compiler, newStack, repository, templateOf, tool, usualProject } = require("./support.js");

describe("after npm pack", () => {
  const project = usualProject("package").pack("out");

  test("TypeScript 7 takes good programs and refuses mistakes", () => {
    project.compile(7, ["types.ts", "imports.mts"], { declaration: true });
    assert.equal(
      project.run("node", "js/imports.mjs"),
      "Example::Container::Service AWS::Serverless::Function function\n",
    );
  });

  test("so does TypeScript 5, with the module resolution of older CDK apps", () => {
    project.compile(5, ["types.ts"], { module: "commonjs", moduleResolution: "node10", declaration: true });
  });

  test("the message for a string in place of an enum names the way out", () => {
    const program = `import { CfnService } from "cfn-resources/example-container";
      declare const driver: string;
      export const logging: CfnService.LogConfigurationProperty = { driver };`;
    const compilerOptions = { strict: true, module: "node16", noEmit: true, skipLibCheck: true, types: [] };
    project.write("enum.ts", program).write("tsconfig.json", { compilerOptions, files: ["enum.ts"] });
    assert.throws(() => project.run(compiler(7)), /Type 'string' is not assignable.*in unlisted\(\)/);
  });

  test("importing a service loads no other", () => {
    project.require("cfn-resources/example-events");
    const loaded = Object.keys(require.cache).flatMap((file) => file.match(/cfn-resources.lib.([^/\\]+)$/)?.[1] ?? []);
    assert.deepEqual(loaded, ["example-events.js"]);
  });

  test("a schema's text makes no tag and ends no comment", () => {
    const ts = tool("typescript");
    const code = fs.readFileSync(project.path("out/typescript/lib/odd-names.d.ts"), "utf8");
    const file = ts.createSourceFile("names.d.ts", code, ts.ScriptTarget.Latest, true);
    const comments = [];
    const visit = (node) => void (comments.push(...(node.jsDoc ?? [])), ts.forEachChild(node, visit));
    visit(file);
    const hostile = comments.filter((comment) => comment.getText().includes("process.exit"));
    assert.deepEqual(file.parseDiagnostics, []);
    assert.ok(hostile.length >= 4);
    assert.deepEqual(
      hostile.filter((comment) => comment.tags || typeof comment.comment !== "string"),
      [],
    );
  });
});

test("a program written against one release compiles with a later one, and gives the same template", () => {
  const choice = (...keys) => ({ oneOf: keys.map((key) => ({ required: [key] })) });
  const first = [
    schema(
      "Aged::Shop::Basket",
      {
        Name: text,
        Size: integer,
        Colour: { enum: ["red", "blue"] },
        Days: { type: "integer", enum: [1, 7] },
        Note: text,
        Max_Size: integer,
        Lid: { $ref: "#/definitions/Lid" },
        Handle: record({ Rope: text, Wood: text }, choice("Rope", "Wood")),
        Tags: list(pair()),
        Count: integer,
        Serial: text,
      },
      {
        definitions: { Lid: record({ Hinge: text, Strap: text }) },
        required: ["Name"],
        readOnlyProperties: pointers("Count", "Serial"),
        primaryIdentifier: pointers("Name"),
      },
    ),
    schema("Aged::Gone::Crate", { Name: text }),
  ];
  const second = [
    schema(
      "Aged::Shop::Basket",
      {
        Name: text,
        Size: record({ Litres: integer }),
        Colour: { enum: ["red", "green"] },
        Days: { type: "integer", enum: [1, 30] },
        Owner: text,
        Max_Size: integer,
        MaxSize: text,
        Lid: { $ref: "#/definitions/Cover" },
        Handle: record({ Rope: text, Wood: text, Wire: text }, choice("Rope", "Wood", "Wire")),
        Tags: list(pair()),
        Count: text,
      },
      {
        definitions: { Cover: record({ Hinge: text, Strap: text }, choice("Hinge", "Strap")) },
        required: ["Owner"],
        readOnlyProperties: pointers("Count"),
        primaryIdentifier: pointers("Owner"),
        tagging: { taggable: false },
      },
    ),
    schema("Aged::Shop::BasketProps", {}),
  ];
  const project = new Project("releases").writeSchemas("first", first).writeSchemas("second", second);
  const synthesise = (program) => {
    Object.keys(require.cache)
      .filter((file) => file.startsWith(project.folder))
      .forEach((file) => delete require.cache[file]);
    const stack = newStack();
    project.require(`./js/${program}.js`).fill(stack);
    return stack;
  };

  project.build("out", "first", "--emit", "model").compile(7, ["first-release.ts"], { skipLibCheck: true });
  const before = templateOf(synthesise("first-release"));
  // The third release has the second's schemas, and must carry its history on.
  project.build("out", "second", "--compatible-with", "out").build("out", "second", "--compatible-with", "out");
  project.compile(7, ["first-release.ts", "later-release.ts"]);
  assert.deepEqual(templateOf(synthesise("first-release")), before);

  const later = synthesise("later-release");
  cdk.Tags.of(later).add("team", "shop");
  const { Properties } = templateOf(later).Resources.Basket;
  assert.deepEqual(Properties, {
    Size: { Litres: 3 },
    Colour: "green",
    Days: 30,
    Owner: "a",
    MaxSize: "b",
    Handle: { Wire: "c" },
  });
});

test("the example app synthesises templates that validate, and cdk-nag checks its constructs", () => {
  const project = new Project("example");
  fs.cpSync(repository("examples/cdk-app"), project.folder, {
    recursive: true,
    filter: (source) => !/node_modules|generated/.test(source),
  });
  project.build("generated");
  project.run(compiler(7));
  // The app has cdk-nag as a plugin, so a finding would fail this run.
  project.run("node", "build/app.js");
  const templates = ["Data", "Web"].map((stack) => project.path(`cdk.out/${stack}.template.json`));
  assert.match(fs.readFileSync(templates[0], "utf8"), /"Key": "team"/);

  // The app's one construct of the CDK's own needs a schema too.
  project.write("policy.json", schema("AWS::SNS::TopicPolicy", { Topics: list(text), PolicyDocument: {} }));
  project.run(process.env.CFNFORGE, "validate", ...templates, "--schemas", "schemas", "--schemas", "policy.json");

  // cdk-nag does see the generated topic: without its policy, there is a finding.
  const app = new cdk.App({ outdir: project.path("careless.out") });
  project.require("./build/shop.js").addStacks(app);
  assert.ok(app.node.findChild("Data").node.tryRemoveChild("AlertsPolicy"));
  const { violations } = new (tool("cdk-nag").AwsSolutionsChecks)().validateScope(app);
  const findings = violations.map(({ ruleName, violatingResources }) => [
    ruleName,
    violatingResources[0].constructPath,
  ]);
  assert.deepEqual(findings, [["AwsSolutions-SNS3", "Data/Alerts"]]);
});
