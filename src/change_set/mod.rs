//! Works out, without asking AWS, what deploying new templates over old ones would do. This is the command `plan`.
//!
//! `stacks` finds the templates of each side, and `deployment` evaluates one with its parameter values. `resources`
//! judges the resources in the order that `references` gives: `difference` finds the values that differ, `rules` says
//! what the schema makes of each, and `risks` what is at stake. `entries` compares the rest of a template.

mod deployment;
mod difference;
mod entries;
mod facts;
mod leaves;
mod nested;
mod noise;
mod pairing;
mod references;
mod refusals;
pub(crate) mod render;
mod report;
mod resources;
mod risks;
mod rules;
mod stack_update;
mod stacks;
mod top_stacks;

use std::collections::BTreeMap;

use globset::GlobMatcher;

pub use report::{
    Action, ChangeSet, EntryChange, Gate, Replacement, ResourceChange, Risk, RiskKind, StackNote, UnknownParameter,
    ValueChange,
};
pub use stacks::Stacks;

use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::glob;
use crate::ir::TypeSource;
use crate::template::ParameterValues;
use rules::RuleBook;
use stack_update::{MOST_STACKS, Run};

/// The options of [`plan`](crate::plan).
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct PlanOptions {
    /// The parameter values of the new side, and of the old side too unless it has its own.
    pub parameters: ParameterValues,
    /// The parameter values of the old side.
    pub old_parameters: Option<ParameterValues>,
    /// The region of each stack whose assembly names none.
    pub region: Option<String>,
    /// Whether to leave out the hashes of the CDK's assets.
    pub ignore_assets: bool,
    /// Globs of the types that hold data, beside those that cfnforge knows.
    pub stateful: Vec<String>,
    /// Globs of the resources that may be replaced or removed. Each is matched against `LogicalId` and
    /// `Stack/LogicalId`.
    pub allow_replacement: Vec<String>,
}

/// Compares two sides. The thread needs a stack of [`STACK_BYTES`](crate::template::limits::STACK_BYTES).
pub(crate) fn compare(old: &Stacks, new: &Stacks, source: &dyn TypeSource, options: &PlanOptions) -> Result<ChangeSet> {
    refusals::check(old.templates().chain(new.templates()))?;
    if old.is_folder() != new.is_folder() {
        return Err(Diagnostic::new("a template cannot be compared with a folder")
            .hint("give two templates or two folders".to_owned())
            .into());
    }
    if old.top.is_empty() && new.top.is_empty() {
        return Err(Diagnostic::new("neither folder holds a template").into());
    }
    let compile = |globs: &[String]| globs.iter().map(|pattern| glob::compile(pattern)).collect::<Result<Vec<_>, _>>();
    let (stateful, allowed) = (compile(&options.stateful)?, compile(&options.allow_replacement)?);
    let matches = |globs: &[GlobMatcher], name: &str| globs.iter().any(|glob| glob.is_match(name));
    let compare_stacks = |follows_derived| -> Result<_> {
        let run = Run {
            rules: RuleBook::new(source, options.region.as_deref()),
            is_stateful: &|type_name| facts::lists(|facts| &facts.stateful, type_name) || matches(&stateful, type_name),
            ignores_assets: options.ignore_assets,
            follows_derived,
            reads_derived: Default::default(),
            stacks: Budget::new(MOST_STACKS),
            changed_outputs: Default::default(),
        };
        let mut changes = top_stacks::compare([old, new], options, &run)?;
        for resource in changes.resources.iter_mut().filter(|resource| resource.is_destructive()) {
            resource.allowed = matches(&allowed, &resource.logical_id) || matches(&allowed, &resource.qualified_id());
        }
        changes.resources.sort_by(|one, other| one.stack.cmp(&other.stack));
        Ok((changes, run.reads_derived.get()))
    };
    let (listed, reads_derived) = compare_stacks(false)?;
    if !reads_derived {
        return Ok(listed);
    }
    // The side effects are whatever else happens if the derived attributes change too.
    let (mut changes, _) = compare_stacks(true)?;
    changes.side_effects = std::mem::replace(&mut changes.resources, listed.resources);
    let listed = BTreeMap::from_iter(changes.resources.iter().map(|resource| (resource.key(), resource)));
    changes.side_effects.retain(|resource| listed.get(&resource.key()) != Some(&resource));
    Ok(changes)
}
