//! Turns a term back into JSON, in which the unknown parts are written as a template would write them.

use serde_json::{Value as Json, json};

use super::functions::Function;
use super::term::{Form, Term};
use crate::template::document::{Scalar, ScalarType};

/// Stands for a secret value, as it does in CloudFormation's own output.
pub(crate) const HIDDEN: &str = "****";

impl Term {
    /// The term as JSON, with [`HIDDEN`] in the place of each secret.
    pub fn to_json(&self) -> Json {
        self.json(true)
    }

    /// The JSON that `Fn::ToJsonString` prints. It must not be shown.
    pub(super) fn to_json_with_secrets(&self) -> Json {
        self.json(false)
    }

    /// Whether the term is shown as [`HIDDEN`] alone. A secret list is, because even its length is secret.
    pub fn is_hidden(&self) -> bool {
        match self.form() {
            Form::Scalar(_) => self.holds_secret(),
            Form::List(items) => self.holds_secret() && items.iter().all(Self::is_hidden),
            _ => false,
        }
    }

    fn json(&self, hides: bool) -> Json {
        let each = |terms: &[Self]| Json::from_iter(terms.iter().map(|term| term.json(hides)));
        match self.form() {
            _ if hides && self.is_hidden() => HIDDEN.into(),
            Form::Absent => json!({ "Ref": "AWS::NoValue" }),
            Form::Invalid => "(a lookup that fails)".into(),
            Form::Scalar(scalar) => scalar_json(scalar),
            Form::List(items) => each(items),
            Form::Object(entries) => entries.iter().map(|(key, value)| (key.to_string(), value.json(hides))).collect(),
            Form::Input { name, .. } | Form::Reference { id: name, attribute: None } => json!({ "Ref": name }),
            Form::Reference { id, attribute: Some(attribute) } => json!({ "Fn::GetAtt": [id, attribute] }),
            Form::Renewed { reference, .. } => reference.json(hides),
            Form::Call(function, arguments) => match (function, &arguments[..]) {
                (Function::Concat, pieces)
                    if let Some(text) = pieces.iter().map(Self::in_sub).collect::<Option<String>>() =>
                {
                    json!({ "Fn::Sub": text })
                }
                (Function::Concat, pieces) => json!({ "Fn::Join": ["", each(pieces)] }),
                (Function::ListParameter, [text]) => text.json(hides),
                (Function::Lookup, [key, fallback, entries @ ..]) => {
                    let entry = |entry: &Self| {
                        let (key, value) = entry.items()?.split_first()?;
                        Some((
                            key.to_json().as_str()?.to_owned(),
                            value.first().map_or(Json::Null, |value| value.json(hides)),
                        ))
                    };
                    let mut shown = vec![entries.iter().filter_map(entry).collect(), key.json(hides)];
                    shown.extend((!fallback.is_invalid()).then(|| json!({ "DefaultValue": fallback.json(hides) })));
                    json!({ function.name(): shown })
                }
                (_, [only]) if function.takes_one_value() => json!({ function.name(): only.json(hides) }),
                _ => json!({ function.name(): each(arguments) }),
            },
        }
    }

    /// How the text of `Fn::Sub` spells this term, if it can.
    fn in_sub(&self) -> Option<String> {
        match self.form() {
            Form::Scalar(_) if self.holds_secret() => Some(HIDDEN.to_owned()),
            Form::Scalar(scalar) => Some(scalar.text.replace("${", "${!")),
            Form::Input { name, .. } | Form::Reference { id: name, attribute: None } => Some(format!("${{{name}}}")),
            Form::Reference { id, attribute: Some(attribute) } => Some(format!("${{{id}.{attribute}}}")),
            Form::Renewed { reference, .. } => reference.in_sub(),
            Form::Absent | Form::Invalid | Form::List(_) | Form::Object(_) | Form::Call(..) => None,
        }
    }
}

/// A number or a boolean stays one only if JSON prints it with the same text, so that `16.10` is not shown as `16.1`.
fn scalar_json(scalar: &Scalar) -> Json {
    let typed = (scalar.ty != ScalarType::String).then(|| serde_json::from_str::<Json>(&scalar.text).ok()).flatten();
    typed
        .filter(|json| crate::base::json_text::compact(json).trim_end() == &*scalar.text)
        .unwrap_or_else(|| (*scalar.text).into())
}
