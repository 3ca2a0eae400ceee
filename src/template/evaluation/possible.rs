//! Lists the values that an expression can have in any deployment, for `validate`.
//!
//! Every value that is returned is one that the expression really can have. The list is not complete: a parameter
//! contributes only its given value, or else its default and its allowed values, and an expression that needs a
//! resource contributes nothing.

use std::sync::Arc;

use foldhash::HashMap;

use super::functions::Function;
use super::parameters::{self, Parameter};
use super::pieces::{Piece, pieces};
use super::resolver::Resolver;
use super::term::{Form, Term};
use super::{Assumption, Evaluator, LONGEST_TEXT, MOST_VALUES};
use crate::template::document::{Kind, Scalar, Value};
use crate::template::finding::{enumerate, quote};
use crate::template::names::NameTable;
use crate::template::place::NodePlace;

/// One value that an expression can have.
#[derive(Clone)]
pub(in crate::template) struct Possible {
    /// A scalar or a list of scalars. Its place is that of the expression, so that findings point there.
    pub value: Value,
    pub basis: Basis,
}

/// Where a possible value comes from, and what was assumed to get it.
#[derive(Clone, Default)]
pub(in crate::template) struct Basis {
    pub assumptions: Vec<Assumption>,
    /// The places in the template that supply the value or its parts.
    pub origins: Vec<Origin>,
    /// Whether the expression can have other values too.
    pub is_one_of_several: bool,
    /// Whether a parameter with `NoEcho` went into the value, so that messages must not show it.
    pub is_secret: bool,
}

#[derive(Clone, PartialEq)]
pub(in crate::template) enum Origin {
    /// The value in a parameter file.
    Given(Arc<str>),
    Default(Arc<str>),
    AllowedValue(Arc<str>),
    Mapping([Arc<str>; 3]),
    /// The `DefaultValue` of `Fn::FindInMap`.
    Fallback,
}

impl Basis {
    /// Combines two bases. Returns `None` if they assume different values for the same parameter.
    fn join(&self, other: &Self) -> Option<Self> {
        let mut joined = self.clone();
        for assumption in &other.assumptions {
            match self.assumptions.iter().find(|(name, _)| *name == assumption.0) {
                Some(earlier) if earlier != assumption => return None,
                Some(_) => {}
                None => joined.assumptions.push(assumption.clone()),
            }
        }
        joined.origins.extend(other.origins.iter().filter(|origin| !self.origins.contains(origin)).cloned());
        joined.is_one_of_several |= other.is_one_of_several;
        joined.is_secret |= other.is_secret;
        Some(joined)
    }

    /// Puts the origins before a message, as in "with the default of `Days`, `45` is not allowed here".
    pub fn explain(&self, message: &str) -> String {
        let each = self.origins.iter().map(|origin| match origin {
            Origin::Given(parameter) => format!("the value given for {}", quote(parameter)),
            Origin::Default(parameter) => format!("the default of {}", quote(parameter)),
            Origin::AllowedValue(parameter) => format!("an allowed value of {}", quote(parameter)),
            Origin::Mapping(_) if self.is_secret => "the mapping's value for a `NoEcho` parameter".to_owned(),
            Origin::Mapping(keys) => format!("the value of {}", quote(&format!("Mappings.{}", keys.join(".")))),
            Origin::Fallback => "the `DefaultValue`".to_owned(),
        });
        if self.origins.is_empty() { message.to_owned() } else { format!("with {}, {message}", enumerate(each, "and")) }
    }
}

impl Evaluator<'_, '_> {
    /// The values that an expression can have.
    pub(in crate::template) fn values(self, expression: &Value) -> Vec<Possible> {
        if !self.steps.affords(1) {
            return Vec::new();
        }
        let place = expression.place;
        let Some((function, argument)) = expression.call() else {
            return match &expression.kind {
                Kind::Scalar(scalar) if !scalar.is_deferred() => {
                    vec![Possible { value: expression.clone(), basis: Basis::default() }]
                }
                Kind::List(items) => self.combine(items.iter().map(|item| self.values(item)), place, |items| {
                    Some(Kind::List(items.iter().map(|item| placed(item.clone(), place)).collect()))
                }),
                Kind::Scalar(_) | Kind::Null | Kind::Object(_) => Vec::new(),
            };
        };
        let operands = || argument.one_or_many().iter().map(|operand| self.values(operand));
        match (function, argument.one_or_many()) {
            ("Ref", [name]) => name.text().map(|name| self.parameter(name, place)).unwrap_or_default(),
            ("Fn::Sub", _) => {
                // A variable is worked out once however often the text uses it, or nested calls would double the work.
                let mut variables = HashMap::<*const Value, Vec<Possible>>::default();
                let each = pieces(expression).into_iter().map(|piece| match piece {
                    Piece::Expression(inner) if std::ptr::eq(inner, expression) => Vec::new(),
                    Piece::Expression(inner) => variables.entry(inner).or_insert_with(|| self.values(inner)).clone(),
                    piece => self.piece(&piece, place),
                });
                self.combine(each, place, |pieces| self.apply(Function::Concat, pieces, place))
            }
            ("Fn::Join" | "Fn::Split" | "Fn::Select" | "Fn::Cidr", _) => {
                self.combine(operands(), place, |operands| self.apply(Function::named(function), operands, place))
            }
            ("Fn::FindInMap", [mapping, first, second, fallback @ ..]) => {
                let fallback = fallback.first().and_then(|fallback| fallback.get("DefaultValue"));
                self.look_up([mapping, first, second], fallback, place)
            }
            _ => Vec::new(),
        }
    }

