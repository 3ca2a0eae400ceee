//! Follows a resource into the stack that it nests.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::deployment::{Inputs, Resource};
use super::difference::Difference;
use super::facts;
use super::report::qualified;
use super::stack_update::{Run, StackOutcome, StackUpdate, secret_parameters};
use crate::base::diagnostic::Result;
use crate::base::pointer;
use crate::template::evaluation::{Form, Function, Term};

/// What became of the nested stacks of one stack.
#[derive(Default)]
pub(super) struct NestedOutcomes {
    pub outcomes: Vec<StackOutcome>,
    /// The logical ids of those whose templates are not on this machine.
    pub unfollowed: BTreeSet<Arc<str>>,
}

/// A nested stack whose template is at hand for each version that has the stack.
pub(super) struct NestedStack<'a> {
    id: &'a str,
    versions: [Option<&'a Resource<'a>>; 2],
    /// The property that locates the template.
    location: &'static str,
    secrets: BTreeSet<Arc<str>>,
}

impl<'a> NestedStack<'a> {
    pub fn of(id: &'a str, versions: [Option<&'a Resource<'a>>; 2]) -> Option<Self> {
        let location = facts::under(|facts| &facts.nested, &versions[1].or(versions[0])?.type_name)?;
        let secrets = secret_parameters(versions.map(|resource| resource?.nested));
        versions.iter().flatten().all(|resource| resource.nested.is_some()).then_some(Self {
            id,
            versions,
            location,
            secrets,
        })
    }

    pub fn compare(&self, parent: &StackUpdate<'_>, run: &Run<'_>) -> Result<StackOutcome> {
        let name = qualified(parent.name.as_deref(), self.id);
        let inputs = [0, 1].map(|side| {
            let own = &parent.inputs[side];
            // The nested stack has a name and an id of its own, and its parent's other pseudo parameters.
            let inherited =
                own.texts.iter().filter(|(name, _)| name.starts_with("AWS::") && !name.starts_with("AWS::Stack"));
            let mut inputs = Inputs {
                texts: inherited.map(|(name, text)| (name.clone(), text.clone())).collect(),
                region: own.region.clone(),
                secrets: self.secrets.clone(),
            };
            let passed =
                self.versions[side].map_or_else(Term::absent, |resource| resource.properties.get("Parameters"));
            let declared = self.versions[side].and_then(|resource| resource.nested?.template.root());
            for parameter in declared.iter().flat_map(|root| root.section("Parameters")) {
                // Where the parent passes nothing, the parameter has its default.
                let default = inputs
                    .text(&parameter.key, Some(&parameter.value))
                    .unwrap_or_else(|| Term::input(&parameter.key, Vec::new()));
                inputs.texts.insert(
                    parameter.key.clone(),
                    Some(or_default(&from_parent(&passed.get(&parameter.key)), &default)),
                );
            }
            inputs
        });
        let files = self.versions.map(|resource| resource?.nested);
        StackUpdate { name: Some(name), files, inputs, is_nested: true }.compare(run)
    }

    /// The change that stands in the parent for those inside the nested stack, if there are any.
    pub fn difference(&self, outcome: &StackOutcome, versions: [&Resource<'_>; 2]) -> Option<Difference> {
        let changes = &outcome.changes;
        let is_certain = changes.resources.iter().any(|resource| resource.certain)
            || outcome.changed_outputs.values().any(|is_certain| *is_certain);
        let [old, reference] = versions.map(|resource| resource.properties.get(self.location));
        let new = Term::new(Form::Renewed { reference, cause: "its template changes".into(), is_certain });
        let difference =
            Difference { is_certain, ..Difference::new(&pointer::join("/Properties", self.location), old, new) };
        (!changes.resources.is_empty() || !outcome.changed_outputs.is_empty()).then_some(difference)
    }
}

/// The properties to compare in two versions of a resource. For a nested stack, what is passed to a `NoEcho` parameter
/// is concealed. If the stack is `followed`, its template's location says nothing more, and is left out.
pub(super) fn own_properties(versions: [&Resource<'_>; 2], followed: Option<&NestedStack<'_>>) -> [Term; 2] {
    let secrets = secret_parameters(versions.map(|resource| resource.nested));
    if secrets.is_empty() && followed.is_none() {
        return versions.map(|resource| resource.properties.clone());
    }
    let concealed = |(name, value): (&Arc<str>, &Term)| {
        (name.clone(), if secrets.contains(name) { value.concealed() } else { value.clone() })
    };
    let in_object =
        |part: &Term| matches!(part.form(), Form::Object(_)).then(|| Term::object(part.entries().map(concealed)));
    let property = |(key, value): (&Arc<str>, &Term)| match &**key {
        "Parameters" => (key.clone(), value.rewrite(&in_object)),
        name if followed.is_some_and(|nested| nested.location == name) => (key.clone(), Term::absent()),
        _ => (key.clone(), value.clone()),
    };
    versions.map(|resource| Term::object(resource.properties.entries().map(property)))
}

/// A term of the parent, in which each logical id is marked so that the nested stack does not take it for its own.
fn from_parent(term: &Term) -> Term {
    term.rewrite(&|part| {
        let Form::Reference { id, attribute } = part.form() else { return None };
        Some(Term::new(Form::Reference { id: format!("parent/{id}").into(), attribute: attribute.clone() }))
    })
}

fn or_default(passed: &Term, default: &Term) -> Term {
    match passed.form() {
        Form::Absent => default.clone(),
        Form::Call(Function::If, arguments) if let [test, yes, no] = &arguments[..] => {
            Term::choice(test, or_default(yes, default), or_default(no, default))
        }
        _ => passed.clone(),
    }
}
