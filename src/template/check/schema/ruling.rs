//! What judging a value gives, and how outcomes combine.

use std::rc::Rc;

use foldhash::HashSet;

use crate::template::check::logic::When;
use crate::template::finding::Fault;

/// How far a value is from a schema, so that a failed union can name its closest branch.
pub(super) mod distance {
    /// A fault further inside, or a near miss.
    pub const SLIGHT: u32 = 1;
    pub const CONSTRAINT: u32 = 2;
    pub const MISSING_KEY: u32 = 10;
    pub const UNKNOWN_KEY: u32 = 20;
    /// A key that tells the branches apart has another branch's value.
    pub const CONSTANT: u32 = 100;
    pub const TYPE: u32 = 1_000_000;
}

#[derive(Clone, Default)]
pub(super) struct Ruling {
    pub faults: Vec<GuardedFault>,
    /// When the value fails. This and `unsure` are kept only within a trial.
    pub fails: When,
    /// When it passes only for all we know: by coercion, or because part of it is known only at deployment.
    pub unsure: When,
    pub distance: u32,
}

#[derive(Clone)]
pub(super) struct GuardedFault {
    pub fault: Rc<Fault>,
    pub when: When,
    /// Whether the value is wrong in itself, so that `when` says only whether its branch is taken.
    pub is_intrinsic: bool,
    /// The id of the function and the fingerprint of its value, if the fault is of one value that a function can give.
    pub subject: Option<(u32, u64)>,
}

impl GuardedFault {
    pub fn new(fault: Fault, when: When) -> Self {
        Self { fault: fault.into(), when, is_intrinsic: when == When::ALWAYS, subject: None }
    }
}

impl Ruling {
    pub fn unsure() -> Self {
        Self { unsure: When::ALWAYS, ..Self::default() }
    }

    /// A union and its parent can both pass on the same fault, which would double it at every level.
    pub fn drop_repeats(&mut self) {
        let mut seen = HashSet::default();
        self.faults.retain(|guarded| seen.insert((Rc::as_ptr(&guarded.fault), guarded.when)));
    }
}
