//! Works out which values an expression can have, given the template's parameters and mappings and the region.
//!
//! Every value that is returned is one that the expression really can have. The list is not complete: a parameter
//! contributes only its default and its allowed values, and an expression that needs a resource contributes nothing.

use std::sync::Arc;

use super::names::NameTable;
use crate::base::budget::Budget;
use crate::ir::errata::TemplateFacts;
use crate::template::document::{Kind, Scalar, Value};
use crate::template::finding::{enumerate, quote};
use crate::template::place::NodePlace;

/// A longer text is treated as unknown, because nested `Fn::Join` and `Fn::Sub` calls can grow it exponentially.
const LONGEST_TEXT: usize = 4096;

/// An expression's further values are dropped, because each parameter in it multiplies their number.
const MOST_VALUES: usize = 256;

/// This limit ends the evaluation of conditions that refer to each other in a cycle.
const DEEPEST_CONDITION: usize = 32;

/// One mapping: its rows by first key, and in each row the values by second key.
pub(super) type Mapping<'t> = NameTable<'t, NameTable<'t, &'t Value>>;

/// The name of a parameter or pseudo parameter, and the value that it is assumed to have.
pub(super) type Assumption = (Arc<str>, Arc<str>);

/// One value that an expression can have.
#[derive(Clone)]
pub(super) struct Possible {
    /// A scalar or a list of scalars. Its place is that of the expression, so that findings point there.
    pub value: Value,
    pub basis: Basis,
}

/// Where a possible value comes from, and what was assumed to get it.
#[derive(Clone, Default)]
pub(super) struct Basis {
    pub assumptions: Vec<Assumption>,
    /// The places in the template that supply the value or its parts.
    pub origins: Vec<Origin>,
    /// Whether the expression can have other values too.
    pub is_one_of_several: bool,
    /// Whether a parameter with `NoEcho` went into the value, so that messages must not show it.
    pub is_secret: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Origin {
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
            Origin::Default(parameter) => format!("the default of {}", quote(parameter)),
            Origin::AllowedValue(parameter) => format!("an allowed value of {}", quote(parameter)),
            Origin::Mapping(keys) => format!("the value of {}", quote(&format!("Mappings.{}", keys.join(".")))),
            Origin::Fallback => "the `DefaultValue`".to_owned(),
        });
        if self.origins.is_empty() { message.to_owned() } else { format!("with {}, {message}", enumerate(each, "and")) }
    }
}

/// One part of the text that an expression produces.
pub(super) enum Piece<'v> {
    Text(&'v str),
    /// The result of `Ref` or `Fn::GetAtt` for this name.
    Variable(&'v str),
    Expression(&'v Value),
}

/// Splits an expression into the parts of its text. `Fn::Sub` and `Fn::Join` are taken apart if their arguments are
/// literal enough; any other function is a single piece.
pub(super) fn pieces(value: &Value) -> Vec<Piece<'_>> {
    let taken_apart = || match value.call().map(|(function, argument)| (function, argument.one_or_many())) {
        None => Some(vec![Piece::Text(value.known_text()?)]),
        Some(("Ref", [name])) => Some(vec![Piece::Variable(name.text()?)]),
        Some(("Fn::Join", [delimiter, items])) => {
            let (delimiter, mut joined) = (delimiter.text()?, Vec::new());
            for (index, item) in items.list()?.iter().enumerate() {
                // An item that is `AWS::NoValue` also removes a delimiter, so the text is unknown.
                if item.holds(&Value::is_no_value) {
                    return None;
                }
                joined.extend((index > 0).then_some(Piece::Text(delimiter)));
                joined.extend(pieces(item));
            }
            Some(joined)
        }
        Some(("Fn::Sub", [text, variables @ ..])) => {
            let mut parts = text.known_text()?.split("${");
            let mut filled = vec![Piece::Text(parts.next()?)];
            for part in parts.take(MOST_VALUES + 1) {
                if let Some(escaped) = part.strip_prefix('!') {
                    filled.extend([Piece::Text("${"), Piece::Text(escaped)]);
                    continue;
                }
                let (name, rest) = part.split_once('}')?;
                let own = variables.first().and_then(|variables| variables.get(name.trim()));
                filled.push(match own {
                    Some(own) if let Some(text) = own.known_text() => Piece::Text(text),
                    Some(own) => {
                        own.argument_of("Ref").and_then(Value::text).map_or(Piece::Expression(own), Piece::Variable)
                    }
                    None => Piece::Variable(name.trim()),
                });
                filled.push(Piece::Text(rest));
            }
            (filled.len() <= 2 * MOST_VALUES).then_some(filled)
        }
        Some(_) => None,
    };
    taken_apart().unwrap_or_else(|| vec![Piece::Expression(value)])
}

#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a, 't> {
    pub mappings: &'a NameTable<'t, Mapping<'t>>,
    /// The declaration of each parameter. A pseudo parameter has none.
    pub parameters: &'a NameTable<'t, Option<&'t Value>>,
    pub conditions: &'a NameTable<'t, &'t Value>,
    pub region: Option<&'a str>,
    /// If this is set, only these parameters have a value, and unknown mapping keys are not guessed.
    pub assumed: Option<&'a [Assumption]>,
    pub steps: &'a Budget,
}

