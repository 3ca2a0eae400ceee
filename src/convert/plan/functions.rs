//! Recognises well-formed calls of intrinsic functions. A call that is not recognised is written as untyped JSON.

use super::context::Misfit;
use super::entry::{Note, Section};
use super::expr::{Call, Expr, Function, Gap, Name, Predicate, Sort};
use super::values::{ANY, Fitter, INTEGER, TEXT, TEXTS, entries, has_function_key};
use crate::base::text;
use crate::model::Type;
use crate::template::{ScalarType, Value};

const PSEUDO_PARAMETERS: [&str; 8] =
    ["AccountId", "NoValue", "NotificationARNs", "Partition", "Region", "StackId", "StackName", "URLSuffix"];

/// The text of a value that is a string, and not a number or a boolean.
pub(super) fn string(value: &Value) -> Option<&str> {
    value.scalar().filter(|scalar| scalar.ty == ScalarType::String).map(|scalar| &*scalar.text)
}

impl<'t> Fitter<'_, 't> {
    /// Plans a function call whose result should have the type `ty`. Returns `None` if the value is not a call that has
    /// a typed form.
    pub fn function(&mut self, value: &'t Value, ty: &'t Type) -> Option<Result<Expr<'t>, Misfit>> {
        let ((key, argument), wanted) = (value.call()?, self.sort(ty));
        let list = argument.list().unwrap_or_default();
        let literal = |value| string(value).map(Expr::Text);
        let call = match (key, list) {
            ("Ref", _) => self.reference(string(argument)?, value),
            ("Fn::GetAtt", [id, name]) => self.attribute(string(id)?, string(name)?, value),
            ("Fn::GetAtt", _) => string(argument)?.split_once('.').map(|(id, name)| self.attribute(id, name, value))?,
            ("Fn::If", [condition, then, otherwise]) => {
                let condition = self.name(&[Section::Conditions], string(condition)?, value);
                match self.branch(then, ty).and_then(|then| Ok([then, self.branch(otherwise, ty)?])) {
                    Ok(branches) => Call::If(condition, branches),
                    Err(misfit) => return Some(Err(misfit)),
                }
            }
            ("Fn::Sub", [text, variables]) => {
                let variables = entries(variables).filter(|entries| !has_function_key(entries))?;
                let text = string(text)?;
                for name in text.split("${").skip(1).filter_map(|rest| rest.split(['.', '}']).next()) {
                    self.needs.extend(self.context.find(&[Section::Parameters, Section::Resources], name));
                }
                let variables =
                    variables.iter().map(|entry| (&*entry.key, self.argument(&entry.value, &TEXT))).collect();
                Call::Plain(Function::SubWith, vec![Expr::Text(text), Expr::Map(variables)])
            }
            ("Fn::Sub", _) => self.interpolation(string(argument)?, value),
            ("Fn::FindInMap", [mapping, top, second, options @ ..]) => {
                let default = match options {
                    [] => None,
                    [options] if options.entries().len() == 1 && self.context.has_extensions => {
                        Some(options.get("DefaultValue")?)
                    }
                    _ => return None,
                };
                let mut arguments = vec![self.argument(top, &TEXT), self.argument(second, &TEXT)];
                arguments.extend(default.map(|default| self.argument(default, &ANY)));
                match string(mapping) {
                    Some(id) => Call::FindInMap(self.name(&[Section::Mappings], id, value), arguments),
                    None => {
                        arguments.insert(0, self.argument(mapping, &TEXT));
                        Call::Plain(Function::FindInMap, arguments)
                    }
                }
            }
            ("Fn::Join", [glue, parts]) => {
                Call::Plain(Function::Join, vec![literal(glue)?, self.argument(parts, &TEXTS)])
            }
            ("Fn::Split", [glue, text]) => {
                Call::Plain(Function::Split, vec![literal(glue)?, self.argument(text, &TEXT)])
            }
            ("Fn::Select", [index, items]) => {
                Call::Plain(Function::Select, vec![self.argument(index, &INTEGER), self.choices(items, wanted)])
            }
            ("Fn::Cidr", [block, count, bits]) => {
                let arguments = [(block, &*TEXT), (count, &*INTEGER), (bits, &*INTEGER)];
                Call::Plain(Function::Cidr, arguments.map(|(value, ty)| self.argument(value, ty)).into())
            }
            ("Fn::Base64", _) => Call::Plain(Function::Base64, vec![self.argument(argument, &TEXT)]),
            ("Fn::GetAZs", _) => Call::Plain(Function::GetAzs, vec![self.argument(argument, &TEXT)]),
            ("Fn::ImportValue", _) => Call::Plain(Function::ImportValue, vec![self.argument(argument, &TEXT)]),
            ("Fn::Length", _) if self.context.has_extensions => {
                Call::Plain(Function::Length, vec![self.untyped(argument)])
            }
            ("Fn::ToJsonString", _) if self.context.has_extensions => {
                Call::Plain(Function::ToJsonString, vec![self.untyped(argument)])
            }
            ("Fn::RefAll", _) => Call::Plain(Function::RefAll, vec![literal(argument)?]),
            ("Fn::ValueOf", [of, name]) => Call::Plain(Function::ValueOf, vec![literal(of)?, literal(name)?]),
            ("Fn::ValueOfAll", [of, name]) => Call::Plain(Function::ValueOfAll, vec![literal(of)?, literal(name)?]),
            _ => return None,
        };
        Some(Ok(Expr::call(call, wanted)))
    }

    /// Plans the list argument of `Fn::Select`. The bindings' typed form selects from strings, so any other list is
    /// untyped.
    fn choices(&mut self, items: &'t Value, wanted: Sort) -> Expr<'t> {
        let is_text = |item: &Value| string(item).is_some() || item.call().is_some();
        if matches!(wanted, Sort::Text | Sort::Any) && items.list().unwrap_or_default().iter().all(is_text) {
            return self.argument(items, &TEXTS);
        }
        match self.argument(items, &ANY) {
            Expr::Call(call, _) if !matches!(*call, Call::If(..) | Call::Plain(Function::Select, _)) => {
                Expr::Call(call, Sort::Other)
            }
            other => Expr::Raw(Box::new(other)),
        }
    }

    /// Looks up a logical id, and records that the current entry depends on it. An id that the template lacks gets a
    /// note.
    pub fn name(&mut self, sections: &[Section], id: &'t str, at: &Value) -> Name<'t> {
        let entry = self.context.find(sections, id);
        self.needs.extend(entry);
        if entry.is_none() {
            let id = text::quoted(id);
            let message = format!("the template does not declare {id}, so the code refers to it by its logical id");
            self.notes.push(Note { span: at.place.span, message });
        }
        Name { id, entry }
    }

    fn reference(&mut self, id: &'t str, at: &Value) -> Call<'t> {
        match id.strip_prefix("AWS::").filter(|name| PSEUDO_PARAMETERS.contains(name)) {
            Some(name) => Call::Pseudo(name),
            None => Call::Ref(self.name(&[Section::Parameters, Section::Resources], id, at)),
        }
    }

    fn attribute(&mut self, id: &'t str, name: &'t str, at: &Value) -> Call<'t> {
        Call::GetAtt(self.name(&[Section::Resources], id, at), name)
    }

    /// Splits the text of an `Fn::Sub` at its placeholders. The text stays whole if the bindings could not rebuild it
    /// exactly.
    fn interpolation(&mut self, text: &'t str, at: &Value) -> Call<'t> {
        let whole = || Call::Plain(Function::Sub, vec![Expr::Text(text)]);
        let is_name = |name: &str| {
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b':'))
        };
        let mut pieces = text.split("${");
        let (mut before, mut gaps) = (pieces.next().unwrap_or_default().to_owned(), Vec::new());
        for piece in pieces {
            match (piece.strip_prefix('!'), piece.split_once('}')) {
                (Some(literal), _) => before.extend(["${", literal]),
                (None, Some((name, after))) if is_name(name) => {
                    let call = match name.split_once('.') {
                        Some((id, attribute)) => self.attribute(id, attribute, at),
                        None => self.reference(name, at),
                    };
                    gaps.push(Gap { before: std::mem::replace(&mut before, after.to_owned()), name, call });
                }
                (None, _) => return whole(),
            }
        }
        if gaps.is_empty() { whole() } else { Call::Interpolation(gaps, before) }
    }

    pub fn predicate(&mut self, value: &'t Value) -> Predicate<'t> {
        let (key, argument) = match value.entries() {
            [only] => (&*only.key, &only.value),
            _ => ("", value),
        };
        let mut test = |left, right, types: [&'t Type; 2]| {
            Predicate::Test(&key["Fn::".len()..], [self.argument(left, types[0]), self.argument(right, types[1])])
        };
        match (key, argument.list().unwrap_or_default()) {
            ("Fn::Equals", [left, right]) => test(left, right, [&ANY, &ANY]),
            ("Fn::Contains" | "Fn::EachMemberEquals", [list, text]) => test(list, text, [&TEXTS, &TEXT]),
            ("Fn::EachMemberIn", [list, allowed]) => test(list, allowed, [&TEXTS, &TEXTS]),
            ("Condition", _) if let Some(id) = string(argument) => {
                Predicate::Condition(self.name(&[Section::Conditions], id, value))
            }
            ("Fn::Not", [operand]) => Predicate::Not(Box::new(self.predicate(operand))),
            // With fewer than 2 or more than 10 operands, the bindings would regroup them and so change the template.
            ("Fn::And" | "Fn::Or", operands) if (2..=10).contains(&operands.len()) => {
                let operands = operands.iter().map(|operand| self.predicate(operand)).collect();
                if key == "Fn::And" { Predicate::And(operands) } else { Predicate::Or(operands) }
            }
            _ => {
                self.note(value, "is not a condition that the bindings can express, so it is written untyped");
                Predicate::Raw(self.untyped(value))
            }
        }
    }
}
