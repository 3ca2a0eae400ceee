//! Lists and maps, each of whose items may be an expression.

use std::ops::{Deref, DerefMut};

use indexmap::IndexMap;

use super::read::{Reader, wrong_kind};
use super::record::{Blank, Rest, Slot};
use super::{Expr, IntoValue, Json, Kind, Object, Value};

/// A list. It dereferences to a `Vec`; arrays, vectors and [`list!`](macro@crate::list) convert to it.
#[derive(Debug, Clone, PartialEq)]
pub struct List<T>(Vec<Value<T>>);

impl<T> List<T> {
    /// An empty list.
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Appends a literal or an expression.
    pub fn push(&mut self, item: impl IntoValue<T>) {
        self.0.push(item.into_value());
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for List<T> {
    type Target = Vec<Value<T>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for List<T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T, I: IntoValue<T>> FromIterator<I> for List<T> {
    fn from_iter<Items: IntoIterator<Item = I>>(items: Items) -> Self {
        Self(items.into_iter().map(I::into_value).collect())
    }
}

impl<T> IntoIterator for List<T> {
    type Item = Value<T>;
    type IntoIter = std::vec::IntoIter<Value<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a Value<T>;
    type IntoIter = std::slice::Iter<'a, Value<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

// This impl is compiled once for each item type. It avoids closures and iterators over `T`, since each would add many
// functions to compile.
impl<T: Kind> Kind for List<T> {
    fn read(json: &Json, reader: &mut Reader) -> Option<Self> {
        let Json::Array(items) = json else {
            reader.fail(wrong_kind("a list", json));
            return None;
        };
        let mut list = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let mut value = Value::Expr(Expr::NO_VALUE);
            if !reader.item(index, item, &mut value) {
                return None;
            }
            list.push(value);
        }
        Some(Self(list))
    }

    fn write(&self) -> Json {
        let (mut written, mut items) = (Vec::new(), self.0.as_slice());
        while let [item, later @ ..] = items {
            written.extend(Slot::write(item));
            items = later;
        }
        Json::Array(written)
    }
}

/// An object whose keys are not fixed, in the order of insertion. Arrays and vectors of pairs convert to it.
#[derive(Debug, Clone, PartialEq)]
pub struct Map<T>(IndexMap<String, Value<T>>);

impl<T> Map<T> {
    /// An empty map.
    pub fn new() -> Self {
        Self(IndexMap::new())
    }

    /// Sets a key to a literal or an expression, and returns what it held before.
    pub fn insert(&mut self, key: impl Into<String>, value: impl IntoValue<T>) -> Option<Value<T>> {
        self.0.insert(key.into(), value.into_value())
    }

    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&Value<T>> {
        self.0.get(key)
    }

    /// The value of a key, for editing.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value<T>> {
        self.0.get_mut(key)
    }

    /// Takes a key out, leaving the others in their order.
    pub fn remove(&mut self, key: &str) -> Option<Value<T>> {
        self.0.shift_remove(key)
    }

    /// The keys with their values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value<T>)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no key.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Map<String> {
    #[inline]
    pub(super) fn set(&mut self, key: String, value: Value<String>) {
        self.0.insert(key, value);
    }

    #[inline]
    pub(super) fn to_object(&self) -> Object {
        let mut object = Object::new();
        self.write_into(&mut object);
        object
    }
}

impl<T> Default for Map<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, K: Into<String>, V: IntoValue<T>> FromIterator<(K, V)> for Map<T> {
    fn from_iter<Pairs: IntoIterator<Item = (K, V)>>(pairs: Pairs) -> Self {
        Self(pairs.into_iter().map(|(key, value)| (key.into(), value.into_value())).collect())
    }
}

impl<T: Kind> Rest for Map<T> {
    fn slot(&mut self, key: &str) -> &mut dyn Slot {
        self.0.entry(key.to_owned()).or_insert(Value::blank())
    }

    fn write_into(&self, object: &mut Object) {
        for (key, value) in &self.0 {
            object.insert(key.clone(), value.to_json());
        }
    }
}

impl<T: Kind> Kind for Map<T> {
    fn read(json: &Json, reader: &mut Reader) -> Option<Self> {
        let mut map = Self::new();
        if super::Layout::NO_FIELDS.read(json, reader, &mut [], Some(&mut map), None) { Some(map) } else { None }
    }

    fn write(&self) -> Json {
        super::Layout::NO_FIELDS.write(&[], Some(self), None)
    }
}
