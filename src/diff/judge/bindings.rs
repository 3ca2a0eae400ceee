//! What the Rust bindings make of a type, as far as code that uses them can tell. docs/bindings.md is the contract.

use foldhash::{HashMap, HashSet};
use heck::ToUpperCamelCase;

use crate::diff::finding::{Answer, Finding, quote};
use crate::diff::rules;
use crate::diff::side::{Slot, text_of};
use crate::ir::view::{Map, Scalar, Shape, TypeId, View};
use crate::names::alternative_label;

/// Collections that the bindings put directly inside each other before they give one a name.
const DEEPEST: usize = 32;

/// One layer of a Rust type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::diff) enum RustType {
    String,
    StringEnum,
    Integer,
    Number,
    Boolean,
    List,
    Map,
    Record,
    Union,
    Json,
}

impl RustType {
    /// The outermost layer.
    fn of(slot: &Slot<'_>) -> Self {
        Self::of_shape(slot.side.view.shape(canonical(slot)))
    }

    fn of_shape(shape: &Shape<'_>) -> Self {
        let of_scalar = |scalar| match scalar {
            Scalar::String => Self::String,
            Scalar::Boolean => Self::Boolean,
            Scalar::Integer | Scalar::Long => Self::Integer,
            Scalar::Number => Self::Number,
        };
        match shape {
            Shape::Enum(values) if values.scalar == Scalar::String => Self::StringEnum,
            Shape::Enum(values) => of_scalar(values.scalar),
            Shape::Scalar(scalar) => of_scalar(*scalar),
            Shape::List(_) => Self::List,
            Shape::Map(_) => Self::Map,
            Shape::Record(_) => Self::Record,
            Shape::Union(_) => Self::Union,
            Shape::Any(_) | Shape::Named(_) => Self::Json,
        }
    }

    pub fn differs(old: &Slot<'_>, new: &Slot<'_>) -> bool {
        Self::of(old) != Self::of(new)
    }

    fn is_generated(self) -> bool {
        matches!(self, Self::StringEnum | Self::Record | Self::Union)
    }
}

fn inside(shape: &Shape<'_>) -> Option<TypeId> {
    match shape {
        Shape::List(list) => Some(list.item),
        Shape::Map(map) => map.value,
        _ => None,
    }
}

/// A type and what it holds, down through its collections. `step` says what each stands for.
fn layers<'v>(view: &'v View<'_>, id: TypeId, step: impl Fn(TypeId) -> TypeId + 'v) -> impl Iterator<Item = TypeId> {
    std::iter::successors(Some(step(id)), move |&id| inside(view.shape(id)).map(&step)).take(DEEPEST + 1)
}

/// Equal for two types of one view that are the same in Rust.
fn signature(view: &View<'_>, id: TypeId) -> Vec<(RustType, Option<TypeId>)> {
    let layer = |id| {
        let kind = RustType::of_shape(view.shape(id));
        (kind, kind.is_generated().then_some(id))
    };
    layers(view, id, |id| view.resolve(id)).map(layer).collect()
}

/// A union whose alternatives differ only in constraints is no enum, but their common type.
fn canonical(slot: &Slot<'_>) -> TypeId {
    let (view, Shape::Union(union)) = (slot.side.view, slot.shape()) else { return slot.ty };
    let first = signature(view, union.alternatives[0]);
    let is_alike = |&id: &TypeId| {
        slot.side.spend(first.len());
        signature(view, id) == first
    };
    if union.alternatives.iter().all(is_alike) { view.merged(slot.ty) } else { slot.ty }
}

/// What an attribute's accessor returns. It names no generated type.
pub(super) fn read_as(slot: &Slot<'_>) -> Vec<RustType> {
    let view = slot.side.view;
    let layer = |id| match RustType::of_shape(view.shape(id)) {
        RustType::StringEnum => RustType::String,
        RustType::Record | RustType::Union => RustType::Json,
        plain => plain,
    };
    let mut kinds: Vec<_> = layers(view, slot.ty, |id| view.merged(id)).map(layer).collect();
    kinds.extend((kinds.last() == Some(&RustType::Map)).then_some(RustType::Json));
    kinds
}

