//! One resource inside a template: finding its struct, reading it and writing it again.

use std::any::Any;
use std::sync::Arc;

use super::document::Transforms;
use super::facts::serves;
use super::numerals::Digits;
use super::read::{Reader, branches, crowded_function, is_call, wrong_kind};
use super::record::missing;
use super::spelling::Spelling;
use super::tags::{self, Missed};
use super::{Error, ErrorKind, Json, Kind, Object, RawResource, Resource, ResourceAttributes, ResourceType, Value};

/// The struct of any resource type, with its concrete type erased.
pub(crate) trait AnyProperties: Any + Send + Sync {
    fn to_json(&self) -> Json;
}

impl<T: ResourceType> AnyProperties for T {
    fn to_json(&self) -> Json {
        self.write()
    }
}

type Read = fn(&Json, &mut Reader) -> Option<Box<dyn AnyProperties>>;

/// A type name and the function that reads its properties. A name that ends in `::` stands for all names that start
/// with it.
pub(crate) type KnownType = (&'static str, Read);

/// The types of each enabled service.
pub(super) type Services = &'static [&'static [KnownType]];

pub(crate) fn read_as<T: ResourceType>(json: &Json, reader: &mut Reader) -> Option<Box<dyn AnyProperties>> {
    match T::read(json, reader) {
        Some(properties) => Some(Box::new(properties)),
        None => None,
    }
}

#[inline]
fn reader_of(type_name: &str, services: Services) -> Option<Read> {
    let mut by_prefix = None;
    for service in services {
        for &(name, read) in *service {
            if name == type_name {
                return Some(read);
            }
            if by_prefix.is_none() && serves(name, type_name) {
                by_prefix = Some(read);
            }
        }
    }
    by_prefix
}

#[derive(Clone)]
pub(super) struct Entry {
    pub type_name: String,
    /// Clones of a template share the properties. `get_mut` copies them, because only there is their concrete type
    /// known.
    properties: Arc<dyn AnyProperties>,
    pub attributes: ResourceAttributes,
    /// If the type is enabled but its properties are a `RawResource`, the reason why they do not fit its struct.
    pub misfit: Option<Error>,
    spelling: Option<Arc<Spelling>>,
}

impl Entry {
    pub fn new<T: ResourceType>(resource: Resource<T>) -> Self {
        let Resource { type_name, properties, attributes } = resource;
        Self { type_name, properties: Arc::new(properties), attributes, misfit: None, spelling: None }
    }

    pub fn get<T: ResourceType>(&self) -> Option<&T> {
        (&*self.properties as &dyn Any).downcast_ref()
    }

    pub fn get_mut<T: ResourceType>(&mut self) -> Option<&mut T> {
        if Arc::strong_count(&self.properties) > 1 {
            self.properties = Arc::new(self.get::<T>()?.clone());
        }
        (Arc::get_mut(&mut self.properties)? as &mut dyn Any).downcast_mut()
    }

    /// Reads one entry of `Resources`. Returns None if the entry is a macro's syntax and not a resource.
    #[inline]
    pub fn read(
        json: &Json,
        transforms: Transforms,
        services: Services,
        digits: &Digits,
    ) -> Result<Option<Self>, Error> {
        let (object, type_name) = match (json.as_object(), json.get("Type")) {
            (Some(object), Some(Json::String(type_name))) => (object, type_name),
            _ if transforms == Transforms::Macros => return Ok(None),
            (None, _) => return Err(wrong_kind("an object", json)),
            (Some(object), None) if is_call(object) => return Ok(None),
            (_, None) => return Err(missing("Type")),
            (_, Some(Json::Object(_))) => return Ok(None),
            (_, Some(other)) => return Err(wrong_kind("a string", other).under("Type")),
        };
        let no_properties = Json::Object(Object::new());
        let properties = object.get("Properties").unwrap_or(&no_properties);
        let mut entry = Self::new(RawResource::of_type(type_name, properties.clone()));
        let read = reader_of(type_name, services);
        let is_strict = read.is_some() && transforms == Transforms::None;
        if let Some(error) = crowded_function(object).filter(|_| read.is_some() && transforms != Transforms::Macros) {
            return Err(error);
        }
        for (key, value) in object.iter().filter(|(key, _)| !matches!(key.as_str(), "Type" | "Properties")) {
            match read_attribute(&mut entry.attributes, key, value) {
                Ok(()) => {}
                Err(error) if is_strict && !key.contains("::") => return Err(error.under(key)),
                Err(_) => _ = entry.attributes.other.insert(key.clone(), value.clone()),
            }
        }
        if let Some(read) = read {
            // A macro beside `Properties` may supply the properties, and a macro among them may supply those that are
            // missing.
            let may_change =
                transforms == Transforms::Macros || is_call(object) || properties.as_object().is_some_and(is_call);
            match read_properties(read, properties, digits) {
                Ok(Some(typed)) => entry.properties = typed.into(),
                Ok(None) => entry.misfit = Some(Error::new(ErrorKind::WrongKind, "Fn::If supplies them")),
                Err(error) if may_change && (transforms == Transforms::Macros || branches(properties).is_none()) => {
                    entry.misfit = Some(error);
                }
                Err(error) => return Err(error.under("Properties")),
            }
        }
        entry.spelling = Some(Arc::new(Spelling::new(json.clone(), entry.to_json())));
        Ok(Some(entry))
    }

