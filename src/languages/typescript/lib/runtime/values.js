// Tests and helpers for users' values, both before and after the CDK resolves their tokens.
"use strict";

const { Token, Tokenization } = require("aws-cdk-lib/core");
const { Construct } = require("constructs");

/** @import { IResolveContext } from "aws-cdk-lib/core" */
/** @import { JsonRecord } from "./data.js" */

/**
 * @param {unknown} value
 * @returns {value is JsonRecord}
 */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/**
 * Whether a value is a construct, or another object with a member such as `roleRef`. A `CfnParameter` counts as a token.
 * @param {unknown} value
 */
function isReference(value) {
  if (!isObject(value) || isDeferred(value)) return false;
  return Construct.isConstruct(value) || Object.keys(value).some((key) => /^[a-z]\w*Ref$/.test(key));
}

/**
 * A date as the CDK writes it, in UTC and in whole seconds. Any other value gives undefined, and so does an invalid
 * date, or one that exact.js uses as a wrapper.
 * @param {unknown} value
 */
function timestampOf(value) {
  const isDate = value instanceof Date && !Number.isNaN(value.getTime()) && !Object.hasOwn(value, "toJSON");
  return isDate ? value.toISOString().replace(/\.\d+Z$/, "Z") : undefined;
}

/**
 * A property's name without case and separators, which is the same for its prop name and its template key.
 * @param {string} name
 */
function letters(name) {
  return name.toLowerCase().replace(/[\s._-]/g, "");
}

/** @param {string} key */
function isFunctionKey(key) {
  return key.startsWith("Fn::");
}

/**
 * Whether a value is an intrinsic function as a template writes it.
 * @param {unknown} value
 */
function isIntrinsic(value) {
  const keys = isObject(value) ? Object.keys(value) : [];
  return keys.length === 1 && keys.every((key) => key === "Ref" || isFunctionKey(key));
}

/**
 * Whether only synthesis or deployment will tell what a value is.
 * @param {unknown} value
 */
function isDeferred(value) {
  return Token.isUnresolved(value) || isIntrinsic(value) || (typeof value === "string" && value.includes("{{resolve:"));
}

/**
 * A resolved `Fn::If` with each branch changed, or undefined for any other value.
 * @param {unknown} value
 * @param {(branch: unknown) => unknown} change
 */
function mapBranches(value, change) {
  const operands = isObject(value) && isIntrinsic(value) ? value["Fn::If"] : undefined;
  if (!Array.isArray(operands)) return undefined;
  return {
    "Fn::If": operands.map((/** @type {unknown} */ operand, index) => (index === 0 ? operand : change(operand))),
  };
}

/**
 * An object's entries, without those that are set to undefined.
 * @param {JsonRecord} object
 */
function givenEntries(object) {
  return Object.entries(object).filter(([, value]) => value !== undefined);
}

/**
 * Makes an object from entries.
 * The CDK copies objects by assignment, which loses a key `__proto__`. An object that has one is therefore also a
 * token, which passes through each resolution as a list of entries.
 * @param {(readonly [string, unknown])[]} entries
 * @returns {JsonRecord}
 */
function objectOf(entries) {
  const object = Object.fromEntries(entries);
  if (!Object.hasOwn(object, "__proto__")) return object;
  if (Object.hasOwn(object, "resolve")) throw new Error("the CDK cannot write the keys __proto__ and resolve together");
  /** @param {IResolveContext} context */
  const resolve = (context) => {
    context.registerPostProcessor({ postProcess: objectOf });
    return Object.entries(object);
  };
  return Object.defineProperty(object, "resolve", { value: resolve });
}

/**
 * A copy of a user's value from which resolution drops no key.
 * @param {unknown} value
 * @param {unknown[]} [holders] The enclosing values. A cycle is left alone, for the CDK to report.
 * @returns {unknown}
 */
function keepingAllKeys(value, holders = []) {
  if (typeof value !== "object" || value === null || holders.includes(value)) return value;
  const inner = [...holders, value];
  if (Array.isArray(value)) return value.map((item) => keepingAllKeys(item, inner));
  const isPlain = [Object.prototype, null].includes(Reflect.getPrototypeOf(value));
  if (!isPlain || Tokenization.isResolvable(value)) return value;
  return objectOf(Object.entries(value).map(([key, item]) => [key, keepingAllKeys(item, inner)]));
}

exports.givenEntries = givenEntries;
exports.isDeferred = isDeferred;
exports.isFunctionKey = isFunctionKey;
exports.isIntrinsic = isIntrinsic;
exports.isObject = isObject;
exports.isReference = isReference;
exports.keepingAllKeys = keepingAllKeys;
exports.letters = letters;
exports.mapBranches = mapBranches;
exports.objectOf = objectOf;
exports.timestampOf = timestampOf;
