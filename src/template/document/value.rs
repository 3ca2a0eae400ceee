//! The tree of values that a template is read into.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use crate::ir::value_rules::Literal;
use crate::template::codes;
use crate::template::finding::{Fault, quote};
use crate::template::place::{NodePlace, Span};

/// Stands for a loop item that is known only at deployment. A loop over such items runs once, with this as its item.
pub(crate) const UNKNOWN_TEXT: &str = "\u{2047}";

/// The start of a dynamic reference, whose value CloudFormation looks up in another service.
pub(crate) const DYNAMIC_REFERENCE: &str = "{{resolve:";

/// The start of a reference that the `AWS::ServiceCatalog` transform looks up.
const CATALOG_REFERENCE: &str = "[[servicecatalog:";

#[derive(Debug, Clone)]
pub(crate) struct Value {
    pub place: NodePlace,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    Null,
    Scalar(Scalar),
    List(Vec<Value>),
    Object(Vec<Entry>),
}

#[derive(Debug, Clone)]
pub(crate) struct Scalar {
    pub ty: ScalarType,
    /// The scalar as the string that CloudFormation would pass on.
    pub text: Arc<str>,
    /// What the author wrote, if YAML reads it as different text. For example, `OFF` becomes `false` and `1.10` becomes
    /// `1.1`.
    pub written: Option<Arc<str>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScalarType {
    String,
    Number,
    Boolean,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub key: Arc<str>,
    pub key_span: Span,
    pub value: Value,
}

impl Entry {
    /// Whether the entry stands for keys that a macro or a loop supplies at deployment.
    pub fn is_placeholder(&self) -> bool {
        &*self.key == "Fn::Transform" || self.key.contains(UNKNOWN_TEXT)
    }

    pub fn key_place(&self) -> NodePlace {
        NodePlace { span: self.key_span, id: self.value.place.id }
    }
}

impl Kind {
    pub fn scalar(ty: ScalarType, text: &str) -> Self {
        Self::Scalar(Scalar { ty, text: text.into(), written: None })
    }

    pub fn string(text: &str) -> Self {
        Self::scalar(ScalarType::String, text)
    }
}

impl Scalar {
    /// Whether part of the text is filled in later, by a dynamic reference, a transform or a loop.
    pub fn is_deferred(&self) -> bool {
        [DYNAMIC_REFERENCE, CATALOG_REFERENCE, UNKNOWN_TEXT].iter().any(|sign| self.text.contains(sign))
    }

    /// The `changed-scalar` warning, if YAML has changed this scalar's text.
    pub(in crate::template) fn change(&self, place: NodePlace) -> Option<Fault> {
        let written = self.written.as_deref()?;
        let digits = written.trim_start_matches(['+', '-']);
        let kind = match self.ty {
            ScalarType::Boolean => "boolean",
            _ if digits.contains(':') => "base-60 number",
            _ if digits.starts_with("0x") => "hexadecimal number",
            _ if digits.starts_with("0b") => "binary number",
            _ if digits.len() > 1 && digits.starts_with('0') && !digits.contains('.') => "octal number",
            _ => "number",
        };
        let (read, quoted) = (quote(&self.text), quote(&format!("\"{written}\"")));
        let message = format!("YAML reads {} as the {kind} {read}; to keep the text, write {quoted}", quote(written));
        Some(Fault::warning(codes::CHANGED_SCALAR, place, message))
    }

    /// Whether YAML has changed only the letter case, as from `True` to `true`.
    pub fn changes_only_case(&self) -> bool {
        self.written.as_ref().is_some_and(|written| written.eq_ignore_ascii_case(&self.text))
    }

    /// The scalar in the form that the shared value rules take.
    pub fn literal(&self) -> Literal<'_> {
        Literal::new(&self.text, self.ty == ScalarType::Boolean)
    }

    pub fn number(&self) -> Option<f64> {
        self.literal().number()
    }

    pub fn integer(&self) -> Option<i128> {
        self.literal().integer()
    }

    pub fn boolean(&self) -> Option<bool> {
        self.literal().boolean()
    }
}

