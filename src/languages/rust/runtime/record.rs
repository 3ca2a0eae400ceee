//! What all generated structs and their builders share.

use std::fmt;

use super::origin::Trace;
use super::read::{Reader, crowded_function, is_function_key, wrong_kind};
use super::{Error, ErrorKind, Expr, IntoOption, Json, Kind, Object, Property, Value};

/// A type that tells the compiler whether a builder has been given one required property.
pub struct Required<const IS_GIVEN: bool>;

/// The bound that `build` puts on each required property. `Setter` is an empty type whose name shows in the compiler's
/// message.
#[diagnostic::on_unimplemented(
    message = "a required property is missing: `{Setter}`",
    label = "set every required property before this call"
)]
pub trait Given<Setter> {}

#[diagnostic::do_not_recommend]
impl<Setter> Given<Setter> for Required<true> {}

/// Sets an optional field, or clears it if the value is `None`. The setters of optional properties call this.
pub(crate) fn set_option<P: Property, Form>(field: &mut Option<P>, value: impl IntoOption<P::Literal, Form>) {
    match value.into_optional_value() {
        Some(value) => field.set(value),
        None => *field = None,
    }
}

/// Gives the placeholder value that a field holds until it is read or set.
pub trait Blank {
    fn blank() -> Self;
}

impl<T> Blank for Value<T> {
    fn blank() -> Self {
        Self::Expr(Expr::NO_VALUE)
    }
}

impl<T> Blank for Box<Value<T>> {
    fn blank() -> Self {
        Self::new(Value::blank())
    }
}

impl<T> Blank for Option<T> {
    fn blank() -> Self {
        None
    }
}

/// A field or a list item with its type erased, so that the code that reads and writes it need not be generic.
pub(crate) trait Slot {
    /// Reads `json` as a literal. Without a reader, stores `json` as an expression.
    fn read(&mut self, json: &Json, reader: Option<&mut Reader>) -> bool;

    fn write(&self) -> Option<Json>;
}

/// Implements `Slot` separately for each form of a field. Impls that called each other would be shorter, but each
/// function that they call would be compiled once per type.
macro_rules! slot {
    ($($field:ty: |$value:ident| $wrap:expr, |$this:ident| $unwrap:expr;)*) => {$(
        impl<T: Kind> Slot for $field {
            fn read(&mut self, json: &Json, reader: Option<&mut Reader>) -> bool {
                let $value = match reader {
                    None => Value::Expr(Expr::new(json.clone())),
                    Some(reader) => match T::read(json, reader) {
                        Some(literal) => Value::Literal(literal),
                        None => return false,
                    },
                };
                *self = $wrap;
                true
            }

            fn write(&self) -> Option<Json> {
                let $this = self;
                match $unwrap {
                    Some(Value::Literal(literal)) => Some(literal.write()),
                    Some(Value::Expr(expr)) => Some(expr.to_json()),
                    None => None,
                }
            }
        }
    )*};
}

slot! {
    Value<T>: |value| value, |field| Some(field);
    Option<Value<T>>: |value| Some(value), |field| field;
    Box<Value<T>>: |value| Box::new(value), |field| Some(&**field);
    Option<Box<Value<T>>>: |value| Some(Box::new(value)), |field| field.as_deref();
}

/// The entries of a map, or those of a record under keys that its schema does not name.
pub(crate) trait Rest {
    fn slot(&mut self, key: &str) -> &mut dyn Slot;

    fn write_into(&self, object: &mut Object);
}

/// The read-only properties and macro keys that a struct was read with.
#[derive(Clone)]
pub(crate) struct PassedThrough(Option<Box<Object>>);

impl PassedThrough {
    pub const NONE: Self = Self(None);
}

/// The keys of a struct, with each list sorted. The struct's slots are its required fields and then its optional ones.
/// A property that has had several types has a slot for each, the oldest first.
pub(crate) struct Layout {
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
    /// The keys in `required` that only an earlier release required. A template may leave them out.
    pub waived: &'static [&'static str],
    pub read_only: &'static [&'static str],
}

