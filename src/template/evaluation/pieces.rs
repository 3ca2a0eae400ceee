//! Takes apart the text that `Fn::Sub` and `Fn::Join` build.

use super::MOST_VALUES;
use crate::template::document::Value;

/// One part of the text that an expression produces.
pub(in crate::template) enum Piece<'v> {
    Text(&'v str),
    /// The result of `Ref` or `Fn::GetAtt` for this name.
    Variable(&'v str),
    Expression(&'v Value),
}

/// Splits an expression into the parts of its text. `Fn::Sub` and `Fn::Join` are taken apart if their arguments are
/// literal enough; any other function is a single piece.
pub(in crate::template) fn pieces(value: &Value) -> Vec<Piece<'_>> {
    let taken_apart = || match value.call().map(|(function, argument)| (function, argument.one_or_many())) {
        None => Some(vec![Piece::Text(value.known_text()?)]),
        Some(("Ref", [name])) => Some(vec![Piece::Variable(name.text()?)]),
        Some(("Fn::Join", [delimiter, items])) => {
            let (delimiter, mut joined) = (delimiter.text()?, Vec::new());
            for (index, item) in items.list()?.iter().enumerate() {
                // An item that is `AWS::NoValue` also removes a delimiter, so the text is unknown.
                if item.holds(&Value::is_no_value) {
                    return None;
                }
                joined.extend((index > 0).then_some(Piece::Text(delimiter)));
                joined.extend(pieces(item));
            }
            Some(joined)
        }
        Some(("Fn::Sub", [text, variables @ ..])) => {
            let fill = |piece| {
                let Piece::Variable(name) = piece else { return piece };
                match variables.first().and_then(|variables| variables.get(name)) {
                    Some(own) if let Some(text) = own.known_text() => Piece::Text(text),
                    Some(own) => {
                        own.argument_of("Ref").and_then(Value::text).map_or(Piece::Expression(own), Piece::Variable)
                    }
                    None => piece,
                }
            };
            let written = sub_pieces(text.known_text()?).filter(|written| written.len() <= 2 * MOST_VALUES)?;
            Some(written.into_iter().map(fill).collect())
        }
        Some(_) => None,
    };
    taken_apart().unwrap_or_else(|| vec![Piece::Expression(value)])
}

/// Splits the text of `Fn::Sub` into plain text and variables. Returns `None` if a variable is never closed.
pub(super) fn sub_pieces(text: &str) -> Option<Vec<Piece<'_>>> {
    let mut parts = text.split("${");
    let mut pieces = vec![Piece::Text(parts.next()?)];
    for part in parts {
        pieces.extend(match part.strip_prefix('!') {
            Some(escaped) => [Piece::Text("${"), Piece::Text(escaped)],
            None => part.split_once('}').map(|(name, rest)| [Piece::Variable(name.trim()), Piece::Text(rest)])?,
        });
    }
    Some(pieces)
}
