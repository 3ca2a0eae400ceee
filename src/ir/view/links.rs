//! Shortens each chain of references to a single step, and marks a chain that never reaches a type as circular. A link
//! here is a `Named` shape, which may have an empty name.

use super::{Shape, Type, TypeId, Untyped};

/// Where a chain leads.
#[derive(Clone, Copy)]
struct ChainEnd {
    /// The last link in the chain that has a name, or `body` if none has.
    named: TypeId,
    /// The type at the end of the chain, which is not a link.
    body: TypeId,
}

/// After this call, each part of each type is either not a link, or a named link whose target is not a link.
pub(super) fn shorten(types: &mut [Type<'_>]) {
    let mut ends: Vec<Option<ChainEnd>> = vec![None; types.len()];
    let mut on_chain = vec![false; types.len()];
    let mut chain = Vec::new();
    for start in 0..types.len() {
        let mut id = TypeId(start);
        let mut end = loop {
            if let Some(end) = ends[id.0] {
                break end;
            }
            match &types[id.0].shape {
                Shape::Named(_) if on_chain[id.0] => types[id.0].shape = Shape::Any(Untyped::Circular),
                Shape::Named(link) => {
                    on_chain[id.0] = true;
                    chain.push(id);
                    id = link.target;
                }
                _ => ends[id.0] = Some(ChainEnd { named: id, body: id }),
            }
        };
        while let Some(id) = chain.pop() {
            if let Shape::Named(link) = &mut types[id.0].shape {
                link.target = end.body;
                if end.named == end.body && !link.name.is_empty() {
                    end.named = id;
                }
                ends[id.0] = Some(end);
            }
        }
    }
    for ty in types.iter_mut().filter(|ty| !matches!(ty.shape, Shape::Named(_))) {
        ty.shape.for_each_part_mut(|part| *part = ends[part.0].map_or(*part, |end| end.named));
    }
}
