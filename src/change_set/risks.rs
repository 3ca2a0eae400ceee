//! Says what is at stake when a resource is removed, replaced or renamed.

use foldhash::HashMap;

use super::deployment::{Deployment, Resource};
use super::difference::Difference;
use super::facts;
use super::report::{Action, Replacement, ResourceChange, Risk, RiskKind};
use super::stack_update::{Run, StackOutcome};
use crate::base::diagnostic::Result;
use crate::base::{pointer, text};
use crate::ir::errata::TemplateFacts;
use crate::template::evaluation::{Form, Function, Term};

/// What is left of a resource that its stack lets go of, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remains {
    Nothing,
    Snapshot,
    Resource,
}

/// Adds the risks of one resource. `child` is the outcome of the stack that the resource nests, if that was followed.
pub(super) fn add(
    run: &Run<'_>,
    change: &mut ResourceChange,
    [old, new]: [Option<&Resource<'_>>; 2],
    differences: &[Difference],
    child: &mut Option<StackOutcome>,
) -> Result<()> {
    if let Some(old) = old.filter(|_| change.is_destructive()) {
        add_data_loss(run, change, old, new, child);
    }
    if let Some((old, new)) = old.zip(new) {
        if old.type_name != new.type_name {
            let message = "CloudFormation refuses to change the type of a logical id".to_owned();
            change.risks.push(Risk { kind: RiskKind::TypeChange, certain: true, message });
        } else if change.replacement != Replacement::No {
            add_name_conflict(run, change, new, differences)?;
        }
    }
    if new.is_some_and(|new| new.properties.is_invalid() && new.exists.truth() == Some(true)) {
        let message = "the update fails, because a mapping or a list lacks the entry that it looks up".to_owned();
        change.risks.push(Risk { kind: RiskKind::FailedLookup, certain: true, message });
    }
    Ok(())
}

fn add_data_loss(
    run: &Run<'_>,
    change: &mut ResourceChange,
    old: &Resource<'_>,
    new: Option<&Resource<'_>>,
    child: &mut Option<StackOutcome>,
) {
    // A removal follows the policy that is deployed, and a replacement the one that comes with the update.
    let on_removal = remains(&old.attributes.get("DeletionPolicy"), default_on_deletion(old), &old.type_name);
    let replacing = new.filter(|_| change.changes.iter().any(|value| value.replacement != Replacement::No));
    let (least, most) = match replacing
        .map(|new| remains(&new.attributes.get("UpdateReplacePolicy"), Remains::Nothing, &old.type_name))
    {
        Some(on_replacement) if change.action == Action::Modify => on_replacement,
        // The resource is removed in some deployments and replaced in others.
        Some(on_replacement) => (on_removal.0.min(on_replacement.0), on_removal.1.max(on_replacement.1)),
        None => on_removal,
    };
    // The resources of a nested stack that is removed speak for themselves, unless they are retained with it.
    let is_followed = child.is_some() && new.is_none();
    if is_followed && least == Remains::Resource {
        *child = None;
    }
    let is_stateful = (run.is_stateful)(&old.type_name) && !is_followed;
    let subject = if change.action == Action::Modify { "the old resource" } else { "it" };
    match least {
        Remains::Resource => change.notes.push(format!("{subject} is retained, outside the stack")),
        Remains::Snapshot => change.notes.push(format!("{subject} is deleted after a snapshot")),
        Remains::Nothing if is_stateful => {
            let is_refused = new.is_some_and(|new| new.type_name != old.type_name);
            let certain =
                most == Remains::Nothing && change.certain && change.replacement != Replacement::Maybe && !is_refused;
            let message = if certain { "its data is deleted" } else { "its data may be deleted" };
            change.risks.push(Risk { kind: RiskKind::DataLoss, certain, message: message.to_owned() });
            if change.action == Action::Modify
                && remains(&old.attributes.get("DeletionPolicy"), Remains::Nothing, &old.type_name).0 > Remains::Nothing
            {
                change.notes.push("DeletionPolicy does not cover a replacement; UpdateReplacePolicy does".to_owned());
            }
        }
        Remains::Nothing => {}
    }
}

fn default_on_deletion(resource: &Resource<'_>) -> Remains {
    let needed_absent = facts::under(|facts| &facts.snapshot_by_default, &resource.type_name);
    let is_met = needed_absent.is_some_and(|names| names.iter().all(|name| resource.properties.get(name).is_absent()));
    if is_met { Remains::Snapshot } else { Remains::Nothing }
}

/// The least and the most that a policy can leave of a resource.
fn remains(policy: &Term, default: Remains, type_name: &str) -> (Remains, Remains) {
    let has_snapshots = || TemplateFacts::builtin().snapshots.iter().any(|name| name == type_name);
    let only = match (policy.form(), policy.text()) {
        (Form::Absent, _) => default,
        (_, Some("Retain" | "RetainExceptOnCreate")) => Remains::Resource,
        (_, Some("Snapshot")) if has_snapshots() => Remains::Snapshot,
        (_, Some(_)) => Remains::Nothing,
        (Form::Call(Function::If, arguments), _) if let [_, yes, no] = &arguments[..] => {
            let [yes, no] = [yes, no].map(|branch| remains(branch, default, type_name));
            return (yes.0.min(no.0), yes.1.max(no.1));
        }
        _ => return (Remains::Nothing, Remains::Resource),
    };
    (only, only)
}

/// The properties that name a resource, with their values, if the template chooses its name.
fn custom_name(run: &Run<'_>, resource: &Resource<'_>) -> Result<Option<Vec<(String, Term)>>> {
    let rules = run.rules.of(&resource.type_name)?;
    let Some(naming) = rules.name_properties() else { return Ok(None) };
    let values = Vec::from_iter(naming.names.iter().map(|name| ((*name).to_owned(), resource.properties.get(name))));
    Ok((!values[..naming.needed].iter().any(|(_, value)| value.is_absent())).then_some(values))
}

fn add_name_conflict(
    run: &Run<'_>,
    change: &mut ResourceChange,
    new: &Resource<'_>,
    differences: &[Difference],
) -> Result<()> {
    let Some(name) = custom_name(run, new)? else { return Ok(()) };
    let is_of_name = |difference: &&Difference| {
        name.iter().any(|(key, _)| pointer::is_within(&difference.path, &pointer::join("/Properties", key)))
    };
    // A name that may change is why the resource may be replaced, so it is no conflict.
    if differences.iter().any(|difference| is_of_name(&difference)) {
        return Ok(());
    }
    let set = Vec::from_iter(name.iter().filter(|(_, value)| !value.is_absent()));
    let is_sure = !run.rules.of(&new.type_name)?.deletes_first() && !set.iter().any(|(_, value)| value.may_be_absent());
    let verb = match change.replacement {
        _ if !is_sure => "may fail",
        Replacement::Yes => "fails",
        _ => "would fail",
    };
    let keys = text::series(&Vec::from_iter(set.iter().map(|(key, _)| key.as_str())), "and");
    let message = format!("the replacement {verb}, because the old resource still has the same {keys}");
    change.risks.push(Risk {
        kind: RiskKind::NameConflict,
        certain: is_sure && change.replacement == Replacement::Yes,
        message,
    });
    Ok(())
}

/// Pairs each removed resource with an added one of its type that has the same name, or else the same properties.
pub(super) fn add_renames(
    run: &Run<'_>,
    [old, new]: [&Deployment<'_>; 2],
    changes: &mut [ResourceChange],
) -> Result<()> {
    if !changes.iter().any(|change| change.action == Action::Remove)
        || !changes.iter().any(|change| change.action == Action::Add)
    {
        return Ok(());
    }
    // The resources that a renamed one refers to may have been renamed too.
    let without_ids = |term: &Term| {
        term.rewrite(&|part| matches!(part.form(), Form::Reference { .. }).then(|| Term::input("", Vec::new())))
    };
    for by_name in [true, false] {
        let mut candidates = HashMap::<_, [Vec<usize>; 2]>::default();
        for (index, change) in changes
            .iter()
            .enumerate()
            .filter(|(_, change)| change.action != Action::Modify && !change.has_risk(RiskKind::Rename))
        {
            let side = usize::from(change.action == Action::Add);
            let resource = &[old, new][side].resources[&*change.logical_id];
            let key = match by_name {
                true => custom_name(run, resource)?.map(|name| Term::list(name.into_iter().map(|(_, value)| value))),
                false => Some(without_ids(&resource.properties)),
            };
            key.into_iter().for_each(|key| candidates.entry((&resource.type_name, key)).or_default()[side].push(index));
        }
        for [removed, added] in candidates.into_values() {
            let (&[removed], &[added]) = (&removed[..], &added[..]) else { continue };
            let (old_id, new_id) = (changes[removed].logical_id.clone(), changes[added].logical_id.clone());
            // Conditions that switch between two resources rename nothing, and some ids are meant to change.
            let is_switched = new.resources.contains_key(&*old_id) || old.resources.contains_key(&*new_id);
            if !is_switched && !facts::lists(|facts| &facts.assets.hashed_ids, &changes[added].type_name) {
                let rename = |message| Risk { kind: RiskKind::Rename, certain: false, message };
                changes[removed]
                    .risks
                    .push(rename(format!("it seems to be renamed to {new_id}, which makes a new resource")));
                changes[added]
                    .risks
                    .push(rename(format!("it seems to be {old_id} under a new logical id, and starts afresh")));
            }
            if by_name {
                let certain = changes[removed].certain && changes[added].certain;
                let message = format!(
                    "creating it {}, because {old_id} still has its name",
                    if certain { "fails" } else { "may fail" }
                );
                changes[added].risks.insert(0, Risk { kind: RiskKind::NameConflict, certain, message });
            }
        }
    }
    Ok(())
}
