//! The names that a template declares, and the types that its function calls return.

use super::condition_test::{Test, allowed_values};
use super::declared::DeclaredResource;
use super::generated::{self, Generated};
use super::transform_names::{self, meant_transform};
use super::types::{self, ResolvedType, TypeLookup};
use crate::base::budget::Budget;
use crate::base::text;
use crate::ir::errata::TemplateFacts;
use crate::template::document::{Kind, Value};
use crate::template::evaluation::{self, Evaluator, Mapping, is_regional};
use crate::template::grammar::{Grammar, PSEUDO_PARAMETERS, Returns, parameter_returns, pseudo_returns};
use crate::template::names::NameTable;
use crate::template::parameter_values::ParameterValues;
use crate::template::{expansions, limits};

pub(super) struct TemplateScope<'t> {
    pub types: TypeLookup<'t>,
    /// The values that the template is deployed with, if a parameter file gives them.
    pub given: Option<&'t ParameterValues>,
    /// The declaration of each parameter. Pseudo parameters are included, and have no declaration.
    pub parameters: NameTable<'t, Option<&'t Value>>,
    /// The resources, including those that transforms generate.
    pub resources: NameTable<'t, DeclaredResource<'t>>,
    pub conditions: NameTable<'t, Test<'t>>,
    pub mappings: NameTable<'t, Mapping<'t>>,
    transforms: Vec<&'t str>,
    /// The name of a macro that may rewrite any part of the template, if there is one.
    pub template_macro: Option<&'t str>,
    /// Whether a transform may add resources.
    pub is_transformed: bool,
    /// Whether the template uses SAM, whose tools always package a template before they deploy it.
    pub is_packaged: bool,
    pub generated: Generated,
    /// The `Conditions` section as it is written.
    declared_conditions: NameTable<'t, &'t Value>,
    pub evaluation_steps: Budget,
}

/// The value of `key`, or else the value of a key that misspells it. The misspelling has its own finding, and should
/// not cause others.
pub(super) fn meant<'t>(object: &'t Value, key: &str) -> Option<&'t Value> {
    let misspelt = || text::closest(key, object.entries().iter().take(64).map(|entry| &*entry.key));
    object.get(key).or_else(|| object.get(misspelt()?))
}

impl<'t> TemplateScope<'t> {
    pub fn new(root: &'t Value, types: TypeLookup<'t>, given: Option<&'t ParameterValues>) -> Self {
        let facts = TemplateFacts::builtin();
        let section = |key| meant(root, key).map(Value::entries).unwrap_or_default();
        let declared = meant(root, "Transform");
        // A misspelt transform counts as the intended transform, so that the misspelling is the only finding.
        let names = declared.into_iter().flat_map(transform_names::names);
        let mut transforms: Vec<&str> = names.map(|(name, _)| meant_transform(name).unwrap_or(name)).collect();
        let macro_name = |call| transform_names::names(call).next().map_or("Fn::Transform", |(name, _)| name);
        let template_macro = (transforms.iter().copied())
            .find(|name| !facts.transforms.contains_key(*name))
            .or_else(|| root.get("Fn::Transform").map(macro_name));
        transforms.retain(|name| facts.transforms.contains_key(*name));
        transforms.sort_unstable();
        transforms.dedup();

        let mut parameters = NameTable::new(section("Parameters"), Some);
        for (name, _) in PSEUDO_PARAMETERS {
            parameters.declare(name, None);
        }

        let mut resources = NameTable::new(section("Resources"), |resource| DeclaredResource {
            type_name: resource.type_name(),

            resource: Some(resource),
            condition: resource.get("Condition"),
            follows: None,
        });
        // A transform that a resource needs counts as declared, so that the missing declaration is the only finding.
        let needs_transform =
            |declared: &DeclaredResource| declared.type_name.and_then(|name| facts.transform_of(name)).is_some();
        let has_transformed_type = resources.iter().any(|(_, declared)| needs_transform(declared));
        let is_transformed = declared.is_some_and(|section| !section.one_or_many().is_empty()) || has_transformed_type;
        let is_packaged =
            has_transformed_type || transforms.iter().any(|name| facts.transforms[*name].type_prefix.is_some());
        let generated = generated::declare(&mut resources, root, is_transformed);

        let mappings = evaluation::mappings(section("Mappings"));
        let mut scope = Self {
            types,
            given,
            parameters,
            resources,
            conditions: NameTable::new(&[], |_| Test::Settled(true)),
            mappings,
            transforms,
            template_macro,
            is_transformed,
            is_packaged,
            generated,
            declared_conditions: NameTable::new(section("Conditions"), |condition| condition),
            evaluation_steps: Budget::new(limits::EVALUATION_STEPS),
        };
        let allowed = section("Parameters").iter().filter_map(allowed_values).collect();

        scope.conditions =
            NameTable::new(section("Conditions"), |condition| Test::of(condition, &allowed, scope.evaluator()));
        scope
    }

