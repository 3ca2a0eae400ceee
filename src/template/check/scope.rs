//! The names that a template declares, and what its functions return given those.

use super::condition_test::{Givens, Test, allowed_values};
use super::declared::{Declared, type_name};
use super::generated;
use super::names::Names;
use super::region::{Mappings, Region, is_regional};
use super::types::{self, ResourceType, Types};
use crate::base::text;
use crate::ir::errata::TemplateFacts;
use crate::template::document::{Kind, Value};
use crate::template::grammar::{Grammar, INCLUDE, PSEUDO_PARAMETERS, Returns};

pub(super) struct Scope<'t> {
    pub types: Types<'t>,
    /// Pseudo parameters too.
    pub parameters: Names<'t, Parameter<'t>>,
    /// Generated ones too.
    pub resources: Names<'t, Declared<'t>>,
    pub conditions: Names<'t, Test<'t>>,
    pub mappings: Mappings<'t>,
    transforms: Vec<&'t str>,
    /// A macro that may rewrite any part of the template.
    pub template_macro: Option<&'t str>,
    /// Whether a transform may add resources.
    pub is_transformed: bool,
}

pub(super) struct Parameter<'t> {
    pub returns: Returns,
    pub type_name: Option<&'t str>,
}

/// The value of a key, or else of an unknown key that misspells it. That is a mistake already, and one is enough.
pub(super) fn meant<'t>(object: &'t Value, key: &str) -> Option<&'t Value> {
    let misspelt = || text::closest(key, object.entries().iter().take(64).map(|entry| &*entry.key));
    object.get(key).or_else(|| object.get(misspelt()?))
}

impl<'t> Scope<'t> {
    pub fn new(root: &'t Value, types: Types<'t>) -> Self {
        let facts = TemplateFacts::builtin();
        let section = |key| meant(root, key).map(Value::entries).unwrap_or_default();
        let declared = meant(root, "Transform").map(Value::one_or_many).unwrap_or_default();
        let mut transforms: Vec<&str> = declared.iter().filter_map(|it| it.get("Name").unwrap_or(it).text()).collect();
        let template_macro = (transforms.iter().copied())
            .find(|name| !facts.transforms.contains_key(*name))
            .or_else(|| root.get("Fn::Transform").map(|call| macro_name(call).unwrap_or("Fn::Transform")));
        transforms.retain(|name| facts.transforms.contains_key(*name));
        transforms.sort_unstable();
        transforms.dedup();

        let mut parameters = Names::new(section("Parameters"), |parameter| Parameter {
            returns: parameter_returns(parameter),
            type_name: parameter.get("Type").and_then(Value::text),
        });
        for (name, returns) in PSEUDO_PARAMETERS {
            parameters.declare(name, Parameter { returns, type_name: None });
        }

        let mut resources = Names::new(section("Resources"), |resource| Declared {
            type_name: type_name(resource),
            resolved: type_name(resource).map(|name| types.resolve(name)),
            resource: Some(resource),
            condition: resource.get("Condition"),
            follows: None,
        });
        // A transform that is needed counts as declared, so that its absence is the only finding.
        let needs_transform = |declared: &Declared| declared.type_name.and_then(|it| facts.transform_of(it)).is_some();
        let is_transformed = !declared.is_empty() || resources.iter().any(|(_, declared)| needs_transform(declared));
        generated::declare(&mut resources, root, is_transformed);

        let mappings = Names::new(section("Mappings"), |mapping| {
            Names::new(mapping.entries(), |row| Names::new(row.entries(), |value| value))
        });
        let givens = Givens {
            allowed: section("Parameters").iter().filter_map(allowed_values).collect(),
            region: types.region.map(|name| Region { name, mappings: &mappings }),
        };
        let conditions = Names::new(section("Conditions"), |condition| Test::of(condition, &givens));
        Self { types, parameters, resources, conditions, mappings, transforms, template_macro, is_transformed }
    }

