//! Estimates the work of one match, so that no pattern can make a run hang.
//!
//! fancy-regex limits how often it backtracks, and nothing else. It does not count a repetition that it delegates to
//! its automaton, or one that succeeds inside a look-around or an atomic group, although each may scan the rest of the
//! text. So the more a pattern can scan between two backtracks, the fewer backtracks we allow it.

/// The limits on backtracking that a pattern may be compiled with.
pub(super) const BACKTRACKING: [usize; 6] = [20, 300, QUICK_BACKTRACKING, 30_000, 200_000, 1_000_000];
const QUICK_BACKTRACKING: usize = 5_000;

/// How many characters a quick match may scan, on top of a few passes over its text.
const QUICK_SCAN: usize = 500_000;
/// How many characters a slow match may scan.
const SLOW_SCAN: usize = 100_000_000;

#[derive(Clone, Copy)]
pub(super) enum Effort {
    Quick,
    Slow,
}

/// How much text a part of a pattern may scan. Each number is an exponent of the text's length: 1 is linear, and 2 is
/// quadratic.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Cost {
    /// The exponent for one attempt, before any backtracking.
    scans: u32,
    /// The exponent for the scanning that the engine's limit does not count, which every backtrack may repeat.
    uncounted: u32,
    /// Whether this part needs the backtracking engine, because the automaton cannot match it.
    backtracks: bool,
}

impl Cost {
    pub const BACKTRACKER: Self = Self { scans: 0, uncounted: 0, backtracks: true };
    pub const BACK_REFERENCE: Self = Self { scans: 1, uncounted: 1, backtracks: true };

    /// The cost of two parts that follow each other or are alternatives.
    pub fn and(self, other: Self) -> Self {
        let (scans, uncounted) = (self.scans.max(other.scans), self.uncounted.max(other.uncounted));
        Self { scans, uncounted, backtracks: self.backtracks || other.backtracks }
    }

    /// The cost of this part under a quantifier with a large maximum or none.
    pub fn repeated(self) -> Self {
        if self.backtracks { Self { scans: self.scans + 1, ..self } } else { Self { scans: 1, uncounted: 1, ..self } }
    }

    /// The cost of this part in a look-around, in an atomic group or under a possessive quantifier.
    pub fn atomic(self) -> Self {
        Self { uncounted: self.scans, backtracks: true, ..self }
    }

    /// The index of the highest limit in [`BACKTRACKING`] that keeps a match within the effort, if there is one.
    pub fn backtracking(self, pattern: &str, text: &str, effort: Effort) -> Option<usize> {
        // An automaton that outgrows its cache takes longer over each character, in step with its size.
        let work = |power| text.len().max(1).saturating_pow(power).saturating_mul(1 + pattern.len() / 256);
        let (allowed, most) = match effort {
            Effort::Quick => (QUICK_SCAN + BACKTRACKING[0] * text.len(), QUICK_BACKTRACKING),
            Effort::Slow => (SLOW_SCAN, usize::MAX),
        };
        let each = if self.backtracks { work(self.uncounted) } else { 0 };
        let fits = |&limit: &usize| limit <= most && limit.saturating_mul(each) <= allowed;
        BACKTRACKING.iter().rposition(fits).filter(|_| work(self.scans.max(1)) <= allowed)
    }
}
