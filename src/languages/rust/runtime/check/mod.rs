//! [`Template::check`] finds the mistakes that involve several entries of a template, which no Rust type can prevent.

mod circles;
mod identifiers;
mod names;

use std::panic::Location;

use self::circles::Dependency;
use self::names::Scope;
use super::interpolation::{DEBUG_EXPR, DEBUG_HANDLE};
use super::origin::{Mention, Mentions, Trace};
use super::read::{branches, is_function_key, only_entry};
use super::template::{CONDITIONS, MAPPINGS, OUTPUTS, PARAMETERS, RESOURCES, RULES};
use super::{Error, ErrorKind, Json, RawResource, Template};

const LANGUAGE_EXTENSIONS: &str = "AWS::LanguageExtensions";

impl Template {
    /// Looks for what the compiler cannot see:
    ///
    /// - a `Ref`, `Fn::GetAtt`, `Fn::Sub`, `Fn::FindInMap`, condition or `DependsOn` that names nothing
    /// - a handle from another template, even if this one has its id
    /// - resources or conditions that depend on each other in a circle
    /// - an identifier of the wrong kind, such as a subnet for a VPC, where the schemas state both kinds
    /// - an expression where only a literal may stand, or a function whose transform is not declared
    /// - the `{:?}` of an expression inside a string
    /// - an override or a tag that could not be applied
    ///
    /// Bounds, patterns and rules between properties are left to `cfnforge validate`.
    ///
    /// # Errors
    /// One error, whose [`problems`](Error::problems) are all that were found. Each has the Rust line that added its
    /// entry.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        let document = self.to_value();
        let mut checker = Checker {
            template: self,
            scope: Scope::new(self, &document),
            section: "",
            id: "",
            path: Vec::new(),
            foreign: Vec::new(),
            open_choices: 0,
            dependencies: Vec::new(),
            problems: Vec::new(),
        };
        for section in [PARAMETERS, RULES, MAPPINGS, CONDITIONS, RESOURCES, OUTPUTS] {
            let Some(entries) = document[section].as_object() else { continue };
            for (id, json) in entries {
                // A loop or a macro, such as `Fn::ForEach`, is skipped, because its result is unknown.
                if !is_function_key(id) {
                    checker.entry(section, id, json);
                }
            }
            checker.circles();
        }
        Error::of_problems(checker.problems)
    }
}

struct Checker<'t> {
    template: &'t Template,
    scope: Scope<'t>,
    /// The section and the id of the entry that is being checked, and the path to the current value inside it.
    section: &'static str,
    id: &'t str,
    path: Vec<String>,
    /// The handles in the current entry that belong to another template.
    foreign: Vec<Mention>,
    /// How many `Fn::If` calls enclose the current value.
    open_choices: usize,
    /// The dependencies found so far among the entries of the current section.
    dependencies: Vec<Dependency<'t>>,
    problems: Vec<Error>,
}

impl<'t> Checker<'t> {
    #[inline]
    fn entry(&mut self, section: &'static str, id: &'t str, json: &'t Json) {
        (self.section, self.id) = (section, id);
        let (trace, mut unapplied) = (Trace::start(), Vec::new());
        let resource = self.template.resources.get(id).filter(|_| section == RESOURCES);
        if let Some(resource) = resource {
            resource.write(&self.template.tags.to_object(), &mut unapplied);
        }
        self.find_foreign(&trace.finish());
        for problem in unapplied {
            self.add(problem);
        }
        let Json::Object(keys) = json else { return };
        if section == CONDITIONS {
            return self.value(json);
        }
        for (key, value) in keys {
            self.path.push(key.clone());
            match (section, key.as_str(), value) {
                (PARAMETERS | MAPPINGS, ..) => self.literal(value),
                (_, "Condition", Json::String(name)) => self.condition(name),
                (RESOURCES, "DependsOn", Json::Array(ids)) => ids.iter().for_each(|id| self.depends_on(id)),
                (RESOURCES, "DependsOn", id) => self.depends_on(id),
                // A type may have a property that is called `Ref`.
                (RESOURCES, "Properties", _) if resource.is_some_and(|entry| entry.get::<RawResource>().is_none()) => {
                    self.inside(value, Self::value);
                }
                _ => self.value(value),
            }
            self.path.pop();
        }
        if let Some(resource) = resource {
            self.identifiers(&resource.type_name, &json["Properties"]);
        }
    }

