//! Decides what happens to each resource of one stack, and carries that along the references to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::deployment::{Deployment, Resource};
use super::difference::{Comparer, Difference};
use super::leaves::{Side, Target};
use super::nested::{self, NestedOutcomes, NestedStack};
use super::references::{Fate, in_order_of_references, owner_of};
use super::report::{Action, Replacement, ResourceChange};
use super::stack_update::{Run, StackOutcome, StackUpdate};
use super::{entries, facts, risks};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::{pointer, text};
use crate::ir::errata::TemplateFacts;
use crate::template::evaluation::{Form, Term, can_hold};
use crate::template::{UNKNOWN_TEXT, expansions};

/// The outcome for all resources of a stack.
pub(super) struct ResourceOutcomes {
    /// The resources that change, sorted by logical id.
    pub changes: Vec<ResourceChange>,
    /// The new version's outputs, in which the references whose values change are marked.
    pub renewed_outputs: IndexMap<Arc<str>, Term>,
    pub nested: NestedOutcomes,
}

pub(super) struct ResourceUpdates<'a, 'r> {
    stack: &'a StackUpdate<'a>,
    run: &'a Run<'r>,
    old: &'a Deployment<'a>,
    new: &'a Deployment<'a>,
    steps: &'a Budget,
    fates: HashMap<Arc<str>, Fate>,
    /// The start of each logical id that a loop over unknown items makes, in either version.
    looped_prefixes: BTreeSet<&'a str>,
}

impl<'a, 'r> ResourceUpdates<'a, 'r> {
    pub fn new(
        stack: &'a StackUpdate<'a>,
        run: &'a Run<'r>,
        [old, new]: [&'a Deployment<'a>; 2],
        steps: &'a Budget,
    ) -> Self {
        let ids = old.resources.keys().chain(new.resources.keys());
        let looped_prefixes = ids.filter_map(|id| Some(id.split_once(UNKNOWN_TEXT)?.0)).collect();
        Self { stack, run, old, new, steps, fates: HashMap::default(), looped_prefixes }
    }

