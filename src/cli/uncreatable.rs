//! The part of `build`'s summary that says what `--only-creatable` has done.

use super::Console;
use crate::base::text;
use crate::emit::Scope;
use crate::ir::TypeName;
use crate::outputs::BuildOptions;

/// The types of the sources that no stack can create. Both lists are empty without `--only-creatable`.
pub(super) struct Uncreatable<'a> {
    pub left_out: Vec<&'a TypeName>,
    /// The types that stay because the earlier release has them.
    kept: Vec<&'a TypeName>,
}

impl<'a> Uncreatable<'a> {
    pub fn of(scope: &Scope<'a>, options: &BuildOptions) -> Self {
        let names = scope.source.names().into_iter();
        let uncreatable = names.filter(|name| options.only_creatable && scope.source.cannot_be_created(name));
        let (kept, left_out) = uncreatable.partition(|name| scope.type_names.binary_search(name).is_ok());
        Self { left_out, kept }
    }

    pub fn show(&self, console: &Console) {
        let described = |names: &[&TypeName]| {
            Some(format!("{} that no stack can create, such as {}", text::count(names.len(), "type"), names.first()?))
        };
        if let Some(types) = described(&self.left_out) {
            console.status(&format!("Left out {types}"));
        }
        if let Some(types) = described(&self.kept) {
            console.status(&format!("Kept {types}, for the earlier release; --allow-break drops such a type"));
        }
    }
}
