// Runs tests/value-rules.json against the checks that constructs make at synthesis. The file explains its keys.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Project, newStack, repository } = require("./support.js");

const { cases } = require(repository("tests/value-rules.json"));
const properties = Object.fromEntries(cases.map(({ schema }, index) => [`Case${index}`, schema]));
const project = new Project("value-rules")
  .writeSchemas("schemas", [{ typeName: "Example::Test::Thing", properties, additionalProperties: false }])
  .build("out", "schemas");
const { CfnThing } = project.require("cfn-resources/example-test");
const stack = newStack();

cases.forEach(({ rule, keeps, breaks, unchecked, cautious }, index) => {
  const accepts = (value) =>
    new CfnThing(stack, `Thing${stack.node.children.length}`, { [`case${index}`]: value }).node.validate().length === 0;
  test(rule, () => {
    const expected = [...(cautious?.typescript ? [] : keeps), ...(unchecked?.typescript ? breaks : [])];
    assert.deepEqual([...keeps, ...breaks].filter(accepts), expected);
  });
});
