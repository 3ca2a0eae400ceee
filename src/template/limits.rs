//! The bounds on templates and on the work of checking them. docs/validation.md states each.

/// One template, after gunzip. CloudFormation takes 1 MB.
pub(crate) const TEMPLATE_BYTES: u64 = 16 * 1024 * 1024;

/// Values in one template, with YAML aliases and `Fn::ForEach` expanded.
pub(super) const VALUES: usize = 2_000_000;

/// The text of those values and their keys.
pub(super) const TEXT_BYTES: usize = 64 * 1024 * 1024;

/// Findings listed for one template.
pub(super) const FINDINGS: usize = 5_000;

/// How many of those findings may be warnings. The rest is kept free, so that warnings never crowd out an error.
pub(super) const WARNINGS: usize = FINDINGS / 2;

/// Subschemas applied and conditions combined for one template. The largest real one takes a few thousand.
pub(super) const STEPS: usize = 30_000_000;

/// Steps spent on working out which values the functions of one template can give.
pub(super) const EVALUATION_STEPS: usize = 5_000_000;

/// Subschemas being applied at once: the nesting of a value, plus the unions inside each other along the way.
pub(super) const SCHEMA_DEPTH: usize = 6_000;

/// The stack that [`SCHEMA_DEPTH`] needs in a debug build. Only the part in use takes memory.
pub(crate) const STACK_BYTES: usize = 64 * 1024 * 1024;

/// Steps spent on relating the conditions of one resource, or of the circles among all.
pub(super) const CONDITION_STEPS: usize = 1_000_000;

/// Independent facts that the conditions of one resource rest on.
pub(super) const CONDITION_FACTS: usize = 10_000;

/// Matches in one template that may be slower than quick.
pub(crate) const SLOW_MATCHES: usize = 50;

/// Names compared in one template in search of near misses.
pub(super) const NAMES_COMPARED: usize = 500_000;
