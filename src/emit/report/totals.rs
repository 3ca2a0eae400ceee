//! Counts the report's entries by severity, for `report.md` and for the summary of a build.

use std::fmt;

use crate::base::text;
use crate::ir::loss::{Loss, Severity};

/// The number of entries of each severity.
#[derive(Default)]
pub(crate) struct Totals([usize; Severity::ALL.len()]);

impl Totals {
    pub fn add(&mut self, loss: &Loss) {
        self.0[loss.severity as usize] += 1;
    }

    pub fn of(&self, severity: Severity) -> usize {
        self.0[severity as usize]
    }
}

/// Writes the counts, as in "2 schema faults, 31 lost types, 1,204 lost constraints, 77 notes".
impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Severity::ALL.map(|severity| text::count(self.of(severity), &severity.noun())).join(", "))
    }
}
