// Turns resolved props into a template's properties. It renames the fields of records, and drops nothing.
"use strict";

const { isDeepStrictEqual } = require("node:util");
const { Checker } = require("./check.js");
const { fieldOf, isRecord } = require("./shapes.js");
const {
  givenEntries,
  isFunctionKey,
  isIntrinsic,
  isObject,
  mapBranches,
  objectOf,
  timestampOf,
} = require("./values.js");

/** @import { JsonRecord, RecordForm, Shape } from "./data.js" */
/** @import { Shapes } from "./shapes.js" */

class Renderer {
  #shapes;
  #checker;
  /** The lists and objects that were left unchanged, since the schema does not describe them. */
  #undescribed = new Set();

  /** @param {Shapes} shapes */
  constructor(shapes) {
    this.#shapes = shapes;
    this.#checker = new Checker(shapes, { takesKeys: true });
  }

  /**
   * @param {Shape} shape
   * @param {unknown} value
   * @returns {unknown}
   */
  render(shape, value) {
    if (typeof value !== "object") return value;
    if (isIntrinsic(value)) return mapBranches(value, (branch) => this.render(shape, branch)) ?? value;
    const declared = this.#shapes.open(shape).form;
    const isUnion = typeof declared === "object" && "union" in declared;
    const form = isUnion ? this.#checker.judge(declared, value).form : declared;
    if (form === "any") this.#undescribed.add(value);
    if (typeof form === "string") return (form === "string" && timestampOf(value)) || value;
    if ("list" in form && Array.isArray(value)) return value.map((item) => this.render(form.list, item));
    if (!isObject(value)) return value;
    if ("map" in form) {
      const rendered = objectOf(Object.entries(value).map(([key, item]) => [key, this.render(form.map, item)]));
      if (this.#shapes.open(form.map).form === "any") this.#undescribed.add(rendered);
      return rendered;
    }
    const siblings = this.#shapes.alternatives(shape).map((sibling) => this.#shapes.open(sibling).form);
    return isRecord(form) ? this.record(form, value, siblings.filter(isRecord)) : value;
  }

  /**
   * @param {RecordForm} record
   * @param {JsonRecord} object
   * @param {RecordForm[]} [siblings] The other records of the same union. The object may have their fields as tokens.
   */
  record(record, object, siblings = []) {
    /** @type {Map<string, unknown>} */
    const rendered = new Map();
    const owners = record.rest ? [record] : [record, ...siblings];
    for (const [name, value] of Object.entries(object)) {
      const field = owners.map((owner) => fieldOf(owner, name)).find((found) => found !== undefined);
      const [key, shape] = field ?? [name, (!isFunctionKey(name) && record.rest) || "any"];
      if (rendered.has(key)) throw new Error(`${JSON.stringify(key)} is given twice, in two spellings`);
      rendered.set(key, this.render(shape, value));
    }
    return objectOf([...rendered]);
  }

  /**
   * The class of aws-cdk-lib has records for a few values that the schema does not describe, and code that was written
   * for it spells them as props, such as `detailType` in an event pattern. Such a value is replaced by that class's
   * rendering, if the keys differ only in case and hyphens.
   * @param {unknown} rendered This renderer's result for a value. It is changed in place.
   * @param {() => unknown} renderInLibrary
   */
  adoptLibrarySpelling(rendered, renderInLibrary) {
    /** @type {(ours: unknown, theirs: unknown) => unknown} */
    const adopt = (ours, theirs) => {
      if (ours === theirs || !isCollection(ours) || !isCollection(theirs)) return ours;
      if (this.#undescribed.has(ours)) return isDeepStrictEqual(caseless(ours), caseless(theirs)) ? theirs : ours;
      for (const key of Object.keys(ours)) ours[key] = adopt(ours[key], theirs[key]);
      return ours;
    };
    if (this.#undescribed.size > 0) adopt(rendered, renderInLibrary());
  }
}

/**
 * @param {unknown} value
 * @returns {value is JsonRecord}
 */
function isCollection(value) {
  return Array.isArray(value) || isObject(value);
}

/**
 * A value with its keys in lower case and without hyphens.
 * @param {unknown} value
 * @returns {unknown}
 */
function caseless(value) {
  if (!isCollection(value)) return value;
  const letters = (/** @type {string} */ key) => key.toLowerCase().replaceAll("-", "");
  const entries = givenEntries(value).map(([key, item]) => /** @type {const} */ ([letters(key), caseless(item)]));
  return entries.sort(([left], [right]) => left.localeCompare(right));
}

exports.Renderer = Renderer;
