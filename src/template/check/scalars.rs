//! Warns about unquoted YAML scalars whose text changes when CloudFormation reads them, such as `011122223333`, `22:22`
//! and `NO`.
//!
//! The change is harmful only where a string is expected, so one walk over the template tracks what each place expects.
//! Mappings and `Number` parameters are checked last, against the places that use them.

use foldhash::{HashMap, HashSet};

use super::context::CheckContext;
use super::strings::variables_in;

use super::types::ResolvedType;
use crate::ir::view::{self, Enum, Shape, TypeId, View};
use crate::template::codes;
use crate::template::document::{Entry, Kind, Scalar, ScalarType, Value};

pub(super) fn check<'t>(context: &'t CheckContext<'t>, root: &'t Value) {
    if !root.holds(&|value| value.scalar().is_some_and(|scalar| scalar.written.is_some())) {
        return;
    }
    let mut walk = ScalarWalk { context, parameter_uses: HashMap::default(), mapping_uses: HashMap::default() };
    root.section("Resources").iter().for_each(|resource| walk.resource(&resource.value));
    for Entry { key, value, .. } in root.entries() {
        match &**key {
            "Outputs" | "Description" => walk.value(value, &Expected::Text),
            "Conditions" | "Rules" | "Transform" => walk.value(value, &Expected::Unknown),
            _ => {}
        }
    }
    root.section("Parameters").iter().for_each(|parameter| walk.parameter(parameter));
    root.section("Mappings").iter().for_each(|mapping| walk.mapping(mapping));
}

/// The kind of value that a place in the template expects.
#[derive(Clone)]
enum Expected<'t> {
    Text,
    /// The place may expect a string, or only compares the value with others that YAML has read in the same way.
    Unknown,
    /// The place expects a number or a boolean, so the spelling does not matter.
    NoText,
    /// The place expects one of these types from a resource's schema.
    Typed(&'t View<'t>, Vec<TypeId>),
}

/// How certain it is that a scalar is used as a string. The variants are ordered from least to most certain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TextUse {
    Never,
    Possible,
    Certain,
}

impl<'t> Expected<'t> {
    /// The shapes of `types`, with each union replaced by its alternatives.
    fn shapes(view: &'t View<'t>, types: &[TypeId]) -> Vec<&'t Shape<'t>> {
        let (mut pending, mut seen, mut shapes) = (types.to_vec(), HashSet::default(), Vec::new());
        while let Some(ty) = pending.pop() {
            match view.shape(ty) {
                _ if !seen.insert(view.resolve(ty)) => {}
                Shape::Union(union) => pending.extend(&union.alternatives),
                shape => shapes.push(shape),
            }
        }
        shapes
    }

    /// What is expected of the value under `key`, or of a list item if `key` is `None`.
    fn inside(&self, key: Option<&str>) -> Self {
        let Self::Typed(view, types) = self else { return self.clone() };
        let inner = Self::shapes(view, types).into_iter().filter_map(|shape| match (shape, key) {
            (Shape::List(list), None) => Some(list.item),
            (Shape::Map(map), Some(_)) => map.value,
            (Shape::Record(record), Some(key)) => {
                record.field(key).map(|field| field.ty).or_else(|| record.rest.as_ref()?.value)
            }
            _ => None,
        });
        let inner = Vec::from_iter(inner);
        if inner.is_empty() { Self::Unknown } else { Self::Typed(view, inner) }
    }

    /// How certain it is that a scalar of the `given` type is used as a string in this place.
    fn text_use(&self, given: ScalarType) -> TextUse {
        let shapes = match self {
            Self::Text => return TextUse::Certain,
            Self::Unknown => return TextUse::Possible,
            Self::NoText => return TextUse::Never,
            Self::Typed(view, types) => Self::shapes(view, types),
        };
        let mut found = TextUse::Never;
        for shape in shapes {
            match shape {
                Shape::Scalar(scalar) | Shape::Enum(Enum { scalar, .. }) => match scalar {
                    view::Scalar::String => found = TextUse::Certain,
                    _ if (*scalar == view::Scalar::Boolean) == (given == ScalarType::Boolean) => return TextUse::Never,
                    _ => {}
                },
                Shape::Any(_) => found = found.max(TextUse::Possible),
                Shape::List(_) | Shape::Map(_) | Shape::Record(_) | Shape::Union(_) | Shape::Named(_) => {}
            }
        }
        found
    }
}

struct ScalarWalk<'t> {
    context: &'t CheckContext<'t>,
    /// For each parameter, how certain it is that some place uses its value as a string.
    parameter_uses: HashMap<&'t str, TextUse>,
    /// How each `Fn::FindInMap` result is used, by the mapping's name and the second key. `None` stands for a name that
    /// a function computes.
    mapping_uses: HashMap<[Option<&'t str>; 2], TextUses>,
}

/// How a place would use a number, and how it would use a boolean.
type TextUses = [TextUse; 2];

impl<'t> ScalarWalk<'t> {
    fn resource(&mut self, resource: &'t Value) {
        let described = resource.type_name().map(|name| self.context.scope.types.resolve(name));
        for Entry { key, value, .. } in resource.entries() {
            let expected = match (&**key, described) {
                ("Properties", Some(ResolvedType::Described(view))) => Expected::Typed(view, vec![View::ROOT]),
                ("CreationPolicy" | "UpdatePolicy", _) => Expected::NoText,
                _ => Expected::Unknown,
            };
            self.value(value, &expected);
        }
    }

