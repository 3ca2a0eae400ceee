//! A struct and its builder.
//!
//! A builder holds its struct, and has one constant parameter per required field that says whether it is set.

use std::collections::BTreeSet;

use super::source::{Commas, INDENT, Literal, Source};
use super::spell;
use crate::emit::rust::docs::FieldDocs;
use crate::emit::rust::idents::{KEPT_FIELD, REST_FIELD, REST_SETTER};
use crate::emit::rust::items::{Body, Item, Member, Property, Struct};
use crate::emit::rust::plan::Plan;
use crate::emit::rust::types::Leaf;
use crate::model::{TagShape, Tags};

/// Each required setter spells all parameters, which is quadratic. Further required fields are arguments of `builder`.
pub(crate) const MOST_PARAMETERS: usize = 64;

/// One field, with what both it and its setter spell.
struct Field<'a> {
    property: Property<'a>,
    member: &'a Member<'a>,
    ty: String,
    docs: FieldDocs<'a>,
}

struct Record<'a> {
    plan: &'a Plan<'a>,
    name: &'a str,
    body: &'a Struct<'a>,
    fields: &'a [Field<'a>],
    /// The first of `fields`, which are no `Option`.
    required: &'a [Field<'a>],
}

/// The docs of the struct are already written.
pub(super) fn print(out: &mut Source, plan: &Plan<'_>, item: &Item<'_>, body: &Struct<'_>) {
    let fields = Vec::from_iter(body.fields.iter().map(|&(property, ref member)| Field {
        property,
        member,
        ty: spell(plan, &member.ty),
        docs: FieldDocs::new(plan.resource, property),
    }));
    let required = &fields[..fields.partition_point(|it| it.property.is_bare())];
    let record = Record { plan, name: &item.name, body, fields: &fields, required };
    let is_root = item.definition.is_none();
    // Only the root stays a struct when a macro key stands among its properties.
    let keeps_keys = is_root || !body.read_only.is_empty();

    out.push("#[derive(Clone)]\n#[non_exhaustive]\n");
    out.deprecated("", plan.resource.deprecated.filter(|_| is_root), "resource type");
    record.definition(out, keeps_keys);
    record.constructors(out);
    record.builder(out);
    record.plumbing(out, keeps_keys);
}

/// The types whose names tell the compiler's message which required property is missing.
pub(super) fn print_required_names(out: &mut Source, plan: &Plan<'_>) {
    let fields = plan.items.values().flat_map(|item| match &item.body {
        Body::Struct(body) => &body.fields[..body.fields.len().min(MOST_PARAMETERS)],
        _ => &[],
    });
    let names = BTreeSet::from_iter(fields.filter(|(it, _)| it.is_bare() && it.field.required).map(|it| it.1.setter()));
    if !names.is_empty() {
        out.push("\nmod required {\n");
        names.iter().for_each(|name| writeln!(out, "    pub enum {name} {{}}"));
        out.push("}\n");
    }
}

/// What stands before and after the type of a field's literal.
pub(super) fn wrapping(property: Property<'_>, member: &Member<'_>) -> (&'static str, &'static str) {
    match (property.is_bare(), member.is_boxed) {
        (true, false) => ("cfn::Value<", ">"),
        (true, true) => ("Box<cfn::Value<", ">>"),
        (false, false) => ("Option<cfn::Value<", ">>"),
        (false, true) => ("Option<Box<cfn::Value<", ">>>"),
    }
}

impl<'a> Record<'a> {
    fn definition(&self, out: &mut Source, keeps_keys: bool) {
        if self.fields.is_empty() && self.body.rest.is_none() && !keeps_keys {
            return writeln!(out, "pub struct {};", self.name);
        }
        writeln!(out, "pub struct {} {{", self.name);
        for Field { property, member, ty, docs } in self.fields {
            out.doc(INDENT, &docs.of_field());
            out.deprecated(INDENT, property.field.deprecated, "property");
            let (before, after) = wrapping(*property, member);
            out.0.extend(["    pub ", &member.name, ": ", before, ty, after, ",\n"]);
        }
        if let Some(rest) = &self.body.rest {
            out.doc(INDENT, "The keys that the schema allows and does not name.");
            writeln!(out, "    pub {REST_FIELD}: cfn::Map<{}>,", spell(self.plan, rest));
        }
        if keeps_keys {
            writeln!(out, "    {KEPT_FIELD}: cfn::PassedThrough,");
        }
        out.push("}\n");
    }

