//! Checks that the parameters, resources, attributes, conditions and mapping keys that a template refers to exist.

use foldhash::HashSet;

use super::conditions::Conditions;
use super::context::CheckContext;
use super::declared::DependencyEdge;
use super::logic::When;
use super::scope::attribute_named;
use super::strings::variables_in;
use super::types::{self, ResolvedType};
use crate::base::text;
use crate::template::codes::{self, FindingCode};
use crate::template::document::{UNKNOWN_TEXT, Value};
use crate::template::evaluation::{HIDDEN, Mapping, Origin, Possible};
use crate::template::finding::{Fault, REGIONS, quote, quote_all};
use crate::template::grammar::{LANGUAGE_EXTENSIONS, Returns};
use crate::template::names::NameTable;
use crate::template::place::NodePlace;

/// The point in a deployment at which CloudFormation evaluates a value.
#[derive(Clone, Copy)]
pub(super) enum Timing<'t> {
    /// Before any resource exists. The text describes the value for messages, as in "a condition".
    Early(&'t str),
    Late,
}

pub(super) struct NameCheck<'t> {
    context: &'t CheckContext<'t>,
    /// The references seen since the caller last emptied this list: to resources or, inside `Conditions`, to
    /// conditions.
    pub dependencies: Vec<DependencyEdge<'t>>,
    /// The conditions around the current value, each with the outcome under which the value is used. `None` if they are
    /// unknown, as in `Globals`.
    pub guards: Option<Vec<(&'t Value, bool)>>,
    conditions: Conditions<'t>,
}

impl<'t> NameCheck<'t> {
    pub fn new(context: &'t CheckContext<'t>) -> Self {
        Self { context, dependencies: Vec::new(), guards: None, conditions: Conditions::new(&context.scope) }
    }

    /// Checks the names that one function call refers to. The grammar check reports malformed arguments.
    pub fn check(&mut self, function: &str, argument: &'t Value, stage: Timing<'_>) {
        let scope = &self.context.scope;
        match (function, argument.one_or_many()) {
            ("Ref", _) => match argument.text() {
                Some(name) => self.reference(name, argument.place, stage),
                None => self.computed_name(argument),
            },
            ("Fn::GetAtt", [first, ..]) => match (attribute_named(argument), first.text()) {
                (Some(name), _) => self.dotted(&name, first.place, stage),
                (None, Some(id)) if argument.list().is_some() => self.attribute(id, None, first.place, stage),
                (None, Some(text)) if text.contains(UNKNOWN_TEXT) => {}
                (None, Some(text)) => {
                    let message = format!("in `Fn::GetAtt`: expected Resource.Attribute, found {}", quote(text));
                    self.context.report(Fault::error(codes::INVALID_ARGUMENTS, first.place, message));
                }
                (None, None) => self.computed_name(first),
            },
            ("Fn::Sub", [text]) => self.variables(text, HashSet::default(), stage),
            ("Fn::Sub", [text, own]) if own.get("Fn::Transform").is_none() => {
                self.variables(text, own.entries().iter().map(|entry| &*entry.key).collect(), stage);
            }
            ("Fn::If", [condition, _, _]) => self.condition(condition),
            ("Fn::FindInMap", [mapping, first, second, fallback @ ..]) => {
                let rows = self.look_up(&scope.mappings, mapping, codes::UNKNOWN_MAPPING, "a mapping");
                if let (Some(rows), []) = (rows, fallback) {
                    self.mapping_keys(rows, first, second);
                }
            }
            ("Fn::Select", [index, list]) => self.index(index, list),
            ("Fn::ValueOf", [name, _]) => {
                self.look_up(&scope.parameters, name, codes::UNKNOWN_REFERENCE, "a parameter");
            }
            _ => {}
        }
    }

    fn condition(&self, name: &Value) {
        self.look_up(&self.context.scope.conditions, name, codes::UNKNOWN_CONDITION, "a condition");
    }

    /// Checks the `Condition` of a resource or an output.
    pub fn condition_name(&mut self, name: &'t Value) {
        self.check_name(&self.context.scope.conditions, name, codes::UNKNOWN_CONDITION, "a condition");
    }

