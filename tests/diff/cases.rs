//! The cases in `cases/*.txt`: for each code, edits that trigger it and edits that nearly do.
//!
//! ```text
//! == CODE                       the rule that the cases below are about
//! # why                         starts a case
//! both: {...}                   root keywords that the two sides share
//! old: {...}   new: {...}       root keywords, or with `old P:`, the schema of the one property `P`
//! > P CODE: templates, review   each change that must be found, and no other may be
//! ```
//!
//! A case that expects no change of its section's code is that code's near miss.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use cfnforge::DiffOptions;
use cfnforge::ir::Registry;
use serde_json::{Map, Value, json};

use crate::common::repository;
use crate::{registry, verdict, with_property};

#[derive(Default)]
struct Case {
    code: String,
    title: String,
    /// Root keywords by side. `typeName: null` stands for a type that is absent, and `regions` for where it exists.
    sides: [Map<String, Value>; 2],
    expected: Vec<String>,
}

fn cases() -> Vec<Case> {
    let (mut cases, mut code) = (Vec::<Case>::new(), String::new());
    for file in fs::read_dir(repository("tests/diff/cases")).unwrap() {
        for line in fs::read_to_string(file.unwrap().path()).unwrap().replace("\n  ", " ").lines() {
            match line.split_once(' ') {
                None => assert_eq!(line, ""),
                Some(("==", name)) => code = name.to_owned(),
                Some(("#", title)) => cases.push(Case { code: code.clone(), title: title.into(), ..Case::default() }),
                Some((">", verdict)) => cases.last_mut().unwrap().expected.push(verdict.to_owned()),
                Some(_) => cases.last_mut().unwrap().set(line),
            }
        }
    }
    cases
}

impl Case {
    fn set(&mut self, line: &str) {
        let (label, text) = line.split_once(": ").unwrap();
        let value: Value = serde_json::from_str(text).unwrap_or_else(|error| panic!("{line}: {error}"));
        let keywords = if label.ends_with(" P") { with_property(value) } else { value };
        let sides = match label.trim_end_matches(" P") {
            "old" => 0..1,
            "new" => 1..2,
            "both" => 0..2,
            other => panic!("unknown label {other}"),
        };
        self.sides[sides].iter_mut().for_each(|side| side.extend(keywords.as_object().unwrap().clone()));
    }

    fn registries(&self) -> [Registry; 2] {
        self.sides.clone().map(|mut keywords| {
            if keywords.get("typeName") == Some(&Value::Null) {
                return Registry::new([]);
            }
            let regions = keywords.remove("regions");
            let mut registry = registry(keywords.into());
            if let Some(regions) = regions {
                let table =
                    json!({ "regions": regions["has"], "properties": regions.get("properties").unwrap_or(&json!({})) });
                let availability = json!({ "regions": regions["of"], "types": { "Example::Test::Thing": table } });
                registry.availability = serde_json::from_value(availability).unwrap();
            }
            registry
        })
    }

    fn triggers(&self) -> bool {
        self.expected.iter().any(|verdict| verdict.split([' ', ':']).any(|word| word == self.code))
    }
}

#[test]
fn each_edit_gets_its_verdict() {
    let wrong: Vec<String> = (cases().iter())
        .filter_map(|case| {
            let [old, new] = case.registries();
            let found: Vec<_> =
                cfnforge::diff(&old, &new, &DiffOptions::default()).changes.iter().map(verdict).collect();
            (found != case.expected)
                .then(|| format!("{}, {}: {found:?}, not {:?}", case.code, case.title, case.expected))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn reversed(value: &Value) -> Value {
    match value {
        Value::Object(members) => members.iter().rev().map(|(key, value)| (key.clone(), reversed(value))).collect(),
        Value::Array(items) => items.iter().map(reversed).collect(),
        other => other.clone(),
    }
}

#[test]
fn key_order_and_descriptions_are_no_change() {
    for keywords in cases().into_iter().flat_map(|case| case.sides).map(Value::from) {
        let mut reworded = reversed(&keywords);
        reworded["description"] = "Reworded.".into();
        let sides = [keywords, reworded].map(|side| side.as_object().unwrap().clone());
        let [old, new] = Case { sides, ..Case::default() }.registries();
        assert_eq!(cfnforge::diff(&old, &new, &DiffOptions::default()).changes, []);
    }
}

/// A unit test holds the page to the catalogue.
#[test]
fn every_documented_code_has_a_trigger_and_a_near_miss() {
    let page = fs::read_to_string(repository("docs/diff.md")).unwrap();
    let table =
        page.split_once("## Codes").unwrap().1.lines().filter_map(|row| row.strip_prefix("| `")?.split_once(" |"));
    let documented: BTreeSet<&str> = table.map(|(cell, _)| cell.trim_matches('`')).collect();
    let mut kinds = BTreeMap::<String, BTreeSet<bool>>::new();
    for case in cases() {
        kinds.entry(case.code.clone()).or_default().insert(case.triggers());
    }
    // Its trigger is too large to write out, and stands in `scale`.
    kinds.entry("type-uncompared".to_owned()).or_default().insert(true);
    let covered: BTreeSet<&str> = kinds.iter().filter(|(_, kinds)| kinds.len() == 2).map(|(code, _)| &**code).collect();
    assert_eq!(covered, documented);
}
