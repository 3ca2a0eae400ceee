//! `cfnforge build`.

use std::path::PathBuf;

use super::schemas::{self, SchemaFlags};
use super::{Console, Verdict};
use crate::compile::{self, BuildOptions, Emit, Input};
use crate::diagnostic::Result;

/// Compile schemas into a spec, a report, the IR, Rust bindings and an editor schema
#[derive(clap::Args)]
pub(super) struct Build {
    /// Schema files, saved describe-type output, zips and folders
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// The outputs to write, separated by commas [default: all]
    #[arg(long, value_name = "OUTPUT", value_delimiter = ',')]
    emit: Vec<Emit>,

    /// The name of the bindings crate [default: cfn-resources]
    #[arg(long, value_name = "NAME")]
    crate_name: Option<String>,

    /// Leave bad files out, build the rest and exit 1
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    schemas: SchemaFlags,
}

impl Build {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        let input = Input { keep_going: self.keep_going, ..self.schemas.input(&self.sources)? };
        let loaded = schemas::load(&input, console)?;
        let mut options = BuildOptions::default();
        if !self.emit.is_empty() {
            options.emit = self.emit;
        }
        options.crate_name = self.crate_name.unwrap_or(options.crate_name);
        compile::build(&loaded.registry, &options)?.write_to(&self.output)?;
        Ok(Verdict::findings_if(!loaded.skipped.is_empty()))
    }
}
