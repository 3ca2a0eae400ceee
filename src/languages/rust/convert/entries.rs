//! Prints one Rust statement for each entry of the template, such as a parameter or a resource.

use super::values::text;
use super::{Printer, STACK, snake};
use crate::convert::layout::Code;
use crate::convert::plan::{
    Attribute, Body, Expr, Output, Override, Parameter, Predicate, Properties, Resource, Rule, Sort,
};
use crate::convert::script::Statement;

/// The format version that `Template::new` writes, which therefore needs no statement.
const FORMAT_VERSION: &str = "2010-09-09";

type Rows<'t> = [(&'t str, Vec<(&'t str, Expr<'t>)>)];

fn on_stack(method: &str, arguments: impl IntoIterator<Item = Code>) -> Code {
    Code::call(&format!("{STACK}.{method}"), arguments)
}

fn link(method: &str, arguments: impl IntoIterator<Item = Code>) -> Code {
    Code::call(&format!(".{method}"), arguments)
}

/// The sort of value that a parameter's `Ref` gives. A `String` that allows only `true` and `false` counts as a
/// boolean.
pub(super) fn parameter_sort(parameter: &Parameter<'_>) -> Sort {
    let is_truth = |value: &Expr<'_>| matches!(value, Expr::Text("true" | "false"));
    let get = |key| parameter.keys.iter().find(|(own, _)| *own == key).map(|(_, value)| value);
    match get("AllowedValues") {
        Some(Expr::List(allowed))
            if parameter.type_name == "String"
                && matches!(allowed[..], [Expr::Text("true"), Expr::Text("false")])
                && get("Default").is_none_or(is_truth) =>
        {
            Sort::Boolean
        }
        _ => parameter.sort,
    }
}

