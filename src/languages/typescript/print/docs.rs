//! Doc comments. Their text is Markdown, with our own tags at the start of a line.

use crate::base::prose::{self, code};
use crate::languages::typescript::plan::{Getter, Item, Plan, Prop};
use crate::model::markdown::{self, with_facts};
use crate::model::{Deprecation, Shape, Tags};

/// The most deprecated members that the docs of an enum or a union name.
const LONGEST_LIST: usize = 64;

/// Writes a comment, unless `doc` is empty.
pub(super) fn comment(out: &mut String, indent: &str, doc: &str) {
    if doc.is_empty() {
        return;
    }
    let doc = if doc.contains("*/") { &doc.replace("*/", "*\\/") } else { doc };
    if !doc.contains('\n') {
        return out.extend([indent, "/** ", doc, " */\n"]);
    }
    out.extend([indent, "/**\n"]);
    for line in doc.split('\n') {
        out.extend([indent, if line.is_empty() { " *" } else { " * " }, line, "\n"]);
    }
    out.extend([indent, " */\n"]);
}

pub(super) fn class(plan: &Plan<'_>) -> String {
    let resource = plan.resource;
    let mut doc = format!("A CloudFormation {}.", code(plan.type_name));
    prose::paragraphs(&mut doc, resource.description.as_deref().unwrap_or_default());
    finish(with_facts(doc, &markdown::of_resource(resource)), resource.deprecated, "resource type")
}

pub(super) fn props(plan: &Plan<'_>) -> String {
    with_link(format!("The properties of a {{@link {}}}.", plan.class.name.text), plan)
}

pub(super) fn item(plan: &Plan<'_>, item: &Item<'_>) -> String {
    let mut facts = markdown::of_definition(plan.resource, item.definition);
    let (members, what): (Vec<_>, _) = match &item.definition.shape {
        Shape::Enum(it) => (it.values.iter().filter_map(|it| Some((&it.value, it.deprecated?))).collect(), "value"),
        Shape::Union(it) => {
            (it.alternatives.iter().filter_map(|it| Some((&it.label, it.deprecated?))).collect(), "alternative")
        }
        Shape::Record(_) | Shape::Alias(_) => (Vec::new(), ""),
    };
    // TypeScript cannot deprecate one member of a union.
    for (name, why) in members.into_iter().take(LONGEST_LIST) {
        facts.push_str(&format!("\n- {} is deprecated: {}", code(name), why.reason(what)));
    }
    finish(with_facts(described(item.definition.description.as_deref()), &facts), None, "")
}

pub(super) fn prop(plan: &Plan<'_>, prop: &Prop<'_>) -> String {
    let field = prop.field;
    let need = if field.required || field.now_required { " (required)" } else { "" };
    let mut facts = format!("\n- Key: {}{need}", code(prop.key));
    let current = field.later_types.iter().find(|it| it.is_current).map(|it| &it.ty);
    if let Some(ty) = current {
        facts.push_str("\n- It has had several types. Today's schema has ");
        facts.push_str(&code(&super::Speller::inside(plan).literal(ty)));
    }
    facts.push_str(&markdown::of_field(plan.resource, field, current.unwrap_or(&field.ty)));
    with_link(finish(with_facts(described(field.description.as_deref()), &facts), field.deprecated, "property"), plan)
}

pub(super) fn member(prop: &Prop<'_>) -> String {
    finish(prose::summary(prop.field.description.as_deref().unwrap_or_default()), prop.field.deprecated, "property")
}

pub(super) fn getter(getter: &Getter<'_>) -> String {
    let attribute = getter.attribute;
    let mut doc = format!("`Fn::GetAtt` of {}.", code(getter.key));
    prose::paragraphs(&mut doc, attribute.description.as_deref().unwrap_or_default());
    let regions = attribute.regions.as_ref().map(markdown::regions).unwrap_or_default();
    finish(with_facts(doc, &regions), attribute.deprecated, "attribute")
}

pub(super) fn tag_manager(tags: &Tags) -> String {
    let doc = "Collects what `Tags.of` adds to this resource's own tags, or removes.";
    finish(doc.to_owned(), tags.deprecated, "place for tags")
}

fn described(description: Option<&str>) -> String {
    let mut doc = String::new();
    prose::paragraphs(&mut doc, description.unwrap_or_default());
    doc
}

/// Keeps each `@` in `doc` from starting a tag, and then adds our own.
fn finish(mut doc: String, deprecated: Option<Deprecation>, what: &str) -> String {
    if doc.contains('@') {
        let mut previous = ' ';
        for character in std::mem::take(&mut doc).chars() {
            // One inside a word or a pattern starts no tag, and inline code would show the backslash.
            if character == '@' && (!previous.is_ascii_graphic() || matches!(previous, '{' | '}' | '`' | '*')) {
                doc.push('\\');
            }
            doc.push(character);
            previous = character;
        }
    }
    if let Some(why) = deprecated {
        prose::paragraph(&mut doc, &format!("@deprecated {}", why.reason(what)));
    }
    doc
}

fn with_link(mut doc: String, plan: &Plan<'_>) -> String {
    if let Some(url) = &plan.resource.documentation_url {
        prose::paragraph(&mut doc, "@see ");
        doc.push_str(url);
    }
    doc
}
