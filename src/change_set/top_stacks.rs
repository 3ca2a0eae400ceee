//! Pairs the stacks of two sides by name, gives each its parameter values, and relates their exports and imports.

use std::collections::{BTreeMap, BTreeSet};

use super::PlanOptions;
use super::deployment::Inputs;
use super::difference::Difference;
use super::entries::ForeignOutput;
use super::facts;
use super::report::{Action, ChangeSet, EntryChange, Risk, RiskKind, StackNote};
use super::stack_update::{Run, StackOutcome, StackUpdate, secret_parameters};
use super::stacks::{Stack, Stacks};
use crate::base::diagnostic::Result;
use crate::base::{pointer, text};
use crate::ir::errata::TemplateFacts;
use crate::template::evaluation::{Parameter, Term};
use crate::template::{Entry, GivenValue, ParameterValues};

pub(super) fn compare(sides: [&Stacks; 2], options: &PlanOptions, run: &Run<'_>) -> Result<ChangeSet> {
    let (mut changes, mut exports_at_risk) = (ChangeSet::new(), BTreeMap::new());
    let mut importers = BTreeMap::<String, Vec<&str>>::new();
    for (name, outcome) in outcomes(sides, options, run)? {
        let versions = sides.map(|side| side.top.get(name));
        changes.append(outcome.changes);
        changes.sections.extend(moved(name.as_deref(), versions));
        if let [Some(_), None] = versions {
            let message =
                "only the old side has this stack, so its resources are listed as if it were deleted".to_owned();
            changes.notes.push(StackNote { stack: name.clone(), message });
        }
        exports_at_risk.extend(
            outcome.exports_at_risk.into_iter().map(|at_risk| ((at_risk.stack, at_risk.output), at_risk.export)),
        );
        outcome
            .imports
            .exports
            .into_iter()
            .for_each(|export| importers.entry(export).or_default().extend(name.as_deref()));
    }
    for output in &mut changes.outputs {
        let stacks =
            exports_at_risk.get(&(output.stack.clone(), output.name.clone())).and_then(|export| importers.get(export));
        if let Some((stacks, risk)) = stacks.filter(|stacks| !stacks.is_empty()).zip(output.risks.first_mut()) {
            risk.message +=
                &format!(", as {} {}", text::series(stacks, "and"), if stacks.len() == 1 { "does" } else { "do" });
        }
    }
    changes.notes.extend(undeclared(sides, options));
    Ok(changes)
}

/// Compares each stack. A stack that reads another's output is compared again once that output is found to change.
fn outcomes<'s>(
    sides: [&'s Stacks; 2],
    options: &PlanOptions,
    run: &Run<'_>,
) -> Result<BTreeMap<&'s Option<String>, StackOutcome>> {
    let mut pending = BTreeSet::from_iter(sides.iter().flat_map(|side| side.top.keys()));
    let mut outcomes = BTreeMap::<_, StackOutcome>::new();
    while let Some(name) = pending.pop_first() {
        let versions = sides.map(|side| side.top.get(name));
        let files = versions.map(|stack| Some(&*stack?.file));
        let outcome = StackUpdate { name: name.clone(), files, inputs: inputs(versions, options), is_nested: false }
            .compare(run)?;
        if let Some(stack) = versions[1].and_then(|stack| stack.environment.get("AWS::StackName")) {
            for (output, &is_certain) in &outcome.changed_outputs {
                let output = ForeignOutput { stack: stack.clone(), output: output.to_string() };
                let mut known = run.changed_outputs.borrow_mut();
                if known.get(&output) < Some(&is_certain) {
                    let readers = outcomes.iter().filter(|(_, earlier)| earlier.imports.outputs.contains(&output));
                    pending.extend(readers.map(|(reader, _)| *reader));
                    known.insert(output, is_certain);
                }
            }
        }
        outcomes.insert(name, outcome);
    }
    Ok(outcomes)
}