    fn constructors(&self, out: &mut Source) {
        let Self { name, body: Struct { builder, .. }, .. } = self;
        let surplus = self.required.get(MOST_PARAMETERS..).unwrap_or_default();
        let arguments = Commas(surplus.iter().map(|it| format!("{}: impl cfn::IntoValue<{}>", it.member.name, it.ty)));
        writeln!(out, "\nimpl {name} {{");
        out.doc(INDENT, "Starts a builder, whose `build` needs every required property to be set.");
        writeln!(
            out,
            "    #[inline]\n    pub fn builder({arguments}) -> {builder} {{\n        {builder}(Self::blank())"
        );
        surplus.iter().for_each(|it| writeln!(out, "            .{}({})", it.member.setter(), it.member.name));
        out.push("    }\n}\n");
        if self.required.is_empty() {
            writeln!(out, "\nimpl Default for {name} {{");
            out.push("    #[inline]\n    fn default() -> Self {\n        Self::blank()\n    }\n}\n");
        }
        let of_tags = || match &self.plan.resource.tags {
            Some(Tags { shape: TagShape::List { key, value, flags, constants }, .. }) if constants.is_empty() => {
                self.setters_for_pair(key, value, flags)
            }
            _ => None,
        };
        if let Some(setters) = self.setters_for_pair("Key", "Value", &[]).or_else(of_tags) {
            writeln!(out, "\nimpl cfn::KeyValue for {name} {{\n    #[inline]");
            out.push("    fn pair(key: cfn::Value<String>, value: cfn::Value<String>) -> Self {\n");
            writeln!(out, "        Self::builder(){setters}.build()\n    }}\n}}");
        }
    }

    /// The calls that make the struct from a key and a value, if it needs no more than those and the flags.
    fn setters_for_pair(&self, key: &str, value: &str, flags: &[String]) -> Option<String> {
        let call = |key: &str, leaf, argument| {
            let field = self.fields.iter().find(|it| it.property.key == key && it.property.later.is_none())?;
            field.member.ty.is(leaf).then(|| format!(".{}({argument})", field.member.setter()))
        };
        let is_given = |it: &str| it == key || it == value || flags.iter().any(|flag| flag == it);
        if !self.required.iter().all(|it| is_given(it.property.key)) || self.required.len() > MOST_PARAMETERS {
            return None;
        }
        let pair = call(key, Leaf::String, "key")? + &call(value, Leaf::String, "value")?;
        flags.iter().try_fold(pair, |calls, flag| Some(calls + &call(flag, Leaf::Boolean, "true")?))
    }

