//! Writes the Python project. Each resource type adds its class and its table to the two files of its service.

use std::collections::BTreeMap;

use super::package::{self, ClassSource, Package};
use super::plan::ClassPlan;
use super::{FOLDER, codes, manifest, print, readme};
use crate::base::diagnostic::Result;
use crate::base::sink::{File, Sink};
use crate::emit::{Emitter, Scope, Subject};
use crate::ir::TypeName;
use crate::ir::loss::Loss;
use crate::languages::readme::{Example, FILE as README};
use crate::languages::{Metadata, cdk};
use crate::model::Resource;

pub(super) struct PackageEmitter<'a> {
    package: Package<'a>,
    metadata: Metadata<'a>,
    /// The name under which code imports the package, such as `cfn_resources`.
    import_name: String,
}

impl<'a> PackageEmitter<'a> {
    pub fn new(metadata: Metadata<'a>, scope: &Scope<'a>) -> Result<Self> {
        let import_name =
            manifest::import_name(metadata.name).map_err(|fault| metadata.options.at_key("python.name", fault))?;
        Ok(Self { package: Package::new(scope), metadata, import_name })
    }

    fn add_all(&self, files: impl IntoIterator<Item = File>, sink: &mut dyn Sink) -> Result<()> {
        files.into_iter().try_for_each(|(path, text)| sink.add(&format!("{FOLDER}/{}/{path}", self.import_name), &text))
    }
}

impl Emitter for PackageEmitter<'_> {
    /// What the resource's class adds to its service, and an example of the class's use.
    type Part = Option<(ClassSource, Example)>;
    /// The classes of each service so far, by subpath, and the best example so far.
    type State = (BTreeMap<String, Vec<ClassSource>>, Option<Example>);

    fn begin(&self, sink: &mut dyn Sink) -> Result<Self::State> {
        sink.own(FOLDER);
        sink.add(&format!("{FOLDER}/{}", manifest::FILE), &manifest::text(&self.metadata, &self.import_name))?;
        self.add_all(package::runtime_files(), sink)?;
        Ok(Self::State::default())
    }

    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<Self::Part> {
        let type_name = subject.naming.type_name();
        losses.extend(cdk::placeholder_loss(type_name, codes::PLACEHOLDER));
        Ok(self.kept_part(type_name, subject.model()?, losses).flatten())
    }

    fn kept_part(&self, type_name: &TypeName, model: Option<&Resource>, losses: &mut Vec<Loss>) -> Option<Self::Part> {
        let plan = ClassPlan::new(type_name, model?, self.package.class(type_name)?.clone());
        let (code, table) = (print::classes(&plan), print::table(&plan, losses));
        let example = readme::example(&self.import_name, &plan);
        losses.extend(plan.losses);
        Some(Some((ClassSource { names: plan.class, code, table }, example)))
    }

    fn write(&self, (services, best): &mut Self::State, part: Self::Part, _: &mut dyn Sink) -> Result<()> {
        let Some((class, example)) = part else { return Ok(()) };
        example.compete(best);
        services.entry(class.names.subpath.clone()).or_default().push(class);
        Ok(())
    }

    fn finish(&self, (services, example): Self::State, sink: &mut dyn Sink) -> Result<()> {
        sink.add(&format!("{FOLDER}/{README}"), &readme::text(&self.metadata, example.as_ref()))?;
        self.add_all(
            services.into_iter().flat_map(|(subpath, classes)| package::service_files(&subpath, &classes)),
            sink,
        )
    }
}
