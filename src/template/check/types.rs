//! Resolves a resource's `Type` to a schema, and looks up the attributes that `Fn::GetAtt` can read.

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::base::diagnostic::{Error, Result};
use crate::ir::errata::{Errata, TemplateFacts};
use crate::ir::view::{Map, Shape, TypeId, View};
use crate::ir::{IdentifierKinds, TypeSource};
use crate::template::expansions;
use crate::template::grammar::{MODULE_SUFFIX, Returns};

/// The schemas of one region, or of all regions merged. The view of a type is built when a template first uses it.
pub(crate) struct Schemas<'r> {
    source: &'r dyn TypeSource,
    region: Option<String>,
    views: HashMap<&'r str, OnceLock<Result<Option<Box<View<'r>>>>>>,
}

impl<'r> Schemas<'r> {
    pub fn new(source: &'r dyn TypeSource, region: Option<String>) -> Self {
        Self { source, region, views: source.names().into_iter().map(|name| (&**name, OnceLock::new())).collect() }
    }
}

/// Erases the lifetime of [`Schemas`]. Its `OnceLock`s make it invariant, so a reference to it could not otherwise be
/// shortened to the lifetime of one template.
trait Views {
    /// The view of a type, or `None` if there is no such type. The error says why the type's schema cannot be read.
    fn view(&self, name: &str) -> Result<Option<&View<'_>>, &Error>;
}

impl Views for Schemas<'_> {
    fn view(&self, name: &str) -> Result<Option<&View<'_>>, &Error> {
        let Some(slot) = self.views.get(name) else { return Ok(None) };
        let view = |resource| Box::new(View::new(resource, self.source.errata()));
        slot.get_or_init(|| Ok(self.source.resource(name, self.region.as_deref())?.map(view)))
            .as_ref()
            .map(Option::as_deref)
    }
}

/// Looks up resource types in the [`Schemas`] that a template is being checked against.
#[derive(Clone, Copy)]
pub(crate) struct TypeLookup<'t> {
    pub source: &'t dyn TypeSource,
    /// The region in which the template must deploy.
    pub region: Option<&'t str>,
    views: &'t dyn Views,
}

#[derive(Clone, Copy)]
pub(super) enum ResolvedType<'t> {
    Described(&'t View<'t>),
    /// The type exists, or may exist, but there is no schema for it.
    Undescribed,
    /// The filters or an override file exclude the type.
    Excluded,
    /// The type's schema cannot be read.
    Unreadable(&'t Error),
    Unknown,
}

impl<'t> TypeLookup<'t> {
    pub fn new(schemas: &'t Schemas<'_>) -> Self {
        Self { source: schemas.source, region: schemas.region.as_deref(), views: schemas }
    }

    /// The region to name in messages: the one that was asked for, or else the only one that the schemas cover.
    pub fn named_region(self) -> Option<&'t str> {
        let merged = &self.source.availability().regions;
        self.region.or_else(|| merged.first().filter(|_| merged.len() == 1).map(String::as_str))
    }

    pub(super) fn resolve(self, name: &str) -> ResolvedType<'t> {
        let facts = TemplateFacts::builtin();
        let described = |name| match self.views.view(name) {
            Ok(view) => view.map(ResolvedType::Described),
            Err(error) => Some(ResolvedType::Unreadable(error)),
        };
        if facts.schemaless.iter().any(|schemaless| schemaless == name) {
            return ResolvedType::Undescribed;
        }
        described(name).unwrap_or_else(|| {
            let base = schema_name(name, self.source.errata());
            let is_transformed = facts.transform_of(name).is_some();
            let needs_no_schema = base != name || name.ends_with(MODULE_SUFFIX) || is_transformed;
            if self.source.is_excluded(name) || (needs_no_schema && !self.source.would_keep(name)) {
                ResolvedType::Excluded
            } else if !needs_no_schema || (is_transformed && self.is_no_transformed_type(name)) {
                ResolvedType::Unknown
            } else {
                described(base).unwrap_or(ResolvedType::Undescribed)
            }
        })
    }

    /// Whether a name with SAM's prefix is certainly not a SAM type. SAM may have added types, so without any of its
    /// schemas only a misspelling of a known type is certain.
    fn is_no_transformed_type(self, name: &str) -> bool {
        let own_part = |name: &'_ str| name.rsplit("::").next().unwrap_or_default().to_owned();
        let known = Vec::from_iter(expansions::transformed_types().map(own_part));
        expansions::of(name).next().is_none()
            && (crate::base::text::closest(&own_part(name), known.iter().map(String::as_str)).is_some()
                || expansions::transformed_types().any(|name| matches!(self.views.view(name), Ok(Some(_)))))
    }

    /// Whether this is a SAM type whose schema is missing, so that its properties are not fully checked.
    pub fn lacks_schema(self, name: &str) -> bool {
        TemplateFacts::builtin().transform_of(name).is_some() && matches!(self.resolve(name), ResolvedType::Undescribed)
    }
}

