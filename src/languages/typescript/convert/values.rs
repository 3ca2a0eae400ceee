//! Prints values, both as typed props and as untyped JSON.

use super::{Printer, UsedType};
use crate::convert::layout::Code;
use crate::convert::plan::{Call, Expr, Record, Sort};
use crate::languages::source::has_lines;
use crate::languages::typescript::literals::{in_backticks, key, quoted};
use crate::model::Shape;

/// A JavaScript number holds every integer up to this one exactly.
const MOST_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// Whether the CDK would look for one of its tokens in a text.
pub(super) fn looks_like_token(content: &str) -> bool {
    content.contains("{Token[") || content.contains("e+289")
}

/// A string literal for any text. A text of several lines keeps its line breaks.
pub(super) fn literal(content: &str) -> Code {
    let has_quotes = content.contains('"') && !content.contains(['`', '$']);
    match has_lines(content) {
        false if !has_quotes => quoted(content).into(),
        has_lines => format!("`{}`", in_backticks(content, has_lines)).into(),
    }
}

pub(super) fn object<'k>(members: impl IntoIterator<Item = (&'k str, Code)>) -> Code {
    let members = members.into_iter().map(|(name, value)| match name {
        // Without brackets, this key would set the object's prototype.
        "__proto__" => value.after("[\"__proto__\"]: "),
        _ => value.after(format!("{}: ", key(name))),
    });
    Code::group("{", members, '}')
}

impl<'p> Printer<'p> {
    /// Prints a value with the type that the plan expects in this place.
    pub(super) fn value(&mut self, expr: &Expr<'_>) -> Code {
        match expr {
            Expr::Null => "null".into(),
            Expr::Boolean(truth) => truth.to_string().into(),
            Expr::Integer(number) if number.unsigned_abs() > MOST_SAFE_INTEGER => {
                Code::call(self.own("raw"), [literal(&number.to_string())])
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
                Shape::Enum(listed) if listed.values.iter().any(|known| known.value == *value) => literal(value),
                _ => Code::call(self.own("unlisted"), [self.text(value)]),
            },
            Expr::Record(record) => self.record(record),
            Expr::Alternative { value, .. } => self.value(value),
            Expr::Raw(json) => self.raw_value(json),
            Expr::Call(call, wanted) => match (self.call(call, *wanted), wanted) {
                ((code, Sort::Any), _)
                | ((code, _), Sort::Any)
                | ((code, Sort::Text), Sort::Text)
                | ((code, Sort::Number), Sort::Integer | Sort::Number)
                | ((code, Sort::Texts), Sort::Texts) => code,
                ((code, Sort::Text), Sort::TextEnum) => Code::call(self.own("unlisted"), [code]),
                ((code, _), _) => Code::call(self.cdk("Token.asAny"), [code]),
            },
        }
    }

    /// Prints a value as a `string`, a `number` or a `string[]`, for the CDK's own functions, which take no
    /// `IResolvable`.
    pub(super) fn strictly(&mut self, expr: &Expr<'_>, wanted: Sort) -> Code {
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
            Sort::Text => Code::call(self.cdk("Token.asString"), [code]),
            Sort::Texts => Code::call(self.cdk("Token.asList"), [code]),
            _ => Code::call(self.cdk("Token.asNumber"), [code]),
        }
    }

    /// Prints a value for a parameter of the type `any`. A record gets `satisfies`, so that the compiler still checks
    /// it.
    pub(super) fn loosely(&mut self, expr: &Expr<'_>) -> Code {
        match expr {
            Expr::Call(call, wanted) => self.call(call, *wanted).0,
            Expr::Record(record) => {
                let UsedType { plan, path } = self.class();
                self.record(record).before(format!(" satisfies {path}.{}", plan.items[record.name].name))
            }
            Expr::Alternative { value, .. } => self.loosely(value),
            Expr::List(items) => Code::group("[", items.iter().map(|item| self.loosely(item)), ']'),
            _ => self.value(expr),
        }
    }

    pub(super) fn text(&mut self, content: &str) -> Code {
        if looks_like_token(content) { Code::call(self.own("verbatim"), [literal(content)]) } else { literal(content) }
    }

    pub(super) fn raw(&mut self, code: Code) -> Code {
        Code::call(self.own("raw"), [code])
    }

    pub(super) fn raw_value(&mut self, expr: &Expr<'_>) -> Code {
        Code::call(self.own("raw"), [self.value(expr)])
    }

    pub(super) fn object(&mut self, entries: &[(&str, Expr<'_>)]) -> Code {
        object(entries.iter().map(|(key, value)| (*key, self.value(value))))
    }

    pub(super) fn record(&mut self, record: &Record<'_>) -> Code {
        let interface = self.class().plan.interface(record.name).expect("the model has a record");
        object(record.members.iter().map(|member| {
            let name = member.version.and_then(|_| interface.prop(member.key)).map_or(member.key, |prop| &prop.name);
            match &member.value {
                // Where props exclude each other, the types count any string as given. `AWS::NoValue` must be an
                // `IResolvable` to count as absent.
                Expr::Call(call, _) if matches!(**call, Call::Pseudo("NoValue")) && !interface.choices.is_empty() => {
                    (name, Code::call(self.cdk("Token.asAny"), [self.cdk("Aws.NO_VALUE").into()]))
                }
                value => (name, self.value(value)),
            }
        }))
    }

    fn class(&self) -> &'p UsedType<'p> {
        self.class.expect("only a resource's properties have named types")
    }
}
