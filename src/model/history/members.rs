//! Lists all that a model publishes, so that two releases of one history can be compared by name.

use std::collections::BTreeMap;

use super::subject;
use crate::base::text;
use crate::model::pairing::ROOT;
use crate::model::{Deprecated, Field, Resource, Shape};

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
    /// A read-only field, which code reads only as a part of an attribute.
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

impl MemberName {
    pub fn of_resource() -> Self {
        Self { owner: ROOT.to_owned(), kind: MemberKind::Resource, name: String::new() }
    }

    /// The member in a sentence, such as "the property `Room.Lamp`".
    pub fn phrase(&self) -> String {
        let (owner, name) = (text::quoted(&self.owner), text::quoted(&self.name));
        match self.kind {
            MemberKind::Resource => "the resource type".to_owned(),
            MemberKind::Property => format!("the property {}", text::quoted(&subject(&self.owner, &self.name))),
            MemberKind::Output => format!("the field {}", text::quoted(&subject(&self.owner, &self.name))),
            MemberKind::Attribute => format!("the attribute {name}"),
            MemberKind::Value => format!("the value {name} of {owner}"),
            MemberKind::Alternative => format!("the alternative {name} of {owner}"),
            MemberKind::OtherKeys => "the other keys of an object".to_owned(),
            MemberKind::Tags => "the place for tags".to_owned(),
        }
    }
}

impl Resource {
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
        self.members().iter().any(|(name, state)| earlier.get(name).map(outline) != Some(outline(state)))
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
