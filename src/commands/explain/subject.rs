//! Finding what a name on the command line stands for.

use std::collections::{BTreeSet, VecDeque};

use foldhash::{HashMap, HashSet};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::catalog::Catalog;
use crate::emit::Scope;
use crate::ir::TypeName;
use crate::ir::view::{Field, View};
use crate::model::names::Naming;

/// A resource, or one of its properties.
pub(super) struct Topic<'m, 'r> {
    /// The field names that lead from the resource to the property. List items, map values and alternatives of unions
    /// have no entry in the path.
    pub path: Vec<&'r str>,
    /// The field at the end of the path; none for the resource itself.
    pub field: Option<&'m Field<'r>>,
}

/// Looks up a resource type in today's schemas, and among the types that are kept for the earlier release.
pub(super) fn find_type<'a>(catalog: &'a Catalog, scope: &Scope<'a>, name: &str) -> Result<&'a TypeName> {
    let all = || catalog.names().chain(scope.history.iter().flat_map(|history| &history.kept).copied());
    if let Some(type_name) = all().find(|known| &***known == name) {
        return Ok(type_name);
    }
    if catalog.is_excluded(name) {
        return Err(Diagnostic::new(format!("the filters drop the type `{name}`")).into());
    }
    const MOST_COMPLETIONS: usize = 5;
    let known = || BTreeSet::from_iter(all().map(|name| &**name)).into_iter();
    let ending = format!("::{}", name.to_lowercase());
    let completions: Vec<_> = known().filter(|known| known.to_lowercase().ends_with(&ending)).collect();
    let completion = || match completions.len() {
        0 => None,
        1..=MOST_COMPLETIONS => Some(format!("did you mean `{}`?", completions.join("` or `"))),
        many => Some(format!("{many} types end like that, such as `{}`", completions[0])),
    };
    let hint = text::suggestion(name, known()).or_else(completion);
    Err(Diagnostic::new(format!("the schemas have no type `{}`", text::abbreviate(name, 200))).hint(hint).into())
}

impl<'m, 'r> Topic<'m, 'r> {
    /// `dotted` is a property path. It may also start with the name of a property type, as the spec's keys do.
    pub fn find(naming: &'m Naming<'r>, dotted: &str) -> Result<Self> {
        let view = &naming.view;
        let mut subject = Self { path: Vec::new(), field: None };
        if let Some(field) = view.root().field(dotted).or_else(|| view.root().field(&dotted.replace('.', ""))) {
            let is_nested_too = dotted.split_once('.').is_some_and(|(top, _)| view.root().field(top).is_some());
            if !is_nested_too {
                return Ok(Self { path: vec![field.name], field: Some(field) });
            }
        }
        for step in dotted.split('.').filter(|step| !step.is_empty() && *step != "*") {
            let fields = view.fields_in(subject.field.map_or(View::ROOT, |field| field.ty));
            if let Some(&field) = fields.iter().find(|field| field.name == step) {
                subject.path.push(field.name);
                subject.field = Some(field);
            } else if let Some(found) = subject.field.is_none().then(|| Self::of_type(naming, step)).flatten() {
                subject = found;
            } else {
                let owner = subject.path.last().copied().unwrap_or(naming.type_name());
                let hint = text::suggestion(step, fields.iter().map(|field| field.name));
                let message = format!("`{}` is no property of {owner}", text::abbreviate(step, 200));
                return Err(Diagnostic::new(message).hint(hint).into());
            }
        }
        Ok(subject)
    }

    /// The nearest property that is or holds the type with this name.
    fn of_type(naming: &'m Naming<'r>, name: &str) -> Option<Self> {
        let view = &naming.view;
        let (mut pending, mut seen) = (VecDeque::from([View::ROOT]), HashSet::from_iter([View::ROOT]));
        let mut reached_from = HashMap::default();
        while let Some(owner) = pending.pop_front() {
            for field in view.fields_in(owner) {
                let route = view.route(field.ty);
                if route
                    .leaf
                    .into_iter()
                    .chain(route.collection)
                    .any(|id| naming.name(id).is_some_and(|given| given.text == name))
                {
                    let steps =
                        std::iter::successors(Some((owner, field.name)), |(id, _)| reached_from.get(id).copied());
                    let mut path: Vec<&str> = steps.map(|(_, step)| step).collect();
                    path.reverse();
                    return Some(Self { path, field: Some(field) });
                }
                if let Some(leaf) = route.leaf.filter(|&leaf| seen.insert(leaf)) {
                    reached_from.insert(leaf, (owner, field.name));
                    pending.push_back(leaf);
                }
            }
        }
        None
    }

    /// Whether an attribute is this property or lies below it.
    pub fn covers(&self, attribute: &str) -> bool {
        let mut steps = attribute.split('.');
        self.path.iter().all(|step| steps.next() == Some(step)) || self.path == [attribute.replace('.', "")]
    }
}
