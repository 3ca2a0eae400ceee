// Constructs for AWS's own schemas, against real templates and against the CDK's names. CFNFORGE_SCHEMAS names
// another source of schemas, such as the enhanced bundle.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { before, describe, test } = require("node:test");
const { gunzipSync } = require("node:zlib");
const { Project, cdk, newStack, tool } = require("./support.js");

const data = process.env.CFNFORGE_DATA && ((file) => path.resolve(process.env.CFNFORGE_DATA, file));

/** Short tags become their long forms, and dates stay text. So do `y`, `n` and `e1`, which the library converts. */
function readTemplate(file) {
  const YAML = tool("yaml");
  const text = fs.readFileSync(file, "utf8").replace(/^\ufeff/, "");
  if (text.trimStart().startsWith("{")) return JSON.parse(text);
  const customTags = (tags) => tags.filter(({ tag }) => !tag.endsWith(":timestamp"));
  const document = YAML.parseDocument(text, { version: "1.1", customTags, uniqueKeys: false });
  const read = (node) => {
    if (YAML.isAlias(node)) return read(node.resolve(document));
    let value = /^([yn]|e.*)$/i.test(node?.source) ? node.source : (node?.value ?? null);
    if (YAML.isSeq(node)) value = node.items.map(read);
    if (YAML.isMap(node)) {
      const pairs = ({ key, value }) =>
        key.source === "<<" ? [read(value)].flat().flatMap(Object.entries) : [[read(key), read(value)]];
      value = Object.fromEntries(node.items.flatMap(pairs));
    }
    const name = node?.tag?.match(/^!(.+)/)?.[1];
    return name ? { [["Ref", "Condition"].includes(name) ? name : `Fn::${name}`]: value } : value;
  };
  return read(document.contents);
}

describe("the whole registry", { skip: !data && "needs CFNFORGE_DATA" }, () => {
  let project;
  before(() => {
    project = new Project("real").build("out", process.env.CFNFORGE_SCHEMAS ?? data("registry-2026-08-07.zip"));
  });

  /** The class for a resource type, with its runtime data. */
  function classOf(type) {
    const [vendor, service, resource] = String(type).split("::");
    const file = project.path(`out/typescript/lib/${vendor}-${service}.js`.toLowerCase());
    const Class = fs.existsSync(file) ? project.require(file)[`Cfn${resource}`] : undefined;
    return Class && { Class, definition: Class[Object.getOwnPropertySymbols(Class)[0]].definition };
  }

  /** A template's value as a user would type it: with names for keys, and tokens for functions. */
  function typed(shapes, shape, value) {
    const { Checker } = project.require("cfn-resources/runtime/check");
    const { fieldOf, nameOf } = project.require("cfn-resources/runtime/shapes");
    const { isIntrinsic, isObject } = project.require("cfn-resources/runtime/values");
    if (isIntrinsic(value) && shape !== "props") return cdk.Token.asAny(value);
    const { form } = new Checker(shapes, { takesKeys: true }).judge(shapes.open(shape).form, value);
    if (Array.isArray(value)) return value.map((item) => typed(shapes, form.list ?? "any", item));
    if (!isObject(value)) return value;
    const entry = ([key, item]) => {
      const name = form.fields && nameOf(form, key);
      return [name ?? key, typed(shapes, name ? fieldOf(form, name)[1] : (form.map ?? form.rest ?? "any"), item)];
    };
    return Object.fromEntries(Object.entries(value).map(entry));
  }

  test("the values of good templates raise no alarm, and come back as they were", (t) => {
    const { Shapes } = project.require("cfn-resources/runtime/shapes");
    project.run("python3", "-m", "zipfile", "-e", data("templates-outside.zip"), "outside");
    const below = (folder) => fs.readdirSync(folder, { recursive: true }).map((file) => path.join(folder, file));
    const files = [data("templates"), project.path("outside")]
      .flatMap(below)
      .filter((file) => /\.(json|ya?ml)$/.test(file));
    const alarms = [];
    let count = 0;
    for (const file of files) {
      const stack = newStack();
      for (const { Type, Properties } of Object.values(readTemplate(file).Resources ?? {}).filter(Boolean)) {
        const found = classOf(Type);
        if (!found) continue;
        const props = typed(new Shapes(found.definition.shapes()), "props", Properties ?? {});
        const resource = new found.Class(stack, `R${count++}`, props);
        alarms.push(...resource.node.validate().map((message) => `${path.basename(file)}: ${message}`));
        const [rendered] = Object.values(stack.resolve(resource._toCloudFormation()).Resources);
        assert.deepEqual(rendered.Properties ?? {}, Properties ?? {}, file);
      }
    }
    t.diagnostic(`${count} resources of ${files.length} templates`);
    assert.ok(count > 5000);
    assert.deepEqual(alarms, []);
  });

  test("classes, props and attributes have the CDK's names", (t) => {
    const assembly = path.join(path.dirname(tool.resolve("aws-cdk-lib")), ".jsii.gz");
    const { types } = JSON.parse(gunzipSync(fs.readFileSync(assembly)));
    const pairs = [];
    for (const theirs of Object.values(types).filter((type) => type.kind === "class" && type.name.startsWith("Cfn"))) {
      const { definition, Class } = classOf(theirs.docs?.custom?.cloudformationResource) ?? {};
      if (!definition) continue;
      pairs.push([Class.name, theirs.name]);
      const getters = new Map(Object.entries(definition.attributes ?? {}).map(([getter, [key]]) => [key, getter]));
      pairs.push(
        ...theirs.properties.map((property) => [
          getters.get(property.docs?.custom?.cloudformationAttribute),
          property.name,
        ]),
      );
      for (const [name, shape] of Object.entries(definition.shapes())) {
        const fields = Object.entries((shape.is ?? shape).fields ?? {});
        const names = new Map(fields.map(([name, [key]]) => [key.toLowerCase(), name]));
        // The CDK records a property's key only at the end of the link to its docs.
        const props = types[name === "props" ? `${theirs.fqn}Props` : `${theirs.fqn}.${name}`]?.properties ?? [];
        pairs.push(...props.map((property) => [names.get(property.docs?.see?.split("-").pop()), property.name]));
      }
    }
    const shared = pairs.filter(([ours]) => ours !== undefined);
    const different = shared.filter(([ours, theirs]) => ours !== theirs);
    t.diagnostic(`${shared.length - different.length} of ${shared.length} are equal; not ${different.join(" ")}`);
    assert.ok(shared.length > 40000 && different.length <= shared.length / 1000);
  });
});