impl Layout {
    pub const NO_FIELDS: Self = Self { required: &[], optional: &[], waived: &[], read_only: &[] };

    #[inline]
    fn slots_of(&self, key: &str) -> Vec<usize> {
        let mut slots = Vec::from_iter(self.required.binary_search(&key).ok());
        let mut index = self.optional.partition_point(|&known| known < key);
        while self.optional.get(index) == Some(&key) {
            slots.push(self.required.len() + index);
            index += 1;
        }
        slots
    }

    #[inline]
    fn passes_through(&self, key: &str) -> bool {
        is_function_key(key) || self.read_only.binary_search(&key).is_ok()
    }

    #[inline]
    pub fn read(
        &self,
        json: &Json,
        reader: &mut Reader,
        slots: &mut [&mut dyn Slot],
        mut rest: Option<&mut dyn Rest>,
        mut kept: Option<&mut PassedThrough>,
    ) -> bool {
        let Json::Object(object) = json else { return reader.fail(wrong_kind("an object", json)) };
        // A map may have any keys, so this check is skipped for maps.
        if let Some(error) = crowded_function(object).filter(|_| rest.is_none() || kept.is_some()) {
            return reader.fail(error);
        }
        // All keys are checked before any value is read, so that a union can reject a wrong alternative without
        // descending into it.
        let is_unknown = |key: &&String| self.slots_of(key).is_empty() && !self.passes_through(key);
        if let (None, Some(key)) = (&rest, object.keys().find(is_unknown)) {
            return reader.fail(self.unknown(key));
        }
        if let Some(key) = self.required.iter().find(|&key| !object.contains_key(*key) && !self.waived.contains(key)) {
            return reader.fail(missing(key));
        }
        for (key, value) in object {
            let slot: &mut dyn Slot = match (&self.slots_of(key)[..], &mut kept, &mut rest) {
                (&[index], ..) => &mut *slots[index],
                (several @ [_, ..], ..) => match reader.any_version(value, several, slots) {
                    true => continue,
                    false => return reader.fail_under(key),
                },
                ([], Some(kept), _) if self.passes_through(key) => {
                    kept.0.get_or_insert_default().insert(key.clone(), value.clone());
                    continue;
                }
                ([], _, Some(rest)) => rest.slot(key),
                ([], _, None) => return reader.fail(self.unknown(key)),
            };
            if !reader.value(value, slot) {
                return reader.fail_under(key);
            }
        }
        true
    }

    #[inline]
    fn unknown(&self, key: &str) -> Error {
        let message = match self.required.iter().chain(self.optional).find(|known| known.eq_ignore_ascii_case(key)) {
            Some(known) => format!("unknown property; did you mean {known:?}?"),
            None => "unknown property".to_owned(),
        };
        Error::new(ErrorKind::UnknownProperty, message).under(key)
    }

    #[inline]
    pub fn write(&self, slots: &[&dyn Slot], rest: Option<&dyn Rest>, kept: Option<&PassedThrough>) -> Json {
        let mut object = Object::new();
        for (key, slot) in self.required.iter().chain(self.optional).zip(slots) {
            let is_unset = |json: &Json| self.waived.contains(key) && *json == Expr::<()>::NO_VALUE.to_json();
            if let Some(json) = slot.write().filter(|json| !is_unset(json)) {
                object.entry(*key).or_insert(json);
            }
        }
        if let Some(PassedThrough(Some(kept))) = kept {
            object.extend(Object::clone(kept));
        }
        if let Some(rest) = rest {
            rest.write_into(&mut object);
        }
        Json::Object(object)
    }
}

pub(crate) fn is_same<T: Kind>(one: &T, other: &T) -> bool {
    let _quiet = Trace::start();
    one.write() == other.write()
}

pub(crate) fn show(name: &str, record: &impl Kind, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let _quiet = Trace::start();
    write!(f, "{name} ")?;
    fmt::Display::fmt(&record.write(), f)
}

#[inline]
pub(super) fn missing(key: &str) -> Error {
    Error::new(ErrorKind::MissingProperty, format!("the required property {key:?} is missing"))
}