    /// Checks that a name is in `names`. For a function, checks each name that it can get from a mapping or from a
    /// parameter's default or allowed values.
    fn check_name<T>(&mut self, names: &NameTable<'t, T>, call: &Value, code: FindingCode, what: &str) {
        self.look_up(names, call, code, what);
        let values = call.call().map(|_| self.context.scope.evaluator().values(call)).unwrap_or_default();
        for Possible { value, basis } in values {
            let mut texts = value.one_or_many().iter().filter_map(Value::text);
            let Some(name) = texts.find(|name| !names.may_have(name)) else { continue };
            let reached = self.reached();
            let when = self.conditions.assuming(reached, &basis.assumptions);
            // An empty default means "not given", and the condition around its use may test another parameter.
            let is_unset =
                name.is_empty() && matches!(basis.origins[..], [Origin::Default(_)]) && reached != When::ALWAYS;
            if self.conditions.is_impossible(when) || is_unset {
                continue;
            }
            let is_certain = !basis.is_one_of_several && (reached == When::ALWAYS || code == codes::UNKNOWN_CONDITION);
            let fault = if is_certain { Fault::error } else { Fault::warning };
            let hint = self.context.suggest(name, names.names()).filter(|_| !basis.is_secret);
            let shown = if basis.is_secret { "the value".to_owned() } else { quote(name) };
            let message = basis.explain(&format!("{shown} is not {what}"));
            return self.context.report(fault(code, call.place, message).hint(hint));
        }
    }

    pub fn depends_on_condition(&mut self, name: &'t Value) {
        self.condition(name);
        self.dependencies.extend(name.text().map(|text| DependencyEdge::new(text, name.place)));
    }

    pub fn depends_on(&mut self, id: &'t Value) {
        self.check_name(&self.context.scope.resources, id, codes::UNKNOWN_REFERENCE, "a resource");
        id.text().into_iter().for_each(|text| self.resource(text, id.place, Timing::Late));
    }

    /// Whether a resource's `Properties` only look like a `Ref` call, because its type has a property named `Ref`.
    pub fn is_ref_a_property(&self, id: &str, properties: &Value) -> bool {
        let has_ref = |ty| matches!(ty, ResolvedType::Described(view) if view.root().field("Ref").is_some());
        properties.argument_of("Ref").is_some() && self.context.scope.resource_type(id).is_some_and(has_ref)
    }

