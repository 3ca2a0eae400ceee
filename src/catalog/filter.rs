//! Decides which types to keep, by `--include`, `--exclude` and the lists in override files.

use std::sync::OnceLock;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::catalog::overrides::{NameRules, Overrides, Selector};
use crate::ir::errata::Errata;

/// Selects type names. The command-line flags are one stage and each override file is another, and a name must pass
/// every stage.
#[derive(Debug)]
pub(crate) struct Filter {
    stages: Vec<NameRules>,
    failure: OnceLock<Diagnostic>,
}

impl Filter {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self> {
        let globs = |globs: &[String]| globs.iter().map(|glob| Selector::glob(glob)).collect::<Result<_, _>>();
        let flags = NameRules { include: globs(include)?, exclude: globs(exclude)? };
        Ok(Self { stages: vec![flags], failure: OnceLock::new() })
    }

    pub fn and(mut self, overrides: &Overrides) -> Self {
        self.stages.extend_from_slice(&overrides.selectors);
        self
    }

    pub fn admits(&self, type_name: &str) -> bool {
        self.passes(type_name, None)
    }

    /// Like [`admits`](Self::admits), but a name such as `Custom::Thing` is also included if the schema that serves its
    /// prefix is.
    pub fn admits_served(&self, type_name: &str) -> bool {
        let serving = Errata::builtin().type_prefixes().find(|(prefix, _)| type_name.starts_with(prefix));
        self.passes(type_name, serving.map(|(_, schema_name)| schema_name))
    }

    fn passes(&self, type_name: &str, served_by: Option<&str>) -> bool {
        let any = |selectors: &[Selector], name| selectors.iter().any(|selector| self.matches(selector, name));
        self.stages.iter().all(|NameRules { include, exclude }| {
            let is_included = any(include, type_name) || served_by.is_some_and(|name| any(include, name));
            (include.is_empty() || is_included) && !any(exclude, type_name)
        })
    }

    /// Fails if an override file's regular expression ran past its backtracking limit. The filter's answers must then
    /// be ignored.
    pub fn check(&self) -> Result<(), Diagnostic> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Matches a type by its name, or by a prefix that its schema serves. So `Custom::*` matches the schema of custom
    /// resources.
    fn matches(&self, selector: &Selector, type_name: &str) -> bool {
        let prefixes = Errata::builtin().type_prefixes().filter(|(_, served_by)| *served_by == type_name);
        prefixes.map(|(prefix, _)| prefix).chain([type_name]).any(|name| {
            self.failure.get().is_none() && selector.matches(name).map_err(|error| self.failure.set(error)) == Ok(true)
        })
    }

    /// Warns of each pattern that matches none of the names, which is most likely a typing mistake.
    pub fn idle_globs(&self, type_names: &[&str]) -> Vec<Diagnostic> {
        let patterns = self.stages.iter().flat_map(|stage| stage.include.iter().chain(&stage.exclude));
        let idle = patterns.filter(|pattern| !type_names.iter().any(|name| self.matches(pattern, name)));
        idle.map(|pattern| pattern.diagnostic("matches no type").hint(suggestion(&pattern.text, type_names))).collect()
    }
}

/// Suggests the type that a pattern misspells, or else the service, followed by the `::*` that selects its types.
fn suggestion(pattern: &str, type_names: &[&str]) -> Option<String> {
    let services = type_names.iter().filter_map(|name| Some(name.rsplit_once("::")?.0));
    let service = || text::closest(pattern.trim_end_matches(['*', ':']), services);
    let type_name = text::suggestion(pattern, type_names.iter().copied()).filter(|_| !pattern.ends_with('*'));
    type_name.or_else(|| Some(format!("did you mean `{}::*`?", service()?)))
}
