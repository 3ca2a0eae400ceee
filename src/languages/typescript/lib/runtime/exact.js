// Writes values that the CDK would otherwise simplify, drop or mistake for a token. index.d.ts documents them.
"use strict";

const { Token, Tokenization } = require("aws-cdk-lib/core");
const { isObject, keepingAllKeys } = require("./values.js");

/** @import { IResolvable, IResolveContext } from "aws-cdk-lib/core" */

/**
 * @param {(context: IResolveContext) => unknown} resolve
 * @returns {IResolvable}
 */
function resolvable(resolve) {
  const token = { creationStack: [], resolve, toString: () => Token.asString(token) };
  return token;
}

/**
 * Hides a value from the CDK until the template is turned into JSON. The wrapper is a date, because that is the one
 * kind of object that the CDK's resolution neither copies nor looks into.
 * @param {unknown} value
 */
function sealed(value) {
  return Object.assign(new Date(0), { toJSON: () => value });
}

/** @param {unknown} value */
function raw(value) {
  return resolvable((context) => {
    /** @param {unknown} resolved */
    const postProcess = (resolved) => {
      // An object with the key `__proto__` is still a token, and a string token would make text of it.
      const kept = Tokenization.isResolvable(resolved) ? sealed(context.resolve(resolved)) : resolved;
      // A stack resolves each resource, renders it and merges its overrides, and then resolves the whole template.
      // Until that last step the value poses as a string, which nothing looks into.
      return typeof kept === "object" && context.documentPath[0] === "Resources" ? Token.asString(kept) : kept;
    };
    context.registerPostProcessor({ postProcess });
    return keepingAllKeys(value);
  });
}

/** @param {string} text */
function verbatim(text) {
  return Token.asString(raw(sealed(text)));
}

/**
 * @param {string} delimiter
 * @param {unknown} parts
 */
function join(delimiter, parts) {
  /** @param {unknown} part */
  const asText = (part) => (typeof part === "number" && !Token.isUnresolved(part) ? String(part) : part);
  const hasNumber = Array.isArray(parts) && parts.some((part) => typeof part === "number");
  return Token.asString({ "Fn::Join": [delimiter, hasNumber ? parts.map(asText) : parts] });
}

/**
 * @param {readonly string[]} pieces
 * @param {unknown[]} values
 */
function sub(pieces, ...values) {
  /** @param {IResolveContext} context */
  const resolve = (context) => {
    /** @type {Record<string, unknown>} */
    const variables = {};
    /** @type {string[]} */
    const names = [];
    const texts = [pieces[0] ?? ""];
    for (const [index, value] of values.entries()) {
      /** @type {unknown} */
      const resolved = context.resolve(value);
      const piece = pieces[index + 1] ?? "";
      if (typeof resolved !== "object" && !Token.isUnresolved(resolved)) {
        texts.push(`${texts.pop()}${String(resolved)}${piece}`);
        continue;
      }
      // No logical id has an underscore, so this variable cannot hide a resource or a parameter.
      const own = `_${Object.keys(variables).length + 1}`;
      const name = nameOf(resolved) ?? own;
      if (name === own) variables[own] = resolved;
      names.push(`\${${name}}`);
      texts.push(piece);
    }
    // CloudFormation reads `${!` as `${`.
    const text = texts.flatMap((piece, index) => [piece.replaceAll("${", "${!"), names[index] ?? ""]).join("");
    return { "Fn::Sub": Object.keys(variables).length > 0 ? [text, variables] : text };
  };
  return Token.asString(resolvable(resolve));
}

/**
 * The short form of a `Ref` or an `Fn::GetAtt` inside `Fn::Sub`, such as `Logs.Arn`. Other values need a variable.
 * @param {unknown} call
 */
function nameOf(call) {
  if (!isObject(call)) return undefined;
  /** @type {unknown} */
  const parts = "Ref" in call ? [call["Ref"]] : call["Fn::GetAtt"];
  if (!Array.isArray(parts) || !parts.every((part) => typeof part === "string") || parts[0]?.includes("."))
    return undefined;
  const name = parts.join(".");
  return /^[A-Za-z0-9.:]+$/.test(name) ? name : undefined;
}

exports.join = join;
exports.raw = raw;
exports.sub = sub;
exports.verbatim = verbatim;
