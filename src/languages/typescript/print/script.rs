//! Prints a resource's part of its service's `.js` file: an empty class, and the data that `lib/runtime/data.d.ts`
//! describes.

use std::fmt::Write;

use serde_json::Value;

use crate::base::text;
use crate::ir::loss::Loss;
use crate::ir::{Bound, pattern};
use crate::languages::typescript::codes;
use crate::languages::typescript::library::Library;
use crate::languages::typescript::literals::{key, quoted};
use crate::languages::typescript::plan::{ClassPlan, Encoding, Interface, NamespaceItem, Reference, ReferenceField};
use crate::model::choices::KeyRule;
use crate::model::{Constraint, Kind, Record, Resource, Shape, TagShape, Tags, Type};
use crate::template::expansions;

/// Prints the class. Each constraint that the runtime cannot check is added to `losses`.
pub(in crate::languages::typescript) fn script(plan: &ClassPlan<'_>, losses: &mut Vec<Loss>) -> String {
    let (class, resource) = (&plan.class.name.text, plan.resource);
    let mut out = format!("\nexports.{class} = Resource.define(class {class} extends Resource {{}}, {{\n");
    let mut entry = |name: &str, value: Option<String>| out.extend(value.map(|value| format!("  {name}: {value},\n")));
    entry("type", Some(quoted(plan.type_name)));
    entry("typePrefixes", (!resource.type_prefixes.is_empty()).then(|| texts(&resource.type_prefixes)));
    entry("library", plan.library.as_deref().map(quoted));
    let copy = Library::get().copies(&plan.class.subpath).map(|copies| {
        format!("{{ library: {}, name: {} }}", quoted(&copies.library), quoted(&format!("{class}{}", copies.suffix)))
    });
    entry("copy", copy);
    entry("transform", plan.transform.map(quoted));
    let doubted =
        Vec::from_iter(expansions::of(plan.type_name).flat_map(|expansion| expansion.lenient.iter().cloned()));
    entry("doubted", (!doubted.is_empty()).then(|| texts(&doubted)));
    let members = plan.members.iter().zip(&plan.root.props);
    let members = members.map(|(member, prop)| (member, &*prop.name, Encoding::of_member(resource, &prop.field.ty)));
    entry("members", table(members));
    let encoding = |ty| Encoding::of_attribute(resource, ty);
    entry("attributes", table(plan.getters.iter().map(|getter| (&getter.name, getter.key, encoding(getter.ty)))));
    entry("reference", plan.reference.as_ref().map(reference));
    entry("tags", resource.tags.as_ref().map(|place| tags(resource, place)));

    let mut shapes = ShapePrinter { plan, losses };
    let _ = writeln!(out, "  shapes: () => ({{\n    props: {},", shapes.record(&plan.root, ""));
    for item in plan.items.values() {
        let _ = writeln!(out, "    {}: {},", item.name, shapes.item(item));
    }
    out + "  }),\n});\n"
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn texts(items: &[String]) -> String {
    list(items.iter().map(|item| quoted(item)))
}

fn values(items: &[Value]) -> String {
    let scalars = items.iter().filter(|item| !item.is_object() && !item.is_array());
    list(scalars.map(|item| item.as_str().map_or_else(|| item.to_string(), quoted)))
}

/// An object with an entry for each member: the prop or attribute that it reads, and its encoding. None if there are no
/// rows.
fn table<'a>(rows: impl Iterator<Item = (&'a String, &'a str, Option<Encoding>)>) -> Option<String> {
    let rows = rows.map(|(member, source, encoding)| {
        let encoding = match encoding {
            Some(Encoding::String) => ", \"string\"",
            Some(Encoding::Number) => ", \"number\"",
            Some(Encoding::List) => ", \"list\"",
            None => "",
        };
        format!("    {}: [{}{encoding}],\n", key(member), quoted(source))
    });
    Some(String::from_iter(rows)).filter(|rows| !rows.is_empty()).map(|rows| format!("{{\n{rows}  }}"))
}

fn reference(Reference { getter, fields, arn }: &Reference<'_>) -> String {
    let source = |field: &ReferenceField<'_>| if field.is_attribute { quoted(field.key) } else { "null".to_owned() };
    let fields = fields.iter().map(|(name, field)| format!("{}: {}", key(name), source(field)));
    let arn = arn.as_ref().map(|(method, field)| format!(", arn: [{}, {}]", quoted(method), quoted(field)));
    let (getter, fields) = (quoted(getter), Vec::from_iter(fields).join(", "));
    format!("{{ getter: {getter}, fields: {{ {fields} }}{} }}", arn.unwrap_or_default())
}

fn tags(resource: &Resource, Tags { path, shape, deprecated, .. }: &Tags) -> String {
    let mut text = format!("{{ path: {}", texts(path));
    // The runtime cannot create a list item, or a record with other required props, just to hold tags. This gives the
    // number of steps that the user's props must therefore supply.
    let must_be_given = |step: usize| {
        if path[step] == "*" {
            return Some(step + 1);
        }
        let keys = Vec::from_iter(path[..=step].iter().map(String::as_str).filter(|&key| key != "*"));
        let Shape::Record(owner) = &resource.types.get(resource.field_at(&keys)?.0)?.shape else { return None };
        owner.inputs().any(|(key, field)| field.required && key != path[step]).then_some(step)
    };
    text.extend((1..path.len()).filter_map(must_be_given).max().map(|steps| format!(", given: {steps}")));
    match shape {
        TagShape::Map => {}
        TagShape::List { key: key_field, value, flags, constants } => {
            let _ =
                write!(text, ", list: {}", list([key_field, value].into_iter().chain(flags).map(|name| quoted(name))));
            let constants = constants.iter().map(|(key, text)| list([quoted(key), quoted(text)]));
            text.extend((constants.len() > 0).then(|| format!(", constants: {}", list(constants))));
        }
        TagShape::Text { separator } => _ = write!(text, ", separator: {}", quoted(separator)),
    }
    text.extend(deprecated.map(|_| ", isGone: true"));
    text + " }"
}

