//! Checks that a `Ref` or an `Fn::GetAtt` gives the kind of identifier that its property takes.

use super::Checker;
use crate::identifier_kind::{clash, describe};
use crate::runtime::facts::{Facts, Input, Kinds};
use crate::runtime::read::{branches, only_entry};
use crate::runtime::template::RESOURCES;
use crate::runtime::{ErrorKind, Json};

impl Checker<'_> {
    #[inline]
    pub(super) fn identifiers(&mut self, type_name: &str, properties: &Json) {
        if let Some(facts) = Facts::of(type_name).filter(|facts| !facts.inputs.is_empty() && !self.scope.has_macros) {
            self.input_under("Properties", properties, Input::Record(0), facts);
        }
    }

    #[inline]
    fn input_under(&mut self, key: &str, json: &Json, input: Input, facts: &Facts) {
        self.path.push(key.to_owned());
        match (json, input) {
            (Json::Array(items), _) => {
                for (index, item) in items.iter().enumerate() {
                    self.input_under(&index.to_string(), item, input, facts);
                }
            }
            _ if branches(json).is_some() => self.input_under("Fn::If", &json["Fn::If"], input, facts),
            (_, Input::Record(record)) => {
                for &(key, input) in facts.inputs[record] {
                    if let Some(value) = json.get(key) {
                        self.input_under(key, value, input, facts);
                    }
                }
            }
            (_, Input::Identifier(taken)) => {
                if let Some((source, given)) = self.given_by(json).filter(|(_, given)| clash(given, taken)) {
                    let message = format!("{source} gives {}, and this takes {}", describe(given), describe(taken));
                    self.report(ErrorKind::WrongIdentifier, message);
                }
            }
        }
        self.path.pop();
    }

    /// For a `Ref` or an `Fn::GetAtt`, a description of it for messages, and the kinds of identifier that it gives.
    #[inline]
    fn given_by(&self, json: &Json) -> Option<(String, Kinds)> {
        let (id, attribute) = match only_entry(json)? {
            ("Ref", id) => (id.as_str()?, None),
            ("Fn::GetAtt", Json::String(dotted)) => dotted.split_once('.').map(|(id, name)| (id, Some(name)))?,
            ("Fn::GetAtt", parts) => (parts[0].as_str()?, Some(parts[1].as_str()?)),
            _ => return None,
        };
        let facts = Facts::of(self.scope.get(RESOURCES, id)?["Type"].as_str()?)?;
        Some(match attribute {
            Some(name) => (format!("the attribute {name:?} of {id:?}"), facts.attribute(name)?),
            None => (format!("the Ref of {id:?}"), facts.reference),
        })
    }
}
