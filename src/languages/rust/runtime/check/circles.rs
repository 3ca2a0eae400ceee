//! Finds resources or conditions that depend on each other in a circle.
//!
//! Two dependencies inside `Fn::If` may never hold together, so a circle counts only if it has at most one of those.

use super::Checker;
use crate::runtime::{ErrorKind, Object};

pub(super) struct Dependency<'t> {
    pub from: &'t str,
    pub to: &'t str,
    pub is_conditional: bool,
}

/// For each entry, the indexes of the entries that it depends on, each with whether the dependency is inside `Fn::If`.
type Graph = [Vec<(usize, bool)>];

impl Checker<'_> {
    /// Reports the circles of the section that was just checked. An entry is named in one circle at most.
    #[inline]
    pub(super) fn circles(&mut self) {
        let (mut numbers, mut ids, mut graph) = (Object::new(), Vec::new(), Vec::new());
        for &Dependency { from, to, is_conditional } in &self.dependencies {
            let [from_number, to_number] = [from, to].map(|id| {
                let number = numbers.entry(id).or_insert(ids.len().into()).as_u64().unwrap_or_default() as usize;
                if number == ids.len() {
                    ids.push(id);
                    graph.push(Vec::new());
                }
                number
            });
            // A transform or a module replaces this resource by several, so its references may not form a circle
            // afterwards.
            if !self.scope.expands(from) {
                graph[from_number].push((to_number, is_conditional));
            }
        }
        self.dependencies.clear();
        for start in 0..graph.len() {
            let Some(circle) = shortest_circle(&graph, start) else { continue };
            let mut message = format!("it depends on itself: {}", ids[start]);
            for &member in circle.iter().rev() {
                message += &format!(" -> {}", ids[member]);
                graph[member].clear();
            }
            self.id = ids[start];
            self.report(ErrorKind::Circle, message.escape_debug().to_string());
        }
    }
}

/// The entries of the shortest circle through `start`, in reverse order and beginning with `start`.
#[inline]
fn shortest_circle(graph: &Graph, start: usize) -> Option<Vec<usize>> {
    struct Step {
        at: usize,
        has_condition: bool,
        previous: usize,
    }
    let mut steps = vec![Step { at: start, has_condition: false, previous: 0 }];
    let mut is_reached = vec![[false; 2]; graph.len()];
    let mut index = 0;
    while let Some(&Step { at, has_condition, .. }) = steps.get(index) {
        for &(next, is_conditional) in &graph[at] {
            if has_condition && is_conditional {
                continue;
            }
            if next == start {
                let mut circle = vec![start];
                while index != 0 {
                    circle.push(steps[index].at);
                    index = steps[index].previous;
                }
                return Some(circle);
            }
            let has_condition = has_condition || is_conditional;
            if !std::mem::replace(&mut is_reached[next][usize::from(has_condition)], true) {
                steps.push(Step { at: next, has_condition, previous: index });
            }
        }
        index += 1;
    }
    None
}