    /// Collects the current entry's handles that belong to another template. A handle that `json!` wrote is only
    /// probably part of this entry, so it is not reported if this template's handle with the same id was used too.
    #[inline]
    fn find_foreign(&mut self, Mentions(certain): &Mentions) {
        let serial = self.template.serial;
        let likely = self.template.added(self.section, self.id).map_or(&[][..], |added| &added.loose.0);
        self.foreign.clear();
        for (mentions, is_certain) in [(certain.as_slice(), true), (likely, false)] {
            for mention in mentions {
                let own = Mention { template: serial, ..mention.clone() };
                if mention.template != serial && (is_certain || !(certain.contains(&own) || likely.contains(&own))) {
                    self.foreign.push(mention.clone());
                }
            }
        }
    }

    #[inline]
    fn inside(&mut self, json: &'t Json, visit: fn(&mut Self, &'t Json)) {
        match json {
            Json::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.under(&index.to_string(), item, visit);
                }
            }
            Json::Object(entries) => {
                for (key, value) in entries {
                    if !key.starts_with("Fn::ForEach::") {
                        self.under(key, value, visit);
                    }
                }
            }
            Json::String(text) if text.contains(DEBUG_EXPR) || text.contains(DEBUG_HANDLE) => {
                let message = "this text holds the `{:?}` of an expression; write `sub!` in place of `format!`";
                self.report(ErrorKind::FormattedExpression, message.to_owned());
            }
            _ => {}
        }
    }

    #[inline]
    fn under(&mut self, key: &str, json: &'t Json, visit: fn(&mut Self, &'t Json)) {
        self.path.push(key.to_owned());
        visit(self, json);
        self.path.pop();
    }

    #[inline]
    fn literal(&mut self, json: &'t Json) {
        match only_entry(json) {
            Some(("Fn::Transform", _)) if self.section == MAPPINGS => {}
            // A mapping may have a key that is called `Ref`.
            Some(("Ref", _)) if self.section == MAPPINGS && self.path.len() == 1 => self.inside(json, Self::literal),
            Some((function, _)) if (function == "Ref" || is_function_key(function)) && !self.scope.has_macros => {
                let message = format!("{} takes only literals, and this is {function:?}", self.section);
                self.report(ErrorKind::NotLiteral, message);
            }
            _ => self.inside(json, Self::literal),
        }
    }

    #[inline]
    fn value(&mut self, json: &'t Json) {
        let Some((function, argument)) = only_entry(json) else { return self.inside(json, Self::value) };
        match (function, argument.as_array().map_or(std::slice::from_ref(argument), Vec::as_slice)) {
            ("Ref", [Json::String(name)]) | ("Fn::ValueOf", [Json::String(name), _]) => self.reference(name),
            ("Fn::GetAtt", [Json::String(dotted)]) => match dotted.split_once('.') {
                Some((id, attribute)) => self.attribute(id, Some(attribute)),
                None => self.report(ErrorKind::UnknownName, format!("{dotted:?} names no attribute")),
            },
            ("Fn::GetAtt", [Json::String(id), attribute, ..]) => self.attribute(id, attribute.as_str()),
            ("Fn::Sub", [Json::String(text), own @ ..]) => self.variables(text, own.first().unwrap_or(&Json::Null)),
            ("Fn::If", [Json::String(name), _, _]) => self.condition(name),
            ("Condition", [Json::String(name)]) if self.section == CONDITIONS => self.condition(name),
            ("Fn::FindInMap", [name, top_key, second_key]) => self.mapping(name, &[top_key, second_key]),
            ("Fn::FindInMap", [name, _, _, _]) => {
                self.mapping(name, &[]);
                self.needs_extensions("a default for Fn::FindInMap");
            }
            ("Fn::Length" | "Fn::ToJsonString", _) => self.needs_extensions(function),
            _ => {}
        }
        let is_choice = usize::from(branches(json).is_some());
        self.open_choices += is_choice;
        self.inside(json, Self::value);
        self.open_choices -= is_choice;
    }

    #[inline]
    fn needs_extensions(&mut self, what: &str) {
        if !self.scope.has_macros && !self.scope.transforms.contains(&LANGUAGE_EXTENSIONS) {
            let message = format!("{what} needs `transform({LANGUAGE_EXTENSIONS:?})` on the template");
            self.report(ErrorKind::MissingTransform, message);
        }
    }

    /// Reports a problem at the current place.
    #[inline]
    fn report(&mut self, kind: ErrorKind, message: String) {
        let mut problem = Error::new(kind, message);
        for key in self.path.iter().rev() {
            problem = problem.under(key);
        }
        self.add(problem);
    }

    /// Reports a problem whose path starts inside the entry.
    #[inline]
    fn add(&mut self, problem: Error) {
        let problem = problem.under(self.id).under(self.section).at(self.location());
        if self.problems.last() != Some(&problem) {
            self.problems.push(problem);
        }
    }

    #[inline]
    fn location(&self) -> Option<&'static Location<'static>> {
        self.template.added(self.section, self.id).map(|added| added.location)
    }
}
