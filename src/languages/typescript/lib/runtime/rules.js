// Checks one value against one of the schema's rules. A rule does not apply to a value of another kind, and is not
// broken if a token in the value could still satisfy it.
"use strict";

const { at, isRecord, nameOf } = require("./shapes.js");
const { givenEntries, isDeferred, isFunctionKey, isObject } = require("./values.js");

/** @import { Form, JsonRecord, Rule } from "./data.js" */

/**
 * A value as a message shows it.
 * @param {unknown} value
 */
function show(value) {
  if (typeof value === "string") return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
  if (Array.isArray(value)) return "a list";
  return isObject(value) ? "an object" : typeof value === "function" ? "a function" : String(value);
}

/**
 * A description of how a value breaks a rule, or false if the value keeps the rule.
 * @param {Rule} rule
 * @param {unknown} value A scalar is already converted to its form.
 * @param {Form} form
 * @returns {string | false}
 */
function breach(rule, value, form) {
  if (Array.isArray(value)) return ofList(rule, value);
  if (isObject(value)) return !Object.keys(value).some(isFunctionKey) && ofObject(rule, value, form);
  if (rule[0] === "enum" || rule[0] === "enumCaseInsensitive") {
    const mindsCase = rule[0] === "enum" && typeof value !== "boolean";
    // CloudFormation converts between 1 and "1", so values compare as text.
    /** @param {unknown} item */
    const fold = (item) => (mindsCase ? String(item) : String(item).toLowerCase());
    const listed = () => rule[1].slice(0, 20).map(show).join(", ") + (rule[1].length > 20 ? ", …" : "");
    return !rule[1].map(fold).includes(fold(value)) && `is ${show(value)}, and must be one of ${listed()}`;
  }
  return typeof value === "number" ? ofNumber(rule, value) : typeof value === "string" && ofText(rule, value);
}

/**
 * @param {Rule} rule
 * @param {string} text
 */
function ofText(rule, text) {
  switch (rule[0]) {
    case "minLength":
    case "maxLength": {
      const { length } = [...text];
      return ofCount(rule[0], rule[1], length, length, "character");
    }
    case "pattern":
      return !new RegExp(rule[1], "u").test(text) && `is ${show(text)}, and must match ${rule[2] ?? rule[1]}`;
    default:
      return false;
  }
}

/**
 * @param {Rule} rule
 * @param {number} number
 */
function ofNumber(rule, number) {
  /** @param {string} relation */
  const must = (relation) => `is ${number}, and must be ${relation} ${String(rule[1])}`;
  switch (rule[0]) {
    case "minimum":
      return number < rule[1] && must("at least");
    case "maximum":
      return number > rule[1] && must("at most");
    case "exclusiveMinimum":
      return number <= rule[1] && must("greater than");
    case "exclusiveMaximum":
      return number >= rule[1] && must("less than");
    case "multipleOf": {
      // Neither 0.3 nor 0.1 is exact in binary.
      const quotient = number / rule[1];
      const error = Math.abs(quotient - Math.round(quotient));
      return error > 8 * Number.EPSILON * Math.abs(quotient) && must("a multiple of");
    }
    default:
      return false;
  }
}

/**
 * @param {Rule} rule
 * @param {unknown[]} list
 */
function ofList(rule, list) {
  const items = list.filter((item) => item !== undefined);
  const literals = items.filter((item) => !isDeferred(item));
  switch (rule[0]) {
    case "minItems":
    case "maxItems":
      return ofCount(rule[0], rule[1], literals.length, items.length, "item");
    case "uniqueItems": {
      const seen = new Set();
      const repeated = literals.find((item) => typeof item !== "object" && seen.size === seen.add(String(item)).size);
      return repeated !== undefined && `has ${show(repeated)} more than once`;
    }
    default:
      return false;
  }
}

/**
 * @param {Rule} rule
 * @param {JsonRecord} object
 * @param {Form} form
 */
function ofObject(rule, object, form) {
  /** @param {string} key */
  const maybe = (key) => at(form, object, key) !== undefined;
  /** @param {string} key */
  const surely = (key) => maybe(key) && !isDeferred(at(form, object, key));
  /** @param {readonly string[]} keys */
  const names = (keys) => keys.map((key) => (isRecord(form) && nameOf(form, key)) || key).join(" and ");
  switch (rule[0]) {
    case "minProperties":
    case "maxProperties": {
      const values = givenEntries(object).map(([, value]) => value);
      return ofCount(rule[0], rule[1], values.filter((value) => !isDeferred(value)).length, values.length, "key");
    }
    case "oneOf":
    case "anyOf": {
      const chosen = rule[1].filter((group) => group.every(surely));
      if (rule[0] === "oneOf" && chosen.length > 1) return `takes only one of: ${chosen.map(names).join("; ")}`;
      return !rule[1].some((group) => group.every(maybe)) && `needs one of: ${rule[1].map(names).join("; ")}`;
    }
    case "needs": {
      const missing = surely(rule[1]) ? rule[2].filter((key) => !maybe(key)) : [];
      return missing.length > 0 && `has ${names([rule[1]])}, which needs ${names(missing)}`;
    }
    case "excludes": {
      const rivals = surely(rule[1]) ? rule[2].filter(surely) : [];
      return rivals.length > 0 && `has ${names([rule[1]])}, which excludes ${names(rivals)}`;
    }
    default:
      return false;
  }
}

/**
 * A count is known only as a range, since a token may resolve to `AWS::NoValue`.
 * @param {string} keyword
 * @param {number} limit
 * @param {number} least
 * @param {number} most
 * @param {string} noun
 */
function ofCount(keyword, limit, least, most, noun) {
  /** @param {number} count */
  const has = (count) => `has ${count} ${noun}${count === 1 ? "" : "s"}`;
  if (keyword.startsWith("min")) return most < limit && `${has(most)}, and the minimum is ${limit}`;
  return least > limit && `${has(least)}, and the maximum is ${limit}`;
}

exports.breach = breach;
exports.show = show;
