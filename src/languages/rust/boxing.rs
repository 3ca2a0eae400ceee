//! Decides which fields and variants need a `Box`: those that would make a type contain itself, and very large ones.
//!
//! A collection already keeps its items on the heap, so nothing in one is ever boxed.

use std::collections::BTreeSet;

use super::items::{ItemBody, ItemMember, ModuleItems};

/// The most scalars and collections that a member may hold by value, at about 32 bytes each. Without a limit, a few
/// levels of large structs overflow the stack, and definitions that each use the next twice outgrow memory.
const LARGEST_INLINE: usize = 512;

#[derive(Clone, Copy)]
enum Visit {
    Unvisited,
    Open,
    Done { size: usize },
}

/// Boxes members one generation at a time. A box is part of a field's type, so a later release must not add one to a
/// field that is already published.
pub(super) fn place_boxes(items: &mut ModuleItems<'_>) {
    let mut generations = BTreeSet::new();
    for item in items.values_mut() {
        generations.extend((0..).map_while(|index| Some(member(&mut item.body, index)?.since)));
    }
    generations.into_iter().for_each(|generation| place_in(items, generation));
}

/// Boxes the members of one generation, by a depth-first search. A member that leads back to an item on the search path
/// closes a cycle, and is boxed. If that member is from an older generation it cannot change, so its item counts as
/// infinitely large, and a new member that holds the item is boxed instead.
fn place_in(items: &mut ModuleItems<'_>, generation: u32) {
    let mut states = vec![Visit::Unvisited; items.len()];
    for start in 0..items.len() {
        if !matches!(states[start], Visit::Unvisited) {
            continue;
        }
        // Each frame has an item's index, the index of its next member, and its size so far.
        let mut stack = vec![(start, 0, 1_usize)];
        while let Some((item, next, size)) = stack.pop() {
            states[item] = Visit::Open;
            let Some(&mut ItemMember { ty, is_boxed, since, .. }) = member(&mut items[item].body, next) else {
                states[item] = Visit::Done { size };
                continue;
            };
            let held = ty.name().filter(|_| !is_boxed && since <= generation);
            let mut added = match held.and_then(|name| items.get_index_of(name)).map(|index| (index, states[index])) {
                Some((index, Visit::Unvisited)) => {
                    stack.extend([(item, next, size), (index, 0, 1)]);
                    continue;
                }
                Some((_, Visit::Open)) => usize::MAX,
                Some((_, Visit::Done { size })) => size,
                None => usize::from(since <= generation),
            };
            let body = &mut items[item].body;
            if let Some(member) = member(body, next).filter(|_| since == generation && added > LARGEST_INLINE) {
                (member.is_boxed, added) = (true, 1);
            }
            let size = if matches!(body, ItemBody::Union(_)) { size.max(added) } else { size.saturating_add(added) };
            stack.push((item, next + 1, size));
        }
    }
}

fn member<'b, 'm>(body: &'b mut ItemBody<'m>, index: usize) -> Option<&'b mut ItemMember<'m>> {
    match body {
        ItemBody::Struct(record) => record.fields.get_mut(index).map(|(_, member)| member),
        ItemBody::Union(variants) => variants.get_mut(index).map(|(_, member)| member),
        ItemBody::Enum(_) | ItemBody::Alias(_) | ItemBody::Newtype(_) => None,
    }
}
