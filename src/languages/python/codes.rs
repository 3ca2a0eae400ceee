//! The codes that the Python project adds to the report.

use crate::base::codes::catalogue;
use crate::ir::loss::{LossKind, Severity};
use crate::languages::losses::LossWording;

catalogue! {
    RENAMED = "python-renamed", Note,
        "A name differs from the CDK's usual spelling, because that spelling is taken, reserved or no identifier. \
         Templates keep the schema's spelling.",
        r#""Node": { "type": "string" }  ->  the keyword node, and the member node_property"#;
    UNTYPED = "python-untyped", LostType,
        "No Python type could be given to a value, so neither a type checker nor the construct checks it. An override \
         can state its type.",
        r#""Setting": { "description": "Anything." }  ->  setting: Any"#;
    FREE_FORM = "python-free-form", Note,
        "The schema says that a value is an object and nothing more, so it takes any keys, as they are written.",
        r#""Policy": { "type": "object" }  ->  policy: Value[JsonObject]"#;
    LOOSE_TYPE = "python-loose-type", LostConstraint,
        "The types do not state a choice between properties, or a list of numbers that has fractions or is stricter \
         than in an earlier release. The construct checks it at synthesis.",
        r#""oneOf": [ two branches that each require a key ]  ->  two optional keywords"#;
    UNCHECKED = "python-unchecked", LostConstraint,
        "A construct does not check a rule, such as a format or a pattern that Python would read differently. \
         `cfnforge validate` checks it in the synthesised template.",
        r#""Name": { "type": "string", "pattern": "^\\p{L}+$" }  ->  any string passes"#;
    PLACEHOLDER = "python-placeholder", Note,
        "A placeholder schema stands for a whole family of types, so it gets no class. Use `CfnResource`, or load the \
         type's own schema.",
        r#""typeName": "Module"  ->  nothing"#;
}

pub(super) const WORDING: &LossWording = &LossWording {
    language: "Python",
    renamed: RENAMED,
    untyped: UNTYPED,
    free_form: FREE_FORM,
    plain_enum: (LOOSE_TYPE, "its Python type does not list its values"),
    any_value: "Any",
    any_object: "JsonObject",
};