struct ShapePrinter<'a> {
    plan: &'a ClassPlan<'a>,
    losses: &'a mut Vec<Loss>,
}

impl ShapePrinter<'_> {
    fn item(&mut self, item: &NamespaceItem<'_>) -> String {
        let (definition, pointer) = (item.definition, &item.definition.pointer);
        match (&item.interface, &definition.shape) {
            (Some(interface), _) => self.record(interface, pointer),
            (None, Shape::Enum(listed)) => {
                // An enum's other constraints are left out, since they could only refuse a value that the enum lists.
                let values = list(listed.values.iter().map(|entry| quoted(&entry.value)));
                format!("{{ is: \"string\", rules: [[\"enum\", {values}]] }}")
            }
            (None, Shape::Alias(alias)) => self.of_type(&alias.ty, pointer),
            (None, Shape::Union(_) | Shape::Record(_)) => {
                let union = self.either(definition.parts(), pointer);
                // The union's rules about keys are left out here, because each record among its alternatives has them
                // too.
                let own = definition.constraints().iter().filter(|rule| KeyRule::of(rule).is_empty());
                self.with_rules(union, own, None, pointer)
            }
        }
    }

    fn record(&mut self, Interface { record, props, .. }: &Interface<'_>, pointer: &str) -> String {
        let mut text = String::from("{ fields: {");
        for prop in props {
            let field = prop.field;
            let shape = self.either(field.types().collect(), &field.pointer);
            let shape = self.with_rules(shape, &field.constraints, None, &field.pointer);
            let required = if field.required { ", true" } else { "" };
            let _ = write!(text, "\n      {}: [{}, {shape}{required}],", key(&prop.name), quoted(prop.key));
        }
        text.push_str(if props.is_empty() { "}" } else { "\n    }" });
        text.extend(record.other_keys.as_ref().map(|ty| format!(", rest: {}", self.of_type(ty, pointer))));
        self.with_rules(text + " }", &record.constraints, Some(record), pointer)
    }

    fn either(&mut self, types: Vec<&Type>, pointer: &str) -> String {
        match types[..] {
            [only] => self.of_type(only, pointer),
            _ => format!("{{ union: {} }}", list(types.into_iter().map(|ty| self.of_type(ty, pointer)))),
        }
    }

    fn of_type(&mut self, ty: &Type, pointer: &str) -> String {
        let shape = match &ty.kind {
            Kind::Any => quoted("any"),
            Kind::String => quoted("string"),
            Kind::Boolean => quoted("boolean"),
            Kind::Integer | Kind::Long => quoted("integer"),
            Kind::Number => quoted("number"),
            Kind::List { items } => format!("{{ list: {} }}", self.of_type(items, pointer)),
            Kind::Map { values } => format!("{{ map: {} }}", self.of_type(values, pointer)),
            Kind::Named { name } => quoted(&self.plan.items[name.as_str()].name),
        };
        self.with_rules(shape, &ty.constraints, None, pointer)
    }

    fn with_rules<'c>(
        &mut self,
        shape: String,
        constraints: impl IntoIterator<Item = &'c Constraint>,
        record: Option<&Record>,
        pointer: &str,
    ) -> String {
        let mut all = Vec::new();
        for constraint in constraints {
            all.extend(rules(constraint, record).unwrap_or_else(|| {
                let message = format!("the construct does not check its {}", text::quoted(constraint.keyword()));
                self.losses.push(Loss::of_type(self.plan.type_name, pointer.to_owned(), codes::UNCHECKED, message));
                Vec::new()
            }));
        }
        if all.is_empty() { shape } else { format!("{{ is: {shape}, rules: {} }}", list(all)) }
    }
}

/// The runtime's rules for a constraint. None if the runtime cannot check it.
fn rules(constraint: &Constraint, record: Option<&Record>) -> Option<Vec<String>> {
    let arguments = match constraint {
        Constraint::Bound { keyword: Bound::MaxUniqueItems, .. }
        | Constraint::Format(_)
        | Constraint::UniqueKeys(_)
        | Constraint::Unstated(_)
        // Key patterns forbid other keys only if the object is closed, and the model does not say whether it is.
        | Constraint::KeyPatterns(_) => return None,
        Constraint::Bound { value, .. } => format!(", {value}"),
        Constraint::Enum(listed) | Constraint::EnumCaseInsensitive(listed) => format!(", {}", values(listed)),
        Constraint::Pattern(written) => match pattern::portable(written)? {
            source if source == *written => format!(", {}", quoted(written)),
            source => format!(", {}, {}", quoted(&source), quoted(written)),
        },
        Constraint::UniqueItems => String::new(),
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
    };
    Some(vec![format!("[\"{}\"{arguments}]", constraint.keyword())])
}

fn key_rule(rule: KeyRule<'_>) -> String {
    match rule {
        KeyRule::Groups { groups, is_exclusive } => {
            format!("[\"{}\", {}]", if is_exclusive { "oneOf" } else { "anyOf" }, list(groups.into_iter().map(texts)))
        }
        KeyRule::Needs(key, others) => format!("[\"needs\", {}, {}]", quoted(key), texts(others)),
        KeyRule::Excludes(key, others) => format!("[\"excludes\", {}, {}]", quoted(key), texts(others)),
    }
}
