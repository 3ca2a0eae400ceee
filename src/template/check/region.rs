//! What a template's expressions come to once the region is known.

use super::names::Names;
use crate::ir::errata::TemplateFacts;
use crate::template::document::Value;

/// Longer text is left unknown, since `Fn::Join` and `Fn::Sub` can multiply it.
const LONGEST: usize = 256;

pub(super) type Mappings<'t> = Names<'t, Names<'t, Names<'t, &'t Value>>>;

#[derive(Clone, Copy)]
pub(super) struct Region<'a, 't> {
    pub name: &'a str,
    pub mappings: &'a Mappings<'t>,
}

impl Region<'_, '_> {
    /// The text of a value that rests on no parameter or resource.
    pub fn text(self, value: &Value) -> Option<String> {
        let Some((function, argument)) = value.call() else {
            return value
                .scalar()
                .filter(|it| it.text.len() <= LONGEST && !it.is_deferred())
                .map(|it| it.text.to_string());
        };
        let text = match (function, argument.one_or_many()) {
            ("Ref", [name]) => self.pseudo_parameter(name.text()?)?.to_owned(),
            ("Fn::Sub", [text]) => {
                let text = self.text(text)?;
                let mut pieces = text.split("${");
                let start = pieces.next()?.to_owned();
                pieces.try_fold(start, |text, piece| {
                    let (name, rest) = piece.split_once('}')?;
                    Some(text + self.pseudo_parameter(name)? + rest)
                })?
            }
            ("Fn::Join", [delimiter, items]) => self.items(items)?.join(&self.text(delimiter)?),
            ("Fn::Select", [index, items]) => self.items(items)?.into_iter().nth(self.text(index)?.parse().ok()?)?,
            ("Fn::FindInMap", [mapping, first, second, fallback @ ..]) => {
                let (rows, first, second) =
                    (self.mappings.get(&self.text(mapping)?)?, self.text(first)?, self.text(second)?);
                match rows.get(&first).and_then(|row| row.get(&second)) {
                    Some(found) => found.text().and_then(|_| self.text(found))?,
                    None if rows.is_complete() => self.text(fallback.first()?.get("DefaultValue")?)?,
                    None => return None,
                }
            }
            _ => return None,
        };
        Some(text).filter(|text| text.len() <= LONGEST)
    }

    fn items(self, value: &Value) -> Option<Vec<String>> {
        if let Some([delimiter, text]) = value.argument_of("Fn::Split").and_then(Value::list) {
            return Some(self.text(text)?.split(&self.text(delimiter)?).map(str::to_owned).collect());
        }
        value.list().filter(|items| items.len() <= LONGEST)?.iter().map(|item| self.text(item)).collect()
    }

    fn pseudo_parameter(&self, name: &str) -> Option<&str> {
        match name {
            "AWS::Region" => Some(self.name),
            "AWS::Partition" => TemplateFacts::builtin().partition_of(self.name),
            _ => None,
        }
    }
}

/// Whether a value names the region or its partition.
pub(super) fn is_regional(value: &Value) -> bool {
    value.holds(&|it| it.text().is_some_and(|text| text.contains("AWS::Region") || text.contains("AWS::Partition")))
}
