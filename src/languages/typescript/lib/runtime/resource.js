// The base of every generated class, and `define`, which gives a class its members.
//
// Where aws-cdk-lib has a class for the type too, the first construct puts that counterpart's prototype beneath ours.
// Aspects and cdk-nag then take our constructs for the library's. The counterpart's constructor does not run for them,
// since it refuses some values that the schema allows.
"use strict";

const { CfnResource, ResolutionTypeHint, Token, Tokenization } = require("aws-cdk-lib/core");
const { findClass, isAttribute, passAsCopy } = require("./counterpart.js");
const { ResourceType, libraryClassOf } = require("./resource-type.js");
const { TagCollector } = require("./tag-manager.js");
const { withTags } = require("./tags.js");
const { labelOf, validate } = require("./validation.js");
const { givenEntries, isObject, isReference, keepingAllKeys, timestampOf } = require("./values.js");

/** @import { TreeInspector } from "aws-cdk-lib/core" */
/** @import { Construct } from "constructs" */
/** @import { Counterpart } from "./counterpart.js" */
/** @import { Definition, Encoding, JsonRecord, Reference, TagChange } from "./data.js" */

/** Carries the tag manager's changes through resolution, beside the props, so that the CDK finds their tokens. */
const TAG_CHANGES = "aws:cdk:tag-changes";

const DEFINITION = Symbol("definition");

const HINTS = {
  string: ResolutionTypeHint.STRING,
  number: ResolutionTypeHint.NUMBER,
  list: ResolutionTypeHint.STRING_LIST,
};

/** `CfnResource`, through which a class also inherits its counterpart's `fromBucketArn`, `arnForBucket` and the like. */
const CfnResourceWithLibraryStatics = new Proxy(CfnResource, {
  get(target, name, receiver) {
    const defined = typeof name === "string" && /^(from|arnFor)[A-Z]/.test(name) && receiver[DEFINITION];
    return defined
      ? libraryClassOf(defined.definition, defined.Class.name)?.[name]
      : Reflect.get(target, name, receiver);
  },
});

class Resource extends CfnResourceWithLibraryStatics {
  /** @type {{ Class: typeof Resource, definition: Definition, type?: ResourceType }} */
  static [DEFINITION];

  #type;
  /**
   * The props by name, including unknown ones, which validation reports.
   * @type {Map<string, unknown>}
   */
  #props = new Map();
  /**
   * The keys of the properties that an override touches.
   * @type {Set<string>}
   */
  #overridden = new Set();

