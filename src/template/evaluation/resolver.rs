//! Reduces expressions to terms, for one deployment.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use foldhash::HashMap;

use super::Evaluator;
use super::functions::Function;
use super::parameters::regional_value;
use super::pieces::{Piece, sub_pieces};
use super::term::{Form, Term};
use crate::template::document::Value;
use crate::template::grammar::pseudo_returns;
use crate::template::names::NameTable;

/// How many conditions may refer to each other in a chain. CloudFormation allows a template 200 conditions.
const DEEPEST_CONDITION: usize = 256;

/// How deeply a term may nest. Walks over a term are recursive.
const DEEPEST_TERM: usize = 1024;

/// Gives the text of a parameter or pseudo parameter, or `None` if it has no value.
type ParameterTexts<'a> = &'a dyn Fn(&str) -> Option<Term>;

/// Once the evaluator's steps have run out, the terms that a resolver returns must be ignored.
pub(crate) struct Resolver<'a, 't> {
    evaluator: Evaluator<'a, 't>,
    texts: ParameterTexts<'a>,
    /// Whether the terms serve `validate`, which needs only known results and stands for many deployments.
    is_checking: bool,
    conditions: RefCell<HashMap<Arc<str>, Term>>,
    /// How many named conditions are being worked out.
    open_conditions: Cell<usize>,
}

impl<'a, 't> Resolver<'a, 't> {
    pub fn new(evaluator: Evaluator<'a, 't>, texts: ParameterTexts<'a>) -> Self {
        Self { evaluator, texts, is_checking: false, conditions: RefCell::default(), open_conditions: Cell::new(0) }
    }

    pub(super) fn for_checking(evaluator: Evaluator<'a, 't>, texts: ParameterTexts<'a>) -> Self {
        Self { is_checking: true, ..Self::new(evaluator, texts) }
    }

    pub fn resolve(&self, expression: &Value) -> Term {
        let is_loop_or_macro = |function: &str| function == "Fn::Transform" || function.starts_with("Fn::ForEach");
        match expression.call() {
            _ if !self.evaluator.steps.affords(1) => Term::new(Form::Invalid),
            // A macro supplies the keys of the object that it stands in, so that object stays an object.
            Some((function, argument)) if !is_loop_or_macro(function) => self.charged(self.call(function, argument)),
            _ => Term::of_members(expression, &|member| self.resolve(member)),
        }
    }

    /// Reduces the definition of a condition.
    pub fn test(&self, test: &Value) -> Term {
        if let Some(name) = test.get("Condition") {
            return self.condition(name);
        }
        match test.call().and_then(|(function, operands)| Some((function, operands.list()?))) {
            _ if !self.evaluator.steps.affords(1) => Term::new(Form::Invalid),
            Some((function @ ("Fn::And" | "Fn::Or" | "Fn::Not"), operands)) => self.charged(Term::call(
                Function::named(function),
                operands.iter().map(|operand| self.test(operand)).collect(),
            )),
            // Authors edit a literal, or a comparison of two, to switch a feature on or off. So `validate` leaves the
            // outcome open.
            Some(("Fn::Equals", [left, right])) if self.is_checking && left.call().or(right.call()).is_none() => {
                opaque("Fn::Equals", Term::verbatim(test))
            }
            None if self.is_checking => opaque("Condition", Term::verbatim(test)),
            _ => self.resolve(test),
        }
    }

    /// The outcome of the condition that `name` names.
    pub fn condition(&self, name: &Value) -> Term {
        let name = self.resolve(name);
        let undecided = || opaque("Condition", name.clone());
        let Some((text, test)) = name.text().and_then(|text| Some((text, self.evaluator.conditions.get(text)?))) else {
            return undecided();
        };
        if let Some(known) = self.conditions.borrow().get(text) {
            return known.clone();
        }
        if self.open_conditions.get() == DEEPEST_CONDITION {
            self.give_up();
            return undecided();
        }
        // A condition that refers back to itself finds this entry, which ends the circle.
        self.conditions.borrow_mut().insert(text.into(), undecided());
        self.open_conditions.update(|open| open + 1);
        let outcome = self.test(test);
        self.open_conditions.update(|open| open - 1);
        self.conditions.borrow_mut().insert(text.into(), outcome.clone());
        outcome
    }

