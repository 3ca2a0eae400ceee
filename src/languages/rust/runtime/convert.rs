//! Defines which Rust values a setter accepts. Users see only [`IntoValue`] and [`IntoOption`]; the other traits
//! implement their rules.

use std::collections::{BTreeMap, BTreeSet, HashMap, btree_map, btree_set};
use std::{array, iter, slice, vec};

use super::{Expr, Json, Kind, List, Map, Untyped, Value};

/// What may be given where a `T` is wanted: a `T`, a Rust literal for one, or an expression that results in one.
///
/// | Wanted | Literals | Expressions |
/// |---|---|---|
/// | `String` | `&str`, `String` | of any scalar; a resource's handle, for its `Ref` |
/// | `i64` | `i64`; a reference to any integer, such as `&port` for a `u16` | of `i64` |
/// | `f64` | `f64`; the same integers | of `f64` or `i64` |
/// | `bool` | `bool` | of `bool` |
/// | A string enum | its variants | of `String` |
/// | [`List`] | an array, a slice, a `Vec`, an iterator, [`list!`](macro@crate::list) | of a list |
/// | [`Map`] | an array or `Vec` of pairs, [`map!`](macro@crate::map), a `BTreeMap`, a `HashMap`; [`json!`](macro@crate::json) for a map of JSON or of strings | of a map |
/// | A struct | itself; for a tag, a `(key, value)` pair | |
/// | A union | its variants, or what one of them holds | of its scalars and lists |
/// | [`Json`] | `json!`, a scalar, an array | any |
///
/// Strings and collections may be borrowed. An `Expr<Untyped>` may stand for anything.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be given where `{T}` is wanted",
    label = "a builder needs `.build()`, and text for an enum `Enum::from(text)`; for anything else, see the notes",
    note = "a list is `[item]`, or `list![a, b]` for mixed types; an enum is a variant, or `Enum::from(text)`",
    note = "write `.to_string()` on a number for a string, `&` before a non-`i64` integer, `.clone()` on a `&Struct`",
    note = "`.untyped()` lets an expression stand for anything; a required property takes no `Option`"
)]
pub trait IntoValue<T> {
    /// Converts this value to a literal or an expression of the type `T`.
    fn into_value(self) -> Value<T>;
}

/// What may be given for an optional property: whatever [`IntoValue`] takes, or an `Option` of that. `None` leaves the
/// property unset. The compiler infers `Form`, which only keeps the two cases apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be given where `{T}` is wanted",
    label = "a builder needs `.build()`, and text for an enum `Enum::from(text)`; for anything else, see the notes",
    note = "a list is `[item]`, or `list![a, b]` for mixed types; an enum is a variant, or `Enum::from(text)`",
    note = "write `.to_string()` on a number for a string, `&` before a non-`i64` integer, `.clone()` on a `&Struct`",
    note = "`.untyped()` lets an expression stand for anything; an `Option` of a non-`i64` integer needs `.as_ref()`"
)]
pub trait IntoOption<T, Form> {
    /// Converts this value. `None` means that the property stays unset.
    fn into_optional_value(self) -> Option<Value<T>>;
}

impl<T, V: IntoValue<T>> IntoOption<T, ()> for V {
    fn into_optional_value(self) -> Option<Value<T>> {
        Some(self.into_value())
    }
}

impl<T, V: IntoValue<T>> IntoOption<T, Option<()>> for Option<V> {
    fn into_optional_value(self) -> Option<Value<T>> {
        Some(self?.into_value())
    }
}

impl<T, V: IntoValue<T> + Clone> IntoOption<T, Option<()>> for &Option<V> {
    fn into_optional_value(self) -> Option<Value<T>> {
        Some(self.clone()?.into_value())
    }
}

/// A property type that can be made from a literal of the type `T`.
pub trait Holds<T>: Sized {
    fn hold(literal: T) -> Value<Self>;
}

/// A property type that accepts an expression whose result is an `R`.
#[diagnostic::on_unimplemented(
    message = "an expression of `{R}` cannot be given where `{Self}` is wanted",
    note = "`.untyped()` lets an expression stand for anything"
)]
pub trait Accepts<R> {}

/// A property type that can be made from a sequence of `I`.
pub trait Collects<I> {
    fn collect(items: impl Iterator<Item = I>) -> Self;
}

/// A property type that accepts the result of `json!`.
pub trait Takes: Kind {}

/// A struct, such as a tag, that can be made from just a key and a value.
pub trait KeyValue {
    fn pair(key: Value<String>, value: Value<String>) -> Self;
}

impl<T> IntoValue<T> for Value<T> {
    fn into_value(self) -> Self {
        self
    }
}

