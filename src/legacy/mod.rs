//! The legacy resource specification.
