//! Keeping the names of an earlier spec.

/// The type names of an earlier spec.
#[derive(Debug, Clone, Default)]
pub struct Baseline {}
