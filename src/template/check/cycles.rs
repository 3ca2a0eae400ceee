//! Finds resources or conditions that depend on each other in a cycle.
//!
//! A dependency inside `Fn::If` exists only when its branch is taken, so a cycle counts only if all its dependencies
//! can exist at the same time.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::conditions::Conditions;
use super::context::CheckContext;
use super::declared::{Dependencies, DependencyEdge};
use super::logic::When;
use crate::template::codes;
use crate::template::finding::{Fault, quote, quote_all};
use crate::template::place::NodePlace;

/// Reports cycles. Cycles that share a resource or condition are reported once, because one wrong reference can close
/// many of them.
pub(super) fn check<'t>(context: &'t CheckContext<'t>, dependencies: &Dependencies<'t>) {
    let closing = closing(dependencies);
    let Some(&(_, first)) = closing.first() else { return };
    let mut graph = Graph::new(context, dependencies);
    let mut reported = HashSet::default();
    for (name, dependency) in closing {
        let Some((others, when)) = graph.cycle(name, dependency.target) else { continue };
        let Some((name, others, place)) = written_link(dependencies, name, others, dependency) else { continue };
        if others.iter().chain([&name]).any(|name| reported.contains(name)) {
            continue;
        }
        reported.extend(others.iter().copied().chain([name]));
        const LONGEST_SHOWN: usize = 5;
        let through = match others.len() {
            0 => String::new(),
            1..=LONGEST_SHOWN => format!(" through {}", quote_all(others, "and")),
            count => format!(" through {} and {} others", quote(others[0]), count - 1),
        };
        let case = graph.conditions.describe(when).map(|case| format!(" ({case})")).unwrap_or_default();
        let message = format!("{} depends on itself{through}{case}", quote(name));
        context.report(Fault::error(codes::CIRCULAR_DEPENDENCY, place, message));
    }
    if graph.conditions.logic.is_spent() {
        let message = "there may be more mistakes: the conditions of the dependencies are too complex to analyse";
        context.report(Fault::warning(codes::TOO_COMPLEX, first.place, message));
    }
}

/// Rotates a cycle so that it starts with a reference that the author wrote, and not one that a transform adds. Returns
/// the first name, the other names, and the place of that reference.
fn written_link<'t>(
    dependencies: &Dependencies<'t>,
    name: &'t str,
    others: Vec<&'t str>,
    closing: &DependencyEdge<'t>,
) -> Option<(&'t str, Vec<&'t str>, NodePlace)> {
    if !closing.is_implied {
        return Some((name, others, closing.place));
    }
    let mut cycle = [vec![name], others].concat();
    let written = |from: usize| {
        let to = cycle[(from + 1) % cycle.len()];
        Some((from, dependencies[cycle[from]].iter().find(|edge| edge.target == to && !edge.is_implied)?.place))
    };
    let (start, place) = (0..cycle.len()).find_map(written)?;
    cycle.rotate_left(start);
    Some((cycle.remove(0), cycle, place))
}

/// Finds the back edges of a depth-first search that ignores conditions. Each of them may close a cycle. There is at
/// most one for each pair of names.
fn closing<'d, 't>(dependencies: &'d Dependencies<'t>) -> Vec<(&'t str, &'d DependencyEdge<'t>)> {
    let mut closing = Vec::new();
    let mut is_on_path: HashMap<&str, bool> = HashMap::default();
    for (&start, edges) in dependencies {
        if is_on_path.contains_key(start) {
            continue;
        }
        is_on_path.insert(start, true);
        let mut path = vec![(start, edges.iter())];
        while let Some((name, edges)) = path.last_mut() {
            let Some(dependency) = edges.next() else {
                is_on_path.insert(name, false);
                path.pop();
                continue;
            };
            match (is_on_path.get(dependency.target), dependencies.get(dependency.target)) {
                (Some(true), _) => closing.push((*name, dependency)),
                (None, Some(edges)) => {
                    is_on_path.insert(dependency.target, true);
                    path.push((dependency.target, edges.iter()));
                }
                (Some(false), _) | (None, None) => {}
            }
        }
    }
    closing.sort_by_key(|(name, dependency)| (*name, dependency.target, dependency.guards.len()));
    closing.dedup_by_key(|(name, dependency)| (*name, dependency.target));
    closing
}

struct Graph<'t> {
    context: &'t CheckContext<'t>,
    conditions: Conditions<'t>,
    /// For each name, the names that it depends on, each with the formula under which that dependency exists.
    edges: HashMap<&'t str, IndexMap<&'t str, When>>,
}

impl<'t> Graph<'t> {
    fn new(context: &'t CheckContext<'t>, dependencies: &Dependencies<'t>) -> Self {
        let mut graph = Self { context, conditions: Conditions::new(&context.scope), edges: HashMap::default() };
        for (&name, dependencies) in dependencies {
            let edges = graph.edges.entry(name).or_default();
            for DependencyEdge { target, guards, .. } in dependencies {
                let when = graph.conditions.all(guards);
                let edge = edges.entry(target).or_insert(When::NEVER);
                *edge = graph.conditions.logic.or(when, *edge);
            }
        }
        graph
    }

    /// Finds a shortest cycle that starts with the edge from `name` to `next`. Returns the other names in the cycle,
    /// and the formula under which the whole cycle exists.
    fn cycle(&mut self, name: &'t str, next: &'t str) -> Option<(Vec<&'t str>, When)> {
        struct Hop<'t> {
            at: &'t str,
            when: When,
            previous: Option<usize>,
        }
        let logic = &mut self.conditions.logic;
        let mut steps = vec![Hop { at: next, when: self.edges[name][next], previous: None }];
        let mut reached: HashMap<&str, When> = HashMap::default();
        for index in (0..).take_while(|_| !self.context.steps.is_spent()) {
            let Hop { at, when, previous } = *steps.get(index)?;
            let known = reached.entry(at).or_insert(When::NEVER);
            if logic.but_not(when, *known) == When::NEVER {
                continue;
            }
            if at == name {
                let path = std::iter::successors(previous, |&step| steps[step].previous);
                let mut others: Vec<_> = path.map(|step| steps[step].at).collect();
                others.reverse();
                return Some((others, when));
            }
            *known = logic.or(when, *known);
            for (&at, &edge) in self.edges.get(at).into_iter().flatten() {
                self.context.steps.spend(8);
                steps.push(Hop { at, when: logic.and(when, edge), previous: Some(index) });
            }
        }
        None
    }
}
