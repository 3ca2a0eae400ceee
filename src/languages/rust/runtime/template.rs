//! The `Template` type, and its methods for adding and editing entries.

use std::fmt;
use std::panic::Location;

use indexmap::IndexMap;

use super::document::Transforms;
use super::entry::Entry;
use super::numerals::Numerals;
use super::origin::{Mentions, Serial, Trace};
use super::read::{is_function_key, wrong_kind};
use super::{
    Condition, Error, ErrorKind, Expr, Handle, IntoResource, IntoText, Json, Map, Mapping, MappingHandle, Object,
    Output, Parameter, Predicate, RawResource, ResourceAttributes, ResourceType, Rule,
};

/// The order in which sections are added.
const SECTIONS: [&str; 10] = [
    "AWSTemplateFormatVersion",
    "Description",
    "Transform",
    "Metadata",
    PARAMETERS,
    RULES,
    MAPPINGS,
    CONDITIONS,
    RESOURCES,
    OUTPUTS,
];
pub(super) const PARAMETERS: &str = "Parameters";
pub(super) const RULES: &str = "Rules";
pub(super) const MAPPINGS: &str = "Mappings";
pub(super) const CONDITIONS: &str = "Conditions";
pub(super) const RESOURCES: &str = "Resources";
pub(super) const OUTPUTS: &str = "Outputs";

/// A CloudFormation template. It is `Serialize` and `Deserialize`, but do not read YAML that way: other crates turn
/// `!Ref X` into the text `X`. The feature `yaml` has `from_yaml`.
///
/// ```
/// use cfn_resources::prelude::*;
///
/// let mut stack = Template::new();
/// let name = stack.parameter("Name", Parameter::string().default("logs"))?;
/// let shelf = stack.add("Shelf", RawResource::of_type("My::Own::Shelf", json!({ "Name": name })).retain())?;
/// stack.output("ShelfName", &shelf)?;
///
/// let again = Template::from_json(&stack.to_json_pretty())?;
/// assert_eq!(again, stack);
/// # Ok::<(), cfn_resources::Error>(())
/// ```
#[derive(Clone)]
pub struct Template {
    /// The template as JSON. Each resource that is in `resources` is only a `null` here, which keeps its position.
    pub(super) sections: Object,
    pub(super) resources: IndexMap<String, Entry>,
    pub(super) numerals: Numerals,
    /// The tags that `tag_all` was given.
    pub(super) tags: Map<String>,
    pub(super) serial: Serial,
    added: Vec<Added>,
}

/// Where and with which handles Rust code added an entry. `Template::check` uses this.
#[derive(Clone)]
pub(super) struct Added {
    section: String,
    id: String,
    pub location: &'static Location<'static>,
    /// The handles that `json!` wrote since the previous entry was added. They probably belong to this entry.
    pub loose: Mentions,
}

impl Template {
    #[inline]
    pub(super) fn of_sections(sections: Object, numerals: Numerals) -> Self {
        let (resources, tags, added) = Default::default();
        Self { sections, resources, numerals, tags, serial: Serial::next(), added }
    }

    /// A template with nothing in it.
    #[inline]
    pub fn new() -> Self {
        let mut template = Self::of_sections(Object::new(), Numerals::default());
        template.ensure(SECTIONS[0], "2010-09-09".into());
        template.ensure(RESOURCES, Object::new().into());
        template
    }

    /// Sets `Description`.
    #[inline]
    pub fn description(&mut self, text: &str) -> &mut Self {
        *self.ensure("Description", Json::Null) = text.into();
        self
    }

    /// Adds a macro to `Transform`, unless it is there.
    #[inline]
    pub fn transform(&mut self, name: &str) -> &mut Self {
        match self.ensure("Transform", name.into()) {
            Json::Array(names) if names.iter().any(|known| known == name) => {}
            Json::Array(names) => names.push(name.into()),
            only if only == name => {}
            only => *only = [only.take(), name.into()].into(),
        }
        self
    }

