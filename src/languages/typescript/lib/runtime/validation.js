// Checks a construct's props at synthesis, and decides which faults fail it.
"use strict";

const { isDeepStrictEqual } = require("node:util");
const { Annotations, Aws, Stack } = require("aws-cdk-lib/core");
const { Checker } = require("./check.js");

/** @import { CfnResource } from "aws-cdk-lib/core" */
/** @import { ResourceType } from "./resource-type.js" */

/**
 * How a message names a resource.
 * @param {CfnResource} resource
 */
function labelOf(resource) {
  return `${resource.node.path} (${resource.cfnResourceType})`;
}

/**
 * Returns the faults in a resource's props that fail synthesis. Other faults become warnings or info messages.
 * @param {CfnResource} resource
 * @param {ResourceType} type
 * @param {Map<string, unknown>} props
 * @param {string[]} unsettled The props whose final value is not the one in `props`.
 */
function validate(resource, type, props, unsettled) {
  /**
   * @param {string[]} skipped Props that count as tokens.
   * @param {boolean} [takesKeys]
   */
  const messages = (skipped, takesKeys = false) => {
    const tokens = [...unsettled, ...skipped].map((name) => /** @type {const} */ ([name, Aws.NO_VALUE]));
    const checked = Object.fromEntries([...props, ...tokens].filter(([name]) => !type.libraryProps.has(name)));
    const checker = new Checker(type.shapes, { takesKeys, takesNull: type.definition.transform !== undefined });
    const faults = checker.ofLiteral("props", checked);
    return faults.map(({ path, problem }) => `${labelOf(resource)}: ${path.replace(/^\./, "") || "it"} ${problem}`);
  };
  if (messages([]).length === 0) return [];

  // Where the counterpart takes free JSON, code that was written for it spells records as a template does.
  const sameInLibrary = [...props].filter((prop) => rendersAsInLibrary(resource, type, prop)).map(([name]) => name);
  /** @param {string[]} skipped */
  const faultsWithout = (skipped) => {
    const inEitherSpelling = sameInLibrary.length > 0 ? messages(skipped, true) : [];
    return [...new Set([...messages([...skipped, ...sameInLibrary]), ...inEitherSpelling])];
  };
  const faults = faultsWithout([]);
  if (faults.length > 0 && isContextMissing(resource)) {
    const waiting = faults.map((fault) => `${fault} (the app lacks context, so this is checked on the next pass)`);
    waiting.forEach((message) => Annotations.of(resource).addInfo(message));
    return [];
  }
  const doubted = (type.definition.doubted ?? []).flatMap((key) => type.nameOf(key) ?? []);
  const errors = faultsWithout(doubted.filter((name) => props.has(name)));
  for (const fault of faults.filter((message) => !errors.includes(message))) {
    Annotations.of(resource).addWarningV2("cfnforge:doubtedSchema", `${fault} (the schema may be wrong here)`);
  }
  return errors;
}

/**
 * Whether the counterpart would write a prop's value just as we do.
 * @param {CfnResource} resource
 * @param {ResourceType} type
 * @param {[name: string, value: unknown]} prop
 */
function rendersAsInLibrary(resource, type, [name, value]) {
  const { counterpart } = type;
  if (!counterpart?.keys.has(name) || typeof value !== "object") return false;
  const resolved = { [name]: resource.stack.resolve(value) };
  const renderings = [counterpart.tryRender(resolved), type.render(resolved)];
  // The library leaves keys whose value is undefined, and JSON drops them.
  const [theirs, ours] = JSON.parse(JSON.stringify(renderings));
  return isDeepStrictEqual(theirs, ours);
}

/**
 * Whether a lookup anywhere in the app has given a dummy value. Apps change such values and pass them between stacks,
 * so any literal may stem from one. The CDK's command line then fetches the context and runs the app again.
 * @param {CfnResource} resource
 */
function isContextMissing(resource) {
  const stacks = resource.node.root.node.findAll().filter((construct) => Stack.isStack(construct));
  return stacks.some((stack) => Reflect.get(stack, "_missingContext")?.length > 0);
}

exports.labelOf = labelOf;
exports.validate = validate;
