//! Spells the model's types in TypeScript.

use super::idents;
use super::literals::{key, quoted};
use super::plan::ClassPlan;
use crate::languages::cdk::plan::{Encoding, Interface, Prop, is_timestamp};
use crate::model::{Definition, Kind, Shape, Type};

const TOKEN: &str = "IResolvable";
const DATE: &str = "Date";
const ANY: &str = "unknown";
pub(super) const ANY_OBJECT: &str = "JsonObject";

/// Spells types for one position in the declarations, since the same type is written differently in different
/// positions.
#[derive(Clone, Copy)]
pub(super) struct Speller<'p> {
    pub plan: &'p ClassPlan<'p>,
    /// Whether a type's name needs its class in front, as in `CfnBucket.RuleProperty`.
    pub is_qualified: bool,
    /// Whether a timestamp may be a `Date`. That is false for reading a member, which always returns text.
    pub takes_dates: bool,
    /// Another type that is accepted wherever a string is, such as the constructs that a prop takes.
    pub beside_strings: Option<&'p str>,
}

impl<'p> Speller<'p> {
    /// A speller for code inside the class's namespace.
    pub fn inside(plan: &'p ClassPlan<'p>) -> Self {
        Self { plan, is_qualified: false, takes_dates: true, beside_strings: None }
    }

    pub fn outside(plan: &'p ClassPlan<'p>) -> Self {
        Self { is_qualified: true, ..Self::inside(plan) }
    }

    /// The type of a literal value, without `IResolvable`.
    pub fn literal(self, ty: &Type) -> String {
        if let Some(values) = ty.literals() {
            return Vec::from_iter(values.iter().map(ToString::to_string)).join(" | ");
        }
        match &ty.kind {
            Kind::Any => ANY.into(),
            Kind::String => {
                let date = (self.takes_dates && is_timestamp(ty)).then_some(DATE);
                Vec::from_iter(["string"].into_iter().chain(date).chain(self.beside_strings)).join(" | ")
            }
            Kind::Boolean => "boolean".into(),
            Kind::Integer | Kind::Long | Kind::Number => "number".into(),
            Kind::List { items } => format!("Array<{}>", self.value([&**items])),
            Kind::Map { values } if values.kind == Kind::Any => ANY_OBJECT.into(),
            Kind::Map { values } => format!("{{ [key: string]: {} }}", self.value([&**values])),
            Kind::Named { name } => {
                let item = &self.plan.items[name.as_str()];
                let (class, dot) = if self.is_qualified { (&*self.plan.class.name.text, ".") } else { ("", "") };
                let unlisted = if matches!(item.definition.shape, Shape::Enum(_)) { " | Unlisted" } else { "" };
                [class, dot, &item.name, unlisted].concat()
            }
        }
    }

    /// A value of any of these types, or a token.
    pub fn value<'t>(self, types: impl IntoIterator<Item = &'t Type>) -> String {
        let mut forms: Vec<String> = types.into_iter().map(|ty| self.literal(ty)).collect();
        forms.dedup();
        // `unknown` and `JsonObject` already accept a token.
        if !forms.iter().any(|form| form == ANY || form == ANY_OBJECT) {
            forms.push(TOKEN.into());
        }
        forms.join(" | ")
    }

    /// The type that reading a prop's member returns. `ty` is the type that the prop was first published with.
    pub fn member(self, ty: &Type) -> String {
        let as_text = Self { takes_dates: false, ..self };
        match (Encoding::of_member(self.plan.resource, ty), ty.inner()) {
            (Some(Encoding::String), _) => as_text.literal(ty),
            (Some(Encoding::Number), _) => "number".into(),
            (Some(Encoding::List), Some(items)) => format!("Array<{}>", as_text.literal(items)),
            _ => self.value([ty]),
        }
    }

    /// The type that an attribute's getter returns. An enum gives `Unlisted`, which is accepted both as a string and as
    /// any enum.
    pub fn attribute(self, ty: &Type) -> &'static str {
        match (Encoding::of_attribute(self.plan.resource, ty), ty.leaf().name()) {
            (Some(Encoding::String), None) => "string",
            (Some(Encoding::String), Some(_)) => "Unlisted",
            (Some(Encoding::List), None) => "string[]",
            (Some(Encoding::List), Some(_)) => "Unlisted[]",
            (Some(Encoding::Number), _) => "number",
            (None, _) => TOKEN,
        }
    }

    pub fn prop(self, prop: &Prop<'_>) -> String {
        let is_date = prop.is_library_timestamp && !prop.field.types().any(is_timestamp);
        let speller = if is_date { Self { beside_strings: Some(DATE), ..self } } else { self };
        let (name, ty) = (key(&prop.name), speller.value(prop.field.types()));
        match prop.field.required {
            true => format!("readonly {name}: {ty};"),
            // An object that omits this prop still inherits a member of that name, such as `toString`.
            false if idents::is_object_member(&prop.name) => format!("readonly {name}?: {ty} | Object[\"{name}\"];"),
            false => format!("readonly {name}?: {ty};"),
        }
    }

    /// The members of the union type that stands for an enum, a union or an alias. A record has none.
    pub fn alternatives(self, definition: &Definition) -> Vec<String> {
        match &definition.shape {
            Shape::Record(_) => Vec::new(),
            Shape::Enum(listed) if listed.values.is_empty() => vec!["never".into()],
            Shape::Enum(listed) => listed.values.iter().map(|entry| quoted(&entry.value)).collect(),
            Shape::Alias(alias) => vec![self.literal(&alias.ty)],
            Shape::Union(_) => {
                // A plain union would accept an object that mixes the props of two records, so those go into
                // `Exclusive`.
                let is_closed = |ty: &&Type| {
                    let interface = ty.name().and_then(|name| self.plan.interface(name));
                    interface.is_some_and(|found| found.record.other_keys.is_none() && !found.props.is_empty())
                };
                let (records, others): (Vec<_>, Vec<_>) = definition.parts().into_iter().partition(is_closed);
                let mut records: Vec<_> = records.into_iter().map(|ty| self.literal(ty)).collect();
                if records.len() > 1 {
                    records = vec![format!("Exclusive<{}>", records.join(" | "))];
                }
                records.into_iter().chain(others.into_iter().map(|ty| self.literal(ty))).collect()
            }
        }
    }

    /// The constructs that the class's counterpart takes for a prop. It takes them only in place of a top-level string,
    /// or of the items in a top-level list of strings.
    pub fn constructs(self, interface: &Interface<'_>, prop: &Prop<'_>) -> Option<String> {
        let is_text =
            matches!(Encoding::of_member(self.plan.resource, &prop.field.ty), Some(Encoding::String | Encoding::List));
        // A construct would not fit the index signature of a record whose other keys have a type.
        let has_typed_keys = interface.record.other_keys.as_ref().is_some_and(|ty| ty.kind != Kind::Any);
        let may_refer = is_text && !has_typed_keys && std::ptr::eq(interface.record, self.plan.root.record);
        let counterpart = counterpart(self.plan).filter(|_| may_refer)?;
        Some(format!("library.Referable<{counterpart}, {}>", quoted(&prop.name)))
    }
}

/// The name that the declarations give to the class's counterpart in aws-cdk-lib, if it may have one.
pub(super) fn counterpart(plan: &ClassPlan<'_>) -> Option<String> {
    plan.library.as_ref().map(|_| format!("{}_aws", plan.class.name.text))
}
