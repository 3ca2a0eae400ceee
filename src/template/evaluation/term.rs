//! The result of evaluating an expression as far as one deployment allows.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use super::functions::Function;
use crate::template::document::{self, Kind, Scalar, ScalarType, Value};

/// A value in a canonical form, of which parts may be unknown. Cloning and comparing a term take constant time.
///
/// Equal terms have the same value in every deployment. Scalars are compared by their text, and the order of an
/// object's keys does not matter.
#[derive(Clone)]
pub(crate) struct Term(Rc<Node>);

struct Node {
    form: Form,
    fingerprint: u64,
    size: usize,
    depth: usize,
    holds_secret: bool,
    is_invalid: bool,
}

#[derive(Clone)]
pub(crate) enum Form {
    /// `AWS::NoValue` or `null`. Lists and objects never hold it.
    Absent,
    /// The result of looking up a mapping's key or a list's item that does not exist.
    Invalid,
    Scalar(Scalar),
    List(Vec<Term>),
    Object(IndexMap<Arc<str>, Term>),
    /// A parameter or pseudo parameter that has no value. `allowed` lists its possible texts, if they are limited.
    Input {
        name: Arc<str>,
        allowed: Vec<Arc<str>>,
    },
    /// `Ref` to a resource, or `Fn::GetAtt` if there is an attribute.
    Reference {
        id: Arc<str>,
        attribute: Option<Arc<str>>,
    },
    /// A call that cannot be worked out further.
    Call(Function, Vec<Term>),
    /// A reference whose value an update changes. `cause` is a clause such as "Orders is replaced".
    Renewed {
        reference: Term,
        cause: Arc<str>,
        is_certain: bool,
    },
}

impl Form {
    fn parts(&self) -> impl Iterator<Item = &Term> {
        let (items, entries) = match self {
            Self::List(items) | Self::Call(_, items) => (&items[..], None),
            Self::Object(entries) => (&[][..], Some(entries.values())),
            Self::Renewed { reference, .. } => (std::slice::from_ref(reference), None),
            Self::Absent | Self::Invalid | Self::Scalar(_) | Self::Input { .. } | Self::Reference { .. } => {
                (&[][..], None)
            }
        };
        items.iter().chain(entries.into_iter().flatten())
    }

    fn fingerprint(&self) -> u64 {
        let state = foldhash::quality::FixedState::default();
        let mut hasher = state.build_hasher();
        std::mem::discriminant(self).hash(&mut hasher);
        match self {
            Self::Absent | Self::Invalid => {}
            Self::Scalar(scalar) => scalar.text.hash(&mut hasher),
            Self::List(items) => items.hash(&mut hasher),
            Self::Object(entries) => {
                entries.iter().map(|entry| state.hash_one(entry)).fold(0, u64::wrapping_add).hash(&mut hasher);
            }
            Self::Input { name, .. } => name.hash(&mut hasher),
            Self::Reference { id, attribute } => (id, attribute).hash(&mut hasher),
            Self::Call(function, arguments) => (function, arguments).hash(&mut hasher),
            Self::Renewed { reference, is_certain, .. } => (reference, is_certain).hash(&mut hasher),
        }
        hasher.finish()
    }
}

impl Term {
    /// Wraps a form as it is. [`list`](Self::list), [`object`](Self::object) and [`call`](Self::call) also bring theirs
    /// into the canonical form.
    pub fn new(form: Form) -> Self {
        Self::with_secrecy(form, false)
    }

    fn with_secrecy(form: Form, is_secret: bool) -> Self {
        let own_size = if let Form::Scalar(scalar) = &form { 1 + scalar.text.len() / 8 } else { 1 };
        let is_invalid = match &form {
            Form::Invalid => true,
            // Only one of the other arguments is used, so an invalid one may do no harm.
            Form::Call(Function::If | Function::Lookup, arguments) => arguments.first().is_some_and(Self::is_invalid),
            other => other.parts().any(Self::is_invalid),
        };
        Self(Rc::new(Node {
            fingerprint: form.fingerprint(),
            size: form.parts().map(Self::size).fold(own_size, usize::saturating_add),
            depth: 1 + form.parts().map(Self::depth).max().unwrap_or(0),
            holds_secret: is_secret || form.parts().any(Self::holds_secret),
            is_invalid,
            form,
        }))
    }

    pub fn absent() -> Self {
        Self::new(Form::Absent)
    }

    pub fn scalar(ty: ScalarType, text: &str) -> Self {
        Self::new(Form::Scalar(Scalar { ty, text: text.into(), written: None }))
    }

    pub fn string(text: &str) -> Self {
        Self::scalar(ScalarType::String, text)
    }

    pub fn boolean(is_true: bool) -> Self {
        Self::scalar(ScalarType::Boolean, if is_true { "true" } else { "false" })
    }

