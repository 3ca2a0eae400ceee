//! Writing `model.json`. In a compatible release the file also carries the spec's entries and the changelog, so the
//! next build needs no other file.

use super::emitter::{Emitter, Scope, Subject};
use super::release::Release;
use crate::base::diagnostic::Result;
use crate::base::json_text::{JsonWriter, Lines};
use crate::base::sink::Sink;
use crate::ir::TypeName;
use crate::ir::loss::Loss;
use crate::model::{FORMAT_VERSION, Resource};

pub(crate) const FILE: &str = "model.json";

pub(crate) struct ModelEmitter<'a> {
    pub scope: &'a Scope<'a>,
    /// The earlier release of a compatible build.
    pub earlier: Option<&'a Release>,
}

pub(crate) struct ModelPart {
    model: Option<Lines>,
    entries: Option<Lines>,
}

impl Emitter for ModelEmitter<'_> {
    type Part = ModelPart;
    /// The writer of the file, and the spec's entries, which are held back until all models are written.
    type State = (JsonWriter, Vec<Lines>);

    fn begin(&self, _: &mut dyn Sink) -> Result<Self::State> {
        let file = JsonWriter::new(FILE).value("formatVersion", &FORMAT_VERSION).value("version", &self.scope.version);
        let sharing = &self.scope.shared_feature;
        let file = if sharing.is_empty() { file } else { file.value("sharedFeature", sharing) };
        Ok((file.object("resources"), Vec::new()))
    }

    fn part(&self, subject: &Subject<'_>, _: &mut Vec<Loss>) -> Result<ModelPart> {
        let (type_name, model) = (subject.naming.type_name(), subject.model()?);
        let entries = self.earlier.map(|earlier| earlier.carry(subject)).transpose()?;
        Ok(ModelPart::new(type_name, model, entries))
    }

    fn kept_part(&self, type_name: &TypeName, model: Option<&Resource>, _: &mut Vec<Loss>) -> Option<ModelPart> {
        Some(ModelPart::new(type_name, model, self.earlier?.carry_unchanged(type_name)))
    }

    fn write(&self, (file, entries): &mut Self::State, part: ModelPart, sink: &mut dyn Sink) -> Result<()> {
        entries.extend(part.entries.as_ref().map(Lines::trimmed));
        part.model.map_or(Ok(()), |model| file.extend(&model, sink))
    }

    fn finish(&self, (mut file, entries): Self::State, sink: &mut dyn Sink) -> Result<()> {
        if let Some(earlier) = self.earlier {
            file = file.object("spec");
            entries.iter().try_for_each(|entries| file.extend(entries, sink))?;
            let shared = &earlier.0.spec.shared;
            file = if shared.is_empty() { file } else { file.value("specShared", shared) };
        }
        self.scope.history.iter().fold(file, |file, history| file.value("changelog", &history.changelog)).finish(sink)
    }
}

impl ModelPart {
    fn new(type_name: &TypeName, model: Option<&Resource>, entries: Option<Lines>) -> Self {
        Self { model: model.map(|model| Lines::member(type_name, &model.clone().linked(type_name))), entries }
    }
}
