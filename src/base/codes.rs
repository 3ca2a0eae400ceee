//! Declares the stable codes, such as `unknown-property`, that the report, `diff` and `validate` give to their
//! findings.

/// A code, with what `explain` says about it.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Explanation {
    /// The code itself, in kebab case. No two catalogues share a code.
    pub code: &'static str,
    /// A sentence or two that say what the code means and what to do about it.
    pub summary: &'static str,
    /// A few lines of input that trigger the code, and the result.
    pub example: &'static str,
}

/// Declares a constant for each entry, and `CODES`, which lists them all.
///
/// An entry is `NAME = "code", "summary", "first line of the example", "second line";`. In a catalogue of the report,
/// a severity follows the code, and the module imports `LossKind` and `Severity`.
macro_rules! catalogue {
    ($($name:ident = $code:literal, $($text:literal),+;)+) => {
        catalogue!(@declare $crate::base::codes::Explanation, $($name = catalogue!(@explain $code, $($text),+);)+);
    };
    ($($name:ident = $code:literal, $severity:ident, $($text:literal),+;)+) => {
        catalogue!(@declare LossKind, $($name = LossKind {
            severity: Severity::$severity,
            explanation: catalogue!(@explain $code, $($text),+),
        };)+);
    };
    (@declare $kind:ty, $($name:ident = $value:expr;)+) => {
        $(pub(crate) const $name: &$kind = &$value;)+
        pub(crate) static CODES: &[&$kind] = &[$($name),+];
    };
    (@explain $code:literal, $summary:literal, $first:literal $(, $line:literal)*) => {
        $crate::base::codes::Explanation { code: $code, summary: $summary, example: concat!($first $(, "\n", $line)*) }
    };
}
pub(crate) use catalogue;
