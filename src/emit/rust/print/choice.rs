//! String enums, unions, and the structs around recursive collections.

use super::source::{Commas, INDENT, Source};
use super::spell;
use crate::base::prose;
use crate::emit::rust::idents::UNLISTED;
use crate::emit::rust::items::{Body, Member};
use crate::emit::rust::plan::Plan;
use crate::emit::rust::types::{Layer, Leaf, RustType};
use crate::model::{Alternative, EnumValue};

pub(super) fn string_enum(out: &mut Source, name: &str, variants: &[(String, &EnumValue)]) {
    writeln!(out, "#[derive(Debug, Clone, PartialEq, Eq, Hash)]\n#[non_exhaustive]\npub enum {name} {{");
    for (variant, it) in variants {
        out.doc(INDENT, &prose::code(&it.value));
        out.deprecated(INDENT, it.deprecated, "value");
        out.0.extend([INDENT, variant, ",\n"]);
    }
    out.doc(INDENT, "A value that the schema does not list, such as one added since.");
    write!(out, "    {UNLISTED}(String),\n}}\n\nstring_enum!({name} ");
    out.arguments("", variants.iter().map(|(variant, it)| (variant.as_str(), it.value.as_str())));
    out.push(");\n");
}

pub(super) fn union(out: &mut Source, plan: &Plan<'_>, name: &str, variants: &[(&Alternative, Member<'_>)]) {
    writeln!(out, "#[derive(Debug, Clone, PartialEq)]\n#[non_exhaustive]\npub enum {name} {{");
    for (source, variant) in variants {
        let ty = spell(plan, &variant.ty);
        let summary = source.description.as_deref().map(prose::summary).filter(|summary| !summary.is_empty());
        out.doc(INDENT, &summary.unwrap_or_else(|| format!("The value as `{}`.", ty.replace(super::RUNTIME, ""))));
        out.deprecated(INDENT, source.deprecated, "alternative");
        writeln!(out, "    {}({}),", variant.name, if variant.is_boxed { format!("Box<{ty}>") } else { ty });
    }
    writeln!(out, "}}\n\none_of!({name} {{ {} }});", Commas(variants.iter().map(|(_, it)| &it.name)));
    let parts: Vec<_> = variants.iter().map(|(_, it)| (format!("Self::{}", it.name), &it.ty, it.since)).collect();
    conversions(plan, name, &parts).iter().for_each(|line| writeln!(out, "{line}"));
}

pub(super) fn newtype(out: &mut Source, plan: &Plan<'_>, name: &str, ty: &RustType<'_>) {
    out.push("#[derive(Debug, Clone, PartialEq, Default)]\n");
    writeln!(out, "pub struct {name}(pub {});\n\nnewtype!({name});", spell(plan, ty));
    conversions(plan, name, &[("Self".to_owned(), ty, 0)]).iter().for_each(|line| writeln!(out, "{line}"));
}

/// What lets users give a part, without its constructor, for the whole. Each impl needs a part that has no rival
/// of its own generation or an older one. The parts come with their generations, the oldest first.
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
