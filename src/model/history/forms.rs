//! The forms that today's schema gives a value, and the published alternative that each one continues.

use std::cmp::Reverse;

use crate::base::budget::Budget;
use crate::model::pairing::{Evidence, Likeness, Matching, Ties, fits, members};
use crate::model::{Alternative, Kind, Resource, Shape, Type};

/// One alternative of a union in today's schema, or today's whole type where that is no longer a union.
#[derive(Clone, Copy)]
pub(super) struct Form<'t> {
    pub label: &'t str,
    pub ty: &'t Type,
    /// `None` if today's type is no longer a union.
    pub alternative: Option<&'t Alternative>,
}

pub(super) fn forms<'t>(today: &'t Resource, ty: &'t Type) -> Vec<Form<'t>> {
    if let Some(Shape::Union(union)) = today.shape(ty) {
        let form = |each: &'t Alternative| Form { label: &each.label, ty: &each.ty, alternative: Some(each) };
        return union.alternatives.iter().map(form).collect();
    }
    let label = match &ty.kind {
        Kind::Named { name } => name,
        Kind::Any => "Other",
        Kind::String => "String",
        Kind::Boolean => "Boolean",
        Kind::Integer | Kind::Long => "Integer",
        Kind::Number => "Number",
        Kind::List { .. } => "List",
        Kind::Map { .. } => "Map",
    };
    vec![Form { label, ty, alternative: None }]
}

/// Pairs the `earlier` alternatives with today's `forms`. A pair is made only if the earlier type can hold the form.
pub(super) fn pair(
    (published, earlier): (&Resource, &[Alternative]),
    (today, forms): (&Resource, &[Form<'_>]),
    budget: &Budget,
) -> Matching {
    let was: Vec<_> = earlier.iter().map(|alternative| members(published, &alternative.ty, false)).collect();
    let is: Vec<_> = forms.iter().map(|form| members(today, form.ty, false)).collect();
    budget.spend(was.iter().chain(&is).map(|members| 1 + members.len()).sum::<usize>());
    let can_hold = |old: usize, new: usize| fits(published, &earlier[old].ty, today, forms[new].ty);

    let mut matching = Matching::new(earlier.len(), forms.len());
    let (old_key, new_key) =
        (|old: usize| [(&*earlier[old].label, &was[old])], |new: usize| [(forms[new].label, &is[new])]);
    matching.by_key(Ties::Unpaired, old_key, new_key, can_hold);
    if budget.affords(matching.unpaired_new().map(|new| earlier.len() * (1 + is[new].len())).sum()) {
        matching.by_rank(|old, new| {
            let likeness = Likeness::of_sets(&was[old], &is[new]);
            let has_same_name = earlier[old].ty.leaf().name() == forms[new].ty.leaf().name();
            let has_same_label = earlier[old].label == forms[new].label;
            let is_related = has_same_name || has_same_label || likeness.shows(Evidence::HalfOfSmaller);
            (is_related && can_hold(old, new)).then_some(Reverse((likeness.per_mille(), has_same_name, has_same_label)))
        });
    }
    matching
}
