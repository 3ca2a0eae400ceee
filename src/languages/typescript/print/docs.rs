//! Writes JSDoc comments. Their text is Markdown, with tags such as `@deprecated` at the start of a line.

use crate::base::prose::{self, code};
use crate::languages::docs::{attribute, described, key_fact};
use crate::languages::typescript::plan::{ClassPlan, Getter, NamespaceItem, Prop};
use crate::languages::typescript::speller::Speller;
use crate::model::markdown::{self, with_facts};
use crate::model::{Deprecated, Shape, Tags};

/// The most deprecated members that the docs of an enum or a union name.
const LONGEST_LIST: usize = 64;

/// Writes a comment, unless `doc` is empty.
pub(super) fn comment(out: &mut String, indent: &str, doc: &str) {
    if doc.is_empty() {
        return;
    }
    let doc = &doc.replace("*/", "*\\/");
    if !doc.contains('\n') {
        return out.extend([indent, "/** ", doc, " */\n"]);
    }
    out.extend([indent, "/**\n"]);
    for line in doc.split('\n') {
        out.extend([indent, if line.is_empty() { " *" } else { " * " }, line, "\n"]);
    }
    out.extend([indent, " */\n"]);
}

pub(super) fn class(plan: &ClassPlan<'_>) -> String {
    let resource = plan.resource;
    let doc = described(format!("A CloudFormation {}.", code(plan.type_name)), resource.description.as_deref());
    finish(with_facts(doc, &markdown::of_resource(resource)), resource.deprecation(), "resource type")
}

pub(super) fn props(plan: &ClassPlan<'_>) -> String {
    with_link(format!("The properties of a {{@link {}}}.", plan.class.name.text), plan)
}

pub(super) fn item(plan: &ClassPlan<'_>, item: &NamespaceItem<'_>) -> String {
    let mut facts = markdown::of_definition(plan.resource, item.definition);
    let (members, what): (Vec<_>, _) = match &item.definition.shape {
        Shape::Enum(listed) => {
            (listed.values.iter().map(|entry| (&entry.value, entry.deprecation())).collect(), "value")
        }
        Shape::Union(union) => {
            (union.alternatives.iter().map(|form| (&form.label, form.deprecation())).collect(), "alternative")
        }
        Shape::Record(_) | Shape::Alias(_) => (Vec::new(), ""),
    };
    // TypeScript cannot mark one member of a union as deprecated, so the type's docs list them.
    for (name, why) in members.into_iter().filter_map(|(name, why)| Some((name, why?))).take(LONGEST_LIST) {
        facts.push_str(&format!("\n- {} is deprecated {}", code(name), why.notice(what)));
    }
    finish(with_facts(described(String::new(), item.definition.description.as_deref()), &facts), None, "")
}

pub(super) fn prop(plan: &ClassPlan<'_>, prop: &Prop<'_>) -> String {
    let field = prop.field;
    let mut facts = key_fact(prop.key, field);
    let current = field.later_types.iter().find(|later| later.is_current).map(|later| &later.ty);
    if let Some(ty) = current {
        facts.push_str("\n- It has had several types. Today's schema has ");
        facts.push_str(&code(&Speller::inside(plan).literal(ty)));
    }
    facts.push_str(&markdown::of_field(plan.resource, field, current.unwrap_or(&field.ty)));
    let doc = with_facts(described(String::new(), field.description.as_deref()), &facts);
    with_link(finish(doc, field.deprecation(), "property"), plan)
}

pub(super) fn member(prop: &Prop<'_>) -> String {
    finish(prose::summary(prop.field.description.as_deref().unwrap_or_default()), prop.field.deprecation(), "property")
}

pub(super) fn getter(getter: &Getter<'_>) -> String {
    finish(attribute(getter.key, getter.attribute), getter.attribute.deprecation(), "attribute")
}

pub(super) fn tag_manager(tags: &Tags) -> String {
    let doc = "Collects what `Tags.of` adds to this resource's own tags, or removes.";
    finish(doc.to_owned(), tags.deprecation(), "place for tags")
}

/// Escapes each `@` in the text that would start a JSDoc tag, and then adds `@deprecated` if it applies.
fn finish(text: String, deprecated: Option<Deprecated>, what: &str) -> String {
    let (mut doc, mut previous) = (String::new(), ' ');
    for character in text.chars() {
        // An `@` inside a word or a pattern starts no tag, and inline code would show the backslash.
        if character == '@' && (!previous.is_ascii_graphic() || matches!(previous, '{' | '}' | '`' | '*')) {
            doc.push('\\');
        }
        doc.push(character);
        previous = character;
    }
    if let Some(why) = deprecated {
        prose::paragraph(&mut doc, &format!("@deprecated {}", why.notice(what)));
    }
    doc
}

fn with_link(mut doc: String, plan: &ClassPlan<'_>) -> String {
    if let Some(url) = &plan.resource.documentation_url {
        prose::paragraph(&mut doc, "@see ");
        doc.push_str(url);
    }
    doc
}
