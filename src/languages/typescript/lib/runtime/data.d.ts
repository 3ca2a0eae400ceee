// The data with which a generated class drives the runtime. src/languages/typescript/print/script.rs writes it.
//
// A *name* is how TypeScript spells a property, and a *key* is how a template does.

/** One resource type. */
export interface Definition {
  readonly type: string;
  /** Prefixes of other type names that the class can stand for, such as `Custom::`. */
  readonly typePrefixes?: readonly string[];
  /** The module of aws-cdk-lib that may have a class for this type, under the same name as the generated class. */
  readonly library?: string;
  /** A second class that aws-cdk-lib may have for this type. */
  readonly copy?: { readonly library: string; readonly name: string };
  /** The transform that a stack needs for this type. */
  readonly transform?: string;
  /** The keys of the properties whose schema is known to be partly wrong. A fault in one is only a warning. */
  readonly doubted?: readonly string[];
  /** Each mutable member of an instance, with the name of the prop that it holds. */
  readonly members?: Readonly<Record<string, readonly [name: string, encoding?: Encoding]>>;
  /** Each getter of an attribute, with the attribute's name for `Fn::GetAtt`. */
  readonly attributes?: Readonly<Record<string, readonly [attribute: string, encoding?: Encoding]>>;
  readonly reference?: Reference;
  readonly tags?: TagPlace;
  /** The named types, and the props as `props`. It is a function, so that an unused class costs little. */
  readonly shapes: () => Readonly<Record<string, Shape>>;
}

/** The type as which a member returns a token. Without an encoding, the token stays an `IResolvable`. */
export type Encoding = "string" | "number" | "list";

/** A getter such as `bucketRef`, which the CDK's own constructs read when they are given this resource. */
export interface Reference {
  readonly getter: string;
  /** Each field with its attribute, or null for `Ref`. */
  readonly fields: Readonly<Record<string, string | null>>;
  /** The static method that gives the ARN, and the field that it reads. */
  readonly arn?: readonly [method: string, field: string];
}

export interface TagPlace {
  /** The keys from `Properties` down to the tags, with `*` for every item of a list. */
  readonly path: readonly string[];
  /** How many steps of the path the props must supply, because those values cannot be made from tags alone. */
  readonly given?: number;
  /** If tags are a list of objects: the fields for a tag's key and value, and then its required booleans. */
  readonly list?: readonly [key: string, value: string, ...flags: string[]];
  /** The fields with a fixed text that each tag in the list needs. */
  readonly constants?: readonly (readonly [key: string, text: string])[];
  /** What stands between a key and a value, if tags are a list of strings. */
  readonly separator?: string;
  /** Whether only an earlier release took tags here. Then none are added. */
  readonly isGone?: true;
}

/** A primitive or the name of a type, a shape with rules on top, or a compound form. */
export type Shape = string | { readonly is: Shape; readonly rules: readonly Rule[] } | Compound;

export type Primitive = "any" | "boolean" | "integer" | "number" | "string";

export type Compound =
  { readonly list: Shape } | { readonly map: Shape } | { readonly union: readonly Shape[] } | RecordForm;

/** A shape with its name resolved and its rules removed. */
export type Form = Primitive | Compound;

export interface RecordForm {
  /** The fields, by their prop names. */
  readonly fields: Readonly<Record<string, Field>>;
  /** The shape of the values under other keys, if the record allows any. */
  readonly rest?: Shape;
}

export type Field = readonly [key: string, shape: Shape, isRequired?: true];

/** A keyword of the schema, with its argument. Patterns are in JavaScript's dialect. */
export type Rule =
  | readonly [Bound, number]
  | readonly ["enum" | "enumCaseInsensitive", readonly unknown[]]
  | readonly ["pattern", source: string, asWritten?: string]
  | readonly ["uniqueItems"]
  | readonly ["oneOf" | "anyOf", groups: readonly (readonly string[])[]]
  | readonly ["needs" | "excludes", key: string, others: readonly string[]];

export type Bound =
  | `${"min" | "max"}${"imum" | "Length" | "Items" | "Properties"}`
  | "exclusiveMinimum"
  | "exclusiveMaximum"
  | "multipleOf";

/** What is wrong with a value. The path leads there from the value that was checked. */
export interface Fault {
  readonly path: string;
  readonly problem: string;
}

/** What a tag manager sets or removes for one key. */
export interface TagChange {
  readonly key: unknown;
  /** The tag's new value. It is absent for a removal. */
  readonly value?: unknown;
  /** Whether the change replaces a tag with the same key in the resource's props. */
  readonly beatsOwnTag: boolean;
  readonly propagates?: boolean;
}

export type JsonRecord = Record<string, unknown>;
