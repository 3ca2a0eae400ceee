//! The result of judging a value by a schema.

use std::rc::Rc;

use foldhash::HashSet;

use crate::template::check::logic::When;
use crate::template::finding::Fault;

/// Weights for how far a value is from matching a schema. A union that fails reports the faults of its closest branch.
pub(super) mod distance {
    /// The fault is deeper inside the value, or is only a misspelling.
    pub const SLIGHT: u32 = 1;
    pub const CONSTRAINT: u32 = 2;
    pub const MISSING_KEY: u32 = 10;
    pub const UNKNOWN_KEY: u32 = 20;
    /// A key that allows only one value has another value, so the author probably meant another branch.
    pub const CONSTANT: u32 = 100;
    pub const TYPE: u32 = 1_000_000;
}

#[derive(Clone, Default)]
pub(super) struct ValueRuling {
    pub faults: Vec<GuardedFault>,
    /// The formula under which the value fails. This field and `unsure` are tracked only inside a trial.
    pub fails: When,
    /// The formula under which the value passes without certainty: it was converted, or is known only at deployment.
    pub unsure: When,
    pub distance: u32,
}

#[derive(Clone)]
pub(super) struct GuardedFault {
    pub fault: Rc<Fault>,
    pub when: When,
    /// Whether the value is wrong in itself. If so, `when` says only whether its `Fn::If` branch is taken.
    pub is_intrinsic: bool,
    /// For a fault in one possible value of a function: the id of the call, and the fingerprint of that value.
    pub subject: Option<(u32, u64)>,
}

impl GuardedFault {
    pub fn new(fault: Fault, when: When) -> Self {
        Self { fault: fault.into(), when, is_intrinsic: when == When::ALWAYS, subject: None }
    }
}

impl ValueRuling {
    pub fn unsure() -> Self {
        Self { unsure: When::ALWAYS, ..Self::default() }
    }

    /// Removes duplicate faults. A union and its parent can both pass on the same fault, which would otherwise double
    /// at every level of nesting.
    pub fn drop_repeats(&mut self) {
        let mut seen = HashSet::default();
        self.faults.retain(|guarded| seen.insert((Rc::as_ptr(&guarded.fault), guarded.when)));
    }
}
