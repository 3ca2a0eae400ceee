// A resource type's counterpart: the class that the installed aws-cdk-lib has for the same type.
//
// Which props, tags and attributes that class has depends on the version that the app installs, so this file asks the
// class itself. docs/typescript.md lists the non-public members that it reads.
"use strict";

const { Aws, Stack, TagManager, Tokenization } = require("aws-cdk-lib/core");
const { Construct } = require("constructs");
const { isObject } = require("./values.js");

/** @import { CfnResource, Reference, TreeInspector } from "aws-cdk-lib/core" */
/** @import { Encoding, JsonRecord, TagPlace } from "./data.js" */

/**
 * @typedef {object} LibraryMethods The methods that we call on a class of aws-cdk-lib.
 * @property {(props: JsonRecord) => JsonRecord} renderProperties
 * @property {(inspector: TreeInspector) => void} inspect
 *
 * @typedef {(new (scope: Construct, id: string, props: object) => CfnResource & JsonRecord) &
 *   { prototype: LibraryMethods } & JsonRecord} LibraryClass
 */

/**
 * The class of this name and resource type in a module of aws-cdk-lib, if the installed version has it.
 * @param {string} module
 * @param {string} name
 * @param {string} type
 * @returns {LibraryClass | undefined}
 */
function findClass(module, name, type) {
  const request = `aws-cdk-lib/${module}`;
  try {
    require.resolve(request);
  } catch {
    // The service is newer than the library.
    return undefined;
  }
  const Class = require(request)[name];
  return Class?.CFN_RESOURCE_TYPE_NAME === type ? Class : undefined;
}

/**
 * Holds the library's constructs while we read them. It belongs to no app, so it is never synthesised.
 * @type {Stack | undefined}
 */
let scratchStack;

class Counterpart {
  /** @type {LibraryClass} */
  Class;
  /**
   * The template's key for each prop, by the prop's name.
   * @type {Map<string, string>}
   */
  keys = new Map();
  /**
   * The prop that holds the tags, and whether the manager is the member `tags`, as it is on the older types.
   * @type {{ name: string, isOlder: boolean } | undefined}
   */
  tags;
  #names;

  /** @param {LibraryClass} Class */
  constructor(Class) {
    this.Class = Class;
    // `cfnProperties` lists every prop, and gets the one for tags from whichever manager the class has.
    const [older, newer] = [Symbol("tags"), Symbol("cdkTagManager")];
    const standIn = { tags: { renderTags: () => older }, cdkTagManager: { renderTags: () => newer } };
    const props = /** @type {JsonRecord} */ (Reflect.get(Class.prototype, "cfnProperties", standIn));
    this.#names = Object.keys(props);
    const tagsName = this.#names.find((name) => props[name] === older || props[name] === newer);
    if (tagsName !== undefined) this.tags = { name: tagsName, isOlder: props[tagsName] === older };
    for (const [key, marker] of Object.entries(Class.prototype.renderProperties(this.#markers()))) {
      if (isObject(marker)) this.keys.set(String(marker["Ref"]), key);
    }
  }

  /** A value for every prop that names the prop. The library passes an intrinsic function through unchecked. */
  #markers() {
    return Object.fromEntries(this.#names.map((name) => [name, { Ref: name }]));
  }

  /**
   * Renders the given props as the library does. The other props are filled with markers, since it may require them.
   * @param {JsonRecord} resolved
   */
  render(resolved) {
    const keys = Object.keys(resolved).flatMap((name) => this.keys.get(name) ?? []);
    const rendered = keys.length > 0 ? this.Class.prototype.renderProperties({ ...this.#markers(), ...resolved }) : {};
    return Object.fromEntries(keys.map((key) => [key, rendered[key]]));
  }

  /**
   * The same as `render`, or undefined if the library refuses a value.
   * @param {JsonRecord} resolved
   */
  tryRender(resolved) {
    try {
      return this.render(resolved);
    } catch {
      return undefined;
    }
  }

  /**
   * Builds the library's construct with these props, and with a token for any other that it reads.
   * @param {JsonRecord} [given]
   */
  #build(given = {}) {
    scratchStack ??= new Stack(new Construct(/** @type {never} */ (undefined), ""), "Scratch");
    /** @type {(target: object, name: string) => unknown} */
    const get = (_, name) => (name === this.tags?.name ? undefined : (given[name] ?? Aws.NO_VALUE));
    try {
      // The props have no keys, so the library does not warn of the deprecated ones.
      return new this.Class(scratchStack, "Resource", new Proxy({}, { get }));
    } finally {
      scratchStack.node.tryRemoveChild("Resource");
    }
  }

  /**
   * Replaces the constructs in a prop as the library does. A role gives its ARN for one prop, and its name for another.
   * @param {string} name
   * @param {unknown} value
   */
  dereference(name, value) {
    // The library replaces the items of a list in place.
    return this.#build({ [name]: Array.isArray(value) ? [...value] : value })[name];
  }

  /**
   * The attributes that the class sets in its constructor, by member. Later versions have getters instead.
   * @returns {[member: string, attribute: string, encoding: Encoding | undefined][]}
   */
  attributeFields() {
    if (Object.getOwnPropertyNames(this.Class.prototype).some(isAttribute)) return [];
    const fields = Object.entries(this.#build()).filter(([member]) => isAttribute(member));
    return fields.map(([member, token]) => {
      const { displayName } = /** @type {Reference} */ (Tokenization.reverse(token));
      const type = Array.isArray(token) ? "list" : typeof token;
      return [member, displayName, type === "list" || type === "string" || type === "number" ? type : undefined];
    });
  }

  /**
   * Where the library writes tags, and in what shape.
   * @returns {TagPlace | undefined}
   */
  tagPlace() {
    const manager = this.tags && TagManager.of(this.#build());
    if (!manager) return undefined;
    manager.setTag("key", "value");
    const [key, tags] =
      Object.entries(this.tryRender({ [manager.tagPropertyName]: manager.renderTags() }) ?? {})[0] ?? [];
    if (key === undefined) return undefined;
    if (!Array.isArray(tags)) return { path: [key] };
    /** @param {unknown} value */
    const fieldsWith = (value) => Object.keys(tags[0]).filter((field) => tags[0][field] === value);
    return {
      path: [key],
      list: [fieldsWith("key")[0] ?? "Key", fieldsWith("value")[0] ?? "Value", ...fieldsWith(true)],
    };
  }
}

/** @param {string} member */
function isAttribute(member) {
  return /^attr[^a-z]/.test(member);
}

/**
 * Makes `instanceof Copy` true for the instances of `Class`. A prototype chain has room for only one of
 * the two classes that the library has for some types.
 * @param {Function} Class
 * @param {Function} Copy
 */
function passAsCopy(Class, Copy) {
  const isInstance = Copy[Symbol.hasInstance];
  Object.defineProperty(Copy, Symbol.hasInstance, {
    configurable: true,
    /**
     * @this {Function} The copy, or a subclass that inherits this method.
     * @param {unknown} value
     */
    value(value) {
      return (this === Copy && value instanceof Class) || isInstance.call(this, value);
    },
  });
}

exports.Counterpart = Counterpart;
exports.findClass = findClass;
exports.isAttribute = isAttribute;
exports.passAsCopy = passAsCopy;