  /**
   * @param {Construct} scope
   * @param {string} id
   * @param {JsonRecord} [props]
   * @param {string} [resourceType]
   */
  constructor(scope, id, props = {}, resourceType = undefined) {
    const defined = new.target[DEFINITION];
    const { definition } = defined;
    const typeName = resourceType ?? definition.type;
    if (!serves(definition, typeName)) {
      throw new TypeError(`${id}: ${new.target.name} cannot have the type ${typeName}`);
    }
    if (!isObject(props) || Tokenization.isResolvable(props)) throw new TypeError(`${id}: props must be an object`);
    const type = (defined.type ??= Resource.#prepare(defined.Class, definition));
    super(scope, id, { type: typeName, properties: props });
    this.#type = type;
    // Props may be an instance of a class with getters.
    const inherited = [...type.encodings.keys()].filter((name) => !(name in Object.prototype));
    for (const name of new Set([...givenEntries(props).map(([name]) => name), ...inherited])) {
      if (props[name] !== undefined) this.#set(name, props[name]);
    }
    if (type.tagPlace) {
      const name = type.nameOf(type.tagPlace.path[0] ?? "") ?? "tags";
      const prop = { name, read: () => this.#props.get(name) };
      this.cdkTagManager = new TagCollector(type.tagPlace, typeName, prop, type.counterpart?.tags);
    }
    if (definition.transform) this.stack.addTransform(definition.transform);
    this.node.addValidation({ validate: () => validate(this, type, this.#props, this.#unsettled()) });
  }

  /**
   * @template {typeof Resource} Class
   * @param {Class} Class
   * @param {Definition} definition
   */
  static define(Class, definition) {
    const { type, transform, members = {}, attributes = {}, reference } = definition;
    for (const [member, [name]] of Object.entries(members)) Resource.#defineProp(Class, member, name);
    for (const [member, [attribute, encoding]] of Object.entries(attributes)) {
      defineAttribute(Class, member, attribute, encoding);
    }
    if (reference) {
      defineMember(Class, reference.getter, function () {
        return referenceTo(this, reference, this.#type.counterpart);
      });
    }
    /** @type {JsonRecord} */
    const statics = { CFN_RESOURCE_TYPE_NAME: type, ...(transform && { REQUIRED_TRANSFORM: transform }) };
    statics[`is${Class.name}`] = (/** @type {unknown} */ value) =>
      isObject(value) && CfnResource.isCfnResource(value) && serves(definition, value.cfnResourceType);
    if (reference?.arn) {
      const [method, field] = reference.arn;
      statics[method] = (/** @type {Record<string, JsonRecord>} */ resource) => {
        const inLibrary = libraryClassOf(definition, Class.name)?.[method];
        return typeof inLibrary === "function" ? inLibrary(resource) : resource[reference.getter]?.[field];
      };
    }
    return Object.assign(Class, statics, { [DEFINITION]: { Class, definition } });
  }

  /**
   * @param {typeof Resource} Class
   * @param {string} member
   * @param {string} name The prop that the member holds.
   */
  static #defineProp(Class, member, name) {
    defineMember(
      Class,
      member,
      function () {
        return this.#props.get(name);
      },
      function (value) {
        this.#set(name, value);
      },
    );
  }

  /**
   * Prepares a class for its first construct, and links it to its counterpart if it has one.
   * @param {typeof Resource} Class
   * @param {Definition} definition
   */
  static #prepare(Class, definition) {
    const type = new ResourceType(definition, libraryClassOf(definition, Class.name));
    const { counterpart } = type;
    if (!counterpart) return type;

    // Our methods must come before the counterpart's, so a copy of them goes between the two prototypes.
    const { prototype } = counterpart.Class;
    Object.setPrototypeOf(
      Class.prototype,
      Object.create(prototype, Object.getOwnPropertyDescriptors(Resource.prototype)),
    );
    const Copy = definition.copy && findClass(definition.copy.library, definition.copy.name, definition.type);
    if (Copy) passAsCopy(Class, Copy);

    // An attribute reads as the counterpart's does, which may be as another type than the schema's.
    Object.getOwnPropertyNames(prototype)
      .filter(isAttribute)
      .forEach((member) => Reflect.deleteProperty(Class.prototype, member));
    counterpart.attributeFields().forEach((field) => defineAttribute(Class, ...field));

    // The counterpart's own setters would store a value where nothing reads it.
    for (const [name, key] of counterpart.keys) {
      if (!type.encodings.has(name)) Resource.#defineProp(Class, name, type.nameOf(key) ?? name);
    }
    if (counterpart.tags?.isOlder) {
      const { name } = counterpart.tags;
      Resource.#defineProp(Class, `${name}Raw`, name);
      defineMember(
        Class,
        "tags",
        function () {
          return this.cdkTagManager;
        },
        function () {
          throw new TypeError(`${labelOf(this)}: tags is the tag manager, and cannot be set; set ${name}Raw`);
        },
      );
    }
    return type;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  #set(name, value) {
    const { counterpart, encodings, libraryProps } = this.#type;
    const encoding = encodings.get(name);
    let encoded = encode(value, encoding);
    const takesText = encoding === "string" || encoding === "list" || libraryProps.has(name);
    const hasReference = () => takesText && [encoded].flat().some(isReference);
    if (hasReference() && counterpart?.keys.has(name)) {
      encoded = this.#labellingErrors(() => counterpart.dereference(name, encoded));
    }
    if (hasReference() && encoding) {
      throw new TypeError(`${labelOf(this)}: ${name} takes no construct; pass its ref or one of its attributes`);
    }
    this.#props.set(name, encoded);
  }

  /**
   * @override
   * @param {string} path
   * @param {unknown} value
   */
  addOverride(path, value) {
    super.addOverride(path, value);
    const [section, key] = (path.match(/(?:\\.|[^.])+/g) ?? []).map((step) => step.replace(/\\(.)/g, "$1"));
    if (section !== "Properties") return;
    const keys = key !== undefined ? [key] : Object.keys(isObject(value) ? value : {});
    keys.forEach((touched) => this.#overridden.add(touched));
  }

  /**
   * @override
   * @param {string} name
   */
  cfnPropertyName(name) {
    const { record, counterpart } = this.#type;
    return Object.hasOwn(record.fields, name) ? record.fields[name]?.[0] : counterpart?.keys.get(name);
  }

  /** @param {TreeInspector} inspector */
  inspect(inspector) {
    // Later versions of the library record more than the type and the props.
    this.#type.counterpart?.Class.prototype.inspect.call(this, inspector);
    inspector.addAttribute("aws:cdk:cloudformation:type", this.cfnResourceType);
    inspector.addAttribute("aws:cdk:cloudformation:props", Object.fromEntries(this.#props));
  }

  /**
   * @override
   * @protected
   * @returns {JsonRecord}
   */
  get cfnProperties() {
    const changes = this.cdkTagManager?.changesToRender() ?? [];
    const props = Object.fromEntries(changes.length > 0 ? [...this.#props, [TAG_CHANGES, changes]] : this.#props);
    return /** @type {JsonRecord} */ (keepingAllKeys(props));
  }

  /**
   * @override
   * @protected
   * @param {JsonRecord} resolved
   */
  renderProperties(resolved) {
    const { [TAG_CHANGES]: changes, ...props } = resolved;
    const { tagPlace } = this.#type;
    return this.#labellingErrors(() => {
      const rendered = this.#type.render(props);
      if (!tagPlace || !changes) return rendered;
      return /** @type {JsonRecord} */ (withTags(rendered, tagPlace, /** @type {TagChange[]} */ (changes)));
    });
  }

  /**
   * Runs `work`, and names this resource in any error that it throws.
   * @template Result
   * @param {() => Result} work
   */
  #labellingErrors(work) {
    try {
      return work();
    } catch (cause) {
      throw new Error(`${labelOf(this)}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
    }
  }

  /** The props that validation skips: those that an override touches, and empty tags that `Tags.of` will add to. */
  #unsettled() {
    const names = [...this.#overridden].flatMap((key) => this.#type.nameOf(key) ?? []);
    const tags = this.cdkTagManager?.addsTags() ? this.cdkTagManager.tagPropertyName : undefined;
    return tags !== undefined && Object.keys(this.#props.get(tags) ?? {}).length === 0 ? [...names, tags] : names;
  }
}

/**
 * @param {typeof Resource} Class
 * @param {string} member
 * @param {(this: Resource) => unknown} get
 * @param {(this: Resource, value: unknown) => void} [set]
 */
function defineMember(Class, member, get, set) {
  Object.defineProperty(Class.prototype, member, { get, ...(set && { set }), configurable: true });
}

/**
 * @param {typeof Resource} Class
 * @param {string} member
 * @param {string} attribute
 * @param {Encoding | undefined} encoding
 */
function defineAttribute(Class, member, attribute, encoding) {
  defineMember(Class, member, function () {
    return encode(this.getAtt(attribute, encoding && HINTS[encoding]), encoding);
  });
}

/**
 * The result of a getter such as `bucketRef`. If the counterpart has that getter, its result is used, and the fields
 * that only the generated class has are added as non-enumerable.
 * @param {Resource} resource
 * @param {Reference} reference
 * @param {Counterpart | undefined} counterpart
 */
function referenceTo(resource, { getter, fields }, counterpart) {
  const inLibrary = counterpart && Reflect.get(counterpart.Class.prototype, getter, resource);
  const result = isObject(inLibrary) ? inLibrary : {};
  for (const [field, attribute] of Object.entries(fields).filter(([field]) => !Object.hasOwn(result, field))) {
    const value = attribute === null ? resource.ref : Token.asString(resource.getAtt(attribute));
    Object.defineProperty(result, field, { value, enumerable: result !== inLibrary });
  }
  return result;
}

/**
 * @param {Definition} definition
 * @param {string} type
 */
function serves(definition, type) {
  return type === definition.type || (definition.typePrefixes ?? []).some((prefix) => type.startsWith(prefix));
}

/**
 * Converts a value to the type that its member returns. A token is encoded as a string, a number or a list.
 * @param {unknown} value
 * @param {Encoding | undefined} encoding
 * @returns {unknown}
 */
function encode(value, encoding) {
  if (encoding === "list" && Array.isArray(value)) {
    const items = value.map((item) => encode(item, "string"));
    // The user may add to the list later, so it stays the same object if it can.
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (!encoding) return value;
  if (!Tokenization.isResolvable(value)) return (encoding === "string" && timestampOf(value)) || value;
  if (encoding === "list") return Token.asList(value);
  return encoding === "number" ? Token.asNumber(value) : Token.asString(value);
}

exports.Resource = Resource;
