//! What all checks of one template share: the declared names, the budgets, and the faults found so far.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::ignores::Ignores;
use super::scope::TemplateScope;
use crate::base::budget::Budget;
use crate::base::text;
use crate::ir::pattern::{Patterns, Undecided};
use crate::template::document::Value;
use crate::template::finding::{Fault, quote};
use crate::template::place::NodePlace;
use crate::template::{codes, distinct, limits};

pub(super) struct CheckContext<'t> {
    pub scope: TemplateScope<'t>,
    patterns: &'t Patterns,
    pub ignores: &'t Ignores<'t>,
    pub faults: RefCell<BTreeSet<Fault>>,
    pub steps: Budget,
    slow_matches: Budget,
    pub comparisons: Budget,
}

impl<'t> CheckContext<'t> {
    pub fn new(scope: TemplateScope<'t>, patterns: &'t Patterns, ignores: &'t Ignores<'t>) -> Self {
        let [steps, slow_matches, comparisons] =
            [limits::STEPS, limits::SLOW_MATCHES, limits::NAMES_COMPARED].map(Budget::new);
        Self { scope, patterns, ignores, faults: RefCell::default(), steps, slow_matches, comparisons }
    }

    /// Records a fault. If the template has a macro, which could still fix the fault, an error becomes a warning.
    pub fn report(&self, fault: Fault) {
        self.record(match self.scope.template_macro {
            Some(name) => fault.excused(&format!("the macro {} may change this", quote(name))),
            None => fault,
        });
    }

    pub fn report_all(&self, faults: impl IntoIterator<Item = Fault>) {
        faults.into_iter().for_each(|fault| self.report(fault));
    }

    /// Records a fault as it is, unless it is ignored. Warnings have a lower cap, so that they never crowd out an
    /// error.
    pub fn record(&self, fault: Fault) {
        let mut faults = self.faults.borrow_mut();
        let room = if fault.is_error() { limits::FINDINGS } else { limits::WARNINGS };
        if !self.ignores.hide(&fault) && faults.len() < room {
            faults.insert(fault);
        }
    }

    /// Downgrades a fault in a part of the template that is never deployed to a warning. When checking for a region or
    /// a parameter file, drops the fault, because that part may be meant for other deployments.
    pub fn unreached(&self, fault: Fault, reason: &str) -> Option<Fault> {
        (self.scope.types.region.is_none() && self.scope.given.is_none()).then(|| fault.excused(reason))
    }

    pub fn finish(self, root: &Value) -> Vec<Fault> {
        let recorded = self.faults.take();
        let (count, mut faults) = (recorded.len(), distinct::mistakes(recorded.into_iter().collect()));
        let cause = match count {
            count if count >= limits::WARNINGS => format!("checking stopped at {}", text::count(count, "finding")),
            _ if self.steps.is_spent() => format!("checking stopped after {}", text::count(limits::STEPS, "step")),
            _ if self.scope.evaluation_steps.is_spent() => "the functions have too many possible values".to_owned(),
            _ => return faults,
        };
        let notice = Fault::warning(codes::TOO_COMPLEX, root.place, format!("there may be more mistakes: {cause}"));
        faults.extend(Some(notice).filter(|notice| !self.ignores.hide(notice)));
        faults
    }

    /// The known name that `word` most likely misspells. Returns `None` once the budget for comparisons has run out.
    pub fn closest<'a>(&self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let counted = known.into_iter().inspect(|_| self.comparisons.spend(1));
        (!self.comparisons.is_spent()).then(|| text::closest(word, counted)).flatten()
    }

    pub fn suggest<'a>(&self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
        self.closest(word, known).map(text::did_you_mean)
    }

    /// Whether a pattern matches anywhere in the text. The error is a warning that the pattern could not be applied.
    pub fn search(&self, pattern: &str, text: &str, place: NodePlace) -> Result<bool, Fault> {
        self.search_as(pattern, pattern, text, place)
    }

    /// Like [`search`](Self::search), for a pattern that must match all of the text.
    pub fn match_whole(&self, pattern: &str, text: &str, place: NodePlace) -> Result<bool, Fault> {
        self.search_as(pattern, &format!(r"\A(?:{pattern})\z"), text, place)
    }

    fn search_as(&self, written: &str, pattern: &str, text: &str, place: NodePlace) -> Result<bool, Fault> {
        self.steps.spend(1 + (pattern.len() + text.len()) / 64);
        self.patterns.search(pattern, text, &self.slow_matches).map_err(|undecided| {
            let cause = match undecided {
                Undecided::Malformed => "cannot be compiled",
                Undecided::Backtracking => "exceeds the limit on backtracking",
            };
            let message = format!("not checked: the pattern {} {cause}", quote(written));
            Fault::warning(codes::UNCHECKED_PATTERN, place, message)
        })
    }

    pub fn missing_transform(&self, what: &str, transform: &str, place: NodePlace) -> Option<Fault> {
        let message = || format!("{} needs `Transform: {transform}`", quote(what));
        let fault = || Fault::error(codes::MISSING_TRANSFORM, place, message()).about(&[transform]);
        (!self.scope.has_transform(transform)).then(fault)
    }
}
