import { CfnElement, IResolvable } from "aws-cdk-lib/core";
import { Construct } from "constructs";

// The tuple keeps the compiler from printing this type by its name, so a message shows the advice in the key.
/** A string token, which may stand for a value that an enum does not list. {@link unlisted} makes one. */
export type Unlisted = [string & { readonly "wrap other strings in unlisted()": true }][0];

/**
 * Passes any string where an enum is wanted: a token such as `parameter.valueAsString`, or a value that is newer than
 * the schema. Neither the compiler nor validation checks it.
 */
export declare function unlisted(value: string): Unlisted;

/**
 * `Fn::Sub`, written as a template literal: tokens become variables, and all else is text. A `\${` is escaped for
 * CloudFormation, so a script keeps its own variables.
 *
 * @example sub`${bucket.attrArn}/${Aws.REGION}/*` // { "Fn::Sub": "${Bucket.Arn}/${AWS::Region}/*" }
 */
export declare function sub(pieces: TemplateStringsArray, ...values: Array<string | number | IResolvable>): string;

/** `Fn::Join` with just these parts. The CDK's `Fn.join` merges the literals among them. */
export declare function join(
  delimiter: string,
  parts: ReadonlyArray<string | number | IResolvable> | IResolvable,
): string;

/** Passes any value for any property, in CloudFormation's spelling. It is not checked, renamed or pruned. */
export declare function raw(value: unknown): IResolvable;

/** Writes a text unchanged, even if the CDK would mistake it for one of its tokens. */
export declare function verbatim(text: string): string;

/** An object that the schema does not describe. Its keys reach the template as they are written. */
export interface JsonObject {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- With `unknown`, no value of an interface would fit.
  readonly [key: string]: any;
}

/** The type of a prop that must be set, where a rule says which props go together. */
export type Given = NonNullable<unknown>;

/** The type of a prop that a rule excludes. It may still be a token, which can resolve to `AWS::NoValue`. */
export type Absent = IResolvable | undefined;

type KeysOfEach<Records> = Records extends unknown ? keyof Records : never;

/** A union of records that refuses an object which mixes the props of two of them. */
export type Exclusive<Records, Keys extends PropertyKey = KeysOfEach<Records>> = Records extends unknown
  ? Records & { readonly [Key in Exclude<Keys, keyof Records>]?: Absent }
  : never;

/** Adds to the template what the CDK has no construct for, such as SAM's `Globals` or an `Fn::ForEach` key. */
export declare class TemplateFragment extends CfnElement {
  /** @param sections Parts of the template by section, in CloudFormation's spelling. They may hold tokens. */
  constructor(scope: Construct, id: string, sections: JsonObject);
  /** @internal */
  _toCloudFormation(): object;
}
