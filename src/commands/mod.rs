//! The commands as library calls.

mod build;
pub(crate) mod convert;
pub(crate) mod diff;
pub(crate) mod explain;
pub(crate) mod inputs;
mod next_release;
pub(crate) mod plan;
mod release;
mod sink;
mod spec_file;
mod stored;
pub(crate) mod validate;

pub(crate) use build::{OnType, PreparedBuild, filtered_out};
pub use build::{build, build_into, build_warnings, stale_in};
pub(crate) use next_release::NextRelease;
pub(crate) use release::model_has_history;
pub use release::read_release;
pub(crate) use sink::{FolderLock, replace_file};
pub use sink::{Output, StaleFile};
pub use spec_file::{Corrected, SpecFile, read_spec};
pub(crate) use spec_file::{is_spec, other_schemas, read_baseline};
pub use stored::read_ir;
