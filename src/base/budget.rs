//! Limits work by counting it. No input can then take unbounded time or memory, and unlike a time-out, a count stops
//! the same input at the same point in every run.

use std::cell::Cell;

/// A limit on steps or bytes. Spending never fails: the code that does the work checks the budget and stops itself.
#[derive(Debug)]
pub(crate) struct Budget {
    spent: Cell<usize>,
    limit: usize,
}

impl Budget {
    pub const fn new(limit: usize) -> Self {
        Self { spent: Cell::new(0), limit }
    }

    pub fn spend(&self, cost: usize) {
        self.spent.set(self.spent().saturating_add(cost));
    }

    /// Spends `cost`, and tells whether the total is still within the limit.
    pub fn affords(&self, cost: usize) -> bool {
        self.spend(cost);
        !self.is_spent()
    }

    pub fn spent(&self) -> usize {
        self.spent.get()
    }

    pub fn is_spent(&self) -> bool {
        self.spent() > self.limit
    }

    /// Sets the amount spent back to zero, for work that starts over.
    pub fn reset(&self) {
        self.spent.set(0);
    }
}
