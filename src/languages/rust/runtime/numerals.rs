//! Keeps the digits of numbers when a template is read and written again. `serde_json` turns `1.10` into 1.1, which as
//! a version number means something else.
//!
//! The numbers in a template's text are those in its JSON, in the same order, so the two are walked side by side.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::Arc;

use serde_json::Number;

use super::{Error, ErrorKind, Json, Object};

/// How the numbers of a template were written. Each [`key`] has the spellings of one value under one path, in reverse
/// order. It is empty if `serde_json` would write every number the same way.
#[derive(Clone, Default)]
pub(super) struct Numerals(Object);

/// The original digits of each number that `serde_json` would write differently, by the number's address in the JSON
/// that is being read. A string field that is given such a number takes its text from here.
#[derive(Clone, Default)]
pub(super) struct Digits(Arc<HashMap<usize, String>>);

impl Digits {
    #[inline]
    pub fn of(&self, number: &Number) -> String {
        self.0.get(&std::ptr::from_ref(number).addr()).cloned().unwrap_or_else(|| number.to_string())
    }
}

#[inline]
fn key(path: Path, number: &Number) -> String {
    format!("{path} {number}")
}

/// A hash of the keys above a value. It leaves out positions in lists, so that an item keeps its digits when it moves.
type Path = u64;

impl Numerals {
    /// Records the spellings of the numbers in `sections`. `text` is the source of `sections`, or only the numbers from
    /// it.
    #[inline]
    pub fn read(text: &str, sections: &Object) -> Result<(Self, Digits), Error> {
        let (mut numerals, mut tokens, mut respelt) = (Object::new(), tokens(text), HashMap::new());
        each_number_in(sections, 0, &mut |path, number| {
            let written = &text[tokens.next().unwrap_or_default()];
            let is_rounded = number.is_f64() && number.as_f64().is_some_and(|float| format!("{float:.0}") != written);
            if is_rounded && !written.contains(['.', 'e', 'E']) {
                return Err(Error::new(ErrorKind::WrongKind, "this integer does not fit 64 bits; put it in quotes"));
            }
            if written != number.to_string() {
                respelt.insert(std::ptr::from_ref(number).addr(), written.to_owned());
            }
            if let Json::Array(earlier) = numerals.entry(key(path, number)).or_insert(Json::Array(Vec::new())) {
                earlier.push(written.into());
            }
            Ok(())
        })?;
        for written in numerals.values_mut() {
            if let Json::Array(written) = written {
                written.reverse();
            }
        }
        Ok((if respelt.is_empty() { Self::default() } else { Self(numerals) }, Digits(respelt.into())))
    }

    /// Puts the original digits back into `text`, which was printed from `json`.
    #[inline]
    pub fn restore(&self, text: String, json: &Json) -> String {
        if self.0.is_empty() {
            return text;
        }
        let mut unused = self.0.clone();
        let (mut restored, mut copied, mut tokens) = (String::new(), 0, tokens(&text));
        let _ = each_number(json, 0, &mut |path, number| {
            let written = unused.get_mut(&key(path, number)).and_then(Json::as_array_mut).and_then(Vec::pop);
            if let (Some(token), Some(Json::String(written))) = (tokens.next(), written) {
                restored.extend([&text[copied..token.start], &written]);
                copied = token.end;
            }
            Ok(())
        });
        restored + &text[copied..]
    }
}

type Visit<'a> = dyn FnMut(Path, &Number) -> Result<(), Error> + 'a;

#[inline]
fn each_number(json: &Json, path: Path, visit: &mut Visit<'_>) -> Result<(), Error> {
    match json {
        Json::Number(number) => visit(path, number)?,
        Json::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                each_number(item, path, visit).map_err(|error| error.under(&index.to_string()))?;
            }
        }
        Json::Object(object) => each_number_in(object, path, visit)?,
        Json::Null | Json::Bool(_) | Json::String(_) => {}
    }
    Ok(())
}

#[inline]
fn each_number_in(object: &Object, path: Path, visit: &mut Visit<'_>) -> Result<(), Error> {
    for (key, value) in object {
        let path = BuildHasherDefault::<DefaultHasher>::default().hash_one((path, key));
        each_number(value, path, visit).map_err(|error| error.under(key))?;
    }
    Ok(())
}

/// The byte ranges of the numbers in well-formed JSON.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut bytes = text.bytes().enumerate().peekable();
    std::iter::from_fn(move || {
        let mut is_quoted = false;
        let start = loop {
            match bytes.next()? {
                (_, b'"') => is_quoted = !is_quoted,
                (_, b'\\') => _ = bytes.next(),
                (start, b'-' | b'0'..=b'9') if !is_quoted => break start,
                _ => {}
            }
        };
        let mut end = start + 1;
        while bytes.next_if(|(_, byte)| byte.is_ascii_digit() || b"+-.eE".contains(byte)).is_some() {
            end += 1;
        }
        Some(start..end)
    })
}
