//! Checks the `Policies` of SAM's resources, which may be managed policies, policy documents and policy templates.

use super::context::CheckContext;
use super::paths::branches;
use crate::template::codes;
use crate::template::document::{Entry, Value};
use crate::template::finding::{Fault, quote, quote_all};
use crate::template::grammar::LANGUAGE_EXTENSIONS;
use crate::template::transform_rules::TransformRules;

/// Checks the `Policies` in a resource's properties.
pub(super) fn faults(context: &CheckContext<'_>, properties: &Value) -> Vec<Fault> {
    let policies = properties.get("Policies").filter(|policies| !policies.is_empty_object());
    let mut faults = Vec::new();
    for policy in policies.map(Value::one_or_many).unwrap_or_default() {
        let choices = branches(policy);
        let is_object = |choice: &Value| choice.is_object() && choice.call().is_none();
        let sort = |choice: &Value| (is_object(choice), choice.get("Statement").is_some());
        if choices.iter().any(|choice| sort(choice) != sort(choices[0]))
            && !context.scope.has_transform(LANGUAGE_EXTENSIONS)
        {
            let message = "the branches of one `Fn::If` must be all managed policies, all documents or all templates";
            faults.push(Fault::error(codes::WRONG_TYPE, policy.place, message));
        }
        for choice in choices.into_iter().filter(|choice| is_object(choice) && choice.get("Statement").is_none()) {
            faults.extend(template_fault(context, choice));
        }
    }
    faults
}

/// Checks an object that is not a policy document, and so must name one of SAM's policy templates.
fn template_fault(context: &CheckContext<'_>, policy: &Value) -> Option<Fault> {
    let templates = &TransformRules::get().policy_templates;
    let fault = match policy.entries() {
        entries if entries.iter().any(Entry::is_placeholder) => return None,
        [entry] if let Some(parameters) = templates.get(&*entry.key) => {
            return parameter_fault(context, entry, parameters);
        }
        [entry] => {
            let hint = context.suggest(&entry.key, templates.keys().map(String::as_str).chain(["Statement"]));
            let message = format!("{} is not one of SAM's policy templates", quote(&entry.key));
            Fault::error(codes::UNKNOWN_PROPERTY, entry.key_place(), message).hint(hint)
        }
        entries if let Some(entry) = entries.iter().find(|entry| templates.contains_key(&*entry.key)) => {
            let message = format!("the policy template {} must be the only key of its object", quote(&entry.key));
            let hint = "indent its parameters under it, and give each template its own list item".to_owned();
            Fault::error(codes::CONFLICTING_PROPERTIES, entry.key_place(), message).hint(hint)
        }
        _ => {
            let message = "expected a policy document with a `Statement`, or one of SAM's policy templates";
            Fault::error(codes::MISSING_PROPERTY, policy.place, message)
        }
    };
    Some(fault)
}

fn parameter_fault(context: &CheckContext<'_>, template: &Entry, parameters: &[String]) -> Option<Fault> {
    let (name, given) = (quote(&template.key), &template.value);
    if !given.is_object() {
        let expected = match parameters {
            [] => "`{}`, as it has no parameters".to_owned(),
            _ => format!("an object with {}", quote_all(parameters, "and")),
        };
        let message = format!("the policy template {name} takes {expected}");
        return Some(Fault::error(codes::WRONG_TYPE, given.place, message));
    }
    if given.get("Fn::Transform").is_some()
        || (given.choice().is_some() && context.scope.has_transform(LANGUAGE_EXTENSIONS))
    {
        return None;
    }
    let missing = Vec::from_iter(parameters.iter().filter(|parameter| given.get(parameter).is_none()));
    if !missing.is_empty() {
        let message = format!("the policy template {name} needs {}", quote_all(missing, "and"));
        return Some(Fault::error(codes::MISSING_PROPERTY, given.place, message));
    }
    let extra = given.entries().iter().find(|entry| parameters.iter().all(|parameter| **parameter != *entry.key))?;
    let message = format!("{} is not a parameter of {name}", quote(&extra.key));
    Some(Fault::error(codes::UNKNOWN_PROPERTY, extra.key_place(), message).excused("the transform ignores it"))
}
