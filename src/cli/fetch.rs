//! `cfnforge fetch`.

use super::{Console, Verdict};
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub(super) struct Fetch {}

impl Fetch {
    pub fn run(self, _console: &Console) -> Result<Verdict> {
        Err(Diagnostic::new("this command is not built yet").into())
    }
}
