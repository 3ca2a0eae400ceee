//! Reads JSON into typed values. The logic is here and is not generic, so that each generated type adds little code to
//! compile.

use std::any::TypeId;
use std::collections::HashMap;

use super::numerals::Digits;
use super::record::Slot;
use super::{Error, ErrorKind, Json, Kind, Object};

/// The state of one read. A function that fails returns `None` or `false` and leaves its error here, which takes far
/// less code than a `Result` per type would.
#[derive(Default)]
pub struct Reader {
    error: Option<Error>,
    leniency: Leniency,
    pub(super) digits: Digits,
    /// The alternative that was chosen for each value of a union. Without this cache, nested unions would take
    /// exponential time.
    choices: HashMap<Attempt, Result<Choice, Error>>,
}

/// How far a value may differ from its type. A union takes the alternative that needs the least leniency.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Hash)]
enum Leniency {
    Exact,
    /// Allows `"80"` for 80, and 80 for `"80"`.
    Coerced,
    /// Also allows a value that an enum does not list.
    #[default]
    Unlisted,
}

/// The address of a JSON value, and the union that it is read as.
type Attempt = (usize, TypeId, Leniency);
/// The index of the chosen alternative, and the leniency that it needed.
type Choice = (usize, Leniency);

/// Whether a key is that of an intrinsic function or of a macro, such as `Fn::ForEach::Name`.
#[inline]
pub(super) fn is_function_key(key: &str) -> bool {
    key.starts_with("Fn::")
}

/// Whether a key is that of a function that adds keys to its object, and so may have others beside it.
#[inline]
fn is_macro_key(key: &str) -> bool {
    key == "Fn::Transform" || key.starts_with("Fn::ForEach::")
}

/// Whether an object is a function call, or has a macro key that will add other keys to it.
#[inline]
pub(super) fn is_call(object: &Object) -> bool {
    let is_alone = object.len() == 1;
    object.keys().any(|key| is_macro_key(key) || (is_alone && (key == "Ref" || is_function_key(key))))
}

/// The error for a function that has other keys beside it, if the object holds one.
#[inline]
pub(super) fn crowded_function(object: &Object) -> Option<Error> {
    let key = object.keys().find(|key| is_function_key(key)).filter(|_| !is_call(object))?;
    Some(Error::new(ErrorKind::UnknownProperty, "a function cannot have other keys beside it").under(key))
}

/// Whether a value is only resolved later, so that its type cannot be judged: a dynamic reference, or another tool's
/// function.
#[inline]
fn is_deferred(json: &Json) -> bool {
    let is_qualified = |key: &String| {
        key.contains("::") && key.split("::").all(|part| part.starts_with(|first: char| first.is_ascii_uppercase()))
    };
    match json {
        Json::String(text) => text.contains("{{resolve:"),
        Json::Object(object) => object.len() == 1 && object.keys().all(is_qualified),
        _ => false,
    }
}

/// The key and the value of an object with exactly one entry, such as a function call.
#[inline]
pub(super) fn only_entry(json: &Json) -> Option<(&str, &Json)> {
    let (key, value) = json.as_object().filter(|object| object.len() == 1)?.iter().next()?;
    Some((key, value))
}

#[inline]
pub(super) fn is_no_value(json: &Json) -> bool {
    matches!(only_entry(json), Some(("Ref", name)) if name == "AWS::NoValue")
}

/// The two values of an `Fn::If`.
#[inline]
pub(super) fn branches(json: &Json) -> Option<[&Json; 2]> {
    match json.as_object().filter(|object| object.len() == 1)?.get("Fn::If")?.as_array()?.as_slice() {
        [_, then, otherwise] => Some([then, otherwise]),
        _ => None,
    }
}

#[inline]
pub(super) fn wrong_kind(expected: &str, json: &Json) -> Error {
    const LONGEST_QUOTE: usize = 60;
    if let Some(error) = json.as_object().and_then(crowded_function) {
        return error;
    }
    let found = match json {
        Json::Array(_) => "a list".to_owned(),
        Json::Object(_) => "an object".to_owned(),
        Json::String(text) if text.len() > LONGEST_QUOTE => "a string".to_owned(),
        Json::String(text) => format!("{text:?}"),
        _ => json.to_string(),
    };
    Error::new(ErrorKind::WrongKind, format!("expected {expected}, found {found}"))
}

impl Reader {
    #[inline]
    pub(super) fn with_digits(digits: Digits) -> Self {
        Self { digits, ..Self::default() }
    }

    #[inline]
    pub(super) fn into_error(mut self) -> Error {
        self.take_error()
    }

    #[inline]
    fn take_error(&mut self) -> Error {
        self.error.take().unwrap_or_else(|| Error::new(ErrorKind::WrongKind, "the value does not fit its type"))
    }

