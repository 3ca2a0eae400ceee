//! The keywords that narrow the values of a type: JSON Schema's, and those that cfn-lint's schemas add.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use super::Node;

/// One keyword with its value. A variant is named after its keyword, or after the enum that names it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Constraint {
    Enum(Vec<Value>),
    EnumCaseInsensitive(Vec<Value>),
    Const(Value),
    Pattern(String),
    Format(String),
    Bound(Bound, Number),
    UniqueItems(bool),
    UniqueKeys(Vec<String>),
    RequiredOr(Vec<String>),
    RequiredXor(Vec<String>),
    Dependencies(IndexMap<String, Dependency>),
    DependentRequired(IndexMap<String, Vec<String>>),
    DependentExcluded(IndexMap<String, Vec<String>>),
    PrefixItems(Vec<Node>),
    Subschema(Subschema, Box<Node>),
}

/// What one key of `dependencies` demands when it is present.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Dependency {
    /// These other keys.
    Keys(Vec<String>),
    /// That the whole object matches this.
    Schema(Box<Node>),
}

macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $keyword:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $keyword, "`.")] #[serde(rename = $keyword)] $variant),*
        }

        impl $name {
            pub(crate) const KEYWORDS: &[&str] = &[$($keyword),*];

            /// The keyword in a schema.
            pub fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $keyword),* }
            }

            pub(crate) fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword { $($keyword => Some(Self::$variant),)* _ => None }
            }
        }
    };
}
pub(super) use keywords;

keywords! {
    /// A keyword whose value is a number.
    Bound {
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
    /// A keyword whose value is one schema that only judges, and gives no type.
    Subschema {
        Not = "not",
        If = "if",
        Then = "then",
        Else = "else",
        Contains = "contains",
        PropertyNames = "propertyNames",
    }
}

impl Constraint {
    /// The keyword in a schema.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Enum(_) => "enum",
            Self::EnumCaseInsensitive(_) => "enumCaseInsensitive",
            Self::Const(_) => "const",
            Self::Pattern(_) => "pattern",
            Self::Format(_) => "format",
            Self::Bound(bound, _) => bound.keyword(),
            Self::UniqueItems(_) => "uniqueItems",
            Self::UniqueKeys(_) => "uniqueKeys",
            Self::RequiredOr(_) => "requiredOr",
            Self::RequiredXor(_) => "requiredXor",
            Self::Dependencies(_) => "dependencies",
            Self::DependentRequired(_) => "dependentRequired",
            Self::DependentExcluded(_) => "dependentExcluded",
            Self::PrefixItems(_) => "prefixItems",
            Self::Subschema(subschema, _) => subschema.keyword(),
        }
    }

    /// The schemas inside the keyword's value.
    pub fn subschemas(&self) -> Vec<&Node> {
        match self {
            Self::PrefixItems(nodes) => nodes.iter().collect(),
            Self::Subschema(_, node) => vec![node],
            Self::Dependencies(dependencies) => (dependencies.values())
                .filter_map(|dependency| match dependency {
                    Dependency::Schema(node) => Some(&**node),
                    Dependency::Keys(_) => None,
                })
                .collect(),
            Self::Enum(_)
            | Self::EnumCaseInsensitive(_)
            | Self::Const(_)
            | Self::Pattern(_)
            | Self::Format(_)
            | Self::Bound(..)
            | Self::UniqueItems(_)
            | Self::UniqueKeys(_)
            | Self::RequiredOr(_)
            | Self::RequiredXor(_)
            | Self::DependentRequired(_)
            | Self::DependentExcluded(_) => Vec::new(),
        }
    }
}
