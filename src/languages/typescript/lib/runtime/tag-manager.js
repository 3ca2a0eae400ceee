// The tag manager of a generated construct.
//
// The CDK's manager knows three shapes, keeps only a key and a value of each tag, and cannot add to an `Fn::If`. So this
// class only records the calls of `Tags.of`, and tags.js applies them to the rendered properties. To answer a question
// such as `tagValues`, it fills a temporary manager of the CDK with the tags.
"use strict";

const { TagManager, TagType } = require("aws-cdk-lib/core");
const { isDeferred, isObject, letters } = require("./values.js");

/** @import { TagChange, TagPlace } from "./data.js" */

/** The priority that the CDK gives the tags in a resource's props. */
const OWN_PRIORITY = 50;

class TagCollector extends TagManager {
  /**
   * The call with the highest priority so far for each key. A removal has no value.
   * @type {Map<string, { value?: string, priority: number, propagates?: boolean }>}
   */
  #calls = new Map();
  #place;
  #typeName;
  #readProp;
  /** On the CDK's older types the prop's tags are set first, and so lose to a call of the same priority. */
  #isOlder;
  /** On the CDK's newer types the manager learns of the prop's tags only when the resource is rendered. */
  #knowsOwnTags;

  /**
   * @param {TagPlace} place
   * @param {string} typeName
   * @param {{ name: string, read: () => unknown }} prop The top-level prop that holds the tags.
   * @param {{ isOlder: boolean }} [counterpart] How the class of aws-cdk-lib is tagged, if it is.
   */
  constructor(place, typeName, prop, counterpart) {
    super(tagTypeOf(place), typeName, undefined, { tagPropertyName: prop.name });
    this.#place = place;
    this.#typeName = typeName;
    this.#readProp = prop.read;
    this.#isOlder = counterpart?.isOlder ?? false;
    this.#knowsOwnTags = counterpart?.isOlder ?? true;
  }

  /**
   * @override
   * @param {string} key
   * @param {string} value
   */
  setTag(key, value, priority = 0, propagates = true) {
    if (this.#wins(key, priority)) this.#calls.set(key, { value, priority, propagates });
  }

  /**
   * @override
   * @param {string} key
   * @param {number} priority
   */
  removeTag(key, priority) {
    if (this.#wins(key, priority)) this.#calls.set(key, { priority });
  }

  /** @override */
  hasTags() {
    return this.#filledManager().hasTags();
  }

  /** @override */
  tagValues() {
    return this.#filledManager().tagValues();
  }

  /**
   * @override
   * @param {unknown} [combineWithTags]
   */
  renderTags(combineWithTags) {
    const prop = this.#knowsOwnTags ? this.#readProp() : undefined;
    return this.#filledManager().renderTags(combineWithTags) ?? (isDeferred(prop) ? prop : undefined);
  }

  /** Whether rendering adds a tag to those of the prop. */
  addsTags() {
    return !this.#place.isGone && [...this.#calls.values()].some(({ value }) => value !== undefined);
  }

  /** @returns {TagChange[]} */
  changesToRender() {
    this.#knowsOwnTags = true;
    const { isGone, separator } = this.#place;
    return [...(isGone ? [] : this.#calls)].map(([key, { value, priority, propagates }]) => ({
      key,
      // Strings can be joined only while their tokens are unresolved.
      value: separator && value !== undefined ? `${key}${separator}${value}` : value,
      beatsOwnTag: this.#isOlder ? priority >= OWN_PRIORITY : priority > OWN_PRIORITY,
      propagates,
    }));
  }

  /**
   * @param {string} key
   * @param {number} priority
   */
  #wins(key, priority) {
    return priority >= (this.#calls.get(key)?.priority ?? 0);
  }

  /** One of the CDK's managers, with the tags that this one has now. */
  #filledManager() {
    const manager = new TagManager(tagTypeOf(this.#place), this.#typeName);
    const own = this.#knowsOwnTags ? ownTags(this.#readProp(), this.#place) : undefined;
    // `renderTags` also keeps the tags that it is given.
    if (this.#isOlder) manager.renderTags(own);
    for (const [key, { value, priority, propagates }] of this.#calls) {
      if (value === undefined) manager.removeTag(key, priority);
      else manager.setTag(key, value, priority, propagates);
    }
    if (!this.#isOlder) manager.renderTags(own);
    return manager;
  }
}

/** @param {TagPlace} place */
function tagTypeOf({ list }) {
  return !list ? TagType.MAP : list.length > 2 ? TagType.AUTOSCALING_GROUP : TagType.STANDARD;
}

/**
 * The tags in a top-level prop, in the form that the CDK's manager reads. A token for the whole prop gives no tags.
 * @param {unknown} prop
 * @param {TagPlace} place
 */
function ownTags(prop, { path, list, separator }) {
  /** @type {(values: unknown[], step: string) => unknown[]} */
  const stepDown = (values, step) => (step === "*" ? values.flat() : values.map((value) => fieldOf(value, step)));
  const holders = path.slice(1).reduce(stepDown, [prop]);
  const literals = holders.filter((holder) => !isDeferred(holder));
  if (!list && !separator) return Object.fromEntries(literals.filter(isObject).flatMap(Object.entries));
  const tags = literals.filter(Array.isArray).flat();
  if (!list) {
    const parts = tags.filter((tag) => typeof tag === "string").map((tag) => tag.split(separator ?? ""));
    return Object.fromEntries(parts.map(([key, ...value]) => [key, value.join(separator)]));
  }
  return tags.filter(isObject).map((tag) => {
    const [key, value, propagateAtLaunch] = list.map((field) => fieldOf(tag, field));
    return key === undefined || value === undefined ? tag : { key, value, propagateAtLaunch };
  });
}

/**
 * A literal record's value for a key, whether it is spelt as props or as in a template.
 * @param {unknown} record
 * @param {string} key
 */
function fieldOf(record, key) {
  if (!isObject(record) || isDeferred(record)) return undefined;
  return Object.entries(record).find(([name]) => letters(name) === letters(key))?.[1];
}

exports.TagCollector = TagCollector;
