//! The keywords that apply to strings, numbers and booleans, and the keywords that list allowed values.

use serde_json::Value as Json;

use super::format;
use super::judge::SchemaJudge;
use super::kinds::Kinds;
use super::ruling::{ValueRuling, distance};
use crate::base::text;
use crate::ir::errata::TemplateFacts;
use crate::ir::value_rules::{self, ValueRule};
use crate::ir::{Bound, Constraint, JsonType, Node};
use crate::template::check::logic::When;
use crate::template::document::{Entry, Kind, Scalar, ScalarType, Value};
use crate::template::finding::{Fault, quote, quote_all};
use crate::template::{codes, grammar};

impl SchemaJudge<'_> {
    pub(super) fn scalar(&mut self, value: &Value, scalar: &Scalar, parts: &[&Node], ruling: &mut ValueRuling) {
        let is_string = scalar.ty == ScalarType::String;
        let becomes_text = |kinds: Kinds| kinds.has(JsonType::String) && (is_string || !kinds.takes_as_is(scalar));
        let is_text = Kinds::declared(parts).map_or(is_string, becomes_text);
        for (part, constraint) in parts.iter().flat_map(|part| std::iter::repeat(part).zip(&part.constraints)) {
            let mismatch = |code, expected: String| {
                let message = format!("{} {expected}", quote(&scalar.text));
                Fault::error(code, value.place, message).hint(quoting_advice(scalar))
            };
            let search = |pattern: &str| self.context.search(pattern, &scalar.text, value.place);
            let fault = match constraint {
                Constraint::Pattern(pattern) => search(pattern).map_or_else(Some, |matches| {
                    let expected = || format!("does not match the pattern `{}`", text::abbreviate(pattern, 200));
                    (!matches).then(|| mismatch(codes::PATTERN_MISMATCH, expected()))
                }),
                Constraint::Format(name) if is_text => {
                    self.context.steps.spend(scalar.text.len() / 64);
                    let pattern = TemplateFacts::builtin().formats.get(name);
                    let matches =
                        pattern.map_or_else(|| Ok(format::admits(name, &scalar.text)), |pattern| search(pattern));
                    let fault =
                        || mismatch(codes::FORMAT_MISMATCH, format!("does not have the format {}", quote(name)));
                    matches.map_or_else(Some, |matches| (!matches).then(fault))
                }
                Constraint::Bound(bound @ (Bound::MinLength | Bound::MaxLength), limit) if is_text => {
                    self.context.steps.spend(scalar.text.len() / 256);
                    let is_in_bytes = self.view.is_none() && grammar::has_flag(part, "bytes");
                    let length = if is_in_bytes { scalar.text.len() } else { scalar.text.chars().count() };
                    let unit = if is_in_bytes { "byte" } else { "character" };
                    let name = if *bound == Bound::MinLength { "minimum" } else { "maximum" };
                    let expected = || format!("has {}, and the {name} is {limit}", text::count(length, unit));
                    (!value_rules::count_keeps(length, *bound, limit))
                        .then(|| mismatch(codes::WRONG_LENGTH, expected()))
                }
                Constraint::Bound(bound, limit) => range_complaint(*bound)
                    .filter(|_| !scalar.literal().keeps(ValueRule::Bound(*bound, limit)))
                    .map(|complaint| mismatch(codes::OUT_OF_RANGE, format!("{complaint} {limit}"))),
                _ => None,
            };
            fault.into_iter().for_each(|fault| self.fail(ruling, distance::CONSTRAINT, fault));
        }
    }

    /// Applies `enum`, `enumCaseInsensitive` and `const`.
    pub(super) fn listed_values(&mut self, value: &Value, parts: &[&Node], ruling: &mut ValueRuling) {
        for constraint in parts.iter().flat_map(|part| &part.constraints) {
            let (allowed, ignores_case) = match ValueRule::of(constraint) {
                Some(ValueRule::OneOf(allowed)) => (allowed, false),
                Some(ValueRule::OneOfInAnyCase(allowed)) => (allowed, true),
                Some(ValueRule::Bound(..)) | None => continue,
            };
            self.context.steps.spend(allowed.len() / 8);
            if allowed.iter().any(|candidate| equals(value, candidate, ignores_case)) {
                continue;
            }
            if value.holds(&|inner| inner.call().is_some() || inner.scalar().is_some_and(Scalar::is_deferred)) {
                self.doubt(ruling, When::ALWAYS);
                continue;
            }
            let names: Vec<String> =
                allowed.iter().map(|json| json.as_str().map_or_else(|| json.to_string(), str::to_owned)).collect();
            let near = value.scalar().and_then(|scalar| {
                let is_meant =
                    |written: &&std::sync::Arc<str>| names.iter().any(|name| name.eq_ignore_ascii_case(written));
                let quoting = scalar.written.as_ref().filter(is_meant).and_then(|_| quoting_advice(scalar));
                let misspelling = || self.context.suggest(&scalar.text, names.iter().map(String::as_str));
                quoting.or_else(|| scalar.number().is_none().then(misspelling)?)
            });
            let distance = match (allowed, &near) {
                (_, Some(_)) => distance::SLIGHT,
                ([_], None) => distance::CONSTANT,
                (_, None) => distance::CONSTRAINT,
            };
            let hint = near.or_else(|| (!names.is_empty()).then(|| format!("expected {}", quote_all(&names, "or"))));
            let message = format!("{} is not allowed here", self.found(value));
            self.fail(ruling, distance, Fault::error(codes::VALUE_NOT_ALLOWED, value.place, message).hint(hint));
        }
    }
}

/// If YAML has changed a scalar's text, the hint to put it in quotes.
fn quoting_advice(scalar: &Scalar) -> Option<String> {
    let written = scalar.written.as_ref()?;
    let suggestion = text::did_you_mean(&format!("\"{written}\""));
    Some(format!("{suggestion} YAML reads {} as {}, so put it in quotes", quote(written), scalar.text))
}

/// Whether a value equals a listed JSON value, once its scalars are converted to the listed types.
fn equals(value: &Value, expected: &Json, ignores_case: bool) -> bool {
    match (&value.kind, expected) {
        (Kind::Null, Json::Null) => true,
        (Kind::Scalar(scalar), _) => scalar.literal().equals(expected, ignores_case),
        (Kind::List(items), Json::Array(expected)) => {
            let is_equal = |(item, expected)| equals(item, expected, ignores_case);
            items.len() == expected.len() && items.iter().zip(expected).all(is_equal)
        }
        (Kind::Object(entries), Json::Object(expected)) => {
            let is_equal = |entry: &Entry| Some(equals(&entry.value, expected.get(&*entry.key)?, ignores_case));
            entries.len() == expected.len() && entries.iter().all(|entry| is_equal(entry) == Some(true))
        }
        _ => false,
    }
}

/// The wording for a number that breaks this bound. Returns `None` for a bound on a length or a count.
fn range_complaint(bound: Bound) -> Option<&'static str> {
    match bound {
        Bound::Minimum => Some("is below the minimum of"),
        Bound::Maximum => Some("is above the maximum of"),
        Bound::ExclusiveMinimum => Some("must be greater than"),
        Bound::ExclusiveMaximum => Some("must be less than"),
        Bound::MultipleOf => Some("is not a multiple of"),
        _ => None,
    }
}