    /// Writes the resource, and applies its overrides, its own tags and then `common_tags`. Whatever cannot be applied
    /// is added to `problems`.
    #[inline]
    pub fn write(&self, common_tags: &Object, problems: &mut Vec<Error>) -> Json {
        let mut json = self.to_json();
        self.attributes.mentions.note();
        for change in &self.attributes.overrides {
            if let Err(problem) = change.apply(&mut json) {
                problems.push(problem);
            }
        }
        for (tags, are_own) in [(&self.attributes.tags.to_object(), true), (common_tags, false)] {
            match if tags.is_empty() { Ok(()) } else { tags::add(&mut json, &self.type_name, tags) } {
                Err(missed) if are_own || missed == Missed::Computed => {
                    problems
                        .push(Error::new(ErrorKind::NotApplied, format!("it cannot be tagged: {}", missed.cause())));
                }
                _ => {}
            }
        }
        json
    }

    #[inline]
    fn to_json(&self) -> Json {
        let attributes = &self.attributes;
        let properties = Some(self.properties.to_json()).filter(|json| !json.as_object().is_some_and(Object::is_empty));
        let keys = [
            ("Type", Some(self.type_name.as_str().into())),
            ("Condition", attributes.condition.as_deref().map(Json::from)),
            ("DependsOn", (!attributes.depends_on.is_empty()).then(|| attributes.depends_on.as_slice().into())),
            ("DeletionPolicy", attributes.deletion_policy.as_ref().map(Value::to_json)),
            ("UpdateReplacePolicy", attributes.update_replace_policy.as_ref().map(Value::to_json)),
            ("CreationPolicy", attributes.creation_policy.clone()),
            ("UpdatePolicy", attributes.update_policy.clone()),
            ("Metadata", attributes.metadata.clone()),
            ("Properties", properties),
        ];
        let mut object = Object::new();
        for (key, value) in keys {
            if let Some(value) = value {
                object.insert(key.to_owned(), value);
            }
        }
        for (key, value) in &attributes.other {
            if !object.contains_key(key) {
                object.insert(key.clone(), value.clone());
            }
        }
        match &self.spelling {
            Some(spelling) => spelling.restore(Json::Object(object)),
            None => Json::Object(object),
        }
    }
}

/// Reads the properties into their struct. If an `Fn::If` supplies them, this only checks its branches, and returns
/// None.
#[inline]
fn read_properties(read: Read, json: &Json, digits: &Digits) -> Result<Option<Box<dyn AnyProperties>>, Error> {
    let Some(branches) = branches(json) else {
        let mut reader = Reader::with_digits(digits.clone());
        return read(json, &mut reader).map(Some).ok_or_else(|| reader.into_error());
    };
    for (index, branch) in ["1", "2"].into_iter().zip(branches) {
        if self::branches(branch).is_some() || !branch.as_object().is_some_and(is_call) {
            read_properties(read, branch, digits).map_err(|error| error.under(index).under("Fn::If"))?;
        }
    }
    Ok(None)
}

#[inline]
fn read_attribute(attributes: &mut ResourceAttributes, key: &str, json: &Json) -> Result<(), Error> {
    let id = |json: &Json| {
        let mut reader = Reader::default();
        String::read(json, &mut reader).ok_or_else(|| reader.into_error())
    };
    match (key, json) {
        ("Condition", _) => attributes.condition = Some(id(json)?),
        ("DependsOn", Json::Array(ids)) => attributes.depends_on = ids.iter().map(id).collect::<Result<_, _>>()?,
        ("DependsOn", _) => attributes.depends_on = vec![id(json)?],
        ("DeletionPolicy", _) => attributes.deletion_policy = Some(Value::from_json(json)?),
        ("UpdateReplacePolicy", _) => attributes.update_replace_policy = Some(Value::from_json(json)?),
        ("CreationPolicy", _) => attributes.creation_policy = Some(json.clone()),
        ("UpdatePolicy", _) => attributes.update_policy = Some(json.clone()),
        ("Metadata", _) => attributes.metadata = Some(json.clone()),
        ("Description" | "Version", _) => _ = attributes.other.insert(key.to_owned(), json.clone()),
        _ => return Err(Error::new(ErrorKind::UnknownProperty, "unknown resource attribute")),
    }
    Ok(())
}
