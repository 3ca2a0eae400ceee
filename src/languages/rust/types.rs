//! Which Rust type a type of the model is.

use crate::model::{Kind, Resource, Type};

/// A leaf inside any number of collections, outermost first.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct RustType<'m> {
    pub layers: Vec<Layer>,
    pub leaf: Leaf<'m>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Layer {
    List,
    Map,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Leaf<'m> {
    String,
    Boolean,
    /// All integers have 64 bits.
    Integer,
    Number,
    Json,
    /// By its name in the model.
    Item(&'m str),
}

impl<'m> RustType<'m> {
    pub fn of(mut ty: &'m Type) -> Self {
        let mut layers = Vec::new();
        loop {
            let leaf = match &ty.kind {
                Kind::List { items: inner } | Kind::Map { values: inner } => {
                    layers.push(if matches!(ty.kind, Kind::List { .. }) { Layer::List } else { Layer::Map });
                    ty = inner;
                    continue;
                }
                Kind::Any => Leaf::Json,
                Kind::String => Leaf::String,
                Kind::Boolean => Leaf::Boolean,
                Kind::Integer | Kind::Long => Leaf::Integer,
                Kind::Number => Leaf::Number,
                Kind::Named { name } => Leaf::Item(name),
            };
            return Self { layers, leaf };
        }
    }

    /// The type of what `Fn::GetAtt` gives, which names no generated type. None if it could be anything.
    pub fn of_attribute(resource: &Resource, ty: &'m Type) -> Option<Self> {
        let mut result = (ty.kind != Kind::Any).then(|| Self::of(ty))?;
        if let Leaf::Item(_) = result.leaf {
            result.leaf = if resource.is_text(ty.leaf()) { Leaf::String } else { Leaf::Json };
        }
        Some(result)
    }

    /// The named type that this one is, outside any collection.
    pub fn item(&self) -> Option<&'m str> {
        if let (Leaf::Item(name), []) = (self.leaf, &self.layers[..]) { Some(name) } else { None }
    }

    pub fn is(&self, leaf: Leaf<'_>) -> bool {
        self.layers.is_empty() && self.leaf == leaf
    }
}
