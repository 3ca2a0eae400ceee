//! Writes the npm package. Each resource type adds its class to the two files of its service.

use std::collections::BTreeMap;

use super::package::{Package, ServiceSource};
use super::plan::ClassPlan;
use super::{FOLDER, codes, print};
use crate::base::diagnostic::Result;
use crate::base::sink::Sink;
use crate::emit::{Emitter, Subject};
use crate::ir::TypeName;
use crate::ir::loss::Loss;
use crate::model::Resource;

impl Emitter for Package<'_> {
    /// The subpath of the resource's service, and the text that the class adds to it.
    type Part = Option<(String, ServiceSource)>;
    /// The text of each service so far, by subpath.
    type State = BTreeMap<String, ServiceSource>;

    fn begin(&self, sink: &mut dyn Sink) -> Result<Self::State> {
        sink.own(FOLDER);
        self.files().try_for_each(|(path, text)| sink.add(&path, &text))?;
        Ok(BTreeMap::new())
    }

    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<Self::Part> {
        let type_name = subject.naming.type_name();
        if type_name.is_placeholder() {
            let message = "this schema stands for no single resource type, so it has no class".to_owned();
            losses.push(Loss::of_type(type_name, "/typeName".to_owned(), codes::PLACEHOLDER, message));
        }
        Ok(self.kept_part(type_name, subject.model()?, losses).flatten())
    }

    fn kept_part(&self, type_name: &TypeName, model: Option<&Resource>, losses: &mut Vec<Loss>) -> Option<Self::Part> {
        let plan = ClassPlan::new(type_name, model?, self.class(type_name)?.clone());
        let module = ServiceSource { script: print::script(&plan, losses), declarations: print::declarations(&plan) };
        losses.extend(plan.losses);
        Some(Some((plan.class.subpath, module)))
    }

    fn write(&self, services: &mut Self::State, part: Self::Part, _: &mut dyn Sink) -> Result<()> {
        let Some((subpath, class)) = part else { return Ok(()) };
        let service = services.entry(subpath).or_default();
        service.script.push_str(&class.script);
        service.declarations.push_str(&class.declarations);
        Ok(())
    }

    fn finish(&self, services: Self::State, sink: &mut dyn Sink) -> Result<()> {
        let mut files = services.into_iter().flat_map(|(subpath, service)| service.files(&subpath));
        files.try_for_each(|(path, text)| sink.add(&path, &text))
    }
}
