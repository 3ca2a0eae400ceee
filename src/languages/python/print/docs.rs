//! The text of docstrings. It is Markdown, which editors show as such, with a `:param` field for each keyword.

use crate::base::prose;
use crate::languages::cdk::docs;
use crate::languages::cdk::plan::{Getter, Prop};
use crate::languages::docs::attribute;
use crate::languages::python::idents::OTHER_KEYS;
use crate::languages::python::plan::{self, ClassPlan};
use crate::model::{Deprecated, Tags};

pub(super) const OTHER_KEYS_DOC: &str = "The keys that the schema does not name. They are written as they are given.";

pub(super) const MERGED_DOC: &str =
    "This class has the fields of all the union's records. With the class of one record, a type checker can tell more.";

pub(super) fn class(plan: &ClassPlan<'_>) -> String {
    with_deprecation(docs::class(plan), plan.resource.deprecation(), "resource type")
}

pub(super) fn constructor(plan: &ClassPlan<'_>) -> String {
    let [_, scope, id, resource_type] = plan::parameters(plan);
    let mut doc = "Adds the resource to the stack of a scope.\n".to_owned();
    let mut add = |name: &str, text: &str| {
        doc.extend(["\n:param ", name, if text.starts_with("- ") { ":\n    " } else { ": " }]);
        // An editor shows the indented lines that follow as part of the parameter's text.
        let lines = Vec::from_iter(text.lines().filter(|line| !line.is_empty()));
        doc.push_str(&lines.join("\n    "));
    };
    add(&scope, "The construct that holds the resource.");
    add(&id, "The resource's name among the children of the scope.");
    if !plan.resource.type_prefixes.is_empty() {
        let prefixes = Vec::from_iter(plan.resource.type_prefixes.iter().map(|prefix| prose::code(prefix)));
        add(&resource_type, &format!("The type that the template gives, if it starts with {}.", prefixes.join(" or ")));
    }
    plan.root.props.iter().for_each(|keyword| add(&keyword.name, &prop(plan, keyword)));
    if plan.root.record.other_keys.is_some() {
        add(OTHER_KEYS, OTHER_KEYS_DOC);
    }
    doc
}

pub(super) fn prop(plan: &ClassPlan<'_>, prop: &Prop<'_>) -> String {
    with_deprecation(docs::prop(plan, prop), prop.field.deprecation(), "property")
}

pub(super) fn member(prop: &Prop<'_>) -> String {
    with_deprecation(docs::member(prop), prop.field.deprecation(), "property")
}

pub(super) fn getter(getter: &Getter<'_>) -> String {
    with_deprecation(attribute(getter.key, getter.attribute), getter.attribute.deprecation(), "attribute")
}

pub(super) fn tag_manager(tags: &Tags) -> String {
    let doc = "Holds this resource's own tags, and what `Tags.of` adds or removes.";
    with_deprecation(doc.to_owned(), tags.deprecation(), "place for tags")
}

fn with_deprecation(mut doc: String, deprecated: Option<Deprecated>, what: &str) -> String {
    if let Some(why) = deprecated {
        prose::paragraph(&mut doc, &format!("**Deprecated** {}", why.notice(what)));
    }
    doc
}
