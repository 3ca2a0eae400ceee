//! Prints a construct for each entry of the template. Where the CDK's construct would refuse or change an entry, a
//! `TemplateFragment` is printed instead.

use super::{Printer, Props, Syntax, camel, local_paths};
use crate::base::text;
use crate::convert::layout::Code;
use crate::convert::plan::{Body, Entry, Expr, Output, Parameter, Rule, Section, Sort};
use crate::convert::script::Statement;
use crate::languages::cdk::names::is_object_member;
use crate::template::Value;

/// Whether an entry's id is a member of every JavaScript object, such as `toString`. The CDK would take the id for a
/// duplicate, unless it is added before all other entries of its section.
fn is_inherited(entry: &Entry<'_>) -> bool {
    !entry.section.key().is_empty() && (is_object_member(entry.id) || entry.id.starts_with("__"))
}

fn is_alphanumeric(text: &str, others: &[char]) -> bool {
    text.chars().all(|sign| sign.is_ascii_alphanumeric() || others.contains(&sign))
}

impl<'p, S: Syntax> Printer<'p, S> {
    pub(super) fn entries(&mut self) {
        let entries = &self.plan.entries;
        // Resources keep their own ids, which show in the construct tree.
        let resources = entries.iter().filter(|entry| entry.section == Section::Resources);
        self.construct_ids.extend(resources.map(|entry| entry.id.into()));
        let inherited = Vec::from_iter((0..entries.len()).filter(|&index| is_inherited(&entries[index])));
        for run in inherited.chunk_by(|&one, &other| entries[one].section == entries[other].section) {
            let run_entries = || run.iter().map(|&index| &entries[index]);
            let ids = Vec::from_iter(run_entries().map(|entry| text::quoted(entry.id)));
            self.script.notes.push(format!("the CDK has no construct with the id {}", text::series(&ids, "or")));
            let members = S::object(run_entries().map(|entry| (entry.id, self.value(&Expr::literal(entry.value)))));
            let statement = self.fragment(entries[run[0]].section.key(), entries[run[0]].section.key(), members);
            self.script.add(run[0], statement);
        }
        for &index in self.plan.order.iter().filter(|&&index| !is_inherited(&entries[index])) {
            self.script.notes.extend(local_paths::warnings(&entries[index], S::ASSETS_MODULE));
            let statement = self.entry(index);
            self.script.add(index, statement);
        }
    }

    fn entry(&mut self, index: usize) -> Statement {
        let entry = &self.plan.entries[index];
        let option = |name: &str, value: Code| {
            Code::assignment(Self::member(S::THIS, &format!("templateOptions.{name}")), value).into()
        };
        let (class, props) = match &entry.body {
            Body::FormatVersion(version) => return option("templateFormatVersion", self.text(version)),
            Body::Description(words) => return option("description", self.text(words)),
            Body::Metadata(keys) if keys.iter().all(|(key, _)| *key != "__proto__") => {
                return option("metadata", self.object(keys));
            }
            Body::Transforms(all) => {
                let add = Self::member(S::THIS, "addTransform");
                let mut calls = all.iter().map(|name| Code::call(&add, [self.strictly(name, Sort::Text)]));
                return Statement { code: calls.next().expect("there is a transform"), sequels: calls.collect() };
            }
            Body::Metadata(keys) => {
                let keys = self.object(keys);
                return self.fragment(entry.id, entry.id, keys);
            }
            Body::Section(value) => {
                let value = self.value(value);
                return self.fragment(entry.id, entry.id, value);
            }
            Body::Raw(value) => return self.raw_entry(entry, value),
            Body::Resource(resource) => return self.resource(index, resource),
            Body::Parameter(parameter) => ("CfnParameter", self.parameter(parameter)),
            Body::Mapping(rows) => {
                let is_taken = rows.iter().flat_map(|(_, cells)| cells).all(|(key, _)| is_alphanumeric(key, &[]))
                    && rows.iter().all(|(key, _)| *key != "__proto__");
                let table =
                    is_taken.then(|| S::object(rows.iter().map(|(key, cells)| (*key, self.object(cells)))).spread());
                ("CfnMapping", table.map(|table| vec![("mapping".to_owned(), table)]))
            }
            Body::Condition(predicate) => {
                ("CfnCondition", Some(vec![("expression".to_owned(), self.predicate(predicate))]))
            }
            Body::Rule(rule) => ("CfnRule", survives_capitals(entry.value).then(|| self.rule(rule))),
            Body::Output(output) => ("CfnOutput", self.output(output)),
        };
        let Some(mut props) = props else {
            let id = text::quoted(entry.id);
            self.script.notes.push(format!("the CDK's {class} cannot state {id}, so it is passed as it is"));
            return self.raw_entry(entry, &Expr::literal(entry.value));
        };
        let id = self.construct_id(entry.id, entry.section.noun());
        if id != entry.id && entry.section == Section::Outputs {
            props.insert(0, ("key".to_owned(), S::literal(entry.id)));
        }
        let code = S::construct(&self.cdk(class), &id, props);
        self.declare(index, &id, code)
    }

