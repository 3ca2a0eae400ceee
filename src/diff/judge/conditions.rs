//! Changes in which keys go together, and in the subschemas and keywords that can only be compared for equality.

use std::collections::{BTreeMap, BTreeSet};

use crate::diff::logic::{Counterexample, Fact, Formula, counterexample};
use crate::diff::ruling::{Answer, Ruling, quote_all};
use crate::diff::side::Slot;
use crate::diff::{demands, rules};
use crate::ir::Constraint;

/// Whether the slot's logical keywords make every object have `key`, although the key is not listed as required.
pub(super) fn is_demanded<'a>(slot: &Slot<'a>, key: &'a str) -> bool {
    let requires = |fact| matches!(fact, Fact::Has(key) if slot.object()?.requires(key)).then_some(true);
    let demands = demands::of(slot).given(&requires);
    demands != Formula::FALSE && counterexample(&demands, &Formula::has(key), slot.side.budget) == Counterexample::None
}

pub(super) fn conditions<'a>(old: &Slot<'a>, new: &Slot<'a>, found: &mut Vec<Ruling>) {
    let (before, after) = (demands::of(old), demands::of(new));
    if before == after {
        return;
    }
    // Keys that were added, removed or made required are reported as changes of their own. They are fixed here, so that
    // the search varies only the other keys.
    let known = |fact| {
        let (Fact::Has(key), Some(old), Some(new)) = (fact, old.object(), new.object()) else { return None };
        if old.admits(key) && new.admits(key) {
            (old.requires(key) || new.requires(key)).then_some(true)
        } else {
            Some(new.requires(key))
        }
    };
    let (unsettled, before, after) = (&after, before.given(&known), after.given(&known));
    // If an added key would make a refused object valid, the message lists that key among those that the object lacks.
    let remedies = |keys: &[(&'a str, bool)]| -> Vec<(&'a str, bool)> {
        const MOST_TRIED: usize = 64;
        let is_refused = |added: Option<&str>| {
            unsettled.given(&|fact| match fact {
                Fact::Has(key) if added == Some(key) => Some(true),
                Fact::Has(key) if let Some(&(_, is_present)) = keys.iter().find(|set| set.0 == key) => Some(is_present),
                _ => known(fact),
            }) == Formula::FALSE
        };
        let names = new.object().into_iter().flat_map(|object| object.fields).map(|field| field.name);
        let added = names.filter(|name| old.object().is_some_and(|old| !old.admits(name))).take(MOST_TRIED);
        added.filter(|&name| is_refused(None) && !is_refused(Some(name))).map(|name| (name, false)).collect()
    };
    let changed = || format!("what {} demands has changed", keywords(old, new));
    found.extend(match counterexample(&before, &after, old.side.budget) {
        Counterexample::Found(keys) => {
            let keys = [remedies(&keys), keys].concat();
            Some(Ruling::new(rules::CONDITION_NARROWED, format!("now refuses {}", describe(&keys))).templates(true))
        }
        Counterexample::Possible => Some(Ruling::new(rules::CONDITION_CHANGED, changed()).templates(Answer::Maybe)),
        Counterexample::None => match counterexample(&after, &before, old.side.budget) {
            Counterexample::Found(keys) if !keys.is_empty() => {
                Some(Ruling::new(rules::CONDITION_WIDENED, format!("now takes {}", describe(&keys))))
            }
            Counterexample::None => None,
            _ => Some(Ruling::new(rules::CONDITION_WIDENED, format!("{} demands less", keywords(old, new)))),
        },
    });
}

fn describe(keys: &[(&str, bool)]) -> String {
    let those = |wanted| keys.iter().filter(move |(_, is_present)| *is_present == wanted).map(|(key, _)| key);
    let lacking = match those(false).count() {
        1 => format!("without {}", quote_all(those(false))),
        _ => format!("without any of {}", quote_all(those(false))),
    };
    match (those(true).next(), those(false).next()) {
        (None, None) => "every value that it took".to_owned(),
        (None, Some(_)) => format!("an object {lacking}"),
        (Some(_), None) => format!("an object with {}", quote_all(those(true))),
        (Some(_), Some(_)) => format!("an object with {} but {lacking}", quote_all(those(true))),
    }
}

/// Names the keywords that a reviewer should look at.
fn keywords<'a>(old: &Slot<'a>, new: &Slot<'a>) -> String {
    let mut keywords = BTreeSet::new();
    for node in old.nodes().chain(new.nodes()) {
        keywords.extend(node.combinators.iter().filter(|group| group.is_choice()).map(|group| group.kind.keyword()));
        keywords.extend(node.constraints.iter().filter(|rule| !rule.subschemas().is_empty()).map(Constraint::keyword));
        keywords.extend(node.key_patterns().nth(1).map(|_| "patternProperties"));
    }
    if keywords.is_empty() { "its schema".to_owned() } else { quote_all(keywords).replace("` and `", "` or `") }
}

pub(super) fn unknown_keywords<'a>(old: &Slot<'a>, new: &Slot<'a>, found: &mut Vec<Ruling>) {
    let is_prose = |keyword: &str| keyword.starts_with("x-") || keyword.to_lowercase().ends_with("description");
    let of = |slot: &Slot<'a>| -> BTreeMap<_, _> {
        let each = slot.nodes().filter_map(|node| node.unknown.as_deref()).flatten();
        each.filter(|(keyword, _)| !is_prose(keyword)).collect()
    };
    let (before, after) = (of(old), of(new));
    let changed: Vec<_> = after.iter().filter(|&(keyword, value)| before.get(keyword) != Some(value)).collect();
    if !changed.is_empty() {
        let message = format!(
            "adds or changes {}, which cfnforge cannot interpret",
            quote_all(changed.iter().map(|pair| pair.0))
        );
        found.push(Ruling::new(rules::KEYWORD_CHANGED, message).templates(Answer::Maybe));
    }
}
