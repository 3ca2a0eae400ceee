//! Merges the keywords that hold no subschema, such as `maxLength` or `enum`, by taking the loosest value.

use std::collections::BTreeSet;

use foldhash::HashSet;
use indexmap::IndexSet;
use serde_json::{Number, Value};

use super::codes;
use super::side::{JsonMap, MergeSide, common};
use crate::ir::JsonType;
use crate::ir::loss::LossKind;

/// The type of value that a keyword applies to. A side that admits no value of that type is ignored when the keyword is
/// merged.
pub(super) fn subject(keyword: &str) -> Option<JsonType> {
    Some(match keyword {
        "pattern" | "minLength" | "maxLength" => JsonType::String,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => JsonType::Number,
        "items" | "prefixItems" | "contains" | "minItems" | "maxItems" | "maxUniqueItems" | "uniqueItems"
        | "uniqueKeys" => JsonType::Array,
        "properties"
        | "patternProperties"
        | "additionalProperties"
        | "propertyNames"
        | "minProperties"
        | "maxProperties"
        | "required"
        | "requiredOr"
        | "requiredXor"
        | "dependencies"
        | "dependentRequired"
        | "dependentExcluded" => JsonType::Object,
        _ => return None,
    })
}

/// Returns the merged value, or `None` if the keyword must be dropped, and the kind of conflict if the sides disagree.
pub(super) fn merge(keyword: &str, sides: &[MergeSide<'_>]) -> (Option<Value>, Option<&'static LossKind>) {
    let stated = || sides.iter().filter_map(|side| side.get(keyword));
    let each: Option<Vec<&Value>> = sides.iter().map(|side| side.get(keyword)).collect();
    if let Some(same) = each.as_ref().and_then(|each| common(each.iter())) {
        return (Some((*same).clone()), None);
    }
    let merged = match keyword {
        "type" => return types(sides),
        "default" => {
            let agreed = common(stated());
            return (agreed.cloned(), agreed.is_none().then_some(codes::DEFAULT));
        }
        "enum" if common(sides.iter().map(|side| side.get("const"))).flatten().is_some() => None,
        "enum" => sides.iter().map(|side| side.allowed_values()).collect::<Option<Vec<_>>>().map(union),
        "enumCaseInsensitive" => {
            let lists = sides.iter().map(|side| side.allowed_values().or(side.get(keyword).map(items)));
            let others = sides.iter().map(|side| side.list(keyword));
            lists.collect::<Option<Vec<_>>>().map(|lists| union(others.chain(lists)))
        }
        "format" => format(sides),
        "pattern" => each.and_then(|each| alternation(&each)),
        "minimum" => bound(sides, &[keyword, "exclusiveMinimum"], is_less),
        "maximum" => bound(sides, &[keyword, "exclusiveMaximum"], |a, b| is_less(b, a)),
        "exclusiveMinimum" | "minLength" | "minItems" | "minProperties" => bound(sides, &[keyword], is_less),
        "exclusiveMaximum" | "maxLength" | "maxItems" | "maxProperties" | "maxUniqueItems" => {
            bound(sides, &[keyword], |a, b| is_less(b, a))
        }
        "multipleOf" => each.and_then(|each| each.iter().map(|step| step.as_u64()).try_fold(0, gcd)).map(Value::from),
        "uniqueItems" => Some(false.into()),
        "required" => each.map(|each| intersection(&each)),
        "requiredOr" => each.map(|each| union(each.into_iter().map(items))),
        "dependencies" | "dependentRequired" | "dependentExcluded" => each.map(|each| key_lists(&each)),
        "const" | "requiredXor" | "uniqueKeys" => each.filter(|_| agree(keyword, sides)).map(|each| each[0].clone()),
        // The remaining keywords describe values and do not limit them, so the first side's value is kept.
        _ => return (stated().next().cloned(), None),
    };
    (merged, (!agree(keyword, sides)).then_some(codes::CONSTRAINT))
}

/// Whether a keyword means the same on all sides. The order of a list does not matter, and a value such as `minLength:
/// 0` equals no value.
pub(super) fn agree(keyword: &str, sides: &[MergeSide<'_>]) -> bool {
    let is_idle = |value: &Value| match keyword {
        "minLength" | "minItems" | "minProperties" => value == 0,
        "uniqueItems" => value == false,
        "additionalProperties" => value == true,
        "required" => items(value).is_empty(),
        _ => false,
    };
    let meant: Vec<_> = sides.iter().map(|side| side.get(keyword).filter(|value| !is_idle(value))).collect();
    meant.windows(2).all(|pair| match (pair[0], pair[1]) {
        (Some(Value::Array(a)), Some(Value::Array(b))) if keyword != "const" => set(a) == set(b),
        (Some(Value::Number(a)), Some(Value::Number(b))) => !is_less(a, b) && !is_less(b, a),
        (a, b) => a == b,
    })
}

fn types(sides: &[MergeSide<'_>]) -> (Option<Value>, Option<&'static LossKind>) {
    let each: Vec<BTreeSet<JsonType>> = sides.iter().map(|side| side.types()).collect();
    let differ = common(each.iter()).is_none();
    if each.iter().any(BTreeSet::is_empty) {
        let is_lost = common(sides.iter().map(|side| side.gives_type())).is_none();
        return (None, is_lost.then_some(codes::TYPE));
    }
    let mut all: BTreeSet<JsonType> = each.into_iter().flatten().collect();
    if all.contains(&JsonType::Number) {
        all.remove(&JsonType::Integer);
    }
    let names: Vec<Value> = all.iter().map(|kind| kind.name().into()).collect();
    let merged = if let [only] = &names[..] { only.clone() } else { names.into() };
    let is_stated = differ || sides.iter().any(|side| side.get("type").is_some());
    (is_stated.then_some(merged), differ.then_some(codes::TYPE))
}

/// Merges formats that differ. `int64` and `double` are kept, because they widen a number. Any other format would
/// refuse some side's values.
fn format(sides: &[MergeSide<'_>]) -> Option<Value> {
    sides.iter().filter_map(|side| side.get("format")).find(|format| *format == "int64" || *format == "double").cloned()
}

/// Whether the merge dropped the only bounds or enum values which showed that an integer needs more than 32 bits.
pub(super) fn loses_width(sides: &[MergeSide<'_>], merged: &JsonMap) -> bool {
    let is_wide = |side: MergeSide<'_>| {
        let bounds = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"].map(|keyword| side.get(keyword));
        let mut numbers = bounds.into_iter().flatten().chain(side.allowed_values().unwrap_or_default());
        side.types().contains(&JsonType::Integer)
            && numbers.any(|value| value.as_f64().is_some_and(|n| n > i32::MAX.into() || n < i32::MIN.into()))
    };
    let merged = MergeSide { variant: 0, keywords: merged };
    sides.iter().copied().any(is_wide) && merged.types().contains(&JsonType::Integer) && !is_wide(merged)
}

/// The loosest of the sides' limits, or `None` if a side has no limit. A side's limit is under the first of `keywords`
/// that it has.
fn bound(sides: &[MergeSide<'_>], keywords: &[&str], is_looser: fn(&Number, &Number) -> bool) -> Option<Value> {
    let limits = sides.iter().map(|side| keywords.iter().find_map(|keyword| side.get(keyword)?.as_number()));
    let limits: Vec<&Number> = limits.collect::<Option<_>>()?;
    limits.into_iter().reduce(|best, next| if is_looser(next, best) { next } else { best }).cloned().map(Value::Number)
}

fn is_less(a: &Number, b: &Number) -> bool {
    match (a.as_i128(), b.as_i128()) {
        (Some(a), Some(b)) => a < b,
        _ => a.as_f64() < b.as_f64(),
    }
}

fn gcd(a: u64, b: Option<u64>) -> Option<u64> {
    if b? == 0 { Some(a) } else { gcd(b?, Some(a % b?)) }
}

/// Joins patterns with `|`. Returns `None` if a pattern would change its meaning inside a group, as one with a
/// back-reference does.
fn alternation(patterns: &[&Value]) -> Option<Value> {
    let patterns: IndexSet<&str> = patterns.iter().map(|pattern| pattern.as_str()).collect::<Option<_>>()?;
    let stands_alone = |pattern: &str| {
        let escapes = pattern.split('\\').skip(1).any(|rest| rest.starts_with(|c| matches!(c, '1'..='9' | 'k' | 'Q')));
        let groups = pattern.split("(?").skip(1).any(|rest| {
            let is_named = rest.starts_with('P') || (rest.starts_with('<') && !rest[1..].starts_with(['=', '!']));
            is_named || rest.chars().take_while(char::is_ascii_alphabetic).any(|flag| flag == 'x')
        });
        escapes || groups
    };
    let groups = patterns.iter().map(|pattern| (!stands_alone(pattern)).then(|| format!("(?:{pattern})")));
    Some(groups.collect::<Option<Vec<_>>>()?.join("|").into())
}

/// Merges objects such as `dependencies`, which map a key to a list of keys. Only the keys and list items that every
/// side has are kept.
fn key_lists(each: &[&Value]) -> Value {
    let shared = |key: &String| {
        let lists: Vec<_> =
            each.iter().map(|object| object.get(key).filter(|list| list.is_array())).collect::<Option<_>>()?;
        Some((key.clone(), intersection(&lists))).filter(|(_, list)| !items(list).is_empty())
    };
    each[0].as_object().into_iter().flat_map(JsonMap::keys).filter_map(shared).collect()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map(Vec::as_slice).unwrap_or_default()
}

fn set(items: &[Value]) -> HashSet<&Value> {
    items.iter().collect()
}

pub(super) fn union<'a>(lists: impl IntoIterator<Item = &'a [Value]>) -> Value {
    lists.into_iter().flatten().collect::<IndexSet<_>>().into_iter().cloned().collect()
}

fn intersection(lists: &[&Value]) -> Value {
    let sets: Vec<_> = lists.iter().map(|list| set(items(list))).collect();
    items(lists[0]).iter().filter(|item| sets.iter().all(|set| set.contains(item))).cloned().collect()
}