    pub fn evaluator(&self) -> Evaluator<'_, 't> {
        Evaluator {
            mappings: &self.mappings,
            parameters: &self.parameters,
            conditions: &self.declared_conditions,
            region: self.types.region,
            given: self.given,
            steps: &self.evaluation_steps,
        }
    }

    /// The type of a declared or generated resource.
    pub fn resource_type(&self, id: &str) -> Option<ResolvedType<'t>> {
        Some(self.types.resolve(self.resources.get(id)?.type_name?))
    }

    /// The type that defines a resource's attributes. If a SAM type's schema lists none, that is the type into which
    /// SAM turns the resource.
    pub fn attribute_type(&self, id: &str) -> Option<ResolvedType<'t>> {
        match self.resource_type(id)? {
            ResolvedType::Described(view) if view.attributes.is_empty() && self.is_transformed => {
                let becomes = expansions::becomes(&view.resource.type_name).map(|name| self.types.resolve(name));
                Some(becomes.unwrap_or(ResolvedType::Described(view)))
            }
            other => Some(other),
        }
    }

    /// Splits `Resource.Attribute`. The resource's name may contain a dot itself, as in SAM's `Worker.Version`.
    pub fn split_attribute<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        let second_dot = name.match_indices('.').nth(1).map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
        second_dot.filter(|(id, _)| self.resources.get(id).is_some()).or_else(|| name.split_once('.'))
    }

    /// The text of a value that depends on the region and on nothing else that is unknown.
    pub fn regional_text(&self, value: &Value) -> Option<std::sync::Arc<str>> {
        self.types.region.filter(|_| is_regional(value)).and_then(|_| self.evaluator().text(value, &[]))
    }

    pub fn has_transform(&self, name: &str) -> bool {
        self.transforms.contains(&name)
    }

    /// The type of a value, or of a function's result, as far as it is known before deployment.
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
        // A boolean function such as `Fn::Equals` passes here, because the function check reports it.
        known.filter(|&returns| returns != Returns::Boolean).unwrap_or(Returns::Any)
    }

    pub fn ref_returns(&self, name: &str) -> Returns {
        let of_resource = || self.resources.get(name).map(|_| Returns::Scalar);
        let declared = self.parameters.get(name).copied().flatten();
        let of_parameter = declared.map(|parameter| parameter_returns(parameter.type_name()));
        of_parameter.or_else(|| pseudo_returns(name)).or_else(of_resource).unwrap_or(Returns::Any)
    }

    /// The type of the attribute that `name` refers to. `name` has the form `Resource.Attribute`.
    pub fn attribute_returns(&self, name: &str) -> Returns {
        let (id, attribute) = self.split_attribute(name).unwrap_or_default();
        match self.attribute_type(id) {
            Some(ResolvedType::Described(view)) => types::attribute(view, attribute).unwrap_or(Returns::Any),
            _ => Returns::Any,
        }
    }

    /// The type of an `Fn::FindInMap` result, if every value that it can find has the same type.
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
pub(in crate::template) fn attribute_named(argument: &Value) -> Option<String> {
    let steps: Vec<&str> = argument.one_or_many().iter().map(Value::text).collect::<Option<_>>()?;
    Some(steps.join(".")).filter(|name| name.contains('.'))
}