    /// What `Ref` returns for a name.
    pub fn reference(&self, name: &str) -> Term {
        if let Some(declaration) = self.evaluator.declaration(name) {
            return (self.texts)(name).map_or_else(|| declaration.unknown_value(name), |text| declaration.value(text));
        }
        let regional = || regional_value(name, self.evaluator.region?).map(Term::string);
        match name {
            "AWS::NoValue" => Term::absent(),
            _ if pseudo_returns(name).is_some() => {
                (self.texts)(name).or_else(regional).unwrap_or_else(|| Term::input(name, Vec::new()))
            }
            // A name with a dot is a part of what a transform or a module makes of the resource before the dot.
            _ => attribute(&[Term::string(name)])
                .unwrap_or_else(|| Term::new(Form::Reference { id: name.into(), attribute: None })),
        }
    }

    /// Charges the budget for a function's result, since nested calls can grow a term exponentially.
    fn charged(&self, term: Term) -> Term {
        if term.depth() > DEEPEST_TERM {
            self.give_up();
        } else if self.evaluator.steps.affords(term.size()) {
            return term;
        }
        Term::new(Form::Invalid)
    }

    /// Uses up the budget, unless an unknown result is good enough.
    fn give_up(&self) {
        self.evaluator.steps.spend(if self.is_checking { 0 } else { usize::MAX });
    }

    fn call(&self, name: &str, argument: &Value) -> Term {
        let result = match (name, argument.one_or_many()) {
            ("Ref", [target]) => public_text(&self.resolve(target)).map(|target| self.reference(target)),
            ("Fn::GetAtt", steps) => attribute(&Vec::from_iter(steps.iter().map(|step| self.resolve(step)))),
            ("Fn::Sub", [text, variables @ ..]) => self.substitute(text, variables.first()),
            ("Fn::If", [condition, yes, no]) => Some(match self.condition(condition) {
                test if let Some(is_true) = test.truth() => self.resolve(if is_true { yes } else { no }),
                test => Term::choice(&test, self.resolve(yes), self.resolve(no)),
            }),
            ("Fn::FindInMap", [mapping, first, second, options @ ..]) => {
                let fallback = options.first().and_then(|options| options.get("DefaultValue"));
                Some(self.find_in_map([mapping, first, second].map(|key| self.resolve(key)), fallback))
            }
            // `AWS::NoValue` keeps its position in the list, and can be selected.
            ("Fn::Select", [index, list]) if let Some(items) = list.list() => {
                let index = self.resolve(index);
                let entries = (0..).zip(items).map(|(position, item): (usize, _)| (position.to_string(), item));
                let entry = |(position, item): (String, _)| Term::list([Term::string(&position), self.resolve(item)]);
                let arguments = [index, Term::new(Form::Invalid)].into_iter().chain(entries.map(entry));
                Some(Term::call(Function::Lookup, arguments.collect()))
            }
            ("Fn::GetAZs", [region]) if region.text() == Some("") => {
                Some(Term::call(Function::GetAzs, vec![self.reference("AWS::Region")]))
            }
            _ => None,
        };
        result.unwrap_or_else(|| {
            let function = Function::named(name);
            let arguments =
                if function.takes_one_value() { std::slice::from_ref(argument) } else { argument.one_or_many() };
            Term::call(function, arguments.iter().map(|argument| self.resolve(argument)).collect())
        })
    }

