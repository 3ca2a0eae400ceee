//! The limits on a template's size and on the work of checking it. docs/validation.md lists them for users.

/// The largest template file, after decompression. CloudFormation itself accepts only 1 MB.
pub(crate) const TEMPLATE_BYTES: u64 = 16 * 1024 * 1024;

/// The most values in one template, with YAML aliases and `Fn::ForEach` expanded.
pub(super) const VALUES: usize = 2_000_000;

/// The most text in one template's values and keys, after the same expansion.
pub(super) const TEXT_BYTES: usize = 64 * 1024 * 1024;

/// The most findings that are listed for one template.
pub(super) const FINDINGS: usize = 5_000;

/// How many of those findings may be warnings. The rest is kept free, so that warnings never crowd out an error.
pub(super) const WARNINGS: usize = FINDINGS / 2;

/// The budget for checking one template. Applying a subschema or combining two conditions is one step. The largest real
/// templates take a few thousand steps.
pub(super) const STEPS: usize = 30_000_000;

/// The budget for working out the possible values of the function calls in one template.
pub(super) const EVALUATION_STEPS: usize = 5_000_000;

/// The budget for evaluating one template for one deployment. Each value that a function returns is one step.
pub(crate) const DEPLOYMENT_STEPS: usize = 20_000_000;

/// The deepest recursion in judging a value: the nesting of the value, plus that of the unions along the way.
pub(super) const SCHEMA_DEPTH: usize = 6_000;

/// The stack size that [`SCHEMA_DEPTH`] needs in a debug build. Only the part in use takes up memory.
pub(crate) const STACK_BYTES: usize = 64 * 1024 * 1024;

/// The budget for combining the conditions of one resource, or those of all dependencies in the search for cycles.
pub(super) const CONDITION_STEPS: usize = 1_000_000;

/// The most independent tests that the conditions of one resource may be built from.
pub(super) const CONDITION_FACTS: usize = 10_000;

/// How many pattern matches in one template may use the higher limit on backtracking.
pub(crate) const SLOW_MATCHES: usize = 50;

/// The most names that are compared in one template to find "did you mean" suggestions.
pub(super) const NAMES_COMPARED: usize = 500_000;
