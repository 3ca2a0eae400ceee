//! What every output implements.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::history::History;
use crate::base::diagnostic::Result;
use crate::base::sink::Sink;
use crate::ir::loss::Loss;
use crate::ir::{Availability, TypeName, TypeSource};
use crate::model::Resource;
use crate::model::history::Merged;
use crate::model::names::{Baseline, Naming};

/// What is known of a build before any type is lowered.
pub(crate) struct Scope<'a> {
    pub source: &'a dyn TypeSource,
    /// The types of `source` that take part, sorted.
    pub type_names: Vec<&'a TypeName>,
    pub history: Option<History<'a>>,
}

impl<'a> Scope<'a> {
    /// Every type that has a model, with its generation. Those that only an earlier release has are among them.
    pub fn modelled(&self) -> BTreeMap<&'a TypeName, u32> {
        let kept = self.history.iter().flat_map(|it| it.kept.iter().filter(|name| it.model(name).is_some()));
        let names = self.type_names.iter().filter(|name| !name.is_placeholder()).chain(kept);
        names.map(|&name| (name, self.history.as_ref().map_or(0, |it| it.generation(name)))).collect()
    }

    /// The model that a build publishes for one of [`modelled`](Self::modelled), but for its regions.
    pub fn model(&self, name: &TypeName, baseline: &Baseline) -> Result<Option<Resource>> {
        let Some(schema) = self.source.resource(name, None)? else {
            return Ok(self.history.as_ref().and_then(|history| history.model_without_schema(name)));
        };
        let (naming, availability) = (Naming::new(schema, self.source.errata(), baseline), self.source.availability());
        Ok(Subject::new(naming, availability, self.history.as_ref())?.model()?.cloned())
    }
}

/// One resource type, as emitters see it.
pub(crate) struct Subject<'a> {
    pub naming: Naming<'a>,
    /// The merged regions, with this type's entry.
    pub availability: &'a Availability,
    model: OnceCell<Result<Resource>>,
    /// In a compatible build, the model with its history, and whether an earlier release binds the type.
    merged: Option<(Merged, bool)>,
}

impl<'a> Subject<'a> {
    pub fn new(naming: Naming<'a>, availability: &'a Availability, history: Option<&History<'_>>) -> Result<Self> {
        let merged = history.filter(|_| !naming.type_name().is_placeholder()).map(|history| -> Result<_> {
            Ok((history.merge(&naming, availability)?, history.kept.contains(naming.type_name())))
        });
        Ok(Self { merged: merged.transpose()?, naming, availability, model: OnceCell::new() })
    }

    /// How the model stands to today's schema, if an earlier release binds this type.
    pub fn kept(&self) -> Option<&Merged> {
        self.merged.as_ref().filter(|(_, is_bound)| *is_bound).map(|(merged, _)| merged)
    }

    /// Made when the first emitter asks. A placeholder, which stands for no one resource type, has none.
    pub fn model(&self) -> Result<Option<&Resource>> {
        if self.naming.type_name().is_placeholder() {
            return Ok(None);
        }
        if let Some((merged, _)) = &self.merged {
            return Ok(Some(&merged.resource));
        }
        let model = self.model.get_or_init(|| Ok(Resource::new(&self.naming, self.availability)?));
        model.as_ref().map(Some).map_err(Clone::clone)
    }
}

/// One output. It hands its text to a sink, and never touches the disk.
pub(crate) trait Emitter: Sync {
    /// What one resource adds to the output.
    type Part: Send;
    /// What it has to remember from one resource to the next.
    type State: Send;

    fn begin(&self, sink: &mut dyn Sink) -> Result<Self::State>;

    /// Does the work for one resource, on any thread and in any order. Adds what it cannot state to `losses`.
    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<Self::Part>;

    /// The same for a type that only an earlier release has. It has no model if that release was only a spec.
    fn kept_part(
        &self,
        _type_name: &TypeName,
        _model: Option<&Resource>,
        _losses: &mut Vec<Loss>,
    ) -> Option<Self::Part> {
        None
    }

    /// Takes the parts in the order of their types' names. Only one thread can be here, so it should do little.
    fn write(&self, state: &mut Self::State, part: Self::Part, sink: &mut dyn Sink) -> Result<()>;

    fn finish(&self, _state: Self::State, _sink: &mut dyn Sink) -> Result<()> {
        Ok(())
    }
}
