// Applies the changes that a tag manager has collected to a resource's rendered properties.
"use strict";

const { isIntrinsic, isObject, mapBranches, objectOf } = require("./values.js");

/** @import { JsonRecord, TagChange, TagPlace } from "./data.js" */

/**
 * Returns a copy of a rendered value with the changes applied to the tags below it.
 * @param {unknown} value The value that is `depth` steps down the path to the tags.
 * @param {TagPlace} place
 * @param {readonly TagChange[]} changes The changes, with their tokens resolved.
 * @returns {unknown}
 */
function withTags(value, place, changes, depth = 0) {
  const inBranches = mapBranches(value, (branch) => withTags(branch, place, changes, depth) ?? { Ref: "AWS::NoValue" });
  if (inBranches) return inBranches;
  const adds = changes.some((change) => change.value !== undefined);
  const isAbsent = value === undefined || (isObject(value) && value["Ref"] === "AWS::NoValue");
  if (isAbsent && (!adds || depth <= (place.given ?? 0))) return value;
  const own = isAbsent ? undefined : value;
  const step = place.path[depth];
  if (Array.isArray(own)) {
    if (step === undefined) return inList(own, place, changes);
    if (step === "*") return own.map((item) => withTags(item, place, changes, depth + 1));
  } else if (own === undefined || (isObject(own) && (depth === 0 || !isIntrinsic(own)))) {
    const startsList = !own && (place.list ?? place.separator) !== undefined;
    if (step === undefined) return startsList ? inList([], place, changes) : inMap(own ?? {}, changes);
    const entries = new Map(Object.entries(own ?? {}));
    entries.set(step, withTags(entries.get(step), place, changes, depth + 1));
    return objectOf([...entries].filter(([, entry]) => entry !== undefined));
  }
  if (!adds) return value;
  const path = place.path.slice(0, depth).join(".");
  throw new Error(`tags cannot be added to ${path}, which is ${JSON.stringify(value)}; exclude it from Tags.of`);
}

/**
 * @param {unknown[]} own
 * @param {TagPlace} place
 * @param {readonly TagChange[]} changes
 */
function inList(own, { list = ["Key", "Value"], constants = [], separator }, changes) {
  const [keyField, valueField, ...flags] = list;
  /** @param {unknown} tag */
  const keyOf = (tag) => {
    if (separator && typeof tag === "string") return tag.split(separator)[0];
    return isObject(tag) ? tag[keyField] : undefined;
  };
  let tags = own;
  for (const { key, value, beatsOwnTag, propagates } of changes) {
    /** @param {unknown} tag */
    const hasThisKey = (tag) => JSON.stringify(keyOf(tag)) === JSON.stringify(key);
    const earlier = tags.find(hasThisKey);
    if (earlier !== undefined && !beatsOwnTag) continue;
    tags = tags.filter((tag) => !hasThisKey(tag));
    if (value === undefined) continue;
    const others = isObject(earlier) ? Object.entries(earlier) : constants;
    const set = flags.map((flag) => /** @type {const} */ ([flag, propagates]));
    tags.push(separator ? value : objectOf([[keyField, key], ...others, [valueField, value], ...set]));
  }
  // The order is the CDK's: by key, and then the tags that a function gives.
  const literal = tags.filter((tag) => typeof keyOf(tag) === "string");
  literal.sort((left, right) => String(keyOf(left)).localeCompare(String(keyOf(right))));
  return tags.length > 0 ? [...literal, ...tags.filter((tag) => typeof keyOf(tag) !== "string")] : undefined;
}

/**
 * @param {JsonRecord} own
 * @param {readonly TagChange[]} changes
 */
function inMap(own, changes) {
  const tags = new Map(Object.entries(own));
  for (const { key, value, beatsOwnTag } of changes) {
    if (typeof key !== "string") throw new Error(`a tag's key must be text here, and is ${JSON.stringify(key)}`);
    if (tags.has(key) && !beatsOwnTag) continue;
    if (value === undefined) tags.delete(key);
    else tags.set(key, value);
  }
  return tags.size > 0 ? objectOf([...tags].sort(([left], [right]) => left.localeCompare(right))) : undefined;
}

exports.withTags = withTags;
