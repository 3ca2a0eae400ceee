//! The inputs of a merge. A *variant* is one regional version of a whole schema, and a *side* is a variant's subschema
//! at the place that is being merged.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use crate::ir::JsonType;

pub(super) type JsonMap = Map<String, Value>;

pub(super) const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

/// The keywords that only document a subschema, and do not limit its values.
pub(super) const PROSE: [&str; 3] = ["description", "title", "$comment"];

static EMPTY: LazyLock<JsonMap> = LazyLock::new(JsonMap::new);

/// One version of a schema, and the regions that have it.
pub(crate) struct Variant<'a> {
    /// The regions, sorted. The list is empty if the sources name no region.
    pub regions: Vec<&'a str>,
    pub schema: Value,
}

#[derive(Clone, Copy)]
pub(super) struct MergeSide<'a> {
    /// The index of the variant that this side belongs to. The side's references are resolved in that variant.
    pub variant: usize,
    pub keywords: &'a JsonMap,
}

/// The structure of a side. Sides of the same form can be merged keyword by keyword. Merging different forms that way
/// would let the keywords of one side refuse the values of another.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct SideForm<'a> {
    reference: Option<&'a str>,
    /// Whether the type comes from the branches of an `anyOf` or `oneOf`, and not from the side's own keywords.
    is_union: bool,
    /// The number of parts in the side's `allOf`, if the type comes from those parts.
    parts: usize,
    /// The declared properties and the key patterns, if the side is an object that gives a type to undeclared keys.
    map: Option<(BTreeSet<&'a str>, BTreeSet<&'a str>)>,
}

impl<'a> MergeSide<'a> {
    /// A schema that is not an object, such as `true`, is treated as one without keywords.
    pub fn new(variant: usize, schema: &'a Value) -> Self {
        Self { variant, keywords: schema.as_object().unwrap_or(&EMPTY) }
    }

    pub fn get(self, keyword: &str) -> Option<&'a Value> {
        self.keywords.get(keyword)
    }

    pub fn members(self, keyword: &str) -> &'a JsonMap {
        self.get(keyword).and_then(Value::as_object).unwrap_or(&EMPTY)
    }

    pub fn list(self, keyword: &str) -> &'a [Value] {
        self.get(keyword).and_then(Value::as_array).map(Vec::as_slice).unwrap_or_default()
    }

    pub fn reference(self) -> Option<&'a str> {
        self.get("$ref")?.as_str()
    }

    /// If the side is only a combinator with a single branch, apart from documentation, returns that branch.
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

    /// The types that `type` names. Without `type`, these are the types that other keywords imply, and there may be
    /// none.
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

    /// Whether the side states the type of a value, as opposed to only constraining it.
    pub fn gives_type(self) -> bool {
        !self.types().is_empty() || self.defers_type()
    }

    /// Whether the type depends on a reference or on the branches of a combinator.
    fn defers_type(self) -> bool {
        self.reference().is_some() || COMBINATORS.iter().any(|keyword| self.has_typed_branch(keyword))
    }

    pub fn has_typed_branch(self, keyword: &str) -> bool {
        self.list(keyword).iter().any(|branch| Self::new(self.variant, branch).gives_type())
    }

    /// Whether the side accepts an object with any keys and values.
    pub fn admits_any_object(self) -> bool {
        self.admits(JsonType::Object) && !(self.has_fields() || self.is_map() || self.is_closed() || self.defers_type())
    }

    /// The side's form. With `pool_patterns`, all maps without declared properties have the same form, whatever their
    /// key patterns.
    pub fn form(self, pool_patterns: bool) -> SideForm<'a> {
        let keys = |keyword| self.members(keyword).keys().map(String::as_str).collect();
        let has_typed = |keyword| !self.has_fields() && self.has_typed_branch(keyword);
        SideForm {
            reference: self.reference(),
            is_union: has_typed("anyOf") || has_typed("oneOf"),
            parts: if has_typed("allOf") { self.list("allOf").len() } else { 0 },
            map: self.is_map().then(|| match pool_patterns && !self.has_fields() {
                true => Default::default(),
                false => (keys("properties"), keys("patternProperties")),
            }),
        }
    }

    /// Describes the side's type for a message.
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

/// Returns the value that all items share, or `None` if they differ or there are no items.
pub(super) fn common<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.all(|item| item == first).then_some(first)
}

/// A subschema, and the index of the version that it belongs to.
pub(super) type MergePart<'a> = (usize, &'a Value);

/// Groups by name the members of the object that each side has under `keyword`, such as `properties`.
pub(super) fn by_name<'a>(keyword: &str, sides: &[MergeSide<'a>]) -> IndexMap<&'a str, Vec<MergePart<'a>>> {
    let mut by_name = IndexMap::<_, Vec<_>>::new();
    for side in sides {
        for (name, schema) in side.members(keyword) {
            by_name.entry(name.as_str()).or_default().push((side.variant, schema));
        }
    }
    by_name
}

pub(super) fn roots<'a>(variants: &'a [Variant<'a>]) -> Vec<MergeSide<'a>> {
    variants.iter().enumerate().map(|(index, variant)| MergeSide::new(index, &variant.schema)).collect()
}