    /// Judges each resource after those that it refers to. Resources that refer to each other under different
    /// conditions are judged again until nothing changes.
    pub fn settle(mut self) -> Result<ResourceOutcomes> {
        // A fate only gets graver, and has few degrees, so this limit is for circles of many attributes.
        const MOST_VISITS: usize = 16;
        let (mut pending, users) = in_order_of_references(self.new);
        pending.extend(self.old.resources.keys().filter(|id| !self.new.resources.contains_key(*id)));
        let mut is_pending = HashSet::from_iter(pending.iter().copied());
        let (mut visits, mut results) = (HashMap::<_, usize>::default(), BTreeMap::new());
        while let Some(id) = pending.pop_front() {
            is_pending.remove(id);
            let (change, child) = self.judge(id)?;
            let fate = Fate::of(change.as_ref(), child.as_ref());
            if fate != Fate::default()
                && self.fates.get(id) != Some(&fate)
                && *visits.entry(id).and_modify(|count| *count += 1).or_default() < MOST_VISITS
            {
                pending.extend(users.get(&**id).into_iter().flatten().filter(|user| is_pending.insert(**user)));
                self.fates.insert(id.clone(), fate);
            }
            results.insert(id, (change, child));
        }
        let renewed_outputs =
            self.new.outputs.iter().map(|(name, output)| (name.clone(), self.renew(output))).collect();
        let mut settled = ResourceOutcomes { changes: Vec::new(), renewed_outputs, nested: NestedOutcomes::default() };
        for (id, (change, child)) in results {
            let is_stack = |resource: &Resource<'_>| {
                resource.exists.truth() != Some(false)
                    && facts::under(|facts| &facts.nested, &resource.type_name).is_some()
            };
            if child.is_none() && [self.old, self.new].iter().all(|side| side.resources.get(id).is_some_and(is_stack)) {
                settled.nested.unfollowed.insert(id.clone());
            }
            settled.changes.extend(change);
            settled.nested.outcomes.extend(child);
        }
        Ok(settled)
    }

    /// Marks the references in a term of the new version whose values the update changes.
    fn renew(&self, term: &Term) -> Term {
        let changed_outputs = self.run.changed_outputs.borrow();
        if self.fates.is_empty() && changed_outputs.is_empty() {
            return term.clone();
        }
        term.rewrite(&|part| {
            let (cause, is_certain) = match part.form() {
                Form::Reference { id, attribute } => {
                    let (id, resource) = owner_of(self.new, id)?;
                    let (fate, attribute) = (self.fates.get(id)?, attribute.as_deref());
                    fate.cause(id, &resource.type_name, attribute).or_else(|| {
                        let derived = attribute.filter(|name| fate.may_change_derived(&resource.type_name, name))?;
                        self.run.reads_derived.set(true);
                        self.run.follows_derived.then(|| (format!("{id}.{derived} may change"), false))
                    })?
                }
                _ => {
                    let read = entries::output_read_by(part)?;
                    let is_certain = *changed_outputs.get(&read)?;
                    let verb = if is_certain { "changes" } else { "may change" };
                    (format!("the output {} of {} {verb}", read.output, read.stack), is_certain)
                }
            };
            Some(Term::new(Form::Renewed { reference: part.clone(), cause: cause.into(), is_certain }))
        })
    }

    fn target(&self, side: Side, id: &Arc<str>, attribute: Option<&str>) -> Target {
        let [old, new] = [self.old, self.new].map(|version| present(version, id));
        let Some(resource) = (if let Side::Old = side { old } else { new }) else {
            return Target { is_identifier: attribute.is_none(), ..Target::default() };
        };
        // A schema that cannot be read is reported when its resource changes. Here it only makes the answer vaguer.
        let ref_property = self.run.rules.of(&resource.type_name).ok().and_then(|rules| rules.ref_property());
        let is_identifier = attribute.is_none_or(|name| name == "Arn" || Some(name) == ref_property.as_deref());
        let stated =
            attribute.or(ref_property.as_deref()).map_or_else(Term::absent, |name| resource.properties.get(name));
        let is_generated = attribute.is_none() && ref_property.is_some() && stated.is_absent();
        let value = Some(stated).filter(|value| old.and(new).is_some() && value.known_text().is_some());
        Target { value, is_identifier, is_fresh: old.is_none() && is_generated }
    }

    /// What happens to one resource and, if it is a nested stack whose templates are at hand, inside it.
    fn judge(&self, id: &Arc<str>) -> Result<(Option<ResourceChange>, Option<StackOutcome>)> {
        let [old, new] = [self.old, self.new].map(|version| present(version, id));
        let Some(latest) = new.or(old) else { return Ok((None, None)) };
        let renewed = new.map(|new| Resource {
            type_name: new.type_name.clone(),
            exists: new.exists.clone(),
            properties: self.renew(&new.properties),
            attributes: self.renew(&new.attributes),
            wiring: new.wiring.clone(),
            nested: new.nested,
        });
        let new = renewed.as_ref();
        let [existed, exists] = [old, new]
            .map(|resource| resource.map_or_else(|| Term::boolean(false), |resource| resource.exists.clone()));
        let can = |test: &Term| can_hold(test, self.steps);
        let is_settled = existed == exists;
        let may_go = !is_settled && can(&existed.and(&exists.negated()));
        let may_come = !is_settled && can(&exists.and(&existed.negated()));
        let stays = existed.and(&exists);

        let nested = NestedStack::of(id, [old, new]);
        let mut child = nested.as_ref().map(|nested| nested.compare(self.stack, self.run)).transpose()?;
        let differences = match old.zip(new) {
            Some((old, new)) => self.differences([old, new], &stays, nested.as_ref().zip(child.as_ref()))?,
            None => Vec::new(),
        };
        let replacement = differences.iter().map(|difference| difference.replacement).max();
        let (action, certain) = match replacement {
            _ if may_go => (Action::Remove, !can(&existed.negated()) && !can(&exists)),
            None | Some(Replacement::No) if may_come => (Action::Add, !can(&existed) && !can(&exists.negated())),
            Some(_) => (Action::Modify, differences.iter().any(|difference| difference.is_certain)),
            None => return Ok((None, child)),
        };
        let mut change = ResourceChange {
            stack: self.stack.name.clone(),
            logical_id: id.to_string(),
            type_name: latest.type_name.to_string(),
            action,
            replacement: replacement.filter(|_| action == Action::Modify).unwrap_or(Replacement::No),
            certain: certain && (old.and(new).is_some() || !self.may_be_looped(id)),
            allowed: false,
            changes: differences.iter().map(Difference::report).collect(),
            risks: Vec::new(),
            notes: Vec::new(),
        };
        if (may_go || may_come) && !certain {
            let names = Vec::from_iter(&existed.inputs() | &exists.inputs());
            let unknown = if names.is_empty() { "an unknown value".to_owned() } else { text::series(&names, "and") };
            change.notes.push(format!("whether it exists depends on {unknown}"));
        }
        self.explain(&mut change, &differences)?;
        risks::add(self.run, &mut change, [old, new], &differences, &mut child)?;
        Ok((Some(change), child))
    }

    /// Whether a loop over unknown items, in either version, may be what makes a resource.
    fn may_be_looped(&self, id: &str) -> bool {
        id.char_indices().any(|(end, _)| self.looped_prefixes.contains(&id[..end]))
    }

    /// The differences of a resource that both versions have, in the deployments in which the test `stays` holds.
    fn differences(
        &self,
        [old, new]: [&Resource<'_>; 2],
        stays: &Term,
        nested: Option<(&NestedStack<'_>, &StackOutcome)>,
    ) -> Result<Vec<Difference>> {
        let if_staying = |value: &Term| Term::choice(stays, value.clone(), Term::absent());
        let targets = |side, id: &Arc<str>, attribute: Option<&str>| self.target(side, id, attribute);
        let comparer = Comparer::new(&targets, self.steps);
        if old.type_name != new.type_name {
            let [before, after] = [old, new].map(|resource| Term::string(&resource.type_name));
            let change = Difference { replacement: Replacement::Yes, ..Difference::new("/Type", before, after) };
            return Ok(Vec::from_iter(can_hold(stays, self.steps).then_some(change)));
        }
        let [before, after] = nested::own_properties([old, new], nested.map(|(nested, _)| nested));
        let mut differences = Vec::new();
        if before != after {
            let rules = self.run.rules.of(&new.type_name)?;
            differences =
                comparer.compare("/Properties", &rules.properties(), &if_staying(&before), &if_staying(&after));
        }
        for mut difference in comparer.plain("", &if_staying(&old.attributes), &if_staying(&new.attributes)) {
            // A macro beside `Properties` may rewrite any of them.
            if pointer::is_within(&difference.path, "/Fn::Transform") {
                difference.replacement = Replacement::Maybe;
            }
            differences.push(difference);
        }
        if let Some((nested, outcome)) = nested.filter(|_| differences.is_empty()) {
            differences.extend(nested.difference(outcome, [old, new]));
        }
        Ok(differences)
    }

    /// Notes why a replacement is left open, and what else cannot be known about a modified resource.
    fn explain(&self, change: &mut ResourceChange, differences: &[Difference]) -> Result<()> {
        if change.replacement == Replacement::Maybe {
            let rules = self.run.rules.of(&change.type_name)?;
            let open =
                Vec::from_iter(differences.iter().filter(|difference| difference.replacement == Replacement::Maybe));
            let conditional = open.iter().filter(|difference| rules.is_conditional(&difference.path));
            let names =
                BTreeSet::from_iter(conditional.filter_map(|difference| pointer::segments(&difference.path).nth(1)));
            change.notes.extend(rules.doubt.clone());
            if !names.is_empty() {
                let names = text::series(&Vec::from_iter(names), "or");
                change.notes.push(format!("the schema does not say when a change of {names} replaces it"));
            }
        }
        let generates = expansions::of(&change.type_name)
            .flat_map(|expansion| &expansion.generates)
            .any(|generates| generates.names != ["{id}"]);
        if generates && TemplateFacts::builtin().transform_of(&change.type_name).is_some() {
            change.notes.push(
                "it is compared as written, so the resources that SAM generates from it are not listed".to_owned(),
            );
        }
        Ok(())
    }
}

/// The resource with a logical id, unless its condition is false.
fn present<'d, 's>(version: &'d Deployment<'s>, id: &str) -> Option<&'d Resource<'s>> {
    version.resources.get(id).filter(|resource| resource.exists.truth() != Some(false))
}
