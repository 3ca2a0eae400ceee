//! The data from which a runtime renders, checks and tags the constructs of one class. Each language prints it in its
//! own syntax.

use serde_json::{Value, json};

use super::Dialect;
use super::plan::{ClassPlan, Interface, NamespaceItem, Prop};
use crate::base::text;
use crate::ir::loss::Loss;
use crate::ir::{Bound, TypeName, pattern};
use crate::model::choices::KeyRule;
use crate::model::{self, Constraint, Kind, Record, Resource, TagShape, Tags, Type};
use crate::template::expansions;

/// What a runtime knows about the values in one place.
pub(in crate::languages) enum Shape<'p> {
    /// One of `any`, `string`, `boolean`, `integer` and `number`, or the name of one of the class's types.
    Name(&'p str),
    List(Box<Self>),
    Map(Box<Self>),
    Union(Vec<Self>),
    /// The fields, and the shape of the values under other keys if the record takes any.
    Record(Vec<(&'p Prop<'p>, Self)>, Option<Box<Self>>),
    /// A shape with rules on top. A rule is an array of a keyword and its arguments.
    Ruled(Box<Self>, Vec<Value>),
}

/// The shape of the props, under the name `props`, and then that of each named type. Each constraint that a runtime
/// cannot check is added to `losses`.
pub(in crate::languages) fn shapes<'p, D: Dialect>(
    plan: &'p ClassPlan<'p, D>,
    losses: &mut Vec<Loss>,
) -> Vec<(&'p str, Shape<'p>)> {
    let mut builder = ShapeBuilder { plan, losses };
    let props = ("props", builder.record(&plan.root, ""));
    [props].into_iter().chain(plan.items.values().map(|item| (&*item.name, builder.item(item)))).collect()
}

/// The keys of the properties whose schema is known to be partly wrong. A fault in one of them is only a warning.
pub(in crate::languages) fn doubted(type_name: &TypeName) -> Vec<String> {
    expansions::of(type_name).flat_map(|expansion| expansion.lenient.iter().cloned()).collect()
}

/// Where a resource's tags go and in what shape, as an object whose keys the runtimes document.
pub(in crate::languages) fn tag_place(resource: &Resource, Tags { path, shape, deprecated, .. }: &Tags) -> Value {
    let mut place = json!({ "path": path });
    // A runtime cannot create a list item, or a record with other required props, just to hold tags. This gives the
    // number of steps that the user's props must therefore supply.
    let must_be_given = |step: usize| {
        if path[step] == "*" {
            return Some(step + 1);
        }
        let keys = Vec::from_iter(path[..=step].iter().map(String::as_str).filter(|&key| key != "*"));
        let model::Shape::Record(owner) = &resource.types.get(resource.field_at(&keys)?.0)?.shape else { return None };
        owner.inputs().any(|(key, field)| field.required && key != path[step]).then_some(step)
    };
    if let Some(steps) = (1..path.len()).filter_map(must_be_given).max() {
        place["given"] = steps.into();
    }
    match shape {
        TagShape::Map => {}
        TagShape::List { key, value, flags, constants } => {
            place["list"] = [key, value].into_iter().chain(flags).cloned().collect();
            if !constants.is_empty() {
                place["constants"] = constants.iter().map(|constant| json!(constant)).collect();
            }
        }
        TagShape::Text { separator } => place["separator"] = json!(separator),
    }
    if deprecated.is_some() {
        place["isGone"] = true.into();
    }
    place
}

struct ShapeBuilder<'p, 'l, D> {
    plan: &'p ClassPlan<'p, D>,
    losses: &'l mut Vec<Loss>,
}