    fn look_up<'n, T>(
        &self,
        names: &'n NameTable<'t, T>,
        name: &Value,
        code: FindingCode,
        what: &str,
    ) -> Option<&'n T> {
        let text = name.text()?;
        if !names.may_have(text) {
            self.unknown(code, text, what, name.place, self.context.suggest(text, names.names()));
        }
        names.get(text)
    }

    fn unknown(&self, code: FindingCode, name: &str, what: &str, place: NodePlace, hint: Option<String>) {
        self.context.report(Fault::error(code, place, format!("{} is not {what}", quote(name))).hint(hint));
    }

    fn computed_name(&self, name: &Value) {
        if name.call().is_some_and(|(function, _)| function != "Fn::Transform") {
            let fault = self.context.missing_transform("", LANGUAGE_EXTENSIONS, name.place);
            let message = format!("a function can supply a logical id only under `Transform: {LANGUAGE_EXTENSIONS}`");
            self.context.report_all(fault.map(|fault| Fault { message, ..fault }));
        }
    }

    fn reference(&mut self, name: &str, place: NodePlace, stage: Timing<'_>) {
        let scope = &self.context.scope;
        if scope.parameters.may_have(name) {
        } else if scope.resources.may_have(name) {
            self.resource(name, place, stage);
        } else {
            let hint = match name.split_once('.') {
                Some((id, _)) if scope.resources.get(id).is_some() => {
                    let generated = scope.resources.names().filter(|name| name.contains('.'));
                    self.context.suggest(name, generated).or(Some("use `Fn::GetAtt` to read an attribute".to_owned()))
                }
                _ => self.context.suggest(name, scope.parameters.names().chain(scope.resources.names())),
            };
            self.unknown(codes::UNKNOWN_REFERENCE, name, "a parameter or a resource", place, hint);
        }
    }

    fn resource(&mut self, id: &str, place: NodePlace, stage: Timing<'_>) {
        let scope = &self.context.scope;
        let Some((id, declared)) =
            scope.resources.entry(id).or_else(|| scope.resources.entry(scope.generated.source_of(id)?))
        else {
            return;
        };
        if let Timing::Early(owner) = stage {
            let message = format!("{owner} cannot depend on the resource {}", quote(id));
            return self.context.report(Fault::error(codes::MISPLACED_FUNCTION, place, message));
        }
        let guards = self.guards.clone().unwrap_or_default();
        self.dependencies.push(DependencyEdge { guards, ..DependencyEdge::new(id, place) });
        // An unknown condition is skipped here, because it has already been reported.
        let is_known = |name: &Value| name.text().is_some_and(|name| self.context.scope.conditions.get(name).is_some());
        if let Some(condition) = declared.condition.filter(|name| is_known(name))
            && self.guards.as_ref().is_some_and(|guards| guards.iter().all(|(name, _)| is_known(name)))
        {
            let (reached, exists) = (self.reached(), self.conditions.holds(condition));
            let lacks = self.conditions.logic.but_not(reached, exists);
            if !self.conditions.is_impossible(lacks) && !self.conditions.logic.is_spent() {
                let name = quote(condition.text().unwrap_or_default());
                let message = match self.conditions.describe(lacks) {
                    Some(case) => format!("{} does not exist {case}", quote(id)),
                    None => format!("{} does not exist{REGIONS}, since {name} is false", quote(id)),
                };
                let fault = if lacks == When::ALWAYS { Fault::error } else { Fault::warning };
                self.context.report(fault(codes::ABSENT_RESOURCE, place, message));
            }
        }
    }

    /// The formula under which the current value is used.
    fn reached(&mut self) -> When {
        self.conditions.start_over();
        self.context.steps.spend(self.guards.as_ref().map_or(0, Vec::len));
        self.conditions.all(self.guards.as_deref().unwrap_or_default())
    }

    /// Checks a name of the form `Resource.Attribute`.
    fn dotted(&mut self, name: &str, place: NodePlace, stage: Timing<'_>) {
        let (id, attribute) = self.context.scope.split_attribute(name).unwrap_or_default();
        self.attribute(id, Some(attribute), place, stage);
    }

    fn attribute(&mut self, id: &str, name: Option<&str>, place: NodePlace, stage: Timing<'_>) {
        let scope = &self.context.scope;
        if !scope.resources.may_have(id) {
            let hint = self.context.suggest(id, scope.resources.names());
            return self.unknown(codes::UNKNOWN_REFERENCE, id, "a resource", place, hint);
        }
        self.resource(id, place, stage);
        let name = name.filter(|name| !name.contains(UNKNOWN_TEXT));
        let (Some(ResolvedType::Described(view)), Some(name)) = (scope.attribute_type(id), name) else { return };
        let type_name = &view.resource.type_name;
        let fault = if types::attribute(view, name).is_none() {
            let listed = || view.attributes.iter().filter(|known| known.is_listed).map(|known| known.name.as_str());
            let hint = self.context.suggest(name, listed()).unwrap_or_else(|| match listed().next() {
                Some(_) => format!("its attributes are {}", quote_all(listed(), "and")),
                None => "the type has no attributes".to_owned(),
            });
            let message = format!("{} is not an attribute of `{type_name}`{REGIONS}", quote(name));
            Fault::error(codes::UNKNOWN_ATTRIBUTE, place, message).hint(hint)
        } else if view.attribute(name).is_some_and(|known| !known.is_listed) && !view.errata.is_open(type_name) {
            let message = format!("`{name}` in the schema of `{type_name}` is only the result of `Ref`; use `Ref`");
            Fault::warning(codes::UNKNOWN_ATTRIBUTE, place, message)
        } else {
            return;
        };
        let is_reached = self.reached() != When::NEVER || self.conditions.logic.is_spent();
        let fault = if is_reached { Some(fault) } else { self.context.unreached(fault, "this branch is never taken") };
        self.context.report_all(fault);
    }

    /// Checks each `${Name}` in the text of `Fn::Sub`, except the variables that the call defines in `own`.
    fn variables(&mut self, text: &'t Value, mut own: HashSet<&'t str>, stage: Timing<'_>) {
        let scope = &self.context.scope;
        let names = variables_in(text.text().unwrap_or_default()).map(str::trim);
        for name in names.filter(|name| !name.starts_with('!') && own.insert(name)) {
            let returns = if name.contains('.') && scope.resources.get(name).is_none() {
                self.dotted(name, text.place, stage);
                scope.attribute_returns(name)
            } else {
                self.reference(name, text.place, stage);
                scope.ref_returns(name)
            };
            if !matches!(returns, Returns::Scalar | Returns::Any) {
                let message = format!("`Fn::Sub` can insert only strings, and {} is not a string", quote(name));
                self.context.report(Fault::error(codes::WRONG_TYPE, text.place, message));
            }
        }
    }

    fn mapping_keys(&mut self, rows: &Mapping<'t>, first: &Value, second: &Value) {
        const WHAT: &str = "a key of this mapping";
        if let Some(row) = first.text().and_then(|key| rows.get(key)) {
            return self.check_name(row, second, codes::UNKNOWN_MAPPING, WHAT);
        } else if let Some(key) = first.call().and_then(|_| self.context.scope.regional_text(first)) {
            return self.regional_row(rows, &key, first.place, second);
        } else if let (None, Some(key), false) = (first.text(), second.text(), self.context.steps.is_spent()) {
            // The first key is known only at deployment, so the second key must exist in at least one row.
            let each = || rows.iter().map(|(_, row)| row);
            self.context.steps.spend(each().count());
            if !rows.may_have("") && !each().any(|row| row.may_have(key)) {
                let hint = self.context.suggest(key, each().flat_map(NameTable::names));
                return self.unknown(codes::UNKNOWN_MAPPING, key, WHAT, second.place, hint);
            }
            self.rows_without(rows, first, key, second.place);
        }
        self.check_name(rows, first, codes::UNKNOWN_MAPPING, WHAT);
    }

    /// Warns if a parameter's default or allowed value selects a row of the mapping that lacks the second key.
    fn rows_without(&mut self, rows: &Mapping<'t>, first: &Value, key: &str, place: NodePlace) {
        for Possible { value, basis } in self.context.scope.evaluator().values(first) {
            let lacks_key = |name: &&str| rows.get(name).is_some_and(|row| !row.may_have(key));
            let Some(row) = value.text().filter(lacks_key).filter(|_| !basis.origins.is_empty()) else { continue };
            let reached = self.reached();
            let when = self.conditions.assuming(reached, &basis.assumptions);
            if !self.conditions.is_impossible(when) {
                let message = basis.explain(&missing_key(key, if basis.is_secret { HIDDEN } else { row }));
                return self.context.report(Fault::warning(codes::UNKNOWN_MAPPING, place, message));
            }
        }
    }

    /// Checks an `Fn::FindInMap` whose first key is determined by the region.
    fn regional_row(&mut self, rows: &Mapping<'t>, key: &str, place: NodePlace, second: &Value) {
        let (place, message) = match (rows.get(key), second.text()) {
            (None, _) if !rows.may_have(key) => (place, format!("{} is not a key of this mapping", quote(key))),
            (Some(row), Some(name)) if !row.may_have(name) => (second.place, missing_key(name, key)),
            _ => return,
        };
        let (fault, reached) = (Fault::error(codes::UNKNOWN_MAPPING, place, message), self.reached());
        if !self.conditions.is_impossible(reached) {
            let case = self.conditions.describe(reached);
            self.context.report(case.map_or(fault.clone(), |case| fault.excused(&case)));
        }
    }

    fn index(&self, index: &Value, list: &Value) {
        if let (Some(number), Some(items)) = (index.scalar().and_then(|index| index.integer()), list.list())
            && number >= items.len() as i128
        {
            let message = format!(
                "in `Fn::Select`: index {number} is out of range for a list of {}",
                text::count(items.len(), "item")
            );
            self.context.report(Fault::error(codes::INVALID_ARGUMENTS, index.place, message));
        }
    }
}

fn missing_key(key: &str, row: &str) -> String {
    format!("{} is not a key of this mapping under {}", quote(key), quote(row))
}
