//! Writes the legacy resource specification with its residue, lifts it back to schemas, and corrects an existing one.
//!
//! The residue is the difference between a source schema and the schema that the spec alone implies. So `lift` gives
//! every source back whatever the translation does, and an edit to the spec shows in the lifted schema.

mod checksum;
mod codes;
mod correct;
mod describe;
mod difference;
mod entries;
mod faults;
mod global_tag;
mod grammar;
mod imply;
mod keep;
mod lift;
mod outline;
mod published;
mod residue;
mod subtract;
mod surface;
mod translate;
mod type_table;
mod unstated;

pub(crate) use codes::CODES;
pub(crate) use correct::correct;
pub use correct::{CorrectOptions, Correction, CorrectionKind, CorrectionOutcome};
pub(crate) use describe::describe;
pub(crate) use entries::carried;
pub(crate) use grammar::{PropertyType, SPEC_FILE, Spec};
pub(crate) use lift::{is_unedited, lift};
pub(crate) use outline::baseline;
pub(crate) use published::{Entries, PublishedSpec};
pub(crate) use residue::{EarlierResidue, FORMAT_VERSION as RESIDUE_VERSION, RESIDUE_FILE, Residue};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json_text::{JsonWriter, Lines};
use crate::base::sink::Sink;
use crate::base::version::Version;
use crate::emit::emitter::{Emitter, Scope, Subject};
use crate::ir::TypeName;
use crate::ir::loss::Loss;
use crate::model::Resource;
use crate::model::names::GLOBAL_TAG;
use entries::translated;
use residue::Imports;
use translate::Translation;

/// Writes the spec and its residue.
pub(crate) struct SpecEmitter<'a> {
    version: &'a str,
    package_version: Option<Version>,
    earlier: &'a PublishedSpec,
    earlier_residue: EarlierResidue,
}

/// One resource's entries in the spec and in its residue.
pub(crate) struct Part {
    follows_tag: bool,
    records: Lines,
    resource: Lines,
    residue: Lines,
    imports: Imports,
}

impl Part {
    fn new(type_name: &str, translation: &Translation, residue: Lines, imports: Imports) -> Self {
        let mut records = Lines::new(2);
        for (name, record) in &translation.records {
            records.next(Some(&[type_name, ".", name].concat())).pretty(record);
        }
        let resource = Lines::member(type_name, &translation.resource);
        Self { follows_tag: type_name >= GLOBAL_TAG, records, resource, residue, imports }
    }
}

pub(crate) struct Files {
    spec: JsonWriter,
    /// The shared property types. They are held until the sorted output reaches their place.
    tag: Option<Lines>,
    /// The entries of `ResourceTypes`, which are held until all of `PropertyTypes` is written.
    resources: Vec<Lines>,
    residue: JsonWriter,
    imports: Imports,
}

impl<'a> SpecEmitter<'a> {
    pub fn new(
        version: &'a str,
        scope: &Scope<'_>,
        earlier: &'a PublishedSpec,
        earlier_residue: EarlierResidue,
    ) -> Result<Self> {
        if version.contains(|character: char| character.is_control() || character == '"' || character == '\\') {
            let message = format!("the spec version `{version}` needs a JSON escape, which some consumers cannot read");
            return Err(Diagnostic::new(message).into());
        }
        let package_version = Some(scope.version).filter(|&own| scope.history.is_some() || own != Version::FIRST);
        Ok(Self { version, package_version, earlier, earlier_residue })
    }
}

impl Emitter for SpecEmitter<'_> {
    type Part = Part;
    type State = Files;

    fn begin(&self, _: &mut dyn Sink) -> Result<Files> {
        let tag = self.earlier.shared.get(GLOBAL_TAG).unwrap_or(global_tag::entry());
        let mut shared = Lines::member(GLOBAL_TAG, tag);
        let others = self.earlier.shared.iter().filter(|(name, _)| *name != GLOBAL_TAG);
        others.for_each(|(name, entry)| shared.next(Some(name)).pretty(entry));
        Ok(Files {
            spec: JsonWriter::new(SPEC_FILE).object("PropertyTypes"),
            tag: Some(shared),
            resources: Vec::new(),
            residue: residue::begin(!self.earlier.types.is_empty(), self.package_version),
            imports: Imports::new(),
        })
    }

    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<Part> {
        let (translation, naming) = (translated(subject, self.earlier, losses)?, &subject.naming);
        let residue = residue::part(naming, &translation, &self.earlier.shared);
        Ok(Part::new(naming.type_name(), &translation, residue, naming.view.resource.imports.clone()))
    }

    fn kept_part(&self, type_name: &TypeName, model: Option<&Resource>, _: &mut Vec<Loss>) -> Option<Part> {
        let translation = self.earlier.types.get(type_name)?.spelled_out(type_name, model);
        let (residue, imports) = self.earlier_residue.part_without_schema(type_name);
        Some(Part::new(type_name, &translation, residue, imports))
    }

    fn write(&self, files: &mut Files, part: Part, sink: &mut dyn Sink) -> Result<()> {
        if let Some(tag) = files.tag.take_if(|_| part.follows_tag) {
            files.spec.extend(&tag, sink)?;
        }
        files.spec.extend(&part.records, sink)?;
        files.resources.push(part.resource.trimmed());
        files.imports.extend(part.imports);
        files.residue.extend(&part.residue, sink)
    }

    fn finish(&self, Files { mut spec, tag, resources, residue, imports }: Files, sink: &mut dyn Sink) -> Result<()> {
        tag.iter().try_for_each(|tag| spec.extend(tag, sink))?;
        let mut spec = spec.value("ResourceSpecificationVersion", &self.version).object("ResourceTypes");
        resources.iter().try_for_each(|resource| spec.extend(resource, sink))?;
        spec.finish(sink)?;
        residue::finish(residue, &imports, sink)
    }
}

/// Records what the spec would lose, because the report covers the spec even if the spec is not written.
pub(crate) struct LossesOnly<'a>(pub &'a PublishedSpec);

impl Emitter for LossesOnly<'_> {
    type Part = ();
    type State = ();

    fn begin(&self, _: &mut dyn Sink) -> Result<()> {
        Ok(())
    }

    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<()> {
        translated(subject, self.0, losses).map(drop)
    }

    fn write(&self, (): &mut (), (): (), _: &mut dyn Sink) -> Result<()> {
        Ok(())
    }
}