impl Value {
    pub fn new(span: Span, kind: Kind) -> Self {
        Self { place: span.into(), kind }
    }

    pub fn scalar(&self) -> Option<&Scalar> {
        if let Kind::Scalar(scalar) = &self.kind { Some(scalar) } else { None }
    }

    /// The text of any scalar.
    pub fn text(&self) -> Option<&str> {
        self.scalar().map(|scalar| &*scalar.text)
    }

    /// The text of a scalar, unless part of it is filled in later.
    pub fn known_text(&self) -> Option<&str> {
        self.scalar().filter(|scalar| !scalar.is_deferred()).map(|scalar| &*scalar.text)
    }

    /// The `Type` of a resource, a parameter or a SAM event, unless a loop fills it in at deployment.
    pub fn type_name(&self) -> Option<&str> {
        self.get("Type")?.text().filter(|name| !name.contains(UNKNOWN_TEXT))
    }

    pub fn is_empty_object(&self) -> bool {
        self.is_object() && self.entries().is_empty()
    }

    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }

    /// The items of a list, or the values of an object.
    pub fn members(&self) -> impl Iterator<Item = &Value> {
        self.list().unwrap_or_default().iter().chain(self.entries().iter().map(|entry| &entry.value))
    }

    pub fn list(&self) -> Option<&[Value]> {
        if let Kind::List(items) = &self.kind { Some(items) } else { None }
    }

    /// The items of a list. Any other value is treated as a list of one item.
    pub fn one_or_many(&self) -> &[Value] {
        self.list().unwrap_or(std::slice::from_ref(self))
    }

    /// The entries of an object. Any other value has none.
    pub fn entries(&self) -> &[Entry] {
        if let Kind::Object(entries) = &self.kind { entries } else { &[] }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| &*entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The entries of the object under `key`.
    pub fn section(&self, key: &str) -> &[Entry] {
        self.get(key).map(Self::entries).unwrap_or_default()
    }

    /// The function's name and its argument, if this value is a function call such as `{"Ref": "Name"}`.
    pub fn call(&self) -> Option<(&str, &Value)> {
        let [Entry { key, value, .. }] = self.entries() else { return None };
        (&**key == "Ref" || key.starts_with("Fn::")).then_some((key, value))
    }

    /// The argument, if this value is a call of the given function.
    pub fn argument_of(&self, function: &str) -> Option<&Value> {
        self.call().filter(|(name, _)| *name == function).map(|(_, argument)| argument)
    }

    /// The condition and the two branches of a well-formed `Fn::If`.
    pub fn choice(&self) -> Option<&[Value; 3]> {
        self.argument_of("Fn::If")?.list()?.try_into().ok()
    }

    pub fn is_no_value(&self) -> bool {
        self.argument_of("Ref").and_then(Self::text) == Some("AWS::NoValue")
    }

    /// Whether this value, or any value inside it, passes the test.
    pub fn holds(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self) || self.members().any(|member| member.holds(test))
    }

    /// This value and all values inside it.
    pub fn all(&self) -> impl Iterator<Item = &Value> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let value = pending.pop()?;
            pending.extend(value.members());
            Some(value)
        })
    }

    /// A hash that is equal for values which CloudFormation treats as equal. Scalars are compared by their text, and
    /// the order of an object's keys does not matter.
    pub fn fingerprint(&self) -> u64 {
        let state = foldhash::quality::FixedState::default();
        let mut hasher = state.build_hasher();
        std::mem::discriminant(&self.kind).hash(&mut hasher);
        match &self.kind {
            Kind::Null => {}
            Kind::Scalar(scalar) if scalar.text.contains(UNKNOWN_TEXT) => self.identity().hash(&mut hasher),
            Kind::Scalar(scalar) => scalar.text.hash(&mut hasher),
            Kind::List(items) => items.iter().for_each(|item| item.fingerprint().hash(&mut hasher)),
            Kind::Object(entries) => {
                let each = entries.iter().map(|entry| state.hash_one((&entry.key, entry.value.fingerprint())));
                each.fold(0, u64::wrapping_add).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// The value's address. Unlike the id of its place, it differs between the copies that a loop makes.
    pub fn identity(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}
