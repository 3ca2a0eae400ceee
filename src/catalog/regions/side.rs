//! One version's subschema at the place that is being merged, and what kinds of value it admits.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use crate::ir::JsonType;

pub(super) type Object = Map<String, Value>;

pub(super) const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

/// The keywords that speak of one use of a type, and not of its values.
pub(super) const PROSE: [&str; 3] = ["description", "title", "$comment"];

static EMPTY: LazyLock<Object> = LazyLock::new(Object::new);

/// One version of a schema, and the regions that have it.
pub(crate) struct Variant<'a> {
    /// Sorted. Empty if the sources name no region.
    pub regions: Vec<&'a str>,
    pub schema: Value,
}

#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    /// The index of the version that it belongs to, in which its references are resolved.
    pub variant: usize,
    pub keywords: &'a Object,
}

/// Sides of one form can be merged keyword by keyword. Across forms, the keywords of one would narrow the other.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Form<'a> {
    reference: Option<&'a str>,
    /// Whether the branches of a choice, and not the side itself, give the type.
    is_union: bool,
    /// How many parts of an `allOf` give the type.
    parts: usize,
    /// For an object that types keys other than its fields: those fields, and the patterns.
    map: Option<(BTreeSet<&'a str>, BTreeSet<&'a str>)>,
}

impl<'a> Side<'a> {
    /// A value that is no object says nothing, as `true` does.
    pub fn new(variant: usize, schema: &'a Value) -> Self {
        Self { variant, keywords: schema.as_object().unwrap_or(&EMPTY) }
    }

    pub fn get(self, keyword: &str) -> Option<&'a Value> {
        self.keywords.get(keyword)
    }

    pub fn members(self, keyword: &str) -> &'a Object {
        self.get(keyword).and_then(Value::as_object).unwrap_or(&EMPTY)
    }

    pub fn list(self, keyword: &str) -> &'a [Value] {
        self.get(keyword).and_then(Value::as_array).map(Vec::as_slice).unwrap_or_default()
    }

    pub fn reference(self) -> Option<&'a str> {
        self.get("$ref")?.as_str()
    }

    /// The one branch of a combinator, if the side has nothing else but prose.
    pub fn wrapped(self) -> Option<Self> {
        let mut keywords = self.keywords.iter().filter(|(keyword, _)| !PROSE.contains(&keyword.as_str()));
        let (keyword, branches) = keywords.next().filter(|_| keywords.next().is_none())?;
        let [only @ Value::Object(_)] = &branches.as_array()?[..] else { return None };
        let inner = COMBINATORS.contains(&keyword.as_str()).then(|| Self::new(self.variant, only))?;
        inner.wrapped().or(Some(inner))
    }

    /// The values of `const` or `enum`.
    pub fn allowed_values(self) -> Option<&'a [Value]> {
        self.get("const").map(std::slice::from_ref).or_else(|| Some(self.get("enum")?.as_array()?))
    }

    /// The types that `type` names or, without it, that the other keywords imply. Empty if nothing does.
    pub fn types(self) -> BTreeSet<JsonType> {
        let named = |name: &Value| JsonType::ALL.into_iter().find(|kind| name == kind.name());
        match self.get("type") {
            Some(Value::Array(names)) => names.iter().filter_map(named).collect(),
            Some(name) => named(name).into_iter().collect(),
            None => (self.allowed_values().unwrap_or_default().iter().map(JsonType::of))
                .chain((self.has_fields() || self.is_map()).then_some(JsonType::Object))
                .chain(self.get("items").map(|_| JsonType::Array))
                .collect(),
        }
    }

    pub fn admits(self, kind: JsonType) -> bool {
        let types = self.types();
        types.is_empty() || types.contains(&kind) || (kind == JsonType::Number && types.contains(&JsonType::Integer))
    }

    pub fn has_fields(self) -> bool {
        !self.members("properties").is_empty()
    }

    pub fn is_map(self) -> bool {
        !self.members("patternProperties").is_empty() || !self.members("additionalProperties").is_empty()
    }

    pub fn is_closed(self) -> bool {
        self.get("additionalProperties") == Some(&Value::Bool(false))
    }

    /// Whether it says what type a value has, and does not merely constrain one.
    pub fn gives_type(self) -> bool {
        !self.types().is_empty() || self.defers_type()
    }

    /// Whether a reference or a combinator has a say in the type.
    fn defers_type(self) -> bool {
        self.reference().is_some() || COMBINATORS.iter().any(|keyword| self.has_typed_branch(keyword))
    }

    pub fn has_typed_branch(self, keyword: &str) -> bool {
        self.list(keyword).iter().any(|branch| Self::new(self.variant, branch).gives_type())
    }

    /// Whether it takes an object with any keys and values.
    pub fn admits_any_object(self) -> bool {
        self.admits(JsonType::Object) && !(self.has_fields() || self.is_map() || self.is_closed() || self.defers_type())
    }

    /// With `pool_patterns`, maps without fields have one form whatever their patterns.
    pub fn form(self, pool_patterns: bool) -> Form<'a> {
        let keys = |keyword| self.members(keyword).keys().map(String::as_str).collect();
        let has_typed = |keyword| !self.has_fields() && self.has_typed_branch(keyword);
        Form {
            reference: self.reference(),
            is_union: has_typed("anyOf") || has_typed("oneOf"),
            parts: if has_typed("allOf") { self.list("allOf").len() } else { 0 },
            map: self.is_map().then(|| match pool_patterns && !self.has_fields() {
                true => Default::default(),
                false => (keys("properties"), keys("patternProperties")),
            }),
        }
    }

    /// What it is, for a message.
    pub fn describe(self) -> String {
        match self.reference() {
            Some(reference) => format!("a reference to {}", crate::base::text::abbreviate(reference, 120)),
            None if self.has_fields() && self.is_map() => "a record whose other keys have a type".to_owned(),
            None if self.has_fields() => "a record".to_owned(),
            None if self.is_map() => "a map".to_owned(),
            None if self.defers_type() => "a combination of types".to_owned(),
            None if self.types().is_empty() => "any value".to_owned(),
            None => self.types().iter().map(|kind| kind.name()).collect::<Vec<_>>().join(" or "),
        }
    }
}

/// The one thing that all of these are, if there are any.
pub(super) fn common<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.all(|item| item == first).then_some(first)
}

/// A subschema, and the index of the version that it belongs to.
pub(super) type Part<'a> = (usize, &'a Value);

/// The members of the sides' objects under `keyword`.
pub(super) fn by_name<'a>(keyword: &str, sides: &[Side<'a>]) -> IndexMap<&'a str, Vec<Part<'a>>> {
    let mut by_name = IndexMap::<_, Vec<_>>::new();
    for side in sides {
        for (name, schema) in side.members(keyword) {
            by_name.entry(name.as_str()).or_default().push((side.variant, schema));
        }
    }
    by_name
}

pub(super) fn roots<'a>(variants: &'a [Variant<'a>]) -> Vec<Side<'a>> {
    variants.iter().enumerate().map(|(index, variant)| Side::new(index, &variant.schema)).collect()
}
