//! The report's codes for the spec, and for faults in the schemas themselves.

use crate::base::codes::catalogue;
use crate::ir::loss::{LossKind, Severity};

catalogue! {
    DANGLING_REFERENCE = "schema-dangling-reference", SchemaFault,
    "A `$ref` names nothing in the schema or in a loaded file. The property is kept, and takes any value.",
    r##""Owner": { "$ref": "#/definitions/Ownr" }  ->  "PrimitiveType": "Json""##;

    CIRCULAR_REFERENCE = "schema-circular-reference", SchemaFault,
    "References lead back to themselves without reaching a type. The property is kept, and takes any value.",
    r##""definitions": { "Key": { "$ref": "#/definitions/Key" } }"##;

    DANGLING_POINTER = "schema-dangling-pointer", SchemaFault,
    "A `tagProperty`, or an entry of a list such as `createOnlyProperties`, names no property, so it has no effect.",
    r#""createOnlyProperties": ["/properties/Nmae"]"#;

    MALFORMED = "schema-malformed-keyword", SchemaFault,
    "A keyword's value has the wrong form, so it is ignored. `lift` and the IR still keep it.",
    r#""Name": { "type": "string", "maxLength": "64" }"#;

    CONTRADICTION = "schema-contradiction", SchemaFault,
    "Two keywords of a schema disagree. The entry says which one the outputs follow.",
    r##""Mode": { "type": "object", "$ref": "#/definitions/ModeName" }, where ModeName is a string"##;

    BROKEN_PATTERN = "schema-broken-pattern", SchemaFault,
    "A `pattern` or a key of `patternProperties` is not a regular expression, so no value is checked against it.",
    r#""Code": { "type": "string", "pattern": "^(ab" }"#;

    EMPTY_RANGE = "schema-empty-range", SchemaFault,
    "No value lies between the lower and the upper bound of a number, a length or a count, so no template can set the property.",
    r#""Width": { "type": "integer", "minimum": 9, "maximum": 3 }"#;

    INVALID_DEFAULT = "schema-invalid-default", SchemaFault,
    "A `default` breaks its own schema, so a template that writes it out is refused.",
    r#""Flow": { "type": "string", "enum": ["low", "high"], "default": "medium" }"#;

    TOO_COMPLEX = "schema-too-complex", SchemaFault,
    "Merging the schema's `allOf`, `anyOf` and `oneOf` passed the limit of 2,000,000 steps, so the types that were not merged take any value. The code also means that read-only records have over 10,000 fields, in which case the rest do not become attributes.",
    "An `allOf` of forty `oneOf` with two records each, which has 2^40 combinations.";

    NESTED_COLLECTION = "spec-nested-collection", LostType,
    "The spec has no list or map of lists or maps, so it says Json.",
    r#"{ "type": "array", "items": { "type": "array", "items": { "type": "number" } } }  ->  "PrimitiveType": "Json""#;

    MIXED_UNION = "spec-mixed-union", LostType,
    "A value may be of several kinds, such as a string or an object. The spec has no unions, so it says Json.",
    r#"{ "type": ["string", "object"] }  ->  "PrimitiveType": "Json""#;

    MERGED_UNION = "spec-merged-union", LostType,
    "The alternatives of a union became one type that admits them all: a record with every branch's fields, one list or map, or String for scalars.",
    r#"{ "oneOf": [{ "properties": { "Courier": … } }, { "properties": { "Locker": … } }] }  ->  one record with optional Courier and Locker"#;

    FIELDS_AND_PATTERNS = "spec-fields-and-patterns", LostType,
    "An object has both fixed fields and typed free keys. A record would drop the keys, so the spec says Json.",
    r#"{ "properties": { "Name": … }, "patternProperties": { "^x-": … } }  ->  "PrimitiveType": "Json""#;

    EMPTY_OBJECT = "spec-empty-object", LostType,
    "An object has no fields and admits no keys. Consumers drop data on empty property types, so the spec says Json.",
    r#"{ "type": "object", "additionalProperties": false }  ->  "PrimitiveType": "Json""#;

    OPEN_RECORD = "spec-open-record", LostType,
    "A record also admits keys that it does not list. A property type cannot say so, and has only the listed fields.",
    r#"{ "type": "object", "properties": { "Name": … } }, without "additionalProperties": false"#;

    BOOLEAN_ITEMS = "spec-boolean-items", LostType,
    "Not every consumer reads a list or map of Boolean, so the items are String, which takes booleans too.",
    r#"{ "type": "array", "items": { "type": "boolean" } }  ->  "PrimitiveItemType": "String""#;

    TAG_REQUIRED = "spec-tag-required", LostType,
    "The global Tag requires Key and Value, as its consumers expect, although this schema does not. The bindings and `validate` follow the schema.",
    r#""Tag": { "properties": { "Key": …, "Value": … }, "required": ["Key"] }  ->  "ItemType": "Tag""#;

    ENUM = "spec-enum", LostConstraint,
    "The spec cannot list allowed values, and states only their type.",
    r#"{ "type": "string", "enum": ["on", "off"] }  ->  "PrimitiveType": "String""#;

    PATTERN = "spec-pattern", LostConstraint,
    "The spec has no patterns or formats, and states only the type.",
    r#"{ "type": "string", "pattern": "^[a-z]+$" }  ->  "PrimitiveType": "String""#;

    BOUND = "spec-bound", LostConstraint,
    "The spec cannot limit a number, a length or a count, and states only the type.",
    r#"{ "type": "integer", "maximum": 900 }  ->  "PrimitiveType": "Integer""#;

    KEY_PATTERN = "spec-key-pattern", LostConstraint,
    "The spec cannot limit the keys of a map, and admits any.",
    r#"{ "patternProperties": { "^[a-z-]+$": { "type": "string" } } }  ->  "Type": "Map", "PrimitiveItemType": "String""#;

    CHOICE = "spec-choice", LostConstraint,
    "A `oneOf` or `anyOf` chooses between rules for one type. The spec states only what all of its branches agree on.",
    r#""oneOf": [{ "required": ["Url"] }, { "required": ["Body"] }]  ->  Url and Body are both optional"#;

    RULE = "spec-rule", LostConstraint,
    "The spec cannot relate one value to another, as `dependencies`, `if` or `uniqueKeys` do. It describes each value on its own.",
    r#""dependencies": { "Port": ["Host"] }  ->  Port and Host are both optional"#;

    REQUIRED = "spec-required", LostConstraint,
    "The spec can require only the fields of a property type, and then at every use of it. Other required keys are optional.",
    r#"{ "type": "object", "required": ["Version"] }  ->  "PrimitiveType": "Json""#;

    NO_VALUE = "spec-no-value", LostConstraint,
    "The schema `false` refuses every value. The spec cannot forbid a property, and says Json.",
    r#""Legacy": false  ->  "PrimitiveType": "Json""#;

    NESTED_READ_ONLY = "spec-nested-read-only", LostConstraint,
    "The spec cannot mark a field of an input record as read-only, so it looks writable.",
    r#""readOnlyProperties": ["/properties/Oven/Measured"]  ->  the attribute Oven.Measured, and Measured stays in Oven"#;

    NO_ATTRIBUTE = "spec-no-attribute", LostConstraint,
    "A read-only property does not become an attribute. Either it is inside a list or map, where Fn::GetAtt cannot reach, or it is an Id that only stands for Ref.",
    r#""readOnlyProperties": ["/properties/Seats/*/Barcode"]"#;

    UPDATE_VARIES = "spec-update-varies", LostConstraint,
    "A record is used at several paths, and a change to its field replaces the resource on only some of them. The spec has one entry for all paths, and says Conditional.",
    r#"Source and Target both refer to Place, and "createOnlyProperties": ["/properties/Source"]"#;

    READ_ONLY_INPUT = "schema-read-only-input", Note,
    "A property is listed as both create-only and read-only. Only a template can set it at creation, so every output has it as an optional input and as an attribute.",
    r#""createOnlyProperties": ["/properties/Key"], "readOnlyProperties": ["/properties/Key"]"#;

    RENAMED = "spec-renamed", Note,
    "A property type does not have the name that its schema gives it. Consumers of the spec misread that name, another type has it, or the baseline has a different one.",
    r#""definitions": { "List": { "properties": … } } in Example::Shop::Basket  ->  BasketList"#;

    ALIAS = "spec-alias-inlined", Note,
    "A definition that is a list or a map is written out where it is used, since consumers mishandle alias types. The IR and the bindings keep its name.",
    r#""Options": { "patternProperties": { ".+": { "type": "string" } } }  ->  "Type": "Map", "PrimitiveItemType": "String""#;

    UNUSED_DEFINITION = "spec-unused-definition", Note,
    "No property leads to a definition, so the spec has no type for it.",
    r#""definitions": { "Leftover": … }, with no `$ref` to it"#;

    ANNOTATION = "spec-annotation", Note,
    "The spec has no place for a keyword that limits no value, such as a default, a deprecation, a handler or a description. The residue, `spec.residue.json`, keeps it.",
    r#"{ "type": "integer", "default": 15 }  ->  "PrimitiveType": "Integer""#;

    UNKNOWN_KEYWORD = "spec-unknown-keyword", Note,
    "A keyword is not one that registry schemas use, so it is not interpreted. It may be misspelt. The residue keeps it.",
    r#"{ "type": "string", "maxLenght": 64 }"#;
}
