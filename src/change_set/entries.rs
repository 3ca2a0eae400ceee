//! Compares what a change set does not list: outputs, parameters and the other sections.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use indexmap::IndexMap;

use super::deployment::Deployment;
use super::difference::{Comparer, Difference};
use super::report::{Action, EntryChange, Risk, RiskKind};
use super::stack_update::{StackOutcome, StackUpdate};
use crate::base::pointer;
use crate::template::evaluation::{Form, Function, Term};

type Entries = IndexMap<Arc<str>, Term>;

/// An output whose export changes or is removed.
pub(super) struct ExportAtRisk {
    pub stack: Option<String>,
    pub output: String,
    /// The export's name as JSON.
    pub export: String,
}

/// The name and the two values of each entry that either side has, sorted by name. A missing value is absent.
fn paired([old, new]: [&Entries; 2]) -> impl Iterator<Item = (&Arc<str>, [Term; 2])> {
    let names = BTreeSet::from_iter(old.keys().chain(new.keys()));
    names
        .into_iter()
        .map(move |name| (name, [old, new].map(|side| side.get(name).cloned().unwrap_or_else(Term::absent))))
}

fn entry(
    stack: &StackUpdate<'_>,
    name: &str,
    [old, new]: &[Term; 2],
    differences: &[Difference],
) -> Option<EntryChange> {
    let action = match (old.is_absent(), new.is_absent()) {
        (true, _) => Action::Add,
        (_, true) => Action::Remove,
        _ => Action::Modify,
    };
    let changes = Vec::from_iter(differences.iter().map(Difference::report));
    (!changes.is_empty()).then(|| EntryChange {
        stack: stack.name.clone(),
        name: name.to_owned(),
        action,
        changes,
        risks: Vec::new(),
    })
}

pub(super) fn compare_outputs(
    stack: &StackUpdate<'_>,
    comparer: Comparer<'_>,
    outputs: [&Entries; 2],
    outcome: &mut StackOutcome,
) {
    let export_of = |output: &Term| output.get("Export").get("Name");
    // An export may move to another output, which its importers do not notice.
    let new_exports = HashSet::from_iter(outputs[1].values().map(|output| (export_of(output), output.get("Value"))));
    for (name, values) in paired(outputs) {
        let [old, new] = &values;
        let Some(mut change) = entry(stack, name, &values, &comparer.plain("", old, new)) else { continue };
        let certainty = |differences: Vec<Difference>| differences.iter().map(|difference| difference.is_certain).max();
        let value_changes = certainty(comparer.plain("", &old.get("Value"), &new.get("Value")));
        outcome.changed_outputs.extend(value_changes.map(|is_certain| (name.clone(), is_certain)));
        let export = export_of(old);
        let name_changes = certainty(comparer.plain("", &export, &export_of(new)));
        if let Some(certain) = name_changes.max(value_changes)
            && !export.is_absent()
            && !new_exports.contains(&(export.clone(), old.get("Value")))
        {
            let what = match (name_changes.is_some(), certain) {
                (true, true) => "is removed",
                (true, false) => "may be removed",
                (false, true) => "changes",
                (false, false) => "may change",
            };
            let message = format!("the export {} {what}, which fails while a stack imports it", export.to_json());
            change.risks.push(Risk { kind: RiskKind::ExportChange, certain, message });
            let at_risk = ExportAtRisk {
                stack: stack.name.clone(),
                output: name.to_string(),
                export: export.to_json().to_string(),
            };
            outcome.exports_at_risk.extend((!export.holds_secret()).then_some(at_risk));
        }
        outcome.changes.outputs.push(change);
    }
}

/// An output of another stack, which is named as CloudFormation knows it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ForeignOutput {
    pub stack: String,
    pub output: String,
}

/// The output that a call of `Fn::GetStackOutput` reads, if the term is one and its arguments are known.
pub(super) fn output_read_by(term: &Term) -> Option<ForeignOutput> {
    let argument = argument_of(term, "Fn::GetStackOutput").filter(|argument| !argument.holds_secret())?;
    let text = |key| argument.get(key).text().map(str::to_owned);
    Some(ForeignOutput { stack: text("StackName")?, output: text("OutputName")? })
}

