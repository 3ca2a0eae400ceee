//! Runs each resource type through the emitters. A single thread runs all emitters for a type, so the type's IR can be
//! dropped right afterwards. The text reaches the sink sorted by type name, so the output never depends on the threads.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::emitter::{Emitter, Scope, Subject};
use super::report::ReportWriter;
use crate::base::diagnostic::Result;
use crate::base::parallel::{self, lock};
use crate::base::sink::Sink;
use crate::ir::TypeName;
use crate::ir::loss::{self, Loss};
use crate::model;
use crate::model::history::codes;
use crate::model::names::Baseline;

pub(crate) struct Pipeline<'a> {
    scope: &'a Scope<'a>,
    baseline: &'a Baseline,
    sink: &'a mut dyn Sink,
    emitters: Vec<Box<dyn Running + 'a>>,
    /// Runs after the emitters, because it collects the losses that they record.
    pub report: Option<ReportWriter>,
}

impl<'a> Pipeline<'a> {
    pub fn new(scope: &'a Scope<'a>, baseline: &'a Baseline, sink: &'a mut dyn Sink) -> Self {
        Self { scope, baseline, sink, emitters: Vec::new(), report: None }
    }

    pub fn add(&mut self, emitter: impl Emitter + 'a) -> Result<()> {
        let state = Mutex::new(emitter.begin(self.sink)?);
        self.emitters.push(Box::new(Begun { emitter, state }));
        Ok(())
    }

    /// Emits every type of the scope, and gives its sorted losses to `on_losses`.
    pub fn run(self, on_losses: &mut (dyn FnMut(Vec<Loss>) + Send)) -> Result<()> {
        let Self { scope, baseline, sink, emitters, mut report } = self;
        let make_parts = |name: &&TypeName| -> Result<_> {
            let made = scope.with_subject(name, baseline, |subject| {
                let kept = subject.kept().into_iter().flat_map(|merged| &merged.kept);
                let mut losses = Vec::from_iter(kept.map(|kept| kept.loss(name)));
                let parts: Result<Vec<_>> = emitters.iter().map(|emitter| emitter.part(subject, &mut losses)).collect();
                loss::settle(&mut losses, subject.naming.view.resource);
                Ok((parts?, losses))
            })?;
            Ok(made.unwrap_or_else(|| kept_parts(&emitters, name, scope)))
        };
        let kept = scope.history.iter().flat_map(|history| &history.kept);
        let type_names = Vec::from_iter(BTreeSet::from_iter(scope.type_names.iter().chain(kept).copied()));
        let has_report = report.is_some();
        let work = |name: &_| {
            make_parts(name).map(|(parts, losses)| (parts, has_report.then(|| ReportWriter::entries(&losses)), losses))
        };
        parallel::in_order(&type_names, work, |made| -> Result<()> {
            let (parts, entries, losses) = made?;
            parts.into_iter().try_for_each(|write| write(sink))?;
            report.iter_mut().zip(entries).try_for_each(|(report, entries)| report.add(&losses, &entries, sink))?;
            on_losses(losses);
            Ok(())
        })?;
        emitters.into_iter().try_for_each(|emitter| emitter.finish(sink))?;
        report.map_or(Ok(()), |report| report.finish(sink))
    }
}

/// Each emitter's output, and the report entries, for a type that an earlier release has and today's schemas lack.
fn kept_parts<'e>(
    emitters: &'e [Box<dyn Running + '_>],
    name: &TypeName,
    scope: &Scope<'_>,
) -> (Vec<WritePart<'e>>, Vec<Loss>) {
    let model = scope.model_without_schema(name);
    let message = match scope.history.as_ref().is_some_and(|history| history.unreadable.contains(name)) {
        true => "no schema of this type could be read; it stays as it was released",
        false => "the schemas no longer have this type; it stays",
    };
    let mut losses = vec![Loss::of_type(name, String::new(), codes::RESOURCE, message.to_owned())];
    let parts = emitters.iter().filter_map(|emitter| emitter.kept_part(name, model.as_ref(), &mut losses)).collect();
    losses.sort();
    losses.dedup();
    (parts, losses)
}

/// An emitter together with its state. The trait hides their types, so that one list can hold all emitters.
trait Running: Sync {
    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<WritePart<'_>>;
    fn kept_part(
        &self,
        name: &TypeName,
        model: Option<&model::Resource>,
        losses: &mut Vec<Loss>,
    ) -> Option<WritePart<'_>>;
    fn finish(self: Box<Self>, sink: &mut dyn Sink) -> Result<()>;
}

type WritePart<'a> = Box<dyn FnOnce(&mut dyn Sink) -> Result<()> + Send + 'a>;

struct Begun<E: Emitter> {
    emitter: E,
    state: Mutex<E::State>,
}

impl<E: Emitter> Begun<E> {
    fn writer(&self, part: E::Part) -> WritePart<'_> {
        Box::new(move |sink| self.emitter.write(&mut lock(&self.state), part, sink))
    }
}

impl<E: Emitter> Running for Begun<E> {
    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<WritePart<'_>> {
        Ok(self.writer(self.emitter.part(subject, losses)?))
    }

    fn kept_part(
        &self,
        name: &TypeName,
        model: Option<&model::Resource>,
        losses: &mut Vec<Loss>,
    ) -> Option<WritePart<'_>> {
        Some(self.writer(self.emitter.kept_part(name, model, losses)?))
    }

    fn finish(self: Box<Self>, sink: &mut dyn Sink) -> Result<()> {
        self.emitter.finish(self.state.into_inner().expect("a panic would have ended the run"), sink)
    }
}
