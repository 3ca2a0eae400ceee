//! String enums, unions, and the structs around recursive collections.

use codegen::{Enum, Scope, Variant};

use super::source::{arguments, commas, deprecated};
use super::spell;
use crate::base::prose;
use crate::languages::rust::idents::UNLISTED;
use crate::languages::rust::items::{Body, Member};
use crate::languages::rust::plan::Plan;
use crate::languages::rust::types::{Layer, Leaf, RustType};
use crate::model::{Alternative, Deprecation, EnumValue};

pub(super) fn string_enum(scope: &mut Scope, name: &str, variants: &[(String, &EnumValue)], doc: String) {
    let definition = new_enum(scope, name, doc).derive("Eq, Hash");
    for (variant, value) in variants {
        new_variant(definition, variant, value.deprecated, "value").doc(prose::code(&value.value));
    }
    let unlisted = definition.new_variant(UNLISTED).tuple("String");
    unlisted.doc("A value that the schema does not list, such as one added since.");
    let spellings = arguments("", variants.iter().map(|(variant, value)| (variant.as_str(), value.value.as_str())));
    scope.raw(format!("string_enum!({name} {spellings});"));
}

pub(super) fn union(
    scope: &mut Scope,
    plan: &Plan<'_>,
    name: &str,
    variants: &[(&Alternative, Member<'_>)],
    doc: String,
) {
    let definition = new_enum(scope, name, doc);
    for (source, variant) in variants {
        let ty = spell(plan, &variant.ty);
        let summary = source.description.as_deref().map(prose::summary).filter(|summary| !summary.is_empty());
        new_variant(definition, &variant.name, source.deprecated, "alternative")
            .doc(summary.unwrap_or_else(|| format!("The value as `{}`.", ty.replace(super::RUNTIME, ""))))
            .tuple(if variant.is_boxed { format!("Box<{ty}>") } else { ty });
    }
    let members = || variants.iter().map(|(_, variant)| variant);
    let parts =
        Vec::from_iter(members().map(|variant| (format!("Self::{}", variant.name), &variant.ty, variant.since)));
    let names = commas(members().map(|variant| &variant.name));
    scope.raw([vec![format!("one_of!({name} {{ {names} }});")], conversions(plan, name, &parts)].concat().join("\n"));
}

pub(super) fn newtype(scope: &mut Scope, plan: &Plan<'_>, name: &str, ty: &RustType<'_>, doc: String) {
    let definition = scope.new_struct(name).vis("pub").doc(doc).derive("Debug, Clone, PartialEq, Default");
    definition.tuple_field(format!("pub {}", spell(plan, ty)));
    let conversions = conversions(plan, name, &[("Self".to_owned(), ty, 0)]);
    scope.raw([vec![format!("newtype!({name});")], conversions].concat().join("\n"));
}

fn new_enum<'s>(scope: &'s mut Scope, name: &str, doc: String) -> &'s mut Enum {
    scope.new_enum(name).vis("pub").doc(doc).derive("Debug, Clone, PartialEq").r#macro("#[non_exhaustive]")
}

fn new_variant<'e>(definition: &'e mut Enum, name: &str, why: Option<Deprecation>, what: &str) -> &'e mut Variant {
    let variant = definition.new_variant(name);
    deprecated(why, what).inspect(|attribute| _ = variant.annotation(format!("#[{attribute}]")));
    variant
}

/// The macro calls and marker impls that let users give a part for the whole, without naming its variant.
///
/// Each part comes with its constructor and its generation, the oldest first. Rust allows such a conversion for only
/// one list and one map, so it goes to the oldest, and to neither of two that are equally old.
fn conversions(plan: &Plan<'_>, name: &str, parts: &[(String, &RustType<'_>, u32)]) -> Vec<String> {
    let body = |ty: &RustType<'_>| ty.item().map(|name| &plan.items[name].body);
    let outer_layer = |ty: &RustType<'_>| match body(ty) {
        Some(Body::Alias(_)) => Some(Layer::Map),
        _ => ty.layers.first().copied(),
    };
    let with_layer = |layer| parts.iter().filter(|(_, ty, _)| outer_layer(ty) == layer).collect::<Vec<_>>();
    let (plain, lists, maps) = (with_layer(None), with_layer(Some(Layer::List)), with_layer(Some(Layer::Map)));
    let [list, map] =
        [&lists, &maps].map(|all| all.first().filter(|first| all.get(1).is_none_or(|next| next.2 > first.2)));

    let convert = |how: &str, (wrap, ty, _): &(String, &RustType<'_>, u32)| {
        format!("converts!({how} {} => {name}, {wrap});", spell(plan, ty))
    };
    let literals =
        plain.iter().chain(list).chain(map).filter(|(_, ty, _)| !ty.layers.is_empty() || ty.leaf != Leaf::Json);
    let mut lines: Vec<_> = literals.map(|part| convert("literal", part)).collect();
    lines.extend(list.into_iter().chain(map).min_by_key(|(.., since)| since).map(|part| convert("items", part)));
    lines.extend(list.map(|(_, ty, _)| format!("converts!(lists {} => {name});", spell(plan, ty))));
    if maps.iter().any(|(_, ty, _)| ty.layers == [Layer::Map] && ty.leaf == Leaf::Json) {
        lines.push(format!("impl cfn::Takes for {name} {{}}"));
    }

    let has = |leaf| plain.iter().any(|(_, ty, _)| ty.is(leaf));
    let has_text = has(Leaf::String);
    let results = [
        ("String", has_text || plain.iter().any(|(_, ty, _)| matches!(body(ty), Some(Body::Enum(_))))),
        ("i64", has_text || has(Leaf::Integer) || has(Leaf::Number)),
        ("f64", has_text || has(Leaf::Number)),
        ("bool", has_text || has(Leaf::Boolean)),
    ];
    let accepted = results.into_iter().filter(|(_, is_accepted)| *is_accepted);
    lines.extend(accepted.map(|(result, _)| format!("impl cfn::Accepts<{result}> for {name} {{}}")));
    lines
}
