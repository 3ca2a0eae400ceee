//! What a consumer of the spec can depend on in one resource's entries.

use super::grammar::SpecType;
use super::published::Entries;
use super::translate;
use crate::base::text;
use crate::emit::surface::{Item, Layer, Leaf, Member, ROOT, Source, Surface};
use crate::model::names::Naming;

impl Entries {
    /// The entries that a build without `--compatible-with` writes.
    pub(crate) fn of_schema(naming: &Naming<'_>) -> Self {
        Self::of(&translate::resource(naming), None)
    }

    pub(crate) fn surface(&self) -> Surface<'_> {
        let records = self.records.iter().map(|(name, properties)| {
            let mut item = Item::new("property type", name.clone());
            item.members.extend(properties.iter().map(|(key, word)| {
                (Source::Property(key, 0), Member { is_required: word.required, ..self.member(key, &word.ty) })
            }));
            if name == ROOT {
                item.members
                    .extend(self.attributes.iter().map(|(key, ty)| (Source::Attribute(key, 0), self.member(key, ty))));
            }
            (&**name, item)
        });
        let aliases = self.aliases.iter().map(|(name, word)| {
            let mut item = Item::new("alias", name.clone());
            item.members.insert(Source::Contents, self.member(name, &word.ty));
            (&**name, item)
        });
        records.chain(aliases).collect()
    }

    fn member<'s>(&'s self, key: &str, mut ty: &'s SpecType) -> Member<'s> {
        let mut layers = Vec::new();
        while let SpecType::List(item) | SpecType::Map(item) = ty {
            let form = if matches!(ty, SpecType::List(_)) { "List of _" } else { "Map of _" };
            layers.push(Layer { form, alias: None });
            ty = item;
        }
        let is_local = |name| self.records.contains_key(name) || self.aliases.contains_key(name);
        let leaf = match ty {
            SpecType::Named(name) if is_local(name) => Leaf::Item(name),
            SpecType::Union(all) => {
                Leaf::Plain(text::series(&Vec::from_iter(all.iter().map(ToString::to_string)), "or"))
            }
            SpecType::Unstated => Leaf::Plain(SpecType::JSON.to_string()),
            // A type that all resources share is compared by its name alone.
            other => Leaf::Plain(other.to_string()),
        };
        Member { layers, ..Member::new(key, leaf) }
    }
}
