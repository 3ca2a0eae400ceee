// Looks up a resource type's shapes, and finds the field or the union's alternative that a value belongs to.
"use strict";

const { givenEntries, isDeferred, isObject } = require("./values.js");

/** @import { Field, Form, JsonRecord, Primitive, RecordForm, Rule, Shape } from "./data.js" */

class Shapes {
  #named;

  /** @param {Readonly<Record<string, Shape>>} named */
  constructor(named) {
    this.#named = new Map(Object.entries(named));
  }

  /**
   * Resolves a shape's name, and returns its form and all the rules that apply to it.
   * @param {Shape} shape
   * @returns {{ form: Form, rules: readonly Rule[] }}
   */
  open(shape) {
    if (typeof shape === "string") {
      const named = this.#named.get(shape);
      return named ? this.open(named) : { form: /** @type {Primitive} */ (shape), rules: [] };
    }
    if (!("is" in shape)) return { form: shape, rules: [] };
    const { form, rules } = this.open(shape.is);
    return { form, rules: [...rules, ...shape.rules] };
  }

  /**
   * The alternatives of a union, and of the unions among them.
   * @param {Shape} shape
   * @returns {Shape[]}
   */
  alternatives(shape) {
    const { form } = this.open(shape);
    return typeof form === "object" && "union" in form
      ? form.union.flatMap((inner) => this.alternatives(inner))
      : [shape];
  }

  /**
   * The alternatives that a value most looks like, judged by its top level alone.
   * @param {readonly Shape[]} alternatives
   * @param {unknown} value
   */
  nearest(alternatives, value) {
    const distances = alternatives.map((shape) => this.#distance(this.open(shape).form, value));
    const least = distances.reduce((left, right) => Math.min(left, right));
    return alternatives.filter((_, index) => distances[index] === least);
  }

  /**
   * How badly a value fits a form. A record with exactly the value's keys gives 0, and each unknown or missing key
   * adds 1. A map takes any keys, so it ranks between an exact record and a record with a mistake.
   * @param {Form} form
   * @param {unknown} value
   */
  #distance(form, value) {
    if (form === "any") return 0.75;
    if (value instanceof Date) return form === "string" ? 0 : Infinity;
    if (typeof form === "string") return typeof value === "object" ? Infinity : 0;
    if ("list" in form) return Array.isArray(value) ? 0 : Infinity;
    if (!isObject(value)) return Infinity;
    if (!("fields" in form)) return 0.5;
    const fields = Object.values(form.fields);
    if (fields.some(([key, shape]) => this.#namesOtherKind(shape, at(form, value, key)))) return Number.MAX_VALUE;
    const others = givenEntries(value).filter(([spelling]) => !fieldOf(form, spelling)).length;
    const missing = fields.filter(([key, , isRequired]) => isRequired && at(form, value, key) === undefined);
    return missing.length + (form.rest ? others / (4 * (others + 1)) : others);
  }

  /**
   * Whether a discriminator, which is a field with one allowed value, holds a different value.
   * @param {Shape} shape
   * @param {unknown} value
   */
  #namesOtherKind(shape, value) {
    if (typeof value !== "string" || isDeferred(value)) return false;
    return this.open(shape).rules.some(
      (rule) => rule[0] === "enum" && rule[1].length === 1 && String(rule[1][0]) !== value,
    );
  }
}

/**
 * @param {Form} form
 * @returns {form is RecordForm}
 */
function isRecord(form) {
  return typeof form === "object" && "fields" in form;
}

/** @type {WeakMap<RecordForm, Map<string, string>>} */
const namesByKey = new WeakMap();

/**
 * The name of the field with this key.
 * @param {RecordForm} record
 * @param {string} key
 */
function nameOf(record, key) {
  const names = namesByKey.get(record) ?? new Map(Object.entries(record.fields).map(([name, [key]]) => [key, name]));
  namesByKey.set(record, names);
  return names.get(key);
}

/**
 * Finds a field by its prop name, or else by its template key, which CDK users write inside `Fn.conditionIf`.
 * @param {RecordForm} record
 * @param {string} spelling
 * @returns {Field | undefined}
 */
function fieldOf(record, spelling) {
  const name = Object.hasOwn(record.fields, spelling) ? spelling : nameOf(record, spelling);
  return name === undefined ? undefined : record.fields[name];
}

/**
 * An object's value for a template key, whether the object spells it as the key or as the prop's name.
 * @param {Form} form
 * @param {JsonRecord} object
 * @param {string} key
 */
function at(form, object, key) {
  /** @param {string | undefined} spelling */
  const own = (spelling) => (spelling !== undefined && Object.hasOwn(object, spelling) ? object[spelling] : undefined);
  if (!isRecord(form)) return own(key);
  const byName = own(nameOf(form, key));
  return byName !== undefined || Object.hasOwn(form.fields, key) ? byName : own(key);
}

exports.Shapes = Shapes;
exports.at = at;
exports.fieldOf = fieldOf;
exports.isRecord = isRecord;
exports.nameOf = nameOf;
