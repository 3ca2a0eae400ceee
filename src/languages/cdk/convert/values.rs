//! Prints values, both as typed props and as untyped JSON.

use super::{Printer, Syntax};
use crate::convert::layout::Code;
use crate::convert::plan::{Expr, Sort};
use crate::languages::cdk::library::Library;
use crate::model::Shape;

/// The CDK runs in JavaScript, whose numbers hold every integer up to this one exactly.
const MOST_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// Whether the CDK would look for one of its tokens in a text.
pub(in crate::languages) fn looks_like_token(content: &str) -> bool {
    content.contains("{Token[") || content.contains("e+289")
}

impl<'p, S: Syntax> Printer<'p, S> {
    /// Prints the value of a property or of a record's field.
    pub fn field(&mut self, value: &Expr<'_>) -> Code {
        let printed = self.value(value);
        if has_renamed_key(value) { Code::call(self.own("raw"), [printed]) } else { printed }
    }

    /// Prints a value with the type that the plan expects in this place.
    pub fn value(&mut self, expr: &Expr<'_>) -> Code {
        match expr {
            Expr::Null if S::DROPS_NULLS => self.raw_value(expr),
            Expr::Null => S::NULL.into(),
            Expr::Boolean(truth) => S::BOOLEANS[usize::from(*truth)].into(),
            Expr::Integer(number) if number.unsigned_abs() > MOST_SAFE_INTEGER => {
                Code::call(self.own("raw"), [S::literal(&number.to_string())])
            }
            Expr::Integer(number) => number.to_string().into(),
            Expr::Float(number) => {
                if number.fract() == 0.0 {
                    self.script.notes.push(format!("JavaScript writes the number {number:?} without its fraction"));
                }
                format!("{number:?}").into()
            }
            Expr::Text(content) | Expr::Numeral(content) => self.text(content),
            Expr::Array(items) | Expr::List(items) => Code::group("[", items.iter().map(|item| self.value(item)), ']'),
            Expr::Object(entries) | Expr::Map(entries) => {
                let code = self.object(entries);
                if entries.iter().any(|(key, _)| *key == "__proto__") { self.raw(code) } else { code }
            }
            Expr::Variant { name, value } => match &self.class().plan.items[name].definition.shape {
                Shape::Enum(listed) if listed.values.iter().any(|known| known.value == *value) => S::literal(value),
                _ => Code::call(self.own("unlisted"), [self.text(value)]),
            },
            Expr::Record(record) => S::record(self, record),
            Expr::Alternative { value, .. } => self.value(value),
            Expr::Raw(json) => self.raw_value(json),
            Expr::Call(call, wanted) => match (self.call(call, *wanted), wanted) {
                ((code, Sort::Any), _)
                | ((code, _), Sort::Any)
                | ((code, Sort::Text), Sort::Text)
                | ((code, Sort::Number), Sort::Integer | Sort::Number)
                | ((code, Sort::Texts), Sort::Texts) => code,
                ((code, Sort::Text), Sort::TextEnum) => Code::call(self.own("unlisted"), [code]),
                ((code, _), _) => Code::call(&self.cdk("Token.asAny"), [code]),
            },
        }
    }

    /// Prints a value as a string, a number or a list of strings, for the CDK's own functions, which take no
    /// `IResolvable`.
    pub fn strictly(&mut self, expr: &Expr<'_>, wanted: Sort) -> Code {
        let (code, given) = match expr {
            Expr::Text(_) | Expr::Numeral(_) => (self.value(expr), Sort::Text),
            Expr::Integer(number) if number.unsigned_abs() <= MOST_SAFE_INTEGER => (self.value(expr), Sort::Number),
            Expr::Float(_) => (self.value(expr), Sort::Number),
            Expr::List(items) => {
                (Code::group("[", items.iter().map(|item| self.strictly(item, Sort::Text)), ']'), Sort::Texts)
            }
            Expr::Call(call, _) => self.call(call, wanted),
            _ => (self.value(expr), Sort::Any),
        };
        match wanted {
            _ if given == wanted => code,
            Sort::Text => Code::call(&self.cdk("Token.asString"), [code]),
            Sort::Texts => Code::call(&self.cdk("Token.asList"), [code]),
            _ => Code::call(&self.cdk("Token.asNumber"), [code]),
        }
    }

    /// Prints a value for a parameter that takes any type.
    pub(super) fn loosely(&mut self, expr: &Expr<'_>) -> Code {
        match expr {
            Expr::Call(call, wanted) => self.call(call, *wanted).0,
            Expr::Record(record) => S::loose_record(self, record),
            Expr::Alternative { value, .. } => self.loosely(value),
            Expr::List(items) => Code::group("[", items.iter().map(|item| self.loosely(item)), ']'),
            _ => self.value(expr),
        }
    }

    pub(super) fn text(&mut self, content: &str) -> Code {
        if !looks_like_token(content) {
            return S::literal(content);
        }
        self.script.notes.extend(S::VERBATIM_NOTE.map(str::to_owned));
        Code::call(self.own("verbatim"), [S::literal(content)])
    }

    pub(super) fn raw(&mut self, code: Code) -> Code {
        Code::call(self.own("raw"), [code])
    }

    pub(super) fn raw_value(&mut self, expr: &Expr<'_>) -> Code {
        let code = if matches!(expr, Expr::Null) { S::NULL.into() } else { self.value(expr) };
        self.raw(code)
    }

    pub(super) fn object(&mut self, entries: &[(&str, Expr<'_>)]) -> Code {
        S::object(entries.iter().map(|(key, value)| (*key, self.value(value))))
    }
}

/// Whether a value is free JSON with a key that the construct would rename, as its counterpart does.
fn has_renamed_key(value: &Expr<'_>) -> bool {
    match value {
        Expr::Alternative { value, .. } => has_renamed_key(value),
        Expr::Object(entries) | Expr::Map(entries) => entries.iter().any(|(key, _)| Library::get().renames(key)),
        _ => false,
    }
}
