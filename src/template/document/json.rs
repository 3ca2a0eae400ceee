//! Parses a JSON template into [`Value`]s.

use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast};

use super::size::{SizeCounter, too_deep};
use super::syntax::{LineCursor, pasting_hint, syntax_error};
use super::value::{Entry, Kind, ScalarType, Value};
use crate::template::finding::Fault;
use crate::template::limits;
use crate::template::place::Span;

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str) -> Result<Value, Fault> {
    if text.len() > limits::VALUES {
        count_values(text)?;
    }
    let mut reader = JsonReader { cursor: LineCursor::new(text), size: SizeCounter::default() };
    match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &STRICT).map(|parsed| parsed.value) {
        Ok(Some(root)) => reader.value(root, 0),
        Ok(None) => Ok(Value::new(Span::START, Kind::Null)),
        Err(error) => {
            let at = reader.cursor.character(error.range().start);
            Err(match error.kind() {
                ParseErrorKind::NestingDepthExceeded => too_deep(at),
                cause => syntax_error(at, format!("malformed JSON: {cause}")).hint(pasting_hint(text, at)),
            })
        }
    }
}

/// Applies the limit on values before parsing, because the parser's tree needs hundreds of bytes for each value.
fn count_values(text: &str) -> Result<(), Fault> {
    let (mut scanner, mut size) = (Scanner::new(text, &ScannerOptions::default()), SizeCounter::default());
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::Comma | Token::Colon | Token::OpenBracket) {
            size.add(0, 0, Span::START)?;
        }
    }
    Ok(())
}

/// Converts the parser's tree. It visits values in the order of the text, because the cursor only moves forwards.
struct JsonReader<'t> {
    cursor: LineCursor<'t>,
    size: SizeCounter,
}

impl JsonReader<'_> {
    fn token(&mut self, range: Range, depth: usize) -> Result<Span, Fault> {
        let span = self.cursor.span(range.start..range.end);
        self.size.add(range.end - range.start, depth, span).map(|()| span)
    }

    fn value(&mut self, value: ast::Value<'_>, depth: usize) -> Result<Value, Fault> {
        let mut range = value.range();
        if matches!(value, ast::Value::Object(_) | ast::Value::Array(_)) {
            range.end = range.start + 1;
        }
        let span = self.token(range, depth)?;
        let kind = match value {
            ast::Value::NullKeyword(_) => Kind::Null,
            ast::Value::StringLit(string) => Kind::string(&string.value),
            ast::Value::NumberLit(number) => Kind::scalar(ScalarType::Number, number.value),
            ast::Value::BooleanLit(boolean) => Kind::scalar(ScalarType::Boolean, &boolean.value.to_string()),
            ast::Value::Array(array) => Kind::List(
                array.elements.into_iter().map(|item| self.value(item, depth + 1)).collect::<Result<_, _>>()?,
            ),
            ast::Value::Object(object) => {
                let entries = object.properties.into_iter().map(|property| {
                    let key_span = self.token(property.name.range(), depth)?;
                    let value = self.value(property.value, depth + 1)?;
                    Ok(Entry { key: property.name.as_str().into(), key_span, value })
                });
                Kind::Object(entries.collect::<Result<_, Fault>>()?)
            }
        };
        Ok(Value::new(span, kind))
    }
}
