//! The values that a slot admits: their kind, and their list if they are few. Pairing and judging both ask.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::fingerprint::text_of;
use super::side::Slot;
use crate::ir::Constraint;
use crate::ir::view::{Scalar, Shape};

type Texts<'a> = BTreeSet<Cow<'a, str>>;

/// A finite set of values, as text.
pub(super) struct Allowed<'a> {
    /// In lower case if case is ignored.
    pub texts: Texts<'a>,
    pub ignores_case: bool,
}

impl<'a> Allowed<'a> {
    pub fn of(slot: &Slot<'a>) -> Option<Self> {
        let texts = |values: &'a [_]| values.iter().filter(|&it| *it != serde_json::Value::Null).map(text_of);
        let mut exact: Vec<Texts> = Vec::new();
        match slot.shape() {
            Shape::Enum(values) => exact.push(values.values.iter().copied().map(text_of).collect()),
            _ => exact.extend(slot.nodes().filter_map(|node| node.allowed_values()).map(|it| texts(it).collect())),
        }
        exact.extend(slot.extra.iter().filter_map(|node| node.allowed_values()).map(|it| texts(it).collect()));
        exact.retain(|texts| !texts.is_empty());
        let folded = slot.constraints().filter_map(|constraint| match constraint {
            Constraint::EnumCaseInsensitive(values) => Some(texts(values).map(|it| it.to_lowercase().into()).collect()),
            _ => None,
        });
        let exact = exact.into_iter().map(|texts| Self { texts, ignores_case: false });
        let mut sets = exact.chain(folded.map(|texts| Self { texts, ignores_case: true }));
        let mut common = sets.next()?;
        sets.for_each(|other| common.texts.retain(|text| other.contains(text)));
        slot.side.budget.spend(common.texts.len());
        Some(common)
    }

    /// A boolean has two values without saying so.
    pub fn implied_by(slot: &Slot<'a>) -> Option<Self> {
        let texts = || ["false".into(), "true".into()].into();
        (slot.scalar() == Some(Scalar::Boolean)).then(|| Self { texts: texts(), ignores_case: false })
    }

    pub fn contains(&self, text: &str) -> bool {
        if self.ignores_case { self.texts.contains(&*text.to_lowercase()) } else { self.texts.contains(text) }
    }

    /// The values that `other` lacks. Spelling is left aside if either ignores it.
    pub fn missing_from(&self, other: &Self) -> Vec<&str> {
        let lowered = || other.texts.iter().map(|text| text.to_lowercase().into()).collect::<Texts>();
        let lowered = self.ignores_case.then(lowered);
        let is_kept = |text: &str| lowered.as_ref().map_or_else(|| other.contains(text), |it| it.contains(text));
        self.texts.iter().map(|text| &**text).filter(|text| !is_kept(text)).collect()
    }
}

/// Every value that a slot takes, as text, if it takes only a few.
pub(super) fn allowed_values<'a>(slot: &Slot<'a>) -> Option<Texts<'a>> {
    let allowed = Allowed::of(slot).or_else(|| Allowed::implied_by(slot))?;
    (!allowed.ignores_case).then_some(allowed.texts)
}

/// Whether every value of one scalar passes for the other.
pub(super) fn coerces(from: Scalar, to: Scalar) -> bool {
    to == Scalar::String || from.widen(to).map(Scalar::json_type) == Some(to.json_type())
}

/// Whether the values of `old` are all of a kind that `new` takes, whatever its constraints say.
pub(super) fn admits_kind(old: &Slot<'_>, new: &Slot<'_>) -> bool {
    let (Some(before), Some(after)) = (old.scalar(), new.scalar()) else {
        return describe_kind(old) == describe_kind(new);
    };
    let passes = |text: &str| match after {
        Scalar::String => true,
        Scalar::Boolean => matches!(text, "true" | "True" | "TRUE" | "false" | "False" | "FALSE"),
        Scalar::Integer | Scalar::Long => text.parse::<i64>().is_ok(),
        Scalar::Number => text.parse().is_ok_and(f64::is_finite),
    };
    coerces(before, after) || allowed_values(old).is_some_and(|values| values.iter().all(|text| passes(text)))
}

/// The kind of value in one word, which an enum shares with its scalar.
pub(super) fn describe_kind(slot: &Slot<'_>) -> &'static str {
    match slot.shape() {
        Shape::Scalar(scalar) => scalar.json_type().name(),
        Shape::Enum(values) => values.scalar.json_type().name(),
        Shape::List(_) => "list",
        Shape::Map(_) | Shape::Record(_) => "object",
        Shape::Union(_) => "union",
        Shape::Any(_) | Shape::Named(_) => "any value",
    }
}

/// Whether a slot is a union of every kind of value, which is what a legacy spec's `Json` lifts to.
pub(super) fn is_json(slot: &Slot<'_>) -> bool {
    let is_bare = |it: &Slot<'_>| {
        let holds_anything = it.item().or_else(|| it.rest()).is_none_or(|inner| inner.is_untyped());
        holds_anything && !matches!(it.shape(), Shape::Record(_) | Shape::Enum(_))
    };
    matches!(slot.shape(), Shape::Union(union) if union.alternatives.len() == 5)
        && BTreeSet::from_iter(slot.alternatives().iter().filter(|it| is_bare(it)).map(describe_kind))
            == ["boolean", "list", "number", "object", "string"].into()
}
