// Finds what is wrong with the literal parts of a value. Tokens pass, and so does what CloudFormation converts.
"use strict";

const { breach, show } = require("./rules.js");
const { at, fieldOf, isRecord } = require("./shapes.js");
const { givenEntries, isDeferred, isFunctionKey, isObject, letters, timestampOf } = require("./values.js");

/** @import { Fault, Form, JsonRecord, Primitive, RecordForm, Rule, Shape } from "./data.js" */
/** @import { Shapes } from "./shapes.js" */

/** Checks values against shapes. It caches its verdicts, so make a new checker once the values may have changed. */
class Checker {
  #shapes;
  #takesKeys;
  #takesNull;
  /**
   * The verdict on each value of a union. Without this cache, unions inside unions would take exponential time.
   * @type {Map<unknown, Map<Form, { form: Form, faults: Fault[] }>>}
   */
  #verdicts = new Map();

  /**
   * @param {Shapes} shapes
   * @param {object} options
   * @param {boolean} options.takesKeys Whether a record may be spelt as in a template.
   * @param {boolean} [options.takesNull] Whether null passes, as it does where a transform reads it first.
   */
  constructor(shapes, { takesKeys, takesNull = false }) {
    this.#shapes = shapes;
    this.#takesKeys = takesKeys;
    this.#takesNull = takesNull;
  }

  /**
   * @param {Shape} shape
   * @param {unknown} value
   * @returns {Fault[]}
   */
  faults(shape, value) {
    const passes = value === undefined || (value === null && this.#takesNull) || isDeferred(value);
    return passes ? [] : this.ofLiteral(shape, value);
  }

  /**
   * The faults of a value that counts as a literal, even if its keys look like an intrinsic function.
   * @param {Shape} shape
   * @param {unknown} value
   * @returns {Fault[]}
   */
  ofLiteral(shape, value) {
    const { form: declared, rules } = this.#shapes.open(shape);
    const { form, faults } = this.judge(declared, value);
    const converted = typeof form === "string" ? convert(form, value) : value;
    if (faults.some((fault) => fault.path === "")) return faults;
    /**
     * A boolean has no spelling of its own, so `enum` must see that the value was one.
     * @param {Rule} rule
     */
    const testedBy = (rule) => (rule[0] === "enum" && typeof value === "boolean" ? value : converted);
    const problems = rules.map((rule) => breach(rule, testedBy(rule), form)).filter((problem) => problem !== false);
    return [...faults, ...[...new Set(problems)].map((problem) => ({ path: "", problem }))];
  }

  /**
   * A value's faults, and the form that they were found against. For a union, that is the best alternative's form.
   * @param {Form} form
   * @param {unknown} value
   * @returns {{ form: Form, faults: Fault[] }}
   */
  judge(form, value) {
    if (typeof form === "string" || !("union" in form)) return { form, faults: this.#structure(form, value) };
    const verdicts = this.#verdicts.get(value) ?? new Map();
    const verdict = verdicts.get(form) ?? this.#union(this.#shapes.alternatives(form), value);
    this.#verdicts.set(value, verdicts.set(form, verdict));
    return verdict;
  }

  /**
   * @param {readonly Shape[]} alternatives
   * @param {unknown} value
   */
  #union(alternatives, value) {
    const records = alternatives.map((shape) => this.#shapes.open(shape).form).filter(isRecord);
    /** @param {Shape} shape */
    const attempt = (shape) => {
      const { form } = this.#shapes.open(shape);
      if (!isRecord(form) || !isObject(value)) return { form, faults: this.faults(shape, value) };
      // A token under another alternative's name may resolve to `AWS::NoValue`.
      /** @param {[string, unknown]} entry */
      const counts = ([name, item]) =>
        fieldOf(form, name) || !isDeferred(item) || !records.some((other) => fieldOf(other, name));
      return { form, faults: this.faults(shape, Object.fromEntries(Object.entries(value).filter(counts))) };
    };
    const nearest = this.#shapes.nearest(alternatives, value).map(attempt);
    const best = nearest.reduce((best, next) => (next.faults.length < best.faults.length ? next : best));
    const isValid = best.faults.length === 0 || alternatives.some((shape) => attempt(shape).faults.length === 0);
    return isValid ? { form: best.form, faults: [] } : best;
  }

  /**
   * @param {Exclude<Form, { union: unknown }>} form
   * @param {unknown} value
   * @returns {Fault[]}
   */
  #structure(form, value) {
    /** @param {string} expected */
    const mismatch = (expected) => [{ path: "", problem: `is ${show(value)}, and must be ${expected}` }];
    if (typeof form === "string") {
      return convert(form, value) === undefined ? mismatch(form === "integer" ? "an integer" : `a ${form}`) : [];
    }
    if ("list" in form) {
      if (!Array.isArray(value)) return mismatch("a list");
      return value.flatMap((item, index) => below(`[${index}]`, this.faults(form.list, item)));
    }
    if (!isObject(value)) return mismatch("an object");
    if ("fields" in form) return this.#record(form, value);
    const entries = givenEntries(value).filter(([key]) => !isFunctionKey(key));
    return entries.flatMap(([key, item]) => below(`[${show(key)}]`, this.faults(form.map, item)));
  }

  /**
   * @param {RecordForm} record
   * @param {JsonRecord} object
   * @returns {Fault[]}
   */
  #record(record, object) {
    const faults = givenEntries(object).flatMap(([name, value]) => {
      const isKnown = Object.hasOwn(record.fields, name) || this.#takesKeys || record.rest !== undefined;
      const field = isKnown ? fieldOf(record, name) : undefined;
      if (field) return below(step(name, field[0]), this.faults(field[1], value));
      if (isFunctionKey(name)) return [];
      if (record.rest) return below(`[${show(name)}]`, this.faults(record.rest, value));
      const meant = Object.keys(record.fields).find((known) => letters(known) === letters(name));
      return [{ path: step(name, name), problem: `is not a known property${meant ? `; did you mean ${meant}?` : ""}` }];
    });
    // A macro such as `Fn::Transform` may supply anything.
    if (Object.keys(object).some(isFunctionKey)) return faults;
    for (const [name, [key, , isRequired]] of Object.entries(record.fields)) {
      if (isRequired && at(record, object, key) === undefined) {
        faults.push({ path: step(name, key), problem: "is required" });
      }
    }
    return faults;
  }
}

