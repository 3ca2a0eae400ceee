//! Writes JSDoc comments. Their text is Markdown, with tags such as `@deprecated` at the start of a line.

use crate::base::prose;
use crate::languages::cdk::docs;
use crate::languages::cdk::plan::{Getter, NamespaceItem, Prop};
use crate::languages::docs::attribute;
use crate::languages::typescript::plan::ClassPlan;
use crate::model::{Deprecated, Tags};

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
    finish(docs::class(plan), plan.resource.deprecation(), "resource type")
}

pub(super) fn props(plan: &ClassPlan<'_>) -> String {
    with_link(format!("The properties of a {{@link {}}}.", plan.class.name.text), plan)
}

pub(super) fn item(plan: &ClassPlan<'_>, item: &NamespaceItem<'_>) -> String {
    finish(docs::item(plan, item), None, "")
}

pub(super) fn prop(plan: &ClassPlan<'_>, prop: &Prop<'_>) -> String {
    with_link(finish(docs::prop(plan, prop), prop.field.deprecation(), "property"), plan)
}

pub(super) fn member(prop: &Prop<'_>) -> String {
    finish(docs::member(prop), prop.field.deprecation(), "property")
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
