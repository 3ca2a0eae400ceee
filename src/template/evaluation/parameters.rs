//! What a parameter's declaration says about its value.

use std::sync::Arc;

use super::functions::Function;
use super::term::Term;
use crate::ir::errata::TemplateFacts;
use crate::template::document::Value;

/// One entry of the `Parameters` section.
#[derive(Clone, Copy)]
pub(crate) struct Parameter<'t>(pub &'t Value);

impl<'t> Parameter<'t> {
    pub fn type_name(self) -> &'t str {
        self.0.get("Type").and_then(Value::text).unwrap_or_default()
    }

    pub fn default(self) -> Option<&'t Value> {
        self.0.get("Default")
    }

    pub fn allowed(self) -> &'t [Value] {
        self.0.get("AllowedValues").and_then(Value::list).unwrap_or_default()
    }

    /// Whether the parameter has `NoEcho`. Any spelling but that of `false` counts, because a secret must not depend on
    /// how CloudFormation reads an odd one.
    pub fn is_secret(self) -> bool {
        self.0.get("NoEcho").is_some_and(|flag| !flag.text().is_some_and(|text| text.eq_ignore_ascii_case("false")))
    }

    /// Whether the parameter's text is a list with commas between its items.
    pub fn is_list(self) -> bool {
        self.type_name().starts_with("List<") || self.type_name() == "CommaDelimitedList"
    }

    /// Whether the parameter's text is a key in a store such as Systems Manager's, which holds the value.
    pub fn is_stored(self) -> bool {
        TemplateFacts::builtin().parameter_stores.iter().any(|store| self.type_name().starts_with(store))
    }

    /// What `Ref` returns if the parameter is given this text.
    pub fn value(self, text: Term) -> Term {
        let text = if self.is_secret() { text.concealed() } else { text };
        match () {
            () if self.is_stored() => Term::call(Function::Stored, vec![text]),
            () if self.is_list() => Term::call(Function::ListParameter, vec![text]),
            () => text,
        }
    }

    /// The texts that the parameter can be given. The list is empty if they are not limited.
    pub fn possible_texts(self) -> Vec<Arc<str>> {
        // The allowed values of a list are single items, so they do not list the texts that it can have.
        let allowed = self.allowed().iter().filter(|_| !self.is_list());
        allowed.filter_map(|value| Some(value.scalar()?.text.clone())).collect()
    }

    /// What `Ref` returns if nothing says which text the parameter is given.
    pub fn unknown_value(self, name: &str) -> Term {
        self.value(Term::input(name, self.possible_texts()))
    }
}

/// The value of a pseudo parameter that the region determines.
pub(super) fn regional_value<'r>(name: &str, region: &'r str) -> Option<&'r str> {
    match name {
        "AWS::Region" => Some(region),
        "AWS::Partition" => TemplateFacts::builtin().partition_of(region),
        _ => None,
    }
}