/// Whether `allowed_values` takes these items for a parameter of this sort.
fn is_typed_list(items: &[Expr<'_>], sort: Sort) -> bool {
    let has_numeral = items.iter().any(|item| matches!(item, Expr::Numeral(_)));
    sort != Sort::Texts && !items.is_empty() && !(sort == Sort::Number && has_numeral)
}

/// The sort of value that a lookup in this mapping gives.
pub(super) fn mapping_sort(rows: &Rows<'_>) -> Sort {
    let all = |test: fn(&Expr<'_>) -> bool| rows.iter().flat_map(|(_, cells)| cells).all(|(_, value)| test(value));
    match () {
        () if all(|value| matches!(value, Expr::Text(_) | Expr::Numeral(_))) => Sort::Text,
        () if all(|value| matches!(value, Expr::Integer(_))) => Sort::Integer,
        () => Sort::Any,
    }
}

impl<'p> Printer<'p> {
    pub(super) fn entry(&mut self, index: usize) {
        let entry = &self.plan.entries[index];
        let add = |method, value| on_stack(method, [text(entry.id), value]).before("?").into();
        let set = |value| on_stack("set_section", [text(entry.id), value]).into();
        let several = |mut codes: Vec<Code>| Statement { code: codes.remove(0), sequels: codes };
        let statement = match &entry.body {
            Body::FormatVersion(FORMAT_VERSION) if entry.comments.is_empty() => return,
            Body::FormatVersion(version) => set(Code::macro_call("json!", text(version))),
            Body::Description(words) => on_stack("description", [text(words)]).into(),
            Body::Transforms(all) => {
                let names =
                    all.iter().filter_map(|entry| if let Expr::Text(name) = entry { Some(*name) } else { None });
                match indexmap::IndexSet::<&str>::from_iter(names) {
                    names if names.len() == all.len() => {
                        several(names.into_iter().map(|name| on_stack("transform", [text(name)])).collect())
                    }
                    _ => set(self.json_from_items(all)),
                }
            }
            Body::Metadata(keys) => {
                several(keys.iter().map(|(key, value)| on_stack("metadata", [text(key), self.json(value)])).collect())
            }
            Body::Section(value) => set(self.json(value)),
            Body::Parameter(parameter) => add("parameter", self.parameter(parameter)),
            Body::Mapping(rows) => add("mapping", self.mapping(rows)),
            Body::Condition(predicate) => add("condition", self.predicate(predicate)),
            Body::Rule(rule) => add("rule", self.rule(rule)),
            Body::Resource(resource) => add("add", self.resource(resource)),
            Body::Output(output) => add("output", self.output(output)),
            Body::Raw(value) => {
                on_stack("raw_entry", [text(entry.section.key()), text(entry.id), self.json(value)]).before("?").into()
            }
        };
        if !matches!(entry.body, Body::Raw(_)) {
            self.script.declare(index);
        }
        self.script.add(index, statement);
    }

    fn parameter(&mut self, parameter: &'p Parameter<'p>) -> Code {
        let sort = parameter_sort(parameter);
        let mut links = vec![match (parameter.type_name, sort) {
            (_, Sort::Boolean) => "Parameter::boolean()".into(),
            (_, Sort::Integer) => "Parameter::integer()".into(),
            (_, Sort::Number) => "Parameter::number()".into(),
            ("String", _) => "Parameter::string()".into(),
            ("CommaDelimitedList", _) => "Parameter::string_list()".into(),
            (name, Sort::Texts) => Code::call("Parameter::<List<String>>::of_type", [text(name)]),
            (name, _) => Code::call("Parameter::<String>::of_type", [text(name)]),
        }];
        for (key, value) in &parameter.keys {
            let argument = match (*key, value, sort) {
                ("AllowedValues", _, Sort::Boolean) => continue,
                ("Default", Expr::Text(truth), Sort::Boolean) => Some((*truth).into()),
                ("Default", Expr::Text(items), Sort::Texts) => Some(Code::group("[", items.split(',').map(text), ']')),
                ("NoEcho", Expr::Boolean(true), _) => None,
                ("Default", Expr::Numeral(digits), Sort::Number) => Some(Code::call("fns::raw", [text(digits)])),
                ("AllowedValues", Expr::List(items), _) if is_typed_list(items, sort) => Some(self.value(value)),
                ("MinLength" | "MaxLength", Expr::Integer(0..=0xffff), Sort::Text)
                | ("Default" | "MinValue" | "MaxValue", _, Sort::Integer | Sort::Number)
                | ("Default", _, Sort::Text)
                | ("AllowedPattern" | "Description" | "ConstraintDescription", ..) => Some(self.value(value)),
                _ => {
                    let json = match value {
                        Expr::List(items) => Code::macro_call("json!", Code::group("[", self.values(items), ']')),
                        _ => self.json(value),
                    };
                    links.push(link("other_key", [text(key), json]));
                    continue;
                }
            };
            links.push(link(&snake(key), argument));
        }
        links.extend(parameter.others.iter().map(|(key, value)| link("other_key", [text(key), self.json(value)])));
        Code::chain(links)
    }

    fn mapping(&mut self, rows: &'p Rows<'p>) -> Code {
        let sort = mapping_sort(rows);
        let mut links = vec![Code::from(match sort {
            Sort::Text => "Mapping::<String>::new()",
            Sort::Integer => "Mapping::<i64>::new()",
            _ => "Mapping::mixed()",
        })];
        for (top, cells) in rows {
            links.extend(cells.iter().map(|(key, value)| link("entry", [text(top), text(key), self.value(value)])));
        }
        Code::chain(links)
    }

    fn rule(&mut self, rule: &'p Rule<'p>) -> Code {
        let mut predicate = |test: &'p Predicate<'p>| match test {
            Predicate::Condition(_) => Code::call("From::from", [self.predicate(test)]),
            _ => self.predicate(test),
        };
        let mut links = vec![Code::from("Rule::new()")];
        links.extend(rule.condition.iter().map(|test| link("when", [predicate(test)])));
        links.extend(rule.assertions.iter().map(|(test, words)| link("assert", [predicate(test), text(words)])));
        Code::chain(links)
    }

    fn output(&mut self, output: &'p Output<'p>) -> Code {
        let value = self.value(&output.value);
        let mut links = Vec::from_iter(output.description.map(|words| link("description", [text(words)])));
        links.extend(output.export.as_ref().map(|name| link("export", [self.value(name)])));
        links.extend(output.condition.map(|name| link("condition", [self.condition(name)])));
        if links.is_empty() {
            return value;
        }
        links.insert(0, Code::call("Output::new", [value]));
        Code::chain(links)
    }

    fn resource(&mut self, resource: &'p Resource<'p>) -> Code {
        let mut links = match &resource.properties {
            Properties::Typed { name, model, record } => {
                self.class = Some(&self.classes[name]);
                let mut links = self.builder(record);
                let own_name = model.type_prefixes.first().and_then(|prefix| resource.type_name.strip_prefix(prefix));
                links.extend(own_name.map(|name| link("named", [text(name)])));
                links
            }
            Properties::Untyped(given) => {
                let properties = given.as_ref().map_or_else(|| "json!({})".into(), |json| self.json(json));
                vec![Code::call("RawResource::of_type", [text(resource.type_name), properties])]
            }
        };
        let is_retain = |attribute: &&Attribute<'_>| matches!(attribute, Attribute::Policy(_, "Retain"));
        let is_retained = resource.attributes.iter().filter(is_retain).count() == 2;
        for attribute in &resource.attributes {
            match attribute {
                Attribute::Condition(name) => links.push(link("condition", [self.condition(*name)])),
                Attribute::DependsOn(names) => links.extend(names.iter().map(|&name| {
                    let handle = self.script.handle(name).map(|variable| format!("&{variable}").into());
                    link("depends_on", [handle.unwrap_or_else(|| text(name.id))])
                })),
                Attribute::Policy(key, _) if is_retained => {
                    links.extend((*key == "DeletionPolicy").then(|| ".retain()".into()))
                }
                Attribute::Policy(key, policy) => links.push(link(&snake(key), [format!("Policy::{policy}").into()])),
                Attribute::Other(entry, value) => links.push(match &*entry.key {
                    key @ ("Metadata" | "CreationPolicy" | "UpdatePolicy") => link(&snake(key), [self.json(value)]),
                    key => link("other_attribute", [text(key), self.json(value)]),
                }),
            }
        }
        for Override { path, value } in &resource.overrides {
            links.push(link("override_property", [text(&Override::dotted(path)), self.value(value)]));
        }
        Code::chain(links)
    }
}
