//! `--deny`: the report's entries on which a build exits 1.

use super::Console;
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::ir::loss::{Loss, Severity};
use crate::outputs;

/// The most denied entries that are printed in full.
const SHOWN: usize = 10;

/// Fails unless `name` is a code or severity of the report. A misspelt name would otherwise let every build pass.
pub(super) fn check(name: &str) -> Result<(), Diagnostic> {
    let codes = outputs::loss_kinds().into_iter().map(|kind| kind.explanation.code);
    let known: Vec<&str> = Severity::ALL.map(Severity::name).into_iter().chain(codes).collect();
    if known.contains(&name) {
        return Ok(());
    }
    let hint = text::suggestion(name, known.iter().copied()).unwrap_or_else(|| {
        format!("the severities are {}; `cfnforge explain` lists the codes", known[..Severity::ALL.len()].join(", "))
    });
    Err(Diagnostic::new(format!("cannot deny `{name}`: the report has no such code or severity")).hint(hint))
}

/// The denied entries that a build has recorded so far.
#[derive(Default)]
pub(super) struct Denied {
    count: usize,
    shown: Vec<Diagnostic>,
}

impl Denied {
    pub fn add(&mut self, Loss { code, severity, resource, pointer, message }: &Loss, deny: &[String]) {
        if deny.iter().any(|name| name == code || name == severity.name()) {
            self.count += 1;
            let line = || Diagnostic::new(format!("denied {code}: {resource} {pointer}: {message}"));
            self.shown.extend((self.count <= SHOWN).then(line));
        }
    }

    /// Prints the denied entries, and returns whether there are any.
    pub fn show(mut self, console: &Console) -> bool {
        let more = || format!("and {} more denied; see the report", text::thousands(self.count - SHOWN));
        self.shown.extend((self.count > SHOWN).then(more).map(Diagnostic::new));
        console.errors(&self.shown);
        self.count > 0
    }
}
