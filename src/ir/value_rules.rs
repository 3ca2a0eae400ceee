//! Whether a literal keeps a constraint.
//!
//! CloudFormation passes every scalar on as text, so `"80"` and `80` are the same literal here. Patterns are the business
//! of [`pattern`](super::pattern), because a search needs a cache and a budget.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde_json::{Number, Value};

use super::{Bound, Constraint};

/// A string, number or boolean, by its text.
#[derive(Debug, Clone)]
pub(crate) struct Literal<'a> {
    text: Cow<'a, str>,
    /// A boolean has no spelling of its own, so it equals the listed strings `true`, `True` and `TRUE` alike.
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
    /// The rule that a constraint states, if it is of this kind.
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

    /// The literal that a value in a schema is, such as a `default`. Null, a list and an object are none.
    pub fn of_json(value: &'a Value) -> Option<Self> {
        match value {
            Value::String(text) => Some(Self::new(text, false)),
            Value::Number(_) | Value::Bool(_) => {
                Some(Self { text: value.to_string().into(), is_boolean: value.is_boolean() })
            }
            Value::Null | Value::Array(_) | Value::Object(_) => None,
        }
    }

    /// Whether the literal keeps the rule. Text that is no number keeps every limit on numbers.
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

    /// Whether the literal is a listed value, once it is converted to that value's type.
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

    /// Integers are compared as such, because `f64` would round the largest.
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

/// Whether so many characters, items or keys keep a limit on their count.
pub(crate) fn count_keeps(count: usize, bound: Bound, limit: &Number) -> bool {
    let is_minimum = matches!(bound, Bound::MinLength | Bound::MinItems | Bound::MinProperties);
    limit.as_f64().is_none_or(|limit| if is_minimum { count as f64 >= limit } else { count as f64 <= limit })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_literal_keeps_or_breaks_each_keyword() {
        for (schema, kept, broken) in [
            (json!({ "multipleOf": 0.1 }), json!([0.3, "0.7", 3, -1.1, "text"]), json!([0.35, "0.01"])),
            (json!({ "multipleOf": 2 }), json!([9007199254740994_i64, 0]), json!([9007199254740993_i64])),
            (json!({ "maximum": 9007199254740992_i64 }), json!([9007199254740992_i64]), json!([9007199254740993_i64])),
            (json!({ "minimum": 1 }), json!([1, "1.0"]), json!([0.99])),
            (json!({ "exclusiveMinimum": 1 }), json!([1.5]), json!([1])),
            (json!({ "exclusiveMaximum": 1 }), json!([0.5]), json!(["1"])),
            (json!({ "maxLength": 2 }), json!(["éé", 10]), json!([100])),
            (json!({ "enum": [1, true, "a"] }), json!(["1.0", "TRUE", "a"]), json!(["tRuE", "A", 2])),
            (json!({ "const": "True" }), json!([true, "True"]), json!(["true"])),
            (json!({ "enumCaseInsensitive": ["é"] }), json!(["É"]), json!(["e"])),
        ] {
            let resource = crate::ir::lower(json!({ "typeName": "A::B::C", "properties": { "P": schema } })).unwrap();
            let rule = ValueRule::of(&resource.root.field("P").unwrap().constraints[0]).unwrap();
            for (values, expected) in [(kept, true), (broken, false)] {
                for value in values.as_array().unwrap() {
                    assert_eq!(Literal::of_json(value).unwrap().keeps(rule), expected, "{value} by {schema}");
                }
            }
        }
    }
}
