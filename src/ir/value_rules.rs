//! Decides whether a literal satisfies a constraint. `validate`, `convert`, `diff` and the search for schema faults all
//! use this module. The editor schema and the runtimes cannot call it, so the cases in `tests/value-rules.json` check
//! that every implementation gives the same answers.
//!
//! CloudFormation passes every scalar on as text, so `"80"` and `80` are the same literal here. Patterns are matched by
//! [`pattern`](super::pattern), because a search needs a cache and a budget.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde_json::{Number, Value};

use super::{Bound, Constraint, JsonType};

/// A string, number or boolean, held as its text.
#[derive(Debug, Clone)]
pub(crate) struct Literal<'a> {
    text: Cow<'a, str>,
    /// Whether the value was a JSON boolean and not a string. A boolean matches an enum's string in any of the usual
    /// spellings, such as `true`, `True` or `TRUE`.
    is_boolean: bool,
}

/// A constraint that the text of a literal is enough to decide.
#[derive(Debug, Clone, Copy)]
pub(crate) enum ValueRule<'a> {
    /// `enum` or `const`.
    OneOf(&'a [Value]),
    /// `enumCaseInsensitive`.
    OneOfInAnyCase(&'a [Value]),
    /// A limit on a number or on the length of a text.
    Bound(Bound, &'a Number),
}

impl<'a> ValueRule<'a> {
    /// The rule that a constraint states. Returns `None` if a literal's text is not enough to decide the constraint.
    pub fn of(constraint: &'a Constraint) -> Option<Self> {
        match constraint {
            Constraint::Enum(listed) => Some(Self::OneOf(listed)),
            Constraint::Const(only) => Some(Self::OneOf(std::slice::from_ref(only))),
            Constraint::EnumCaseInsensitive(listed) => Some(Self::OneOfInAnyCase(listed)),
            Constraint::Bound(bound, limit) => Some(Self::Bound(*bound, limit)),
            _ => None,
        }
    }
}

impl<'a> Literal<'a> {
    pub fn new(text: &'a str, is_boolean: bool) -> Self {
        Self { text: text.into(), is_boolean }
    }

    /// The literal for a JSON value in a schema, such as a `default`. Returns `None` for null, a list or an object.
    pub fn of_json(value: &'a Value) -> Option<Self> {
        match value {
            Value::String(text) => Some(Self::new(text, false)),
            Value::Number(_) | Value::Bool(_) => {
                Some(Self { text: value.to_string().into(), is_boolean: value.is_boolean() })
            }
            Value::Null | Value::Array(_) | Value::Object(_) => None,
        }
    }

    /// Whether the literal keeps the rule. A limit on numbers does not apply to text that is not a number.
    pub fn keeps(&self, rule: ValueRule<'_>) -> bool {
        match rule {
            ValueRule::OneOf(listed) => listed.iter().any(|candidate| self.equals(candidate, false)),
            ValueRule::OneOfInAnyCase(listed) => listed.iter().any(|candidate| self.equals(candidate, true)),
            ValueRule::Bound(bound @ (Bound::MinLength | Bound::MaxLength), limit) => {
                count_keeps(self.text.chars().count(), bound, limit)
            }
            ValueRule::Bound(Bound::Minimum, limit) => self.compare(limit).is_none_or(Ordering::is_ge),
            ValueRule::Bound(Bound::Maximum, limit) => self.compare(limit).is_none_or(Ordering::is_le),
            ValueRule::Bound(Bound::ExclusiveMinimum, limit) => self.compare(limit).is_none_or(Ordering::is_gt),
            ValueRule::Bound(Bound::ExclusiveMaximum, limit) => self.compare(limit).is_none_or(Ordering::is_lt),
            ValueRule::Bound(Bound::MultipleOf, step) => self.is_multiple_of(step).unwrap_or(true),
            ValueRule::Bound(
                Bound::MinItems | Bound::MaxItems | Bound::MaxUniqueItems | Bound::MinProperties | Bound::MaxProperties,
                _,
            ) => true,
        }
    }

    /// Whether the literal equals a listed value, once it is converted to that value's type.
    pub fn equals(&self, listed: &Value, ignores_case: bool) -> bool {
        match listed {
            Value::String(text) if ignores_case || self.is_boolean => {
                self.text.chars().flat_map(char::to_lowercase).eq(text.chars().flat_map(char::to_lowercase))
            }
            Value::String(text) => self.text == *text,
            Value::Bool(truth) => self.boolean() == Some(*truth),
            Value::Number(number) => self.compare(number) == Some(Ordering::Equal),
            Value::Null | Value::Array(_) | Value::Object(_) => false,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether CloudFormation can convert the literal's text to this type. The text `5.0` is not an integer.
    pub fn converts_to(&self, wanted: JsonType) -> bool {
        match wanted {
            JsonType::String => true,
            JsonType::Integer => self.integer().is_some(),
            JsonType::Number => self.number().is_some(),
            JsonType::Boolean => self.boolean().is_some(),
            JsonType::Array | JsonType::Object | JsonType::Null => false,
        }
    }

    pub fn number(&self) -> Option<f64> {
        self.text.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn integer(&self) -> Option<i128> {
        self.text.trim().parse().ok()
    }

    pub fn boolean(&self) -> Option<bool> {
        match &*self.text {
            "true" | "True" | "TRUE" => Some(true),
            "false" | "False" | "FALSE" => Some(false),
            _ => None,
        }
    }

    /// Compares the literal with a number. Two integers are compared exactly, because `f64` would round large ones.
    fn compare(&self, limit: &Number) -> Option<Ordering> {
        match (self.integer(), limit.as_i128()) {
            (Some(value), Some(limit)) => Some(value.cmp(&limit)),
            _ => self.number()?.partial_cmp(&limit.as_f64()?),
        }
    }

    fn is_multiple_of(&self, step: &Number) -> Option<bool> {
        if let (Some(value), Some(step)) = (self.integer(), step.as_i128()) {
            return value.checked_rem(step).map(|rest| rest == 0);
        }
        // Neither 0.3 nor 0.1 is exact in binary, so their quotient may miss 3 by a few units in the last place.
        let quotient = Some(self.number()? / step.as_f64()?).filter(|quotient| quotient.is_finite())?;
        Some((quotient - quotient.round()).abs() <= 8.0 * f64::EPSILON * quotient.abs())
    }
}

/// Whether a count of characters, items or keys keeps a limit such as `maxLength` or `minItems`.
pub(crate) fn count_keeps(count: usize, bound: Bound, limit: &Number) -> bool {
    let is_minimum = matches!(bound, Bound::MinLength | Bound::MinItems | Bound::MinProperties);
    limit.as_f64().is_none_or(|limit| if is_minimum { count as f64 >= limit } else { count as f64 <= limit })
}

/// Whether a bound applies only to values whose type is a string. An integer has no length, although it has a text.
pub(crate) fn limits_text(bound: Bound) -> bool {
    matches!(bound, Bound::MinLength | Bound::MaxLength)
}