impl<'p, D: Dialect> ShapeBuilder<'p, '_, D> {
    fn item(&mut self, item: &'p NamespaceItem<'p>) -> Shape<'p> {
        let (definition, pointer) = (item.definition, &item.definition.pointer);
        match (&item.interface, &definition.shape) {
            (Some(interface), _) => self.record(interface, pointer),
            (None, model::Shape::Enum(listed)) => {
                // An enum's other constraints are left out, since they could only refuse a value that the enum lists.
                let values = listed.values.iter().map(|entry| entry.value.as_str()).collect();
                Shape::Ruled(Shape::Name("string").into(), vec![Value::Array(vec!["enum".into(), values])])
            }
            (None, model::Shape::Alias(alias)) => self.of_type(&alias.ty, pointer),
            (None, model::Shape::Union(_) | model::Shape::Record(_)) => {
                let union = self.either(definition.parts(), pointer);
                // The union's rules about keys are left out here, because each record among its alternatives has them
                // too.
                let own = definition.constraints().iter().filter(|rule| KeyRule::of(rule).is_empty());
                self.with_rules(union, own, None, pointer)
            }
        }
    }

    fn record(&mut self, Interface { record, props, .. }: &'p Interface<'p>, pointer: &str) -> Shape<'p> {
        let fields = Vec::from_iter(props.iter().map(|prop| {
            let shape = self.either(prop.field.types().collect(), &prop.field.pointer);
            (prop, self.with_rules(shape, &prop.field.constraints, None, &prop.field.pointer))
        }));
        let rest = record.other_keys.as_ref().map(|ty| self.of_type(ty, pointer).into());
        self.with_rules(Shape::Record(fields, rest), &record.constraints, Some(record), pointer)
    }

    fn either(&mut self, types: Vec<&Type>, pointer: &str) -> Shape<'p> {
        match types[..] {
            [only] => self.of_type(only, pointer),
            _ => Shape::Union(types.into_iter().map(|ty| self.of_type(ty, pointer)).collect()),
        }
    }

    fn of_type(&mut self, ty: &Type, pointer: &str) -> Shape<'p> {
        let shape = match &ty.kind {
            Kind::Any => Shape::Name("any"),
            Kind::String => Shape::Name("string"),
            Kind::Boolean => Shape::Name("boolean"),
            Kind::Integer | Kind::Long => Shape::Name("integer"),
            Kind::Number => Shape::Name("number"),
            Kind::List { items } => Shape::List(self.of_type(items, pointer).into()),
            Kind::Map { values } => Shape::Map(self.of_type(values, pointer).into()),
            Kind::Named { name } => Shape::Name(&self.plan.items[name.as_str()].name),
        };
        self.with_rules(shape, &ty.constraints, None, pointer)
    }

    fn with_rules<'c>(
        &mut self,
        shape: Shape<'p>,
        constraints: impl IntoIterator<Item = &'c Constraint>,
        record: Option<&Record>,
        pointer: &str,
    ) -> Shape<'p> {
        let mut all = Vec::new();
        for constraint in constraints {
            all.extend(rules(constraint, record).unwrap_or_else(|| {
                let message = format!("the construct does not check its {}", text::quoted(constraint.keyword()));
                self.losses.push(Loss::of_type(self.plan.type_name, pointer.to_owned(), D::UNCHECKED, message));
                Vec::new()
            }));
        }
        if all.is_empty() { shape } else { Shape::Ruled(shape.into(), all) }
    }
}

/// A runtime's rules for a constraint. None if a runtime cannot check it.
fn rules(constraint: &Constraint, record: Option<&Record>) -> Option<Vec<Value>> {
    let keyword = constraint.keyword();
    Some(vec![match constraint {
        Constraint::Bound { keyword: Bound::MaxUniqueItems, .. }
        | Constraint::Format(_)
        | Constraint::UniqueKeys(_)
        | Constraint::Unstated(_)
        // Key patterns forbid other keys only if the object is closed, and the model does not say whether it is.
        | Constraint::KeyPatterns(_) => return None,
        Constraint::Bound { value, .. } => json!([keyword, value]),
        Constraint::Enum(listed) | Constraint::EnumCaseInsensitive(listed) => {
            json!([keyword, Vec::from_iter(listed.iter().filter(|value| !value.is_object() && !value.is_array()))])
        }
        Constraint::Pattern(written) => match pattern::portable(written)? {
            source if source == *written => json!([keyword, written]),
            source => json!([keyword, source, written]),
        },
        Constraint::UniqueItems => json!([keyword]),
        Constraint::OneOf(_)
        | Constraint::AnyOf(_)
        | Constraint::RequiredOr(_)
        | Constraint::RequiredXor(_)
        | Constraint::Dependencies(_)
        | Constraint::DependentRequired(_)
        | Constraint::DependentExcluded(_) => {
            let is_met = |rule: &KeyRule<'_>| record.is_some_and(|owner| rule.is_met_by(owner));
            let open = KeyRule::of(constraint).into_iter().filter(|rule| !is_met(rule));
            return Some(open.map(key_rule).collect());
        }
    }])
}

fn key_rule(rule: KeyRule<'_>) -> Value {
    match rule {
        KeyRule::Groups { groups, is_exclusive } => json!([if is_exclusive { "oneOf" } else { "anyOf" }, groups]),
        KeyRule::Needs(key, others) => json!(["needs", key, others]),
        KeyRule::Excludes(key, others) => json!(["excludes", key, others]),
    }
}
