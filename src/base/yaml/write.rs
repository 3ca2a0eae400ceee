//! Writes a template as YAML, in a form that YAML 1.1 and YAML 1.2 read alike.

use std::fmt::Write;

use serde_json::{Map, Value};

use super::guard::MASK;
use super::plain_scalar::{self, Meaning};
use super::short_tag;

/// A function call with a list of arguments stays on one line up to this many bytes.
const LONGEST_FLOW: usize = 72;

/// YAML limits a key to 1024 characters unless `?` stands before it.
const LONGEST_KEY: usize = 1000;

const INDENT: usize = 2;

/// Writes a template. `numerals` has the original JSON text of each number in `template`, in order, so that `1.10`
/// keeps its digits. If it is empty, numbers are printed from their values.
pub(crate) fn template(template: &Map<String, Value>, numerals: &[&str]) -> String {
    let mut writer = YamlWriter { text: String::new(), numerals, is_in_logic: false };
    for (key, section) in template {
        if matches!(section, Value::Object(_)) && !writer.text.is_empty() && !writer.ends_in_kept_lines() {
            writer.text.push('\n');
        }
        writer.is_in_logic = matches!(key.as_str(), "Conditions" | "Rules");
        writer.entry(key, section, 0);
    }
    if template.is_empty() { "{}\n".to_owned() } else { writer.text }
}

struct YamlWriter<'a> {
    text: String,
    /// The original text of the numbers that are not written yet.
    numerals: &'a [&'a str],
    /// Whether the current section is `Conditions` or `Rules`, the only places where `Condition` is a function.
    is_in_logic: bool,
}

impl YamlWriter<'_> {
    /// Whether a blank line here could become part of a block scalar.
    fn ends_in_kept_lines(&self) -> bool {
        self.text.ends_with("\n\n")
    }

    fn indent(&mut self, column: usize) {
        self.text.extend(std::iter::repeat_n(' ', column));
    }

    /// Writes a key and its value. The line is already indented to `column`.
    fn entry(&mut self, key: &str, value: &Value, column: usize) {
        let start = self.text.len();
        self.one_line(key, false);
        if self.text.len() - start > LONGEST_KEY {
            self.text.insert_str(start, "? ");
            self.text.push('\n');
            self.indent(column);
        }
        self.text.push(':');
        self.block(value, column, false);
    }

    /// Writes a value in block style, through the end of its last line. It follows a key or a `-` that stands at
    /// `column`.
    fn block(&mut self, value: &Value, column: usize, follows_dash: bool) {
        let (mut value, mut opens_inline) = (value, follows_dash);
        if let Some((tag, argument)) = self.short_call(value) {
            self.text.push(' ');
            if self.fits_one_line(value) {
                return self.text.push('\n');
            }
            self.text.extend(["!", tag]);
            (value, opens_inline) = (argument, false);
        }
        let inner = column + INDENT;
        let mut open = |writer: &mut Self, is_first: bool| {
            if is_first {
                writer.text.push(if opens_inline { ' ' } else { '\n' });
            }
            if !std::mem::take(&mut opens_inline) {
                writer.indent(inner);
            }
        };
        match value {
            Value::Array(items) if !items.is_empty() => {
                for (index, item) in items.iter().enumerate() {
                    open(self, index == 0);
                    self.text.push('-');
                    self.block(item, inner, true);
                }
            }
            Value::Object(entries) if !entries.is_empty() => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    open(self, index == 0);
                    self.entry(key, value, inner);
                }
            }
            Value::String(text) if suits_block(text) => self.literal_block(text, inner),
            leaf => {
                self.text.push(' ');
                self.leaf(leaf, false);
                self.text.push('\n');
            }
        }
    }

    /// Returns the tag and the argument of a function call, if its short form would read back as the same value.
    fn short_call<'v>(&self, value: &'v Value) -> Option<(&'v str, &'v Value)> {
        let (tag, argument) = call(value)?;
        let has_short_form = match argument {
            Value::String(_) if tag == "Condition" => self.is_in_logic,
            // `!GetAtt A.B` would read back as a list, not as this string.
            Value::String(_) => tag != "GetAtt",
            Value::Array(_) => tag != "Condition",
            // A value can have only one tag, and a tagged scalar always reads back as text.
            Value::Object(_) | Value::Null | Value::Bool(_) | Value::Number(_) => false,
        };
        has_short_form.then_some((tag, argument))
    }

    /// Tries to write a call on one line, and tells whether it fitted. If it did not, nothing is written.
    fn fits_one_line(&mut self, call: &Value) -> bool {
        let (start, numerals) = (self.text.len(), self.numerals);
        let fits = self.flow(call, false, start + LONGEST_FLOW);
        if !fits {
            self.text.truncate(start);
            self.numerals = numerals;
        }
        fits
    }

    /// Writes a value in flow style, as in `[a, b]`. Returns false if the value holds an object or text of several
    /// lines, or if a list would end past the offset `end`.
    fn flow(&mut self, value: &Value, is_in_list: bool, end: usize) -> bool {
        if let Some((tag, argument)) = self.short_call(value) {
            self.text.extend(["!", tag, " "]);
            let dotted = dotted_attribute(argument).filter(|_| tag == "GetAtt");
            return self.flow(dotted.as_ref().unwrap_or(argument), is_in_list, end);
        }
        match value {
            Value::Array(items) => {
                self.text.push('[');
                for (index, item) in items.iter().enumerate() {
                    self.text.push_str(if index == 0 { "" } else { ", " });
                    if self.text.len() > end || !self.flow(item, true, end) {
                        return false;
                    }
                }
                self.text.push(']');
                self.text.len() <= end
            }
            Value::Object(entries) if !entries.is_empty() => false,
            Value::String(text) if suits_block(text) => false,
            leaf => {
                self.leaf(leaf, is_in_list);
                true
            }
        }
    }

    /// Writes a scalar, an empty list or an empty object.
    fn leaf(&mut self, value: &Value, is_in_list: bool) {
        match (value, self.numerals) {
            (Value::String(text), _) => self.one_line(text, is_in_list),
            (Value::Number(_), [numeral, later @ ..]) => {
                self.numerals = later;
                self.number(numeral);
            }
            (Value::Number(number), []) => self.number(&number.to_string()),
            (other, _) => _ = write!(self.text, "{other}"),
        }
    }

    /// Writes a number. It is quoted if YAML would change its digits, as it changes `1.10` to `1.1`.
    fn number(&mut self, numeral: &str) {
        // To YAML 1.1, `1e21` is text: an exponent needs a point before it, and a sign.
        let plain = numeral.split_once(['e', 'E']).map_or(numeral.to_owned(), |(digits, exponent)| {
            let point = if digits.contains('.') { "" } else { ".0" };
            [digits, point, if exponent.starts_with(['+', '-']) { "e" } else { "e+" }, exponent].concat()
        });
        if plain_scalar::resolve(&plain) == Meaning::Number(numeral.replace('+', "")) {
            self.text.push_str(&plain);
        } else {
            self.text.extend(["'", numeral, "'"]);
        }
    }

    fn one_line(&mut self, text: &str, is_in_list: bool) {
        if !text.chars().all(is_printable) {
            self.double_quoted(text);
        } else if may_be_plain(text, is_in_list) {
            self.text.push_str(text);
        } else {
            self.text.extend(["'", &text.replace('\'', "''"), "'"]);
        }
    }

    fn double_quoted(&mut self, text: &str) {
        // Our reader masks some `!` with `MASK`, and would then restore the text's own `MASK` to `!` too. Escaping
        // every `!` prevents that.
        let has_mask = text.contains(MASK);
        self.text.push('"');
        for character in text.chars() {
            match character {
                '"' | '\\' | '\n' | '\r' | '\t' => self.text.extend(character.escape_default()),
                _ if is_printable(character) && !(has_mask && character == '!') => self.text.push(character),
                _ => _ = write!(self.text, "\\u{:04X}", u32::from(character)),
            }
        }
        self.text.push('"');
    }

    fn literal_block(&mut self, text: &str, column: usize) {
        self.text.push_str(" |");
        if text.starts_with([' ', '\t', '\n']) {
            let _ = write!(self.text, "{INDENT}");
        }
        self.text.push_str(match text.strip_suffix('\n') {
            None => "-\n",
            Some(lines) if lines.ends_with('\n') => "+\n",
            Some(_) => "\n",
        });
        for line in text.split_terminator('\n') {
            self.indent(if line.is_empty() { 0 } else { column });
            self.text.extend([line, "\n"]);
        }
    }
}