    fn substitute(&self, text: &Value, variables: Option<&Value>) -> Option<Term> {
        let text = self.resolve(text);
        let entries = variables.map(Value::entries).unwrap_or_default().iter();
        let own: HashMap<&str, Term> = entries.map(|entry| (&*entry.key, self.resolve(&entry.value))).collect();
        let fill = |piece| match piece {
            Piece::Text(plain) => Term::string(plain),
            Piece::Variable(name) if let Some(value) = own.get(name) => value.clone(),
            Piece::Variable(name) => self.charged(self.reference(name)),
            Piece::Expression(inner) => self.resolve(inner),
        };
        Some(Term::call(Function::Concat, sub_pieces(public_text(&text)?)?.into_iter().map(fill).collect()))
    }

    fn find_in_map(&self, [mapping, first, second]: [Term; 3], fallback: Option<&Value>) -> Term {
        let fallback = fallback.map_or_else(|| Term::new(Form::Invalid), |fallback| self.resolve(fallback));
        // The call stands for its own result where the entries do not settle that.
        let options = (!fallback.is_invalid()).then(|| Term::object([("DefaultValue".into(), fallback.clone())]));
        let unknown =
            opaque("Fn::FindInMap", Term::list([&mapping, &first, &second].into_iter().cloned().chain(options)));
        // A function in a mapping is invalid, and could recurse forever, so values are taken as they are written.
        let of_row = |row: &NameTable<'t, &'t Value>| {
            self.look_up(row, &second, [&fallback, &unknown], |value| Term::verbatim(value))
        };
        let of_mapping = |rows: &NameTable<'t, _>| self.look_up(rows, &first, [&fallback, &unknown], of_row);
        self.look_up(self.evaluator.mappings, &mapping, [&Term::new(Form::Invalid), &unknown], of_mapping)
    }

    /// Looks up a key at one level of `Mappings`. For an unknown key, the result holds every entry of that level.
    fn look_up<T>(
        &self,
        level: &NameTable<'t, T>,
        key: &Term,
        [fallback, unknown]: [&Term; 2],
        of_entry: impl Fn(&T) -> Term,
    ) -> Term {
        match key.known_text() {
            Some(name) if let Some(entry) = level.get(&name) => of_entry(entry).made_from(key),
            Some(_) if level.is_complete() => fallback.clone().made_from(key),
            // A macro may supply the entry.
            Some(_) => unknown.clone(),
            None if self.is_checking || (!level.is_complete() && level.iter().len() == 0) => unknown.clone(),
            None => {
                let mut entries = Vec::from_iter(level.iter().filter(|_| self.evaluator.steps.affords(1)));
                entries.sort_unstable_by_key(|(name, _)| *name);
                let entries = entries
                    .into_iter()
                    .map(|(name, entry)| Term::list([Term::string(name), self.charged(of_entry(entry))]));
                Term::call(Function::Lookup, [key.clone(), fallback.clone()].into_iter().chain(entries).collect())
            }
        }
    }
}

/// The text of a scalar that may be used as a name. Names are shown, so a secret cannot be one.
fn public_text(term: &Term) -> Option<&str> {
    term.text().filter(|_| !term.holds_secret())
}

fn opaque(function: &str, argument: Term) -> Term {
    Term::call(Function::Other(function.into()), vec![argument])
}

/// The result of `Fn::GetAtt` for the parts of `Resource.Attribute`. Returns `None` if they name no attribute.
fn attribute(steps: &[Term]) -> Option<Term> {
    let reference = |id: &str, attribute: Option<&str>| {
        Term::new(Form::Reference { id: id.into(), attribute: attribute.map(Arc::from) })
    };
    match steps.iter().map(public_text).collect::<Option<Vec<_>>>() {
        Some(names) => names.join(".").split_once('.').map(|(id, attribute)| reference(id, Some(attribute))),
        // The attribute's name is unknown, but the value still depends on the resource.
        None => {
            let (resource, rest) = steps.split_first()?;
            let steps = [reference(public_text(resource)?, None)].into_iter().chain(rest.iter().cloned());
            Some(opaque("Fn::GetAtt", Term::list(steps)))
        }
    }
}
