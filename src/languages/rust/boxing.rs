//! Which members need a box: those that close a cycle of values, and those too large to hold by value.
//!
//! A collection already keeps its items on the heap, so nothing in one is ever boxed.

use std::collections::BTreeSet;

use super::items::{Body, Items, Member};

/// The most scalars and collections that a member may hold by value, at about 32 bytes each. Without a limit, a few
/// levels of large structs overflow the stack, and definitions that each use the next twice outgrow memory.
const LARGEST_INLINE: usize = 512;

#[derive(Clone, Copy)]
enum State {
    Unvisited,
    Open,
    Done { size: usize },
}

/// A box is part of a field's type, so each generation decides only for its own members.
pub(super) fn place_boxes(items: &mut Items<'_>) {
    let mut generations = BTreeSet::new();
    for item in items.values_mut() {
        generations.extend((0..).map_while(|index| Some(member(&mut item.body, index)?.since)));
    }
    generations.into_iter().for_each(|generation| place_in(items, generation));
}

/// Searches depth first. An edge back to an open item closes a cycle with the path to it, so no box is spare. An
/// older edge cannot be boxed any more: what holds it then counts as endless, which boxes a new edge before it.
fn place_in(items: &mut Items<'_>, generation: u32) {
    let mut states = vec![State::Unvisited; items.len()];
    for start in 0..items.len() {
        if !matches!(states[start], State::Unvisited) {
            continue;
        }
        // Each frame is an item, its next member and its size so far.
        let mut stack = vec![(start, 0, 1_usize)];
        while let Some((item, next, size)) = stack.pop() {
            states[item] = State::Open;
            let Some(&mut Member { ref ty, is_boxed, since, .. }) = member(&mut items[item].body, next) else {
                states[item] = State::Done { size };
                continue;
            };
            let held = ty.item().filter(|_| !is_boxed && since <= generation);
            let mut added = match held.and_then(|name| items.get_index_of(name)).map(|index| (index, states[index])) {
                Some((index, State::Unvisited)) => {
                    stack.extend([(item, next, size), (index, 0, 1)]);
                    continue;
                }
                Some((_, State::Open)) => usize::MAX,
                Some((_, State::Done { size })) => size,
                None => usize::from(since <= generation),
            };
            let body = &mut items[item].body;
            if let Some(member) = member(body, next).filter(|_| since == generation && added > LARGEST_INLINE) {
                (member.is_boxed, added) = (true, 1);
            }
            let size = if matches!(body, Body::Union(_)) { size.max(added) } else { size.saturating_add(added) };
            stack.push((item, next + 1, size));
        }
    }
}

fn member<'b, 'm>(body: &'b mut Body<'m>, index: usize) -> Option<&'b mut Member<'m>> {
    match body {
        Body::Struct(record) => record.fields.get_mut(index).map(|(_, member)| member),
        Body::Union(variants) => variants.get_mut(index).map(|(_, member)| member),
        Body::Enum(_) | Body::Alias(_) | Body::Newtype(_) => None,
    }
}
