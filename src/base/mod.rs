//! Helpers that every layer uses. None of them knows about schemas.

pub(crate) mod budget;
pub(crate) mod checksum;
pub(crate) mod codes;
pub(crate) mod diagnostic;
pub(crate) mod glob;
pub(crate) mod idents;
pub(crate) mod json_text;
pub(crate) mod limits;
pub(crate) mod parallel;
pub(crate) mod pointer;
pub(crate) mod prose;
pub(crate) mod shell;
pub(crate) mod sink;
pub(crate) mod text;
pub(crate) mod tree;
pub(crate) mod version;
pub(crate) mod yaml;
