//! Checking one template.
//!
//! Two passes are independent of each other. [`schema`] judges values by a schema, which for the sections, resource
//! attributes and function arguments is the grammar; there a function counts only by its result. [`functions`] visits
//! every function once, wherever it stands, and checks its arguments and the names that it uses.

mod condition_test;
mod conditions;
mod cycles;
mod declared;
mod dynamic_references;
mod evaluation;
mod exports;
mod forms;
mod functions;
mod generated;
mod globals;
mod identifiers;
mod ignores;
mod logic;
mod macros;
mod names;
mod parameters;
mod paths;
mod policies;
mod references;
mod resources;
mod scalars;
mod schema;
mod scope;
mod strings;
mod transformed;
mod twins;
mod types;
mod yaml_features;

use std::cell::RefCell;
use std::collections::BTreeSet;

pub(super) use declared::type_name;
pub(super) use ignores::Ignores;
pub(super) use types::{Types, schema_name};

use super::document::{Document, Kind, Value};
use super::finding::{Fault, quote};
use super::grammar::{Grammar, LANGUAGE_EXTENSIONS};
use super::limits;
use super::place::Place;
use super::{codes, distinct};
use crate::base::budget::Budget;
use crate::base::text;
use crate::ir::pattern::{Patterns, Undecided};
use schema::Judge;
use scope::Scope;

/// The faults of a document but for the ignored codes, in order.
pub(super) fn check(
    document: &Document,
    types: Types<'_>,
    patterns: &Patterns,
    ignores: &Ignores<'_>,
    deepest: usize,
) -> Vec<Fault> {
    let root = &document.root;
    let context = Context {
        scope: Scope::new(root, types),
        patterns,
        ignores,
        deepest,
        faults: RefCell::default(),
        steps: Budget::new(limits::STEPS),
        slow_matches: Budget::new(limits::SLOW_MATCHES),
        comparisons: Budget::new(limits::NAMES_COMPARED),
    };

    ignores.faults.iter().for_each(|fault| context.record(fault.clone()));
    yaml_features::check(&context, document);
    match root.kind {
        Kind::Null => context.record(Fault::error(codes::WRONG_TYPE, root.place, "the template is empty")),
        _ => {
            let mut faults = Judge::by_grammar(&context).faults(root, &Grammar::get().schema.root, None);
            transformed::excuse_dropped_keys(root, &mut faults);
            context.report_all(faults);
        }
    }
    if let Some(place) = document.first_loop {
        context.report_all(context.missing_transform("Fn::ForEach", LANGUAGE_EXTENSIONS, place));
    }
    root.get("Transform").into_iter().for_each(|transforms| macros::check_section(&context, document, transforms));
    root.section("Parameters").iter().for_each(|parameter| parameters::check(&context, parameter));
    root.section("Resources").iter().for_each(|resource| resources::check(&context, &resource.value));
    globals::check(&context, root);
    twins::check(&context, root.section("Resources"));
    context.report_all(context.scope.generated.clashes.iter().cloned());
    exports::check(&context, root.section("Outputs"));
    dynamic_references::check_template(&context, root);
    functions::check(&context, root);
    scalars::check(&context, root);
    context.finish(root)
}

/// What all checks of one template share.
struct Context<'t> {
    scope: Scope<'t>,
    patterns: &'t Patterns,
    ignores: &'t Ignores<'t>,
    /// How many subschemas the thread's stack lets a judge apply at once.
    deepest: usize,
    faults: RefCell<BTreeSet<Fault>>,
    steps: Budget,
    slow_matches: Budget,
    comparisons: Budget,
}

impl Context<'_> {
    /// Records a fault that a macro could still mend.
    fn report(&self, fault: Fault) {
        self.record(match self.scope.template_macro {
            Some(name) => fault.excused(&format!("the macro {} may change this", quote(name))),
            None => fault,
        });
    }

    fn report_all(&self, faults: impl IntoIterator<Item = Fault>) {
        faults.into_iter().for_each(|fault| self.report(fault));
    }

    /// Errors and warnings are capped apart, so that no number of warnings hides an error.
    fn record(&self, fault: Fault) {
        let mut faults = self.faults.borrow_mut();
        let room = if fault.is_error() { limits::FINDINGS } else { limits::WARNINGS };
        if !self.ignores.hide(&fault) && faults.len() < room {
            faults.insert(fault);
        }
    }

    /// What is left of a fault in something that is never deployed. Where the region may be why, nothing is: what
    /// one region lacks is no mistake in a part that is meant for the others.
    fn unreached(&self, fault: Fault, reason: &str) -> Option<Fault> {
        self.scope.types.region.is_none().then(|| fault.excused(reason))
    }

    fn finish(self, root: &Value) -> Vec<Fault> {
        let recorded = self.faults.take();
        let (count, mut faults) = (recorded.len(), distinct::mistakes(recorded.into_iter().collect()));
        let cause = match count {
            count if count >= limits::WARNINGS => format!("checking stopped at {}", text::count(count, "finding")),
            _ if self.steps.is_spent() => {
                format!("checking stopped at the limit of {}", text::count(limits::STEPS, "step"))
            }
            _ if self.scope.evaluation_steps.is_spent() => {
                "the functions can give too many values to check them all".to_owned()
            }
            _ => return faults,
        };
        let notice = Fault::warning(codes::TOO_COMPLEX, root.place, format!("there may be more mistakes: {cause}"));
        faults.extend(Some(notice).filter(|notice| !self.ignores.hide(notice)));
        faults
    }

    /// The known name that a word misspells, while the template has not used up its comparisons.
    fn closest<'a>(&self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let counted = known.into_iter().inspect(|_| self.comparisons.spend(1));
        (!self.comparisons.is_spent()).then(|| text::closest(word, counted)).flatten()
    }

    fn suggest<'a>(&self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
        self.closest(word, known).map(text::did_you_mean)
    }

    /// Whether a pattern matches, or the warning that it could not be told.
    fn search(&self, pattern: &str, text: &str, place: Place) -> Result<bool, Fault> {
        self.search_as(pattern, pattern, text, place)
    }

    /// Like [`search`](Self::search), for a pattern that must match all of the text.
    fn match_whole(&self, pattern: &str, text: &str, place: Place) -> Result<bool, Fault> {
        self.search_as(pattern, &format!(r"\A(?:{pattern})\z"), text, place)
    }

    fn search_as(&self, written: &str, pattern: &str, text: &str, place: Place) -> Result<bool, Fault> {
        self.steps.spend(1 + (pattern.len() + text.len()) / 64);
        self.patterns.search(pattern, text, &self.slow_matches).map_err(|undecided| {
            let cause = match undecided {
                Undecided::Malformed => "cannot be compiled",
                Undecided::Backtracking => "passes the limit on backtracking",
            };
            Fault::warning(
                codes::UNCHECKED_PATTERN,
                place,
                format!("not checked: the pattern {} {cause}", quote(written)),
            )
        })
    }

    fn missing_transform(&self, what: &str, transform: &str, place: Place) -> Option<Fault> {
        let message = || format!("{} needs `Transform: {transform}`", quote(what));
        let fault = || Fault::error(codes::MISSING_TRANSFORM, place, message()).about(&[transform]);
        (!self.scope.has_transform(transform)).then(fault)
    }
}
