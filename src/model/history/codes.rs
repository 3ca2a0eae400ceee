//! The report's entries for what `--compatible-with` keeps.

use crate::base::codes::catalogue;
use crate::ir::loss::{LossKind, Severity};

/// The model and the spec use the same words for these two cases.
pub(crate) const IS_REMOVED: &str = "was removed from the schema; it is kept";
pub(crate) const IS_REQUIRED: &str = "is required by the schema; it is kept optional, as earlier code does not set it";

catalogue! {
    RESOURCE = "kept-resource", Note,
        "The schemas no longer have a resource type of an earlier release. It is kept in the spec, and is deprecated \
         in the bindings. `--allow-break` drops it.",
        "last week: Example::Shop::Basket", "today:     no such type";
    PROPERTY = "kept-property", Note,
        "A property of an earlier release was removed or has become read-only. It is kept in the spec, and is \
         deprecated in the bindings. `validate` flags its use.",
        "last week: properties Name and Lamp", "today:     property Name  ->  #[deprecated] pub lamp";
    ATTRIBUTE = "kept-attribute", Note,
        "An attribute of an earlier release was removed. It is kept in the spec, and is deprecated in the bindings.",
        "last week: Arn is read-only", "today:     no Arn  ->  #[deprecated] pub fn attr_arn";
    VALUE = "kept-value", Note,
        "An enum no longer lists a value of an earlier release. The bindings keep the value, deprecated.",
        r#"last week: "enum": ["on", "dim"]"#, r#"today:     "enum": ["on"]  ->  #[deprecated] Dim"#;
    ALTERNATIVE = "kept-alternative", Note,
        "A union no longer has an alternative of an earlier release. The bindings keep it, deprecated.",
        "last week: a string or a Lamp", "today:     a Lamp  ->  #[deprecated] String(String)";
    OPTIONAL = "kept-optional", LostConstraint,
        "The schema requires a property that code written against an earlier release need not set. The spec and the \
         bindings keep it optional, and document it as required. `validate` demands it.",
        "last week: Name is optional", "today:     Name is required  ->  pub name: Option<Value<String>>";
    FIELD_TYPE = "kept-field-type", Note,
        "A property that was required has become optional. Its field keeps its type but need not be set. An unset \
         field is left out of the template.",
        "last week: Name is required", "today:     Name is optional  ->  pub name: Value<String>";
    TYPE = "kept-type", Note,
        "A property or attribute has had several types. The bindings keep the first, and take each later one too.",
        "last week: Size is a string", "today:     Size is a record  ->  pub size, and pub size_v2";
    SPEC_TYPE = "kept-spec-type", LostType,
        "The spec states the type of an earlier release where today's schema would give another. The residue has \
         today's.",
        "last week: Size is a string", r#"today:     Size is a record  ->  "PrimitiveType": "String""#;
    OPEN = "kept-open", LostConstraint,
        "A record that took other keys in an earlier release is now closed. The bindings still take other keys.",
        "last week: no additionalProperties", r#"today:     "additionalProperties": false  ->  pub other_properties"#;
    NAME = "kept-name", Note,
        "A type is not published under the name that today's schema suggests. It keeps the name that it had in an \
         earlier release, or gets a new name because an older type has the suggested one.",
        "last week: the definition Lamp", "today:     the definition Light, at the same property  ->  Lamp";
}

/// What the summary of a build calls the entries of each code, in the singular and the plural.
pub(crate) const NOUNS: [(&LossKind, &str, &str); 11] = [
    (RESOURCE, "resource type", "resource types"),
    (PROPERTY, "property", "properties"),
    (ATTRIBUTE, "attribute", "attributes"),
    (VALUE, "enum value", "enum values"),
    (ALTERNATIVE, "alternative", "alternatives"),
    (OPTIONAL, "required property as optional", "required properties as optional"),
    (FIELD_TYPE, "once required field", "once required fields"),
    (TYPE, "type in the bindings", "types in the bindings"),
    (SPEC_TYPE, "type in the spec", "types in the spec"),
    (OPEN, "open record", "open records"),
    (NAME, "name", "names"),
];
