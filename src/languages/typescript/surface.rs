//! Tells `diff` which names and types of a resource's class users' code can depend on.

use super::package::Package;
use super::plan::ClassPlan;
use crate::emit::surface::{Leaf, Member, Source, Surface, Surfaces};
use crate::ir::TypeName;
use crate::languages::cdk::surface;
use crate::model::Resource;

/// The version number given to the fields of the reference getter, so that they differ from the getters of the same
/// attributes.
const IN_REFERENCE: u32 = u32::MAX;

impl Surfaces for Package<'_> {
    fn import_path(&self, type_name: &TypeName) -> Option<String> {
        self.class(type_name).map(|class| format!("{}.{}", class.subpath, class.name.text))
    }

    fn surface<'m>(&self, type_name: &'m TypeName, resource: &'m Resource) -> Option<Surface<'m>> {
        let plan = ClassPlan::new(type_name, resource, self.class(type_name)?.clone());
        Some(surface::of_class(&plan, |class| {
            if let Some(reference) = &plan.reference {
                class.members.extend(reference.fields.iter().map(|(name, field)| {
                    let member = Member::new(format!("{}.{name}", reference.getter), Leaf::Plain("string".to_owned()));
                    (Source::Attribute(field.key, IN_REFERENCE), member)
                }));
            }
        }))
    }
}