impl<T: Clone> IntoValue<T> for &Value<T> {
    fn into_value(self) -> Value<T> {
        self.clone()
    }
}

// The attribute makes the compiler show the message on `IntoValue`, and not a less helpful one about `Kind` or `Holds`.
#[diagnostic::do_not_recommend]
impl<L: Kind, T: Holds<L>> IntoValue<T> for L {
    fn into_value(self) -> Value<T> {
        T::hold(self)
    }
}

// Other integer types are accepted only by reference. If several were accepted by value, the compiler would take a bare
// literal for an `i32`, refuse `5_000_000_000`, and let `size * 1024 * 1024` overflow.
macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl<T: Holds<i64>> IntoValue<T> for &$integer {
            fn into_value(self) -> Value<T> {
                i64::try_from(*self as i128).map_or_else(|_| Value::Expr(Expr::new((*self).into())), T::hold)
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl<T: Holds<String>> IntoValue<T> for &str {
    fn into_value(self) -> Value<T> {
        T::hold(self.to_owned())
    }
}

impl<T: Holds<String>> IntoValue<T> for &&str {
    fn into_value(self) -> Value<T> {
        T::hold((*self).to_owned())
    }
}

impl<T: Holds<String>> IntoValue<T> for &String {
    fn into_value(self) -> Value<T> {
        T::hold(self.clone())
    }
}

impl<R, T: Accepts<R>> IntoValue<T> for Expr<R> {
    fn into_value(self) -> Value<T> {
        Value::Expr(self.untyped())
    }
}

impl<R, T: Accepts<R>> IntoValue<T> for &Expr<R> {
    fn into_value(self) -> Value<T> {
        Value::Expr(self.untyped())
    }
}

// A double reference is what `.iter()` gives for a collection of borrowed expressions.
impl<R, T: Accepts<R>> IntoValue<T> for &&Expr<R> {
    fn into_value(self) -> Value<T> {
        Value::Expr(self.untyped())
    }
}

impl<I: Clone, T: Holds<List<I>>> IntoValue<T> for &List<I> {
    fn into_value(self) -> Value<T> {
        T::hold(self.clone())
    }
}

impl<V: Clone, T: Holds<Map<V>>> IntoValue<T> for &Map<V> {
    fn into_value(self) -> Value<T> {
        T::hold(self.clone())
    }
}

macro_rules! borrowed {
    ($($literal:ty),*) => {$(
        impl<T: Holds<$literal>> IntoValue<T> for &$literal {
            fn into_value(self) -> Value<T> {
                T::hold(Clone::clone(self))
            }
        }
    )*};
}
borrowed!(bool, Json);

// An impl for every `Iterator` would overlap with the others, so the usual ones are listed.
macro_rules! iterators {
    ($([$($parameters:tt)*] $iterator:ty;)*) => {$(
        impl<T: Collects<<Self as IntoIterator>::Item>, $($parameters)*> IntoValue<T> for $iterator
        where
            Self: IntoIterator,
        {
            fn into_value(self) -> Value<T> {
                Value::Literal(T::collect(self.into_iter()))
            }
        }
    )*};
}
iterators! {
    [I, F] iter::Map<I, F>;
    [I, F] iter::Filter<I, F>;
    [I, F] iter::FilterMap<I, F>;
    [I, U: IntoIterator, F] iter::FlatMap<I, U, F>;
    [I, J] iter::Chain<I, J>;
    [I, J] iter::Zip<I, J>;
    [I] iter::Cloned<I>;
    [I] iter::Copied<I>;
    [I] iter::Rev<I>;
    [I] iter::Skip<I>;
    [I] iter::Take<I>;
    [I] vec::IntoIter<I>;
    [I, const N: usize] array::IntoIter<I, N>;
    [I] BTreeSet<I>;
    [I] btree_set::Iter<'_, I>;
    [K, V] btree_map::Values<'_, K, V>;
}

impl<I: Clone, T: Collects<I>> IntoValue<T> for slice::Iter<'_, I> {
    fn into_value(self) -> Value<T> {
        self.as_slice().into_value()
    }
}

impl<I, T: Collects<I>, const N: usize> IntoValue<T> for [I; N] {
    fn into_value(self) -> Value<T> {
        Value::Literal(T::collect(self.into_iter()))
    }
}

impl<I, T: Collects<I>> IntoValue<T> for Vec<I> {
    fn into_value(self) -> Value<T> {
        Value::Literal(T::collect(self.into_iter()))
    }
}

impl<I: Clone, T: Collects<I>> IntoValue<T> for &[I] {
    fn into_value(self) -> Value<T> {
        Value::Literal(T::collect(self.iter().cloned()))
    }
}

impl<I: Clone, T: Collects<I>, const N: usize> IntoValue<T> for &[I; N] {
    fn into_value(self) -> Value<T> {
        self.as_slice().into_value()
    }
}

impl<I: Clone, T: Collects<I>> IntoValue<T> for &Vec<I> {
    fn into_value(self) -> Value<T> {
        self.as_slice().into_value()
    }
}

impl<K: Clone, V: Clone, T: Collects<(K, V)>> IntoValue<T> for &BTreeMap<K, V> {
    fn into_value(self) -> Value<T> {
        self.clone().into_value()
    }
}

impl<K: Clone + Ord, V: Clone, S: Clone, T: Collects<(K, V)>> IntoValue<T> for &HashMap<K, V, S> {
    fn into_value(self) -> Value<T> {
        self.clone().into_value()
    }
}

impl<K, V, T: Collects<(K, V)>> IntoValue<T> for BTreeMap<K, V> {
    fn into_value(self) -> Value<T> {
        Value::Literal(T::collect(self.into_iter()))
    }
}

impl<K: Ord, V, S, T: Collects<(K, V)>> IntoValue<T> for HashMap<K, V, S> {
    // The keys are sorted, so that a program writes the same template on every run.
    fn into_value(self) -> Value<T> {
        BTreeMap::from_iter(self).into_value()
    }
}

impl<K: IntoValue<String>, V: IntoValue<String>, T: KeyValue> IntoValue<T> for (K, V) {
    fn into_value(self) -> Value<T> {
        Value::Literal(T::pair(self.0.into_value(), self.1.into_value()))
    }
}

impl<T: Kind> Holds<T> for T {
    fn hold(literal: T) -> Value<T> {
        Value::Literal(literal)
    }
}

impl Holds<i64> for f64 {
    fn hold(literal: i64) -> Value<f64> {
        match literal as f64 {
            float if float as i128 == i128::from(literal) => Value::Literal(float),
            _ => Value::Expr(Expr::new(literal.into())),
        }
    }
}

impl Takes for Map<Json> {}
impl Takes for Map<String> {}

impl<T: Takes> Holds<Json> for T {
    // `json!` can make any value. A value that does not fit the type is written unchanged, for CloudFormation to judge.
    fn hold(json: Json) -> Value<T> {
        Value::from_json(&json).unwrap_or_else(|_| Value::Expr(Expr::new(json)))
    }
}

macro_rules! json_holds {
    ($([$($parameter:ident)?] $literal:ty),*) => {$(
        impl<$($parameter: Kind)?> Holds<$literal> for Json {
            fn hold(literal: $literal) -> Value<Json> {
                Value::Literal(literal.write())
            }
        }
    )*};
}
json_holds!([] String, [] i64, [] f64, [] bool, [T] List<T>, [T] Map<T>);

// This impl lets `Mapping::mixed` take a literal of any type.
impl<L: Kind> Holds<L> for Untyped {
    fn hold(literal: L) -> Value<Self> {
        Value::Expr(Expr::new(literal.write()))
    }
}

impl<T, I: IntoValue<T>> Collects<I> for List<T> {
    fn collect(items: impl Iterator<Item = I>) -> Self {
        items.collect()
    }
}

impl<T, K: Into<String>, V: IntoValue<T>> Collects<(K, V)> for Map<T> {
    fn collect(pairs: impl Iterator<Item = (K, V)>) -> Self {
        pairs.collect()
    }
}

impl<I: IntoValue<Json>> Collects<I> for Json {
    fn collect(items: impl Iterator<Item = I>) -> Self {
        items.map(to_json::<Json>).collect()
    }
}

impl<T> Accepts<Untyped> for T {}
impl<R: Kind> Accepts<R> for Untyped {}
impl Accepts<String> for String {}
impl Accepts<i64> for String {}
impl Accepts<f64> for String {}
impl Accepts<bool> for String {}
impl Accepts<i64> for i64 {}
impl Accepts<i64> for f64 {}
impl Accepts<f64> for f64 {}
impl Accepts<bool> for bool {}
impl<R: Kind> Accepts<R> for Json {}
impl Accepts<Json> for Map<Json> {}
impl<R, T: Accepts<R>> Accepts<List<R>> for List<T> {}
impl<R, T: Accepts<R>> Accepts<Map<R>> for Map<T> {}

/// Converts a function's argument to the JSON that a template has for it.
pub(super) fn to_json<T: Kind>(value: impl IntoValue<T>) -> Json {
    value.into_value().to_json()
}