    /// Declares an entry's variable, and overrides its logical id if the construct's id had to differ.
    pub(super) fn declare(&mut self, index: usize, construct_id: &str, code: Code) -> Statement {
        let entry = &self.plan.entries[index];
        self.script.declare(index);
        let is_renamed = construct_id != entry.id && entry.section != Section::Outputs;
        let rename = is_renamed.then(|| {
            Code::call(&Self::member(&self.script.variable(index), "overrideLogicalId"), [S::literal(entry.id)])
        });
        Statement { code, sequels: Vec::from_iter(rename) }
    }

    /// Picks a construct id that no other child of the stack has. It avoids `Default`, which the CDK leaves out of
    /// logical ids.
    pub(super) fn construct_id(&mut self, wish: &str, noun: &str) -> String {
        let longer = format!("{wish}{}", crate::base::idents::Ident::capitalized(noun).text);
        let numbered = (self.construct_ids.len()..).map(|number| format!("{longer}{number}"));
        let mut wishes = [wish.to_owned(), longer.clone()].into_iter().chain(numbered);
        let id =
            wishes.find(|id| !matches!(&**id, "" | "Default") && !self.construct_ids.contains(id)).unwrap_or_default();
        self.construct_ids.insert(id.clone());
        id
    }

    fn raw_entry(&mut self, entry: &Entry<'_>, value: &Expr<'_>) -> Statement {
        let members = S::object([(entry.id, self.value(value))]);
        self.fragment(entry.id, entry.section.key(), members)
    }

    fn fragment(&mut self, name: &str, section: &str, value: Code) -> Statement {
        let id = self.construct_id(&name.replace(|sign: char| !sign.is_ascii_alphanumeric(), ""), "fragment");
        let class = [S::NEW, self.own("TemplateFragment")].concat();
        Code::call(&class, [S::THIS.into(), S::literal(&id), S::object([(section, value)])]).into()
    }

    fn parameter(&mut self, parameter: &Parameter<'_>) -> Option<Props> {
        if parameter.type_name.is_empty() || parameter.others.iter().any(|(key, _)| *key != "Default") {
            return None;
        }
        let mut props = vec![("type".to_owned(), self.text(parameter.type_name))];
        for (key, value) in parameter.keys.iter().chain(&parameter.others) {
            let code = match (*key, value) {
                ("AllowedValues", Expr::List(items)) => {
                    let texts = items.iter().map(|item| match item {
                        Expr::Integer(number) => S::literal(&number.to_string()),
                        Expr::Float(number) => S::literal(&number.to_string()),
                        text => self.value(text),
                    });
                    Code::group("[", texts, ']')
                }
                ("MinLength" | "MaxLength" | "MinValue" | "MaxValue", _) => self.strictly(value, Sort::Number),
                _ => self.value(value),
            };
            props.push((camel(key), code));
        }
        Some(props)
    }

    fn rule(&mut self, rule: &Rule<'_>) -> Props {
        let mut props = Vec::new();
        props.extend(rule.condition.iter().map(|test| ("ruleCondition".to_owned(), self.predicate(test))));
        let assertions = rule.assertions.iter().map(|(assert, description)| {
            let props = [("assert", self.predicate(assert)), ("assertDescription", self.text(description))];
            S::structure(self, "CfnRuleAssertion", props.map(|(name, code)| (name.to_owned(), code)).into()).spread()
        });
        props.push(("assertions".to_owned(), Code::group("[", assertions, ']')));
        props
    }

    fn output(&mut self, output: &Output<'_>) -> Option<Props> {
        let condition = output.condition.map_or(Some(None), |name| self.script.handle(name).map(Some))?;
        let mut props = Vec::from_iter(output.description.map(|words| ("description", self.text(words))));
        props.push(("value", self.strictly(&output.value, Sort::Text)));
        props.extend(output.export.as_ref().map(|name| match name {
            // `CfnOutput` would refuse this export name as a literal, so it is passed as a token.
            Expr::Text(text) | Expr::Numeral(text)
                if !(1..=255).contains(&text.len()) || !is_alphanumeric(text, &['-', ':']) =>
            {
                ("exportName", self.strictly(&Expr::Raw(Box::new(Expr::Text(text))), Sort::Text))
            }
            _ => ("exportName", self.strictly(name, Sort::Text)),
        }));
        props.extend(condition.map(|variable| ("condition", variable.into())));
        Some(props.into_iter().map(|(name, code)| (name.to_owned(), code)).collect())
    }
}

/// Whether a value is the same after the CDK has capitalized its keys, as it does in rules and policies.
pub(super) fn survives_capitals(value: &Value) -> bool {
    !value.holds(&|part| {
        let is_changed = |key: &str| !key.starts_with(|first: char| first.is_ascii_uppercase());
        matches!(part.kind, crate::template::Kind::Null)
            || part.text().is_some_and(super::values::looks_like_token)
            || part.entries().iter().any(|entry| is_changed(&entry.key))
    })
}
