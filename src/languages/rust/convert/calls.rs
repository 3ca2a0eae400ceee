//! Prints intrinsic functions, references and the predicates of conditions as Rust code.

use super::values::text;
use super::{Printer, entries, literals, snake};
use crate::convert::layout::Code;
use crate::convert::plan::{Body, Call, Expr, Function, Gap, Name, Predicate, Sort};
use crate::languages::rust::plan::Reads;
use crate::model::{Kind, Resource, Type};

/// Whether the bindings accept an expression of the sort `given` where `wanted` is expected, without `.untyped()`.
fn accepts(wanted: Sort, given: Sort) -> bool {
    match (wanted, given) {
        (Sort::Any, _) | (_, Sort::Any) => true,
        (Sort::Text, Sort::Integer | Sort::Number | Sort::Boolean) => true,
        (Sort::TextEnum, Sort::Text) | (Sort::IntegerEnum | Sort::Number, Sort::Integer) => true,
        _ => wanted == given && wanted != Sort::Other,
    }
}

/// The sort of value that reading an attribute of this type gives.
fn sort_of(resource: &Resource, ty: &Type) -> Sort {
    match &ty.kind {
        _ if resource.is_text(ty) => Sort::Text,
        Kind::Any => Sort::Any,
        Kind::Integer | Kind::Long => Sort::Integer,
        Kind::Number => Sort::Number,
        Kind::Boolean => Sort::Boolean,
        Kind::List { items } if resource.is_text(items) => Sort::Texts,
        _ => Sort::Other,
    }
}

impl<'p> Printer<'p> {
    pub(super) fn call(&mut self, call: &'p Call<'p>, wanted: Sort) -> Code {
        let (code, given) = match call {
            Call::Ref(name) if let Some(variable) = self.script.handle(*name) => {
                let (given, method) =
                    self.parameter_sort(*name).map_or((Sort::Text, ".reference()"), |sort| (sort, ""));
                if accepts(wanted, given) {
                    return format!("&{variable}").into();
                }
                (format!("{variable}{method}").into(), given)
            }
            Call::Ref(name) => (Code::call("fns::reference", [text(name.id)]), Sort::Any),
            Call::Pseudo(name) => {
                let given = match *name {
                    "NoValue" => Sort::Any,
                    "NotificationARNs" => Sort::Texts,
                    _ => Sort::Text,
                };
                (format!("pseudo::{}()", snake(name)).into(), given)
            }
            Call::GetAtt(name, attribute) => self.attribute(*name, attribute),
            Call::Interpolation(gaps, last) => (self.interpolation(gaps, last), Sort::Text),
            Call::If(condition, [then, otherwise]) => {
                let arguments = [self.condition(*condition), self.value(then), self.value(otherwise)];
                (Code::call("fns::if_else", arguments), Sort::Any)
            }
            Call::FindInMap(name, arguments) => self.find_in_map(*name, arguments),
            Call::Plain(function, arguments) => {
                let (name, given) = match function {
                    Function::Base64 => ("base64", Sort::Text),
                    Function::Cidr => ("cidr", Sort::Texts),
                    Function::FindInMap if arguments.len() > 3 => ("find_in_map_or", Sort::Any),
                    Function::FindInMap => ("find_in_map", Sort::Any),
                    Function::GetAzs => ("get_azs", Sort::Texts),
                    Function::ImportValue => ("import_value", Sort::Text),
                    Function::Join => ("join", Sort::Text),
                    Function::Length => ("length", Sort::Integer),
                    Function::RefAll => ("ref_all", Sort::Texts),
                    Function::Select => ("select", Sort::Any),
                    Function::Split => ("split", Sort::Texts),
                    Function::Sub => ("sub", Sort::Text),
                    Function::SubWith => ("sub_with", Sort::Text),
                    Function::ToJsonString => ("to_json_string", Sort::Text),
                    Function::ValueOf => ("value_of", Sort::Any),
                    Function::ValueOfAll => ("value_of_all", Sort::Texts),
                };
                (Code::call(&format!("fns::{name}"), self.values(arguments)), given)
            }
        };
        if accepts(wanted, given) { code } else { code.before(".untyped()") }
    }

    /// The variable of the entry that a `Ref` names. None for any other call, and if the variable is not declared yet.
    pub(super) fn variable_of(&mut self, call: &Call<'_>) -> Option<String> {
        if let Call::Ref(name) = call { self.script.handle(*name) } else { None }
    }

    fn body_of(&self, name: Name<'_>) -> Option<&'p Body<'p>> {
        Some(&self.plan.entries[name.entry?].body)
    }

    fn parameter_sort(&self, name: Name<'_>) -> Option<Sort> {
        if let Body::Parameter(parameter) = self.body_of(name)? {
            Some(entries::parameter_sort(parameter))
        } else {
            None
        }
    }

