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
    /// A parameter of the type `String`.
    #[inline]
    pub fn string() -> Self {
        Self::of_type("String")
    }

    /// Sets `MinLength`.
    #[inline]
    pub fn min_length(self, length: usize) -> Self {
        self.with("MinLength", length)
    }

    /// Sets `MaxLength`.
    #[inline]
    pub fn max_length(self, length: usize) -> Self {
        self.with("MaxLength", length)
    }
}

impl Parameter<i64> {
    /// A parameter of the type `Number`, whose `Ref` is used as an integer.
    #[inline]
    pub fn integer() -> Self {
        Self::of_type("Number")
    }
}

impl Parameter<f64> {
    /// A parameter of the type `Number`.
    #[inline]
    pub fn number() -> Self {
        Self::of_type("Number")
    }
}

impl Parameter<bool> {
    /// A parameter of the type `String` that allows only `true` and `false`.
    #[inline]
    pub fn boolean() -> Self {
        Self::of_type("String").with("AllowedValues", ["true", "false"])
    }
}

impl Parameter<List<String>> {
    /// A parameter of the type `CommaDelimitedList`.
    #[inline]
    pub fn string_list() -> Self {
        Self::of_type("CommaDelimitedList")
    }
}

impl Parameter<List<i64>> {
    /// A parameter of the type `List<Number>`, whose items are used as integers.
    #[inline]
    pub fn integer_list() -> Self {
        Self::of_type("List<Number>")
    }
}

impl Parameter<List<f64>> {
    /// A parameter of the type `List<Number>`.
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
    /// Sets `MinValue`.
    pub fn min_value(self, value: impl IntoValue<T>) -> Self {
        self.with("MinValue", to_json(value))
    }

    /// Sets `MaxValue`.
    pub fn max_value(self, value: impl IntoValue<T>) -> Self {
        self.with("MaxValue", to_json(value))
    }
}

impl<T: Kind> Parameter<T> {
    /// A parameter of any type, as in `Parameter::<List<String>>::of_type("List<AWS::EC2::Subnet::Id>")`.
    pub fn of_type(parameter_type: &str) -> Self {
        Self { keys: Object::new(), result: PhantomData }.with("Type", parameter_type)
    }

    /// Sets `Default`, the value that is used if none is given.
    pub fn default(self, value: impl IntoValue<T>) -> Self {
        self.with("Default", spelled(to_json(value)))
    }

    /// Sets `AllowedValues`. For a list parameter, give each allowed item as a list of one.
    pub fn allowed_values(self, values: impl IntoIterator<Item = impl IntoValue<T>>) -> Self {
        self.with("AllowedValues", values.into_iter().map(|value| spelled(to_json(value))).collect::<Json>())
    }

    /// A regular expression that the whole value, or each item of a list, must match.
    pub fn allowed_pattern(self, pattern: &str) -> Self {
        self.with("AllowedPattern", pattern)
    }

    /// Sets `Description`.
    pub fn description(self, text: &str) -> Self {
        self.with("Description", text)
    }

    /// Sets `ConstraintDescription`, the message for a value that breaks a constraint.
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

/// Converts a value to the form that a parameter takes, which is a number or a string. A list becomes one string with
/// commas.
#[inline]
fn spelled(json: Json) -> Json {
    match json {
        // A list that holds an expression is left alone, so that `Template::check` can report it.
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
