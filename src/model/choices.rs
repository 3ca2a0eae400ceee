//! Turns a record's rules about which keys go together into cases that a language's types can state.

use std::collections::{BTreeMap, BTreeSet};

use super::{Constraint, Record};

/// The most combinations of cases that a record may have. A compiler multiplies the choices out, and checks each value
/// against every combination.
const MOST_PRODUCTS: usize = 128;

/// One way to meet a rule. For each key that matters, it says whether the key is given (`true`) or absent.
pub(crate) type Case<'m> = BTreeMap<&'m str, bool>;

/// The choices of a record. A value must fit one case of each choice.
pub(crate) type Choices<'m> = Vec<Vec<Case<'m>>>;

/// A rule about a record's keys, independent of the keyword that states it.
pub(crate) enum KeyRule<'m> {
    /// At least one group of keys must be given, or exactly one if `is_exclusive`.
    Groups {
        groups: Vec<&'m [String]>,
        is_exclusive: bool,
    },
    Needs(&'m str, &'m [String]),
    Excludes(&'m str, &'m [String]),
}

impl<'m> KeyRule<'m> {
    pub fn of(constraint: &'m Constraint) -> Vec<Self> {
        let groups = |groups, is_exclusive| vec![Self::Groups { groups, is_exclusive }];
        let each = |lists: &'m BTreeMap<String, Vec<String>>, rule: fn(&'m str, &'m [String]) -> Self| {
            lists.iter().map(|(key, others)| rule(key, others)).collect()
        };
        match constraint {
            Constraint::OneOf(choice) => groups(choice.groups.iter().map(Vec::as_slice).collect(), !choice.is_partial),
            Constraint::AnyOf(choice) => groups(choice.groups.iter().map(Vec::as_slice).collect(), false),
            Constraint::RequiredXor(keys) => groups(keys.chunks(1).collect(), true),
            Constraint::RequiredOr(keys) => groups(keys.chunks(1).collect(), false),
            Constraint::Dependencies(lists) | Constraint::DependentRequired(lists) => each(lists, Self::Needs),
            Constraint::DependentExcluded(lists) => each(lists, Self::Excludes),
            _ => Vec::new(),
        }
    }

    /// Whether the record's required fields already meet the rule, as they do in each alternative of a union.
    pub fn is_met_by(&self, record: &Record) -> bool {
        let Self::Groups { groups, is_exclusive } = self else { return false };
        // A read-only key counts as given, because a template cannot be asked to set it.
        let is_there = |key: &String| record.fields.get(key).is_some_and(|field| field.required || field.read_only);
        (!is_exclusive || groups.len() == 1) && groups.iter().any(|group| group.iter().all(is_there))
    }
}

/// Returns the choices of a record, and whether every rule that should be a choice could be stated as one.
pub(crate) fn of(record: &Record) -> (Choices<'_>, bool) {
    let rules = record.constraints.iter().flat_map(KeyRule::of).filter(|rule| !rule.is_met_by(record));
    if record.was_looser {
        return (Choices::new(), rules.count() == 0);
    }
    let (mut choices, mut products, mut is_whole) = (Choices::new(), 1, true);
    for rule in rules {
        let cases = match rule {
            // Stated as a type, each dependency would double the combinations and make the compiler's errors
            // unreadable.
            KeyRule::Needs(..) => continue,
            KeyRule::Groups { groups, is_exclusive } => of_groups(record, &groups, is_exclusive),
            KeyRule::Excludes(key, others) => {
                let excluded =
                    others.iter().filter(|other| is_input(record, other) && !is_stated(&choices, key, other));
                let excluded: Case = excluded.map(|other| (other.as_str(), false)).collect();
                if excluded.is_empty() || !is_input(record, key) {
                    continue;
                }
                Some(vec![[(key, false)].into(), excluded])
            }
        };
        match cases.filter(|cases| !cases.is_empty() && products * cases.len() <= MOST_PRODUCTS) {
            Some(cases) => {
                products *= cases.len();
                choices.push(cases);
            }
            None => is_whole = false,
        }
    }
    (choices, is_whole)
}

/// Whether a record's choices refuse something that code against `earlier` can write. Gaining a first choice counts
/// too, because TypeScript cannot extend a record that has choices.
pub(crate) fn are_stricter(record: &Record, earlier: &Record) -> bool {
    let ((now, _), (was, _)) = (of(record), of(earlier));
    let follows =
        |known: &Case, key: &str, is_given: bool| match earlier.fields.get(key).filter(|field| !field.read_only) {
            Some(field) => known.get(key) == Some(&is_given) || (is_given && field.required),
            None => !is_given,
        };
    let meets = |known: &Case, cases: &[Case]| {
        cases.iter().any(|case| case.iter().all(|(key, &is_given)| follows(known, key, is_given)))
    };
    !now.iter().all(|cases| was.iter().any(|old| old.iter().all(|known| meets(known, cases))))
}

fn is_input(record: &Record, key: &str) -> bool {
    record.fields.get(key).is_some_and(|field| !field.read_only)
}

/// Whether the choices already say that two keys exclude each other. Schemas state that twice, once for each key.
fn is_stated(choices: &Choices<'_>, key: &str, other: &str) -> bool {
    let lacks_one = |case: &Case| [key, other].iter().any(|name| case.get(name) == Some(&false));
    choices.iter().any(|cases| cases.iter().all(lacks_one))
}

/// The cases of a choice between groups of keys. Returns `None` if there are too many, or if a value may have a key of
/// some group that is not a writable field.
fn of_groups<'m>(record: &Record, groups: &[&'m [String]], is_exclusive: bool) -> Option<Vec<Case<'m>>> {
    let (groups, others): (Vec<&[String]>, Vec<_>) =
        groups.iter().partition(|group| group.iter().all(|key| is_input(record, key)));
    let is_closed = record.other_keys.is_none();
    let is_impossible = |group: &&[String]| is_closed && group.iter().any(|key| !record.fields.contains_key(key));
    if groups.len() > MOST_PRODUCTS || !others.iter().all(is_impossible) {
        return None;
    }
    let mut all = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let given: Case = group.iter().map(|key| (key.as_str(), true)).collect();
        // In an exclusive choice, every other group must lack one of the keys that are not in this group.
        let excluded = groups.iter().enumerate().filter(|&(other, _)| is_exclusive && other != index);
        let own_keys = |(_, other): (_, &&'m [String])| -> BTreeSet<&'m str> {
            other.iter().map(String::as_str).filter(|key| !given.contains_key(key)).collect()
        };
        let mut excluded: Vec<_> = excluded.map(own_keys).collect();
        excluded.sort_by_key(BTreeSet::len);
        let mut cases = vec![given];
        for keys in excluded {
            let (lacking, open): (Vec<Case>, Vec<_>) =
                cases.into_iter().partition(|case| keys.iter().any(|key| case.contains_key(key)));
            if lacking.len() + open.len() * keys.len() > MOST_PRODUCTS {
                return None;
            }
            let without = |case: &Case<'m>, key| case.clone().into_iter().chain([(key, false)]).collect();
            cases = lacking;
            cases.extend(open.iter().flat_map(|case| keys.iter().map(move |&key| without(case, key))));
        }
        all.extend(cases);
    }
    Some(all)
}
