//! Prints a struct and its builder.
//!
//! A builder holds its struct, and has one constant parameter per required field that says whether it is set.

use std::collections::BTreeSet;

use codegen::{Function, Scope};

use super::source::{arguments, commas, deprecated, doc_comment, literal};
use crate::languages::rust::docs;
use crate::languages::rust::idents::{KEPT_FIELD, REST_FIELD, REST_SETTER};
use crate::languages::rust::items::{ItemBody, ItemMember, ModuleItem, Struct, TypedProperty};
use crate::languages::rust::plan::ModulePlan;
use crate::model::{Kind, TagShape, Tags};

/// The most required fields that a builder tracks in its type. Each of their setters spells out all the parameters, so
/// the source grows with the square of their number. Further required fields are arguments of `builder`.
pub(in crate::languages::rust) const MOST_PARAMETERS: usize = 64;

/// One field, with the spelled type and the list of facts that the field and its setter both print.
struct PrintedField<'a> {
    property: TypedProperty<'a>,
    member: &'a ItemMember<'a>,
    ty: String,
    facts: String,
}

struct StructPrinter<'a> {
    plan: &'a ModulePlan<'a>,
    name: &'a str,
    body: &'a Struct<'a>,
    fields: &'a [PrintedField<'a>],
    /// The first part of `fields`: those whose types are not `Option`.
    required: &'a [PrintedField<'a>],
}

pub(super) fn print(scope: &mut Scope, plan: &ModulePlan<'_>, item: &ModuleItem<'_>, body: &Struct<'_>, doc: String) {
    let fields = Vec::from_iter(body.fields.iter().map(|&(property, ref member)| PrintedField {
        property,
        member,
        ty: plan.spell(member.ty),
        facts: docs::facts(plan.resource, property),
    }));
    let required = &fields[..fields.partition_point(|field| field.property.is_bare())];
    let record = StructPrinter { plan, name: &item.name, body, fields: &fields, required };
    let is_root = item.definition.is_none();
    // The resource's own struct must keep a key such as `Fn::Transform`. A nested value with such a key is read as an
    // expression instead.
    let keeps_keys = is_root || !body.read_only.is_empty();

    let definition = scope.new_struct(&item.name).vis("pub").doc(doc).derive("Clone").attr("non_exhaustive");
    deprecated(plan.resource.deprecation().filter(|_| is_root), "resource type")
        .inspect(|text| _ = definition.attr(text));
    record.add_fields(definition, keeps_keys);
    record.constructors(scope);
    record.builder(scope);
    scope.raw(record.macro_call(keeps_keys));
}

/// Adds an empty type named after each required property, so that the compiler's message can name the missing one.
pub(super) fn print_required_names(scope: &mut Scope, plan: &ModulePlan<'_>) {
    let fields = plan.items.values().flat_map(|item| match &item.body {
        ItemBody::Struct(body) => &body.fields[..body.fields.len().min(MOST_PARAMETERS)],
        _ => &[],
    });
    let required = fields.filter(|(property, _)| property.is_bare() && property.field.required);
    let names = BTreeSet::from_iter(required.map(|(_, member)| &member.name));
    if !names.is_empty() {
        let module = scope.new_module("required");
        names.into_iter().for_each(|name| _ = module.new_enum(name).vis("pub"));
    }
}

/// The type of a struct's field, given the type of the literals that it holds.
pub(super) fn field_type(property: TypedProperty<'_>, member: &ItemMember<'_>, literal: &str) -> String {
    member.wrapper(property).replace('_', &format!("cfn::Value<{literal}>"))
}

impl<'a> StructPrinter<'a> {
    fn add_fields(&self, definition: &mut codegen::Struct, keeps_keys: bool) {
        for PrintedField { property, member, ty, facts } in self.fields {
            let field = definition.new_field(&member.name, field_type(*property, member, ty)).vis("pub");
            // `Field::doc` would leave a space on each empty line.
            field.annotation(doc_comment(&docs::field(*property, facts)));
            field
                .annotation
                .extend(deprecated(property.field.deprecation(), "property").map(|text| format!("#[{text}]")));
        }
        if let Some(rest) = &self.body.rest {
            let field = definition.new_field(REST_FIELD, format!("cfn::Map<{}>", self.plan.spell(rest)));
            field.vis("pub").doc("The keys that the schema allows and does not name.");
        }
        if keeps_keys {
            definition.field(KEPT_FIELD, "cfn::PassedThrough");
        }
    }

    fn constructors(&self, scope: &mut Scope) {
        let Self { name, body: Struct { builder, .. }, .. } = self;
        let start = scope.new_impl(name).new_fn("builder").vis("pub").attr("inline").ret(builder);
        start.doc("Starts a builder, whose `build` needs every required property to be set.");
        start.line(format!("{builder}(Self::blank())"));
        for PrintedField { member, ty, .. } in self.required.iter().skip(MOST_PARAMETERS) {
            start.arg(&member.name, format!("impl cfn::IntoValue<{ty}>")).line(format!("    .{0}({0})", member.name));
        }
        if self.required.is_empty() {
            let default = scope.new_impl(name).impl_trait("Default").new_fn("default");
            default.attr("inline").ret("Self").line("Self::blank()");
        }
        let of_tags = || match &self.plan.resource.tags {
            Some(Tags { shape: TagShape::List { key, value, flags, constants }, .. }) if constants.is_empty() => {
                self.setters_for_pair(key, value, flags)
            }
            _ => None,
        };
        if let Some(setters) = self.setters_for_pair("Key", "Value", &[]).or_else(of_tags) {
            (scope.new_impl(name).impl_trait("cfn::KeyValue").new_fn("pair").attr("inline"))
                .arg("key", "cfn::Value<String>")
                .arg("value", "cfn::Value<String>")
                .ret("Self")
                .line(format!("Self::builder(){setters}.build()"));
        }
    }