    fn attribute(&mut self, name: Name<'_>, attribute: &str) -> (Code, Sort) {
        let Some(variable) = self.script.handle(name) else {
            return (Code::call("fns::get_att", [text(name.id), text(attribute)]), Sort::Any);
        };
        let model = self.body_of(name).and_then(Body::model);
        let typed = model.and_then(|(name, resource)| {
            let plan = &self.classes[name].plan;
            let mut prefixed = plan.accessors.iter().filter_map(|method| match method.reads {
                Reads::Prefix(prefix) => Some((method, Some(text(attribute.strip_prefix(prefix)?)))),
                Reads::Attribute(..) => None,
            });
            let newest = plan.accessors_of(attribute).last().map(|method| (method, None));
            let (method, argument) = newest.or_else(|| prefixed.next())?;
            Some((Code::call(&format!("{variable}.{}", method.name), argument), sort_of(resource, method.ty)))
        });
        let by_name = || Code::call("fns::get_att", [format!("{variable}.id()").into(), text(attribute)]);
        typed.unwrap_or_else(|| (by_name(), Sort::Any))
    }

    fn find_in_map(&mut self, name: Name<'_>, arguments: &'p [Expr<'p>]) -> (Code, Sort) {
        let mut codes = self.values(arguments);
        let suffix = if arguments.len() > 2 { "_or" } else { "" };
        let sort =
            if let Some(Body::Mapping(rows)) = self.body_of(name) { entries::mapping_sort(rows) } else { Sort::Any };
        // The mapping's `find_or` takes only a default of the mapping's own type. Any other needs the untyped function.
        let is_typed = arguments.get(2).is_none_or(|default| sort == Sort::Text && matches!(default, Expr::Text(_)));
        match self.script.handle(Name { entry: name.entry.filter(|_| is_typed), ..name }) {
            Some(variable) => (Code::call(&format!("{variable}.find{suffix}"), codes), sort),
            None => {
                codes.insert(0, text(name.id));
                (Code::call(&format!("fns::find_in_map{suffix}"), codes), Sort::Any)
            }
        }
    }

    /// Prints a `sub!`. The format string captures the variables of declared entries. Other references become
    /// arguments, which get names if there are several.
    fn interpolation(&mut self, gaps: &'p [Gap<'p>], last: &str) -> Code {
        let escaped = |piece: &str| piece.replace('{', "{{").replace('}', "}}");
        let is_captured = |printer: &Self, gap: &Gap<'_>| match gap.call {
            Call::Ref(name) => printer.script.is_declared(name) && printer.parameter_sort(name) != Some(Sort::Texts),
            _ => false,
        };
        let has_names = gaps.iter().filter(|gap| !is_captured(self, gap)).count() > 1;
        let (mut format, mut arguments) = (String::new(), indexmap::IndexMap::<String, (&str, Code)>::new());
        for gap in gaps {
            let mut name = String::new();
            if is_captured(self, gap) {
                name.extend(self.variable_of(&gap.call));
            } else {
                if has_names {
                    name = snake(gap.name.strip_prefix("AWS::").unwrap_or(gap.name));
                    let is_taken = |name: &str| arguments.get(name).is_some_and(|(other, _)| *other != gap.name);
                    while !self.is_free_name(&name) || is_taken(&name) {
                        name.insert_str(0, "the_");
                    }
                }
                let code = self.call(&gap.call, Sort::Text);
                let code = if has_names { code.after(format!("{name} = ")) } else { code };
                arguments.insert(name.clone(), (gap.name, code));
            }
            format.extend([&escaped(&gap.before), "{", &name, "}"]);
        }
        let format = Code::from(literals::string(&(format + &escaped(last))));
        Code::call("sub!", std::iter::once(format).chain(arguments.into_values().map(|(_, code)| code)))
    }

    fn is_free_name(&self, name: &str) -> bool {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && !crate::languages::rust::idents::is_keyword(name)
            && !self.script.is_variable(name)
    }

    /// Prints a `&Condition`.
    pub(super) fn condition(&mut self, name: Name<'_>) -> Code {
        match self.script.handle(name) {
            Some(variable) => format!("&{variable}").into(),
            None => Code::call("&Condition::named", [text(name.id)]),
        }
    }

    /// Prints an expression that converts to a `Predicate`.
    pub(super) fn predicate(&mut self, predicate: &'p Predicate<'p>) -> Code {
        match predicate {
            Predicate::Condition(name) => self.condition(*name),
            Predicate::And(operands) => {
                Code::group("and![", operands.iter().map(|operand| self.predicate(operand)), ']')
            }
            Predicate::Or(operands) => Code::group("or![", operands.iter().map(|operand| self.predicate(operand)), ']'),
            Predicate::Not(operand) => Code::call("fns::not", [self.predicate(operand)]),
            Predicate::Test(name, operands) => Code::call(&format!("fns::{}", snake(name)), self.values(operands)),
            Predicate::Raw(json) => Code::call(&format!("{}::Predicate::raw", self.crate_name), [self.json(json)]),
        }
    }
}
