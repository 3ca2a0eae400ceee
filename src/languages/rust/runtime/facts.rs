//! What the schemas say about a resource type beside its struct. The tables hold no code, so they compile quickly.

use crate::identifier_kind::IdentifierKind;

/// The kinds of identifier of which a value is one. Empty if that is unknown.
pub(crate) type Kinds = &'static [IdentifierKind<'static>];

pub(crate) struct Facts {
    /// The type's name, and the beginnings of other names that it serves, which end in `::`.
    pub names: &'static [&'static str],
    pub tags: Option<TagPlace>,
    /// What `Ref` gives.
    pub reference: Kinds,
    /// What `Fn::GetAtt` reads and gives. A name that ends in `*` stands for all that start like it.
    pub attributes: &'static [(&'static str, Kinds)],
    /// The keys that take an identifier or lead to one, by record. The first record is `Properties`.
    pub inputs: &'static [&'static [(&'static str, Input)]],
}

/// The keys from `Properties` down to the tags, with `*` for each item of a list, and the shape that they have there.
pub(crate) struct TagPlace(pub &'static [&'static str], pub TagShape);

#[derive(Clone, Copy)]
pub(crate) enum TagShape {
    Map,
    /// The fields for the key and the value, then the booleans and the texts that each tag needs too.
    List(&'static str, &'static str, &'static [&'static str], &'static [(&'static str, &'static str)]),
    /// A list of strings, each with this between its key and its value.
    Text(&'static str),
}

/// What stands under a key, alone or as the items of a list.
#[derive(Clone, Copy)]
pub(crate) enum Input {
    Identifier(Kinds),
    /// An index of [`Facts::inputs`].
    Record(usize),
}

/// Whether a type's name is `known`, or starts with it where that ends in `::`.
#[inline]
pub(super) fn serves(known: &str, type_name: &str) -> bool {
    known == type_name || (known.ends_with("::") && type_name.starts_with(known))
}

impl Facts {
    /// None unless the type's feature is on.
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

    /// None if there is no such attribute.
    #[inline]
    pub(super) fn attribute(&self, name: &str) -> Option<Kinds> {
        let mut found: Option<Kinds> = None;
        for &(known, kinds) in self.attributes {
            match name.strip_prefix(known.strip_suffix('*').unwrap_or(known)) {
                Some("") => return Some(kinds),
                // A name may lead on into an attribute.
                Some(rest) if known.ends_with('*') || rest.starts_with('.') => found = Some(&[]),
                _ => {}
            }
        }
        found
    }
}