    #[inline]
    pub(super) fn fail(&mut self, error: Error) -> bool {
        self.error = Some(error);
        false
    }

    /// Puts `key` in front of the path of the current error, and returns false.
    #[inline]
    pub(super) fn fail_under(&mut self, key: &str) -> bool {
        let error = self.take_error().under(key);
        self.fail(error)
    }

    pub(super) fn expected<T>(&mut self, expected: &str, json: &Json) -> Option<T> {
        self.fail(wrong_kind(expected, json));
        None
    }

    #[inline]
    pub(super) fn coerces(&self) -> bool {
        self.leniency >= Leniency::Coerced
    }

    /// Reads a literal or an expression into `slot`.
    #[inline]
    pub(super) fn value(&mut self, json: &Json, slot: &mut dyn Slot) -> bool {
        if !json.as_object().is_some_and(is_call) {
            if slot.read(json, Some(self)) {
                return true;
            }
            if !is_deferred(json) {
                return false;
            }
        }
        for (index, branch) in (1..).zip(branches(json).into_iter().flatten()) {
            if !self.item(index, branch, slot) {
                return self.fail_under("Fn::If");
            }
        }
        slot.read(json, None)
    }

    /// Reads a property that has had several types into the first of its slots that fits.
    #[inline]
    pub(super) fn any_version(&mut self, json: &Json, versions: &[usize], slots: &mut [&mut dyn Slot]) -> bool {
        // The branches of an `Fn::If` may have different types, so a function call is stored unchecked.
        if json.as_object().is_some_and(is_call) {
            return slots[versions[0]].read(json, None);
        }
        let allowed = self.leniency;
        let outcome =
            self.try_each(json, versions.len(), &mut |index, reader| reader.value(json, slots[versions[index]]));
        self.leniency = allowed;
        self.error = outcome.err();
        self.error.is_none()
    }

    #[inline]
    pub(super) fn item(&mut self, index: usize, json: &Json, slot: &mut dyn Slot) -> bool {
        self.value(json, slot) || self.fail_under(&index.to_string())
    }

    /// Reads the text of a string enum's value.
    #[inline]
    pub(crate) fn choice(&mut self, json: &Json, listed: &[&str]) -> Option<String> {
        let text = String::read(json, self)?;
        if self.leniency == Leniency::Unlisted || listed.contains(&text.as_str()) {
            return Some(text);
        }
        self.expected("one of the listed values", json)
    }

    pub(crate) fn one_of<T: 'static>(
        &mut self,
        json: &Json,
        alternatives: &[fn(&Json, &mut Self) -> Option<T>],
    ) -> Option<T> {
        let mut value = None;
        self.choose(json, TypeId::of::<T>(), alternatives.len(), &mut |index, reader| {
            value = alternatives[index](json, reader);
            value.is_some()
        });
        value
    }

    #[inline]
    fn choose(&mut self, json: &Json, union: TypeId, count: usize, read: &mut dyn FnMut(usize, &mut Self) -> bool) {
        let allowed = self.leniency;
        let attempt = (std::ptr::from_ref(json).addr(), union, allowed);
        match self.choices.get(&attempt).cloned() {
            Some(Ok((index, leniency))) => {
                self.leniency = leniency;
                read(index, self);
            }
            Some(Err(error)) => self.error = Some(error),
            None => {
                let outcome = self.try_each(json, count, read);
                self.error = outcome.clone().err();
                self.choices.insert(attempt, outcome);
            }
        }
        self.leniency = allowed;
    }

    #[inline]
    fn try_each(
        &mut self,
        json: &Json,
        count: usize,
        read: &mut dyn FnMut(usize, &mut Self) -> bool,
    ) -> Result<Choice, Error> {
        let allowed = self.leniency;
        let mut errors = Vec::new();
        for leniency in
            [Leniency::Exact, Leniency::Coerced, Leniency::Unlisted].into_iter().filter(|level| *level <= allowed)
        {
            errors.clear();
            for index in 0..count {
                self.leniency = leniency;
                if read(index, self) {
                    return Ok((index, leniency));
                }
                errors.push(self.take_error());
            }
        }
        // The alternative that got furthest is most likely the one that was meant.
        let progress = |error: &Error| match error.kind() {
            ErrorKind::UnknownProperty => 2 * error.depth() - 1,
            ErrorKind::MissingProperty => 2 * error.depth() + 2,
            _ => 2 * error.depth(),
        };
        let furthest = errors.into_iter().rev().filter(|error| progress(error) > 0).max_by_key(progress);
        Err(furthest.unwrap_or_else(|| wrong_kind("one of the property's alternatives", json)))
    }
}
