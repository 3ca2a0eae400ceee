//! Writing the package, one resource at a time.

use std::collections::BTreeMap;

use super::package::{Module, Package};
use super::plan::Plan;
use super::{FOLDER, codes, print};
use crate::base::diagnostic::Result;
use crate::base::sink::Sink;
use crate::emit::{Emitter, Subject};
use crate::ir::TypeName;
use crate::ir::loss::Loss;
use crate::model::Resource;

impl Emitter for Package<'_> {
    /// The resource's subpath, and what it adds there.
    type Part = Option<(String, Module)>;
    /// By subpath: how many classes are still to come, and the text so far.
    type State = BTreeMap<String, (usize, Module)>;

    fn begin(&self, sink: &mut dyn Sink) -> Result<Self::State> {
        sink.own(FOLDER);
        self.files().try_for_each(|(path, text)| sink.add(&path, &text))?;
        Ok(self.sizes().into_iter().map(|(subpath, size)| (subpath, (size, Module::default()))).collect())
    }

    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<Self::Part> {
        let type_name = subject.naming.type_name();
        if type_name.is_placeholder() {
            let message = "this schema stands for no one resource type, so it has no class".to_owned();
            losses.push(Loss::of_type(type_name, "/typeName".to_owned(), codes::PLACEHOLDER, message));
        }
        Ok(self.kept_part(type_name, subject.model()?, losses).flatten())
    }

    fn kept_part(&self, type_name: &TypeName, model: Option<&Resource>, losses: &mut Vec<Loss>) -> Option<Self::Part> {
        let plan = Plan::new(type_name, model?, self.class(type_name)?.clone());
        let module = Module { script: print::script(&plan, losses), declarations: print::declarations(&plan) };
        losses.extend(plan.losses);
        Some(Some((plan.class.subpath, module)))
    }

    fn write(&self, open: &mut Self::State, part: Self::Part, sink: &mut dyn Sink) -> Result<()> {
        let Some((subpath, part)) = part else { return Ok(()) };
        let Some((due, module)) = open.get_mut(&subpath) else { return Ok(()) };
        module.script.push_str(&part.script);
        module.declarations.push_str(&part.declarations);
        *due -= 1;
        if *due == 0 { write_module(&subpath, &std::mem::take(module), sink) } else { Ok(()) }
    }

    /// A type that was left out for a fault leaves its service open.
    fn finish(&self, open: Self::State, sink: &mut dyn Sink) -> Result<()> {
        let mut open = open.iter().filter(|(_, (_, module))| !module.script.is_empty());
        open.try_for_each(|(subpath, (_, module))| write_module(subpath, module, sink))
    }
}

fn write_module(subpath: &str, module: &Module, sink: &mut dyn Sink) -> Result<()> {
    module.files(subpath).iter().try_for_each(|(path, text)| sink.add(path, text))
}
