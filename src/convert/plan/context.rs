//! What the planning of every entry needs to know about the whole template and about the target language.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::entry::Section;
use crate::base::budget::Budget;
use crate::ir::TypeName;
use crate::ir::pattern::Patterns;
use crate::model;
use crate::template::{Value, limits};

/// Values tried as one alternative or another, in one template.
const MOST_TRIAL_STEPS: usize = 2_000_000;

/// Why a value does not have a type, as what follows its name in a sentence.
pub(super) type Misfit = String;

/// The model of each type that a template uses and the bindings have.
pub(crate) type Models = BTreeMap<TypeName, model::Resource>;

/// What a language's bindings do beyond their types, which a plan must allow for.
#[derive(Clone, Copy)]
pub(crate) struct Demands {
    /// They refuse a literal that breaks a bound, a pattern or a rule about keys.
    pub enforces_rules: bool,
    /// A type that a transform defines adds that transform.
    pub adds_transforms: bool,
    /// Code does not say which alternative of a union a value is.
    pub guesses_alternatives: bool,
}

/// What is known of the whole template while its entries are planned.
pub(super) struct TemplateContext<'t> {
    transforms: Vec<&'t str>,
    pub models: &'t Models,
    pub demands: Demands,
    /// The index of each entry in the plan.
    ids: HashMap<(Section, &'t str), usize>,
    /// Whether the template declares the transform that some functions need, which the CDK would otherwise add.
    pub has_extensions: bool,
    /// Trying alternatives inside alternatives can multiply. Once these are spent, unions are passed as they are.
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
