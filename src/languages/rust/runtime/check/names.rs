//! Checks that each name that an entry refers to exists, and that each handle belongs to this template.

use super::{Checker, Dependency};
use crate::runtime::document::{Transforms, declared_transforms};
use crate::runtime::facts::Facts;
use crate::runtime::read::is_function_key;
use crate::runtime::template::{CONDITIONS, MAPPINGS, OUTPUTS, PARAMETERS, RESOURCES};
use crate::runtime::{ErrorKind, Json, Template, pseudo};

/// The names that a template defines, and what is known about the names that transforms may add.
pub(super) struct Scope<'t> {
    document: &'t Json,
    pub transforms: Vec<&'t str>,
    /// Whether a transform may add or rewrite anything.
    pub has_macros: bool,
    /// The sections to which a loop or a macro adds entries.
    open_sections: Vec<&'t str>,
    /// The resources that a module or a transform replaces by several. The new ids start with the replaced id.
    expanding: Vec<&'t str>,
    /// The services whose transforms are declared, such as `Serverless`. They also add resources whose ids start with
    /// the service's name.
    services: Vec<&'t str>,
}

impl<'t> Scope<'t> {
    #[inline]
    pub fn new(template: &'t Template, document: &'t Json) -> Self {
        let (transforms, mut services) = (declared_transforms(&template.sections), Vec::new());
        for name in &transforms {
            // `AWS::Serverless-2016-10-31` expands the types of `AWS::Serverless`.
            services.extend(name.strip_prefix("AWS::").and_then(|name| Some(name.split_once('-')?.0)));
        }
        let mut expanding = Vec::new();
        for (id, entry) in &template.resources {
            let service = entry.type_name.split("::").nth(1).unwrap_or_default();
            if entry.type_name.ends_with("::MODULE") || services.contains(&service) {
                expanding.push(id.as_str());
            }
        }
        let mut open_sections = Vec::new();
        for section in [PARAMETERS, MAPPINGS, CONDITIONS, RESOURCES] {
            if document[section].as_object().is_some_and(|entries| entries.keys().any(|id| is_function_key(id))) {
                open_sections.push(section);
            }
        }
        let has_macros = Transforms::of(&template.sections) == Transforms::Macros
            || transforms.contains(&"AWS::Include")
            || document.get("Fn::Transform").is_some();
        Self { document, transforms, has_macros, open_sections, expanding, services }
    }

    #[inline]
    pub fn get(&self, section: &str, id: &str) -> Option<&'t Json> {
        self.document[section].get(id)
    }

    #[inline]
    pub fn expands(&self, id: &str) -> bool {
        self.expanding.contains(&id)
    }

    #[inline]
    fn may_gain(&self, section: &str, id: &str) -> bool {
        let starts_like = |starts: &[&str]| starts.iter().any(|start| id.starts_with(start));
        self.has_macros
            || self.open_sections.contains(&section)
            || (section == RESOURCES && (starts_like(&self.expanding) || starts_like(&self.services)))
    }
}

impl<'t> Checker<'t> {
    /// Finds an entry and records the dependency on it, or reports that it is missing. `what` is a noun such as "a
    /// mapping".
    #[inline]
    fn look_up(&mut self, section: &str, id: &'t str, what: &str) -> Option<&'t Json> {
        // `Ref` reaches both parameters and resources, so a foreign parameter could be mistaken for a resource here.
        let space = |section: &str| if section == PARAMETERS { RESOURCES } else { section }.to_owned();
        if self.foreign.iter().any(|mention| mention.id == id && space(mention.section) == space(section)) {
            self.report(ErrorKind::ForeignHandle, format!("the handle of {id:?} is from another template"));
            return None;
        }
        let found = self.scope.get(section, id);
        if found.is_none() && !self.scope.may_gain(section, id) {
            let mut known = self.scope.document[section].as_object().into_iter().flat_map(|entries| entries.keys());
            let hint =
                known.find(|known| known.eq_ignore_ascii_case(id)).map(|meant| format!("; did you mean {meant:?}?"));
            self.report(ErrorKind::UnknownName, format!("{id:?} is not {what}{}", hint.unwrap_or_default()));
        }
        if found.is_some() && section == self.section {
            self.dependencies.push(Dependency { from: self.id, to: id, is_conditional: self.open_choices > 0 });
        }
        found
    }

    #[inline]
    fn resource(&mut self, id: &'t str, what: &str) -> Option<&'t Json> {
        let found = self.look_up(RESOURCES, id, what)?;
        if !matches!(self.section, RESOURCES | OUTPUTS) {
            let message = format!("{} are worked out before the resource {id:?} exists", self.section);
            self.report(ErrorKind::UnknownName, message);
        }
        Some(found)
    }

    #[inline]
    pub(super) fn reference(&mut self, name: &'t str) {
        if self.scope.get(PARAMETERS, name).is_some() {
            self.look_up(PARAMETERS, name, "a parameter");
        } else if !pseudo::NAMES.contains(&name) && !self.scope.may_gain(PARAMETERS, name) {
            self.resource(name, "a parameter or a resource");
        }
    }

    #[inline]
    pub(super) fn attribute(&mut self, id: &'t str, name: Option<&str>) {
        let type_name = self.resource(id, "a resource").and_then(|resource| resource["Type"].as_str());
        let (Some(type_name), Some(name)) = (type_name, name) else { return };
        let is_unknown = Facts::of(type_name).is_some_and(|facts| facts.attribute(name).is_none());
        if is_unknown && !self.scope.has_macros && !self.scope.expands(id) {
            self.report(ErrorKind::UnknownName, format!("{name:?} is not an attribute of {type_name:?}"));
        }
    }

    /// Checks each `${Name}` in the text of an `Fn::Sub`, except the variables that the call defines in `own`.
    #[inline]
    pub(super) fn variables(&mut self, text: &'t str, own: &Json) {
        for rest in text.split("${").skip(1) {
            let Some((name, _)) = rest.split_once('}') else { continue };
            let name = name.trim();
            if name.starts_with('!') || own.get(name).is_some() || own.get("Fn::Transform").is_some() {
                continue;
            }
            match name.split_once('.') {
                Some((id, attribute)) => self.attribute(id, Some(attribute)),
                None => self.reference(name),
            }
        }
    }

    #[inline]
    pub(super) fn condition(&mut self, name: &'t str) {
        self.look_up(CONDITIONS, name, "a condition");
    }

    #[inline]
    pub(super) fn depends_on(&mut self, id: &'t Json) {
        if let Json::String(id) = id {
            self.resource(id, "a resource");
        }
    }

    /// Checks a mapping's name, and its keys up to the first that a function supplies.
    #[inline]
    pub(super) fn mapping(&mut self, name: &'t Json, keys: &[&Json]) {
        let Json::String(name) = name else { return };
        let Some(mut table) = self.look_up(MAPPINGS, name, "a mapping") else { return };
        for key in keys {
            let Json::String(key) = key else { return };
            match table.get(key) {
                Some(inner) => table = inner,
                None if self.scope.has_macros || table.get("Fn::Transform").is_some() => return,
                None => return self.report(ErrorKind::UnknownName, format!("{key:?} is not a key of {name:?}")),
            }
        }
    }
}
