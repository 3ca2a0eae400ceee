// What the tests of generated packages share. .ci/typescript installs the tools and sets CFNFORGE.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");

// The CDK's bundled validator knows none of these types, and takes seconds to start.
process.env.CDK_VALIDATION = "false";
// An app must get no deprecation warning for what the runtime does with the library's classes.
process.env.JSII_DEPRECATED ??= "fail";

const repository = (...parts) => path.join(__dirname, "../../..", ...parts);
const tools = (...parts) => repository("target/typescript", ...parts);
/** Whether the tests run in the oldest aws-cdk-lib that the package allows, which is installed in a folder of its own. */
const isOldest = process.env.CFNFORGE_CDK === "oldest";
const besideCdk = (...parts) => tools(isOldest ? "oldest" : "", ...parts);
const tool = createRequire(besideCdk("index.js"));
const cdk = tool("aws-cdk-lib/core");
const compiler = (version) => tools("node_modules", version === 5 ? "typescript" : "typescript7", "bin/tsc");

/** A folder that finds the CDK and the compilers above it. */
class Project {
  constructor(name) {
    this.folder = besideCdk("work/projects", name);
    fs.rmSync(this.folder, { recursive: true, force: true });
    this.write("package.json", "{}");
    this.require = createRequire(this.path("index.js"));
  }

  path(file) {
    return path.join(this.folder, file);
  }

  write(file, content) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), typeof content === "string" ? content : JSON.stringify(content));
    return this;
  }

  writeSchemas(folder, schemas) {
    schemas.forEach((schema, index) => this.write(`${folder}/${index}.json`, schema));
    return this;
  }

  /** Runs a command that must succeed, and gives its output. */
  run(command, ...args) {
    const { status, stdout, stderr } = spawnSync(command, args, { cwd: this.folder, encoding: "utf8" });
    assert.equal(status, 0, `${command} ${args.join(" ")}\n${stdout}${stderr}`);
    return stdout;
  }

  /** Builds the package into `out`, and installs it by a link. */
  build(out, ...args) {
    this.run(process.env.CFNFORGE, "build", "--emit", "typescript", "-o", out, ...args);
    fs.rmSync(this.path("node_modules"), { recursive: true, force: true });
    fs.mkdirSync(this.path("node_modules"));
    fs.symlinkSync(this.path(`${out}/typescript`), this.path("node_modules/cfn-resources"));
    return this;
  }

  /** Replaces the link with what `npm pack` packs. */
  pack(out) {
    const archive = this.run("npm", "pack", "--silent", `./${out}/typescript`).trim();
    fs.rmSync(this.path("node_modules/cfn-resources"));
    this.run("tar", "-xf", archive, "-C", "node_modules");
    fs.renameSync(this.path("node_modules/package"), this.path("node_modules/cfn-resources"));
    return this;
  }

  /** Compiles programs of tests/typescript/programs into `js`. The package's declarations are checked too. */
  compile(version, programs, options = {}) {
    programs.forEach((program) =>
      fs.cpSync(repository("tests/typescript/programs", program), this.path(`src/${program}`)),
    );
    const usual = { strict: true, module: "node16", target: "es2022", rootDir: "src", outDir: "js", types: ["node"] };
    this.write("tsconfig.json", {
      compilerOptions: { ...usual, ...options },
      files: programs.map((program) => `src/${program}`),
    });
    this.run(compiler(version));
    return this;
  }
}

/** A project with the package of specs/ and of schemas.js. */
function usualProject(name) {
  return new Project(name)
    .writeSchemas("schemas", require("./schemas.js").all)
    .build("out", repository("specs"), "schemas");
}

function newStack(app = new cdk.App({ outdir: besideCdk("work/cdk.out", String(process.pid)) }), id = "Stack") {
  return new cdk.Stack(app, id, {
    synthesizer: new cdk.DefaultStackSynthesizer({ generateBootstrapVersionRule: false }),
  });
}

/** The template as the CDK writes it to disk. */
function templateOf(stack) {
  return stack.node.root.synth({ force: true }).getStackArtifact(stack.artifactId).template;
}

function propertiesOf(resource) {
  return templateOf(resource.stack).Resources[resource.stack.resolve(resource.logicalId)].Properties;
}

module.exports = {
  Project,
  cdk,
  compiler,
  isOldest,
  newStack,
  propertiesOf,
  repository,
  templateOf,
  tool,
  usualProject,
};
