//! Tables of what the schemas say about each resource type's tags, attributes and identifiers. They hold no code, so
//! they compile quickly.

use crate::identifier_kind::IdentifierKind;

/// The kinds of identifier that a value may be, such as the ARN of a role. The list is empty if they are unknown.
pub(crate) type Kinds = &'static [IdentifierKind<'static>];

pub(crate) struct Facts {
    /// The type's name, and the prefixes of other names that its struct stands for, such as `Custom::`.
    pub names: &'static [&'static str],
    pub tags: Option<TagPlace>,
    /// The kinds of identifier that `Ref` gives.
    pub reference: Kinds,
    /// Each attribute's name, and the kinds of identifier that it gives. A name that ends in `*` is a prefix.
    pub attributes: &'static [(&'static str, Kinds)],
    /// For each record, the keys that take an identifier or lead to one. The first record is `Properties`.
    pub inputs: &'static [&'static [(&'static str, Input)]],
}

/// Where a type has its tags: the keys from `Properties` down, with `*` for each item of a list, and the tags' shape.
pub(crate) struct TagPlace(pub &'static [&'static str], pub TagShape);

#[derive(Clone, Copy)]
pub(crate) enum TagShape {
    Map,
    /// A list of objects. The parts are the field for the key, the field for the value, the boolean fields that are set
    /// to true, and the fields with fixed texts.
    List(&'static str, &'static str, &'static [&'static str], &'static [(&'static str, &'static str)]),
    /// A list of strings, each with this separator between its key and its value.
    Text(&'static str),
}

/// What a key holds, either directly or as the items of a list.
#[derive(Clone, Copy)]
pub(crate) enum Input {
    Identifier(Kinds),
    /// A nested record, by its index in [`Facts::inputs`].
    Record(usize),
}

/// Whether `known` is this type name, or is a prefix of it that ends in `::`.
#[inline]
pub(super) fn serves(known: &str, type_name: &str) -> bool {
    known == type_name || (known.ends_with("::") && type_name.starts_with(known))
}

impl Facts {
    /// The facts about a type. None if the type is unknown or its feature is off.
    #[inline]
    pub(super) fn of(type_name: &str) -> Option<&'static Self> {
        let mut found = None;
        for service in crate::FACTS {
            for facts in *service {
                for &name in facts.names {
                    if name == type_name || (found.is_none() && serves(name, type_name)) {
                        found = Some(facts);
                    }
                }
            }
        }
        found
    }

    /// The kinds of identifier that an attribute gives. None if the type has no such attribute.
    #[inline]
    pub(super) fn attribute(&self, name: &str) -> Option<Kinds> {
        let mut found: Option<Kinds> = None;
        for &(known, kinds) in self.attributes {
            match name.strip_prefix(known.strip_suffix('*').unwrap_or(known)) {
                Some("") => return Some(kinds),
                // A name may continue below an attribute, as in `Endpoint.Port`.
                Some(rest) if known.ends_with('*') || rest.starts_with('.') => found = Some(&[]),
                _ => {}
            }
        }
        found
    }
}
