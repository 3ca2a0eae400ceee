//! The library's call for comparing two versions of a template.

use crate::base::diagnostic::Result;
use crate::catalog::Catalog;
use crate::change_set::{self, ChangeSet, PlanOptions, Stacks};
use crate::commands::validate::Template;
use crate::template::limits::STACK_BYTES;

/// The nested stacks of such a template are not followed, because it belongs to no folder.
impl From<Template> for Stacks {
    fn from(template: Template) -> Self {
        Self::of_template(template.0)
    }
}

/// Works out what deploying `new` over `old` would do, from the templates and the schemas alone.
///
/// ```
/// use cfnforge::{Catalog, Gate, Input, PlanOptions, Stacks, Template};
///
/// let stack = |name| {
///     let text = format!("Resources: {{Shop: {{Type: Example::Container::Service, Properties: {{ServiceName: {name}}}}}}}");
///     Stacks::from(Template::parse("shop.yaml", &text))
/// };
/// let catalog = Catalog::open(&Input::new(["specs"]))?;
/// let changes = cfnforge::plan(&stack("shop"), &stack("store"), &catalog, &PlanOptions::default())?;
/// assert!(changes.fails(Gate::Replacement), "{changes}");
/// # Ok::<(), cfnforge::Error>(())
/// ```
///
/// # Errors
/// If a template cannot be parsed or has no meaning, as when it refers to a name that it does not declare. Also if a
/// schema that is needed cannot be read, or one side is a folder and the other is not.
pub fn plan(old: &Stacks, new: &Stacks, catalog: &Catalog, options: &PlanOptions) -> Result<ChangeSet> {
    // Deeply nested functions need a larger stack than the caller's thread has.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let running = thread.spawn_scoped(scope, || change_set::compare(old, new, catalog, options));
        running
            .expect("cfnforge needs to start a thread")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
