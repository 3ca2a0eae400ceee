//! The values that a slot admits: their kind and, if the schema lists them, the list. Both pairing and judging use
//! this.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashMap;
use serde_json::Value;

use super::fingerprint::text_of;
use super::side::Slot;
use crate::ir::value_rules::Literal;
use crate::ir::view::{Scalar, Shape};
use crate::ir::{Constraint, Node};

type Texts<'a> = BTreeSet<Cow<'a, str>>;

/// The values that `enum`, `const` or `enumCaseInsensitive` lists.
pub(super) struct Allowed<'a> {
    /// The values as text, in lower case if case is ignored.
    pub texts: Texts<'a>,
    pub ignores_case: bool,
    /// The values as listed, by [`group_of`], so that two long lists need no comparison of each value with each.
    groups: HashMap<String, Vec<&'a Value>>,
}

/// A key that is the same for all texts that may be equal as literals. [`Literal::equals`] decides whether they are.
fn group_of(text: &str) -> String {
    Literal::new(text, false).number().map_or_else(|| text.to_lowercase(), |number| number.to_string())
}

impl<'a> Allowed<'a> {
    fn new(values: impl IntoIterator<Item = &'a Value>, ignores_case: bool) -> Self {
        let mut allowed = Self { texts: Texts::new(), ignores_case, groups: HashMap::default() };
        for (value, text) in values.into_iter().filter(|value| !value.is_null()).map(|value| (value, text_of(value))) {
            allowed.groups.entry(group_of(&text)).or_default().push(value);
            allowed.texts.insert(if ignores_case { text.to_lowercase().into() } else { text });
        }
        allowed
    }

    /// The values that all of a slot's lists have in common. Returns `None` if the slot has no list.
    pub fn of(slot: &Slot<'a>) -> Option<Self> {
        let of_node = |node: &'a Node| Some(Self::new(node.allowed_values()?, false));
        let mut exact = match slot.shape() {
            Shape::Enum(listed) => vec![Self::new(listed.values.iter().copied(), false)],
            _ => slot.nodes().filter_map(of_node).collect(),
        };
        exact.extend(slot.extra.iter().copied().filter_map(of_node));
        let in_any_case = slot.constraints().filter_map(|constraint| match constraint {
            Constraint::EnumCaseInsensitive(values) => Some(Self::new(values, true)),
            _ => None,
        });
        let mut lists = exact.into_iter().filter(|list| !list.texts.is_empty()).chain(in_any_case);
        let mut common = lists.next()?;
        lists.for_each(|other| common.texts.retain(|text| other.takes(text, other.ignores_case)));
        slot.side.budget.spend(common.texts.len());
        Some(common)
    }

    /// The two values of a boolean, which its schema need not list.
    pub fn implied_by(slot: &Slot<'a>) -> Option<Self> {
        static BOOLEANS: [Value; 2] = [Value::Bool(false), Value::Bool(true)];
        (slot.scalar() == Some(Scalar::Boolean)).then(|| Self::new(&BOOLEANS, false))
    }

    fn takes(&self, text: &str, ignores_case: bool) -> bool {
        // `groups` still has the values that another list of the slot has ruled out of `texts`.
        let is_left = |value: &&&Value| self.ignores_case || self.texts.contains(&text_of(value));
        let mut candidates = self.groups.get(&group_of(text)).into_iter().flatten().filter(is_left);
        self.texts.contains(text) || candidates.any(|value| Literal::new(text, false).equals(value, ignores_case))
    }

    /// The values that `other` refuses. Case is ignored if either list ignores it.
    pub fn missing_from(&self, other: &Self) -> Vec<&str> {
        let texts = self.texts.iter().map(|text| &**text);
        texts.filter(|text| !other.takes(text, self.ignores_case || other.ignores_case)).collect()
    }
}

/// Every value that a slot takes, as text. Returns `None` unless the schema lists the exact values.
pub(super) fn allowed_values<'a>(slot: &Slot<'a>) -> Option<Texts<'a>> {
    let allowed = Allowed::of(slot).or_else(|| Allowed::implied_by(slot))?;
    (!allowed.ignores_case).then_some(allowed.texts)
}

/// Whether CloudFormation accepts every value of the scalar `from` where `to` is expected.
pub(super) fn coerces(from: Scalar, to: Scalar) -> bool {
    to == Scalar::String || from.widen(to).map(Scalar::json_type) == Some(to.json_type())
}

/// Whether all values of `old` are of a kind that `new` takes. The constraints of `new` are ignored.
pub(super) fn admits_kind(old: &Slot<'_>, new: &Slot<'_>) -> bool {
    let (Some(before), Some(after)) = (old.scalar(), new.scalar()) else {
        return describe_kind(old) == describe_kind(new);
    };
    let passes = |literal: Literal<'_>| match after {
        Scalar::String => true,
        Scalar::Boolean => literal.boolean().is_some(),
        Scalar::Integer | Scalar::Long => literal.integer().is_some_and(|whole| i64::try_from(whole).is_ok()),
        Scalar::Number => literal.number().is_some(),
    };
    coerces(before, after)
        || allowed_values(old).is_some_and(|values| values.iter().all(|text| passes(Literal::new(text, false))))
}

/// The kind of value in one word. An enum has the same word as its scalar.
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
    let is_bare = |form: &Slot<'_>| {
        let holds_anything = form.item().or_else(|| form.rest()).is_none_or(|inner| inner.is_untyped());
        holds_anything && !matches!(form.shape(), Shape::Record(_) | Shape::Enum(_))
    };
    matches!(slot.shape(), Shape::Union(union) if union.alternatives.len() == 5)
        && BTreeSet::from_iter(slot.alternatives().iter().filter(|form| is_bare(form)).map(describe_kind))
            == ["boolean", "list", "number", "object", "string"].into()
}
