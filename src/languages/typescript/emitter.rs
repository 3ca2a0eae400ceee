//! Writes the npm package. Each resource type adds its class to the two files of its service.

use std::collections::BTreeMap;

use super::package::{self, Package, ServiceSource};
use super::plan::ClassPlan;
use super::{FOLDER, codes, manifest, print, readme};
use crate::base::diagnostic::Result;
use crate::base::sink::Sink;
use crate::emit::{Emitter, Scope, Subject};
use crate::ir::TypeName;
use crate::ir::loss::Loss;
use crate::languages::readme::{Example, FILE as README};
use crate::languages::{Metadata, cdk};
use crate::model::Resource;

pub(super) struct PackageEmitter<'a> {
    package: Package<'a>,
    metadata: Metadata<'a>,
}

impl<'a> PackageEmitter<'a> {
    pub fn new(metadata: Metadata<'a>, scope: &Scope<'a>) -> Result<Self> {
        manifest::check_name(metadata.name, metadata.is_for_registry())
            .map_err(|fault| metadata.options.at_key("typescript.name", fault))?;
        Ok(Self { package: Package::new(scope), metadata })
    }
}

impl Emitter for PackageEmitter<'_> {
    /// The subpath of the resource's service, the text that the class adds to it, and an example of the class's use.
    type Part = Option<(String, ServiceSource, Example)>;
    /// The text of each service so far, by subpath, and the best example so far.
    type State = (BTreeMap<String, ServiceSource>, Option<Example>);

    fn begin(&self, sink: &mut dyn Sink) -> Result<Self::State> {
        sink.own(FOLDER);
        sink.add(&format!("{FOLDER}/{}", manifest::FILE), &manifest::text(&self.metadata))?;
        package::runtime_files().try_for_each(|(path, text)| sink.add(&path, &text))?;
        Ok(Self::State::default())
    }

    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<Self::Part> {
        let type_name = subject.naming.type_name();
        losses.extend(cdk::placeholder_loss(type_name, codes::PLACEHOLDER));
        Ok(self.kept_part(type_name, subject.model()?, losses).flatten())
    }

    fn kept_part(&self, type_name: &TypeName, model: Option<&Resource>, losses: &mut Vec<Loss>) -> Option<Self::Part> {
        let plan = ClassPlan::new(type_name, model?, self.package.class(type_name)?.clone());
        let module = ServiceSource { script: print::script(&plan, losses), declarations: print::declarations(&plan) };
        let example = readme::example(self.metadata.name, &plan);
        losses.extend(plan.losses);
        Some(Some((plan.class.subpath, module, example)))
    }

    fn write(&self, (services, best): &mut Self::State, part: Self::Part, _: &mut dyn Sink) -> Result<()> {
        let Some((subpath, class, example)) = part else { return Ok(()) };
        example.compete(best);
        let service = services.entry(subpath).or_default();
        service.script.push_str(&class.script);
        service.declarations.push_str(&class.declarations);
        Ok(())
    }

    fn finish(&self, (services, example): Self::State, sink: &mut dyn Sink) -> Result<()> {
        sink.add(&format!("{FOLDER}/{README}"), &readme::text(&self.metadata, example.as_ref()))?;
        let mut files = services.into_iter().flat_map(|(subpath, service)| service.files(&subpath));
        files.try_for_each(|(path, text)| sink.add(&path, &text))
    }
}