/// The name of the schema for a type. That is the type's own name, except that `Custom::` types share one schema.
pub(crate) fn schema_name<'a>(name: &'a str, errata: &'a Errata) -> &'a str {
    let has_prefix = |(prefix, _): &(&str, &str)| name.len() > prefix.len() && name.starts_with(prefix);
    errata.type_prefixes().find(has_prefix).map_or(name, |(_, base)| base)
}

/// The type of an attribute's value, or `None` if the resource type has no such attribute.
pub(super) fn attribute(view: &View<'_>, name: &str) -> Option<Returns> {
    let (type_name, facts) = (&view.resource.type_name, TemplateFacts::builtin());
    let is_readable = || facts.readable.iter().any(|readable| **readable == **type_name);
    let listed = |name: &str| {
        let field = view.attribute(name).map(|attribute| &attribute.field);
        field.or_else(|| view.root().field(name).filter(|_| is_readable())).map(|field| field.ty)
    };
    // Any attribute passes for a module, and for the many SAM schemas that list no attributes at all.
    if type_name.is_module() || (view.attributes.is_empty() && facts.transform_of(type_name).is_some()) {
        return Some(Returns::Any);
    }
    if let Some(ty) = listed(name) {
        return Some(returns(view, ty));
    }
    if let Some(prefix) = view.errata.attribute_prefixes(type_name).find(|prefix| name.starts_with(prefix)) {
        return Some(if prefix.is_empty() { Returns::Any } else { Returns::Scalar });
    }
    // AWS still supports this attribute, although the schema no longer has even a property of that name.
    if view.errata.attributes(type_name).any(|known| known == name) {
        return Some(Returns::Any);
    }
    // A dotted name may continue into an attribute's own fields, deeper than the schema's list of attributes goes.
    let mut dots = name.match_indices('.').take(crate::base::limits::NESTING);
    let (dot, mut ty) = dots.find_map(|(dot, _)| Some((dot, listed(&name[..dot])?)))?;
    for step in name[dot + 1..].split('.') {
        match view.shape(view.merged(ty)) {
            Shape::Record(record) => ty = record.field(step)?.ty,
            Shape::Scalar(_) | Shape::Enum(_) | Shape::List(_) => return None,
            Shape::Any(_) | Shape::Map(_) | Shape::Union(_) | Shape::Named(_) => return Some(Returns::Any),
        }
    }
    Some(returns(view, ty))
}

/// The kind of identifier that an attribute holds, or that `Ref` returns if `attribute` is `None`.
pub(super) fn identifier(view: &View<'_>, attribute: Option<&str>) -> Option<IdentifierKinds> {
    let returned = view.ref_value();
    let name = attribute.or(returned.property())?;
    let field = view.attribute(name).map(|attribute| &attribute.field);
    IdentifierKinds::given_by(view, field.or_else(|| view.root().field(name))?)
}

fn returns(view: &View<'_>, ty: TypeId) -> Returns {
    let is_scalar = |ty| matches!(view.shape(view.merged(ty)), Shape::Scalar(_) | Shape::Enum(_));
    match view.shape(view.merged(ty)) {
        Shape::Scalar(_) | Shape::Enum(_) => Returns::Scalar,
        Shape::List(list) if is_scalar(list.item) => Returns::List,
        Shape::List(_) => Returns::OtherList,
        Shape::Record(_) | Shape::Map(Map { value: Some(_), .. }) => Returns::Object,
        // A free-form object may return anything, because schemas often use one for a string of JSON.
        Shape::Map(_) | Shape::Any(_) | Shape::Union(_) | Shape::Named(_) => Returns::Any,
    }
}
