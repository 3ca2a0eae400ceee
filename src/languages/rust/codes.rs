//! The codes that the Rust bindings add to the report.

use crate::base::codes::catalogue;
use crate::ir::loss::{LossKind, Severity};
use crate::languages::losses::LossWording;

catalogue! {
    RENAMED = "rust-renamed", Note,
        "A name needed more than a change of case to be a distinct Rust identifier. Templates keep the \
         schema's spelling.",
        r#""Type": { "enum": ["GLACIER", "Glacier"] }  ->  the field type_, the variants GLACIER and Glacier"#;
    UNTYPED = "rust-untyped", LostType,
        "No Rust type could be given to a value, so it is raw JSON and the compiler does not check it. An \
         override can state its type.",
        r#""Setting": { "description": "Anything." }  ->  pub setting: Option<Value<Json>>"#;
    FREE_FORM = "rust-free-form", Note,
        "The schema says that a value is an object and nothing more, so its values are raw JSON.",
        r#""Policy": { "type": "object" }  ->  pub policy: Option<Value<Map<Json>>>"#;
    PLAIN_ENUM = "rust-plain-enum", LostConstraint,
        "An enum of numbers or booleans is its plain Rust type. Its values are only documented.",
        r#""Days": { "type": "integer", "enum": [1, 7] }  ->  pub days: Option<Value<i64>>"#;
    PLACEHOLDER = "rust-placeholder", Note,
        "A placeholder schema stands for a whole family of types, so it gets no struct. Use `RawResource`, or load \
         the type's own schema.",
        r#""typeName": "Module"  ->  nothing"#;
}

pub(super) const WORDING: &LossWording = &LossWording {
    language: "Rust",
    renamed: RENAMED,
    untyped: UNTYPED,
    free_form: FREE_FORM,
    plain_enum: (PLAIN_ENUM, "its values are only documented in Rust"),
    any_value: "Json",
    any_object: "Map<Json>",
};
