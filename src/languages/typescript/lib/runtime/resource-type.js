// What all constructs of one generated class share. Each part is worked out on first use, so an import costs little.
"use strict";

const { Counterpart, findClass } = require("./counterpart.js");
const { Renderer } = require("./render.js");
const { Shapes, nameOf } = require("./shapes.js");

/** @import { LibraryClass } from "./counterpart.js" */
/** @import { Definition, Encoding, JsonRecord, RecordForm, TagPlace } from "./data.js" */

class ResourceType {
  /**
   * @param {Definition} definition
   * @param {LibraryClass | undefined} libraryClass
   */
  constructor(definition, libraryClass) {
    this.definition = definition;
    this.shapes = new Shapes(definition.shapes());
    this.record = /** @type {RecordForm} */ (this.shapes.open("props").form);
    /** @type {Map<string, Encoding | undefined>} By the prop's name. */
    this.encodings = new Map(Object.values(definition.members ?? {}).map(([name, encoding]) => [name, encoding]));
    this.counterpart = libraryClass && new Counterpart(libraryClass);
    const isUnknown = (/** @type {[string, string]} */ [name, key]) =>
      !this.encodings.has(name) && nameOf(this.record, key) === undefined;
    /** The props that the counterpart has and the schema lacks, each with its key. The counterpart renders them. */
    this.libraryProps = new Map([...(this.counterpart?.keys ?? [])].filter(isUnknown));
    /** @type {TagPlace | undefined} */
    this.tagPlace = definition.tags ?? this.counterpart?.tagPlace();
  }

  /**
   * The name of the top-level prop with this key.
   * @param {string} key
   */
  nameOf(key) {
    return nameOf(this.record, key) ?? [...this.libraryProps].find(([, libraryKey]) => libraryKey === key)?.[0];
  }

  /**
   * The properties that a template has for these props.
   * @param {JsonRecord} resolved
   */
  render(resolved) {
    const { counterpart, libraryProps } = this;
    const props = Object.entries(resolved);
    const inSchema = props.filter(([name]) => !libraryProps.has(name));
    const fromLibrary = counterpart?.render(Object.fromEntries(props.filter(([name]) => libraryProps.has(name))));
    const renderer = new Renderer(this.shapes);
    const rendered = renderer.record(this.record, { ...Object.fromEntries(inSchema), ...fromLibrary });
    if (counterpart) {
      // The counterpart gets one prop at a time, so that a value which it refuses does not affect the other props.
      const compounds = inSchema.filter(([, value]) => typeof value === "object");
      const renderEach = () => compounds.map(([name, value]) => counterpart.tryRender({ [name]: value }));
      renderer.adoptLibrarySpelling(rendered, () => Object.assign({}, ...renderEach()));
    }
    return rendered;
  }
}

/**
 * The class that the installed aws-cdk-lib has for a definition, if any.
 * @param {Definition} definition
 * @param {string} name The name of the generated class.
 */
function libraryClassOf({ library, type }, name) {
  return library === undefined ? undefined : findClass(library, name, type);
}

exports.ResourceType = ResourceType;
exports.libraryClassOf = libraryClassOf;
