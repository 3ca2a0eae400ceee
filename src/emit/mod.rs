//! The pipeline that takes each resource through the outputs, and the outputs that belong to no language.
//!
//! Each output is an [`Emitter`], which turns one resource at a time into text. No emitter imports another.

pub(crate) mod changelog;
pub(crate) mod editor;
mod emitter;
mod history;
mod ir;
pub(crate) mod legacy;
mod model;
mod pipeline;
pub(crate) mod regions;
pub(crate) mod release;
pub(crate) mod renames;
pub(crate) mod report;
pub(crate) mod surface;

pub(crate) use changelog::ChangelogEmitter;
pub(crate) use emitter::{Emitter, Scope, Subject};
pub(crate) use history::History;
pub(crate) use ir::IrEmitter;
pub(crate) use model::{FILE as MODEL_FILE, ModelEmitter};
pub(crate) use pipeline::Pipeline;
pub use release::Release;
