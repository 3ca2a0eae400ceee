//! The template grammar, for the validator and the editor schema alike. `grammar.toml` states it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::document::Value;
use crate::ir::errata::TemplateFacts;
use crate::ir::{Node, Resource};

pub(crate) const LANGUAGE_EXTENSIONS: &str = "AWS::LanguageExtensions";

/// The one macro that only adds to its surroundings.
pub(crate) const INCLUDE: &str = "AWS::Include";

pub(crate) const MODULE_SUFFIX: &str = "::MODULE";

/// What `Ref` gives in every template.
pub(crate) const PSEUDO_PARAMETERS: [(&str, Returns); 8] = [
    ("AWS::AccountId", Returns::Scalar),
    ("AWS::NoValue", Returns::Any),
    ("AWS::NotificationARNs", Returns::List),
    ("AWS::Partition", Returns::Scalar),
    ("AWS::Region", Returns::Scalar),
    ("AWS::StackId", Returns::Scalar),
    ("AWS::StackName", Returns::Scalar),
    ("AWS::URLSuffix", Returns::Scalar),
];

pub(crate) struct Grammar {
    pub schema: Resource,
    pub functions: BTreeMap<String, Function>,
    /// The documented ones.
    pub parameter_types: Vec<String>,
    /// The pattern of those that CloudFormation may take besides.
    pub parameter_type_form: String,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Function {
    pub returns: Returns,
    pub sections: Vec<Section>,
    #[serde(default)]
    pub early: bool,
    pub transform: Option<String>,
}

/// What is known of a function's result.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Returns {
    Scalar,
    /// The outcome of a test, which is no value.
    Boolean,
    /// Of scalars.
    List,
    /// Of objects or lists, or of nobody knows what.
    OtherList,
    Object,
    Any,
}

/// The parts of a template that have functions of their own.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Section {
    /// Resources and outputs.
    Values,
    Conditions,
    Rules,
}

impl Grammar {
    pub fn get() -> &'static Self {
        static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
            let mut source: serde_json::Value =
                toml::from_str(include_str!("grammar.toml")).expect("every test parses the grammar");
            let choices = &mut source["definitions"]["Parameter"]["properties"]["Type"]["anyOf"];
            let plain = Vec::deserialize(&choices[0]["enum"]).expect("the grammar lists the plain types");
            let parameter_types = TemplateFacts::builtin().all_parameter_types(plain);
            let parameter_type_form = String::deserialize(&choices[1]["pattern"]).expect("and the form of others");
            choices[0]["enum"] = parameter_types.clone().into();
            let schema = crate::ir::lower(source).expect("every test lowers the grammar");
            let functions = (schema.root.definitions())
                .filter_map(|(name, node)| {
                    Some((name, node.unknown.as_deref().filter(|it| it.contains_key("returns"))?))
                })
                .map(|(name, keywords)| {
                    (name.to_owned(), Function::deserialize(keywords).expect("every test reads it"))
                })
                .collect();
            Grammar { schema, functions, parameter_types, parameter_type_form }
        });
        &GRAMMAR
    }

    /// A part of the grammar, or the argument of a function.
    pub fn definition(&self, name: &str) -> &Node {
        &self.schema.root.definitions.as_ref().expect("the grammar has definitions")[name]
    }
}

/// Whether no function may stand for this node of the grammar.
pub(crate) fn is_literal(node: &Node) -> bool {
    node.unknown.as_ref().is_some_and(|keywords| keywords.contains_key("literal"))
}

/// Whether a function may stand for this literal node under [`LANGUAGE_EXTENSIONS`].
pub(crate) fn is_computable(node: &Node) -> bool {
    node.unknown.as_ref().is_some_and(|keywords| keywords.contains_key("computable"))
}

/// Whether CloudFormation ignores the keys that this node of the grammar does not list.
pub(crate) fn is_tolerant(node: &Node) -> bool {
    node.unknown.as_ref().is_some_and(|keywords| keywords.contains_key("tolerant"))
}

/// Whether the length of this node of the grammar is counted in bytes.
pub(crate) fn counts_bytes(node: &Node) -> bool {
    node.unknown.as_ref().is_some_and(|keywords| keywords.contains_key("bytes"))
}

/// The transform without which this node of the grammar does not exist.
pub(crate) fn transform_needed(node: &Node) -> Option<&str> {
    node.unknown.as_ref()?.get("transform")?.as_str()
}

/// What `Ref` gives for the parameter with this declaration.
pub(super) fn parameter_returns(parameter: &Value) -> Returns {
    match parameter.get("Type").and_then(Value::text) {
        Some(name) if name.contains("List<") || name.contains("CommaDelimitedList") => Returns::List,
        Some(_) => Returns::Scalar,
        None => Returns::Any,
    }
}