fn call(value: &Value) -> Option<(&str, &Value)> {
    let (key, argument) = value.as_object().filter(|entries| entries.len() == 1)?.iter().next()?;
    Some((short_tag::short_form(key)?, argument))
}

fn dotted_attribute(argument: &Value) -> Option<Value> {
    let [Value::String(id), Value::String(name)] = argument.as_array()?.as_slice() else { return None };
    (!id.contains('.')).then(|| format!("{id}.{name}").into())
}

/// Whether a character can stand unescaped within a line. YAML 1.1 also ends lines at U+2028 and U+2029.
fn is_printable(character: char) -> bool {
    !character.is_control()
        && !matches!(
            character,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fdd0}'..='\u{fdef}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// Whether text should be a block scalar: it has several lines, as a script does, and no character that needs an
/// escape.
fn suits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.trim().is_empty()
        && text.chars().all(|character| is_printable(character) || character == '\n' || character == '\t')
}

fn may_be_plain(text: &str, is_in_list: bool) -> bool {
    let is_syntax = text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || (is_in_list && text.contains([',', '[', ']', '{', '}', ':', '?', '!']));
    // Other YAML readers take dates, `y`, `n`, `1e3` and `0o17` for something other than text.
    let is_of_numbers = |character: char| character.is_ascii_hexdigit() || "xXoOtTzZ_.:+- ".contains(character);
    let could_be_other = matches!(text, "y" | "Y" | "n" | "N")
        || (text.starts_with(|first: char| first.is_ascii_digit()) && text.chars().all(is_of_numbers));
    text.starts_with(|first: char| first.is_alphanumeric() || matches!(first, '/' | '$' | '_' | '^' | '('))
        && !is_syntax
        && !could_be_other
        && plain_scalar::resolve(text) == Meaning::Text
}
