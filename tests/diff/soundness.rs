//! Random edits against a validator of the test's own: no value may be refused in silence.

use std::collections::BTreeSet;

use cfnforge::DiffAudience;
use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::{changes, verdict, with_property};

const KEYS: [&str; 3] = ["A", "B", "C"];
const WORDS: [&str; 4] = ["", "a", "bb", "ccc"];

/// Makes schemas from a list of dice, so that changing one die makes a small edit.
struct Dice<'a>(std::slice::Iter<'a, u8>);

impl Dice<'_> {
    fn roll(&mut self, sides: usize) -> usize {
        self.0.next().map_or(0, |&die| usize::from(die) % sides)
    }

    fn some(&mut self, of: &[&'static str]) -> Vec<&'static str> {
        let mask = 1 + self.roll((1 << of.len()) - 1);
        of.iter().enumerate().filter(|(index, _)| mask >> index & 1 == 1).map(|(_, &candidate)| candidate).collect()
    }

    fn schema(&mut self, depth: usize) -> Value {
        match self.roll(if depth == 0 { 3 } else { 8 }) {
            0 => json!({ "type": "string", "minLength": self.roll(2), "maxLength": 1 + self.roll(3) }),
            1 => json!({ "type": "string", "enum": self.some(&WORDS) }),
            2 => json!({ "type": "integer", "minimum": self.roll(2), "maximum": 1 + self.roll(3) }),
            3 => json!({ "type": "array", "maxItems": 1 + self.roll(2), "items": self.schema(depth - 1) }),
            4 => json!({ "anyOf": [self.schema(depth - 1), self.schema(depth - 1)] }),
            5 => json!({ "type": "object", "additionalProperties": self.schema(depth - 1) }),
            _ => {
                let keys = self.some(&KEYS);
                let rule = ["required", "requiredOr", "requiredXor", "x-none"][self.roll(4)];
                let (listed, is_open) = (self.some(&keys), self.roll(4) == 0);
                let fields: Map<_, _> = keys.iter().map(|&key| (key.to_owned(), self.schema(depth - 1))).collect();
                json!({ "type": "object", "properties": fields, rule: listed, "additionalProperties": is_open })
            }
        }
    }
}

/// A value that is likely to pass. Other keys are never those that a record could later name.
fn sample(schema: &Value, rng: &mut Rng) -> Value {
    match schema["type"].as_str() {
        None => sample(&schema["anyOf"][rng.usize(..2)], rng),
        Some("string") => WORDS[rng.usize(..WORDS.len())].into(),
        Some("integer") => rng.u8(..4).into(),
        Some("array") => (0..rng.u8(..3)).map(|_| sample(&schema["items"], rng)).collect(),
        Some(_) => {
            let mut members = Map::new();
            for (key, field) in schema["properties"].as_object().into_iter().flatten() {
                members.extend(rng.bool().then(|| (key.clone(), sample(field, rng))));
            }
            let rest = &schema["additionalProperties"];
            let other = if rest.is_object() { sample(rest, rng) } else { json!([]) };
            members.extend((rest != false && rng.bool()).then(|| ("Other".to_owned(), other)));
            members.into()
        }
    }
}

fn admits(schema: &Value, value: &Value) -> bool {
    let within = |low: &str, measure: usize, high: &str| {
        (schema[low].as_u64().unwrap_or(0)..=schema[high].as_u64().unwrap_or(99)).contains(&(measure as u64))
    };
    match (schema["type"].as_str(), value) {
        (None, _) if schema.is_boolean() => schema == true,
        (None, _) => schema["anyOf"].as_array().unwrap().iter().any(|branch| admits(branch, value)),
        (Some("string"), Value::Number(number)) => admits(schema, &number.to_string().into()),
        (Some("string"), Value::String(text)) => {
            within("minLength", text.len(), "maxLength")
                && schema["enum"].as_array().is_none_or(|candidate| candidate.contains(value))
        }
        (Some("integer"), Value::Number(number)) => within("minimum", number.as_u64().unwrap() as usize, "maximum"),
        (Some("array"), Value::Array(items)) => {
            within("minItems", items.len(), "maxItems") && items.iter().all(|item| admits(&schema["items"], item))
        }
        (Some("object"), Value::Object(members)) => {
            let holds = |rule: &str, test: fn(usize, usize) -> bool| {
                let present = |keys: &[Value]| {
                    keys.iter().filter(|candidate| members.contains_key(candidate.as_str().unwrap())).count()
                };
                schema[rule].as_array().is_none_or(|keys| test(present(keys), keys.len()))
            };
            let schema_of = |key: &str| schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
            holds("required", |present, all| present == all)
                && holds("requiredOr", |present, _| present > 0)
                && holds("requiredXor", |present, _| present == 1)
                && members.iter().all(|(key, member)| admits(schema_of(key), member))
        }
        _ => false,
    }
}

#[test]
fn a_value_that_is_newly_refused_is_a_break_or_for_review() {
    let (mut rng, mut refusals, mut passes) = (Rng::with_seed(7), 0, 0);
    for _ in 0..10_000 {
        let mut dice: Vec<u8> = (0..40).map(|_| rng.u8(..)).collect();
        let old = Dice(dice.iter()).schema(2);
        dice[rng.usize(..12)] = rng.u8(..);
        let new = Dice(dice.iter()).schema(2);
        if old == new {
            continue;
        }
        let found = changes(with_property(old.clone()), with_property(new.clone()));
        let is_flagged = found.iter().any(|change| change.review || change.breaks.contains(&DiffAudience::Templates));
        match (0..60).map(|_| sample(&old, &mut rng)).find(|value| admits(&old, value) && !admits(&new, value)) {
            Some(value) => {
                assert!(is_flagged, "{value} passes\n{old}\nand fails\n{new}\nyet diff says {found:#?}");
                refusals += 1;
            }
            None => passes += usize::from(!is_flagged),
        }
    }
    assert!(refusals > 500 && passes > 250, "the edits must fall on both sides: {refusals} and {passes}");
}

/// The same schema with the branches of each `anyOf` in a random order.
fn shuffled(schema: &Value, rng: &mut Rng) -> Value {
    let Some(members) = schema.as_object() else { return schema.clone() };
    let member = |(key, value): (&String, &Value)| match value {
        Value::Array(branches) if key == "anyOf" => {
            let mut branches: Vec<Value> = branches.iter().map(|branch| shuffled(branch, rng)).collect();
            rng.shuffle(&mut branches);
            (key.clone(), branches.into())
        }
        other => (key.clone(), shuffled(other, rng)),
    };
    members.iter().map(member).collect()
}

/// Generated names may follow the order of alternatives, so the verdicts on bindings are left aside.
#[test]
fn no_verdict_depends_on_the_order_of_alternatives() {
    let mut rng = Rng::with_seed(11);
    for round in 0..600 {
        let mut dice: Vec<[u8; 24]> = (0..3).map(|_| std::array::from_fn(|_| rng.u8(..))).collect();
        let union =
            |dice: &[[u8; 24]]| json!({ "anyOf": Value::from_iter(dice.iter().map(|own| Dice(own.iter()).schema(2))) });
        let old = union(&dice);
        for _ in 0..rng.usize(..6) {
            dice[rng.usize(..3)][rng.usize(..5)] = rng.u8(..);
        }
        let new = union(&dice);
        let outputs = if round % 2 == 0 { json!([]) } else { json!(["/properties/P"]) };
        let judged = |old: &Value, new: &Value| {
            let side = |node: &Value| json!({ "properties": { "P": node }, "readOnlyProperties": outputs });
            let mut found = changes(side(old), side(new));
            found.iter_mut().for_each(|change| change.breaks.retain(|&audience| audience != DiffAudience::Bindings));
            found.retain(|change| change.review || !change.breaks.is_empty());
            BTreeSet::from_iter(found.iter().map(verdict))
        };
        let (other_old, other_new) = (shuffled(&old, &mut rng), shuffled(&new, &mut rng));
        assert_eq!(judged(&old, &new), judged(&other_old, &other_new), "\n{old}\n{new}\n{other_old}\n{other_new}");
    }
}
