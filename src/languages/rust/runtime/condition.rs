//! Predicates, from which conditions and rules are made.

use super::convert::to_json;
use super::origin::{Mentions, Trace};
use super::{Expr, IntoValue, Json, List, Untyped};

/// A test that is true or false, made by a function such as [`fns::equals`](equals). A `&Condition` converts to a
/// predicate.
#[derive(Debug, Clone, PartialEq)]
pub struct Predicate(pub(super) Expr<Untyped>);

impl Predicate {
    /// Any JSON, written as given and unchecked.
    #[inline]
    pub fn raw(json: Json) -> Self {
        Self(Expr::new(json))
    }
}

/// The handle of an entry in a template's `Conditions`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Condition(pub(super) String, pub(super) Mentions);

impl Condition {
    /// Refers to a condition by its name, such as one in a template that was read from text.
    #[inline]
    pub fn named(name: &str) -> Self {
        Self(name.to_owned(), Mentions::default())
    }

    /// The condition's logical id.
    #[inline]
    pub fn name(&self) -> &str {
        &self.0
    }

    #[inline]
    pub(super) fn to_json(&self) -> Json {
        self.1.note();
        self.name().into()
    }
}

impl From<&Condition> for Predicate {
    #[inline]
    fn from(condition: &Condition) -> Self {
        Self(Trace::start().call("Condition", condition.to_json()))
    }
}

/// `Fn::And` of any number of predicates and `&Condition`s.
///
/// ```
/// use cfn_resources::prelude::*;
///
/// let (live, big) = (Condition::named("Live"), Condition::named("Big"));
/// Template::new().condition("Guarded", and![&live, &big, fns::equals(pseudo::region(), "eu-west-1")])?;
/// # Ok::<(), Error>(())
/// ```
#[macro_export]
macro_rules! and {
    ($($predicate:expr),+ $(,)?) => {
        $crate::fns::all([$(::std::convert::Into::<$crate::Predicate>::into($predicate)),+])
    };
}

/// `Fn::Or` of any number of predicates and `&Condition`s, like [`and!`](macro@crate::and).
#[macro_export]
macro_rules! or {
    ($($predicate:expr),+ $(,)?) => {
        $crate::fns::any([$(::std::convert::Into::<$crate::Predicate>::into($predicate)),+])
    };
}

/// `Fn::And` of a collection. An empty collection gives true.
pub fn all(predicates: impl IntoIterator<Item = impl Into<Predicate>>) -> Predicate {
    join("Fn::And", &predicates.into_iter().map(Into::into).collect::<Vec<_>>())
}

/// `Fn::Or` of a collection. An empty collection gives false.
pub fn any(predicates: impl IntoIterator<Item = impl Into<Predicate>>) -> Predicate {
    join("Fn::Or", &predicates.into_iter().map(Into::into).collect::<Vec<_>>())
}

/// Calls `Fn::And` or `Fn::Or`. CloudFormation takes 2 to 10 operands, so more are nested, and fewer are written
/// without the function.
#[inline]
fn join(function: &str, predicates: &[Predicate]) -> Predicate {
    const MOST_OPERANDS: usize = 10;
    let (trace, mut operands) = (Trace::start(), Vec::new());
    match predicates {
        [] => return Predicate(trace.call("Fn::Equals", [true, function == "Fn::And"])),
        // CloudFormation refuses a condition that is only `{ "Condition": .. }`, so the operand is repeated.
        [only] if only.0.to_json().get("Condition").is_some() => operands = vec![only.0.to_json(); 2],
        [only] => return only.clone(),
        _ => {
            for group in predicates.chunks(predicates.len().div_ceil(MOST_OPERANDS)) {
                operands.push(if let [only] = group { only.0.to_json() } else { join(function, group).0.to_json() });
            }
        }
    }
    Predicate(trace.call(function, Json::Array(operands)))
}

/// `Fn::Equals`, which compares its operands as text.
pub fn equals(left: impl IntoValue<Json>, right: impl IntoValue<Json>) -> Predicate {
    Predicate(Trace::start().call("Fn::Equals", [to_json(left), to_json(right)]))
}

/// `Fn::And` of two predicates. [`and!`](macro@crate::and) takes any number.
pub fn and(left: impl Into<Predicate>, right: impl Into<Predicate>) -> Predicate {
    Predicate(Trace::start().call("Fn::And", [left.into().0.to_json(), right.into().0.to_json()]))
}

/// `Fn::Or` of two predicates. [`or!`](macro@crate::or) takes any number.
pub fn or(left: impl Into<Predicate>, right: impl Into<Predicate>) -> Predicate {
    Predicate(Trace::start().call("Fn::Or", [left.into().0.to_json(), right.into().0.to_json()]))
}

/// `Fn::Not`.
pub fn not(predicate: impl Into<Predicate>) -> Predicate {
    Predicate(Trace::start().call("Fn::Not", [predicate.into().0.to_json()]))
}

/// `Fn::Contains`, for rules.
pub fn contains(list: impl IntoValue<List<String>>, text: impl IntoValue<String>) -> Predicate {
    Predicate(Trace::start().call("Fn::Contains", [to_json(list), to_json(text)]))
}

/// `Fn::EachMemberEquals`, for rules.
pub fn each_member_equals(list: impl IntoValue<List<String>>, text: impl IntoValue<String>) -> Predicate {
    Predicate(Trace::start().call("Fn::EachMemberEquals", [to_json(list), to_json(text)]))
}

/// `Fn::EachMemberIn`, for rules.
pub fn each_member_in(list: impl IntoValue<List<String>>, allowed: impl IntoValue<List<String>>) -> Predicate {
    Predicate(Trace::start().call("Fn::EachMemberIn", [to_json(list), to_json(allowed)]))
}
