//! The codes that the TypeScript package adds to the report.

use crate::base::codes::catalogue;
use crate::ir::loss::{LossKind, Severity};
use crate::languages::losses::LossWording;

catalogue! {
    RENAMED = "typescript-renamed", Note,
        "A name differs from the CDK's usual spelling, because that spelling is taken or reserved. Templates keep the \
         schema's spelling.",
        r#""Node": { "type": "string" }  ->  the prop node, and the member nodeProperty"#;
    UNTYPED = "typescript-untyped", LostType,
        "No TypeScript type could be given to a value, so neither the compiler nor the construct checks it. An \
         override can state its type.",
        r#""Setting": { "description": "Anything." }  ->  readonly setting?: unknown"#;
    FREE_FORM = "typescript-free-form", Note,
        "The schema says that a value is an object and nothing more, so it takes any keys, as they are written.",
        r#""Policy": { "type": "object" }  ->  readonly policy?: JsonObject"#;
    LOOSE_TYPE = "typescript-loose-type", LostConstraint,
        "The types do not state a choice between properties or a list of numbers, since it is too involved or \
         stricter than in an earlier release. The construct checks it at synthesis.",
        r#""oneOf": [ 300 branches that each require a key ]  ->  300 optional props"#;
    UNCHECKED = "typescript-unchecked", LostConstraint,
        "A construct does not check a rule, such as a format or a pattern that JavaScript would read differently. \
         `cfnforge validate` checks it in the synthesised template.",
        r#""Name": { "type": "string", "pattern": "^\\p{L}+$" }  ->  any string passes"#;
    PLACEHOLDER = "typescript-placeholder", Note,
        "A placeholder schema stands for a whole family of types, so it gets no class. Use `CfnResource`, or load the \
         type's own schema.",
        r#""typeName": "Module"  ->  nothing"#;
}

pub(super) const WORDING: &LossWording = &LossWording {
    language: "TypeScript",
    renamed: RENAMED,
    untyped: UNTYPED,
    free_form: FREE_FORM,
    plain_enum: (LOOSE_TYPE, "its TypeScript type does not list its values"),
    any_value: "unknown",
    any_object: "JsonObject",
};
