//! The pipeline as library calls: sources to a registry, and a registry to files.

mod build;
pub(crate) mod diff;
mod filter;
mod imports;
mod load;
mod output;
pub(crate) mod validate;

pub use build::{BuildOptions, Emit, build};
pub use load::{Input, Loaded, load};
pub use output::Output;
