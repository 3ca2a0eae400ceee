//! Tells a template, even a faulty one, from the other JSON and YAML files in a folder.

use crate::template::document::{Entry, Value};

const VERSION: &str = "AWSTemplateFormatVersion";
const RESOURCES: &str = "Resources";

/// Every valid template has at least one of these keys.
pub(super) const SIGNS: [&str; 2] = [VERSION, RESOURCES];

/// Top-level keys that are rare outside templates.
const TELLING_SECTIONS: [&str; 7] =
    ["Transform", "Parameters", "Mappings", "Conditions", "Rules", "Globals", "Outputs"];

/// Top-level keys of templates that are also common in other files.
const COMMON_SECTIONS: [&str; 3] = ["Description", "Metadata", "Hooks"];

/// Whether a file that could be parsed is meant as a template.
pub(in crate::template) fn is_template(root: &Value) -> bool {
    let sections = root.entries();
    let is_telling = |section: &Entry| TELLING_SECTIONS.contains(&&*section.key);
    let is_known = |section: &Entry| is_telling(section) || COMMON_SECTIONS.contains(&&*section.key);
    match root.get(RESOURCES) {
        _ if root.get(VERSION).is_some() => true,
        // CodeDeploy's AppSpec file and EventBridge's events have a list here, beside keys of their own.
        Some(resources) if resources.list().is_some() => {
            sections.iter().any(is_telling)
                || sections.iter().all(|section| is_known(section) || &*section.key == RESOURCES)
        }
        Some(_) => true,
        None => sections.iter().any(|section| {
            let is_misspelt = section.value.entries().iter().any(|entry| declares_type(&entry.value));
            is_misspelt || (is_known(section) && section.value.holds(&has_swallowed_resources))
        }),
    }
}

/// Whether a file that could not be parsed is meant as a template.
pub(in crate::template) fn is_broken_template(name: &str, text: &str) -> bool {
    let is_app_spec = std::path::Path::new(name).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("appspec"));
    text.contains(VERSION) || (text.contains(RESOURCES) && !is_app_spec)
}

fn declares_type(value: &Value) -> bool {
    value.type_name().is_some_and(|name| name.contains("::"))
}

/// Whether a value looks like a `Resources` section that is indented too far. Such a section ends up as an object
/// inside another section, or as lines in a block of text.
fn has_swallowed_resources(value: &Value) -> bool {
    let has_typed_entry = value.section(RESOURCES).iter().any(|entry| entry.value.get("Type").is_some());
    let has_lines = value.text().is_some_and(|text| text.contains("Resources:") && text.contains("Type:"));
    declares_type(value) || has_typed_entry || has_lines
}
