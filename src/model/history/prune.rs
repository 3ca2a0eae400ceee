//! Drops from a model what was deprecated long enough ago, for `--drop-deprecated-before`.

use std::collections::BTreeSet;

use super::members::{MemberKind, MemberName};
use crate::base::version::Version;
use crate::model::{Attribute, Deprecated, Record, Resource, Shape, Type};

/// What pruning took out of one resource type.
#[derive(Default)]
pub(crate) struct Pruned {
    /// The deprecated members, each with the version since which it was deprecated.
    pub members: Vec<(MemberName, Version)>,
    /// The key of each dropped field, including the fields of the types that only dropped members led to. The spec has
    /// the fields of a union's alternatives in one record, so it can find them only by key.
    pub keys: BTreeSet<String>,
}

impl Pruned {
    pub fn has_attribute(&self, name: &str) -> bool {
        self.members.iter().any(|(member, _)| member.kind == MemberKind::Attribute && member.name == name)
    }
}

impl Resource {
    /// Whether a member has been deprecated since before this version. Today's schema may have it again.
    pub(crate) fn has_deprecation_before(&self, version: Version) -> bool {
        let is_old = |deprecation: Deprecated| deprecation.since.is_some_and(|since| since < version);
        self.members().values().any(|state| state.deprecation.is_some_and(is_old))
    }

    /// Drops the members that were deprecated before a version, and the types that only they led to.
    pub(super) fn prune(&mut self, before: Version) -> Pruned {
        let stays = |deprecation: Option<Deprecated>| !deprecation.is_some_and(|known| known.expires_before(before));
        let earlier = self.clone();
        let prune_record = |record: &mut Record| record.fields.retain(|_, field| stays(field.deprecation()));
        prune_record(&mut self.properties);
        self.attributes.retain(|_, attribute| stays(attribute.deprecation()));
        self.tags.take_if(|tags| !stays(tags.deprecation()));
        for definition in self.types.values_mut() {
            match &mut definition.shape {
                Shape::Record(record) => prune_record(record),
                Shape::Enum(listed) => retain_some(&mut listed.values, |value| stays(value.deprecation())),
                Shape::Union(union) => retain_some(&mut union.alternatives, |form| stays(form.deprecation())),
                Shape::Alias(_) => {}
            }
        }
        let (was_used, is_used) = (earlier.used_types(), self.used_types());
        self.types.retain(|name, _| is_used.contains(name) || !was_used.contains(name));

        let (left, mut pruned) = (self.members(), Pruned::default());
        for (name, state) in earlier.members().into_iter().filter(|(name, _)| !left.contains_key(name)) {
            pruned.keys.extend(state.field.map(|_| name.name.clone()));
            let expired = state.deprecation.filter(|deprecation| deprecation.expires_before(before));
            pruned.members.extend(expired.and_then(|deprecation| Some((name, deprecation.since?))));
        }
        // A read-only field goes together with its attribute, and one entry is enough for both.
        if pruned.members.iter().any(|(member, _)| member.kind == MemberKind::Attribute) {
            pruned.members.retain(|(member, _)| member.kind != MemberKind::Output);
        }
        pruned
    }

    /// The named types that a property or an attribute leads to.
    fn used_types(&self) -> BTreeSet<String> {
        let of_attributes = self.attributes.values().flat_map(Attribute::types);
        let mut pending: Vec<&Type> = self.properties.parts().chain(of_attributes).collect();
        let mut used = BTreeSet::new();
        while let Some(ty) = pending.pop() {
            if let Some((name, definition)) = ty.leaf().name().and_then(|name| self.types.get_key_value(name))
                && used.insert(name.clone())
            {
                pending.extend(definition.parts());
            }
        }
        used
    }
}

/// Works like `retain`, but drops nothing if that would leave nothing, since no language has an empty enum or union.
fn retain_some<T>(members: &mut Vec<T>, stays: impl Fn(&T) -> bool) {
    if members.iter().any(&stays) {
        members.retain(stays);
    }
}
