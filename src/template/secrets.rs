//! Keeps the values that a template states for its `NoEcho` parameters out of findings and out of their excerpts.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use super::codes;
use super::document::{Document, Value};
use super::evaluation::Parameter;
use super::finding::Fault;
use super::place::Span;

/// The default and the allowed values of each parameter with `NoEcho`.
fn secret_values(root: &Value) -> impl Iterator<Item = &Value> {
    let declarations = root.section("Parameters").iter().map(|entry| Parameter(&entry.value));
    let secret = declarations.filter(|declaration| declaration.is_secret());
    secret.flat_map(|declaration| declaration.default().into_iter().chain(declaration.allowed())).flat_map(Value::all)
}

/// Rewords the faults about a secret value, whose messages may quote it.
pub(super) fn without_secrets(mut faults: Vec<Fault>, document: &Document) -> Vec<Fault> {
    let secret = HashSet::<u32>::from_iter(secret_values(&document.root).map(|value| value.place.id));
    for fault in faults.iter_mut().filter(|fault| secret.contains(&fault.place.id)) {
        if fault.code == codes::CHANGED_SCALAR {
            fault.message = "YAML changes the text of this `NoEcho` value; to keep the text, put it in quotes".into();
        } else if ![codes::INVALID_DEFAULT, codes::UNCHECKED_PATTERN].contains(&fault.code) {
            fault.message = "this value of a `NoEcho` parameter is not valid here".into();
        }
    }
    faults
}

/// A parser's message without the parts between backticks, which may come from the file.
pub(super) fn without_quotes(message: &str) -> String {
    match message.split_once('`').zip(message.rsplit_once('`')) {
        Some(((before, _), (_, after))) => format!("{before}`…`{after}"),
        None => message.to_owned(),
    }
}

/// Keeps a syntax error from quoting what may be the default of a `NoEcho` parameter.
pub(super) fn without_default(fault: Fault, text: &str) -> Fault {
    let line = text.split('\n').nth((fault.place.span.line as usize).saturating_sub(1)).unwrap_or_default();
    let may_be_secret = line.contains("Default") && text.contains("NoEcho");
    if may_be_secret { Fault { message: without_quotes(&fault.message), ..fault } } else { fault }
}

/// The template's text, with an asterisk for each character of a secret value. A template that could not be parsed has
/// no `root`. If it mentions `NoEcho`, any line may hold a secret, so the result is empty.
pub(super) fn masked_text<'t>(text: &'t str, root: Option<&Value>) -> Cow<'t, str> {
    let Some(root) = root else { return if text.contains("NoEcho") { "" } else { text }.into() };
    let mut by_line = BTreeMap::<usize, Vec<_>>::new();
    // A secret that starts with `!` is read as a tag, which becomes a key.
    let spans = |value: &Value| {
        Vec::from_iter(
            value.entries().iter().map(|entry| entry.key_span).chain(value.scalar().map(|_| value.place.span)),
        )
    };
    for Span { line, column, width } in secret_values(root).flat_map(spans) {
        let start = (column as usize).saturating_sub(1);
        by_line.entry(line as usize).or_default().push(start..start + width as usize);
    }
    if by_line.is_empty() {
        return text.into();
    }
    // A span covers one line. A value in YAML goes on over the lines that are indented more than that line.
    let mut open_indent = None;
    let mask = |(number, line): (usize, &str)| {
        let indent = line.len() - line.trim_start().len();
        let mut characters = Vec::from_iter(line.chars());
        if line.trim().is_empty() || open_indent.is_some_and(|open| indent > open) {
            characters.iter_mut().filter(|character| **character != ' ').for_each(|character| *character = '*');
        } else {
            open_indent = by_line.contains_key(&number).then_some(indent);
            for columns in by_line.remove(&number).unwrap_or_default() {
                characters.iter_mut().take(columns.end).skip(columns.start).for_each(|character| *character = '*');
            }
        }
        String::from_iter(characters)
    };
    Vec::from_iter((1..).zip(text.split('\n')).map(mask)).join("\n").into()
}
