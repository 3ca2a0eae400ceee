//! Compares the two versions of one stack, and of the stacks that it nests.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::deployment::{Deployment, Inputs};
use super::difference::Comparer;
use super::entries::{ForeignOutput, Imports};
use super::leaves::Target;
use super::report::{ChangeSet, StackNote, UnknownParameter};
use super::resources::{ResourceOutcomes, ResourceUpdates};
use super::rules::RuleBook;
use super::stacks::StackFile;
use super::{entries, risks};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::template::evaluation::{Parameter, Term};

/// How many stacks one plan may compare. Each level of nested stacks can multiply their number.
pub(super) const MOST_STACKS: usize = 10_000;

/// The budget for trying cases and pairing list items in one stack.
const COMPARISON_STEPS: usize = 10_000_000;

/// What the comparisons of all stacks share.
pub(super) struct Run<'r> {
    pub rules: RuleBook<'r>,
    pub is_stateful: &'r dyn Fn(&str) -> bool,
    pub ignores_assets: bool,
    /// Whether an update in place is taken to change the attributes that the service derives, such as a version number.
    pub follows_derived: bool,
    /// Whether anything reads a derived attribute that may change.
    pub reads_derived: Cell<bool>,
    pub stacks: Budget,
    /// The outputs of the stacks compared so far whose values change, and whether each is certain to.
    pub changed_outputs: RefCell<BTreeMap<ForeignOutput, bool>>,
}

/// The old and the new version of one stack. A version that has no file does not exist.
pub(super) struct StackUpdate<'s> {
    pub name: Option<String>,
    pub files: [Option<&'s StackFile>; 2],
    pub inputs: [Inputs; 2],
    /// Whether the stack is nested, so that its parent's changes show what its parameters are given.
    pub is_nested: bool,
}

pub(super) struct StackOutcome {
    pub changes: ChangeSet,
    /// The outputs whose values change, and whether each is certain to.
    pub changed_outputs: BTreeMap<Arc<str>, bool>,
    pub exports_at_risk: Vec<entries::ExportAtRisk>,
    pub imports: Imports,
}

/// The parameters that have `NoEcho` in any of the templates.
pub(super) fn secret_parameters(files: [Option<&StackFile>; 2]) -> BTreeSet<Arc<str>> {
    let declared =
        files.into_iter().filter_map(|file| file?.template.root()).flat_map(|root| root.section("Parameters"));
    declared.filter(|entry| Parameter(&entry.value).is_secret()).map(|entry| entry.key.clone()).collect()
}

impl StackUpdate<'_> {
    pub fn compare(&self, run: &Run<'_>) -> Result<StackOutcome> {
        if !run.stacks.affords(1) {
            return Err(Diagnostic::new(format!("there are more than {}", text::count(MOST_STACKS, "stack"))).into());
        }
        let deployment = |side: usize| match self.files[side] {
            Some(file) => Deployment::new(file, &self.inputs[side], run.ignores_assets),
            None => Ok(Deployment::default()),
        };
        let (old, new, steps) = (deployment(0)?, deployment(1)?, Budget::new(COMPARISON_STEPS));
        let ResourceOutcomes { mut changes, renewed_outputs, nested } =
            ResourceUpdates::new(self, run, [&old, &new], &steps).settle()?;
        risks::add_renames(run, [&old, &new], &mut changes)?;

        let mut outcome = StackOutcome {
            changes: ChangeSet::new(),
            changed_outputs: BTreeMap::new(),
            exports_at_risk: Vec::new(),
            imports: Imports::of([&old, &new]),
        };
        outcome.changes.resources = changes;
        let comparer = Comparer::new(
            &|_, _, attribute| Target { is_identifier: attribute.is_none(), ..Target::default() },
            &steps,
        );
        entries::compare_outputs(self, comparer, [&old.outputs, &renewed_outputs], &mut outcome);
        // Every parameter and section of a stack that comes or goes differs, which says nothing.
        if self.files.iter().all(Option::is_some) {
            outcome.changes.parameters = entries::parameters(self, comparer, [&old, &new]);
            outcome.changes.sections = entries::sections(self, comparer, [&old, &new]);
            // A template that only one side has at hand may hide any change, so its stack is not passed over in silence.
            let is_one_sided = |id: &Arc<str>| old.resources[id].nested.is_some() != new.resources[id].nested.is_some();
            if self.name.is_none() || !outcome.changes.is_empty() || nested.unfollowed.iter().any(is_one_sided) {
                outcome.changes.unknown_parameters = self.unknown_parameters([&old, &new]);
                outcome.changes.notes = self.notes([&old, &new], &nested.unfollowed);
            }
        }
        for mut child in nested.outcomes {
            outcome.changes.append(child.changes);
            outcome.exports_at_risk.append(&mut child.exports_at_risk);
            outcome.imports.append(child.imports);
        }
        Ok(outcome)
    }

    fn unknown_parameters(&self, [old, new]: [&Deployment<'_>; 2]) -> Vec<UnknownParameter> {
        let is_unknown = |name: &Arc<str>| {
            [old, new].iter().all(|side| {
                side.parameters.get(name).is_some_and(|entry| entry.get("Value") == Term::input(name, Vec::new()))
            })
        };
        let mut users = BTreeMap::<Arc<str>, BTreeSet<String>>::new();
        for (id, resource) in &new.resources {
            for name in resource.terms().into_iter().flat_map(Term::inputs).filter(is_unknown) {
                users.entry(name).or_default().insert(id.to_string());
            }
        }
        let unknown = |(name, ids): (Arc<str>, BTreeSet<String>)| UnknownParameter {
            stack: self.name.clone(),
            name: name.to_string(),
            resources: ids.into_iter().collect(),
        };
        users.into_iter().filter(|_| !self.is_nested).map(unknown).collect()
    }

    fn notes(&self, [old, new]: [&Deployment<'_>; 2], unfollowed: &BTreeSet<Arc<str>>) -> Vec<StackNote> {
        let macros = new.macros.iter().map(|name| format!("what the macro {name} makes of the template is unknown"));
        let nested = unfollowed.iter().map(|id| {
            let side = match [old, new].map(|side| side.resources[id].nested.is_some()) {
                [true, _] => "new ",
                [_, true] => "old ",
                _ => "",
            };
            format!("the {side}template of the nested stack {id} is not at hand, so changes inside it are unknown")
        });
        macros.chain(nested).map(|message| StackNote { stack: self.name.clone(), message }).collect()
    }
}
