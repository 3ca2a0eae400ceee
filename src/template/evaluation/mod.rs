//! Says what a template's expression is, given its parameters, mappings and conditions and the region.
//!
//! [`Resolver`] reduces an expression, for one deployment, to a [`Term`]: a known value, or what is left of the
//! expression around the inputs and resources that are unknown. `plan` compares terms, and `validate` decides
//! conditions with them. [`Evaluator::values`] lists the values of an expression over all deployments. Both take what a
//! function returns from `functions`, and what a parameter holds from `parameters`.

mod cases;
mod display;
mod functions;
mod parameters;
mod pieces;
mod possible;
mod resolver;
mod term;

use std::sync::Arc;

pub(crate) use cases::{Case, can_hold};
pub(crate) use display::HIDDEN;
pub(crate) use functions::Function;
pub(crate) use parameters::Parameter;
pub(super) use pieces::{Piece, pieces};
pub(super) use possible::{Origin, Possible};
pub(crate) use resolver::Resolver;
pub(crate) use term::{Form, Term};

use super::document::{Entry, Value};
use super::names::NameTable;
use super::parameter_values::{GivenValue, ParameterValues};
use crate::base::budget::Budget;

/// `validate` treats a longer text as unknown, because nested `Fn::Join` and `Fn::Sub` calls can grow it exponentially.
const LONGEST_TEXT: usize = 4096;

/// An expression's further possible values are dropped, because each parameter in it multiplies their number.
const MOST_VALUES: usize = 256;

/// One mapping: its rows by first key, and in each row the values by second key.
pub(super) type Mapping<'t> = NameTable<'t, NameTable<'t, &'t Value>>;

/// The name of a parameter or pseudo parameter, and the value that it is assumed to have.
pub(super) type Assumption = (Arc<str>, Arc<str>);

pub(super) fn mappings(section: &[Entry]) -> NameTable<'_, Mapping<'_>> {
    NameTable::new(section, |mapping| {
        NameTable::new(mapping.entries(), |row| NameTable::new(row.entries(), |value| value))
    })
}

/// The sections of a template that its expressions read.
pub(crate) struct Declarations<'t> {
    mappings: NameTable<'t, Mapping<'t>>,
    parameters: NameTable<'t, Option<&'t Value>>,
    conditions: NameTable<'t, &'t Value>,
}

impl<'t> Declarations<'t> {
    pub fn new(root: &'t Value) -> Self {
        Self {
            mappings: mappings(root.section("Mappings")),
            parameters: NameTable::new(root.section("Parameters"), Some),
            conditions: NameTable::new(root.section("Conditions"), |condition| condition),
        }
    }

    pub fn evaluator<'a>(&'a self, region: Option<&'a str>, steps: &'a Budget) -> Evaluator<'a, 't> {
        let Self { mappings, parameters, conditions } = self;
        Evaluator { mappings, parameters, conditions, region, given: None, steps }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a, 't> {
    pub(super) mappings: &'a NameTable<'t, Mapping<'t>>,
    /// The declaration of each parameter. A pseudo parameter has none.
    pub(super) parameters: &'a NameTable<'t, Option<&'t Value>>,
    pub(super) conditions: &'a NameTable<'t, &'t Value>,
    pub(super) region: Option<&'a str>,
    /// The values in a parameter file.
    pub(super) given: Option<&'a ParameterValues>,
    pub(super) steps: &'a Budget,
}

impl<'a, 't> Evaluator<'a, 't> {
    /// The text of an expression, if the region and the given and assumed parameter values are enough to determine it.
    /// Text that is made from a `NoEcho` parameter is never returned.
    pub(super) fn text(self, value: &Value, assumed: &[Assumption]) -> Option<Arc<str>> {
        let term = Resolver::for_checking(self, &|name| self.assumed(name, assumed)).resolve(value);
        term.known_text().filter(|text| text.len() <= LONGEST_TEXT && !term.holds_secret()).map(Arc::from)
    }

    /// The outcome of a condition, if the region and the given and assumed parameter values are enough to determine it.
    pub(super) fn holds(self, test: &Value, assumed: &[Assumption]) -> Option<bool> {
        Resolver::for_checking(self, &|name| self.assumed(name, assumed)).test(test).truth()
    }

    fn assumed(self, name: &str, assumed: &[Assumption]) -> Option<Term> {
        let text = assumed.iter().find(|(assumed, _)| **assumed == *name).map(|(_, text)| text);
        text.or_else(|| self.given_text(name)).map(|text| Term::string(text))
    }

    fn given_text(self, name: &str) -> Option<&'a Arc<str>> {
        match self.given?.get(name)? {
            GivenValue::Text(text) => Some(text),
            GivenValue::Previous => None,
        }
    }

    fn declaration(self, name: &str) -> Option<Parameter<'t>> {
        self.parameters.get(name).copied().flatten().map(Parameter)
    }
}

/// Whether a value mentions `AWS::Region` or `AWS::Partition`.
pub(super) fn is_regional(value: &Value) -> bool {
    let is_regional = |text: &str| text.contains("AWS::Region") || text.contains("AWS::Partition");
    value.holds(&|inner| inner.text().is_some_and(is_regional))
}