    /// The type of a resource, generated or not.
    pub fn resource_type(&self, id: &str) -> Option<ResourceType<'t>> {
        let declared = self.resources.get(id)?;
        declared.resolved.or_else(|| Some(self.types.resolve(declared.type_name?)))
    }

    /// A resource and its attribute, where the resource may be one that SAM spells with a dot, as in `Worker.Version`.
    pub fn split_attribute<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        let second_dot = name.match_indices('.').nth(1).map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
        second_dot.filter(|(id, _)| self.resources.get(id).is_some()).or_else(|| name.split_once('.'))
    }

    /// The text of a value that rests on the region, and on nothing else that is unknown.
    pub fn regional_text(&self, value: &Value) -> Option<String> {
        Region { name: self.types.region?, mappings: &self.mappings }.text(value).filter(|_| is_regional(value))
    }

    pub fn has_transform(&self, name: &str) -> bool {
        self.transforms.contains(&name)
    }

    /// What is known of a value before deployment.
    pub fn returns(&self, value: &Value) -> Returns {
        let Some((function, argument)) = value.call() else {
            return match &value.kind {
                Kind::Scalar(_) => Returns::Scalar,
                Kind::List(items) if items.iter().all(|item| item.scalar().is_some()) => Returns::List,
                Kind::List(_) => Returns::OtherList,
                Kind::Object(_) => Returns::Object,
                Kind::Null => Returns::Any,
            };
        };
        let known = match (function, argument.list()) {
            ("Ref", _) => argument.text().map(|name| self.ref_returns(name)),
            ("Fn::GetAtt", _) => attribute_named(argument).map(|name| self.attribute_returns(&name)),
            ("Fn::Select", Some([_, list])) => (self.returns(list) == Returns::List).then_some(Returns::Scalar),
            ("Fn::FindInMap", Some([mapping, first, second])) => self.mapped_returns(mapping, first, second),
            _ => Grammar::get().functions.get(function).map(|function| function.returns),
        };
        // A test is reported where it stands.
        known.filter(|&returns| returns != Returns::Boolean).unwrap_or(Returns::Any)
    }

    pub fn ref_returns(&self, name: &str) -> Returns {
        let of_resource = || self.resources.get(name).map(|_| Returns::Scalar);
        self.parameters.get(name).map(|parameter| parameter.returns).or_else(of_resource).unwrap_or(Returns::Any)
    }

    /// `name` is `Resource.Attribute`.
    pub fn attribute_returns(&self, name: &str) -> Returns {
        let (id, attribute) = self.split_attribute(name).unwrap_or_default();
        match self.resource_type(id) {
            Some(ResourceType::Described(view)) => types::attribute(view, attribute).unwrap_or(Returns::Any),
            _ => Returns::Any,
        }
    }

    /// What all the values that a lookup can find have in common.
    fn mapped_returns(&self, mapping: &Value, first: &Value, second: &Value) -> Option<Returns> {
        const MOST_ROWS: usize = 200;
        let (mapping, second) = (self.mappings.get(mapping.text()?)?, second.text()?);
        let rows: Vec<_> = match first.text() {
            Some(first) => vec![mapping.get(first)?],
            None if mapping.iter().len() > MOST_ROWS || !mapping.is_complete() => return None,
            None => mapping.iter().map(|(_, row)| row).collect(),
        };
        let mut kinds = rows.iter().filter_map(|row| row.get(second)).map(|value| match value.kind {
            Kind::Scalar(_) => Returns::Scalar,
            Kind::List(_) => Returns::OtherList,
            Kind::Null | Kind::Object(_) => Returns::Any,
        });
        kinds.next().filter(|&first| kinds.all(|other| other == first))
    }
}

/// The argument of `Fn::GetAtt` as `Resource.Attribute`, if all of it is literal.
pub(super) fn attribute_named(argument: &Value) -> Option<String> {
    let steps: Vec<&str> = argument.one_or_many().iter().map(Value::text).collect::<Option<_>>()?;
    Some(steps.join(".")).filter(|name| name.contains('.'))
}

/// The macro that the argument of `Fn::Transform` names.
fn macro_name(argument: &Value) -> Option<&str> {
    argument.one_or_many().first()?.get("Name")?.text()
}

/// Whether a macro may rewrite this object, rather than only add to it.
pub(super) fn is_rewritten(object: &Value) -> bool {
    let calls = object.get("Fn::Transform").map(Value::one_or_many).unwrap_or_default();
    calls.iter().any(|call| macro_name(call) != Some(INCLUDE))
}

pub(super) fn parameter_returns(parameter: &Value) -> Returns {
    match parameter.get("Type").and_then(Value::text) {
        Some(name) if name.contains("List<") || name.contains("CommaDelimitedList") => Returns::List,
        Some(_) => Returns::Scalar,
        None => Returns::Any,
    }
}