    /// The possible values of one piece of the expression at `place`.
    pub(in crate::template) fn piece(self, piece: &Piece<'_>, place: NodePlace) -> Vec<Possible> {
        match piece {
            Piece::Text(text) if text.len() > LONGEST_TEXT => Vec::new(),
            Piece::Text(text) => vec![Possible { value: string(text, place), basis: Basis::default() }],
            Piece::Variable(name) => self.parameter(name, place),
            Piece::Expression(inner) => self.values(inner),
        }
    }

    /// Calls `apply` on each combination of the operands' possible values whose assumptions agree with each other.
    fn combine(
        self,
        operands: impl Iterator<Item = Vec<Possible>>,
        place: NodePlace,
        apply: impl Fn(&[Value]) -> Option<Kind>,
    ) -> Vec<Possible> {
        let mut choices = vec![(Vec::new(), Basis::default())];
        for operand in operands {
            let pairs = choices.iter().flat_map(|choice| std::iter::repeat(choice).zip(&operand));
            let pairs = pairs.take_while(|((chosen, _), next): &(&(Vec<Value>, Basis), &Possible)| {
                self.steps.affords(1 + chosen.len() + next.value.one_or_many().len())
            });
            let extended = pairs.filter_map(|((chosen, basis), next)| {
                let basis = basis.join(&next.basis)?;
                Some((chosen.iter().chain([&next.value]).cloned().collect(), basis))
            });
            choices = extended.take(MOST_VALUES).collect();
            if choices.is_empty() || choices[0].0.len() > MOST_VALUES {
                return Vec::new();
            }
        }
        let applied = |(chosen, basis): (Vec<Value>, Basis)| {
            Some(Possible { value: Value { place, kind: apply(&chosen)? }, basis })
        };
        choices.into_iter().filter_map(applied).collect()
    }

    /// The result of a function for one combination of its operands' values.
    fn apply(self, function: Function, operands: &[Value], place: NodePlace) -> Option<Kind> {
        let operands = Vec::from_iter(operands.iter().map(Term::verbatim));
        let is_too_long = |term: &Term| term.text().is_some_and(|text| text.len() > LONGEST_TEXT);
        let result = (!operands.iter().any(is_too_long)).then(|| Term::call(function, operands))?;
        (self.steps.affords(result.size()) && !is_too_long(&result))
            .then(|| known_value(&result, place))?
            .map(|value| value.kind)
    }

    /// The possible values of a parameter or pseudo parameter.
    fn parameter(self, name: &str, place: NodePlace) -> Vec<Possible> {
        let Some(declaration) = self.declaration(name) else {
            let known = self.region.and_then(|region| parameters::regional_value(name, region));
            return Vec::from_iter(known.map(|text| Possible { value: string(text, place), basis: Basis::default() }));
        };
        // The default and allowed values of a Systems Manager parameter are keys in that store, not values.
        if declaration.is_stored() {
            return Vec::new();
        }
        let name: Arc<str> = name.into();
        let possible = |text: &Arc<str>, origin: Origin| {
            let basis = Basis {
                assumptions: vec![(name.clone(), text.clone())],
                is_one_of_several: !matches!(origin, Origin::Given(_)),
                origins: vec![origin],
                is_secret: declaration.is_secret(),
            };
            let value = self.steps.affords(1 + text.len() / 8).then(|| declaration.value(Term::string(text)))?;
            Some(Possible { value: known_value(&value, place)?, basis })
        };
        if let Some(text) = self.given_text(&name) {
            return Vec::from_iter(possible(text, Origin::Given(name.clone())));
        }
        let default = declaration.default();
        let others = declaration.allowed().iter().filter(|value| value.text() != default.and_then(Value::text));
        let stated = (default.map(|value| (value, Origin::Default(name.clone()))).into_iter())
            .chain(others.map(|value| (value, Origin::AllowedValue(name.clone()))));
        // A scalar whose text YAML changes is skipped: it has its own warning, and is not what the author meant.
        let is_changed = |scalar: &Scalar| {
            declaration.type_name() != "Number" && scalar.written.is_some() && !scalar.changes_only_case()
        };
        let of_stated = |(value, origin): (&Value, Origin)| {
            possible(&value.scalar().filter(|scalar| !is_changed(scalar))?.text, origin)
        };
        stated.take(MOST_VALUES).filter_map(of_stated).collect()
    }

