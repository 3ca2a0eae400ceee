//! Compares two surfaces of one output, to find what code written against the old one can no longer rely on.
//!
//! Items are paired by the property paths that lead to them. If every pair has the same names, and every old member is
//! still there with the same type, then all old code still works. Each break carries the codes of the schema changes
//! that could have caused it, so that one edit is reported as one change.

use std::collections::BTreeSet;
use std::mem::discriminant;

use foldhash::{HashMap, HashSet};

use super::path::{PathId, Paths};
use super::rules::*;
use super::ruling::{Ruling, quote};
use crate::base::budget::Budget;
use crate::base::codes::Explanation;
use crate::emit::surface::{Item, Leaf, Member, ROOT, Source, Surface};
use crate::model::choices;
use crate::model::pairing::{PairWalk, Turn};

/// The codes of the schema changes that could cause a break, in groups, with the likeliest group first.
pub(super) type Causes = &'static [&'static [&'static Explanation]];

const RETYPING: Causes = &[
    &[ALTERNATIVE_ADDED, ALTERNATIVE_REMOVED],
    &[TYPE_CHANGED, TYPE_NARROWED, TYPE_WIDENED, ATTRIBUTE_TYPE_CHANGED],
    &[ENUM_ADDED, ENUM_REMOVED, ENUM_CASE_CHANGED, PROPERTY_REMOVED, ATTRIBUTE_REMOVED],
    &[KEYS_NARROWED, KEYS_WIDENED],
];
/// Adding or removing other alternatives rarely changes the type of an alternative, so that cause comes last.
const RETYPING_OF_ALTERNATIVE: Causes = &[RETYPING[1], RETYPING[2], RETYPING[3], RETYPING[0]];
const REQUIRING: Causes = &[&[REQUIRED_PROPERTY_ADDED, REQUIREMENT_ADDED, REQUIREMENT_REMOVED, READ_ONLY_REMOVED]];

pub(super) struct Break {
    pub path: PathId,
    /// Whether the path starts at an attribute.
    pub is_output: bool,
    pub causes: Causes,
    /// The change to report if no change of the schema explains the break.
    pub ruling: Ruling,
}

pub(super) struct Breaks<'m> {
    pub paths: Paths<'m>,
    pub found: Vec<Break>,
    /// False if the limit on work was reached.
    pub is_complete: bool,
}

/// Finds what `new` breaks in `old`. `output` is what messages call the output, such as "Rust".
pub(super) fn breaks<'m>(output: &str, old: &'m Surface<'m>, new: &'m Surface<'m>) -> Breaks<'m> {
    let members = old.values().chain(new.values()).map(|item| 1 + item.members.len());
    let budget = Budget::new(1_000_000 + 16 * members.sum::<usize>());
    let (paths, found, walk, aliases) = Default::default();
    let mut comparison = SurfaceComparison { output, old, new, paths, found, walk, aliases };
    comparison.pair([ROOT; 2], Spot { path: Paths::ROOT, is_output: false });
    comparison.run(&budget);
    // A spec may have types that nothing uses. They have no property path, so they are paired by name.
    for key in unused(old) {
        let site = Spot { path: comparison.paths.join(Paths::ROOT, key), is_output: true };
        comparison.pair([key; 2], site);
        if !new.contains_key(key) {
            let message = format!("the unused type {} was removed from {output}", quote(key));
            comparison.report(site, &[], SIGNATURE_CHANGED, message);
        }
    }
    comparison.run(&budget);
    Breaks { paths: comparison.paths, found: comparison.found, is_complete: !budget.is_spent() }
}

/// The keys of the items that the root does not lead to.
fn unused<'m>(surface: &Surface<'m>) -> impl Iterator<Item = &'m str> {
    let (mut left, mut pending) = (BTreeSet::from_iter(surface.keys().copied()), vec![ROOT]);
    while let Some(key) = pending.pop() {
        let members = surface.get(key).filter(|_| left.remove(key)).into_iter().flat_map(|item| item.members.values());
        pending.extend(members.filter_map(|member| if let Leaf::Item(key) = member.leaf { Some(key) } else { None }));
    }
    left.into_iter()
}

#[derive(Clone, Copy)]
struct Spot {
    path: PathId,
    is_output: bool,
}

