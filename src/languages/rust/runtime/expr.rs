//! A value that CloudFormation works out when it deploys the stack.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::convert::Accepts;
use super::interpolation::{self, DEBUG_EXPR};
use super::origin::{Mentions, Trace};
use super::{Json, Object};

/// An expression whose result is an `R`. [`fns`](super::fns), [`pseudo`](super::pseudo), parameters and the handles
/// of resources make them. It is `Serialize`, so it can stand inside [`json!`](macro@crate::json).
///
/// [`sub!`](macro@crate::sub) puts it into a string. It has no text of its own, so `format!` and `to_string` panic.
pub struct Expr<R> {
    /// None is `AWS::NoValue`, which builders start from and which should cost no allocation.
    json: Option<Arc<(Json, Mentions)>>,
    result: PhantomData<fn() -> R>,
}

/// The result type of an expression that is accepted for a property of any type.
#[derive(Debug, Clone)]
pub enum Untyped {}

impl<R> Expr<R> {
    pub(super) const NO_VALUE: Self = Self { json: None, result: PhantomData };

    pub(super) fn new(json: Json) -> Self {
        Self { json: Some(share(json, Mentions::default())), result: PhantomData }
    }

    /// A function call whose argument holds no handle. For any other, use [`Trace::call`].
    pub(super) fn call(function: &str, argument: impl Into<Json>) -> Self {
        Self::new(call(function, argument.into()))
    }

    pub(super) fn cast<S>(&self) -> Expr<S> {
        Expr { json: self.json.clone(), result: PhantomData }
    }

    /// The same expression without its type, so that any property accepts it. Use it to pass a string parameter for a
    /// port, for example.
    pub fn untyped(&self) -> Expr<Untyped> {
        self.cast()
    }

    /// The expression as it stands in a template.
    pub fn to_json(&self) -> Json {
        write(self.json.as_deref())
    }
}

impl Trace {
    /// Makes a function call that remembers the handles in its argument. The argument must be converted to JSON after
    /// the trace starts.
    pub(super) fn call<R>(self, function: &str, argument: impl Into<Json>) -> Expr<R> {
        Expr { json: Some(share(call(function, argument.into()), self.finish())), result: PhantomData }
    }
}

fn share(json: Json, mentions: Mentions) -> Arc<(Json, Mentions)> {
    Arc::new((json, mentions))
}

fn write(expression: Option<&(Json, Mentions)>) -> Json {
    let Some((json, mentions)) = expression else { return call("Ref", "AWS::NoValue".into()) };
    mentions.note();
    json.clone()
}

pub(super) fn call(function: &str, argument: Json) -> Json {
    let mut object = Object::new();
    object.insert(function.to_owned(), argument);
    Json::Object(object)
}

impl<R> Clone for Expr<R> {
    fn clone(&self) -> Self {
        self.cast()
    }
}

impl<R> PartialEq for Expr<R> {
    fn eq(&self, other: &Self) -> bool {
        let _quiet = Trace::start();
        self.to_json() == other.to_json()
    }
}

impl<R> fmt::Debug for Expr<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        interpolation::debug(DEBUG_EXPR, &|| self.to_json(), f)
    }
}

/// For [`sub!`](macro@crate::sub) only. Anywhere else it panics.
impl<R> fmt::Display for Expr<R>
where
    String: Accepts<R>,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        interpolation::display(&self.to_json(), f)
    }
}

impl<R> Serialize for Expr<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}
