//! [`sub!`](macro@crate::sub), and how expressions behave in Rust's formatting.
//!
//! A format string can capture only a variable that implements `Display`, so expressions implement it, although they
//! have no text. Inside `sub!` an expression leaves a gap for a variable of `Fn::Sub`. Anywhere else it panics.

use std::cell::Cell;
use std::fmt;

use super::origin::Trace;
use super::{Expr, Json, Object};

/// The marker that an expression writes inside `sub!`. It is recognised by its address, so no user's text can be
/// mistaken for it.
static GAP: &str = "\u{fffc}";

/// What the `Debug` output of an expression and of a handle starts with. `Template::check` looks for them in strings.
pub(super) const DEBUG_EXPR: &str = "cfn::Expr(";
pub(super) const DEBUG_HANDLE: &str = "cfn::Handle(";

thread_local! {
    /// While `sub!` runs, the expressions that it has met so far, one for each gap in the text. None at other times.
    static FILLINGS: Cell<Option<Vec<Json>>> = const { Cell::new(None) };
}

/// `Fn::Sub`, written like `format!`: handles and expressions become variables, and all else is text.
///
/// ```
/// use cfn_resources::prelude::*;
///
/// let (region, shard) = (pseudo::region(), 7);
/// let name = sub!("logs-{region}-{shard:02}-{}", pseudo::account_id());
/// assert_eq!(json!(name), json!({ "Fn::Sub": "logs-${AWS::Region}-07-${AWS::AccountId}" }));
/// ```
///
/// A `${` in the text is escaped, so a script keeps its own variables.
#[macro_export]
macro_rules! sub {
    ($($format:tt)+) => {
        $crate::fns::interpolate(::std::format_args!($($format)+))
    };
}

/// What [`sub!`](macro@crate::sub) calls.
#[doc(hidden)]
#[inline]
pub fn interpolate(arguments: fmt::Arguments<'_>) -> Expr<String> {
    let (trace, mut pieces) = (Trace::start(), Pieces { texts: vec![String::new()], outer: swap(Some(Vec::new())) });
    let is_written = fmt::write(&mut pieces, arguments).is_ok();
    let fillings = swap(None).unwrap_or_default();
    assert!(
        is_written && fillings.len() + 1 == pieces.texts.len(),
        "an argument of `sub!` turned an expression into a string; pass the expression itself"
    );

    // CloudFormation reads `${!` as `${`.
    let escaped = |piece: &String| piece.replace("${", "${!");
    let (mut text, mut variables, mut unused) = (escaped(&pieces.texts[0]), Object::new(), 1);
    for (filling, piece) in fillings.iter().zip(&pieces.texts[1..]) {
        let name = name_of(filling).unwrap_or_else(|| {
            // No logical id has an underscore, so this variable cannot hide a resource or a parameter.
            let name = format!("_{unused}");
            variables.insert(name.clone(), filling.clone());
            unused += 1;
            name
        });
        text += &format!("${{{name}}}{}", escaped(piece));
    }
    trace.call(
        "Fn::Sub",
        if variables.is_empty() { text.into() } else { Json::Array(vec![text.into(), variables.into()]) },
    )
}

/// The short form of a `Ref` or an `Fn::GetAtt` inside `${..}`, such as `Logs.Arn`. None if the expression needs a
/// variable.
#[inline]
fn name_of(expression: &Json) -> Option<String> {
    let name = match (&expression["Ref"], expression["Fn::GetAtt"].as_array().map(Vec::as_slice)) {
        (Json::String(id), _) if !id.contains('.') => id.clone(),
        (_, Some([Json::String(id), Json::String(attribute)])) if !id.contains('.') => format!("{id}.{attribute}"),
        _ => return None,
    };
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b':')).then_some(name)
}

#[inline]
fn swap(fillings: Option<Vec<Json>>) -> Option<Vec<Json>> {
    FILLINGS.try_with(|cell| cell.replace(fillings)).unwrap_or_default()
}

/// Collects the pieces of text between the expressions of a `sub!`.
struct Pieces {
    texts: Vec<String>,
    /// The expressions of an enclosing `sub!`, which are put back when this one ends.
    outer: Option<Vec<Json>>,
}

impl fmt::Write for Pieces {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        match self.texts.last_mut() {
            Some(last) if !std::ptr::eq(text, GAP) => last.push_str(text),
            _ => self.texts.push(String::new()),
        }
        Ok(())
    }
}

impl Drop for Pieces {
    #[inline]
    fn drop(&mut self) {
        swap(self.outer.take());
    }
}

/// Records an expression and writes the marker for it. Returns None if no `sub!` is running.
#[inline]
fn leave_gap(expression: &Json, f: &mut fmt::Formatter<'_>) -> Option<fmt::Result> {
    let mut fillings = swap(None)?;
    fillings.push(expression.clone());
    swap(Some(fillings));
    Some(f.write_str(GAP))
}

#[inline]
pub(super) fn display(expression: &Json, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    leave_gap(expression, f).unwrap_or_else(|| {
        panic!("{expression} has no text until the stack is deployed: write `sub!` in place of `format!`")
    })
}

/// Formats an expression for `{:?}`. Inside `sub!`, that gives the same result as `{}`.
#[inline]
pub(super) fn debug(opening: &str, expression: &dyn Fn() -> Json, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let trace = Trace::start();
    let (json, mentions) = (expression(), trace.finish());
    match leave_gap(&json, f) {
        Some(result) => result.map(|()| mentions.note()),
        None => write!(f, "{opening}{json})"),
    }
}
