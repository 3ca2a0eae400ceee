//! Compares values that contain `Fn::If`, for the rules that demand unique items or unique identifiers.
//!
//! A form of a value is what remains of it once every `Fn::If` inside has been decided.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::conditions::{Conditions, Presence};
use super::logic::When;
use crate::template::document::{Kind, Value};

/// The fingerprint of each form, with the formula under which the value has that form. The formulas exclude each other.
/// These fingerprints are not comparable with [`Value::fingerprint`].
pub(super) type Forms = Vec<(When, u64)>;

/// The number of forms doubles with each independent condition. A value with more forms is compared as it is written.
const MOST_FORMS: usize = 64;

impl<'t> Conditions<'t> {
    /// The forms of a value that is not itself an `Fn::If` call.
    pub fn forms(&mut self, value: &'t Value) -> Forms {
        let decided = match &value.kind {
            Kind::List(items) => items.iter().try_fold(vec![(When::ALWAYS, 1)], |forms, item| {
                self.extend(&forms, item, true, |list, item| hash((list, item)))
            }),
            Kind::Object(entries) if value.call().is_none() => {
                entries.iter().try_fold(vec![(When::ALWAYS, 0)], |forms, entry| {
                    self.extend(&forms, &entry.value, true, |sum, value| sum.wrapping_add(hash((&entry.key, value))))
                })
            }
            _ => None,
        };
        decided.unwrap_or_else(|| vec![(When::ALWAYS, value.fingerprint())])
    }

    /// The forms of the combined values of `keys`, in the cases where the object has all of those keys.
    pub fn forms_of_keys(&mut self, object: &'t Value, keys: &[String]) -> Forms {
        let values: Option<Vec<&Value>> = keys.iter().map(|key| object.get(key)).collect();
        let Some(values) = values else { return Forms::new() };
        let decided = values.iter().try_fold(vec![(When::ALWAYS, 0)], |forms, value| {
            self.extend(&forms, value, false, |earlier, value| hash((earlier, value)))
        });
        decided.unwrap_or_else(|| {
            let present = values.iter().map(|value| self.presence(value).surely).collect::<Vec<_>>();
            let written: Vec<u64> = values.iter().map(|value| value.fingerprint()).collect();
            vec![(self.logic.at_least(present.len(), present), hash(written))]
        })
    }

    /// Adds one member to each form of a list or object. Returns `None` if that would make too many forms.
    fn extend(
        &mut self,
        forms: &[(When, u64)],
        member: &'t Value,
        may_be_absent: bool,
        add: impl Fn(u64, u64) -> u64,
    ) -> Option<Forms> {
        let (mut options, mut absent) = (Vec::new(), When::ALWAYS);
        for (when, case) in self.cases(member) {
            if may_be_absent || self.presence(case) == Presence::PRESENT {
                absent = self.logic.but_not(absent, when);
                let forms = self.forms(case).into_iter();
                options.extend(forms.map(|(form, fingerprint)| (self.logic.and(when, form), Some(fingerprint))));
            }
        }
        options.extend((may_be_absent && absent != When::NEVER).then_some((absent, None)));
        if forms.len() * options.len() > MOST_FORMS {
            return None;
        }
        let pairs = forms.iter().flat_map(|form| std::iter::repeat(form).zip(&options));
        let extended = pairs.map(|(&(form, collection), &(option, member))| {
            (self.logic.and(form, option), member.map_or(collection, |member| add(collection, member)))
        });
        Some(extended.filter(|(when, _)| *when != When::NEVER).collect())
    }
}

fn hash(value: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}
