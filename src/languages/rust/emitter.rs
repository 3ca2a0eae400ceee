//! Writes the crate: first its shared files, and then one module for each resource type.

use super::package::Package;
use super::plan::ModulePlan;
use super::{FOLDER, codes, print};
use crate::base::diagnostic::Result;
use crate::base::sink::{File, Sink};
use crate::emit::{Emitter, Subject};
use crate::ir::TypeName;
use crate::ir::loss::Loss;
use crate::model::Resource;

impl Emitter for Package<'_> {
    /// The file of the resource's module. None for a placeholder schema, which has no module.
    type Part = Option<File>;
    type State = ();

    fn begin(&self, sink: &mut dyn Sink) -> Result<()> {
        sink.own(FOLDER);
        self.files().iter().try_for_each(|(path, text)| sink.add(path, text))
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
        let plan = ModulePlan::new(type_name, model?, self.place(type_name)?.clone());
        let module = (plan.place.file(), print::resource(&plan));
        losses.extend(plan.losses);
        Some(Some(module))
    }

    fn write(&self, (): &mut (), module: Self::Part, sink: &mut dyn Sink) -> Result<()> {
        module.map_or(Ok(()), |(path, text)| sink.add(&path, &text))
    }
}
