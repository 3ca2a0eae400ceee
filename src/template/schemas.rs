//! The schemas that templates are checked against, and their views.

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::base::diagnostic::{Error, Result};
use crate::ir::TypeSource;
use crate::ir::view::View;

/// A source as one region has it, or merged, with the view of each type that a template has used so far.
pub(crate) struct Schemas<'r> {
    pub source: &'r dyn TypeSource,
    pub region: Option<String>,
    views: HashMap<&'r str, OnceLock<Result<Option<Box<View<'r>>>>>>,
}

impl<'r> Schemas<'r> {
    pub fn new(source: &'r dyn TypeSource, region: Option<String>) -> Self {
        Self { source, region, views: source.names().into_iter().map(|name| (&**name, OnceLock::new())).collect() }
    }
}

/// Hides the lifetime of [`Schemas`], which its cells keep from being shortened to that of one template.
pub(super) trait Views {
    /// The view of a type, or why its schema cannot be read.
    fn view(&self, name: &str) -> Result<Option<&View<'_>>, &Error>;
}

impl Views for Schemas<'_> {
    fn view(&self, name: &str) -> Result<Option<&View<'_>>, &Error> {
        let Some(slot) = self.views.get(name) else { return Ok(None) };
        let view = |resource| Box::new(View::new(resource, self.source.errata()));
        slot.get_or_init(|| Ok(self.source.resource(name, self.region.as_deref())?.map(view)))
            .as_ref()
            .map(Option::as_deref)
    }
}
