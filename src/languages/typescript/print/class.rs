//! Prints the declaration of a resource's class.

use std::fmt::Write;

use super::docs::{self, comment};
use crate::languages::cdk::plan::Reference;
use crate::languages::typescript::literals::{key, quoted};
use crate::languages::typescript::plan::ClassPlan;
use crate::languages::typescript::speller::{Speller, counterpart};

const INDENT: &str = "  ";

pub(super) fn declare(out: &mut String, plan: &ClassPlan<'_>) {
    let class = &plan.class.name.text;
    let counterpart = counterpart(plan);
    out.push('\n');
    let base = match &counterpart {
        Some(counterpart) => declare_base(out, plan, counterpart),
        None => "cdk.CfnResource".to_owned(),
    };
    let taggable = if plan.resource.tags.is_some() { ", cdk.ITaggableV2" } else { "" };
    comment(out, "", &docs::class(plan));
    let _ = writeln!(out, "export declare class {class} extends {base} implements cdk.IInspectable{taggable} {{");
    statics(out, plan, counterpart.as_deref());
    constructor(out, plan);
    if counterpart.is_none() {
        members(out, plan, None);
    }
    out.push_str("}\n");
}

/// Declares a base class with the members of both the counterpart and the generated class, and returns its name. The
/// generated members are in an interface, because a class may not have an accessor where its base class has a field.
fn declare_base(out: &mut String, plan: &ClassPlan<'_>, counterpart: &str) -> String {
    let class = &plan.class.name.text;
    let _ = writeln!(out, "type {counterpart} = library.Counterpart<typeof aws, {}>;", quoted(class));
    let _ = writeln!(out, "interface {class}_members extends library.Instance<{counterpart}> {{");
    members(out, plan, Some(counterpart));
    let arn = plan.reference.as_ref().and_then(|reference| reference.arn.as_ref());
    let own_static = arn.map(|(method, _)| format!(", {}", quoted(method))).unwrap_or_default();
    let _ =
        writeln!(out, "}}\ndeclare const {class}_base: library.Base<{counterpart}, {class}_members{own_static}>;\n");
    format!("{class}_base")
}

fn members(out: &mut String, plan: &ClassPlan<'_>, counterpart: Option<&str>) {
    let speller = Speller::outside(plan);
    // Combines a member's own type with the counterpart's. `how` names a helper type in `lib/runtime/library.d.ts`.
    let joined = |how: &str, member: &str, own: String| match counterpart {
        Some(counterpart) => format!("library.{how}<{counterpart}, {}, {own}>", quoted(member)),
        None => own,
    };
    for (prop, member) in plan.root.props.iter().zip(&plan.members) {
        let field = prop.field;
        let or_undefined = |is_set| if is_set { "" } else { " | undefined" };
        let read = speller.member(&field.ty) + or_undefined(field.required || field.was_required);
        let written = speller.value(field.types()) + or_undefined(field.required);
        comment(out, INDENT, &docs::member(prop));
        let _ = writeln!(out, "  get {}(): {};", key(member), joined("Read", member, read));
        let _ = writeln!(out, "  set {}(value: {});", key(member), joined("Written", member, written));
    }
    for getter in &plan.getters {
        comment(out, INDENT, &docs::getter(getter));
        let ty = joined("Attribute", &getter.name, speller.attribute(getter.ty).to_owned());
        let _ = writeln!(out, "  get {}(): {ty};", getter.name);
    }
    if let Some(Reference { getter, fields, .. }) = &plan.reference {
        let fields = Vec::from_iter(fields.keys().map(|field| format!("readonly {}: string", key(field)))).join("; ");
        comment(out, INDENT, "This resource's identifiers, which the CDK's constructs read when they are given it.");
        let _ = writeln!(out, "  get {}(): {};", key(getter), joined("Attribute", getter, format!("{{ {fields} }}")));
    }
    if let Some(tags) = &plan.resource.tags {
        comment(out, INDENT, &docs::tag_manager(tags));
        out.push_str("  readonly cdkTagManager: cdk.TagManager;\n");
    }
    out.push_str("  inspect(inspector: cdk.TreeInspector): void;\n");
}

fn statics(out: &mut String, plan: &ClassPlan<'_>, counterpart: Option<&str>) {
    let class = &plan.class.name.text;
    out.push_str("  static readonly CFN_RESOURCE_TYPE_NAME: string;\n");
    if let Some(transform) = plan.transform {
        comment(out, INDENT, &format!("`{transform}`, which the class adds to its stack."));
        out.push_str("  static readonly REQUIRED_TRANSFORM: string;\n");
    }
    comment(out, INDENT, "Whether a construct has this resource type, whichever class made it.");
    let _ = writeln!(out, "  static is{class}(construct: unknown): construct is {class};");
    if let Some(Reference { getter, arn: Some((method, field)), .. }) = &plan.reference {
        let holder = format!("{{ readonly {}: {{ readonly {}: string }} }}", key(getter), key(field));
        let theirs = counterpart.map(|counterpart| format!(" | library.Argument<{counterpart}, {}>", quoted(method)));
        let _ = writeln!(out, "  static {method}(resource: {holder}{}): string;", theirs.unwrap_or_default());
    }
}

fn constructor(out: &mut String, plan: &ClassPlan<'_>) {
    let optional = if plan.root.may_be_empty() { "?" } else { "" };
    let mut parameters = format!("scope: Construct, id: string, props{optional}: {}", plan.class.props.text);
    if !plan.resource.type_prefixes.is_empty() {
        let prefixes = plan.resource.type_prefixes.iter().map(|prefix| format!("`${{{}}}${{string}}`", quoted(prefix)));
        comment(out, INDENT, "@param resourceType The type that the template gives the resource, if not this class's.");
        let _ = write!(parameters, ", resourceType?: {}", Vec::from_iter(prefixes).join(" | "));
    }
    let _ = writeln!(out, "  constructor({parameters});");
}
