//! Prints the class of a construct.

use std::fmt::Write;

use super::{INDENT, docs, types};
use crate::languages::cdk::plan::Prop;
use crate::languages::python::idents::{self, OTHER_KEYS};
use crate::languages::python::literals::{docstring, quoted};
use crate::languages::python::plan::{self, ClassPlan};
use crate::languages::python::speller::Speller;

pub(super) fn declare(out: &mut String, plan: &ClassPlan<'_>) {
    let (class, speller) = (&plan.class.name.text, Speller::within(plan, []));
    let counterpart = plan.library.as_ref().map(|_| format!(", _aws.{class}")).unwrap_or_default();
    let _ = writeln!(out, "class {class}(Resource{counterpart}):");
    docstring(out, INDENT, &docs::class(plan));
    let text = speller.builtin("str");
    let _ = writeln!(out, "\n    CFN_RESOURCE_TYPE_NAME: {text} = {}", quoted(plan.type_name));
    if let Some(transform) = plan.transform {
        let _ = writeln!(out, "    REQUIRED_TRANSFORM: {text} = {}", quoted(transform));
        docstring(out, INDENT, "The transform that the class adds to its stack.");
    }
    constructor(out, speller);
    let [decorator, object, bool] = ["classmethod", "object", "bool"].map(|name| speller.builtin(name));
    let test = idents::snake(&format!("is{class}")).text;
    let _ = writeln!(out, "\n    @{decorator}\n    def {test}(cls, x: {object}) -> {bool}:");
    docstring(out, &INDENT.repeat(2), "Whether a construct has this resource type, whichever class made it.");
    out.push_str("        return cls._has_type(x)\n");
    members(out, speller);
    for item in plan.items.values() {
        out.push('\n');
        types::declare(out, plan, item);
    }
}

fn constructor(out: &mut String, speller: Speller<'_>) {
    let (plan, text) = (speller.plan, speller.builtin("str"));
    let [receiver, scope, id, resource_type] = plan::parameters(plan);
    let (has_types, other_keys) = (!plan.resource.type_prefixes.is_empty(), plan.root.record.other_keys.as_ref());
    let mut parameters = vec![receiver.clone(), format!("{scope}: Construct"), format!("{id}: {text}")];
    parameters.extend(has_types.then(|| format!("{resource_type}: {text} | None = None")));
    parameters.extend((other_keys.is_some() || !plan.root.props.is_empty()).then(|| "*".to_owned()));
    parameters.extend(plan.root.props.iter().map(|prop| speller.prop(&plan.root, prop)));
    parameters.extend(other_keys.map(|values| format!("{OTHER_KEYS}: {} | None = None", speller.map([values]))));
    let _ = writeln!(out, "\n    def __init__(\n        {},\n    ) -> None:", parameters.join(",\n        "));
    docstring(out, &INDENT.repeat(2), &docs::constructor(plan));

    let _ = write!(out, "        {receiver}._create({scope}, {id}, {{");
    for prop in &plan.root.props {
        let _ = write!(out, "\n            {}: {},", quoted(prop.key), prop.name);
    }
    out.push_str(if plan.root.props.is_empty() { "}" } else { "\n        }" });
    out.extend(other_keys.map(|_| format!(", other_keys={OTHER_KEYS}")));
    out.extend(has_types.then(|| format!(", type_name={resource_type}")));
    out.push_str(")\n");
}

fn members(out: &mut String, speller: Speller<'_>) {
    let plan = speller.plan;
    for getter in &plan.getters {
        let ty = speller.attribute(getter.ty);
        let annotation = speller.with_builtins(ty);
        let _ = writeln!(
            out,
            "\n    {}: Attribute[{annotation}] = Attribute({}, \"{ty}\")",
            getter.name,
            quoted(getter.key)
        );
        docstring(out, INDENT, &docs::getter(getter));
    }
    for (prop, member) in plan.root.props.iter().zip(&plan.members) {
        let _ = writeln!(out, "\n    {member}: Member[{}] = Member({})", member_types(speller, prop), quoted(prop.key));
        docstring(out, INDENT, &docs::member(prop));
    }
    if let Some(tags) = &plan.resource.tags {
        out.push_str("\n    cdk_tag_manager: TagManager\n");
        docstring(out, INDENT, &docs::tag_manager(tags));
    }
}

/// The type that a member gives, and the type that it can be set to if that is a wider one.
fn member_types(speller: Speller<'_>, prop: &Prop<'_>) -> String {
    // On the CDK's older classes, this member is the tag manager. Only the installed version knows which those are.
    if prop.name == "tags" && speller.plan.library.is_some() {
        return "Any".to_owned();
    }
    let field = prop.field;
    let or_none = |ty: String, is_set| if is_set || ty == "Any" { ty } else { ty + " | None" };
    let read = speller.member(&field.ty);
    let written = speller.value(field.types());
    let is_set = field.required || field.was_required;
    match (written == read || written == format!("Value[{read}]")) && is_set == field.required {
        true => or_none(read, is_set),
        false => format!("{}, {}", or_none(read, is_set), or_none(written, field.required)),
    }
}
