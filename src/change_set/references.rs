//! The references between the resources of a stack: their order, and which of their values an update changes.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;

use super::deployment::{Deployment, Resource};
use super::facts;
use super::report::{Replacement, ResourceChange};
use super::stack_update::StackOutcome;
use crate::base::pointer;
use crate::template::evaluation::{Form, Term};
use crate::template::expansions;
use crate::template::grammar::MODULE_SUFFIX;

/// What happens to a resource, as far as the references to it are concerned.
#[derive(Default, PartialEq)]
pub(super) struct Fate {
    replacement: Option<Replacement>,
    /// The attributes whose values change in place, and whether each is certain to.
    attributes: BTreeMap<String, bool>,
    /// Whether the resource is a nested stack that was not followed, so that its outputs are unknown.
    has_unknown_outputs: bool,
}

impl Fate {
    /// `child` is the outcome of the stack that the resource nests, if that was followed.
    pub fn of(change: Option<&ResourceChange>, child: Option<&StackOutcome>) -> Self {
        // A resource that is only perhaps added or removed may also be modified.
        let Some(change) = change.filter(|change| !change.changes.is_empty()) else { return Self::default() };
        let mut attributes = BTreeMap::<String, bool>::new();
        for value in change.changes.iter().filter(|value| pointer::is_within(&value.path, "/Properties")) {
            let mut name = String::new();
            for step in pointer::segments(&value.path).skip(1) {
                name = if name.is_empty() { step.into_owned() } else { format!("{name}.{step}") };
                *attributes.entry(name.clone()).or_default() |= value.certain;
            }
            for inner in value.old.iter().chain(&value.new).flat_map(|whole| names_within(&name, whole)) {
                *attributes.entry(inner).or_default() |= value.certain;
            }
        }
        let outputs = child.iter().flat_map(|child| &child.changed_outputs);
        attributes.extend(outputs.map(|(name, is_certain)| (format!("Outputs.{name}"), *is_certain)));
        let has_unknown_outputs = child.is_none() && facts::under(|facts| &facts.nested, &change.type_name).is_some();
        Self {
            replacement: change.changes.iter().map(|value| value.replacement).max(),
            attributes,
            has_unknown_outputs,
        }
    }

    /// Whether an update in place may change an attribute that is no property, such as a version number.
    pub fn may_change_derived(&self, type_name: &str, attribute: &str) -> bool {
        let is_changed = |property: &String| match &**property {
            "*" => !self.attributes.is_empty(),
            name => self.attributes.contains_key(name),
        };
        let sources = facts::under(|facts| &facts.derived, type_name).and_then(|derived| derived.get(attribute));
        sources.is_some_and(|properties| properties.iter().any(is_changed))
            || (self.has_unknown_outputs && !self.attributes.is_empty() && attribute.starts_with("Outputs."))
    }

    /// Why the value of a reference to this resource changes, and whether that is certain.
    pub fn cause(&self, id: &str, type_name: &str, attribute: Option<&str>) -> Option<(String, bool)> {
        let changed =
            attribute.and_then(|attribute| self.attributes.get(attribute).map(|is_certain| (attribute, *is_certain)));
        match (self.replacement?, changed) {
            (Replacement::Yes, _) => Some((format!("{id} is replaced"), true)),
            (_, Some((attribute, true))) => Some((format!("{id}.{attribute} changes"), true)),
            (Replacement::Maybe, _) => Some((format!("{id} may be replaced"), false)),
            (_, Some((attribute, false))) => Some((format!("{id}.{attribute} may change"), false)),
            (Replacement::No, None) => {
                let name = format!("{{id}}.{}", attribute?);
                let mut generated = expansions::of(type_name).flat_map(|expansion| &expansion.generates);
                let is_hashed =
                    |names: &[String]| names.contains(&name) && names.iter().any(|name| name.contains("{hash}"));
                generated
                    .any(|generates| is_hashed(&generates.names))
                    .then(|| (format!("{id} may get a new version"), false))
            }
        }
    }
}

/// The dotted name of each field inside a value, at any depth. `name` is that of the value itself.
fn names_within(name: &str, value: &Json) -> Vec<String> {
    let of_field = |(key, inner): (&String, &Json)| {
        let name = if name.is_empty() { key.clone() } else { format!("{name}.{key}") };
        names_within(&name, inner).into_iter().chain([name])
    };
    value.as_object().into_iter().flatten().flat_map(of_field).collect()
}

/// The resource that a reference leads to. A resource inside a module is named by the module's logical id followed by
/// its own, and the module stands for it.
pub(super) fn owner_of<'d, 's>(version: &'d Deployment<'s>, id: &str) -> Option<(&'d Arc<str>, &'d Resource<'s>)> {
    // CloudFormation allows a logical id 255 characters.
    let prefixes = (1..id.len().min(256)).rev().filter_map(|end| version.resources.get_key_value(id.get(..end)?));
    let mut modules = prefixes.filter(|(_, resource)| resource.type_name.ends_with(MODULE_SUFFIX));
    version.resources.get_key_value(id).or_else(|| modules.next())
}

type Users<'d> = HashMap<&'d str, Vec<&'d Arc<str>>>;

/// The logical ids, each after those that it refers to unless they form a circle, and the resources that refer to each.
pub(super) fn in_order_of_references<'d>(version: &'d Deployment<'_>) -> (VecDeque<&'d Arc<str>>, Users<'d>) {
    let (mut users, mut awaited) = (Users::default(), HashMap::default());
    for (id, resource) in &version.resources {
        let target = |part: &Term| match part.form() {
            Form::Reference { id, .. } => owner_of(version, id).map(|(id, _)| &**id),
            _ => None,
        };
        let targets = HashSet::from_iter(resource.terms().into_iter().flat_map(Term::all).filter_map(target));
        targets.iter().for_each(|target| users.entry(target).or_default().push(id));
        awaited.insert(id, targets.len());
    }
    let mut order = VecDeque::from_iter(version.resources.keys().filter(|id| awaited[id] == 0));
    let mut next = 0;
    while let Some(&id) = order.get(next) {
        for &user in users.get(&**id).into_iter().flatten() {
            order.extend((*awaited.entry(user).and_modify(|count| *count -= 1).or_default() == 0).then_some(user));
        }
        next += 1;
    }
    order.extend(version.resources.keys().filter(|id| awaited[id] > 0));
    (order, users)
}
