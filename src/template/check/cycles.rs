//! Finding resources or conditions that depend on each other in a circle.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::template::codes;
use crate::template::document::Place;
use crate::template::finding::{Fault, quote, quote_all};

/// What each name depends on, and where it says so.
pub(super) type Dependencies<'t> = BTreeMap<&'t str, Vec<(&'t str, Place)>>;

/// A fault at each dependency that closes a circle.
pub(super) fn find(dependencies: &Dependencies<'_>) -> Vec<Fault> {
    const LONGEST_SHOWN: usize = 5;
    let mut faults = Vec::new();
    // Each visited name, with its position while it is on the path.
    let mut visited: HashMap<&str, Option<usize>> = HashMap::default();
    for (&start, edges) in dependencies {
        if visited.contains_key(start) {
            continue;
        }
        visited.insert(start, Some(0));
        let mut path = vec![(start, edges.iter())];
        while let Some((name, edges)) = path.last_mut() {
            let name = *name;
            let Some(&(target, place)) = edges.next() else {
                visited.insert(name, None);
                path.pop();
                continue;
            };
            match (visited.get(target), dependencies.get(target)) {
                (Some(&Some(position)), _) => {
                    let others = &path[position..path.len() - 1];
                    let through = match others.len() {
                        0 => String::new(),
                        1..=LONGEST_SHOWN => format!(" through {}", quote_all(others.iter().map(|it| it.0), "and")),
                        count => format!(" through {} and {} others", quote(target), count - 1),
                    };
                    let message = format!("{} depends on itself{through}", quote(name));
                    faults.push(Fault::error(codes::CIRCULAR_DEPENDENCY, place, message));
                }
                (None, Some(edges)) => {
                    visited.insert(target, Some(path.len()));
                    path.push((target, edges.iter()));
                }
                (Some(None), _) | (None, None) => {}
            }
        }
    }
    faults
}