    pub fn input(name: &str, allowed: Vec<Arc<str>>) -> Self {
        Self::new(Form::Input { name: name.into(), allowed })
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Form::List(items.into_iter().filter(|item| !item.is_absent()).collect()))
    }

    pub fn object(entries: impl IntoIterator<Item = (Arc<str>, Self)>) -> Self {
        Self::new(Form::Object(entries.into_iter().filter(|(_, value)| !value.is_absent()).collect()))
    }

    /// A value as it is written, in which a function call is an ordinary object.
    pub fn verbatim(value: &Value) -> Self {
        Self::of_members(value, &Self::verbatim)
    }

    /// The object that a JSON text spells, if it spells one.
    pub fn from_json_text(text: &str) -> Option<Self> {
        let value = document::read("text.json", text, &mut Vec::new()).ok()?;
        value.is_object().then(|| Self::verbatim(&value))
    }

    /// The term for a scalar, a list or an object, whose members `of_member` turns into terms.
    pub(super) fn of_members(value: &Value, of_member: &dyn Fn(&Value) -> Self) -> Self {
        match &value.kind {
            Kind::Null => Self::absent(),
            Kind::Scalar(scalar) => Self::new(Form::Scalar(scalar.clone())),
            Kind::List(items) => Self::list(items.iter().map(of_member)),
            Kind::Object(entries) => {
                Self::object(entries.iter().map(|entry| (entry.key.clone(), of_member(&entry.value))))
            }
        }
    }

    pub fn form(&self) -> &Form {
        &self.0.form
    }

    /// The number of values in the term, where a long text counts as several.
    pub fn size(&self) -> usize {
        self.0.size
    }

    pub(super) fn depth(&self) -> usize {
        self.0.depth
    }

    /// Whether any part of the term is made from a parameter with `NoEcho`.
    pub fn holds_secret(&self) -> bool {
        self.0.holds_secret
    }

    /// Whether evaluating the term is certain to fail.
    pub fn is_invalid(&self) -> bool {
        self.0.is_invalid
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.form(), Form::Absent)
    }

    /// Whether the term is absent in some deployment.
    pub fn may_be_absent(&self) -> bool {
        match self.form() {
            Form::Call(Function::If, arguments) => arguments.iter().skip(1).any(Self::may_be_absent),
            Form::Call(Function::Lookup, arguments) if let [_, fallback, entries @ ..] = &arguments[..] => {
                let lacks_value = |entry: &[Self]| entry.get(1).is_none_or(Self::may_be_absent);
                fallback.may_be_absent() || entries.iter().filter_map(Self::items).any(lacks_value)
            }
            form => matches!(form, Form::Absent),
        }
    }

    /// The text of any scalar.
    pub fn text(&self) -> Option<&str> {
        if let Form::Scalar(scalar) = self.form() { Some(&scalar.text) } else { None }
    }

    /// The term's text, if all of it is known before deployment.
    pub fn known_text(&self) -> Option<Cow<'_, str>> {
        match self.form() {
            Form::Scalar(scalar) if !scalar.is_deferred() => Some(Cow::Borrowed(&scalar.text)),
            Form::Call(function, arguments) => function.encode(arguments).map(Cow::Owned),
            _ => None,
        }
    }

    /// The outcome of a condition, if it is known.
    pub fn truth(&self) -> Option<bool> {
        if let Form::Scalar(scalar) = self.form() { scalar.boolean() } else { None }
    }

    pub fn items(&self) -> Option<&[Self]> {
        if let Form::List(items) = self.form() { Some(items) } else { None }
    }

    /// The entries of an object. Any other term has none.
    pub fn entries(&self) -> impl Iterator<Item = (&Arc<str>, &Self)> {
        (if let Form::Object(entries) = self.form() { Some(entries) } else { None }).into_iter().flatten()
    }

    /// The value of an object's key, in whichever branch of `Fn::If` is taken. A missing value is absent.
    pub fn get(&self, key: &str) -> Self {
        match self.form() {
            Form::Object(entries) => entries.get(key).cloned().unwrap_or_else(Self::absent),
            Form::Call(Function::If, arguments) if let [test, yes, no] = &arguments[..] => {
                Self::choice(test, yes.get(key), no.get(key))
            }
            _ => Self::absent(),
        }
    }

    /// This term and all terms inside it, each before its parts.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let term = pending.pop()?;
            pending.extend(term.form().parts());
            Some(term)
        })
    }

    /// Whether any part passes the test that is used whatever the conditions and the keys of lookups are.
    pub fn always_uses(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let is_decision = matches!(self.form(), Form::Call(Function::If | Function::Lookup, _));
        test(self) || (!is_decision && self.form().parts().any(|part| part.always_uses(test)))
    }

    /// The names of the parameters and pseudo parameters without a value that the term depends on.
    pub fn inputs(&self) -> BTreeSet<Arc<str>> {
        let name = |term: &Self| if let Form::Input { name, .. } = term.form() { Some(name.clone()) } else { None };
        self.all().filter_map(name).collect()
    }

    /// Replaces each outermost part for which `replace` returns a term, and evaluates the functions around it again.
    pub fn rewrite(&self, replace: &dyn Fn(&Self) -> Option<Self>) -> Self {
        if let Some(replaced) = replace(self) {
            return replaced;
        }
        let parts = Vec::from_iter(self.form().parts().map(|part| part.rewrite(replace)));
        if self.form().parts().zip(&parts).all(|(before, after)| Rc::ptr_eq(&before.0, &after.0)) {
            return self.clone();
        }
        match self.form() {
            Form::List(_) => Self::list(parts),
            Form::Object(entries) => Self::object(entries.keys().cloned().zip(parts)),
            Form::Call(function, _) => Self::call(function.clone(), parts),
            Form::Renewed { cause, is_certain, .. } => {
                Self::new(Form::Renewed { reference: parts[0].clone(), cause: cause.clone(), is_certain: *is_certain })
            }
            Form::Absent | Form::Invalid | Form::Scalar(_) | Form::Input { .. } | Form::Reference { .. } => {
                self.clone()
            }
        }
    }

    /// The same value, marked so that no output shows its text or any text that is made from it.
    pub fn concealed(&self) -> Self {
        let is_leaf = |term: &Self| matches!(term.form(), Form::Scalar(_) | Form::Input { .. });
        self.rewrite(&|term| is_leaf(term).then(|| Self::with_secrecy(term.form().clone(), true)))
    }

    /// Conceals the term if it was worked out from a secret `source`.
    pub(super) fn made_from(self, source: &Self) -> Self {
        if source.holds_secret() { self.concealed() } else { self }
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.0.fingerprint == other.0.fingerprint
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.fingerprint.hash(hasher);
    }
}
