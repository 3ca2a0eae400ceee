//! Reads parameter files. Any value in such a file may be a secret, so no message quotes one.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

use super::document::{self, Kind, Value};
use super::evaluation::HIDDEN;
use super::finding::quote;
use super::place::Span;
use super::secrets;
use crate::base::diagnostic::{Diagnostic, Result};

/// The values that a stack's parameters are given when it is deployed.
///
/// ```
/// let values = cfnforge::ParameterValues::parse("live.json", r#"["Stage=live", "Size=3"]"#)?;
/// assert_eq!(values, cfnforge::ParameterValues::from_iter([("Stage", "live"), ("Size", "3")]));
/// # Ok::<(), cfnforge::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct ParameterValues {
    file: Option<String>,
    values: IndexMap<Arc<str>, GivenValue>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum GivenValue {
    Text(Arc<str>),
    /// The parameter keeps the value that it has in the deployed stack.
    Previous,
}

/// The position and the cause of a mistake in a parameter file.
type Mistake = (Span, String);

/// The keys that stand beside the parameters in the files of CodePipeline and Git sync.
const OTHER_SECTIONS: [&str; 4] = ["Tags", "StackPolicy", "template-file-path", "tags"];

impl ParameterValues {
    /// Parses JSON or YAML in one of these forms. Errors give `name` as their file.
    ///
    /// - The AWS CLI's `[{"ParameterKey": "K", "ParameterValue": "V"}]`, also with `UsePreviousValue`, or `["K=V"]`.
    /// - CodePipeline's `{"Parameters": {"K": "V"}}`, or Git sync's deployment file.
    /// - What `describe-stacks` prints for one stack.
    /// - A plain `{"K": "V"}`.
    ///
    /// # Errors
    /// If the text has none of these forms, or gives one parameter two values.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let mut parsed = Self { file: Some(name.to_owned()), values: IndexMap::new() };
        let root = document::read(name, &text, &mut Vec::new())
            .map_err(|fault| (fault.place.span, secrets::without_quotes(&fault.message)));
        let outcome = root.and_then(|root| parsed.add_file(&root));
        outcome.map_err(|(at, cause)| Diagnostic::in_file(name, cause).at(at.line as usize, at.column as usize))?;
        Ok(parsed)
    }

    /// What messages call these values.
    pub(crate) fn name(&self) -> &str {
        self.file.as_deref().unwrap_or("the parameter values")
    }

    pub(crate) fn get(&self, parameter: &str) -> Option<&GivenValue> {
        self.values.get(parameter)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(|name| &**name)
    }

    fn add_file(&mut self, root: &Value) -> Result<(), Mistake> {
        if let Some(resources) = root.entry("Resources").filter(|resources| resources.value.is_object()) {
            return Err((resources.key_span, "expected a parameter file, found a template".to_owned()));
        }
        let described = root.get("Stacks").and_then(Value::list).filter(|stacks| stacks.iter().all(Value::is_object));
        let (root, is_described) = match described {
            Some([stack]) => (stack, true),
            Some(_) => return Err((root.place.span, "expected the description of exactly one stack".to_owned())),
            None => (root, false),
        };
        let has_other_section = OTHER_SECTIONS
            .iter()
            .any(|key| root.get(key).is_some_and(|section| section.is_object() || key.contains('-')));
        match root.get("Parameters").or(root.get("parameters")).filter(|section| section.scalar().is_none()) {
            Some(Value { kind: Kind::Null, .. }) => Ok(()),
            Some(section) => self.add_all(section),
            None if is_described || has_other_section => Ok(()),
            None => self.add_all(root),
        }
    }

    fn add_all(&mut self, parameters: &Value) -> Result<(), Mistake> {
        match &parameters.kind {
            Kind::List(items) => items.iter().try_for_each(|item| self.add_item(item)),
            // PowerShell writes a list of one item as that item.
            Kind::Object(_) if parameters.get("ParameterKey").is_some() => self.add_item(parameters),
            Kind::Object(entries) => entries
                .iter()
                .try_for_each(|entry| self.add(&entry.key, text_of(&entry.key, &entry.value)?, entry.key_span)),
            Kind::Null => Err((parameters.place.span, "the parameter file is empty".to_owned())),
            Kind::Scalar(_) => Err((
                parameters.place.span,
                r#"expected a list such as ["Key=Value"], or an object of parameters"#.to_owned(),
            )),
        }
    }

    fn add_item(&mut self, item: &Value) -> Result<(), Mistake> {
        let at = item.place.span;
        if let Some((name, text)) = item.text().and_then(|pair| pair.split_once('=')) {
            return self.add(name.trim(), GivenValue::Text(text.into()), at);
        }
        let Some(name) = item.get("ParameterKey").and_then(Value::text) else {
            return Err((at, "expected `Key=Value`, or an object with `ParameterKey`".to_owned()));
        };
        let keeps_previous = item.get("UsePreviousValue").and_then(|flag| flag.scalar()?.boolean()) == Some(true);
        let value = match item.get("ParameterValue") {
            Some(value) if keeps_previous && value.text().is_some_and(|text| !text.is_empty()) => {
                return Err((at, format!("{} has both a `ParameterValue` and `UsePreviousValue`", quote(name))));
            }
            _ if keeps_previous => GivenValue::Previous,
            // `describe-stacks` masks the value of a `NoEcho` parameter.
            Some(value) if value.text() == Some(HIDDEN) => GivenValue::Previous,
            Some(value) => text_of(name, value)?,
            None => return Err((at, format!("{} needs a `ParameterValue` or `UsePreviousValue`", quote(name)))),
        };
        self.add(name, value, at)
    }

    fn add(&mut self, name: &str, value: GivenValue, at: Span) -> Result<(), Mistake> {
        // Such a name is likely to be the start of a value, so it is not shown.
        if name.is_empty() || !name.chars().all(|character| character.is_ascii_alphanumeric()) {
            return Err((at, "a parameter's name may have only letters and digits".to_owned()));
        }
        match self.values.insert(name.into(), value.clone()) {
            Some(earlier) if earlier != value => Err((at, format!("{} is given two different values", quote(name)))),
            _ => Ok(()),
        }
    }
}

/// The text of a parameter's value. An unquoted scalar such as `1.10` stays as it is written, and the items of a list
/// are joined with commas.
fn text_of(name: &str, value: &Value) -> Result<GivenValue, Mistake> {
    let written = |item: &Value| item.scalar().map(|scalar| scalar.written.as_ref().unwrap_or(&scalar.text).clone());
    let items: Option<Vec<Arc<str>>> = value.one_or_many().iter().map(written).collect();
    let mistake = || {
        (
            value.place.span,
            format!("the value of {} must be text; put it in quotes, or write `\"\"` for no text", quote(name)),
        )
    };
    Ok(GivenValue::Text(items.ok_or_else(mistake)?.join(",").into()))
}

impl<Name: AsRef<str>, Text: AsRef<str>> FromIterator<(Name, Text)> for ParameterValues {
    fn from_iter<Pairs: IntoIterator<Item = (Name, Text)>>(pairs: Pairs) -> Self {
        let given = |(name, text): (Name, Text)| (name.as_ref().into(), GivenValue::Text(text.as_ref().into()));
        Self { file: None, values: pairs.into_iter().map(given).collect() }
    }
}

/// Compares the values, and not the files that they came from.
impl PartialEq for ParameterValues {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

/// Shows only the names.
impl fmt::Debug for ParameterValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
