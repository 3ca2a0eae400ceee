//! [`sub!`](macro@crate::sub), and how expressions behave in Rust's formatting.
//!
//! Only `Display` lets a format string capture a variable, so expressions have it. They have no text, though: inside
//! `sub!` they leave a gap in it, and anywhere else they panic.

use std::cell::Cell;
use std::fmt;

use super::origin::Trace;
use super::{Expr, Json, Object};

/// Known by its address, so that no text can pass for it.
static GAP: &str = "\u{fffc}";

/// What the `Debug` output of an expression and of a handle starts with. `Template::check` looks for them in strings.
pub(super) const DEBUG_EXPR: &str = "cfn::Expr(";
pub(super) const DEBUG_HANDLE: &str = "cfn::Handle(";

thread_local! {
    /// What fills the gaps so far, while `sub!` runs.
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
        "in `sub!`, a `Display` made text of an expression"
    );

    // CloudFormation reads `${!` as `${`.
    let escaped = |piece: &String| piece.replace("${", "${!");
    let (mut text, mut variables, mut unused) = (escaped(&pieces.texts[0]), Object::new(), 1);
    for (filling, piece) in fillings.iter().zip(&pieces.texts[1..]) {
        let name = name_of(filling).unwrap_or_else(|| {
            // No logical id has an underscore, so this hides none.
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

/// The name by which `Fn::Sub` knows a `Ref` or an `Fn::GetAtt` without a variable.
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

/// The texts around the gaps.
struct Pieces {
    texts: Vec<String>,
    /// The fillings of a `sub!` that this one runs inside.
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

/// None outside `sub!`.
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

/// Inside `sub!`, `{:?}` does what `{}` does.
#[inline]
pub(super) fn debug(opening: &str, expression: &dyn Fn() -> Json, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let trace = Trace::start();
    let (json, mentions) = (expression(), trace.finish());
    match leave_gap(&json, f) {
        Some(result) => result.map(|()| mentions.note()),
        None => write!(f, "{opening}{json})"),
    }
}
