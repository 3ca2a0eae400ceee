//! Prints intrinsic functions, references and the predicates of conditions.
//!
//! Several of the CDK's functions work out at once what they can, which would change the template. Those calls are
//! written as a template has them.

use heck::ToShoutySnakeCase;

use super::values::looks_like_token;
use super::{Printer, Syntax};
use crate::convert::layout::Code;
use crate::convert::plan::{Body, Call, Expr, Function, Gap, Name, Predicate, Sort};
use crate::languages::cdk::plan::Encoding;

fn is_token(expr: &Expr<'_>) -> bool {
    matches!(expr, Expr::Call(..) | Expr::Raw(_))
}

impl<S: Syntax> Printer<'_, S> {
    /// Prints a call, and returns the type of its token too: text, a number, a list of text, or `Any` for an
    /// `IResolvable`.
    pub fn call(&mut self, call: &Call<'_>, wanted: Sort) -> (Code, Sort) {
        match call {
            Call::Ref(name) => self.reference(*name, wanted),
            Call::Pseudo("NotificationARNs") => (self.cdk("Aws.NOTIFICATION_ARNS").into(), Sort::Texts),
            Call::Pseudo(name) => (self.cdk(&format!("Aws.{}", name.to_shouty_snake_case())).into(), Sort::Text),
            Call::GetAtt(name, attribute) => self.attribute(*name, attribute),
            Call::Interpolation(gaps, last) => (self.interpolation(gaps, last), Sort::Text),
            Call::If(condition, [then, otherwise]) => {
                let arguments = [self.logical_id(*condition), self.loosely(then), self.loosely(otherwise)];
                (Code::call(&self.cdk("Fn.conditionIf"), arguments), Sort::Any)
            }
            Call::FindInMap(name, arguments) => {
                let mut codes = self.texts(arguments);
                if self.is_found(*name, arguments)
                    && let Some(variable) = self.script.handle(*name)
                {
                    return (Code::call(&Self::member(&variable, "findInMap"), codes), Sort::Text);
                }
                codes.insert(0, self.logical_id(*name));
                (Code::call(&self.cdk("Fn.findInMap"), codes), Sort::Text)
            }
            Call::Plain(function, arguments) => self.plain(*function, arguments),
        }
    }

    fn plain(&mut self, function: Function, arguments: &[Expr<'_>]) -> (Code, Sort) {
        let (name, codes, given) = match (function, arguments) {
            (Function::Join, [glue, parts]) => {
                return (Code::call(self.own("join"), [self.value(glue), self.value(parts)]), Sort::Text);
            }
            (Function::Split, [Expr::Text(glue), text]) if !is_token(text) || looks_like_token(glue) => {
                return self.as_written("Fn::Split", arguments);
            }
            (Function::Select, [index, Expr::List(items)]) if !is_token(index) && !items.iter().any(is_token) => {
                return self.as_written("Fn::Select", arguments);
            }
            (Function::Cidr, [_, count, _]) if !matches!(count, Expr::Integer(1..=256)) => {
                return self.as_written("Fn::Cidr", arguments);
            }
            (Function::Select, [index, items]) => {
                ("Fn.select", vec![self.strictly(index, Sort::Number), self.strictly(items, Sort::Texts)], Sort::Text)
            }
            (Function::Cidr, [block, count, bits]) => {
                let bits = match bits {
                    Expr::Integer(bits) => S::literal(&bits.to_string()),
                    _ => self.strictly(bits, Sort::Text),
                };
                let (block, count) = (self.strictly(block, Sort::Text), self.strictly(count, Sort::Number));
                ("Fn.cidr", vec![block, count, bits], Sort::Texts)
            }
            (Function::SubWith, [text, Expr::Map(variables)]) => {
                let variables =
                    S::object(variables.iter().map(|(name, value)| (*name, self.strictly(value, Sort::Text))));
                ("Fn.sub", vec![self.value(text), variables], Sort::Text)
            }
            (Function::Length | Function::ToJsonString, [operand]) => {
                let code = if is_token(operand) { self.value(operand) } else { self.raw_value(operand) };
                match function {
                    Function::Length => ("Fn.len", vec![code], Sort::Number),
                    _ => ("Fn.toJsonString", vec![code], Sort::Text),
                }
            }
            (Function::GetAzs, [Expr::Text("")]) => ("Fn.getAzs", Vec::new(), Sort::Texts),
            (Function::GetAzs, _) => ("Fn.getAzs", self.texts(arguments), Sort::Texts),
            (Function::Base64, _) => ("Fn.base64", self.texts(arguments), Sort::Text),
            (Function::FindInMap, _) => ("Fn.findInMap", self.texts(arguments), Sort::Text),
            (Function::ImportValue, _) => ("Fn.importValue", self.texts(arguments), Sort::Text),
            (Function::RefAll, _) => ("Fn.refAll", self.texts(arguments), Sort::Texts),
            (Function::Split, _) => ("Fn.split", self.texts(arguments), Sort::Texts),
            (Function::Sub, _) => ("Fn.sub", self.texts(arguments), Sort::Text),
            (Function::ValueOf, _) => ("Fn.valueOf", self.texts(arguments), Sort::Text),
            (Function::ValueOfAll, _) => ("Fn.valueOfAll", self.texts(arguments), Sort::Texts),
            (Function::Join | Function::Select | Function::Cidr | Function::SubWith, _)
            | (Function::Length | Function::ToJsonString, _) => unreachable!("the plan counts the arguments"),
        };
        (Code::call(&self.cdk(name), codes), given)
    }

    fn texts(&mut self, arguments: &[Expr<'_>]) -> Vec<Code> {
        arguments.iter().map(|argument| self.strictly(argument, Sort::Text)).collect()
    }

    fn as_written(&mut self, key: &str, arguments: &[Expr<'_>]) -> (Code, Sort) {
        let arguments = Code::group("[", arguments.iter().map(|argument| self.loosely(argument)), ']');
        (self.raw(S::object([(key, arguments)])), Sort::Any)
    }

    pub(super) fn logical_id(&mut self, name: Name<'_>) -> Code {
        self.script
            .handle(name)
            .map_or_else(|| self.text(name.id), |variable| Self::member(&variable, "logicalId").into())
    }

    fn reference(&mut self, name: Name<'_>, wanted: Sort) -> (Code, Sort) {
        let Some((variable, entry)) = self.script.handle(name).zip(name.entry) else {
            return (Code::call(&self.cdk("Fn.ref"), [self.text(name.id)]), Sort::Text);
        };
        let (getter, given) = match &self.plan.entries[entry].body {
            Body::Parameter(parameter) => match (parameter.sort, wanted) {
                (Sort::Texts, Sort::Texts | Sort::Any) => ("valueAsList", Sort::Texts),
                (Sort::Integer | Sort::Number, Sort::Integer | Sort::Number | Sort::Any) => {
                    ("valueAsNumber", Sort::Number)
                }
                (Sort::Text | Sort::Integer | Sort::Number, Sort::Text | Sort::Any) => ("valueAsString", Sort::Text),
                _ => ("value", Sort::Any),
            },
            _ => ("ref", Sort::Text),
        };
        (Self::member(&variable, getter).into(), given)
    }

    fn attribute(&mut self, name: Name<'_>, attribute: &str) -> (Code, Sort) {
        // A construct's `getAtt("Ref")` writes a `Ref`, so an attribute with that name needs `Fn.getAtt`.
        let entry = name.entry.filter(|_| attribute != "Ref");
        let Some((variable, entry)) = self.script.handle(Name { entry, ..name }).zip(entry) else {
            return (Code::call(&self.cdk("Fn.getAtt"), [self.logical_id(name), self.text(attribute)]), Sort::Any);
        };
        let plan = self.plan.entries[entry].body.model().map(|(name, _)| &self.classes[name].plan);
        // An attribute has a getter for each type that it has had, and the last getter has the newest type.
        match plan.and_then(|plan| Some((plan, plan.getters.iter().rfind(|getter| getter.key == attribute)?))) {
            Some((plan, getter)) => {
                let given = match Encoding::of_attribute(plan.resource, getter.ty) {
                    Some(Encoding::String) => Sort::Text,
                    Some(Encoding::Number) => Sort::Number,
                    Some(Encoding::List) => Sort::Texts,
                    None => Sort::Any,
                };
                (format!("{variable}.{}", getter.name).into(), given)
            }
            None => (Code::call(&Self::member(&variable, "getAtt"), [self.text(attribute)]), Sort::Any),
        }
    }

    /// Whether `CfnMapping.findInMap` accepts these keys. It throws for a literal key that the mapping lacks.
    fn is_found(&self, name: Name<'_>, arguments: &[Expr<'_>]) -> bool {
        let Some(Body::Mapping(rows)) = name.entry.map(|entry| &self.plan.entries[entry].body) else { return false };
        let is = |key: &str, given: &Expr<'_>| matches!(given, Expr::Text(text) | Expr::Numeral(text) if *text == key);
        match arguments {
            [top, second] if !is_token(top) => rows
                .iter()
                .any(|(key, cells)| is(key, top) && (is_token(second) || cells.iter().any(|(key, _)| is(key, second)))),
            _ => true,
        }
    }

    fn interpolation(&mut self, gaps: &[Gap<'_>], last: &str) -> Code {
        if gaps.iter().map(|gap| &*gap.before).chain([last]).any(looks_like_token) {
            let escaped = |piece: &str| piece.replace("${", "${!");
            let text = String::from_iter(gaps.iter().map(|gap| format!("{}${{{}}}", escaped(&gap.before), gap.name)));
            return Code::call(&self.cdk("Fn.sub"), [self.text(&(text + &escaped(last)))]);
        }
        S::interpolation(self, gaps, last)
    }

    pub(super) fn predicate(&mut self, predicate: &Predicate<'_>) -> Code {
        let (name, operands) = match predicate {
            Predicate::Condition(name) => match self.script.handle(*name) {
                Some(variable) => return S::condition(self, variable),
                None => return self.raw_value(&Expr::Object(vec![("Condition", Expr::Text(name.id))])),
            },
            Predicate::Raw(json) => return self.raw_value(json),
            Predicate::And(operands) => ("And", operands.iter().map(|operand| self.predicate(operand)).collect()),
            Predicate::Or(operands) => ("Or", operands.iter().map(|operand| self.predicate(operand)).collect()),
            Predicate::Not(operand) => ("Not", vec![self.predicate(operand)]),
            Predicate::Test("Equals", operands) => {
                ("Equals", operands.iter().map(|operand| self.value(operand)).collect())
            }
            Predicate::Test(name, [list, other]) => {
                let sort = if *name == "EachMemberIn" { Sort::Texts } else { Sort::Text };
                (*name, vec![self.strictly(list, Sort::Texts), self.strictly(other, sort)])
            }
        };
        Code::call(&self.cdk(&format!("Fn.condition{name}")), operands)
    }
}
