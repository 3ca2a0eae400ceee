//! The flags of every command that reads schemas.

use std::path::PathBuf;

use super::Console;
use crate::compile::{self, Input, Loaded};
use crate::diagnostic::Result;

#[derive(clap::Args)]
#[command(next_help_heading = "Schemas")]
pub(super) struct SchemaFlags {
    /// Keep only the types that match, such as 'AWS::S3::*' (repeatable)
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,

    /// Leave out the types that match (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Follow the schemas even where CloudFormation is known not to
    #[arg(long)]
    no_errata: bool,
}

impl SchemaFlags {
    /// What to read, given the sources on the command line.
    pub fn input(&self, sources: &[PathBuf]) -> Result<Input> {
        let (include, exclude) = (self.include.clone(), self.exclude.clone());
        Ok(Input { include, exclude, no_errata: self.no_errata, ..Input::new(sources) })
    }
}

/// Loads the schemas and prints what came up.
pub(super) fn load(input: &Input, console: &Console) -> Result<Loaded> {
    let loaded = compile::load(input)?;
    console.warnings(&loaded.warnings);
    console.errors(&loaded.skipped);
    Ok(loaded)
}
