//! What the planning of every entry needs to know about the whole template and about the target language.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::entry::Section;
use crate::base::budget::Budget;
use crate::ir::TypeName;
use crate::ir::pattern::Patterns;
use crate::model;
use crate::template::{Value, limits};

/// The limit on the steps that one template may spend on trying values against the alternatives of unions.
const MOST_TRIAL_STEPS: usize = 2_000_000;

/// Why a value does not fit a type. The text continues a sentence that starts with the value's name, as in "is not a
/// list".
pub(super) type Misfit = String;

/// The model of each resource type that the template uses and that the bindings have.
pub(crate) type Models = BTreeMap<TypeName, model::Resource>;

/// The behaviours of a language's bindings that a plan must allow for.
#[derive(Clone, Copy)]
pub(crate) struct Demands {
    /// Whether the bindings refuse a literal that breaks a bound, a pattern or a rule about keys.
    pub enforces_rules: bool,
    /// Whether using a type such as `AWS::Serverless::Function` makes the bindings add its transform to the template.
    pub adds_transforms: bool,
    /// Whether the bindings infer the alternative of a union from the value, because code does not name the
    /// alternative.
    pub guesses_alternatives: bool,
}

/// The facts and budgets that all entries of one template share while they are planned.
pub(super) struct TemplateContext<'t> {
    transforms: Vec<&'t str>,
    pub models: &'t Models,
    pub demands: Demands,
    /// The index of each entry in the plan.
    ids: HashMap<(Section, &'t str), usize>,
    /// Whether the template declares `AWS::LanguageExtensions`. If it does not, functions that need that transform stay
    /// untyped, because the CDK would add it.
    pub has_extensions: bool,
    /// The budget for trying alternatives, since nested unions multiply the tries. Once it runs out, unions are written
    /// untyped.
    pub steps: Budget,
    pub patterns: Patterns,
    pub slow_matches: Budget,
}

impl<'t> TemplateContext<'t> {
    pub fn new(root: &'t Value, models: &'t Models, demands: Demands, ids: HashMap<(Section, &'t str), usize>) -> Self {
        let transforms =
            Vec::from_iter(root.get("Transform").into_iter().flat_map(Value::one_or_many).filter_map(Value::text));
        let has_extensions = transforms.contains(&"AWS::LanguageExtensions");
        let (steps, slow_matches) = (Budget::new(MOST_TRIAL_STEPS), Budget::new(limits::SLOW_MATCHES));
        Self { transforms, models, demands, ids, has_extensions, steps, patterns: Patterns::default(), slow_matches }
    }

    pub fn has_transform(&self, name: &str) -> bool {
        self.transforms.contains(&name)
    }

    /// The index of the entry that has this id in one of these sections.
    pub fn find(&self, sections: &[Section], id: &str) -> Option<usize> {
        sections.iter().find_map(|&section| self.ids.get(&(section, id)).copied())
    }
}
