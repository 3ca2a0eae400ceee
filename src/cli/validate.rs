//! `cfnforge validate`.

use super::{Console, Verdict};
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub(super) struct Validate {}

impl Validate {
    pub fn run(self, _console: &Console) -> Result<Verdict> {
        Err(Diagnostic::new("this command is not built yet").into())
    }
}
