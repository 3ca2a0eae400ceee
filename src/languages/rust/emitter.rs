//! Writes the crate: first its shared files, then one module for each resource type, and last its README.

use super::package::Package;
use super::plan::ModulePlan;
use super::readme::Readme;
use super::{FOLDER, codes, manifest, print};
use crate::base::diagnostic::Result;
use crate::base::sink::{File, Sink};
use crate::emit::{Emitter, Scope, Subject};
use crate::ir::TypeName;
use crate::ir::loss::Loss;
use crate::languages::Metadata;
use crate::languages::readme::{self, Example};
use crate::model::Resource;

pub(super) struct CrateEmitter<'a> {
    package: Package<'a>,
    manifest: String,
    readme: Readme<'a>,
}

impl<'a> CrateEmitter<'a> {
    pub fn new(metadata: Metadata<'a>, scope: &Scope<'a>) -> Result<Self> {
        manifest::check(&metadata)?;
        let manifest = manifest::text(&metadata, scope);
        Ok(Self { package: Package::new(scope), manifest, readme: Readme::new(metadata, scope) })
    }
}

impl Emitter for CrateEmitter<'_> {
    /// The file of the resource's module, and an example of its use. None for a placeholder schema, which has no module.
    type Part = Option<(File, Example)>;
    /// The best example so far.
    type State = Option<Example>;

    fn begin(&self, sink: &mut dyn Sink) -> Result<Self::State> {
        sink.own(FOLDER);
        let files = self.package.files(self.readme.metadata.name, &self.manifest);
        files.iter().try_for_each(|(path, text)| sink.add(path, text)).map(|()| None)
    }

    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<Self::Part> {
        let type_name = subject.naming.type_name();
        let model = subject.model()?;
        if model.is_none() {
            let message = "this schema stands for no single resource type, so it has no struct".to_owned();
            losses.push(Loss::of_type(type_name, "/typeName".to_owned(), codes::PLACEHOLDER, message));
        }
        Ok(self.kept_part(type_name, model, losses).flatten())
    }

    fn kept_part(&self, type_name: &TypeName, model: Option<&Resource>, losses: &mut Vec<Loss>) -> Option<Self::Part> {
        let plan = ModulePlan::new(type_name, model?, self.package.place(type_name)?.clone());
        let part = ((plan.place.file(), print::resource(&plan)), self.readme.example(&plan));
        losses.extend(plan.losses);
        Some(Some(part))
    }

    fn write(&self, best: &mut Self::State, part: Self::Part, sink: &mut dyn Sink) -> Result<()> {
        let Some(((path, text), example)) = part else { return Ok(()) };
        example.compete(best);
        sink.add(&path, &text)
    }

    fn finish(&self, example: Self::State, sink: &mut dyn Sink) -> Result<()> {
        let place = example.as_ref().and_then(|example| self.package.place(example.type_name()));
        let text = self.readme.text(example.as_ref(), place.map(|place| place.feature.as_str()));
        sink.add(&format!("{FOLDER}/{}", readme::FILE), &text)
    }
}
