//! Lists all that a model publishes, so that two releases of one history can be compared by name.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use crate::base::text;
use crate::model::pairing::ROOT;
use crate::model::{Definition, Deprecated, Field, Resource, Shape};

/// A resource type, or one thing in it that users' code can name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MemberName {
    /// The named type that has the member, or [`ROOT`].
    pub owner: String,
    pub kind: MemberKind,
    /// The key, value or label. It is empty for a member of which there is only one.
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MemberKind {
    Resource,
    Property,
    /// A read-only field. Code cannot name it, and reads its attribute instead.
    Output,
    Attribute,
    Value,
    Alternative,
    OtherKeys,
    Tags,
}

/// What a release says of one member.
#[derive(Clone, Copy)]
pub(crate) struct MemberState<'a> {
    pub deprecation: Option<Deprecated>,
    /// How many types the member has had after its first.
    pub later_types: usize,
    pub field: Option<&'a Field>,
}

/// For each named type, the type that leads to it on a shortest path, and the key of the field if that is a record.
pub(crate) struct Routes<'a>(BTreeMap<&'a str, (&'a str, Option<&'a str>)>);

impl<'a> Routes<'a> {
    /// The keys of a shortest property path to a member. The path to an enum value or an alternative ends at the property
    /// that takes it. A path that is too long for a message loses its start.
    pub fn keys_to(&self, member: &'a MemberName) -> Vec<&'a str> {
        const MOST_STEPS: usize = 64;
        let steps = std::iter::successors(self.0.get(&*member.owner), |(holder, _)| self.0.get(holder));
        let has_key = matches!(member.kind, MemberKind::Property | MemberKind::Output | MemberKind::Attribute);
        let own = has_key.then_some(&*member.name);
        let mut keys = Vec::from_iter(own.into_iter().chain(steps.take(MOST_STEPS).filter_map(|(_, key)| *key)));
        keys.reverse();
        keys
    }

    /// A member in a sentence, such as "the property `Rooms.Lamp`".
    pub fn phrase(&self, member: &'a MemberName) -> String {
        let (path, name) = (text::quoted(&self.keys_to(member).join(".")), text::quoted(&member.name));
        match member.kind {
            MemberKind::Resource => "the resource type".to_owned(),
            MemberKind::Property | MemberKind::Output => format!("the property {path}"),
            MemberKind::Attribute => format!("the attribute {path}"),
            MemberKind::Value => format!("the value {name} of {path}"),
            MemberKind::Alternative => format!("the alternative {name} of {path}"),
            MemberKind::OtherKeys => format!("the other keys of {path}"),
            MemberKind::Tags => "the place for tags".to_owned(),
        }
    }

    /// Whether a property or an attribute leads to a named type.
    pub(super) fn reach(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

impl Resource {
    pub(crate) fn routes(&self) -> Routes<'_> {
        let (mut routes, mut pending) = (BTreeMap::new(), VecDeque::from([ROOT]));
        while let Some(holder) = pending.pop_front() {
            let fields = self.record(holder).into_iter().flat_map(|record| &record.fields);
            let of_fields = fields.flat_map(|(key, field)| field.types().map(move |ty| (Some(key.as_str()), ty)));
            let attributes = self.attributes.iter().filter(|_| holder == ROOT);
            let of_attributes = attributes.flat_map(|(name, own)| own.types().map(move |ty| (Some(name.as_str()), ty)));
            let parts = self.types.get(holder).map_or_else(|| self.properties.parts().collect(), Definition::parts);
            for (key, ty) in of_fields.chain(of_attributes).chain(parts.into_iter().map(|ty| (None, ty))) {
                if let Some(Entry::Vacant(route)) = ty.leaf().name().map(|name| routes.entry(name)) {
                    pending.push_back(route.key());
                    route.insert((holder, key));
                }
            }
        }
        Routes(routes)
    }

    pub(crate) fn members(&self) -> BTreeMap<MemberName, MemberState<'_>> {
        let mut members = BTreeMap::new();
        let mut add = |owner: &str, kind, name: &str, state| {
            members.insert(MemberName { owner: owner.to_owned(), kind, name: name.to_owned() }, state);
        };
        let state = |deprecation| MemberState { deprecation, later_types: 0, field: None };
        add(ROOT, MemberKind::Resource, "", state(self.deprecation()));
        self.tags.iter().for_each(|tags| add(ROOT, MemberKind::Tags, "", state(tags.deprecation())));
        for (name, attribute) in &self.attributes {
            let later_types = attribute.later_types.len();
            add(ROOT, MemberKind::Attribute, name, MemberState { later_types, ..state(attribute.deprecation()) });
        }
        for owner in [ROOT].into_iter().chain(self.types.keys().map(String::as_str)) {
            if let Some(record) = self.record(owner) {
                record.other_keys.iter().for_each(|_| add(owner, MemberKind::OtherKeys, "", state(None)));
                for (key, field) in &record.fields {
                    let kind = if field.read_only { MemberKind::Output } else { MemberKind::Property };
                    let (deprecation, later_types) = (field.deprecation(), field.later_types.len());
                    add(owner, kind, key, MemberState { deprecation, later_types, field: Some(field) });
                }
            }
            match self.types.get(owner).map(|definition| &definition.shape) {
                Some(Shape::Enum(listed)) => (listed.values.iter())
                    .for_each(|value| add(owner, MemberKind::Value, &value.value, state(value.deprecation()))),
                Some(Shape::Union(union)) => (union.alternatives.iter())
                    .for_each(|form| add(owner, MemberKind::Alternative, &form.label, state(form.deprecation()))),
                Some(Shape::Record(_) | Shape::Alias(_)) | None => {}
            }
        }
        members
    }

    /// Whether this model adds a member to an earlier release's model, or changes which members are deprecated.
    pub(crate) fn adds_to_or_deprecates(&self, earlier: &Self) -> bool {
        let outline =
            |state: &MemberState<'_>| (state.deprecation.map(|deprecation| deprecation.why), state.later_types);
        let earlier = earlier.members();
        self.members()
            .iter()
            .filter(|(name, _)| name.kind != MemberKind::Output)
            .any(|(name, state)| earlier.get(name).map(outline) != Some(outline(state)))
    }

    /// Every description in the model, in an order that depends only on the names of the members.
    pub(crate) fn descriptions(&self) -> Vec<Option<&str>> {
        let records = [ROOT].into_iter().chain(self.types.keys().map(String::as_str));
        let fields = records.filter_map(|name| self.record(name)).flat_map(|record| record.fields.values());
        let of_members = (fields.map(|field| &field.description))
            .chain(self.attributes.values().map(|attribute| &attribute.description))
            .chain(self.types.values().map(|definition| &definition.description));
        of_members.chain([&self.description]).map(Option::as_deref).collect()
    }
}
