//! The template grammar, for the validator and the editor schema alike. `grammar.toml` states it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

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
            let function = |keywords| Function::deserialize(keywords).expect("every test reads the functions");
            let functions = (schema.root.definitions())
                .filter(|(_, node)| has_flag(node, "returns"))
                .filter_map(|(name, node)| Some((name.to_owned(), function(node.unknown.as_deref()?))))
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

/// Whether a node of the grammar has one of the flags that `grammar.toml` lists at its top.
pub(super) fn has_flag(node: &Node, flag: &str) -> bool {
    node.unknown.as_ref().is_some_and(|keywords| keywords.contains_key(flag))
}

/// Whether a node of the grammar takes only literal values, and no function.
pub(crate) fn is_literal(node: &Node) -> bool {
    has_flag(node, "literal")
}

/// Whether CloudFormation ignores the keys that a node of the grammar does not list.
pub(crate) fn is_tolerant(node: &Node) -> bool {
    has_flag(node, "tolerant")
}

/// The transform without which this node of the grammar does not exist.
pub(crate) fn transform_needed(node: &Node) -> Option<&str> {
    node.unknown.as_ref()?.get("transform")?.as_str()
}

/// What `Ref` gives for the parameter with this declaration.
pub(super) fn parameter_returns(type_name: Option<&str>) -> Returns {
    match type_name {
        Some(name) if name.contains("List<") || name.contains("CommaDelimitedList") => Returns::List,
        Some(_) => Returns::Scalar,
        None => Returns::Any,
    }
}

/// What `Ref` returns for a pseudo parameter such as `AWS::Region`, or `None` for any other name.
pub(super) fn pseudo_returns(name: &str) -> Option<Returns> {
    PSEUDO_PARAMETERS.iter().find(|(pseudo, _)| *pseudo == name).map(|(_, returns)| *returns)
}
