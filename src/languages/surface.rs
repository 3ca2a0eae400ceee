//! Describes the type of a field or variant for `diff`, in the same way for every language.

use crate::emit::surface::{Layer, Leaf, Member};
use crate::model::{Kind, Resource, Shape, Type};

/// Aliases are not followed past this many collections, since a model that was edited by hand could have a cycle.
const MOST_LAYERS: usize = 64;

/// Splits a type into its collections and what they hold, looking through aliases. The two forms are how the language
/// writes a list and a map, with `_` for the items. `spell` writes a scalar or the name of an alias.
pub(super) fn member<'m>(
    resource: &'m Resource,
    identifier: &str,
    mut ty: &'m Type,
    [list, map]: [&'static str; 2],
    spell: impl Fn(&Type) -> String,
) -> Member<'m> {
    let (mut layers, mut alias) = (Vec::new(), None);
    let leaf = loop {
        let (form, inner) = match (&ty.kind, resource.definition(ty).map(|definition| &definition.shape)) {
            (Kind::List { items }, _) => (list, items),
            (Kind::Map { values }, _) => (map, values),
            (_, Some(Shape::Alias(named))) if !named.is_recursive && alias.is_none() && layers.len() < MOST_LAYERS => {
                (alias, ty) = (Some(spell(ty)), &named.ty);
                continue;
            }
            (Kind::Named { name }, _) => break Leaf::Item(name),
            (scalar, _) => break Leaf::Plain(spell(&scalar.clone().into())),
        };
        layers.push(Layer { form, alias: alias.take() });
        ty = inner;
    };
    Member { layers, literals_of: Some(ty), ..Member::new(identifier, leaf) }
}
