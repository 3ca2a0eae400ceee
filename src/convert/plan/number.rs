//! Decides whether a number with a decimal point or an exponent keeps its digits in a floating-point type.

use std::fmt;

/// Within this range, neither Rust nor JavaScript prints a number with an exponent.
const POSITIONAL: std::ops::Range<f64> = 1e-4..1e15;

/// A number that an `f64` holds without loss. It is printed with the template's own digits.
#[derive(Clone, Copy)]
pub(crate) struct Float<'t> {
    pub value: f64,
    digits: &'t str,
}

impl<'t> Float<'t> {
    /// Returns `None` for an integer, and for a number that an `f64` would round.
    pub fn of(digits: &'t str) -> Option<Self> {
        let value = digits.parse().ok().filter(|value: &f64| value.is_finite() && digits.contains(['.', 'e', 'E']))?;
        (significant(digits) == significant(&format!("{value:e}"))).then_some(Self { value, digits })
    }

    pub fn fract(&self) -> f64 {
        self.value.fract()
    }

    /// Whether every language prints the number with the template's digits. That is true of `0.5`, but not of `0.50`.
    pub fn prints_as_written(&self) -> bool {
        POSITIONAL.contains(&self.value.abs()) && self.value.to_string() == self.digits
    }

    /// Whether the number is written like `8.0`, which Rust prints as `8.0` but JavaScript prints as `8`.
    pub fn is_whole_as_written(&self) -> bool {
        self.fract() == 0.0 && self.value.abs() < POSITIONAL.end && format!("{:.1}", self.value) == self.digits
    }
}

/// The digits of a number without its sign, point, exponent and outer zeros.
fn significant(number: &str) -> String {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
}

impl fmt::Display for Float<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.digits)
    }
}

impl fmt::Debug for Float<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
