//! Looks up the property types that one resource of a spec can name.

use std::collections::BTreeMap;

use super::global_tag;
use super::grammar::{PropertyType, Spec};
use crate::model::names::GLOBAL_TAG;

impl Spec {
    /// The property types of one resource, by their short names.
    pub(super) fn types_of<'a>(&'a self, resource: &str) -> TypeTable<'a> {
        let prefix = format!("{resource}.");
        let own = self.property_types.range(prefix.clone()..);
        let local = own.map_while(|(key, entry)| Some((key.strip_prefix(&prefix)?, entry))).collect();
        TypeTable { local, global: &self.property_types }
    }
}

/// The property types that one resource can name.
pub(super) struct TypeTable<'a> {
    pub local: BTreeMap<&'a str, &'a PropertyType>,
    pub global: &'a BTreeMap<String, PropertyType>,
}

impl<'a> TypeTable<'a> {
    /// Looks a name up locally and then globally. Consumers know the global `Tag` even if a spec does not define it.
    pub fn get(&self, name: &str) -> Option<&'a PropertyType> {
        let defined = self.local.get(name).copied().or_else(|| self.global.get(name));
        defined.or_else(|| (name == GLOBAL_TAG).then(global_tag::entry))
    }
}