struct SurfaceComparison<'o, 'm> {
    output: &'o str,
    old: &'m Surface<'m>,
    new: &'m Surface<'m>,
    paths: Paths<'m>,
    found: Vec<Break>,
    walk: PairWalk<[&'m str; 2], ([&'m Item<'m>; 2], Spot)>,
    aliases: HashSet<(&'m str, Option<&'m str>)>,
}

impl<'m> SurfaceComparison<'_, 'm> {
    fn pair(&mut self, keys: [&'m str; 2], site: Spot) {
        if let (Some(before), Some(after)) = (self.old.get(keys[0]), self.new.get(keys[1])) {
            // Pairs below attributes wait, because the schema's changes are mostly reported at properties.
            self.walk.visit(if site.is_output { Turn::Later } else { Turn::First }, keys, ([before, after], site));
        }
    }

    fn run(&mut self, budget: &Budget) {
        while let Some(([before, after], site)) = self.walk.next()
            && budget.affords(16 + before.members.len() + after.members.len())
        {
            self.items(before, after, site);
        }
    }

    fn report(&mut self, Spot { path, is_output }: Spot, causes: Causes, rule: &Explanation, message: String) {
        self.found.push(Break { path, is_output, causes, ruling: Ruling::new(rule, message) });
    }

    fn renamed(&mut self, site: Spot, was: &str, is: Option<&str>) {
        let fate = is.map_or("no longer has a name".to_owned(), |is| format!("is now called {}", quote(is)));
        self.report(site, &[], TYPE_RENAMED, format!("the type {} {fate}", quote(was)));
    }

    fn items(&mut self, before: &'m Item<'m>, after: &'m Item<'m>, site: Spot) {
        let output = self.output;
        if before.name == after.name {
            for ((what, was), (_, is)) in before.companions.iter().zip(&after.companions).filter(|(was, is)| was != is)
            {
                let message = format!("the {what} {} is now {} in {output}", quote(was), quote(is));
                self.report(site, &[], NAME_DISPLACED, message);
            }
        } else if site.path != Paths::ROOT {
            // The name of the root is part of the import path, which is compared separately.
            self.renamed(site, &before.name, Some(&after.name));
        }

        if after.choices_of.zip(before.choices_of).is_some_and(|(now, was)| choices::are_stricter(now, was)) {
            let message = format!("its type in {output} refuses a combination of properties that it took");
            self.report(site, &[&[CONDITION_NARROWED], &[CONDITION_WIDENED]], CONDITION_NARROWED, message);
        }

        let mut added: HashMap<_, _> = (after.members.iter().filter(|(key, _)| !before.members.contains_key(key)))
            .map(|(source, member)| ((discriminant(source), &*member.identifier), (source, member)))
            .collect();
        let mut removed = Vec::new();
        for (&source, was) in &before.members {
            // If a key is only respelled and keeps its identifier, code cannot tell the difference.
            let identifier = (discriminant(&source), &*was.identifier);
            match after.members.get(&source).or_else(|| Some(added.remove(&identifier)?.1)) {
                Some(is) => self.members(source, was, is, site, added.get(&identifier).map(|new_owner| *new_owner.0)),
                None => removed.push((source, was)),
            }
        }
        let mut added = Vec::from_iter(added.into_values());
        added.sort_by_key(|(source, _)| *source);
        let alternatives = added.iter().filter(|(source, _)| matches!(source, Source::Alternative(_)));
        let successors: HashMap<_, _> =
            alternatives.map(|&(_, member)| (signature(member, self.new), member)).collect();
        let sole_successor = successors.values().next().filter(|_| removed.len() == 1 && added.len() == 1);
        for (source, was) in removed {
            self.removed(
                source,
                was,
                sole_successor.or_else(|| successors.get(&signature(was, self.old))).copied(),
                site,
            );
        }
        for (&source, _) in added.into_iter().filter(|(_, member)| member.is_required) {
            let site = self.site_of(source, site);
            self.report(site, REQUIRING, REQUIRED_PROPERTY_ADDED, format!("is new and required in {output}"));
        }
    }

    fn site_of(&mut self, source: Source<'m>, owner: Spot) -> Spot {
        let mut below = |parent, key| self.paths.join(parent, key);
        match source {
            Source::Property(key, _) => Spot { path: below(owner.path, key), ..owner },
            Source::OtherKeys => Spot { path: below(owner.path, "*"), ..owner },
            Source::Attribute(name, _) => Spot { path: name.split('.').fold(owner.path, below), is_output: true },
            Source::Contents | Source::Value(_) | Source::Alternative(_) => owner,
        }
    }

    /// Reports a removed member. `successor` is the new alternative that seems to take its place.
    fn removed(&mut self, source: Source<'m>, was: &'m Member<'m>, successor: Option<&'m Member<'m>>, owner: Spot) {
        let site = if source == Source::OtherKeys { owner } else { self.site_of(source, owner) };
        let (causes, rule): (Causes, _) = match source {
            Source::Property(..) if site.is_output => (&[&[ATTRIBUTE_REMOVED]], PROPERTY_REMOVED),
            Source::Property(..) => (&[&[PROPERTY_REMOVED, READ_ONLY_ADDED]], PROPERTY_REMOVED),
            Source::Attribute(..) => (&[&[ATTRIBUTE_REMOVED], &[ATTRIBUTE_TYPE_CHANGED]], ATTRIBUTE_REMOVED),
            Source::OtherKeys | Source::Contents => (&[&[KEYS_NARROWED]], KEYS_NARROWED),
            Source::Value(_) => (&[&[VALUE_REMOVED], &[ALTERNATIVE_REMOVED]], VALUE_REMOVED),
            Source::Alternative(_) if successor.is_some() => (&[&[ALTERNATIVE_REMOVED]], ALTERNATIVE_RENAMED),
            Source::Alternative(_) => (&[&[ALTERNATIVE_REMOVED]], ALTERNATIVE_REMOVED),
        };
        let message = match successor {
            Some(is) => format!("the alternative {} is now called {}", quote(&was.identifier), quote(&is.identifier)),
            None => format!("{} was removed from {}", quote(&was.identifier), self.output),
        };
        self.report(site, causes, rule, message);
    }

    /// Compares two versions of a member. `new_owner` is an added member that has taken the old version's identifier.
    fn members(
        &mut self,
        source: Source<'m>,
        was: &'m Member<'m>,
        is: &'m Member<'m>,
        owner: Spot,
        new_owner: Option<Source<'m>>,
    ) {
        let (output, mut site) = (self.output, self.site_of(source, owner));
        if was.identifier != is.identifier {
            let why = new_owner.map_or(String::new(), |new| format!(", which now stands for {}", quote(name_of(new))));
            let [name, was, is] = [name_of(source), &was.identifier, &is.identifier].map(quote);
            let site = if matches!(source, Source::Attribute(..)) { site } else { owner };
            self.report(site, &[], NAME_DISPLACED, format!("{name} is now {is} in {output}, was {was}{why}"));
        }
        let (old, new) = (self.old, self.new);
        let retyped = || match (signature(was, old), signature(is, new)) {
            (was, is) if was == is => format!("{is} is now another kind of type in {output}"),
            (was, is) => format!("is now {is} in {output}, was {was}"),
        };
        if is.is_required && !was.is_required {
            self.report(site, REQUIRING, REQUIREMENT_ADDED, format!("is now required in {output}"));
        } else if was.wrapper != is.wrapper {
            self.report(site, REQUIRING, SIGNATURE_CHANGED, retyped());
        }

        let top = site;
        let causes = if matches!(source, Source::Alternative(_)) { RETYPING_OF_ALTERNATIVE } else { RETYPING };
        for (before, after) in was.layers.iter().zip(&is.layers) {
            if before.form != after.form {
                return self.report(top, causes, SIGNATURE_CHANGED, retyped());
            }
            if let (Some(name), alias) = (before.alias.as_deref(), after.alias.as_deref())
                && alias != Some(name)
                && self.aliases.insert((name, alias))
            {
                self.renamed(site, name, alias);
            }
            site.path = self.paths.join(site.path, "*");
        }
        if is.literals_of.zip(was.literals_of).is_some_and(|(now, was)| now.lists_fewer_than(was)) {
            let message = format!("its type in {output} refuses a value that it took");
            self.report(site, &[&[VALUE_REMOVED, ENUM_ADDED]], VALUE_REMOVED, message);
        }
        let kind = |surface: &Surface<'m>, key| surface.get(key).map(|item| item.kind);
        match (&was.leaf, &is.leaf, was.layers.len() == is.layers.len()) {
            (Leaf::Plain(before), Leaf::Plain(after), true) if before == after => {}
            (&Leaf::Item(before), &Leaf::Item(after), true) if kind(old, before) == kind(new, after) => {
                self.pair([before, after], site);
            }
            _ => self.report(top, causes, SIGNATURE_CHANGED, retyped()),
        }
    }
}

fn name_of<'m>(source: Source<'m>) -> &'m str {
    match source {
        Source::Property(name, _) | Source::Attribute(name, _) => name,
        Source::Value(name) | Source::Alternative(name) => name,
        Source::OtherKeys | Source::Contents => "*",
    }
}

/// A member's type as a message shows it.
fn signature(member: &Member<'_>, surface: &Surface<'_>) -> String {
    let leaf = match &member.leaf {
        Leaf::Plain(name) => name,
        Leaf::Item(key) => surface.get(key).map_or(*key, |item| &item.name),
    };
    let forms = member.layers.iter().rev().map(|layer| layer.form).chain([member.wrapper]);
    quote(forms.fold(leaf.to_owned(), |inner, form| form.replace('_', &inner)))
}
