//! Drops from a model what was deprecated long enough ago, for `--drop-deprecated-before`.

use std::collections::BTreeSet;

use super::members::MemberKind;
use crate::base::version::Version;
use crate::model::{Deprecated, Record, Resource, Shape};

/// What pruning took out of one resource type.
#[derive(Default)]
pub(crate) struct Pruned {
    /// The deprecated members that users' code could name.
    pub members: Vec<Dropped>,
    /// The key of each dropped field, including the fields of the types that only dropped members led to. The spec has
    /// the fields of a union's alternatives in one record, so it can find them only by key.
    pub keys: BTreeSet<String>,
    pub attributes: BTreeSet<String>,
}

#[derive(Clone)]
pub(crate) struct Dropped {
    pub kind: MemberKind,
    /// The member in a sentence, such as "the property `Lamp`".
    pub phrase: String,
    /// The version since which the member was deprecated.
    pub since: Version,
}

impl Dropped {
    pub fn resource(since: Version) -> Self {
        Self { kind: MemberKind::Resource, phrase: "the resource type".to_owned(), since }
    }
}

impl Resource {
    /// Whether a member has been deprecated since before this version. Today's schema may have it again.
    pub(crate) fn has_deprecation_before(&self, version: Version) -> bool {
        let is_old = |deprecation: Deprecated| deprecation.since.is_some_and(|since| since < version);
        self.members().values().any(|state| state.deprecation.is_some_and(is_old))
    }

    /// The model without the members that were deprecated before a version, and without the types that only they led
    /// to. Returns `None` if that takes out nothing that code can name.
    pub(super) fn pruned(&self, before: Version) -> Option<(Self, Pruned)> {
        let stays = |deprecation: Option<Deprecated>| !deprecation.is_some_and(|known| known.expires_before(before));
        let prune_record = |record: &mut Record| record.fields.retain(|_, field| stays(field.deprecation()));
        let mut left = self.clone();
        prune_record(&mut left.properties);
        left.attributes.retain(|_, attribute| stays(attribute.deprecation()));
        left.tags.take_if(|tags| !stays(tags.deprecation()));
        for definition in left.types.values_mut() {
            match &mut definition.shape {
                Shape::Record(record) => prune_record(record),
                Shape::Enum(listed) => retain_some(&mut listed.values, |value| stays(value.deprecation())),
                Shape::Union(union) => retain_some(&mut union.alternatives, |form| stays(form.deprecation())),
                Shape::Alias(_) => {}
            }
        }
        let (routes, routes_left) = (self.routes(), left.routes());
        let unused = Vec::from_iter(self.types.keys().filter(|name| routes.reach(name) && !routes_left.reach(name)));
        unused.into_iter().for_each(|name| _ = left.types.remove(name));

        let (members_left, mut pruned) = (left.members(), Pruned::default());
        for (member, state) in self.members().iter().filter(|(member, _)| !members_left.contains_key(member)) {
            pruned.keys.extend(state.field.map(|_| member.name.clone()));
            pruned.attributes.extend((member.kind == MemberKind::Attribute).then(|| member.name.clone()));
            let is_listed = member.kind != MemberKind::Output && !stays(state.deprecation);
            let since = state.deprecation.and_then(|deprecation| deprecation.since).filter(|_| is_listed);
            pruned.members.extend(since.map(|since| Dropped {
                kind: member.kind,
                phrase: routes.phrase(member),
                since,
            }));
        }
        (!pruned.members.is_empty()).then_some((left, pruned))
    }
}

/// Works like `retain`, but drops nothing if that would leave nothing, since no language has an empty enum or union.
fn retain_some<T>(members: &mut Vec<T>, stays: impl Fn(&T) -> bool) {
    if members.iter().any(&stays) {
        members.retain(stays);
    }
}
