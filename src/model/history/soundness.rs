//! Checks what the emitters assume about a model, because a `model.json` may have been edited or damaged.

use crate::base::text::quoted;
use crate::model::links;
use crate::model::pairing::is_same;
use crate::model::spelling::{is_legal, is_word};
use crate::model::types::DEEPEST;
use crate::model::{Alternative, Attribute, Definition, Kind, Resource, Shape, Type};

/// Returns a description of the first fault, if there is one.
pub(crate) fn check(resource: &Resource) -> Result<(), String> {
    let of_attributes = resource.attributes.values().flat_map(Attribute::types);
    let of_prefixes = resource.attribute_prefixes.iter().map(|prefix| &prefix.ty);
    let of_types = resource.types.values().flat_map(Definition::parts);
    for ty in resource.properties.parts().chain(of_attributes).chain(of_prefixes).chain(of_types) {
        if let Some(name) = ty.leaf().name().filter(|&name| !resource.types.contains_key(name)) {
            return Err(format!("the type {} is not defined", quoted(name)));
        }
        if std::iter::successors(Some(ty), |ty| ty.inner()).nth(DEEPEST + 1).is_some() {
            return Err(format!("collections nest deeper than {DEEPEST} levels"));
        }
    }
    for (name, definition) in &resource.types {
        let is_sound = match &definition.shape {
            Shape::Record(_) => true,
            Shape::Enum(listed) => listed.values.is_sorted_by(|a, b| a.value < b.value),
            Shape::Union(union) => {
                let itself = Type::from(Kind::Named { name: name.clone() });
                let is_sound = |form: &Alternative| is_word(&form.label) && !is_same(resource, &form.ty, &itself);
                !union.alternatives.is_empty() && union.alternatives.iter().all(is_sound)
            }
            Shape::Alias(alias) => alias.ty.inner().is_some() && (alias.is_recursive || ends(resource, &alias.ty)),
        };
        if !is_sound || !is_legal(name) {
            return Err(format!("the type {} is malformed", quoted(name)));
        }
    }
    match resource.documentation_url.as_deref().filter(|url| !links::is_plain(url)) {
        Some(url) => Err(format!("{} is not a plain http or https link", quoted(url))),
        None => Ok(()),
    }
}

/// Whether a collection can be written out in full: the aliases inside it must end, or reach an alias that is marked as
/// recursive.
fn ends<'a>(resource: &'a Resource, ty: &'a Type) -> bool {
    let inside = |ty: &&'a Type| match resource.shape(ty.leaf())? {
        Shape::Alias(alias) if !alias.is_recursive => Some(&alias.ty),
        _ => None,
    };
    std::iter::successors(Some(ty), inside).nth(2 * DEEPEST).is_none()
}