    /// Sets one key of `Metadata`.
    #[inline]
    pub fn metadata(&mut self, key: &str, value: Json) -> &mut Self {
        match self.ensure("Metadata", Json::Null) {
            Json::Object(metadata) => _ = metadata.insert(key.to_owned(), value),
            other => *other = super::expr::call(key, value),
        }
        self
    }

    /// Adds a parameter and returns its `Ref`.
    ///
    /// # Errors
    /// If the id is invalid, or a parameter or resource has it.
    #[track_caller]
    pub fn parameter<T>(&mut self, id: impl IntoText, parameter: Parameter<T>) -> Result<Expr<T>, Error> {
        let id = &id.into_text();
        self.insert(PARAMETERS, id, parameter.keys.into())?;
        let trace = Trace::start();
        Mentions::of(self.serial, PARAMETERS, id).note();
        Ok(trace.call("Ref", id.as_str()))
    }

    /// Adds a mapping.
    ///
    /// # Errors
    /// If the id is invalid or taken.
    #[track_caller]
    pub fn mapping<T>(&mut self, id: impl IntoText, mapping: Mapping<T>) -> Result<MappingHandle<T>, Error> {
        let id = &id.into_text();
        self.insert(MAPPINGS, id, mapping.table)?;
        Ok(MappingHandle::new(id, Mentions::of(self.serial, MAPPINGS, id)))
    }

    /// Adds a condition.
    ///
    /// # Errors
    /// If the id is invalid or taken.
    #[track_caller]
    pub fn condition(&mut self, id: impl IntoText, predicate: impl Into<Predicate>) -> Result<Condition, Error> {
        let id = &id.into_text();
        self.insert(CONDITIONS, id, predicate.into().0.to_json())?;
        Ok(Condition(id.clone(), Mentions::of(self.serial, CONDITIONS, id)))
    }

    /// Adds a rule.
    ///
    /// # Errors
    /// If the id is invalid or taken.
    #[track_caller]
    pub fn rule(&mut self, id: impl IntoText, rule: Rule) -> Result<(), Error> {
        let id = &id.into_text();
        self.insert(RULES, id, rule.into_json())
    }

    /// Adds an output: an [`Output`], or just its value.
    ///
    /// # Errors
    /// If the id is invalid or taken.
    #[track_caller]
    pub fn output(&mut self, id: impl IntoText, output: impl Into<Output>) -> Result<(), Error> {
        let id = &id.into_text();
        self.insert(OUTPUTS, id, output.into().0)
    }

    /// Adds a resource.
    ///
    /// # Errors
    /// If the id is invalid, or a parameter or resource has it.
    #[track_caller]
    pub fn add<R: IntoResource>(&mut self, id: impl IntoText, resource: R) -> Result<Handle<R::Properties>, Error> {
        let id = &id.into_text();
        self.insert(RESOURCES, id, Json::Null)?;
        self.resources.insert(id.to_owned(), Entry::new(resource.into_resource()));
        Ok(Handle::new(id, self.serial))
    }

    /// The properties of a resource, by its handle or logical id. For a resource without a struct, ask for
    /// [`RawResource`].
    ///
    /// # Errors
    /// If there is no such resource, or it is not a `T`.
    pub fn get<T: ResourceType>(&self, id: impl AsRef<str>) -> Result<&T, Error> {
        let entry = self.resources.get(id_of(&id)).ok_or_else(|| not_found(id_of(&id)))?;
        entry.get().ok_or_else(|| wrong_type(id_of(&id), entry, T::TYPE_NAME))
    }

    /// Like [`get`](Self::get), for editing.
    ///
    /// # Errors
    /// If there is no such resource, or it is not a `T`.
    pub fn get_mut<T: ResourceType>(&mut self, id: impl AsRef<str>) -> Result<&mut T, Error> {
        self.get::<T>(id_of(&id))?;
        self.resources.get_mut(id_of(&id)).and_then(Entry::get_mut).ok_or_else(|| not_found(id_of(&id)))
    }