    /// The setter calls that build a tag's struct from `key` and `value`, with each of `flags` set to true. None if the
    /// struct lacks one of these fields or requires another.
    fn setters_for_pair(&self, key: &str, value: &str, flags: &[String]) -> Option<String> {
        let call = |key: &str, kind, argument| {
            let field = self.fields.iter().find(|field| field.property.key == key && field.property.later.is_none())?;
            (field.member.ty.kind == kind).then(|| format!(".{}({argument})", field.member.name))
        };
        let is_given = |name: &str| name == key || name == value || flags.iter().any(|flag| flag == name);
        if !self.required.iter().all(|field| is_given(field.property.key)) || self.required.len() > MOST_PARAMETERS {
            return None;
        }
        let pair = call(key, Kind::String, "key")? + &call(value, Kind::String, "value")?;
        flags.iter().try_fold(pair, |calls, flag| Some(calls + &call(flag, Kind::Boolean, "true")?))
    }

    fn builder(&self, scope: &mut Scope) {
        let Self { name, body: Struct { builder, .. }, .. } = self;
        let tracked = self.required.iter().take(MOST_PARAMETERS);
        let parameters = Vec::from_iter(tracked.map(|field| format!("HAS_{}", field.member.name.to_uppercase())));
        let definition = scope.new_struct(builder).vis("pub").attr("must_use").tuple_field(name);
        definition.doc(format!("Builds [`struct@{name}`]."));
        parameters.iter().for_each(|parameter| _ = definition.generic(format!("const {parameter}: bool = false")));

        let methods = scope.new_impl(builder);
        for parameter in &parameters {
            methods.generic(format!("const {parameter}: bool")).target_generic(parameter);
        }
        for (index, field) in self.fields.iter().enumerate() {
            let after =
                parameters.iter().enumerate().map(|(other, unchanged)| if other == index { "true" } else { unchanged });
            let next = (index < parameters.len()).then(|| format!("{builder}<{}>", commas(after)));
            methods.push_fn(self.setter(field, next));
        }
        if let Some(rest) = &self.body.rest {
            (methods.new_fn(REST_SETTER).vis("pub").doc("Sets a key that the schema does not name."))
                .arg("mut self, key", "&str")
                .arg("value", format!("impl cfn::IntoValue<{}>", self.plan.spell(rest)))
                .ret("Self")
                .line(format!("self.0.{REST_FIELD}.insert(key, value);\nself"));
        }
        let build =
            methods.new_fn("build").vis("pub").doc("Returns the finished struct.").attr("inline").arg_self().ret(name);
        let tracked = parameters.iter().zip(self.required);
        for (parameter, field) in tracked.filter(|(_, field)| field.property.field.required) {
            build.bound(format!("cfn::Required<{parameter}>"), format!("cfn::Given<required::{}>", field.member.name));
        }
        build.line("self.0");
    }

    /// The setter of one field. `next` is the type that the builder has afterwards, if the setter changes that type.
    fn setter(&self, field: &PrintedField<'a>, next: Option<String>) -> Function {
        let PrintedField { property, member, ty, facts } = field;
        let mut setter = Function::new(&member.name);
        setter.vis("pub").doc(docs::setter(*property, facts, self.name, &member.name));
        deprecated(property.field.deprecation(), "property").inspect(|text| _ = setter.attr(text));
        // A property that has had several types has a field for each, and only one of them may hold a value.
        let versions = self.fields.iter().filter(|other| other.property.key == property.key);
        for other in versions.filter(|other| other.member.name != member.name) {
            setter.line(format!("self.0.{} = cfn::Blank::blank();", other.member.name));
        }
        let (accepted, set) = if property.is_bare() {
            (format!("impl cfn::IntoValue<{ty}>"), "Property::set")
        } else {
            // The underscore keeps the parameter from shadowing a type of the schema.
            setter.generic("_F");
            (format!("impl cfn::IntoOption<{ty}, _F>"), "set_option")
        };
        // `codegen` has no `mut self`, so that receiver is written as part of the first argument's name.
        setter.arg("mut self, value", accepted).line(format!("cfn::{set}(&mut self.0.{}, value);", member.name));
        match next {
            Some(next) => setter.ret(next).line(format!("{}(self.0)", self.body.builder)),
            None => setter.ret("Self").line("self"),
        };
        setter
    }

    /// The call of the runtime's macro that reads and writes the struct.
    fn macro_call(&self, keeps_keys: bool) -> String {
        let [required, optional] = [self.required, &self.fields[self.required.len()..]].map(|fields| {
            arguments("    ", fields.iter().map(|field| (field.member.name.as_str(), field.property.key)))
        });
        let mut text = format!("record! {{\n    {},\n    required {required}\n    optional {optional}", self.name);
        let waived = self.required.iter().filter(|field| !field.property.field.required);
        if let keys @ [_, ..] = &Vec::from_iter(waived.map(|field| literal(field.property.key)))[..] {
            text += &format!("\n    waived [{}]", commas(keys));
        }
        if self.body.rest.is_some() {
            text += &format!("\n    rest {REST_FIELD}");
        }
        if keeps_keys {
            text += &format!(",\n    {KEPT_FIELD} [{}]", commas(self.body.read_only.iter().map(|key| literal(key))));
        }
        text + "\n}"
    }
}
