//! Checks dynamic references, `{{resolve:service:key}}`: their syntax, and whether CloudFormation resolves them where
//! they are used.

use foldhash::HashSet;

use super::context::CheckContext;
use super::paths::values_at;
use super::types::schema_name;
use crate::ir::errata::{DynamicReference, Errata, TemplateFacts};
use crate::template::codes;
use crate::template::document::{DYNAMIC_REFERENCE, UNKNOWN_TEXT, Value};
use crate::template::finding::{Fault, quote, quote_all};
use crate::template::grammar::MODULE_SUFFIX;
use crate::template::place::NodePlace;

/// The part of a template that a text is in. It decides which dynamic references CloudFormation resolves there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TextSite {
    /// Any dynamic reference may be resolved here, or in the place that the text is passed on to.
    Unrestricted,
    /// An ordinary property of one of AWS's types.
    Property,
    CustomProperty,
    Output,
    /// A resource's `Metadata`, which also holds text for other tools.
    Metadata,
}

impl TextSite {
    /// The site of all text in a resource's `Properties`.
    pub fn of_properties(resource: &Value) -> Self {
        match resource.type_name() {
            Some(name) if Errata::builtin().is_open(schema_name(name, Errata::builtin())) => Self::CustomProperty,
            Some(name) if name.starts_with("AWS::") && !name.ends_with(MODULE_SUFFIX) => Self::Property,
            _ => Self::Unrestricted,
        }
    }
}

/// The [`Value::identity`] of each value in a resource that accepts even restricted references such as `ssm-secure`.
pub(super) fn unrestricted_values(resource: &Value) -> HashSet<usize> {
    let (Some(name), Some(properties)) = (resource.type_name(), resource.get("Properties")) else {
        return HashSet::default();
    };
    let services = TemplateFacts::builtin().dynamic_references.values();
    let paths = services.filter_map(|service| service.only_in.get(name)).flatten();
    paths.flat_map(|path| values_at(properties, path)).map(Value::identity).collect()
}

/// Checks each dynamic reference in a text. `is_fragment` means that a surrounding function may add more text, so a
/// reference may be incomplete.
pub(super) fn check(context: &CheckContext<'_>, text: &str, place: NodePlace, site: TextSite, is_fragment: bool) {
    let services = &TemplateFacts::builtin().dynamic_references;
    let is_literal = |text: &str| !text.contains("${") && !text.contains(UNKNOWN_TEXT);
    let error = |message| Fault::error(codes::INVALID_DYNAMIC_REFERENCE, place, message);
    if site != TextSite::Metadata && text.split("{{").skip(1).any(is_spoilt_by_spaces) {
        let message = "a space in `{{resolve:` keeps CloudFormation from resolving this dynamic reference";
        context.report(Fault::warning(codes::INVALID_DYNAMIC_REFERENCE, place, message));
    }
    for reference in text.split(DYNAMIC_REFERENCE).skip(1) {
        let whole = reference.split_once("}}").map(|(whole, _)| whole);
        let parts = whole.unwrap_or(reference).split_once(':').or(whole.map(|service| (service, "")));
        let Some((name, key)) = parts.filter(|(name, _)| is_literal(name)) else { continue };
        context.report_all(match services.get(name) {
            service if site == TextSite::Metadata => service.and_then(|service| misplaced(name, service, place, site)),
            None => {
                let hint = context.suggest(name, services.keys().map(String::as_str));
                let hint = hint.unwrap_or_else(|| format!("expected {}", quote_all(services.keys(), "or")));
                Some(error(format!("{} is not a service that dynamic references support", quote(name))).hint(hint))
            }
            Some(_) if whole.is_none() && !is_fragment => {
                let message = "this dynamic reference has no closing `}}`, so CloudFormation will not resolve it";
                Some(Fault::warning(codes::INVALID_DYNAMIC_REFERENCE, place, message))
            }
            Some(service)
                if whole.is_some()
                    && is_literal(key)
                    && context.match_whole(&service.pattern, key, place) == Ok(false) =>
            {
                Some(error(format!("after `{name}:`, expected {}, found {}", service.described, quote(key))))
            }
            Some(service) => misplaced(name, service, place, site),
        });
    }
}

/// Whether the text after `{{` would start a dynamic reference if it had no spaces around `resolve`.
fn is_spoilt_by_spaces(text: &str) -> bool {
    let service = || text.trim_start().strip_prefix("resolve")?.trim_start().strip_prefix(':')?.split(':').next();
    let is_known = |name: &str| TemplateFacts::builtin().dynamic_references.contains_key(name.trim());
    !text.starts_with("resolve:") && service().is_some_and(is_known)
}

fn misplaced(name: &str, service: &DynamicReference, place: NodePlace, site: TextSite) -> Option<Fault> {
    let site_name = match site {
        TextSite::Unrestricted => return None,
        TextSite::Property => "this property",
        TextSite::CustomProperty => "a custom resource",
        TextSite::Output => "an output",
        TextSite::Metadata => "`Metadata`",
    };
    if !service.only_in.is_empty() && site != TextSite::Metadata {
        let message = format!("CloudFormation refuses a reference to `{name}` in {site_name}");
        let hint = "only a few properties accept it, such as a database's password".to_owned();
        return Some(Fault::error(codes::INVALID_DYNAMIC_REFERENCE, place, message).hint(hint));
    }
    let message = format!("CloudFormation does not resolve a reference to `{name}` in {site_name}");
    (service.secret && site != TextSite::Property)
        .then(|| Fault::warning(codes::INVALID_DYNAMIC_REFERENCE, place, message))
}

/// Checks the dynamic references in parameter defaults and mappings, and the number of references in all resources.
pub(super) fn check_template(context: &CheckContext<'_>, root: &Value) {
    const MOST_REFERENCES: usize = 60;
    let stated = ["Parameters/*/Default", "Mappings/*/*/*"].into_iter().flat_map(|path| values_at(root, path));
    for value in stated.flat_map(Value::one_or_many) {
        if let Some(text) = value.text() {
            check(context, text, value.place, TextSite::Unrestricted, true);
        }
    }
    let Some(resources) = root.get("Resources") else { return };
    let texts = resources.all().filter_map(Value::text);
    let references = texts.flat_map(|text| text.split(DYNAMIC_REFERENCE).skip(1));
    let count = HashSet::from_iter(references.filter_map(|rest| Some(rest.split_once("}}")?.0))).len();
    if count > MOST_REFERENCES {
        let message = format!("the resources contain {count} dynamic references, and AWS allows {MOST_REFERENCES}");
        context.report(Fault::warning(codes::WRONG_COUNT, resources.place, message));
    }
}