    /// The handle of a resource that the template already has.
    ///
    /// # Errors
    /// If there is no such resource, or it is not a `T`.
    pub fn handle<T: ResourceType>(&self, id: impl IntoText) -> Result<Handle<T>, Error> {
        let id = &id.into_text();
        self.get::<T>(id).map(|_| Handle::new(id, self.serial))
    }

    /// `DependsOn`, the policies and the like of a resource.
    ///
    /// # Errors
    /// If there is no such resource.
    pub fn attributes(&self, id: impl AsRef<str>) -> Result<&ResourceAttributes, Error> {
        self.resources.get(id_of(&id)).map(|entry| &entry.attributes).ok_or_else(|| not_found(id_of(&id)))
    }

    /// Like [`attributes`](Self::attributes), for editing.
    ///
    /// # Errors
    /// If there is no such resource.
    pub fn attributes_mut(&mut self, id: impl AsRef<str>) -> Result<&mut ResourceAttributes, Error> {
        self.resources.get_mut(id_of(&id)).map(|entry| &mut entry.attributes).ok_or_else(|| not_found(id_of(&id)))
    }

    /// Takes a resource out. Whatever refers to it is left as it is.
    ///
    /// # Errors
    /// If there is no such resource.
    pub fn remove(&mut self, id: impl AsRef<str>) -> Result<(), Error> {
        self.resources.shift_remove(id_of(&id)).ok_or_else(|| not_found(id_of(&id)))?;
        if let Some(Json::Object(places)) = self.sections.get_mut(RESOURCES) {
            places.shift_remove(id_of(&id));
        }
        Ok(())
    }

    /// The logical id and the type name of each resource.
    pub fn resources(&self) -> impl Iterator<Item = (&str, &str)> {
        self.resources.iter().map(|(id, entry)| (id.as_str(), entry.type_name.as_str()))
    }

    /// Each resource that is a `T`, with its logical id.
    pub fn all<T: ResourceType>(&self) -> impl Iterator<Item = (&str, &T)> {
        self.resources.iter().filter_map(|(id, entry)| Some((id.as_str(), entry.get()?)))
    }

    /// Like [`all`](Self::all), for editing.
    pub fn all_mut<T: ResourceType>(&mut self) -> impl Iterator<Item = (&str, &mut T)> {
        self.resources.iter_mut().filter_map(|(id, entry)| Some((id.as_str(), entry.get_mut()?)))
    }

    /// Any top-level key but `Resources`, as JSON.
    #[inline]
    pub fn section(&self, name: &str) -> Option<&Json> {
        self.sections.get(name).filter(|_| name != RESOURCES)
    }

    /// Like [`section`](Self::section), for editing.
    #[inline]
    pub fn section_mut(&mut self, name: &str) -> Option<&mut Json> {
        self.sections.get_mut(name).filter(|_| name != RESOURCES)
    }

    /// Sets any top-level key but `Resources`, written as given and unchecked, such as `Globals`. `None` takes it out.
    pub fn set_section(&mut self, name: &str, value: impl Into<Option<Json>>) -> &mut Self {
        match value.into() {
            _ if name == RESOURCES => {}
            Some(value) => *self.ensure(name, Json::Null) = value,
            None => _ = self.sections.shift_remove(name),
        }
        self
    }

    /// Adds an entry to any section, written as given: an `Fn::ForEach::Name`, a macro's syntax, or whatever the typed
    /// methods cannot say.
    ///
    /// # Errors
    /// If the key is taken.
    #[track_caller]
    pub fn raw_entry(&mut self, section: &str, key: impl IntoText, value: Json) -> Result<(), Error> {
        self.insert_raw(section, &key.into_text(), value)
    }

