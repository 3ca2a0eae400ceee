//! A compiler for AWS CloudFormation Registry schemas.
//!
//! [`load`] reads schemas into the typed [`ir`], and [`build`] derives every output from it, in memory. A [`Catalog`]
//! lowers a type only when asked, so [`build_into`] a folder holds just a few at a time.
//!
//! The default features are `cli`, for the command, and `fetch`, for downloads. A `build.rs` needs neither.
//!
//! ```
//! let loaded = cfnforge::load(&cfnforge::Input::new(["specs"]))?;
//! let output = cfnforge::build(&loaded.registry, &cfnforge::BuildOptions::default())?;
//! assert!(output.file("spec.json").is_some());
//! # Ok::<(), cfnforge::Error>(())
//! ```

// Without the features, some internal functions are unused. The build with all features still finds dead code.
#![cfg_attr(not(all(feature = "cli", feature = "fetch")), allow(dead_code, unused_imports))]

// Modules are listed by layer, lowest first. Each imports only from the layers above it in this list.
mod base;

pub mod ir;

mod catalog;
pub mod model;
mod template;

mod change_set;
mod emit;

mod convert;

mod languages;

mod diff;
mod outputs;

mod commands;

#[cfg(feature = "cli")]
mod cli;

pub use base::diagnostic::{Diagnostic, Error, Position, Result};
pub use base::version::Version;
#[cfg(feature = "fetch")]
pub use catalog::fetch::{FetchOptions, fetch, fetch_enhanced};
pub use catalog::{Catalog, Input, Loaded, load};
pub use change_set::{
    Action, ChangeSet, EntryChange, Gate, PlanOptions, Replacement, ResourceChange, Risk, RiskKind, StackNote, Stacks,
    UnknownParameter, ValueChange,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use commands::convert::{ConvertOptions, Converted, convert};
pub use commands::diff::{Compared, DiffAudience, DiffChange, DiffOptions, DiffReport, DiffUse, diff, diff_sources};
pub use commands::explain::{ExplainOptions, explain, explain_code};
pub use commands::plan::plan;
pub use commands::read_release;
pub use commands::validate::{
    Finding, FindingSeverity, ParameterValues, Template, ValidateOptions, Validator, validate,
};
pub use commands::{
    Corrected, Output, SpecFile, StaleFile, build, build_into, build_warnings, read_ir, read_spec, stale_in,
};
pub use emit::Release;
pub use emit::legacy::{CorrectOptions, Correction, CorrectionKind, CorrectionOutcome};
pub use ir::loss::{Loss, Severity};
pub use ir::lower::lower;
pub use ir::raise::raise;
pub use languages::{ConvertTo, Emit, PackageOptions, language_options};
pub use model::names::Baseline;
pub use outputs::BuildOptions;
