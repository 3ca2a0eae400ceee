//! The `Documentation` of every entry, and the global `Tag`.

use std::borrow::Cow;
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::grammar::{Primitive, Property, PropertyType, SpecType};
use crate::ir::view::Update;
use crate::ir::{self, Resource, TypeName};

pub(super) const AWS_GUIDE: &str = "http://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/";

/// The characters that would need a JSON escape, which one consumer of the spec cannot read, and the space.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'"').add(b'\\').add(b' ');

/// The page that documents a resource or one of its property types.
pub(super) struct DocPage {
    pub url: String,
    /// What precedes a property's name in its link, if the page is known to have such anchors.
    anchor: Option<String>,
}

impl DocPage {
    /// AWS's types link to AWS's guide. Other types link to their own `documentationUrl`, or get an empty link, since
    /// some consumers refuse an entry without the key.
    pub fn new(resource: &Resource, property_type: Option<&str>) -> Self {
        Self::of(&resource.type_name, resource.documentation_link().unwrap_or_default(), property_type)
    }

    /// As [`new`](Self::new), for a type whose own documentation is at `url`.
    pub fn of(name: &TypeName, url: &str, property_type: Option<&str>) -> Self {
        if !name.is_amazon() || name.is_module() {
            let url = ir::web_link(url).unwrap_or_default();
            return Self { url: utf8_percent_encode(url, ESCAPED).to_string(), anchor: None };
        }
        let (service, own) = (name.service(), name.resource());
        let (kind, subject) = match property_type {
            None => ("resource", format!("{service}-{own}")),
            Some(property_type) => ("properties", format!("{service}-{own}-{property_type}")),
        };
        let (vendor, subject) = (name.vendor().to_ascii_lowercase(), subject.to_ascii_lowercase());
        let url = format!("{AWS_GUIDE}{vendor}-{kind}-{subject}.html");
        Self { anchor: Some(format!("{url}#cfn-{subject}-")), url }
    }

    pub fn property(&self, name: &str) -> String {
        let Some(anchor) = &self.anchor else { return self.url.clone() };
        [anchor.as_str(), &Cow::from(utf8_percent_encode(name, ESCAPED)).to_ascii_lowercase()].concat()
    }
}

/// The one property type that belongs to no resource. Consumers expect both of its fields to be required.
pub(super) fn global_tag() -> &'static PropertyType {
    static TAG: LazyLock<PropertyType> = LazyLock::new(|| {
        let url = format!("{AWS_GUIDE}aws-properties-resource-tags.html");
        let page = DocPage { anchor: Some(format!("{url}#cfn-resource-tags-")), url };
        let field = |name| Property {
            documentation: page.property(name),
            duplicates_allowed: None,
            ty: SpecType::Primitive(Primitive::String),
            required: Some(true),
            update_type: Some(Update::Mutable),
        };
        let properties = ["Key", "Value"].map(|name| (name.to_owned(), field(name))).into();
        PropertyType { properties, documentation: page.url, ..PropertyType::default() }
    });
    &TAG
}