    fn builder(&self, out: &mut Source) {
        let Self { name, body: Struct { builder, .. }, .. } = self;
        let tracked = self.required.iter().take(MOST_PARAMETERS);
        let parameters: Vec<_> = tracked.map(|it| format!("HAS_{}", it.member.name.to_uppercase())).collect();
        let generics = |before: &str, after: &str| match parameters.as_slice() {
            [] => String::new(),
            all => format!("<{}>", Commas(all.iter().map(|it| [before, it, after].concat()))),
        };
        writeln!(out, "\n/// Builds [`struct@{name}`].\n#[must_use]");
        writeln!(out, "pub struct {builder}{}({name});", generics("const ", ": bool = false"));
        writeln!(out, "\nimpl{} {builder}{} {{", generics("const ", ": bool"), generics("", ""));
        for (index, field) in self.fields.iter().enumerate() {
            let after = parameters.iter().enumerate().map(|(other, it)| if other == index { "true" } else { it });
            let next = (index < parameters.len()).then(|| format!("{builder}<{}>", Commas(after)));
            self.setter(out, field, next.as_deref());
        }
        if let Some(rest) = &self.body.rest {
            out.doc(INDENT, "Sets a key that the schema does not name.");
            let ty = spell(self.plan, rest);
            writeln!(out, "    pub fn {REST_SETTER}(mut self, key: &str, value: impl cfn::IntoValue<{ty}>) -> Self {{");
            writeln!(out, "        self.0.{REST_FIELD}.insert(key, value);\n        self\n    }}\n");
        }
        write!(out, "    /// Finishes it.\n    #[inline]\n    pub fn build(self) -> {name}");
        let mut bounds = parameters.iter().zip(self.required).filter(|(_, it)| it.property.field.required).peekable();
        let is_bound = bounds.peek().is_some();
        out.push(if is_bound { "\n    where\n" } else { "" });
        for (parameter, field) in bounds {
            writeln!(out, "        cfn::Required<{parameter}>: cfn::Given<required::{}>,", field.member.setter());
        }
        out.0.extend([if is_bound { INDENT } else { " " }, "{\n        self.0\n    }\n}\n"]);
    }

    /// `next` is the builder's type afterwards, if the setter changes it.
    fn setter(&self, out: &mut Source, Field { property, member, ty, docs }: &Field<'a>, next: Option<&str>) {
        // The underscore keeps the parameter from shadowing a schema's type.
        let (generics, accepts, form, set) = match property.is_bare() {
            true => ("(", "IntoValue<", "", "Property::set"),
            false => ("<_F>(", "IntoOption<", ", _F", "set_option"),
        };
        let signature = |out: &mut Source, name: &str, receiver: &str| {
            out.deprecated(INDENT, property.field.deprecated, "property");
            out.0.extend(["    pub fn ", name, generics, receiver, ", value: impl cfn::", accepts, ty, form]);
            out.0.extend([">) -> ", next.unwrap_or("Self"), " {\n"]);
        };
        out.doc(INDENT, &docs.of_setter(self.name, &member.name));
        signature(out, member.setter(), "mut self");
        // A property that has had several types holds one value.
        let all = if property.field.later_types.is_empty() { &[] } else { self.fields };
        for other in all.iter().filter(|it| it.property.key == property.key && it.member.name != member.name) {
            writeln!(out, "        self.0.{} = cfn::Blank::blank();", other.member.name);
        }
        out.0.extend(["        cfn::", set, "(&mut self.0.", &member.name, ", value);\n        "]);
        out.0.extend(if next.is_some() { [&self.body.builder, "(self.0)"] } else { ["self", ""] });
        out.push("\n    }\n\n");
        if let Some(natural) = &member.natural {
            out.push("    #[doc(hidden)]\n");
            signature(out, &member.name, "self");
            writeln!(out, "        self.{natural}(value)\n    }}\n");
        }
    }

    /// The call of the runtime's macro that reads and writes the struct.
    fn plumbing(&self, out: &mut Source, keeps_keys: bool) {
        let keys = |fields: &'a [Field<'a>]| fields.iter().map(|it| (it.member.name.as_str(), it.property.key));
        write!(out, "\nrecord! {{\n    {},\n    required ", self.name);
        out.arguments(INDENT, keys(self.required));
        out.push("\n    optional ");
        out.arguments(INDENT, keys(&self.fields[self.required.len()..]));
        let waived = self.required.iter().filter(|it| !it.property.field.required).map(|it| Literal(it.property.key));
        if waived.clone().next().is_some() {
            write!(out, "\n    waived [{}]", Commas(waived));
        }
        if self.body.rest.is_some() {
            write!(out, "\n    rest {REST_FIELD}");
        }
        if keeps_keys {
            write!(out, ",\n    {KEPT_FIELD} [{}]", Commas(self.body.read_only.iter().map(|key| Literal(key))));
        }
        out.push("\n}\n");
    }
}
