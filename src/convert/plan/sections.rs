//! Plans the entries of each section. An entry that does not have the usual shape is written as untyped JSON as a
//! whole.

use super::entry::{Body, Note, Output, Parameter, Rule, Section};
use super::expr::{Expr, Sort};
use super::functions::string;
use super::values::{Fitter, TEXT, entries, has_function_key, is_function_key};
use crate::base::text;
use crate::template::{Entry, Value};

/// Returns the value under each of `keys`. Returns `None` unless `value` is an object that has no other keys.
fn only<'t, const N: usize>(value: &'t Value, keys: [&str; N]) -> Option<[Option<&'t Value>; N]> {
    entries(value)?.iter().all(|entry| keys.contains(&&*entry.key)).then(|| keys.map(|key| value.get(key)))
}

/// Reads an optional key as a string. The outer `None` means that the key is present but is not a string.
fn optional_string(value: Option<&Value>) -> Option<Option<&str>> {
    value.map_or(Some(None), |value| string(value).map(Some))
}

impl<'t> Fitter<'_, 't> {
    pub fn entry(&mut self, section: Section, source: &'t Entry) -> Body<'t> {
        let Entry { key: id, value, key_span } = source;
        let is_id = (1..=255).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let body = match section {
            Section::Top | Section::Other => return self.top(section, source),
            _ if !is_id => None,
            Section::Parameters => parameter(value).map(Body::Parameter),
            Section::Mappings => mapping(value),
            Section::Conditions => Some(Body::Condition(self.predicate(value))),
            Section::Rules => self.rule(value).map(Body::Rule),
            Section::Resources => self.resource(value).map(Body::Resource),
            Section::Outputs => self.output(value).map(Body::Output),
        };
        body.unwrap_or_else(|| {
            let cause = match () {
                () if is_function_key(id) => "is a loop or a macro",
                () if !is_id => "is not a logical id of letters and digits",
                () => "has keys or values that the bindings cannot express",
            };
            let message = format!("{} {cause}, so it is written untyped", text::quoted(id));
            self.notes.push(Note { span: *key_span, message });
            let is_literal = matches!(section, Section::Parameters | Section::Mappings);
            Body::Raw(if is_literal { Expr::literal(value) } else { self.under_key(source) })
        })
    }

    fn top(&mut self, section: Section, source: &'t Entry) -> Body<'t> {
        let Entry { key, value, key_span } = source;
        match (&**key, string(value)) {
            ("AWSTemplateFormatVersion", Some(version)) => Body::FormatVersion(version),
            ("Description", Some(text)) => Body::Description(text),
            ("Transform", _) if !value.one_or_many().is_empty() => {
                Body::Transforms(value.one_or_many().iter().map(Expr::literal).collect())
            }
            ("Metadata", _) if !value.entries().is_empty() => Body::Metadata(self.untyped_members(value.entries())),
            _ => {
                if section == Section::Other && !value.entries().is_empty() {
                    let key = text::quoted(key);
                    let message = format!("{key} is not a section that the bindings know, so it is written untyped");
                    self.notes.push(Note { span: *key_span, message });
                }
                Body::Section(self.under_key(source))
            }
        }
    }

    fn rule(&mut self, value: &'t Value) -> Option<Rule<'t>> {
        let [condition, assertions] = only(value, ["RuleCondition", "Assertions"])?;
        let assertion = |value| {
            let [assert, description] = only(value, ["Assert", "AssertDescription"])?;
            Some((assert?, string(description?)?))
        };
        let assertions: Vec<_> = assertions?.list()?.iter().map(assertion).collect::<Option<_>>()?;
        let assertions = assertions.into_iter().map(|(assert, words)| (self.predicate(assert), words)).collect();
        Some(Rule { assertions, condition: condition.map(|condition| self.predicate(condition)) })
    }

    fn output(&mut self, whole: &'t Value) -> Option<Output<'t>> {
        let [value, description, export, condition] = only(whole, ["Value", "Description", "Export", "Condition"])?;
        let export = export.map_or(Some(None), |export| only(export, ["Name"])?[0].map(Some))?;
        let (value, description, condition) = (value?, optional_string(description)?, optional_string(condition)?);
        Some(Output {
            value: self.under("Value", |fitter| fitter.argument(value, &TEXT)),
            description,
            export: export.map(|name| self.under("Export", |fitter| fitter.argument(name, &TEXT))),
            condition: condition.map(|id| self.name(&[Section::Conditions], id, whole)),
        })
    }
}

fn parameter(value: &Value) -> Option<Parameter<'_>> {
    let type_name = string(value.get("Type")?)?;
    let allowed = value.get("AllowedValues").and_then(Value::list).unwrap_or_default();
    let mut values = ["Default", "MinValue", "MaxValue"].into_iter().filter_map(|key| value.get(key)).chain(allowed);
    let sort = match type_name {
        "Number" if values.all(|value| matches!(parameter_value(value, Sort::Integer), Some(Expr::Integer(_)))) => {
            Sort::Integer
        }
        "Number" => Sort::Number,
        _ if type_name.contains("List<") || type_name.contains("CommaDelimitedList") => Sort::Texts,
        _ => Sort::Text,
    };
    let of_value = if sort == Sort::Texts { Sort::Text } else { sort };
    let mut parameter = Parameter { type_name, sort, keys: Vec::new(), others: Vec::new() };
    for Entry { key, value, .. } in value.entries() {
        let typed = match &**key {
            "Type" => continue,
            "Default" => parameter_value(value, of_value),
            "AllowedValues" => value
                .list()
                .and_then(|items| items.iter().map(|item| parameter_value(item, of_value)).collect::<Option<_>>())
                .map(Expr::List),
            "AllowedPattern" | "Description" | "ConstraintDescription" => value.text().map(Expr::Text),
            "MinLength" | "MaxLength" => Expr::scalar(value, Sort::Integer),
            "MinValue" | "MaxValue" => Expr::scalar(value, Sort::Number),
            "NoEcho" => Expr::scalar(value, Sort::Boolean),
            _ => None,
        };
        match typed {
            Some(typed) => parameter.keys.push((key, typed)),
            None => parameter.others.push((key, Expr::literal(value))),
        }
    }
    Some(parameter)
}

/// Converts a parameter's default or allowed value. `Ref` returns even a `Number` parameter as text, so its digits must
/// be kept.
fn parameter_value(value: &Value, sort: Sort) -> Option<Expr<'_>> {
    match Expr::literal(value) {
        numeral @ Expr::Numeral(_) => Some(numeral),
        _ => Expr::scalar(value, sort),
    }
}

fn mapping(value: &Value) -> Option<Body<'_>> {
    fn table(value: &Value) -> Option<&[Entry]> {
        entries(value).filter(|rows| !rows.is_empty() && !has_function_key(rows))
    }
    let rows = table(value)?.iter().map(|row| Some((&*row.key, Expr::literal_members(table(&row.value)?))));
    rows.collect::<Option<_>>().map(Body::Mapping)
}
