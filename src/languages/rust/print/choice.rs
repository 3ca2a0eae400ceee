//! Prints string enums, unions, and the structs around recursive collections.

use codegen::{Enum, Scope, Variant};

use super::source::{arguments, commas, deprecated};
use crate::base::prose;
use crate::languages::rust::idents::UNLISTED;
use crate::languages::rust::items::{Collection, UnionVariant, is_free_form};
use crate::languages::rust::plan::{ModulePlan, RUNTIME};
use crate::model::{Deprecated, EnumValue, Kind, Type};

pub(super) fn string_enum(scope: &mut Scope, name: &str, variants: &[(String, &EnumValue)], doc: String) {
    let definition = new_enum(scope, name, doc).derive("Eq, Hash");
    for (variant, value) in variants {
        new_variant(definition, variant, value.deprecation(), "value").doc(prose::code(&value.value));
    }
    let unlisted = definition.new_variant(UNLISTED).tuple("String");
    unlisted.doc("A value that the schema does not list, such as one that is newer than the schema.");
    let spellings = arguments("", variants.iter().map(|(variant, value)| (variant.as_str(), value.value.as_str())));
    scope.raw(format!("string_enum!({name} {spellings});"));
}

pub(super) fn union(scope: &mut Scope, plan: &ModulePlan<'_>, name: &str, variants: &[UnionVariant<'_>], doc: String) {
    let definition = new_enum(scope, name, doc);
    for (source, variant) in variants {
        let ty = plan.spell(variant.ty);
        let summary = source.description.as_deref().map(prose::summary).filter(|summary| !summary.is_empty());
        new_variant(definition, &variant.name, source.deprecation(), "alternative")
            .doc(summary.unwrap_or_else(|| format!("The value as `{}`.", ty.replace(RUNTIME, ""))))
            .tuple(if variant.is_boxed { format!("Box<{ty}>") } else { ty });
    }
    let members = || variants.iter().map(|(_, variant)| variant);
    let parts = Vec::from_iter(members().map(|variant| (format!("Self::{}", variant.name), variant.ty, variant.since)));
    let names = commas(members().map(|variant| &variant.name));
    scope.raw([vec![format!("one_of!({name} {{ {names} }});")], conversions(plan, name, &parts)].concat().join("\n"));
}

pub(super) fn newtype(scope: &mut Scope, plan: &ModulePlan<'_>, name: &str, ty: &Type, doc: String) {
    let definition = scope.new_struct(name).vis("pub").doc(doc).derive("Debug, Clone, PartialEq, Default");
    definition.tuple_field(format!("pub {}", plan.spell(ty)));
    let conversions = conversions(plan, name, &[("Self".to_owned(), ty, 0)]);
    scope.raw([vec![format!("newtype!({name});")], conversions].concat().join("\n"));
}

fn new_enum<'s>(scope: &'s mut Scope, name: &str, doc: String) -> &'s mut Enum {
    scope.new_enum(name).vis("pub").doc(doc).derive("Debug, Clone, PartialEq").r#macro("#[non_exhaustive]")
}

fn new_variant<'e>(definition: &'e mut Enum, name: &str, why: Option<Deprecated>, what: &str) -> &'e mut Variant {
    let variant = definition.new_variant(name);
    deprecated(why, what).inspect(|attribute| _ = variant.annotation(format!("#[{attribute}]")));
    variant
}

/// The macro calls and marker impls that let users pass an alternative's value for a union, without naming the variant.
///
/// `parts` has each alternative's constructor, type and generation, the oldest first. Rust's coherence rules allow the
/// conversion for only one list and one map. The oldest gets it, and if two are equally old, neither does.
fn conversions(plan: &ModulePlan<'_>, name: &str, parts: &[(String, &Type, u32)]) -> Vec<String> {
    let with_collection = |kind| Vec::from_iter(parts.iter().filter(|(_, ty, _)| plan.collection(ty) == kind));
    let [plain, lists, maps] = [None, Some(Collection::List), Some(Collection::Map)].map(with_collection);
    let [list, map] =
        [&lists, &maps].map(|all| all.first().filter(|first| all.get(1).is_none_or(|next| next.2 > first.2)));

    let convert = |how: &str, (wrap, ty, _): &(String, &Type, u32)| {
        format!("converts!({how} {} => {name}, {wrap});", plan.spell(ty))
    };
    let literals = plain.iter().chain(list).chain(map).filter(|(_, ty, _)| ty.kind != Kind::Any);
    let mut lines: Vec<_> = literals.map(|part| convert("literal", part)).collect();
    lines.extend(list.into_iter().chain(map).min_by_key(|(.., since)| since).map(|part| convert("items", part)));
    lines.extend(list.map(|(_, ty, _)| format!("converts!(lists {} => {name});", plan.spell(ty))));
    if maps.iter().any(|(_, ty, _)| is_free_form(ty)) {
        lines.push(format!("impl cfn::Takes for {name} {{}}"));
    }

    let has = |kind| plain.iter().any(|(_, ty, _)| ty.kind == kind);
    let has_text = has(Kind::String);
    let results = [
        ("String", plain.iter().any(|(_, ty, _)| plan.resource.is_text(ty))),
        ("i64", has_text || has(Kind::Integer) || has(Kind::Long) || has(Kind::Number)),
        ("f64", has_text || has(Kind::Number)),
        ("bool", has_text || has(Kind::Boolean)),
    ];
    let accepted = results.into_iter().filter(|(_, is_accepted)| *is_accepted);
    lines.extend(accepted.map(|(result, _)| format!("impl cfn::Accepts<{result}> for {name} {{}}")));
    lines
}