/// The name by which code can refer to a type.
fn name(slot: &Slot<'_>) -> Option<String> {
    let (view, id) = (slot.side.view, canonical(slot));
    let holds_itself = || layers(view, id, |id| view.resolve(id)).skip(1).any(|inner| inner == id);
    let has_name = match view.shape(id) {
        Shape::Map(Map { value, .. }) => value.is_some(),
        Shape::List(_) => holds_itself(),
        shape => RustType::of_shape(shape).is_generated(),
    };
    slot.name().filter(|_| has_name).map(capitalized)
}

fn capitalized(name: &str) -> String {
    name.char_indices().map(|(index, letter)| if index == 0 { letter.to_ascii_uppercase() } else { letter }).collect()
}

/// Where the Rust type is another kind altogether, a rule for that reports it.
pub(in crate::diff) fn renamed(old: &Slot<'_>, new: &Slot<'_>) -> Option<Finding> {
    let (before, after) = (name(old).filter(|_| !RustType::differs(old, new))?, name(new));
    let message = match after {
        Some(after) if after == before => return None,
        Some(after) => format!("the type {} is now called {}", quote(before), quote(after)),
        None => format!("the type {} no longer has a name", quote(before)),
    };
    Some(Finding::new(&rules::TYPE_RENAMED, message).bindings(true))
}

/// The variant for each alternative of a union, where it has one of its own.
pub(super) fn union_variants(slot: &Slot<'_>) -> Vec<Option<String>> {
    let (view, Shape::Union(union), RustType::Union) = (slot.side.view, slot.shape(), RustType::of(slot)) else {
        return Vec::new();
    };
    let mut seen = HashSet::default();
    let label = |&id: &TypeId| seen.insert(signature(view, id)).then(|| alternative_label(view, id));
    let labels: Vec<_> = union.alternatives.iter().map(label).collect();
    let uses = tally(labels.iter().flatten().cloned());
    let distinct = |label: String, id| match (slot.side.model.name(id), inside(view.shape(id))) {
        _ if uses[&label] == 1 => label,
        (Some(name), _) => capitalized(&name.text),
        (None, inner) => inner.map(|inner| alternative_label(view, inner)).unwrap_or_default() + &label,
    };
    labels.into_iter().zip(&union.alternatives).map(|(label, &id)| Some(distinct(label?, id))).collect()
}

/// Whether a string enum loses a variant, and whether a new value may take the variant of an old one, as `Glacier`
/// does that of `GLACIER`. A value that is only respelled keeps its variant.
pub(super) fn enum_variants(old: &Slot<'_>, new: &Slot<'_>) -> (bool, Answer) {
    let wishes = |slot: &Slot<'_>| match slot.shape() {
        Shape::Enum(values) if values.scalar == Scalar::String => {
            tally(values.values.iter().map(|value| variant_wish(&text_of(value))))
        }
        _ => HashMap::default(),
    };
    let (before, after) = (wishes(old), wishes(new));
    let counts = || before.iter().map(|(wish, &was)| (was, after.get(wish).copied().unwrap_or(0)));
    let has_rival = counts().any(|(was, is)| is > was);
    (counts().any(|(was, is)| is < was), if has_rival { Answer::Maybe } else { Answer::No })
}

/// Equal for values that would like the same variant. Symbols, and what stands between digits, are part of a name.
fn variant_wish(value: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphabetic() || matches!(it, '-' | '_' | ' ' | '.');
    let has_only_words = value.chars().all(is_plain) && value.contains(char::is_alphabetic);
    if has_only_words { value.to_upper_camel_case() } else { value.to_owned() }
}

fn tally(names: impl Iterator<Item = String>) -> HashMap<String, usize> {
    let mut counts = HashMap::default();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}
