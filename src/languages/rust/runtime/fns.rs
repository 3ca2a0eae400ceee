//! The intrinsic functions, typed by their results.
//!
//! ```
//! use cfn_resources::prelude::*;
//!
//! let zone = fns::select(0, fns::get_azs(""));
//! assert_eq!(json!(zone), json!({ "Fn::Select": [0, { "Fn::GetAZs": "" }] }));
//! ```

use std::fmt;

use serde::{Serialize, Serializer};

pub use super::condition::{all, and, any, contains, each_member_equals, each_member_in, equals, not, or};
use super::convert::{Accepts, to_json};
use super::expr::call;
#[doc(hidden)]
pub use super::interpolation::interpolate;
use super::origin::Trace;
use super::{Condition, Expr, IntoText, IntoValue, Json, Kind, List, Map, Untyped, Value};

/// `Ref`, by name. The handle of a parameter or resource does the same with a type.
#[inline]
pub fn reference(id: &str) -> Expr<Untyped> {
    Expr::call("Ref", id)
}

/// `Fn::GetAtt`, by name. The handle of a resource has a typed method for each attribute in its schema.
#[inline]
pub fn get_att(id: &str, attribute: &str) -> Expr<Untyped> {
    Expr::call("Fn::GetAtt", [id, attribute])
}

/// `Fn::Sub` of a text in CloudFormation's syntax, such as `"${Logs.Arn}/*"`. To use handles, see
/// [`sub!`](macro@crate::sub).
pub fn sub(text: impl IntoText) -> Expr<String> {
    Expr::call("Fn::Sub", text.into_text())
}

/// `Fn::Sub` with variables of its own. [`map!`](macro@crate::map) gives them values of mixed types.
pub fn sub_with(text: impl IntoText, variables: impl IntoValue<Map<String>>) -> Expr<String> {
    Trace::start().call("Fn::Sub", [text.into_text().into(), to_json(variables)])
}

/// `Fn::Join`.
pub fn join(delimiter: &str, parts: impl IntoValue<List<String>>) -> Expr<String> {
    Trace::start().call("Fn::Join", [delimiter.into(), to_json(parts)])
}

/// `Fn::Split`.
pub fn split(delimiter: &str, text: impl IntoValue<String>) -> Expr<List<String>> {
    Trace::start().call("Fn::Split", [delimiter.into(), to_json(text)])
}

/// `Fn::FindInMap`, by name. The handle of a mapping does the same with a type.
pub fn find_in_map(
    mapping: impl IntoValue<String>,
    top_key: impl IntoValue<String>,
    second_key: impl IntoValue<String>,
) -> Expr<Untyped> {
    Trace::start().call("Fn::FindInMap", [to_json(mapping), to_json(top_key), to_json(second_key)])
}

/// Like [`find_in_map`], with a value for keys that the mapping lacks. Needs the transform `AWS::LanguageExtensions`.
pub fn find_in_map_or(
    mapping: impl IntoValue<String>,
    top_key: impl IntoValue<String>,
    second_key: impl IntoValue<String>,
    default: impl IntoValue<Json>,
) -> Expr<Untyped> {
    let trace = Trace::start();
    let default = call("DefaultValue", to_json(default));
    trace.call("Fn::FindInMap", [to_json(mapping), to_json(top_key), to_json(second_key), default])
}

/// `Fn::Length` of a list. Needs the transform `AWS::LanguageExtensions`.
pub fn length(list: impl IntoValue<Json>) -> Expr<i64> {
    Trace::start().call("Fn::Length", to_json(list))
}

/// `Fn::ToJsonString` of an object or a list. Needs the transform `AWS::LanguageExtensions`.
pub fn to_json_string(value: impl IntoValue<Json>) -> Expr<String> {
    Trace::start().call("Fn::ToJsonString", to_json(value))
}

/// `Fn::GetStackOutput`: an output of another stack, which need not export it.
pub fn get_stack_output(stack: impl IntoValue<String>, output: impl IntoValue<String>) -> StackOutput {
    StackOutput(Expr::call("Fn::GetStackOutput", Json::Null)).with("StackName", stack).with("OutputName", output)
}

/// `Fn::ImportValue`.
pub fn import_value(export: impl IntoValue<String>) -> Expr<String> {
    Trace::start().call("Fn::ImportValue", to_json(export))
}

/// `Fn::Base64`.
pub fn base64(text: impl IntoValue<String>) -> Expr<String> {
    Trace::start().call("Fn::Base64", to_json(text))
}

/// `Fn::Cidr`: `count` address blocks out of `block`, each with `bits` bits for its hosts.
pub fn cidr(
    block: impl IntoValue<String>,
    count: impl IntoValue<i64>,
    bits: impl IntoValue<i64>,
) -> Expr<List<String>> {
    Trace::start().call("Fn::Cidr", [to_json(block), to_json(count), to_json(bits)])
}

