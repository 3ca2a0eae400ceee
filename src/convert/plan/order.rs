//! The order of declarations.

use super::entry::{Entry, Note};
use crate::base::text;

/// The entries in their own order, except that each comes after those that it needs. In a circle, one refers ahead,
/// and gets a note.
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
        // A chain of references can be longer than the call stack allows.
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
                    let message = format!("{id} is part of a circle of references, so it is referred to by name");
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