fn inputs(versions: [Option<&Stack>; 2], options: &PlanOptions) -> [Inputs; 2] {
    // An update stays in one environment, so what either manifest says about it holds for both versions.
    let environment = BTreeMap::from_iter(versions.iter().flatten().flat_map(|stack| &stack.environment));
    let region = environment.get(&"AWS::Region").copied().or(options.region.as_ref()).cloned();
    let partition = region.as_deref().and_then(|region| TemplateFacts::builtin().partition_of(region));
    let suffix = partition.and_then(|partition| facts::under(|facts| &facts.url_suffixes, partition));
    let pseudo = environment.into_iter().chain(suffix.map(|suffix| (&"AWS::URLSuffix", suffix)));
    let shared = Inputs {
        texts: pseudo.map(|(name, value)| ((*name).into(), Some(Term::string(value)))).collect(),
        region,
        secrets: secret_parameters(versions.map(|stack| Some(&*stack?.file))),
    };
    let with = |values: &ParameterValues, previous: &dyn Fn(&str) -> Option<Term>| {
        let mut inputs = shared.clone();
        for name in values.names() {
            let text = if let Some(GivenValue::Text(text)) = values.get(name) {
                Some(Term::string(text))
            } else {
                previous(name)
            };
            inputs.texts.insert(name.into(), text);
        }
        inputs
    };
    let mut old = with(options.old_parameters.as_ref().unwrap_or(&options.parameters), &|_| None);
    let old_root = versions[0].and_then(|stack| stack.file.template.root());
    let new =
        with(&options.parameters, &|name| old.text(name, old_root.and_then(|root| root.get("Parameters")?.get(name))));
    // A parameter cannot keep its unknown value if the new side allows none of the values that the old side does.
    let new_root = versions[1].and_then(|stack| stack.file.template.root());
    for Entry { key: name, value, .. } in old_root.iter().flat_map(|root| root.section("Parameters")) {
        let Some(redeclared) = new_root.and_then(|root| root.get("Parameters")?.get(name)) else { continue };
        let [before, after] = [value, redeclared].map(|declaration| Parameter(declaration).possible_texts());
        let is_disjoint = || BTreeSet::from_iter(&before).is_disjoint(&BTreeSet::from_iter(&after));
        if old.text(name, Some(value)).is_none() && !before.is_empty() && !after.is_empty() && is_disjoint() {
            old.texts.insert(name.clone(), Some(Term::input(&format!("the previous {name}"), before)));
        }
    }
    [old, new]
}

/// The change of a stack's name, account or region between two assemblies.
fn moved(name: Option<&str>, versions: [Option<&Stack>; 2]) -> Option<EntryChange> {
    let (old, new) = (&versions[0]?.environment, &versions[1]?.environment);
    let differing =
        old.iter().filter_map(|(key, before)| Some((key, before, new.get(key).filter(|after| *after != before)?)));
    let changes = Vec::from_iter(differing.map(|(key, before, after)| {
        Difference::new(&pointer::join("", key), Term::string(before), Term::string(after)).report()
    }));
    let message = "deploying creates a second stack, and leaves the old one as it is".to_owned();
    let risks = vec![Risk { kind: RiskKind::StackMove, certain: true, message }];
    let stack = name.map(str::to_owned);
    (!changes.is_empty()).then(|| EntryChange {
        stack,
        name: "Environment".to_owned(),
        action: Action::Modify,
        changes,
        risks,
    })
}

/// A note for each given parameter that no stack declares. Its name may be misspelt.
fn undeclared(sides: [&Stacks; 2], options: &PlanOptions) -> Vec<StackNote> {
    let roots = sides.iter().flat_map(|side| side.top.values()).filter_map(|stack| stack.file.template.root());
    let declared = BTreeSet::from_iter(roots.flat_map(|root| root.section("Parameters")).map(|entry| &*entry.key));
    let given = BTreeSet::from_iter(
        options.old_parameters.iter().chain([&options.parameters]).flat_map(ParameterValues::names),
    );
    let note = |name: &&str| {
        let hint = text::closest(name, declared.iter().copied()).map(|meant| format!("; did you mean {meant}?"));
        StackNote {
            stack: None,
            message: format!("{name} is given a value, but no template declares it{}", hint.unwrap_or_default()),
        }
    };
    given.difference(&declared).map(note).collect()
}
