//! The declarations of props and of the named types.

use std::fmt::Write;

use super::{docs, key, quoted};
use crate::languages::typescript::idents;
use crate::languages::typescript::plan::{Encoding, Interface, Item, Plan, Prop};
use crate::model::{Constraint, Definition, Kind, Shape, Type};

const TOKEN: &str = "IResolvable";
const DATE: &str = "Date";
const ANY: &str = "unknown";
const ANY_OBJECT: &str = "JsonObject";

/// The longest list of alternatives that stays on one line.
const LONGEST_LINE: usize = 80;

/// Spells types for one place in the source.
#[derive(Clone, Copy)]
pub(crate) struct Speller<'p> {
    plan: &'p Plan<'p>,
    /// Whether names need their class before them.
    is_qualified: bool,
    /// Whether a timestamp may be a `Date`. A member that holds one as text never gives one.
    takes_dates: bool,
    /// What a string may also be, such as the constructs that a prop takes.
    beside_strings: Option<&'p str>,
}

impl<'p> Speller<'p> {
    /// For the namespace of the class.
    pub fn inside(plan: &'p Plan<'p>) -> Self {
        Self { plan, is_qualified: false, takes_dates: true, beside_strings: None }
    }

    pub fn outside(plan: &'p Plan<'p>) -> Self {
        Self { is_qualified: true, ..Self::inside(plan) }
    }

    /// The type of a value that is no token, but for those that pose as strings.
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
        // These two take tokens as they are.
        if !forms.iter().any(|form| form == ANY || form == ANY_OBJECT) {
            forms.push(TOKEN.into());
        }
        forms.join(" | ")
    }

    /// What reading a prop from the instance gives. It is the type that the prop was first published with.
    pub fn member(self, ty: &Type) -> String {
        let as_text = Self { takes_dates: false, ..self };
        match (Encoding::of_member(self.plan.resource, ty), ty.inner()) {
            (Some(Encoding::String), _) => as_text.literal(ty),
            (Some(Encoding::Number), _) => "number".into(),
            (Some(Encoding::List), Some(items)) => format!("Array<{}>", as_text.literal(items)),
            _ => self.value([ty]),
        }
    }

    /// An attribute that is an enum fits wherever a string or an enum is wanted.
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
            // An object that leaves it out still inherits one.
            false if idents::is_object_member(&prop.name) => format!("readonly {name}?: {ty} | Object[\"{name}\"];"),
            false => format!("readonly {name}?: {ty};"),
        }
    }

    /// What stands between the bars of a type that is no record.
    pub fn alternatives(self, definition: &Definition) -> Vec<String> {
        match &definition.shape {
            Shape::Record(_) => Vec::new(),
            Shape::Enum(it) if it.values.is_empty() => vec!["never".into()],
            Shape::Enum(it) => it.values.iter().map(|it| quoted(&it.value)).collect(),
            Shape::Alias(alias) => vec![self.literal(&alias.ty)],
            Shape::Union(_) => {
                // A plain union would take the props of two records in one object.
                let is_closed = |ty: &&Type| {
                    let interface = ty.name().and_then(|name| self.plan.interface(name));
                    interface.is_some_and(|it| it.record.other_keys.is_none() && !it.props.is_empty())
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
    fn constructs(self, interface: &Interface<'_>, prop: &Prop<'_>) -> Option<String> {
        let is_text =
            matches!(Encoding::of_member(self.plan.resource, &prop.field.ty), Some(Encoding::String | Encoding::List));
        // A construct would not fit the index signature of a record whose other keys have a type.
        let has_typed_keys = interface.record.other_keys.as_ref().is_some_and(|ty| ty.kind != Kind::Any);
        let may_refer = is_text && !has_typed_keys && std::ptr::eq(interface.record, self.plan.root.record);
        let counterpart = counterpart(self.plan).filter(|_| may_refer)?;
        Some(format!("library.Referable<{counterpart}, {}>", quoted(&prop.name)))
    }

    pub(super) fn declare(self, out: &mut String, item: &Item<'_>) {
        if let Some(interface) = &item.interface {
            return self.declare_record(out, "  ", &item.name, interface);
        }
        let alternatives = self.alternatives(item.definition);
        let is_long =
            alternatives.len() > 1 && alternatives.iter().map(|it| it.len() + 3).sum::<usize>() > LONGEST_LINE;
        let (first, between) = if is_long { ("\n    | ", "\n    | ") } else { (" ", " | ") };
        let _ = writeln!(out, "  export type {} ={first}{};", item.name, alternatives.join(between));
    }

    pub(super) fn declare_record(self, out: &mut String, indent: &str, name: &str, interface: &Interface<'_>) {
        let Interface { record, props, choices } = interface;
        let is_free = record.other_keys.as_ref().is_some_and(|ty| ty.kind == Kind::Any);
        let _ = match (choices.is_empty(), is_free) {
            (true, false) => writeln!(out, "{indent}export interface {name} {{"),
            (true, true) => writeln!(out, "{indent}export interface {name} extends {ANY_OBJECT} {{"),
            (false, false) => writeln!(out, "{indent}export type {name} = {{"),
            (false, true) => writeln!(out, "{indent}export type {name} = {ANY_OBJECT} & {{"),
        };
        let inner = format!("{indent}  ");
        for prop in props {
            docs::comment(out, &inner, &docs::prop(self.plan, prop));
            let constructs = self.constructs(interface, prop);
            let speller = Speller { beside_strings: constructs.as_deref(), ..self };
            out.extend([&inner, &speller.prop(prop), "\n"]);
        }
        let _ = match &record.other_keys {
            // The compiler holds the props to an index signature too.
            Some(ty) if !is_free => {
                let types = [ty].into_iter().chain(props.iter().flat_map(|prop| prop.field.types()));
                let inherited = props.iter().any(|prop| idents::is_object_member(&prop.name));
                let inherited = if inherited { " | Function" } else { "" };
                writeln!(out, "{inner}readonly [key: string]: {}{inherited} | undefined;", self.value(types))
            }
            // An empty interface would take anything.
            None if props.is_empty() => writeln!(out, "{inner}readonly [key: string]: never;"),
            _ => Ok(()),
        };
        out.extend([indent, "}"]);
        for cases in choices {
            out.push_str(" & (\n");
            for case in cases {
                let states = case.iter().filter_map(|(&at, &is_given)| {
                    let name = &interface.prop(at)?.name;
                    Some(match is_given {
                        true => format!("readonly {}: Given", key(name)),
                        false if idents::is_object_member(name) => format!("readonly {name}?: Absent | Function"),
                        false => format!("readonly {}?: Absent", key(name)),
                    })
                });
                let _ = writeln!(out, "{inner}| {{ {} }}", Vec::from_iter(states).join("; "));
            }
            out.extend([indent, ")"]);
        }
        out.push_str(if choices.is_empty() { "\n" } else { ";\n" });
    }
}

fn is_timestamp(ty: &Type) -> bool {
    ty.constraints.iter().any(|constraint| matches!(constraint, Constraint::Format(format) if format == "date-time"))
}

/// The name that the declarations give to the class's counterpart in aws-cdk-lib, if it may have one.
pub(super) fn counterpart(plan: &Plan<'_>) -> Option<String> {
    plan.library.as_ref().map(|_| format!("{}_aws", plan.class.name.text))
}
