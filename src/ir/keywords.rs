//! The closed sets of words in a schema, as enums: type names, combinators, bounds and lists of property pointers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Declares an enum whose variants stand for words in a schema. `Enum::method` names the method that gives the word.
macro_rules! keywords {
    ($(#[$attribute:meta])* $name:ident::$spelling:ident { $($variant:ident = $keyword:literal),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum $name {
            $(#[doc = concat!("`", $keyword, "`.")] #[serde(rename = $keyword)] $variant),*
        }

        impl $name {
            pub(crate) const ALL: [Self; [$($keyword),*].len()] = [$(Self::$variant),*];

            /// The word as a schema spells it.
            pub(crate) fn $spelling(self) -> &'static str {
                match self { $(Self::$variant => $keyword),* }
            }

            pub(crate) fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword { $($keyword => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

keywords! {
    /// A name that `type` accepts.
    JsonType::name {
        String = "string",
        Integer = "integer",
        Number = "number",
        Boolean = "boolean",
        Array = "array",
        Object = "object",
        Null = "null",
    }
}

impl JsonType {
    /// The most specific type of a JSON value: `Integer` for `1`, and `Number` for `1.5`.
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.is_f64() => Self::Number,
            Value::Number(_) => Self::Integer,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        }
    }
}

keywords! {
    /// Which keyword a [`Combinator`](super::Combinator) is, and so how many of its branches a value must match.
    CombinatorKind::keyword { AllOf = "allOf", AnyOf = "anyOf", OneOf = "oneOf" }
}

keywords! {
    /// A keyword whose value is a number.
    #[non_exhaustive]
    Bound::keyword {
        Minimum = "minimum",
        Maximum = "maximum",
        ExclusiveMinimum = "exclusiveMinimum",
        ExclusiveMaximum = "exclusiveMaximum",
        MultipleOf = "multipleOf",
        MinLength = "minLength",
        MaxLength = "maxLength",
        MinItems = "minItems",
        MaxItems = "maxItems",
        MaxUniqueItems = "maxUniqueItems",
        MinProperties = "minProperties",
        MaxProperties = "maxProperties",
    }
}

keywords! {
    /// A keyword whose value is one schema that tests a value without giving it a type.
    #[non_exhaustive]
    Subschema::keyword {
        Not = "not",
        If = "if",
        Then = "then",
        Else = "else",
        Contains = "contains",
        PropertyNames = "propertyNames",
    }
}

keywords! {
    /// A root keyword that lists pointers to properties, such as `readOnlyProperties`. cfnforge adds
    /// `attributeProperties` for properties that are both inputs and attributes, such as one that is read-only in only
    /// some regions.
    #[non_exhaustive]
    Role::keyword {
        ReadOnly = "readOnlyProperties",
        WriteOnly = "writeOnlyProperties",
        CreateOnly = "createOnlyProperties",
        ConditionalCreateOnly = "conditionalCreateOnlyProperties",
        Deprecated = "deprecatedProperties",
        PrimaryIdentifier = "primaryIdentifier",
        Attribute = "attributeProperties",
    }
}
