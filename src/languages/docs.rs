//! The parts of doc comments that are the same in every language. They are written in Markdown.

use crate::base::prose::{self, code};
use crate::model::markdown::{self, with_facts};
use crate::model::{Attribute, Field};

/// Appends a schema's description, as escaped paragraphs, to `opening`, which may be empty.
pub(super) fn described(mut opening: String, description: Option<&str>) -> String {
    prose::paragraphs(&mut opening, description.unwrap_or_default());
    opening
}

/// The docs of the method or getter that reads an attribute.
pub(super) fn attribute(name: &str, attribute: &Attribute) -> String {
    let doc = described(format!("`Fn::GetAtt` of {}.", code(name)), attribute.description.as_deref());
    with_facts(doc, &attribute.regions.as_ref().map(markdown::regions).unwrap_or_default())
}

/// The first item in a property's list of facts: its key in a template, and whether it is required.
pub(super) fn key_fact(key: &str, field: &Field) -> String {
    format!("\n- Key: {}{}", code(key), if field.required || field.now_required { " (required)" } else { "" })
}
