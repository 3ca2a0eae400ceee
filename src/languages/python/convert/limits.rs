//! Refuses the few templates that a Python stack cannot produce.

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::convert::plan::{Plan, Section};
use crate::languages::cdk::convert::looks_like_token;
use crate::template::{Span, Value};

/// Python's parser takes 200 open brackets, and one level of a template can need two.
const DEEPEST: usize = 90;

/// Where a template has something that Python cannot produce, and why it cannot.
type Refusal = (Span, String);

pub(super) fn check(plan: &Plan<'_>) -> Result<()> {
    let checked = plan.entries.iter().try_for_each(|entry| {
        check_key(entry.id, entry.span)?;
        let function_holders: &[&str] = match entry.section {
            Section::Resources => &["Metadata", "Properties"],
            Section::Outputs => &["Value"],
            Section::Conditions => &["Fn::And", "Fn::Equals", "Fn::Not", "Fn::Or"],
            _ => &[],
        };
        check_value(entry.value, 0, false, function_holders)
    });
    checked.map_err(|(span, cause)| {
        let message = format!("{cause}; change the template, or convert it to another language");
        Diagnostic::in_file(plan.name, message).at(span.line as usize, span.column as usize).into()
    })
}

fn check_key(key: &str, span: Span) -> Result<(), Refusal> {
    // jsii, which carries values from Python to the CDK, gives the first two kinds of key a meaning of its own.
    if key == "__proto__" || key.starts_with("$jsii.") || looks_like_token(key) {
        return Err((span, format!("Python cannot pass the key {} to the CDK", text::quoted(key))));
    }
    Ok(())
}

/// `takes_function` says whether CloudFormation allows a function in place of the value. It does below each of the keys
/// in `function_holders` too.
fn check_value(value: &Value, depth: usize, takes_function: bool, function_holders: &[&str]) -> Result<(), Refusal> {
    let span = value.place.span;
    if depth > DEEPEST {
        return Err((span, format!("this value is nested deeper than {DEEPEST} levels, which Python could not parse")));
    }
    if !takes_function && value.text().is_some_and(looks_like_token) {
        let cause = "the CDK would take this text for one of its tokens, and Python can only hide it in an `Fn::Join`, \
                     which is not allowed here";
        return Err((span, cause.to_owned()));
    }
    for entry in value.entries() {
        check_key(&entry.key, entry.key_span)?;
        let takes_function = takes_function || function_holders.contains(&&*entry.key);
        // The first argument of these functions must be a literal.
        let is_literal_first = matches!(&*entry.key, "Fn::Join" | "Fn::Split" | "Fn::Sub" | "Ref");
        if let Some(first) =
            entry.value.one_or_many().first().filter(|first| is_literal_first && first.text().is_some())
        {
            check_value(first, depth, false, &[])?;
        }
        check_value(&entry.value, depth + 1, takes_function, &[])?;
    }
    value.list().into_iter().flatten().try_for_each(|item| check_value(item, depth + 1, takes_function, &[]))
}
