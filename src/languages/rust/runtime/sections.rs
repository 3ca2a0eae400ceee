//! The entries of `Mappings`, `Rules` and `Outputs`.

use std::marker::PhantomData;

use super::convert::to_json;
use super::expr::call;
use super::origin::{Mentions, Trace};
use super::{Condition, Expr, IntoValue, Json, Kind, Object, Predicate, Untyped, Value, json};

/// A table of `T` under two keys, as in `Mapping::<String>::new()`. [`Mapping::mixed`] takes values of several types.
#[derive(Debug, Clone)]
#[must_use = "it has no effect until it is added to a template"]
pub struct Mapping<T> {
    pub(super) table: Json,
    result: PhantomData<fn() -> T>,
}

/// The value type of a mapping: either one type, or `Untyped` for a mix.
pub trait Mapped: Sized {
    fn write_value(value: Value<Self>) -> Json;
}

impl<T: Kind> Mapped for T {
    fn write_value(value: Value<T>) -> Json {
        value.to_json()
    }
}

impl Mapped for Untyped {
    #[inline]
    fn write_value(Value::Expr(expr): Value<Self>) -> Json {
        expr.to_json()
    }
}

impl<T: Kind> Mapping<T> {
    /// An empty table.
    pub fn new() -> Self {
        Self { table: Object::new().into(), result: PhantomData }
    }
}

impl Mapping<Untyped> {
    /// An empty table that can mix strings, numbers and booleans. The result of a lookup in it is accepted for any
    /// type.
    #[inline]
    pub fn mixed() -> Self {
        Self { table: Object::new().into(), result: PhantomData }
    }
}

impl<T: Mapped> Mapping<T> {
    /// Sets one value.
    pub fn entry(mut self, top_key: &str, second_key: &str, value: impl IntoValue<T>) -> Self {
        self.table[top_key][second_key] = T::write_value(value.into_value());
        self
    }
}

impl<T: Kind> Default for Mapping<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// A mapping in a template.
#[derive(Debug, Clone)]
pub struct MappingHandle<T> {
    name: String,
    origin: Mentions,
    result: PhantomData<fn() -> T>,
}

impl<T> MappingHandle<T> {
    pub(super) fn new(name: &str, origin: Mentions) -> Self {
        Self { name: name.to_owned(), origin, result: PhantomData }
    }

    /// `Fn::FindInMap`.
    pub fn find(&self, top_key: impl IntoValue<String>, second_key: impl IntoValue<String>) -> Expr<T> {
        Trace::start().call("Fn::FindInMap", [self.to_json(), to_json(top_key), to_json(second_key)])
    }

    /// Like [`find`](Self::find), with a value for keys that the mapping lacks. Needs the transform
    /// `AWS::LanguageExtensions`.
    pub fn find_or(
        &self,
        top_key: impl IntoValue<String>,
        second_key: impl IntoValue<String>,
        default: impl IntoValue<T>,
    ) -> Expr<T>
    where
        T: Mapped,
    {
        let trace = Trace::start();
        let default = call("DefaultValue", T::write_value(default.into_value()));
        trace.call("Fn::FindInMap", [self.to_json(), to_json(top_key), to_json(second_key), default])
    }

    fn to_json(&self) -> Json {
        self.origin.note();
        self.name.as_str().into()
    }
}

/// Assertions about a stack's parameters.
#[derive(Debug, Clone, Default)]
#[must_use = "it has no effect until it is added to a template"]
pub struct Rule {
    condition: Option<Predicate>,
    assertions: Vec<Json>,
}

impl Rule {
    /// A rule that asserts nothing yet.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Applies the rule only if the predicate holds.
    #[inline]
    pub fn when(self, predicate: Predicate) -> Self {
        Self { condition: Some(predicate), ..self }
    }

    /// Adds an assertion, with the message to show if it fails.
    #[inline]
    pub fn assert(mut self, predicate: Predicate, description: &str) -> Self {
        self.assertions.push(json!({ "Assert": predicate.0.to_json(), "AssertDescription": description }));
        self
    }

    #[inline]
    pub(super) fn into_json(self) -> Json {
        match self.condition {
            Some(condition) => json!({ "RuleCondition": condition.0.to_json(), "Assertions": self.assertions }),
            None => json!({ "Assertions": self.assertions }),
        }
    }
}

/// An output of a stack. Whatever may be given for a string converts to one.
#[derive(Debug, Clone)]
#[must_use = "it has no effect until it is added to a template"]
pub struct Output(pub(super) Json);

impl Output {
    /// An output with this value.
    pub fn new(value: impl IntoValue<String>) -> Self {
        Self(json!({ "Value": to_json(value) }))
    }

    /// Sets the output's `Description`.
    #[inline]
    pub fn description(mut self, text: &str) -> Self {
        self.0["Description"] = text.into();
        self
    }

    /// Lets other stacks import the value under this name.
    pub fn export(mut self, name: impl IntoValue<String>) -> Self {
        self.0["Export"] = json!({ "Name": to_json(name) });
        self
    }

    /// Gives the output only if the condition holds.
    #[inline]
    pub fn condition(mut self, condition: &Condition) -> Self {
        self.0["Condition"] = condition.to_json();
        self
    }
}

impl<V: IntoValue<String>> From<V> for Output {
    fn from(value: V) -> Self {
        Self::new(value)
    }
}