    #[track_caller]
    #[inline]
    fn insert_raw(&mut self, section: &str, key: &str, value: Json) -> Result<(), Error> {
        let is_resource = section == RESOURCES && !is_function_key(key);
        let entry = if is_resource { Entry::read(&value, Transforms::Macros, &[], &Default::default())? } else { None };
        self.insert_unchecked(section, key, if entry.is_some() { Json::Null } else { value })?;
        if let Some(entry) = entry {
            self.resources.insert(key.to_owned(), entry);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn added(&self, section: &str, id: &str) -> Option<&Added> {
        self.added.iter().rev().find(|added| added.id == id && added.section == section)
    }

    /// Returns a section. A missing section is first added in its usual position, with the value `initial`.
    #[inline]
    fn ensure(&mut self, name: &str, initial: Json) -> &mut Json {
        if !self.sections.contains_key(name) {
            let is_later = |key: &String| SECTIONS.iter().skip_while(|known| **known != name).any(|known| known == key);
            let place = self.sections.keys().position(is_later).unwrap_or(self.sections.len());
            let mut present = std::mem::take(&mut self.sections).into_iter();
            for (key, section) in present.by_ref().take(place) {
                self.sections.insert(key, section);
            }
            self.sections.insert(name.to_owned(), initial);
            for (key, section) in present {
                self.sections.insert(key, section);
            }
        }
        &mut self.sections[name]
    }

    #[track_caller]
    #[inline]
    fn insert(&mut self, section: &str, id: &str, value: Json) -> Result<(), Error> {
        check_id(section, id)?;
        self.insert_unchecked(section, id, value)
    }

    #[track_caller]
    #[inline]
    fn insert_unchecked(&mut self, section: &str, id: &str, value: Json) -> Result<(), Error> {
        let loose = Mentions::take_loose();
        self.check_free(section, section, id)?;
        match section {
            PARAMETERS => self.check_free(section, RESOURCES, id)?,
            RESOURCES => self.check_free(section, PARAMETERS, id)?,
            _ => {}
        }
        match self.ensure(section, Object::new().into()) {
            Json::Object(entries) => _ = entries.insert(id.to_owned(), value),
            other => return Err(wrong_kind("an object", other).under(section)),
        }
        self.added.push(Added { section: section.to_owned(), id: id.to_owned(), location: Location::caller(), loose });
        Ok(())
    }

    /// Fails if the section `holder` already has the id, which is about to be added to `section`.
    #[inline]
    pub(super) fn check_free(&self, section: &str, holder: &str, id: &str) -> Result<(), Error> {
        if self.sections.get(holder).and_then(|entries| entries.get(id)).is_none() {
            return Ok(());
        }
        Err(Error::new(ErrorKind::DuplicateId, format!("{holder} already has this logical id"))
            .under(id)
            .under(section))
    }
}

#[inline]
pub(super) fn check_id(section: &str, id: &str) -> Result<(), Error> {
    if (1..=255).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Ok(());
    }
    Err(Error::new(ErrorKind::InvalidId, "a logical id is 1 to 255 letters and digits").under(id).under(section))
}

/// The logical id of a handle. The trace is dropped, so that a lookup is not recorded as a use of the handle.
fn id_of(resource: &impl AsRef<str>) -> &str {
    let _quiet = Trace::start();
    resource.as_ref()
}

#[inline]
fn not_found(id: &str) -> Error {
    Error::new(ErrorKind::NotFound, "there is no such resource").under(id).under(RESOURCES)
}

#[inline]
fn wrong_type(id: &str, entry: &Entry, wanted: &str) -> Error {
    let found = &entry.type_name;
    let message = match &entry.misfit {
        Some(misfit) => format!("the properties of this {found:?} are a `RawResource`, because: {misfit}"),
        None if wanted == RawResource::TYPE_NAME => format!("this {found:?} is in its struct, and no `RawResource`"),
        None if wanted == found => "it was added as a `RawResource`".to_owned(),
        None => format!("its type is {found:?}, not {wanted:?}"),
    };
    Error::new(ErrorKind::WrongType, message).under(id).under(RESOURCES)
}

impl Default for Template {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Template {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.to_value() == other.to_value()
    }
}

impl fmt::Debug for Template {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_value(), f)
    }
}