/// What some versions of a stack take from other stacks.
#[derive(Default)]
pub(super) struct Imports {
    /// The names of exports, as JSON.
    pub exports: BTreeSet<String>,
    pub outputs: BTreeSet<ForeignOutput>,
}

impl Imports {
    pub fn of(versions: [&Deployment<'_>; 2]) -> Self {
        let mut imports = Self::default();
        for version in versions {
            let terms =
                version.resources.values().flat_map(|resource| resource.terms()).chain(version.outputs.values());
            for part in terms.flat_map(Term::all) {
                imports.exports.extend(argument_of(part, "Fn::ImportValue").map(|name| name.to_json().to_string()));
                imports.outputs.extend(output_read_by(part));
            }
        }
        imports
    }

    pub fn append(&mut self, mut other: Self) {
        self.exports.append(&mut other.exports);
        self.outputs.append(&mut other.outputs);
    }
}

fn argument_of<'t>(term: &'t Term, function: &str) -> Option<&'t Term> {
    match term.form() {
        Form::Call(Function::Other(called), arguments) if **called == *function => arguments.first(),
        _ => None,
    }
}

pub(super) fn parameters(
    stack: &StackUpdate<'_>,
    comparer: Comparer<'_>,
    [old, new]: [&Deployment<'_>; 2],
) -> Vec<EntryChange> {
    let without_value = |entry: &Term| match entry.is_absent() {
        true => entry.clone(),
        false => Term::object(
            entry.entries().filter(|(key, _)| &***key != "Value").map(|(key, value)| (key.clone(), value.clone())),
        ),
    };
    let change = |(name, values): (&Arc<str>, [Term; 2])| {
        let [before, after] = &values;
        let mut differences = comparer.plain("", &without_value(before), &without_value(after));
        let is_default = |entry: &Term| entry.get("Value") == entry.get("Default");
        if !stack.is_nested && !values.iter().any(Term::is_absent) && !values.iter().all(is_default) {
            differences.extend(comparer.plain("/Value", &before.get("Value"), &after.get("Value")));
        }
        entry(stack, name, &values, &differences)
    };
    paired([&old.parameters, &new.parameters]).filter_map(change).collect()
}

pub(super) fn sections(
    stack: &StackUpdate<'_>,
    comparer: Comparer<'_>,
    [old, new]: [&Deployment<'_>; 2],
) -> Vec<EntryChange> {
    // One of the keys of such a mapping is a secret, so the mapping is compared as one hidden text.
    let hidden_if_secret = |(name, mapping): (&Arc<str>, &Term)| {
        let is_secret = old.secret_mappings.contains(name) || new.secret_mappings.contains(name);
        let hidden = || Term::string(&FixedState::default().hash_one(mapping).to_string()).concealed();
        (name.clone(), if is_secret { hidden() } else { mapping.clone() })
    };
    let change = |(name, mut values): (&Arc<str>, [Term; 2])| {
        for section in values.iter_mut().filter(|section| &**name == "Mappings" && !section.is_absent()) {
            *section = Term::object(section.entries().map(hidden_if_secret));
        }
        entry(stack, name, &values, &comparer.plain("", &values[0], &values[1]))
    };
    let mut changes = Vec::from_iter(paired([&old.sections, &new.sections]).filter_map(change));
    let mut wiring = Vec::new();
    for (id, after) in &new.resources {
        let Some(before) = old.resources.get(id) else { continue };
        for key in ["Condition", "DependsOn"] {
            let [before, after] = [before, after].map(|resource| resource.wiring.get(key));
            wiring.extend(
                (before != after).then(|| Difference::new(&pointer::join(&pointer::join("", id), key), before, after)),
            );
        }
    }
    wiring.sort_by(|one, other| one.path.cmp(&other.path));
    changes.extend(entry(stack, "Resources", &[Term::object([]), Term::object([])], &wiring));
    changes
}
