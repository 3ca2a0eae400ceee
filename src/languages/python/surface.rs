//! Tells `diff` which names and types of a resource's class users' code can depend on.

use super::idents;
use super::package::Package;
use super::plan::{self, ClassPlan};
use crate::emit::surface::{Surface, Surfaces};
use crate::ir::TypeName;
use crate::languages::cdk::surface;
use crate::model::Resource;

impl Surfaces for Package<'_> {
    fn import_path(&self, type_name: &TypeName) -> Option<String> {
        self.class(type_name).map(|class| format!("{}.{}", idents::module(&class.subpath), class.name.text))
    }

    fn surface<'m>(&self, type_name: &'m TypeName, resource: &'m Resource) -> Option<Surface<'m>> {
        let plan = ClassPlan::new(type_name, resource, self.class(type_name)?.clone());
        let [_, scope, id, _] = plan::parameters(&plan);
        let parameters = [("parameter for the scope", scope), ("parameter for the id", id)];
        Some(surface::of_class(&plan, |class| class.companions.extend(parameters)))
    }
}
