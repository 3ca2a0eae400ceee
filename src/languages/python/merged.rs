//! The class that stands for all the records of a union.
//!
//! The CDK merges the records of a union into one struct, and code that was written for it builds that struct. So the
//! union's name goes to such a class here too, and the alias for all the union's values gets a longer name.

use std::collections::BTreeMap;

use super::plan::ClassPlan;
use crate::languages::cdk::plan::{Interface, NamespaceItem, Prop};
use crate::model::{Kind, Shape, Type};

pub(super) struct Merged<'p> {
    /// The props of all records, by name.
    pub props: BTreeMap<&'p str, Vec<&'p Prop<'p>>>,
    records: Vec<&'p Interface<'p>>,
    /// Whether the union also takes any object, so that it demands no prop.
    takes_any_object: bool,
}

impl<'p> Merged<'p> {
    /// None if the type is no union, or had no record when it was first published and so is known as an alias.
    pub fn of(plan: &'p ClassPlan<'p>, item: &NamespaceItem<'_>) -> Option<Self> {
        let Shape::Union(union) = &item.definition.shape else { return None };
        if !has_class(plan, item) {
            return None;
        }
        let types = || union.alternatives.iter().map(|alternative| plan.resource.unaliased(&alternative.ty));
        let records = Vec::from_iter(types().filter_map(|ty| plan.interface(ty.name()?)));
        let mut props = BTreeMap::<_, Vec<_>>::new();
        for prop in records.iter().flat_map(|record| &record.props) {
            props.entry(&*prop.name).or_default().push(prop);
        }
        let takes_any_object = types().any(|ty| matches!(&ty.kind, Kind::Map { values } if values.kind == Kind::Any));
        Some(Self { props, records, takes_any_object })
    }

    /// Whether every value of the union that is an object has the prop. `versions` is one entry of `props`.
    pub fn demands(&self, versions: &[&Prop<'_>]) -> bool {
        !self.takes_any_object && versions.iter().filter(|prop| prop.field.required).count() == self.records.len()
    }

    /// The types of the other keys of those records that take any.
    pub fn other_keys(&self) -> Vec<&'p Type> {
        self.records.iter().filter_map(|interface| interface.record.other_keys.as_ref()).collect()
    }
}

fn has_class(plan: &ClassPlan<'_>, item: &NamespaceItem<'_>) -> bool {
    let Shape::Union(union) = &item.definition.shape else { return false };
    let first = union.alternatives.iter().map(|alternative| alternative.since).min();
    let mut oldest = union.alternatives.iter().filter(|alternative| Some(alternative.since) == first);
    oldest.any(|alternative| alternative.ty.name().and_then(|name| plan.interface(name)).is_some())
}

/// The name by which an annotation refers to all the values of a named type.
pub(super) fn type_name(plan: &ClassPlan<'_>, item: &NamespaceItem<'_>) -> String {
    [&*item.name, if has_class(plan, item) { "Union" } else { "" }].concat()
}
