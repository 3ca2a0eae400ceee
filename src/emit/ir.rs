//! Writing `ir.json` one type at a time. The result is what serializing a whole `Registry` would give.

use super::emitter::{Emitter, Scope, Subject};
use crate::base::diagnostic::Result;
use crate::base::json_text::{JsonWriter, Lines};
use crate::base::sink::Sink;
use crate::ir::loss::Loss;
use crate::ir::{self, Availability, TypeAvailability, TypeName};

pub(crate) struct IrEmitter<'a>(pub &'a Scope<'a>);

impl Emitter for IrEmitter<'_> {
    type Part = (Lines, Option<(TypeName, TypeAvailability)>);
    type State = (JsonWriter, Availability);

    fn begin(&self, _: &mut dyn Sink) -> Result<Self::State> {
        let file = JsonWriter::new("ir.json").value("formatVersion", &ir::FORMAT_VERSION).object("resources");
        Ok((file, self.0.source.availability().clone()))
    }

    fn part(&self, subject: &Subject<'_>, _: &mut Vec<Loss>) -> Result<Self::Part> {
        let name = subject.naming.type_name();
        let entry = subject.availability.types.get(name).map(|entry| (name.clone(), entry.clone()));
        Ok((Lines::member(name, subject.naming.view.resource), entry))
    }

    fn write(
        &self,
        (file, availability): &mut Self::State,
        (resource, entry): Self::Part,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        availability.types.extend(entry);
        file.extend(&resource, sink)
    }

    fn finish(&self, (file, availability): Self::State, sink: &mut dyn Sink) -> Result<()> {
        let file = if availability.is_empty() { file } else { file.value("availability", &availability) };
        if self.0.source.follows_errata() { file } else { file.value("noErrata", &true) }.finish(sink)
    }
}
