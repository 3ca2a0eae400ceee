//! A whole template to and from JSON.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::entry::{Entry, Transforms};
use super::read::{is_call, is_function_key};
use super::record::missing;
use super::template::{RESOURCES, check_id};
use super::{Error, ErrorKind, Json, Object, Template};

impl Template {
    /// Reads a template, putting each resource of an enabled type into its struct.
    ///
    /// # Errors
    /// If the text is no template, a logical id is invalid or stands twice, or such a resource has an unknown
    /// property, lacks a required one or has a wrong kind of value.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let sections = deserializer.deserialize_map(Keys::Sections).and_then(|it| deserializer.end().map(|()| it));
        Self::read(sections.map_err(|error| Error::new(ErrorKind::Syntax, error.to_string()))?)
    }

    /// The template on one line.
    pub fn to_json(&self) -> String {
        self.to_value().to_string()
    }

    /// The template, indented.
    pub fn to_json_pretty(&self) -> String {
        format!("{:#}", self.to_value())
    }

    pub(super) fn to_value(&self) -> Json {
        let mut document = Json::Object(self.sections.clone());
        for (id, entry) in &self.resources {
            document[RESOURCES][id] = entry.to_json();
        }
        document
    }

    fn read(sections: Object) -> Result<Self, Error> {
        let transforms = transforms(&sections);
        let mut template = Self { sections, resources: IndexMap::new() };
        if transforms != Transforms::Macros {
            template.check_ids(transforms)?;
        }
        let places = template.sections.get_mut(RESOURCES).and_then(Json::as_object_mut).into_iter().flatten();
        for (id, json) in places.filter(|(id, _)| !is_function_key(id)) {
            if let Some(entry) = Entry::read(json, transforms).map_err(|error| error.under(id).under(RESOURCES))? {
                template.resources.insert(id.clone(), entry);
                *json = Json::Null;
            }
        }
        Ok(template)
    }

    fn check_ids(&self, transforms: Transforms) -> Result<(), Error> {
        if transforms == Transforms::None && !self.sections.contains_key(RESOURCES) && !is_call(&self.sections) {
            return Err(missing(RESOURCES));
        }
        for section in ["Parameters", RESOURCES, "Outputs"] {
            let ids = self.sections.get(section).and_then(Json::as_object).into_iter().flat_map(Object::keys);
            for id in ids.filter(|id| !is_function_key(id)) {
                check_id(section, id)?;
                if section == RESOURCES {
                    self.check_free(section, "Parameters", id)?;
                }
            }
        }
        Ok(())
    }
}

fn transforms(sections: &Object) -> Transforms {
    let declared = match sections.get("Transform") {
        None => &[],
        Some(Json::Array(several)) => several.as_slice(),
        Some(one) => std::slice::from_ref(one),
    };
    let is_amazon = |it: &Json| it.get("Name").unwrap_or(it).as_str().is_some_and(|name| name.starts_with("AWS::"));
    match declared {
        [] => Transforms::None,
        _ if declared.iter().all(is_amazon) => Transforms::Amazon,
        _ => Transforms::Macros,
    }
}

/// Reads an object and refuses a key that stands twice, of which `serde_json` would silently keep the last.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    Sections,
    LogicalIds,
}

impl<'de> de::DeserializeSeed<'de> for Keys {
    type Value = Object;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Object, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Keys {
    type Value = Object;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Sections { "a template" } else { "an object of logical ids" })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object, A::Error> {
        let mut object = Object::new();
        while let Some(key) = map.next_key::<String>()? {
            if object.contains_key(&key) {
                let noun = if self == Self::Sections { "section" } else { "logical id" };
                return Err(de::Error::custom(format!("duplicate {noun} {key:?}")));
            }
            let value = match (self, key.as_str()) {
                (Self::Sections, "Parameters" | "Rules" | "Mappings" | "Conditions" | RESOURCES | "Outputs") => {
                    Json::Object(map.next_value_seed(Self::LogicalIds)?)
                }
                _ => map.next_value()?,
            };
            object.insert(key, value);
        }
        Ok(object)
    }
}

impl<'de> Deserialize<'de> for Template {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer.deserialize_map(Keys::Sections)?).map_err(de::Error::custom)
    }
}

impl Serialize for Template {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_value().serialize(serializer)
    }
}
