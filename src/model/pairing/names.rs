//! The names under which today's types are published, when an earlier release has types of its own.

use std::collections::BTreeMap;

use crate::model::spelling::Taken;

#[derive(Default)]
pub(crate) struct PublishedNames {
    /// The published name of each of today's types, by the type's own name.
    pub published: BTreeMap<String, String>,
    taken: Taken,
}

impl PublishedNames {
    /// `earlier` are the names that the earlier release uses.
    pub fn new(earlier: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { published: BTreeMap::new(), taken: Taken::new(earlier) }
    }

    pub fn get(&self, own: &str) -> Option<&str> {
        self.published.get(own).map(String::as_str)
    }

    /// Notes that a property path pairs today's type `own` with the published type `name`. If a type is paired with
    /// several published types, the type of the same name wins, or else the first that was paired.
    pub fn pair(&mut self, own: &str, name: &str) {
        if own == name || self.get(own).is_none() {
            self.published.insert(own.to_owned(), name.to_owned());
        }
    }

    /// Names a type that a new member of `owner` uses, and returns whether the caller has to publish it as a new type.
    ///
    /// A type that no old path leads to may still be the published type `wish`, for example if its property was renamed.
    /// `has_moved` decides that. Any other type gets `wish` if that name is free, and otherwise a name derived from it.
    pub fn adopt(&mut self, own: &str, wish: &str, owner: &str, has_moved: impl FnOnce() -> bool) -> (String, bool) {
        let is_new = self.get(own).is_none() && !has_moved();
        let name = if is_new { self.taken.grant(wish, owner, "") } else { wish.to_owned() };
        (self.published.entry(own.to_owned()).or_insert(name).clone(), is_new)
    }
}