/**
 * A value as CloudFormation reads it for a primitive, or undefined if it cannot.
 * @param {Primitive} primitive
 * @param {unknown} value
 */
function convert(primitive, value) {
  if (primitive === "any") return value;
  if (value instanceof Date) return primitive === "string" ? timestampOf(value) : undefined;
  if (!["string", "number", "boolean"].includes(typeof value)) return undefined;
  if (typeof value === "number" && !Number.isFinite(value)) return undefined;
  const text = String(value);
  if (primitive === "string") return text;
  if (primitive === "boolean") return /^([Tt]rue|TRUE|[Ff]alse|FALSE)$/.test(text) ? /^t/i.test(text) : undefined;
  if (typeof value === "number") return primitive === "number" || Number.isInteger(value) ? value : undefined;
  const numeral = primitive === "integer" ? /^[+-]?\d+$/ : /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
  return numeral.test(text.trim()) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/**
 * One step of a message's path: the prop's name, and also its template key if that differs by more than case.
 * @param {string} name
 * @param {string} key
 */
function step(name, key) {
  /** @param {string} text */
  const plain = (text) => (/^[\w.:/-]+$/.test(text) ? text : show(text));
  return `.${plain(name)}${name.toLowerCase() === key.toLowerCase() ? "" : ` (${plain(key)})`}`;
}

/**
 * @param {string} step
 * @param {Fault[]} faults
 */
function below(step, faults) {
  return faults.map(({ path, problem }) => ({ path: step + path, problem }));
}

exports.Checker = Checker;
