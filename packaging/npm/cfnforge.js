#!/usr/bin/env node
// Starts the cfnforge command from the package that npm installed for this platform.
"use strict";

const { spawn } = require("node:child_process");

const platformPackage = `cfnforge-${process.platform}-${process.arch}`;

/**
 * Ends with the status that cfnforge uses for a job that could not be done.
 * @param {string} message
 * @param {string} hint
 * @returns {never}
 */
function fail(message, hint) {
  console.error(`error: ${message}\n  hint: ${hint}`);
  process.exit(2);
}

function findCommand() {
  try {
    return require.resolve(`${platformPackage}/bin/cfnforge${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      `the package ${platformPackage}, which holds the cfnforge command, is not installed`,
      "install it beside cfnforge, without --omit=optional; if this platform has none, build cfnforge with cargo",
    );
  }
}

const command = spawn(findCommand(), process.argv.slice(2), { stdio: "inherit" });

// A signal that is sent to this process alone, as by a CI job's time limit, must stop the command too.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => command.kill(signal));
}
command.on("error", (error) =>
  fail(`cannot start cfnforge: ${error.message}`, "on Linux, the packaged command needs glibc; Alpine has musl"),
);
command.on("exit", (status, signal) => {
  process.exitCode = status ?? 2;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