impl<'a> Evaluator<'a, '_> {
    /// The text of an expression, if the region and the assumed parameter values are enough to determine it.
    pub fn text(self, value: &Value, assumed: &'a [Assumption]) -> Option<Arc<str>> {
        let only = Self { assumed: Some(assumed), ..self }.values(value).pop()?;
        Some(only.value.scalar()?.text.clone())
    }

    /// The outcome of a condition, if the region and the assumed parameter values are enough to determine it.
    pub fn holds(self, test: &Value, assumed: &'a [Assumption]) -> Option<bool> {
        self.holds_within(test, assumed, DEEPEST_CONDITION)
    }

    fn holds_within(self, test: &Value, assumed: &'a [Assumption], depth: usize) -> Option<bool> {
        let depth = depth.checked_sub(1).filter(|_| self.steps.affords(1))?;
        let holds = |operand: &Value| self.holds_within(operand, assumed, depth);
        if let Some(name) = test.get("Condition") {
            return holds(self.conditions.get(name.text()?)?);
        }
        let (function, operands) = test.call()?;
        match (function, operands.list()?) {
            ("Fn::Not", [operand]) => holds(operand).map(|holds| !holds),
            // A comparison of two literals stays undecided, because authors edit it to switch a feature on or off.
            ("Fn::Equals", [left, right]) if left.call().or(right.call()).is_some() => {
                Some(self.text(left, assumed)? == self.text(right, assumed)?)
            }
            ("Fn::And" | "Fn::Or", operands) => {
                let (decisive, outcomes) = (function == "Fn::Or", Vec::from_iter(operands.iter().map(holds)));
                let is_decided = outcomes.contains(&Some(decisive));
                if is_decided { Some(decisive) } else { (!outcomes.contains(&None)).then_some(!decisive) }
            }
            _ => None,
        }
    }

    pub fn values(self, expression: &Value) -> Vec<Possible> {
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
                let each = pieces(expression).into_iter().map(|piece| match piece {
                    Piece::Expression(inner) if std::ptr::eq(inner, expression) => Vec::new(),
                    piece => self.piece(&piece, place),
                });
                self.combine(each, place, |pieces| join(pieces, ""))
            }
            ("Fn::Join", [_, _]) => self.combine(operands(), place, |pair| join(pair[1].list()?, pair[0].text()?)),
            ("Fn::Split", [_, _]) => self.combine(operands(), place, |pair| {
                let delimiter = pair[0].text().filter(|delimiter| !delimiter.is_empty())?;
                let text =
                    pair[1].text().filter(|text| text.len() <= LONGEST_TEXT && self.steps.affords(text.len() / 8))?;
                Some(Kind::List(text.split(delimiter).map(|item| string(item, place)).collect()))
            }),
            ("Fn::Select", [_, _]) => self.combine(operands(), place, |pair| {
                Some(pair[1].list()?.get(pair[0].text()?.parse::<usize>().ok()?)?.kind.clone())
            }),
            ("Fn::FindInMap", [mapping, first, second, fallback @ ..]) => {
                let fallback = fallback.first().and_then(|fallback| fallback.get("DefaultValue"));
                self.look_up([mapping, first, second], fallback, place)
            }
            _ => Vec::new(),
        }
    }

    /// The possible values of one piece of the expression at `place`.
    pub fn piece(self, piece: &Piece<'_>, place: NodePlace) -> Vec<Possible> {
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

    /// The possible values of a parameter or pseudo parameter.
    fn parameter(self, name: &str, place: NodePlace) -> Vec<Possible> {
        let declaration = self.parameters.get(name).copied().flatten();
        let setting = |key| declaration.and_then(|declaration| declaration.get(key));
        let type_name = setting("Type").and_then(Value::text).unwrap_or_default();
        let value_of = |text: &str| match type_name {
            _ if type_name.starts_with("List<") || type_name == "CommaDelimitedList" => {
                Value { place, kind: Kind::List(text.split(',').map(|item| string(item.trim(), place)).collect()) }
            }
            _ => string(text, place),
        };
        let assumed = self.assumed.unwrap_or_default().iter().find(|(assumed, _)| **assumed == *name);
        let known = match name {
            _ if let Some((_, text)) = assumed => Some(&**text),
            "AWS::Region" => self.region,
            "AWS::Partition" => self.region.and_then(|region| TemplateFacts::builtin().partition_of(region)),
            _ => None,
        };
        // The default and allowed values of a Systems Manager parameter are keys in that store, not values.
        let is_stored = TemplateFacts::builtin().parameter_stores.iter().any(|store| type_name.starts_with(store));
        if known.is_some() || self.assumed.is_some() || is_stored {
            return Vec::from_iter(known.map(|text| Possible { value: value_of(text), basis: Basis::default() }));
        }
        let name: Arc<str> = name.into();
        let allowed = setting("AllowedValues").and_then(Value::list).unwrap_or_default();
        let default = setting("Default");
        let others = allowed.iter().filter(|value| value.text() != default.and_then(Value::text));
        let stated = (default.map(|value| (value, Origin::Default(name.clone()))).into_iter())
            .chain(others.map(|value| (value, Origin::AllowedValue(name.clone()))));
        let possible = |(value, origin): (&Value, Origin)| {
            // A scalar whose text YAML changes is skipped: it has its own warning, and is not what the author meant.
            let is_changed =
                |scalar: &Scalar| type_name != "Number" && scalar.written.is_some() && !scalar.changes_only_case();
            let text = &value.scalar().filter(|scalar| !scalar.is_deferred() && !is_changed(scalar))?.text;
            let basis = Basis {
                assumptions: vec![(name.clone(), text.clone())],
                origins: vec![origin],
                is_one_of_several: true,
                is_secret: setting("NoEcho").and_then(|flag| flag.scalar()?.boolean()) == Some(true),
            };
            self.steps.affords(1 + text.len() / 8).then(|| Possible { value: value_of(text), basis })
        };
        stated.take(MOST_VALUES).filter_map(possible).collect()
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
        if self.assumed.is_none() && [first, second].into_iter().any(|key| self.listed_keys(key).is_none()) {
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
            let guess = |name: Arc<str>| {
                let assumptions = Vec::from_iter(parameter.map(|parameter| (parameter.text.clone(), name.clone())));
                (name, Basis { assumptions, is_one_of_several: true, ..Basis::default() })
            };
            names.into_iter().take(MOST_VALUES).map(guess).collect()
        });
        keys.into_iter().filter_map(|(key, basis)| Some((key, earlier.join(&basis)?))).collect()
    }

    /// Every text that a key can have, or `None` if the template does not list them all.
    fn listed_keys(self, key: &Value) -> Option<Vec<(Arc<str>, Basis)>> {
        let values = self.values(key);
        let is_restricted = |(name, _): &Assumption| {
            let declaration = self.parameters.get(name).copied().flatten();
            declaration.is_none_or(|declaration| declaration.get("AllowedValues").is_some())
        };
        let is_listed = !values.is_empty() && values.iter().flat_map(|key| &key.basis.assumptions).all(is_restricted);
        // The key's origins are dropped, so that a message names only the mapping's entry.
        let text = |Possible { value, basis }| Some((value.scalar()?.text.clone(), Basis { origins: vec![], ..basis }));
        (is_listed || self.assumed.is_some()).then(|| values.into_iter().filter_map(text).collect())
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

fn join(items: &[Value], delimiter: &str) -> Option<Kind> {
    let texts: Vec<&str> = items.iter().map(Value::text).collect::<Option<_>>()?;
    let length: usize = texts.iter().map(|text| text.len() + delimiter.len()).sum();
    (length <= LONGEST_TEXT).then(|| Kind::string(&texts.join(delimiter)))
}

/// Whether a value mentions `AWS::Region` or `AWS::Partition`.
pub(super) fn is_regional(value: &Value) -> bool {
    let is_regional = |text: &str| text.contains("AWS::Region") || text.contains("AWS::Partition");
    value.holds(&|inner| inner.text().is_some_and(is_regional))
}
