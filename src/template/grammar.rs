//! The grammar of templates: their sections, resource attributes and functions. The data is in `grammar.toml`. Both
//! `validate` and the editor schema use it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::ir::errata::TemplateFacts;
use crate::ir::{Node, Resource};

pub(crate) const LANGUAGE_EXTENSIONS: &str = "AWS::LanguageExtensions";

/// The only macro that adds to its surroundings without rewriting them.
pub(crate) const INCLUDE: &str = "AWS::Include";

pub(crate) const MODULE_SUFFIX: &str = "::MODULE";

/// The pseudo parameters, which every template has, and what `Ref` returns for each.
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
    /// The parameter types that AWS documents.
    pub parameter_types: Vec<String>,
    /// A pattern for the undocumented parameter types that CloudFormation may also accept.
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

/// The type of a function's result, as far as it is known before deployment.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Returns {
    Scalar,
    /// The outcome of a test such as `Fn::Equals`, which cannot be used as a value.
    Boolean,
    /// A list of scalars.
    List,
    /// A list whose items are not scalars, or whose item type is unknown.
    OtherList,
    Object,
    Any,
}

/// The parts of a template that differ in which functions they allow.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Section {
    /// Resources, outputs and `Globals`.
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

    /// The schema of a named part of the grammar. For a function's name, the schema of its argument.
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

/// The transform that a template must declare in order to use this node of the grammar.
pub(crate) fn transform_needed(node: &Node) -> Option<&str> {
    node.unknown.as_ref()?.get("transform")?.as_str()
}

/// What `Ref` returns for a parameter of the given type.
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
