//! One schema or subschema, as its author wrote it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value};

use super::keywords::{Bound, CombinatorKind, JsonType, Subschema};
use crate::base::json_text;

/// Subschemas by name or key pattern, in the author's order.
pub type Members = IndexMap<String, Node>;

/// A JSON Schema, with a typed field for each keyword. `None` means that the keyword is absent, which is not the same
/// as an empty value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Node {
    /// The node's JSON pointer. In an imported file, it starts with `FILE#`.
    pub pointer: String,
    /// `description`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// `$ref`. As in draft 7, the node's other keywords do not change its type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// `type`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub types: Option<Types>,
    /// `properties`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Box<Members>>,
    /// `required`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required: Option<Vec<String>>,
    /// `patternProperties`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_patterns: Option<Box<Members>>,
    /// `additionalProperties`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional: Option<Additional>,
    /// `items`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<Node>>,
    /// `allOf`, `anyOf` and `oneOf`, in that order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub combinators: Vec<Combinator>,
    /// The keywords that narrow the values of a type.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub constraints: Vec<Constraint>,
    /// The keywords that say something about values without limiting them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub annotations: Vec<Annotation>,
    /// `definitions`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub definitions: Option<Box<Members>>,
    /// `remote`: the schemas of other files, which the CloudFormation CLI copies into a root for references to reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remote: Option<Box<Members>>,
    /// Keywords that are unknown, or whose value has the wrong form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown: Option<Box<Map<String, Value>>>,
    /// The value in the source, if it was not an object. That is the schema `true` or `false`, or else a mistake.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "json_text::present")]
    pub literal: Option<Box<Value>>,
}

/// The value of `type`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Types {
    /// A single name.
    One(JsonType),
    /// A list of names.
    Several(Vec<JsonType>),
}

/// The value of `additionalProperties`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Additional {
    /// Whether other keys are allowed.
    Allowed(bool),
    /// What the values of other keys must match.
    Schema(Box<Node>),
}

/// One of `allOf`, `anyOf` and `oneOf`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Combinator {
    /// Which of the three keywords this is.
    pub kind: CombinatorKind,
    /// The subschemas.
    pub branches: Vec<Node>,
}

/// A keyword that limits values, with its argument. Each variant is named after its keyword, except `Bound` and
/// `Subschema`, whose first field gives the keyword.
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

/// What an entry of `dependencies` demands of an object that has the entry's key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Dependency {
    /// The object must also have these keys.
    Keys(Vec<String>),
    /// The whole object must match this schema.
    Schema(Box<Node>),
}

impl Constraint {
    /// The keyword in a schema.
    pub(crate) fn keyword(&self) -> &'static str {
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
    pub(crate) fn subschemas(&self) -> Vec<&Node> {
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

/// A keyword that does not limit values. Each variant is named after its keyword.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Annotation {
    Title(String),
    Comment(String),
    Default(Value),
    Examples(Vec<Value>),
    InsertionOrder(bool),
    ArrayType(String),
    RelationshipRef(Value),
}

impl Annotation {
    /// The keyword in a schema.
    pub(crate) fn keyword(&self) -> &'static str {
        match self {
            Self::Title(_) => "title",
            Self::Comment(_) => "$comment",
            Self::Default(_) => "default",
            Self::Examples(_) => "examples",
            Self::InsertionOrder(_) => "insertionOrder",
            Self::ArrayType(_) => "arrayType",
            Self::RelationshipRef(_) => "relationshipRef",
        }
    }
}

fn members(members: &Option<Box<Members>>) -> impl Iterator<Item = (&str, &Node)> {
    members.iter().flat_map(|members| members.iter()).map(|(name, node)| (name.as_str(), node))
}

impl Node {
    /// Whether the order of a list's items matters, which it does unless `insertionOrder` is false.
    pub(crate) fn keeps_order(&self) -> bool {
        !self.annotations.contains(&Annotation::InsertionOrder(false))
    }

    /// The types that `type` lists. The list is empty if the keyword is absent.
    pub(crate) fn types(&self) -> &[JsonType] {
        match &self.types {
            None => &[],
            Some(Types::One(one)) => std::slice::from_ref(one),
            Some(Types::Several(several)) => several,
        }
    }

    /// The entries of `properties`.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&str, &Node)> {
        members(&self.fields)
    }

    /// One entry of `properties`.
    pub(crate) fn field(&self, name: &str) -> Option<&Node> {
        self.fields.as_ref()?.get(name)
    }

    /// The entries of `patternProperties`.
    pub(crate) fn key_patterns(&self) -> impl Iterator<Item = (&str, &Node)> {
        members(&self.key_patterns)
    }

    /// The entries of `definitions`.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (&str, &Node)> {
        members(&self.definitions)
    }

    /// The names that `required` lists.
    pub(crate) fn required(&self) -> &[String] {
        self.required.as_deref().unwrap_or_default()
    }

    /// Whether `additionalProperties` is `false`.
    pub(crate) fn is_closed(&self) -> bool {
        matches!(self.additional, Some(Additional::Allowed(false)))
    }

    /// Whether this is the schema `false`.
    pub(crate) fn is_false(&self) -> bool {
        self.literal.as_deref() == Some(&Value::Bool(false))
    }

    /// `additionalProperties`, if it is a schema.
    pub(crate) fn additional_schema(&self) -> Option<&Node> {
        match &self.additional {
            Some(Additional::Schema(schema)) => Some(schema),
            Some(Additional::Allowed(_)) | None => None,
        }
    }

    /// The value of `const` as a list of one, or else the values of `enum`.
    pub(crate) fn allowed_values(&self) -> Option<&[Value]> {
        let constant = self.constraints.iter().find_map(|constraint| match constraint {
            Constraint::Const(value) => Some(std::slice::from_ref(value)),
            _ => None,
        });
        constant.or_else(|| {
            self.constraints.iter().find_map(|constraint| match constraint {
                Constraint::Enum(values) => Some(values.as_slice()),
                _ => None,
            })
        })
    }

    /// The number that the node gives for a keyword such as `maxLength`.
    pub(crate) fn bound(&self, wanted: Bound) -> Option<&Number> {
        self.constraints.iter().find_map(|constraint| match constraint {
            Constraint::Bound(bound, limit) if *bound == wanted => Some(limit),
            _ => None,
        })
    }

    /// `title`.
    pub(crate) fn title(&self) -> Option<&str> {
        self.annotations.iter().find_map(|annotation| match annotation {
            Annotation::Title(title) => Some(title.as_str()),
            _ => None,
        })
    }

    /// `default`.
    pub(crate) fn default_value(&self) -> Option<&Value> {
        self.annotations.iter().find_map(|annotation| match annotation {
            Annotation::Default(value) => Some(value),
            _ => None,
        })
    }

    /// The subschemas that apply to a value or to its parts. Entries of `definitions` and the target of `$ref` are not
    /// among them.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Node> {
        (self.fields().chain(self.key_patterns()).map(|(_, node)| node))
            .chain(self.additional_schema())
            .chain(self.items.as_deref())
            .chain(self.combinators.iter().flat_map(|combinator| &combinator.branches))
            .chain(self.constraints.iter().flat_map(Constraint::subschemas))
    }

    /// Calls `visit` on this node and on every node nested in it, including definitions.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        let remote = self.remote.iter().flat_map(|remote| remote.values());
        self.children()
            .chain(self.definitions().map(|(_, node)| node))
            .chain(remote)
            .for_each(|child| child.walk(visit));
    }

    /// The node's address, which tells apart two nodes that have equal content.
    pub(crate) fn identity(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}
