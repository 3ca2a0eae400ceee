import { App } from "aws-cdk-lib/core";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { addStacks } from "./shop";

test("the stacks mean what their snapshots do", () => {
  const app = new App();
  addStacks(app);
  const plan = ["plan", "snapshots", app.synth().directory, "--ignore-assets", "--fail-on", "change"];
  const { status, stdout, stderr, error } = spawnSync("cfnforge", plan, { encoding: "utf8" });
  assert.equal(status, 0, error ?? stdout + stderr);
});
