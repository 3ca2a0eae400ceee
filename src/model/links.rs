//! Where a resource type, a property type or a property is documented.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{Record, Resource, Shape};
use crate::ir::{self, TypeName};

/// AWS's guide as the legacy spec links to it. Consumers of the spec compare these links, so the scheme stays.
pub(crate) const SPEC_GUIDE: &str = "http://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/";

const MODEL_GUIDE: &str = "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/";

/// The characters that would need a JSON escape, which one consumer of the spec cannot read, and the space.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'"').add(b'\\').add(b' ');

/// The page that documents a resource or one of its property types.
pub(crate) struct DocPage {
    pub url: String,
    /// What precedes a property's name in its link, if the page is known to have such anchors.
    pub anchor: Option<String>,
}

impl DocPage {
    /// The page as the spec links to it. AWS's types link to AWS's guide. Other types link to their own
    /// `documentationUrl`, or get an empty link, since some consumers refuse an entry without the key.
    pub fn new(resource: &ir::Resource, property_type: Option<&str>) -> Self {
        Self::of(&resource.type_name, resource.documentation_link().unwrap_or_default(), property_type)
    }

    /// As [`new`](Self::new), for a type whose own documentation is at `url`.
    pub fn of(name: &TypeName, url: &str, property_type: Option<&str>) -> Self {
        Self::in_guide(SPEC_GUIDE, name, property_type).unwrap_or_else(|| {
            let url = ir::web_link(url).unwrap_or_default();
            Self { url: utf8_percent_encode(url, ESCAPED).to_string(), anchor: None }
        })
    }

    /// The page in AWS's guide. Returns `None` for a type that the guide does not describe.
    fn in_guide(guide: &str, name: &TypeName, property_type: Option<&str>) -> Option<Self> {
        if !name.is_amazon() || name.is_module() {
            return None;
        }
        let (service, own) = (name.service(), name.resource());
        let (kind, subject) = match property_type {
            None => ("resource", format!("{service}-{own}")),
            Some(property_type) => ("properties", format!("{service}-{own}-{property_type}")),
        };
        let (vendor, subject) = (name.vendor().to_ascii_lowercase(), subject.to_ascii_lowercase());
        let url = format!("{guide}{vendor}-{kind}-{subject}.html");
        Some(Self { anchor: Some(format!("{url}#cfn-{subject}-")), url })
    }

    pub fn property(&self, name: &str) -> String {
        let Some(anchor) = &self.anchor else { return self.url.clone() };
        [anchor.as_str(), &Cow::from(utf8_percent_encode(name, ESCAPED)).to_ascii_lowercase()].concat()
    }
}

/// The link that the model gives for a resource type.
pub(super) fn of_resource(resource: &ir::Resource) -> Option<String> {
    let mut own = resource.documentation_link().into_iter().chain(resource.source_link());
    let in_guide = DocPage::in_guide(MODEL_GUIDE, &resource.type_name, None).map(|page| page.url);
    in_guide.or_else(|| own.find(|link| is_plain(link)).map(str::to_owned))
}

/// Whether a link can be put into the comments of any language without escaping.
pub(super) fn is_plain(url: &str) -> bool {
    ir::web_link(url) == Some(url)
        && url.len() < 500
        && url.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~:/?#@&=+%".contains(&byte))
}

impl Resource {
    /// Gives each field that a template can write its link. The links follow from the published names of the types, and
    /// no language prints them, so this is done only where a model is handed out.
    pub(crate) fn linked(mut self, type_name: &TypeName) -> Self {
        let link = |owner: Option<&str>, record: &mut Record| {
            let page = DocPage::in_guide(MODEL_GUIDE, type_name, owner);
            for (key, field) in record.fields.iter_mut().filter(|(_, field)| !field.read_only) {
                let in_guide = page.as_ref().map(|page| page.property(key)).filter(|link| is_plain(link));
                field.documentation_url = in_guide.or_else(|| self.documentation_url.clone());
            }
        };
        link(None, &mut self.properties);
        for (name, definition) in &mut self.types {
            if let Shape::Record(record) = &mut definition.shape {
                link(Some(definition.renamed_from.as_ref().unwrap_or(name)), record);
            }
        }
        self
    }
}
