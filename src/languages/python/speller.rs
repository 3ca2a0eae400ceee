//! Spells the model's types in Python. The names that are not Python's own are those of `_runtime/declare.py`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Python;
use super::literals::quoted;
use super::merged::{self, Merged};
use super::plan::ClassPlan;
use crate::languages::cdk::Dialect;
use crate::languages::cdk::plan::{Encoding, Interface, NamespaceItem, Prop, is_timestamp};
use crate::model::{Kind, Shape, Type};

const ANY: &str = "Any";
const ANY_OBJECT: &str = "JsonObject";

/// The built-in names that generated classes use.
const BUILTINS: [&str; 6] = ["bool", "classmethod", "float", "list", "object", "str"];

/// Spells types for one position in a module.
#[derive(Clone, Copy)]
pub(super) struct Speller<'p> {
    pub plan: &'p ClassPlan<'p>,
    /// Whether the class that is being printed has a field with the name of a built-in, which hides that built-in.
    hides_builtins: bool,
    /// Another type that is accepted wherever a string is.
    beside_strings: Option<&'static str>,
}

impl<'p> Speller<'p> {
    pub fn new(plan: &'p ClassPlan<'p>) -> Self {
        Self { plan, hides_builtins: false, beside_strings: None }
    }

    /// A speller for the body of a class with props of these names. A record's class is inside that of the construct, whose
    /// members a type checker may see from there.
    pub fn within<'n>(plan: &'p ClassPlan<'p>, props: impl IntoIterator<Item = &'n str>) -> Self {
        let hides_builtins = props.into_iter().any(|name| BUILTINS.contains(&name))
            || plan.root.props.iter().any(|prop| BUILTINS.contains(&&*prop.name));
        Self { hides_builtins, ..Self::new(plan) }
    }

    /// Names one of [`BUILTINS`].
    pub fn builtin(self, name: &str) -> String {
        [if self.hides_builtins { "_builtins." } else { "" }, name].concat()
    }

    /// A type such as `list[str]`, with each built-in in it named as this position needs.
    pub fn with_builtins(self, ty: &str) -> String {
        let spell =
            |part: &str| if part.starts_with(char::is_lowercase) { self.builtin(part) } else { part.to_owned() };
        ty.split_inclusive('[').map(spell).collect()
    }

    /// The type of a literal value, without `IResolvable`.
    pub fn literal(self, ty: &Type) -> String {
        self.forms(ty).join(" | ")
    }

    fn forms(self, ty: &Type) -> Vec<String> {
        if let Some(values) = Python::literals(ty) {
            let spell = |value: &Value| match value {
                Value::Bool(true) => "True".to_owned(),
                Value::Bool(false) => "False".to_owned(),
                number => number.to_string(),
            };
            return vec![format!("Literal[{}]", Vec::from_iter(values.iter().map(spell)).join(", "))];
        }
        vec![match &ty.kind {
            Kind::Any => ANY.into(),
            Kind::String => {
                let other = if is_timestamp(ty) { Some("DateTime") } else { self.beside_strings };
                return [self.builtin("str")].into_iter().chain(other.map(str::to_owned)).collect();
            }
            Kind::Boolean => self.builtin("bool"),
            Kind::Integer | Kind::Long => "Integer".into(),
            Kind::Number => self.builtin("float"),
            Kind::List { items } => format!("Sequence[{}]", self.value([&**items])),
            Kind::Map { values } if values.kind == Kind::Any => ANY_OBJECT.into(),
            Kind::Map { values } => self.map([&**values]),
            Kind::Named { name } => {
                let item = &self.plan.items[name.as_str()];
                let mut forms = vec![format!("{}.{}", self.plan.class.name.text, merged::type_name(self.plan, item))];
                if let Some(interface) = &item.interface {
                    forms.extend(takes_cdk_tag(interface).then(|| "CdkTag".to_owned()));
                    forms.push(ANY_OBJECT.into());
                }
                return forms;
            }
        }]
    }

    /// A mapping with values of these types.
    pub fn map<'t>(self, values: impl IntoIterator<Item = &'t Type>) -> String {
        format!("Mapping[{}, {}]", self.builtin("str"), self.value(values))
    }

    /// A value of any of these types, or a token.
    pub fn value<'t>(self, types: impl IntoIterator<Item = &'t Type>) -> String {
        let forms = self.distinct_forms(types);
        if forms.iter().any(|form| form == ANY) { ANY.into() } else { format!("Value[{}]", forms.join(" | ")) }
    }

    fn distinct_forms<'t>(self, types: impl IntoIterator<Item = &'t Type>) -> Vec<String> {
        let (objects, mut forms): (Vec<_>, Vec<_>) =
            types.into_iter().flat_map(|ty| self.forms(ty)).partition(|form| form == ANY_OBJECT);
        let mut seen = BTreeSet::new();
        forms.retain(|form| seen.insert(form.clone()));
        forms.extend(objects.into_iter().next());
        forms
    }

    pub fn prop(self, interface: &Interface<'_>, prop: &Prop<'_>) -> String {
        // Only the counterpart knows for which strings it takes a construct, and those are all at the top level.
        let may_refer = self.plan.library.is_some()
            && std::ptr::eq(interface.record, self.plan.root.record)
            && matches!(
                Encoding::of_member(self.plan.resource, &prop.field.ty),
                Some(Encoding::String | Encoding::List)
            );
        let beside_strings =
            if prop.is_library_timestamp { Some("DateTime") } else { may_refer.then_some("IConstruct") };
        declaration(&prop.name, &Self { beside_strings, ..self }.value(prop.field.types()), prop.field.required)
    }

    /// The type that reading a prop's member gives. `ty` is the type that the prop was first published with.
    pub fn member(self, ty: &Type) -> String {
        let text = |ty: &Type| if ty.kind == Kind::String { self.builtin("str") } else { self.literal(ty) };
        let list = |items: String| format!("{}[{items}]", self.builtin("list"));
        match (Encoding::of_member(self.plan.resource, ty), &ty.kind) {
            (Some(Encoding::String), _) => text(ty),
            (Some(Encoding::Number), _) => self.builtin("float"),
            (Some(Encoding::List), Kind::List { items }) => list(text(items)),
            (_, Kind::List { items }) => format!("Value[{}]", list(self.read(items))),
            _ => self.read(ty),
        }
    }

    /// A value as a member gives it. A record is an instance of its class there, however it was given.
    fn read(self, ty: &Type) -> String {
        match ty.name().and_then(|name| self.plan.interface(name)) {
            Some(_) => format!("Value[{}]", self.forms(ty)[0]),
            None => self.value([ty]),
        }
    }

    /// The type that an attribute gives. An enum gives `Unlisted`, which is accepted both as a string and as any enum.
    pub fn attribute(self, ty: &Type) -> &'static str {
        match (Encoding::of_attribute(self.plan.resource, ty), ty.leaf().name()) {
            (Some(Encoding::String), None) => "str",
            (Some(Encoding::String), Some(_)) => "Unlisted",
            (Some(Encoding::List), None) => "list[str]",
            (Some(Encoding::List), Some(_)) => "list[Unlisted]",
            (Some(Encoding::Number), _) => "float",
            (None, _) => "IResolvable",
        }
    }

    /// The right side of the alias for an enum, a union or a named collection. Python evaluates it with the class's
    /// body, so the names of other types are in quotes.
    pub fn alias(self, item: &NamespaceItem<'_>, longest_line: usize) -> String {
        let definition = item.definition;
        let (opening, parts, closing): (_, Vec<_>, _) = match &definition.shape {
            Shape::Enum(listed) if listed.values.is_empty() => return "Unlisted".into(),
            Shape::Enum(listed) => {
                ("Literal[", listed.values.iter().map(|entry| quoted(&entry.value)).collect(), "] | Unlisted")
            }
            Shape::Union(_) | Shape::Alias(_) | Shape::Record(_) => {
                let merged =
                    Merged::of(self.plan, item).map(|_| format!("{}.{}", self.plan.class.name.text, item.name));
                let forms = merged.into_iter().chain(self.distinct_forms(definition.parts())).map(|form| quoted(&form));
                ("Union[", forms.chain(["IResolvable".to_owned()]).collect(), "]")
            }
        };
        match parts.iter().map(|part| part.len() + 2).sum::<usize>() > longest_line {
            true => format!("{opening}\n        {},\n    {closing}", parts.join(",\n        ")),
            false => format!("{opening}{}{closing}", parts.join(", ")),
        }
    }
}

/// The declaration of a keyword or a field, with its default.
pub(super) fn declaration(name: &str, ty: &str, is_required: bool) -> String {
    match (is_required, ty) {
        (true, _) => format!("{name}: {ty}"),
        (false, ANY) => format!("{name}: {ty} = None"),
        (false, _) => format!("{name}: {ty} | None = None"),
    }
}

/// Whether the CDK's `CfnTag` is a valid value of a record.
fn takes_cdk_tag(interface: &Interface<'_>) -> bool {
    let is_part = |prop: &Prop<'_>| matches!(&*prop.name, "key" | "value");
    interface.props.iter().filter(|prop| is_part(prop)).count() == 2
        && interface.props.iter().all(|prop| is_part(prop) || !prop.field.required)
}
