//! Checks the user's renames against the types of a build and against its earlier release, before anything is written.

use rayon::prelude::*;

use super::emitter::{Scope, Subject};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::{shell, text};
use crate::ir::TypeName;
use crate::model::history::Merged;
use crate::model::names::{Baseline, Outcome, TypeRename};
use crate::model::{Record, Resource, Shape, Type};

/// What is wrong with one rename.
enum Fault {
    Error(Diagnostic),
    Warning(Diagnostic),
}

/// Returns a warning for each rename that matches nothing. Fails with each rename that clashes, or that would change a
/// published name.
pub(crate) fn check(scope: &Scope<'_>, baseline: &Baseline) -> Result<Vec<Diagnostic>> {
    let faults: Vec<_> =
        baseline.renames.par_iter().flat_map_iter(|(name, _)| of_resource(scope, baseline, name)).collect();
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for fault in faults {
        match fault {
            Fault::Error(error) => errors.push(error),
            Fault::Warning(warning) => warnings.push(warning),
        }
    }
    warnings.sort();
    Error::unless_empty(errors).map(|()| warnings)
}

fn of_resource(scope: &Scope<'_>, baseline: &Baseline, name: &TypeName) -> Vec<Fault> {
    let earlier = scope.history.as_ref().and_then(|history| history.model(name));
    if scope.type_names.binary_search(&name).is_err() {
        let is_unread =
            || scope.source.bad_files().iter().any(|bad| bad.type_name.as_ref().is_none_or(|own| own == name));
        let known = scope.source.names();
        if known.contains(&name) || scope.source.is_excluded(name) || !scope.source.would_keep(name) || is_unread() {
            return Vec::new();
        }
        let hint = text::suggestion(name, known.into_iter().map(|known| &**known));
        let problem = format!("matches nothing: the schemas have no type {name}");
        return baseline
            .renames_of(name)
            .filter_map(|rename| unmatched(rename, earlier, &problem, hint.clone()))
            .collect();
    }
    // The build itself reports a schema that cannot be read or modelled.
    scope.with_subject(name, baseline, |subject| Ok(of_subject(subject, earlier))).ok().flatten().unwrap_or_default()
}

fn of_subject(subject: &Subject<'_>, earlier: Option<&Resource>) -> Vec<Fault> {
    if subject.naming.clashes().next().is_some() {
        return subject.naming.clashes().map(Fault::Error).collect();
    }
    let fault = |(rename, outcome): &(TypeRename, Outcome)| match outcome {
        Outcome::Applied { usual } => against_release(rename, usual, subject.kept()?, earlier).map(Fault::Error),
        Outcome::Unmatched { hint } => {
            // The user may have taken the name from the release, which keeps a name that the schema has changed.
            let own =
                subject.kept().and_then(|merged| merged.names.iter().find(|(_, published)| **published == rename.from));
            let hint = own.map(|(own, _)| format!("today's schema calls that type `{own}`")).or(hint.clone());
            // A type that has the new name from its schema, and from no rename, is no sign of an old rename.
            let is_schemas_name = subject.kept().is_some_and(|merged| merged.names.contains_key(&rename.to));
            let is_renamed =
                |model: &&Resource| model.types.get(&rename.to).is_some_and(|named| named.renamed_from.is_some());
            unmatched(
                rename,
                earlier.filter(|model| !is_schemas_name || is_renamed(model)),
                "matches no property type",
                hint,
            )
        }
        Outcome::Overruled | Outcome::Clashes => None,
    };
    subject.naming.renames.iter().filter_map(fault).collect()
}

/// The warning for a rename that matches nothing today. There is none if the `earlier` release has the rename.
fn unmatched(rename: &TypeRename, earlier: Option<&Resource>, problem: &str, hint: Option<String>) -> Option<Fault> {
    let is_published = earlier.is_some_and(|earlier| earlier.types.contains_key(&rename.to));
    (!is_published).then(|| Fault::Warning(rename.diagnostic(problem).hint(hint)))
}

/// The error for a rename that a compatible release cannot follow. `usual` is the type's name without the rename.
fn against_release(
    rename: &TypeRename,
    usual: &str,
    merged: &Merged,
    earlier: Option<&Resource>,
) -> Option<Diagnostic> {
    let published = merged.names.get(&rename.to).filter(|published| **published != rename.to)?;
    if earlier.is_some_and(|earlier| !earlier.types.contains_key(published)) {
        let clash = || rename.diagnostic("clashes with a type of that name, which is kept for the earlier release");
        return (!is_later_form(&merged.resource, &rename.to, published)).then(clash);
    }
    // If the release has the new name, the rename is an old one, and the schema has since moved the type to a place
    // where another name is published. A swap or a chain is the exception.
    let is_new = !merged.resource.types.contains_key(&rename.to) || [usual, &rename.from].contains(&published.as_str());
    let hint = format!(
        "`--allow-break {}` renames it, and drops all else that is kept for that resource type",
        shell::word(&rename.resource)
    );
    is_new.then(|| {
        rename.diagnostic(&format!("would break users of the earlier release, which calls it `{published}`")).hint(hint)
    })
}

/// Whether one field or union has both of these named types, as it does once a schema has changed the first too much.
fn is_later_form(resource: &Resource, first: &str, later: &str) -> bool {
    let has_both =
        |types: Vec<&Type>| [first, later].iter().all(|&name| types.iter().any(|ty| ty.leaf().name() == Some(name)));
    let in_fields = |record: &Record| record.fields.values().any(|field| has_both(field.types().collect()));
    in_fields(&resource.properties)
        || resource.types.values().any(|definition| match &definition.shape {
            Shape::Record(record) => in_fields(record),
            Shape::Enum(_) | Shape::Union(_) | Shape::Alias(_) => has_both(definition.parts()),
        })
}
