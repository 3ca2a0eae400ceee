// What users import from the package's root. index.d.ts documents it.
"use strict";

const { CfnElement, Token } = require("aws-cdk-lib/core");
const { join, raw, sub, verbatim } = require("./runtime/exact.js");
const { keepingAllKeys } = require("./runtime/values.js");

/** @param {string} value */
function unlisted(value) {
  return Token.isUnresolved(value) ? value : Token.asString(raw(value));
}

class TemplateFragment extends CfnElement {
  #sections;

  /**
   * @param {import("constructs").Construct} scope
   * @param {string} id
   * @param {object} sections
   */
  constructor(scope, id, sections) {
    super(scope, id);
    this.#sections = sections;
  }

  // The CDK has no public way to write a section or an arbitrary key.
  /** @override */
  _toCloudFormation() {
    return /** @type {object} */ (keepingAllKeys(this.#sections));
  }
}

exports.join = join;
exports.raw = raw;
exports.sub = sub;
exports.unlisted = unlisted;
exports.verbatim = verbatim;
exports.TemplateFragment = TemplateFragment;
