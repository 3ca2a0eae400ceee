//! Decides which module has each resource type's class, and what the class is called.

use std::collections::BTreeMap;

use crate::base::idents::{Ident, Namespace, Rules, Wish};
use crate::emit::Scope;
use crate::ir::TypeName;
use crate::ir::errata::Errata;

/// The rules for the names of classes and types. Each has a prefix or a suffix, so none is a reserved word.
#[derive(Clone, Copy)]
pub(super) struct TypeNames;

impl Rules for TypeNames {
    fn legal(self, ident: Ident) -> Ident {
        ident
    }

    fn second_choice(self, _: &str) -> Option<String> {
        None
    }
}

/// The names of the class of every type that has a model.
pub(in crate::languages) fn of_scope<'r>(scope: &Scope<'r>) -> BTreeMap<&'r TypeName, ClassNames> {
    let mut by_subpath = BTreeMap::<_, Vec<_>>::new();
    scope.modelled().into_iter().for_each(|entry| by_subpath.entry(subpath(entry.0)).or_default().push(entry));
    let classes = by_subpath
        .iter()
        .flat_map(|(subpath, types)| types.iter().map(|&(name, _)| name).zip(ClassNames::of_service(subpath, types)));
    classes.collect()
}

/// The subpath that exports a resource type's class, and the names of the class and of its props.
#[derive(Clone)]
pub(in crate::languages) struct ClassNames {
    /// The service's module as npm spells it, such as `aws-s3`.
    pub subpath: String,
    pub name: Ident,
    /// The name of the props' type, such as `CfnBucketProps`.
    pub props: Ident,
}

impl ClassNames {
    /// The names that a type gets if no other type's names conflict with its own.
    pub fn alone(name: &TypeName) -> Self {
        Self::of_service(&subpath(name), &[(name, 0)]).remove(0)
    }

    /// The names for the types of one subpath. Each type comes with its generation, which settles conflicts.
    fn of_service(subpath: &str, types: &[(&TypeName, u32)]) -> Vec<Self> {
        let wishes = types.iter().flat_map(|&(name, since)| {
            let resource =
                name.resource().split(['_', '@', '-']).map(|word| Ident::capitalized(word).text).collect::<String>();
            let class = format!("Cfn{resource}{}", if name.is_module() { "Module" } else { "" });
            // If a class and a type of props from the same generation want one name, the class gets it.
            let props = Wish::new(name, Ident::plain(format!("{class}Props")), since.saturating_mul(2) | 1);
            [Wish::new(name, Ident::plain(class), since.saturating_mul(2)), props]
        });
        let mut idents = Namespace::new(TypeNames).grant(wishes).into_iter();
        let next_class = || Some(Self { subpath: subpath.into(), name: idents.next()?, props: idents.next()? });
        std::iter::from_fn(next_class).collect()
    }
}

/// The subpath of a type's service. Vendors and services have no hyphens in their names, so only names that differ in
/// case alone share a subpath.
fn subpath(name: &TypeName) -> String {
    let own = if name.is_custom() { name.vendor().to_owned() } else { format!("{}-{}", name.vendor(), name.service()) };
    let own = own.to_lowercase();
    let same = Errata::builtin().cdk_modules().find(|&(_, module)| module == own);
    same.map_or(own, |(subpath, _)| subpath.to_owned())
}
