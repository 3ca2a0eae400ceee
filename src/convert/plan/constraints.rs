//! Checks a literal against the constraints that the bindings enforce. A value that breaks them is written with `raw`.

use foldhash::HashSet;
use serde_json::Number;

use super::context::{Misfit, TemplateContext};
use crate::base::text;
use crate::ir::value_rules::{self, ValueRule};
use crate::ir::{Bound, pattern};
use crate::model::choices::{self, KeyRule};
use crate::model::{Constraint, Record};
use crate::template::{Entry, Kind, Scalar, Value};

impl TemplateContext<'_> {
    pub fn meets(&self, value: &Value, rules: &[&[Constraint]], may_be_text: bool) -> Result<(), Misfit> {
        let is_about_text =
            |rule: &Constraint| matches!(rule, Constraint::Bound { keyword, .. } if value_rules::limits_text(*keyword));
        let applies = |rule: &&Constraint| self.demands.enforces_rules && (may_be_text || !is_about_text(rule));
        let mut rules = rules.iter().copied().flatten().filter(applies);
        match rules.find(|rule| !is_deferred(value) && !self.keeps(value, rule)) {
            Some(rule) => Err(format!("breaks the schema's {}", text::quoted(rule.keyword()))),
            None => Ok(()),
        }
    }

    /// Checks that the keys of a record are a combination that the record's generated type allows.
    pub fn chooses_rightly(&self, record: &Record, entries: &[Entry]) -> Result<(), Misfit> {
        let is_as = |(key, &is_given): (&&str, &bool)| match is_given {
            true => may_have(entries, key),
            false => !surely_has(entries, key),
        };
        let is_right = || choices::of(record).0.iter().all(|cases| cases.iter().any(|case| case.iter().all(is_as)));
        match !self.demands.enforces_rules || is_right() {
            true => Ok(()),
            false => Err("has a combination of properties that the schema does not allow".to_owned()),
        }
    }

    fn keeps(&self, value: &Value, rule: &Constraint) -> bool {
        match (&value.kind, rule) {
            (_, Constraint::Bound { keyword, value: limit }) => is_within(value, *keyword, limit),
            (Kind::Scalar(scalar), Constraint::Pattern(source)) => {
                self.patterns.search(source, &scalar.text, &self.slow_matches) == Ok(true)
                    || pattern::portable(source).is_none()
            }
            (Kind::Scalar(scalar), Constraint::Enum(listed)) => scalar.literal().keeps(ValueRule::OneOf(listed)),
            (Kind::Scalar(scalar), Constraint::EnumCaseInsensitive(listed)) => {
                scalar.literal().keeps(ValueRule::OneOfInAnyCase(listed))
            }
            (Kind::List(items), Constraint::UniqueItems) => {
                let mut seen = HashSet::default();
                items.iter().filter_map(Value::text).all(|item| seen.insert(item))
            }
            (Kind::Object(entries), _) => KeyRule::of(rule).iter().all(|rule| keeps_keys(entries, rule)),
            _ => true,
        }
    }
}

fn is_deferred(value: &Value) -> bool {
    value.call().is_some() || value.scalar().is_some_and(Scalar::is_deferred)
}

fn is_within(value: &Value, bound: Bound, limit: &Number) -> bool {
    // A function may return `AWS::NoValue`, which removes the item. So it counts towards a minimum, but not towards a
    // maximum.
    let count = match (&value.kind, bound) {
        (Kind::Scalar(scalar), _) => return scalar.literal().keeps(ValueRule::Bound(bound, limit)),
        (Kind::List(items), Bound::MinItems) => items.len(),
        (Kind::List(items), Bound::MaxItems) => items.iter().filter(|item| !is_deferred(item)).count(),
        (Kind::Object(entries), Bound::MinProperties) => entries.len(),
        (Kind::Object(entries), Bound::MaxProperties) => {
            entries.iter().filter(|entry| !is_deferred(&entry.value)).count()
        }
        _ => return true,
    };
    value_rules::count_keeps(count, bound, limit)
}

fn may_have(entries: &[Entry], key: &str) -> bool {
    entries.iter().any(|entry| &*entry.key == key)
}

fn surely_has(entries: &[Entry], key: &str) -> bool {
    entries.iter().any(|entry| &*entry.key == key && entry.value.choice().is_none() && !entry.value.is_no_value())
}

fn keeps_keys(entries: &[Entry], rule: &KeyRule<'_>) -> bool {
    let is_literal = |key: &str| entries.iter().any(|entry| &*entry.key == key && !is_deferred(&entry.value));
    match rule {
        KeyRule::Groups { groups, is_exclusive } => {
            let chosen = groups.iter().filter(|group| group.iter().all(|key| is_literal(key)));
            groups.iter().any(|group| group.iter().all(|key| may_have(entries, key)))
                && !(*is_exclusive && chosen.count() > 1)
        }
        KeyRule::Needs(key, others) => !is_literal(key) || others.iter().all(|other| may_have(entries, other)),
        KeyRule::Excludes(key, others) => !is_literal(key) || !others.iter().any(|other| is_literal(other)),
    }
}
