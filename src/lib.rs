//! A compiler for AWS CloudFormation Registry schemas.
//!
//! [`load`] reads schemas into the typed [`ir`], and [`build`] derives every output from it.
//!
//! ```
//! let loaded = cfnforge::load(&cfnforge::Input::new(["specs"]))?;
//! let output = cfnforge::build(&loaded.registry, &cfnforge::BuildOptions::default())?;
//! assert!(output.file("spec.json").is_some());
//! # Ok::<(), cfnforge::Error>(())
//! ```

// Modules are listed by layer, lowest first. Each imports only from the layers above it in this list.
mod json_text;
mod limits;
mod pointer;
mod rope;
mod text;
mod tree;

mod diagnostic;
mod errata;
pub mod ir;
mod loss;

mod names;
mod overrides;
mod regions;
mod registry;
mod source;

mod diff;
mod legacy;
mod report;
mod rust;
mod template;

mod compile;

mod cli;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use compile::diff::{DiffAudience, DiffChange, DiffOptions, DiffReport, diff};
pub use compile::validate::{Finding, FindingSeverity, Template, ValidateOptions, validate};
pub use compile::{BuildOptions, Emit, Input, Loaded, Output, SpecFile, StaleFile, build, load, read_ir, read_spec};
pub use diagnostic::{Diagnostic, Error, Position, Result};
pub use loss::{Loss, Severity};
pub use names::Baseline;
pub use registry::{lower, raise};
