//! The global `Tag`.

use std::sync::LazyLock;

use super::grammar::{Primitive, Property, PropertyType, SpecType};
use crate::ir::view::Update;
use crate::model::links::{DocPage, SPEC_GUIDE};

/// The one property type that belongs to no resource. Consumers expect both of its fields to be required.
pub(super) fn entry() -> &'static PropertyType {
    static TAG: LazyLock<PropertyType> = LazyLock::new(|| {
        let url = format!("{SPEC_GUIDE}aws-properties-resource-tags.html");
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
