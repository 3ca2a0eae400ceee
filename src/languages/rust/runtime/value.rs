//! [`Value`], which is a literal or an expression, and the traits for reading and changing one.

use serde::{Serialize, Serializer};

use super::read::Reader;
use super::record::Blank;
use super::{Error, Expr, IntoValue, Json, Untyped};

/// A `T`, or an expression that CloudFormation evaluates to one.
#[derive(Debug, Clone, PartialEq)]
pub enum Value<T> {
    /// The value itself.
    Literal(T),
    /// An intrinsic function, a dynamic reference or macro syntax.
    Expr(Expr<Untyped>),
}

/// A type that a template can hold: a scalar, a list, a map, JSON, or a type made from a schema.
///
/// It cannot be implemented outside this crate.
pub trait Kind: Sized + 'static {
    /// Reads a literal. On failure, the error is stored in the reader.
    #[doc(hidden)]
    fn read(json: &Json, reader: &mut Reader) -> Option<Self>;

    #[doc(hidden)]
    fn write(&self) -> Json;
}

impl<T: Kind> Value<T> {
    /// Reads a part of a template.
    ///
    /// # Errors
    /// If it is neither a `T` nor an expression.
    pub fn from_json(json: &Json) -> Result<Self, Error> {
        let (mut value, mut reader) = (Self::blank(), Reader::default());
        if reader.value(json, &mut value) { Ok(value) } else { Err(reader.into_error()) }
    }

    /// The value as it stands in a template.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Literal(literal) => literal.write(),
            Self::Expr(expr) => expr.to_json(),
        }
    }
}

impl<T: Kind> Serialize for Value<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

/// For [`sub!`](macro@crate::sub). Anywhere else it panics unless the value is a literal.
impl std::fmt::Display for Value<String> {
    #[inline]
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Literal(text) => f.pad(text),
            Self::Expr(expr) => expr.fmt(f),
        }
    }
}

/// Reads and changes a field in the same way whether it is required, optional or boxed.
pub trait Property: Blank {
    /// The type of the field's literal.
    type Literal;

    /// The value, if the field is set.
    fn value(&self) -> Option<&Value<Self::Literal>>;

    /// The value for editing, if the field is set.
    fn value_mut(&mut self) -> Option<&mut Value<Self::Literal>>;

    /// Sets the field to a literal or an expression.
    fn set(&mut self, value: impl IntoValue<Self::Literal>);

    /// The literal, unless the field is unset or holds an expression.
    fn literal(&self) -> Option<&Self::Literal> {
        match self.value()? {
            Value::Literal(literal) => Some(literal),
            Value::Expr(_) => None,
        }
    }

    /// The literal for editing, unless the field is unset or holds an expression.
    fn literal_mut(&mut self) -> Option<&mut Self::Literal> {
        match self.value_mut()? {
            Value::Literal(literal) => Some(literal),
            Value::Expr(_) => None,
        }
    }
}

impl<T> Property for Value<T> {
    type Literal = T;

    fn value(&self) -> Option<&Self> {
        Some(self)
    }

    fn value_mut(&mut self) -> Option<&mut Self> {
        Some(self)
    }

    fn set(&mut self, value: impl IntoValue<T>) {
        *self = value.into_value();
    }
}

impl<T> Property for Box<Value<T>> {
    type Literal = T;

    fn value(&self) -> Option<&Value<T>> {
        Some(self)
    }

    fn value_mut(&mut self) -> Option<&mut Value<T>> {
        Some(self)
    }

    fn set(&mut self, value: impl IntoValue<T>) {
        **self = value.into_value();
    }
}

impl<P: Property> Property for Option<P> {
    type Literal = P::Literal;

    fn value(&self) -> Option<&Value<P::Literal>> {
        self.as_ref()?.value()
    }

    fn value_mut(&mut self) -> Option<&mut Value<P::Literal>> {
        self.as_mut()?.value_mut()
    }

    fn set(&mut self, value: impl IntoValue<P::Literal>) {
        self.insert(P::blank()).set(value);
    }
}

/// An `f64` holds every whole number up to this one exactly.
const EXACT_FLOATS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

#[inline]
fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < EXACT_FLOATS).then_some(number as i64)
}

impl Kind for String {
    #[inline]
    fn read(json: &Json, reader: &mut Reader) -> Option<Self> {
        match json {
            Json::String(text) => Some(text.clone()),
            Json::Number(number) if reader.coerces() => Some(reader.digits.of(number)),
            Json::Bool(truth) if reader.coerces() => Some(truth.to_string()),
            _ => reader.expected("a string", json),
        }
    }

    #[inline]
    fn write(&self) -> Json {
        Json::String(self.clone())
    }
}

impl Kind for i64 {
    #[inline]
    fn read(json: &Json, reader: &mut Reader) -> Option<Self> {
        let integer = match json {
            Json::Number(number) => number.as_i64().or_else(|| whole(number.as_f64()?)),
            Json::String(text) if reader.coerces() => text.trim().parse().ok(),
            _ => None,
        };
        integer.or_else(|| reader.expected("a 64-bit integer", json))
    }

    #[inline]
    fn write(&self) -> Json {
        Json::from(*self)
    }
}

impl Kind for f64 {
    #[inline]
    fn read(json: &Json, reader: &mut Reader) -> Option<Self> {
        let number = match json {
            Json::Number(number) => number.as_f64(),
            Json::String(text) if reader.coerces() => {
                text.trim().parse().ok().filter(|number: &f64| number.is_finite())
            }
            _ => None,
        };
        number.or_else(|| reader.expected("a number", json))
    }

    #[inline]
    fn write(&self) -> Json {
        match whole(*self) {
            Some(integer) => Json::from(integer),
            None if self.is_finite() => Json::from(*self),
            // JSON has no infinity or NaN. As a string, the value at least shows in CloudFormation's error message.
            None => Json::String(self.to_string()),
        }
    }
}

impl Kind for bool {
    #[inline]
    fn read(json: &Json, reader: &mut Reader) -> Option<Self> {
        let truth = match json {
            Json::Bool(truth) => Some(*truth),
            Json::String(text) if reader.coerces() => match text.as_str() {
                "true" | "True" | "TRUE" => Some(true),
                "false" | "False" | "FALSE" => Some(false),
                _ => None,
            },
            _ => None,
        };
        truth.or_else(|| reader.expected("a boolean", json))
    }

    #[inline]
    fn write(&self) -> Json {
        Json::Bool(*self)
    }
}

impl Kind for Json {
    #[inline]
    fn read(json: &Json, _: &mut Reader) -> Option<Self> {
        Some(json.clone())
    }

    #[inline]
    fn write(&self) -> Json {
        self.clone()
    }
}

impl<T: Kind> Kind for Box<T> {
    fn read(json: &Json, reader: &mut Reader) -> Option<Self> {
        T::read(json, reader).map(Box::new)
    }

    fn write(&self) -> Json {
        T::write(self)
    }
}