    fn look_up(self, keys: [&Value; 3], fallback: Option<&Value>, place: NodePlace) -> Vec<Possible> {
        let [mapping, first, second] = keys;
        let (mut found, mut misses) = (Vec::new(), Vec::new());
        for (mapping_name, basis) in self.keys(mapping, self.mappings, &Basis::default()) {
            let Some(rows) = self.mappings.get(&mapping_name) else { continue };
            for (row_name, basis) in self.keys(first, rows, &basis) {
                let Some(row) = rows.get(&row_name) else {
                    misses.extend(rows.is_complete().then_some(basis));
                    continue;
                };
                for (key, mut basis) in self.keys(second, row, &basis) {
                    match row.get(&key) {
                        _ if found.len() == MOST_VALUES || self.steps.is_spent() => return found,
                        // Only literals are followed. A function in a mapping is invalid, and could recurse forever.
                        Some(value) if value.one_or_many().iter().all(|item| item.scalar().is_some()) => {
                            basis.origins.push(Origin::Mapping([mapping_name.clone(), row_name.clone(), key]));
                            let value = self.values(value).pop().map(|possible| placed(possible.value, place));
                            found.extend(value.map(|value| Possible { value, basis }));
                        }
                        Some(_) => {}
                        None => misses.extend(row.is_complete().then_some(basis)),
                    }
                }
            }
        }
        if [first, second].into_iter().any(|key| self.listed_keys(key).is_none()) {
            misses.push(Basis { is_one_of_several: true, ..Basis::default() });
        }
        let fallbacks = fallback.filter(|_| !misses.is_empty()).map(|value| self.values(value)).unwrap_or_default();
        for Possible { value, mut basis } in fallbacks {
            basis.origins.extend(basis.origins.is_empty().then_some(Origin::Fallback));
            let joined = misses.iter().filter_map(|miss| miss.join(&basis)).take(MOST_VALUES - found.len());
            found.extend(joined.map(|basis| Possible { value: placed(value.clone(), place), basis }));
        }
        found
    }

    /// The keys that an expression can select at one level of `Mappings`, without contradicting the assumptions in
    /// `earlier`. A key that is known only at deployment can be any key of that level.
    fn keys<T>(self, key: &Value, level: &NameTable<'_, T>, earlier: &Basis) -> Vec<(Arc<str>, Basis)> {
        let keys = self.listed_keys(key).unwrap_or_else(|| {
            let mut names = Vec::from_iter(level.names().filter(|_| self.steps.affords(1)).map(Arc::<str>::from));
            names.sort_unstable();
            let parameter = key.argument_of("Ref").and_then(Value::scalar);
            // Each key is a guess at the value of the expression, which may be a secret.
            let is_secret = Resolver::for_checking(self, &|_| None).resolve(key).holds_secret();
            let guess = |name: Arc<str>| {
                let assumptions = Vec::from_iter(parameter.map(|parameter| (parameter.text.clone(), name.clone())));
                (name, Basis { assumptions, is_one_of_several: true, is_secret, ..Basis::default() })
            };
            names.into_iter().take(MOST_VALUES).map(guess).collect()
        });
        keys.into_iter().filter_map(|(key, basis)| Some((key, earlier.join(&basis)?))).collect()
    }

    /// Every text that a key can have, or `None` if the template does not list them all.
    fn listed_keys(self, key: &Value) -> Option<Vec<(Arc<str>, Basis)>> {
        let values = self.values(key);
        let is_restricted = |(name, _): &Assumption| {
            let is_limited = |declaration: Parameter<'_>| !declaration.allowed().is_empty();
            self.given_text(name).is_some() || self.declaration(name).is_none_or(is_limited)
        };
        let is_listed = !values.is_empty() && values.iter().flat_map(|key| &key.basis.assumptions).all(is_restricted);
        // The key's origins are dropped, so that a message names only the mapping's entry.
        let text = |Possible { value, basis }| Some((value.scalar()?.text.clone(), Basis { origins: vec![], ..basis }));
        is_listed.then(|| values.into_iter().filter_map(text).collect())
    }
}

/// Moves a value, and the items of a list, to `place`.
fn placed(value: Value, place: NodePlace) -> Value {
    match value.kind {
        Kind::List(items) => {
            Value { place, kind: Kind::List(items.into_iter().map(|item| placed(item, place)).collect()) }
        }
        kind => Value { place, kind },
    }
}

fn string(text: &str, place: NodePlace) -> Value {
    Value { place, kind: Kind::string(text) }
}

/// A term as a value at `place`, if it is a known scalar or a list of known values.
fn known_value(term: &Term, place: NodePlace) -> Option<Value> {
    let kind = match term.form() {
        Form::Scalar(scalar) if !scalar.is_deferred() => Kind::Scalar(scalar.clone()),
        Form::List(items) => Kind::List(items.iter().map(|item| known_value(item, place)).collect::<Option<_>>()?),
        _ => return None,
    };
    Some(Value { place, kind })
}