    fn value(&mut self, value: &'t Value, expected: &Expected<'t>) {
        self.context.steps.spend(1);
        match &value.kind {
            _ if self.context.steps.is_spent() => {}
            _ if let Some((function, argument)) = value.call() => self.call(function, argument, expected),
            Kind::Scalar(scalar) if scalar.written.is_some() => self.judge(value, scalar, expected.text_use(scalar.ty)),
            Kind::Null | Kind::Scalar(_) => {}
            Kind::List(items) => {
                let expected = expected.inside(None);
                items.iter().for_each(|item| self.value(item, &expected));
            }
            Kind::Object(entries) => {
                entries.iter().for_each(|entry| self.value(&entry.value, &expected.inside(Some(&entry.key))));
            }
        }
    }

    fn call(&mut self, function: &str, argument: &'t Value, expected: &Expected<'t>) {
        match (function, argument.one_or_many()) {
            ("Ref", [name]) if let Some(name) = name.text() => self.use_parameter(name, expected),
            ("Fn::If", [_, branches @ ..]) => branches.iter().for_each(|branch| self.value(branch, expected)),
            ("Fn::Select", [index, items]) => {
                self.value(index, &Expected::NoText);
                items.one_or_many().iter().for_each(|item| self.value(item, expected));
            }
            ("Fn::FindInMap", arguments @ [mapping, _, second, options @ ..]) => {
                arguments[..3].iter().for_each(|key| self.value(key, &Expected::Unknown));
                let defaults = options.iter().filter_map(|option| option.get("DefaultValue"));
                defaults.for_each(|default| self.value(default, expected));
                let uses = [ScalarType::Number, ScalarType::Boolean].map(|given| match expected.text_use(given) {
                    // A mapping's value may be a list, so the use of the items counts too.
                    TextUse::Never if let inner @ Expected::Typed(..) = expected.inside(None) => inner.text_use(given),
                    direct => direct,
                });
                let known = self.mapping_uses.entry([mapping.text(), second.text()]).or_insert(uses);
                *known = [known[0].max(uses[0]), known[1].max(uses[1])];
            }
            ("Fn::Sub", [text, variables @ ..]) => {
                variables_in(text.text().unwrap_or_default())
                    .for_each(|name| self.use_parameter(name, &Expected::Text));
                std::iter::once(text).chain(variables).for_each(|part| self.value(part, &Expected::Text));
            }
            ("Fn::Join" | "Fn::Split" | "Fn::Base64" | "Fn::ImportValue", _) => self.value(argument, &Expected::Text),
            ("Fn::Cidr" | "Fn::Length", _) => self.value(argument, &Expected::NoText),
            _ => self.value(argument, &Expected::Unknown),
        }
    }

    fn use_parameter(&mut self, name: &'t str, expected: &Expected<'t>) {
        let known = self.parameter_uses.entry(name).or_insert(TextUse::Never);
        *known = expected.text_use(ScalarType::Number).max(*known);
    }

    fn parameter(&mut self, Entry { key: name, value: parameter, .. }: &'t Entry) {
        let is_number = parameter.type_name().is_some_and(|name| matches!(name, "Number" | "List<Number>"));
        let is_text = !is_number || self.parameter_uses.get(&**name) == Some(&TextUse::Certain);
        for Entry { key, value, .. } in parameter.entries() {
            match &**key {
                "Default" | "AllowedValues" if is_text => self.value(value, &Expected::Unknown),
                "AllowedPattern" | "Description" | "ConstraintDescription" => self.value(value, &Expected::Text),
                _ => {}
            }
        }
    }

    fn mapping(&self, Entry { key: name, value: mapping, .. }: &'t Entry) {
        for Entry { key, value: cell, .. } in mapping.entries().iter().flat_map(|row| row.value.entries()) {
            let (name, key) = (Some(&**name), Some(&**key));
            let lookups = [[name, key], [name, None], [None, key], [None, None]];
            for (value, scalar) in cell.one_or_many().iter().filter_map(|value| Some((value, value.scalar()?))) {
                let uses = lookups.iter().filter_map(|lookup| self.mapping_uses.get(lookup));
                let surest = uses.map(|uses| uses[usize::from(scalar.ty == ScalarType::Boolean)]).max();
                self.judge(value, scalar, surest.unwrap_or(TextUse::Possible));
            }
        }
    }

    fn judge(&self, value: &Value, scalar: &Scalar, text_use: TextUse) {
        let is_harmful = match text_use {
            TextUse::Never => false,
            TextUse::Possible => !scalar.changes_only_case(),
            TextUse::Certain => true,
        };
        if let Some(fault) = scalar.change(value.place).filter(|_| is_harmful) {
            // If the change makes the value break its schema, that finding already explains the change.
            let is_explained = self.context.faults.borrow().iter().any(|other| {
                other.place == value.place
                    && other.code != codes::CHANGED_SCALAR
                    && other.message.contains("YAML reads")
            });
            self.context.steps.spend(self.context.faults.borrow().len() / 64);
            if !is_explained {
                self.context.record(fault);
            }
        }
    }
}
