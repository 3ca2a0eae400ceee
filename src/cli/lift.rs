//! `cfnforge lift`.

use std::path::PathBuf;

use super::{Console, Verdict};
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::commands;

/// Turn a legacy spec, and the residue beside it, back into schemas
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfnforge lift out/spec.json -o schemas
  cfnforge lift CloudFormationResourceSpecification.json.gz -o implied")]
pub(super) struct Lift {
    /// The spec. Without NAME.residue.json beside it, the result is the schemas that it implies
    spec: PathBuf,

    /// The folder to write one schema per type to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// Replace files that cfnforge did not write, or that were edited since
    #[arg(long)]
    force: bool,
}

impl Lift {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        let spec = commands::read_spec(&self.spec)?;
        let mut output = spec.lift()?;
        output.set_force(self.force);
        console.warnings(output.warnings());
        output.write_to(&self.output)?;
        console.warnings(&commands::other_schemas(&self.output, &output));
        let basis =
            if spec.has_residue() { "the spec and its residue" } else { "the spec alone, as it has no residue" };
        let (count, folder) = (text::count(spec.type_count(), "schema"), self.output.display().to_string());
        console.status(&format!("Lifted {count} into {}, from {basis}", text::terminal(&folder)));
        Ok(Verdict::Clean)
    }
}
