//! Reads a whole template from JSON, and writes it as JSON.

use std::cell::Cell;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::entry::{Entry, Services};
use super::numerals::{Digits, Numerals};
use super::origin::Trace;
use super::read::{is_call, is_function_key};
use super::record::missing;
use super::template::{RESOURCES, check_id};
use super::{Error, ErrorKind, Json, Object, Template, parse};

impl Template {
    /// Reads a template, putting each resource of an enabled type into its struct.
    ///
    /// Unlike `Deserialize`, this sees how numbers are written, so [`to_json`](Self::to_json) keeps `1.10` as it is.
    ///
    /// # Errors
    /// If the text is no template in JSON, a key stands twice, a logical id is invalid, an integer would be rounded,
    /// or such a resource has an unknown property, lacks a required one or has a wrong kind of value.
    #[inline]
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        if !text.trim_start().starts_with('{') {
            let message =
                "a template in JSON starts with `{`; use `from_yaml` (feature `yaml`), or convert YAML to JSON";
            return Err(Error::new(ErrorKind::Syntax, message));
        }
        let (mut deserializer, duplicate) = (serde_json::Deserializer::from_str(text), Cell::new(None));
        let sections =
            parse::sections(&mut deserializer, &duplicate).and_then(|read| deserializer.end().map(|()| read));
        let malformed = |error: serde_json::Error| Error::new(ErrorKind::Syntax, error.to_string());
        let sections = sections.map_err(|error| duplicate.take().unwrap_or_else(|| malformed(error)))?;
        let numerals = Numerals::read(text, &sections)?;
        Self::read(sections, numerals, crate::SERVICES)
    }

    /// The template as JSON, on one line.
    #[inline]
    pub fn to_json(&self) -> String {
        let json = self.to_value();
        self.numerals.restore(json.to_string(), &json)
    }

    /// The template as indented JSON.
    #[inline]
    pub fn to_json_pretty(&self) -> String {
        let json = self.to_value();
        self.numerals.restore(format!("{json:#}"), &json)
    }

    #[inline]
    pub(super) fn to_value(&self) -> Json {
        let _quiet = Trace::start();
        let (mut document, tags) = (Json::Object(self.sections.clone()), self.tags.to_object());
        for (id, entry) in &self.resources {
            document[RESOURCES][id] = entry.write(&tags, &mut Vec::new());
        }
        document
    }

    #[inline]
    pub(super) fn read(
        sections: Object,
        (numerals, digits): (Numerals, Digits),
        services: Services,
    ) -> Result<Self, Error> {
        let transforms = Transforms::of(&sections);
        let mut template = Self::of_sections(sections, numerals);
        if transforms != Transforms::Macros {
            template.check_ids(transforms)?;
        }
        let places = template.sections.get_mut(RESOURCES).and_then(Json::as_object_mut).into_iter().flatten();
        for (id, json) in places.filter(|(id, _)| !is_function_key(id)) {
            if let Some(entry) =
                Entry::read(json, transforms, services, &digits).map_err(|error| error.under(id).under(RESOURCES))?
            {
                template.resources.insert(id.clone(), entry);
                *json = Json::Null;
            }
        }
        Ok(template)
    }

    #[inline]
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

/// What a template's transforms may do to its resources before CloudFormation sees them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Transforms {
    None,
    /// Only AWS's transforms are declared. They may read extra resource attributes, but leave the properties of
    /// registry types alone.
    Amazon,
    /// Someone else's macro is declared, which can turn anything into a valid resource.
    Macros,
}

impl Transforms {
    #[inline]
    pub fn of(sections: &Object) -> Self {
        match declared_transforms(sections).as_slice() {
            [] => Self::None,
            names if names.iter().all(|name| name.starts_with("AWS::")) => Self::Amazon,
            _ => Self::Macros,
        }
    }
}

/// The names in the `Transform` section. An entry without a name gives the empty string.
#[inline]
pub(super) fn declared_transforms(sections: &Object) -> Vec<&str> {
    let declared = match sections.get("Transform") {
        None => &[],
        Some(Json::Array(several)) => several.as_slice(),
        Some(one) => std::slice::from_ref(one),
    };
    let mut names = Vec::new();
    for transform in declared {
        names.push(transform.get("Name").unwrap_or(transform).as_str().unwrap_or_default());
    }
    names
}

impl<'de> Deserialize<'de> for Template {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let sections = parse::sections(deserializer, &Cell::new(None))?;
        Self::read(sections, Default::default(), crate::SERVICES).map_err(de::Error::custom)
    }
}

impl Serialize for Template {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_value().serialize(serializer)
    }
}
