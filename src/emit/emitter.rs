//! The trait that every output implements, and what the pipeline gives to it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::history::History;
use crate::base::diagnostic::Result;
use crate::base::sink::Sink;
use crate::base::version::Version;
use crate::ir::loss::Loss;
use crate::ir::{Availability, TypeName, TypeSource};
use crate::model::Resource;
use crate::model::history::Merged;
use crate::model::names::{Baseline, Naming};

/// The resource types of a build, and the earlier release that they must stay compatible with. Both are known before
/// any schema is lowered.
pub(crate) struct Scope<'a> {
    pub source: &'a dyn TypeSource,
    /// The types of `source` that are built, sorted by name.
    pub type_names: Vec<&'a TypeName>,
    pub history: Option<History<'a>>,
    /// The version of the release that is built, for the model and every package's manifest.
    pub version: Version,
    /// The types that a package has behind one shared feature, and not behind a feature of their service.
    pub shared_feature: BTreeSet<&'a TypeName>,
}

impl<'a> Scope<'a> {
    /// Every type that has a model, including the types that only an earlier release has. Each comes with its
    /// generation, a number that says how late the type joined the history.
    pub fn modelled(&self) -> BTreeMap<&'a TypeName, u32> {
        let kept =
            self.history.iter().flat_map(|history| history.kept.iter().filter(|name| history.model(name).is_some()));
        let names = self.type_names.iter().filter(|name| !name.is_placeholder()).chain(kept);
        names.map(|&name| (name, self.history.as_ref().map_or(0, |history| history.generation(name)))).collect()
    }

    /// The model that a build publishes for one of the [`modelled`](Self::modelled) types. It does not say which
    /// regions have the type.
    pub fn model(&self, name: &TypeName, baseline: &Baseline) -> Result<Option<Resource>> {
        let Some(schema) = self.source.resource(name, None)? else {
            return Ok(self.model_without_schema(name));
        };
        let (naming, availability) = (Naming::new(schema, self.source.errata(), baseline), self.source.availability());
        Ok(Subject::new(naming, availability, self)?.model()?.cloned())
    }

    /// Lowers a type and lends it to `work`. Returns `None` if this build has no schema of the type.
    pub fn with_subject<T>(
        &self,
        name: &TypeName,
        baseline: &Baseline,
        work: impl FnOnce(&Subject<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let lowered = self.type_names.binary_search(&name).is_ok().then(|| self.source.lowered(name));
        let Some((resource, availability)) = lowered.transpose()?.flatten() else { return Ok(None) };
        work(&Subject::new(Naming::new(&resource, self.source.errata(), baseline), &availability, self)?).map(Some)
    }

    /// The model to publish for a type whose schema was removed or could not be read.
    pub fn model_without_schema(&self, name: &TypeName) -> Option<Resource> {
        Some(self.history.as_ref()?.model_without_schema(name)?.dated(self.version))
    }
}

/// One resource type, as emitters see it.
pub(crate) struct Subject<'a> {
    pub naming: Naming<'a>,
    /// The regions that were merged, and which of them have this type and its properties.
    pub availability: &'a Availability,
    model: OnceCell<Result<Resource>>,
    /// In a compatible build, today's model merged with its history, and whether the type must stay compatible with an
    /// earlier release.
    merged: Option<(Merged, bool)>,
    version: Version,
}

impl<'a> Subject<'a> {
    pub fn new(naming: Naming<'a>, availability: &'a Availability, scope: &Scope<'_>) -> Result<Self> {
        let (history, version) = (scope.history.as_ref(), scope.version);
        let merged = history.filter(|_| !naming.type_name().is_placeholder()).map(|history| -> Result<_> {
            let merged = history.merge(&naming, availability)?;
            let merged = Merged { resource: merged.resource.dated(version), ..merged };
            Ok((merged, history.kept.contains(naming.type_name())))
        });
        Ok(Self { merged: merged.transpose()?, naming, availability, model: OnceCell::new(), version })
    }

    /// The merged model, with the list of what it keeps for earlier releases. Returns `None` unless this type must stay
    /// compatible with an earlier release.
    pub fn kept(&self) -> Option<&Merged> {
        self.merged.as_ref().filter(|(_, is_bound)| *is_bound).map(|(merged, _)| merged)
    }

    /// The model to publish, which is made when the first emitter asks for it. A placeholder schema, such as the one
    /// for all custom resources, has no model.
    pub fn model(&self) -> Result<Option<&Resource>> {
        if self.naming.type_name().is_placeholder() {
            return Ok(None);
        }
        if let Some((merged, _)) = &self.merged {
            return Ok(Some(&merged.resource));
        }
        let model = self.model.get_or_init(|| Ok(Resource::new(&self.naming, self.availability)?.dated(self.version)));
        model.as_ref().map(Some).map_err(Clone::clone)
    }
}

/// One output. It hands its text to a sink, and never touches the disk.
pub(crate) trait Emitter: Sync {
    /// What one resource adds to the output.
    type Part: Send;
    /// What the emitter remembers from one resource to the next.
    type State: Send;

    fn begin(&self, sink: &mut dyn Sink) -> Result<Self::State>;

    /// Does the work for one resource, on any thread and in any order. Adds to `losses` what the output cannot state.
    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<Self::Part>;

    /// Works like [`part`](Self::part), for a type that only an earlier release has. The model is `None` if that
    /// release was only a spec.
    fn kept_part(
        &self,
        _type_name: &TypeName,
        _model: Option<&Resource>,
        _losses: &mut Vec<Loss>,
    ) -> Option<Self::Part> {
        None
    }

    /// Writes one part. The parts arrive sorted by type name and one at a time, so slow work here holds up every
    /// thread.
    fn write(&self, state: &mut Self::State, part: Self::Part, sink: &mut dyn Sink) -> Result<()>;

    fn finish(&self, _state: Self::State, _sink: &mut dyn Sink) -> Result<()> {
        Ok(())
    }
}
