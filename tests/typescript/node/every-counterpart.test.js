// Every class of the real registry beside the class that the installed aws-cdk-lib has for its type.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { before, describe, test } = require("node:test");
const { isDeepStrictEqual } = require("node:util");
const { gunzipSync } = require("node:zlib");
const { Project, cdk, isOldest, newStack, tool } = require("./support.js");

// Some of the library's classes and props are deprecated, and these tests use them all.
process.env.JSII_DEPRECATED = "quiet";

const data = process.env.CFNFORGE_DATA;

/** The library's classes and interfaces, by their full names. */
function libraryTypes() {
  const assembly = path.join(path.dirname(tool.resolve("aws-cdk-lib")), ".jsii.gz");
  return JSON.parse(gunzipSync(fs.readFileSync(assembly))).types;
}

/** A token for each prop that the library's class requires. */
function fillersOf({ props }) {
  const required = props.filter(({ optional }) => !optional);
  return Object.fromEntries(required.map(({ name }) => [name, cdk.Token.asString({ Ref: name })]));
}

/** What a construct writes as its properties. */
function rendered(resource) {
  const [{ Properties }] = Object.values(resource.stack.resolve(resource._toCloudFormation()).Resources);
  return JSON.parse(JSON.stringify(Properties ?? {}));
}

describe("every counterpart", { skip: !data && "needs CFNFORGE_DATA" }, () => {
  const pairs = [];
  let types;
  before(() => {
    const schemas = process.env.CFNFORGE_SCHEMAS ?? path.resolve(data, "registry-2026-08-07.zip");
    const project = new Project("counterparts").build("out", schemas);
    types = libraryTypes();
    for (const declared of Object.values(types).filter(({ kind, name }) => kind === "class" && /^Cfn/.test(name))) {
      const module = declared.namespace?.replaceAll("_", "-");
      const file = project.path(`out/typescript/lib/${module}.js`);
      const Ours = fs.existsSync(file) && project.require(file)[declared.name];
      const props = types[`${declared.fqn}Props`]?.properties ?? [];
      if (Ours) pairs.push({ Ours, Theirs: tool(`aws-cdk-lib/${module}`)[declared.name], declared, props });
    }
  });

  /** Runs `observe` with our class and with the library's, for each of the cases of each type, and compares. */
  function compare(t, casesOf, observe, least) {
    const differences = [];
    let count = 0;
    for (const pair of pairs) {
      for (const testCase of casesOf(pair)) {
        const [ours, theirs] = [pair.Ours, pair.Theirs].map((Class) => {
          const make = (props) => new Class(newStack(), "It", { ...fillersOf(pair), ...props });
          try {
            return observe(make, testCase, pair, Class);
          } catch (error) {
            return `${Class === pair.Ours ? "ours" : "theirs"} throws ${error.message}`;
          }
        });
        count += 1;
        if (isDeepStrictEqual(ours, theirs)) continue;
        differences.push(`${pair.Ours.CFN_RESOURCE_TYPE_NAME}: ${JSON.stringify({ ours, theirs }).slice(0, 500)}`);
      }
    }
    t.diagnostic(`${count - differences.length} of ${count} are the same`);
    assert.deepEqual(differences, []);
    assert.ok(count >= least);
  }
  const once = () => [undefined];
  const members = ({ declared }) => declared.properties.filter((member) => !member.static && !member.protected);
  const isTaggable = ({ declared }) => declared.interfaces.some((name) => name.includes("ITaggable"));

  test("ours is an instance of it", (t) => {
    compare(t, once, (make, _, { Theirs }) => make() instanceof Theirs, 1000);
  });

  test("attributes, references and the statics that take them read alike", (t) => {
    const observe = (make, _, pair, Class) => {
      const resource = make();
      const getters = members(pair).filter(({ name }) => /^attr[A-Z0-9]|Ref$/.test(name));
      const statics = (pair.declared.methods ?? []).filter(({ name }) => /^(arnFor|from)/.test(name));
      const call = (name) => (name.startsWith("from") ? typeof Class[name] : Class[name](resource));
      const values = [...getters.map(({ name }) => resource[name]), ...statics.map(({ name }) => call(name))];
      return values.map((value) => [typeof value, Array.isArray(value), resource.stack.resolve(value)]);
    };
    compare(t, once, observe, 1000);
  });

  test("what is set on any member is read back, and reaches the template", (t) => {
    const observe = (make, _, pair) => {
      const resource = make();
      const tags = isTaggable(pair) && cdk.TagManager.of(resource).tagPropertyName;
      const isOtherProp = ({ name, immutable }) => !immutable && ![tags, `${tags}Raw`].includes(name);
      const names = members(pair).flatMap((member) => (isOtherProp(member) ? member.name : []));
      names.forEach((name) => (resource[name] = cdk.Token.asString({ Ref: `${name}Set` })));
      return [resource.stack.resolve(names.map((name) => resource[name])), rendered(resource)];
    };
    compare(t, once, observe, 1000);
  });

  test("tags have the same manager, values and priorities", (t) => {
    const observe = (make, _, pair) => {
      const sample = cdk.TagManager.of(new pair.Theirs(newStack(), "Sample", fillersOf(pair)));
      ["own", "tie"].forEach((key) => sample.setTag(key, "prop"));
      const resource = make({ [sample.tagPropertyName]: sample.renderTags() });
      const manager = cdk.TagManager.of(resource);
      const known = [manager.hasTags(), manager.tagValues(), manager.renderTags(), manager.tagPropertyName];
      manager.setTag("tie", "call", 50);
      manager.setTag("added", "call");
      return [Boolean(cdk.TagManager.isTaggable(resource)), known, rendered(resource), manager.tagValues()];
    };
    // The library's manager gives this type a list where its class wants a record, so any tag makes it throw.
    const isBroken = ({ Ours }) => Ours.CFN_RESOURCE_TYPE_NAME === "AWS::CloudFront::AnycastIpList";
    compare(t, (pair) => (isTaggable(pair) && !isBroken(pair) ? once() : []), observe, 700);
  });

  test("each prop takes the constructs that it takes there", { skip: isOldest && "it takes none" }, (t) => {
    const casesOf = ({ props }) =>
      props.flatMap(({ name, type }) =>
        (JSON.stringify(type).match(/aws-cdk-lib\.interfaces\.\w+\.I\w+Ref/g) ?? []).map((fqn) => {
          const [getter] = types[fqn].properties;
          const fields = types[getter.type.fqn].properties.map((field) => [field.name, `the ${field.name}`]);
          const reference = { [getter.name]: Object.fromEntries(fields) };
          return { name, value: () => (type.collection ? [reference, "text"] : reference) };
        }),
      );
    const observe = (make, { name, value }) => {
      const resource = make({ [name]: value() });
      return [resource[name], rendered(resource)];
    };
    compare(t, casesOf, observe, 450);
  });
});
