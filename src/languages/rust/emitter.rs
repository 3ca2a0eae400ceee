//! Writing the package, one resource at a time.

use super::package::Package;
use super::plan::Plan;
use super::{FOLDER, codes, print};
use crate::base::diagnostic::Result;
use crate::base::sink::{File, Sink};
use crate::emit::{Emitter, Subject};
use crate::ir::TypeName;
use crate::ir::loss::Loss;
use crate::model::Resource;

impl Emitter for Package<'_> {
    /// The resource's module.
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
            let message = "this schema stands for no one resource type, so it has no struct".to_owned();
            losses.push(Loss::of_type(type_name, "/typeName".to_owned(), codes::PLACEHOLDER, message));
        }
        Ok(self.kept_part(type_name, model, losses).flatten())
    }

    fn kept_part(&self, type_name: &TypeName, model: Option<&Resource>, losses: &mut Vec<Loss>) -> Option<Self::Part> {
        let (place, resource) = self.place(type_name).zip(model)?;
        let plan = Plan::new(type_name, resource, &place.type_name);
        let source = print::resource(&plan);
        losses.extend(place.losses(type_name).chain(plan.losses));
        Some(Some((place.file(), source)))
    }

    fn write(&self, (): &mut (), module: Self::Part, sink: &mut dyn Sink) -> Result<()> {
        module.map_or(Ok(()), |(path, text)| sink.add(&path, &text))
    }
}