/// `Fn::GetAZs`. The empty string stands for the stack's region.
pub fn get_azs(region: impl IntoValue<String>) -> Expr<List<String>> {
    Trace::start().call("Fn::GetAZs", to_json(region))
}

/// `Fn::RefAll`, for rules: all values of a parameter type.
#[inline]
pub fn ref_all(parameter_type: &str) -> Expr<List<String>> {
    Expr::call("Fn::RefAll", parameter_type)
}

/// `Fn::ValueOf`, for rules: an attribute of what a parameter names.
#[inline]
pub fn value_of(parameter: &str, attribute: &str) -> Expr<Untyped> {
    Expr::call("Fn::ValueOf", [parameter, attribute])
}

/// `Fn::ValueOfAll`, for rules: an attribute of all values of a parameter type.
#[inline]
pub fn value_of_all(parameter_type: &str, attribute: &str) -> Expr<List<String>> {
    Expr::call("Fn::ValueOfAll", [parameter_type, attribute])
}

/// Any JSON, written as given and unchecked: another function, a dynamic reference, or macro syntax.
pub fn raw(json: impl Into<Json>) -> Expr<Untyped> {
    Expr::new(json.into())
}

/// `Fn::If`. It may be given wherever both branches may.
pub fn if_else<A, B>(condition: &Condition, then: A, otherwise: B) -> If<A, B> {
    If { condition: condition.clone(), then, otherwise }
}

/// `Fn::Select`. It may be given wherever the list's items may.
pub fn select<L>(index: impl IntoValue<i64>, list: L) -> Select<L> {
    Select { index: index.into_value(), list }
}

/// The result of [`get_stack_output`]. It may be given wherever an `Expr<String>` may.
#[derive(Debug, Clone)]
pub struct StackOutput(Expr<String>);

impl StackOutput {
    /// The region of the other stack, if it is not this one's.
    pub fn region(self, region: impl IntoValue<String>) -> Self {
        self.with("Region", region)
    }

    /// The role to assume, for a stack in another account.
    pub fn role_arn(self, arn: impl IntoValue<String>) -> Self {
        self.with("RoleArn", arn)
    }

    /// The same expression without its type, so that any property accepts it.
    #[inline]
    pub fn untyped(&self) -> Expr<Untyped> {
        self.0.untyped()
    }

    fn with(self, key: &str, value: impl IntoValue<String>) -> Self {
        let trace = Trace::start();
        let mut argument = self.0.to_json()["Fn::GetStackOutput"].take();
        argument[key] = to_json(value);
        Self(trace.call("Fn::GetStackOutput", argument))
    }
}

/// The result of [`if_else`].
#[derive(Debug, Clone)]
pub struct If<A, B> {
    condition: Condition,
    then: A,
    otherwise: B,
}

/// The result of [`select`].
#[derive(Debug, Clone)]
pub struct Select<L> {
    index: Value<i64>,
    list: L,
}

impl<T: Kind, A: IntoValue<T>, B: IntoValue<T>> IntoValue<T> for If<A, B> {
    fn into_value(self) -> Value<T> {
        Value::Expr(
            Trace::start().call("Fn::If", [self.condition.to_json(), to_json(self.then), to_json(self.otherwise)]),
        )
    }
}

impl<T: Kind, L: IntoValue<List<T>>> IntoValue<T> for Select<L> {
    fn into_value(self) -> Value<T> {
        Value::Expr(Trace::start().call("Fn::Select", [self.index.to_json(), to_json(self.list)]))
    }
}

impl<T: Accepts<String>> IntoValue<T> for StackOutput {
    fn into_value(self) -> Value<T> {
        self.0.into_value()
    }
}

/// Lets a function's result be borrowed, and stand in `json!` and `sub!`, as an `Expr` can.
macro_rules! like_an_expression {
    ($($name:ident<$($parameter:ident),*>),*) => {$(
        impl<T, $($parameter: Clone),*> IntoValue<T> for &$name<$($parameter),*>
        where
            $name<$($parameter),*>: IntoValue<T>,
        {
            fn into_value(self) -> Value<T> {
                self.clone().into_value()
            }
        }

        impl<$($parameter: Clone),*> Serialize for $name<$($parameter),*>
        where
            Self: IntoValue<Json>,
        {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                to_json::<Json>(self.clone()).serialize(serializer)
            }
        }

        /// For [`sub!`](macro@crate::sub) only. Anywhere else it panics.
        impl<$($parameter: Clone),*> fmt::Display for $name<$($parameter),*>
        where
            Self: IntoValue<String>,
        {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                super::interpolation::display(&to_json::<String>(self.clone()), f)
            }
        }
    )*};
}
like_an_expression!(If<A, B>, Select<L>, StackOutput<>);
