//! The entries of `Parameters`.

use std::marker::PhantomData;

use super::convert::to_json;
use super::{IntoValue, Json, Kind, List, Object};

/// A parameter whose `Ref` is a `T`.
#[derive(Debug, Clone)]
#[must_use = "it has no effect until it is added to a template"]
pub struct Parameter<T> {
    pub(super) keys: Object,
    result: PhantomData<fn() -> T>,
}

impl Parameter<String> {
    /// A `String`.
    #[inline]
    pub fn string() -> Self {
        Self::of_type("String")
    }

    /// The least length.
    #[inline]
    pub fn min_length(self, length: usize) -> Self {
        self.with("MinLength", length)
    }

    /// The greatest length.
    #[inline]
    pub fn max_length(self, length: usize) -> Self {
        self.with("MaxLength", length)
    }
}

impl Parameter<i64> {
    /// A `Number` that is to be used as an integer.
    #[inline]
    pub fn integer() -> Self {
        Self::of_type("Number")
    }
}

impl Parameter<f64> {
    /// A `Number`.
    #[inline]
    pub fn number() -> Self {
        Self::of_type("Number")
    }
}

impl Parameter<bool> {
    /// A `String` that allows only `true` and `false`.
    #[inline]
    pub fn boolean() -> Self {
        Self::of_type("String").with("AllowedValues", ["true", "false"])
    }
}

impl Parameter<List<String>> {
    /// A `CommaDelimitedList`.
    #[inline]
    pub fn string_list() -> Self {
        Self::of_type("CommaDelimitedList")
    }
}

impl Parameter<List<i64>> {
    /// A `List<Number>` that is to be used as integers.
    #[inline]
    pub fn integer_list() -> Self {
        Self::of_type("List<Number>")
    }
}

impl Parameter<List<f64>> {
    /// A `List<Number>`.
    #[inline]
    pub fn number_list() -> Self {
        Self::of_type("List<Number>")
    }
}

/// The types whose parameters have bounds.
pub trait Number: Kind {}

impl Number for i64 {}
impl Number for f64 {}

impl<T: Number> Parameter<T> {
    /// The least value.
    pub fn min_value(self, value: impl IntoValue<T>) -> Self {
        self.with("MinValue", to_json(value))
    }

    /// The greatest value.
    pub fn max_value(self, value: impl IntoValue<T>) -> Self {
        self.with("MaxValue", to_json(value))
    }
}

impl<T: Kind> Parameter<T> {
    /// A parameter of any type, as in `Parameter::<List<String>>::of_type("List<AWS::EC2::Subnet::Id>")`.
    pub fn of_type(parameter_type: &str) -> Self {
        Self { keys: Object::new(), result: PhantomData }.with("Type", parameter_type)
    }

    /// The value if none is given.
    pub fn default(self, value: impl IntoValue<T>) -> Self {
        self.with("Default", spelled(to_json(value)))
    }

    /// The only values that may be given. For a list, these are lists of one item each.
    pub fn allowed_values(self, values: impl IntoIterator<Item = impl IntoValue<T>>) -> Self {
        self.with("AllowedValues", values.into_iter().map(|value| spelled(to_json(value))).collect::<Json>())
    }

    /// A regular expression that the whole value, or each item of a list, must match.
    pub fn allowed_pattern(self, pattern: &str) -> Self {
        self.with("AllowedPattern", pattern)
    }

    /// What the parameter is for.
    pub fn description(self, text: &str) -> Self {
        self.with("Description", text)
    }

    /// What to say when a value breaks a constraint.
    pub fn constraint_description(self, text: &str) -> Self {
        self.with("ConstraintDescription", text)
    }

    /// Masks the value wherever the stack is described.
    pub fn no_echo(self) -> Self {
        self.with("NoEcho", true)
    }

    /// Sets any key, written as given and unchecked.
    pub fn other_key(self, key: &str, value: Json) -> Self {
        self.with(key, value)
    }

    fn with(mut self, key: &str, value: impl Into<Json>) -> Self {
        self.keys.insert(key.to_owned(), value.into());
        self
    }
}

/// A parameter's value is a number or a string. A list is one string, with commas.
#[inline]
fn spelled(json: Json) -> Json {
    match json {
        // An expression stays one, for `Template::check` to find.
        Json::Array(items) if !items.iter().any(Json::is_object) => {
            let (mut text, mut separator) = (String::new(), "");
            for item in &items {
                text += std::mem::replace(&mut separator, ",");
                match item {
                    Json::String(item) => text += item,
                    other => text += &other.to_string(),
                }
            }
            text.into()
        }
        Json::Bool(truth) => truth.to_string().into(),
        other => other,
    }
}
