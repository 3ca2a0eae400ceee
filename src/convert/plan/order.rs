//! Orders the entries of a template so that each is declared before it is used.

use super::entry::{Entry, Note};
use crate::base::text;

/// Returns the indexes of the entries in their original order, except that each comes after the entries that it
/// `needs`. In a cycle, one entry has to refer to a later one, and gets a note.
pub(super) fn by_needs(entries: &mut [Entry<'_>], needs: &[Vec<usize>]) -> Vec<usize> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        Waiting,
        Open,
        Placed,
    }
    let (mut states, mut order) = (vec![Visit::Waiting; entries.len()], Vec::new());
    for start in 0..entries.len() {
        if states[start] != Visit::Waiting {
            continue;
        }
        states[start] = Visit::Open;
        // This is a depth-first search with its own stack, because a chain of references can be too long for recursion.
        let mut open = vec![(start, needs[start].iter())];
        while let Some((entry, due)) = open.last_mut() {
            let entry = *entry;
            match due.next().map(|&needed| (needed, states[needed])) {
                Some((needed, Visit::Waiting)) => {
                    states[needed] = Visit::Open;
                    open.push((needed, needs[needed].iter()));
                }
                Some((needed, Visit::Open)) => {
                    let id = text::quoted(entries[needed].id);
                    let message =
                        format!("{id} is part of a circular reference, so the code refers to it by its logical id");
                    entries[entry].notes.push(Note { span: entries[entry].span, message });
                }
                Some((_, Visit::Placed)) => {}
                None => {
                    states[entry] = Visit::Placed;
                    order.push(entry);
                    open.pop();
                }
            }
        }
    }
    order
}
