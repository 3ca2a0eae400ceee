//! From sources to a registry.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;

use super::filter::Filter;
use super::imports::{self, Importer};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::ir::{Registry, Resource, TypeName};
use crate::registry;
use crate::source::{self, Document, Found};

/// Which schemas to read, and how.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Input {
    /// Schema files, saved `describe-type` output, zips and folders. A later one replaces an earlier one's types.
    pub sources: Vec<PathBuf>,
    /// Globs of the type names to keep; all if there is none.
    pub include: Vec<String>,
    /// Globs of the type names to leave out.
    pub exclude: Vec<String>,
    /// Follow the schemas even where CloudFormation is known not to.
    pub no_errata: bool,
    /// Leave bad files out instead of failing. They are listed in [`Loaded::skipped`].
    pub keep_going: bool,
    /// The only types that the caller will look at. Others may be missing from the registry, which may be empty.
    pub(crate) wanted: Option<BTreeSet<TypeName>>,
}

impl Input {
    /// These sources, with every type in them.
    pub fn new(sources: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { sources: sources.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

/// A registry, and what came up while reading it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The schemas.
    pub registry: Registry,
    /// What the user should know, such as JSON that is no resource schema.
    pub warnings: Vec<Diagnostic>,
    /// The bad files that [`Input::keep_going`] left out.
    pub skipped: Vec<Diagnostic>,
}

/// Reads schemas into the IR.
///
/// # Errors
/// With every bad file, unless [`Input::keep_going`] is set; and if no schema is left.
pub fn load(input: &Input) -> Result<Loaded> {
    let filter = Filter::new(&input.include, &input.exclude)?;
    let mut found = source::read(&input.sources, input.wanted.as_ref());
    let (mut errors, mut warnings) = (std::mem::take(&mut found.errors), std::mem::take(&mut found.warnings));

    let mut documents: BTreeMap<&str, &Document> =
        found.schemas.iter().map(|schema| (&*schema.document.type_name, &schema.document)).collect();
    if input.wanted.is_none() {
        warnings.extend(filter.idle_globs(&documents.keys().copied().collect::<Vec<_>>()));
    }
    documents.retain(|name, _| filter.admits(name));

    let resources = lower(documents.into_values().collect(), &found, &mut errors, &mut warnings);
    let is_empty = resources.is_empty() && (input.wanted.is_none() || found.schemas.is_empty());
    if is_empty && errors.is_empty() {
        errors.append(&mut warnings);
        errors.push(nothing_found(input, &found));
    }
    if is_empty || !input.keep_going {
        Error::unless_empty(std::mem::take(&mut errors))?;
    }
    let registry = Registry { no_errata: input.no_errata, ..Registry::new(resources) };
    Ok(Loaded { registry, warnings, skipped: errors })
}

fn lower(
    documents: Vec<&Document>,
    found: &Found,
    errors: &mut Vec<Diagnostic>,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Resource> {
    let lower_one = |document: &&Document| {
        let in_file = |error: Error| Diagnostic::in_file(&document.file.origin, error);
        let resource = registry::lower(document.json()?).map_err(in_file)?;
        Ok((imports::files_named(&resource.root), resource))
    };
    let lowered: Vec<Result<_, Diagnostic>> = documents.par_iter().map(lower_one).collect();

    let schemas = || found.schemas.iter().map(|schema| &schema.document);
    let files = schemas().map(|document| &document.file).chain(found.others.iter().map(|other| &other.file));
    let mut importer = Importer::new(
        (schemas().map(|document| (document.type_name.file_name(), &document.file)))
            .chain(files.map(|file| (source::file_name(&file.origin).to_owned(), file))),
    );
    let mut resources = Vec::new();
    for (document, lowered) in documents.iter().zip(lowered) {
        let linked = lowered.and_then(|(named, mut resource)| {
            importer.link(&mut resource, &document.file.origin, named).map(|()| resource)
        });
        match linked {
            Ok(resource) => resources.push(resource),
            Err(error) => errors.push(error),
        }
    }
    for other in found.others.iter().filter(|other| !importer.is_imported(&other.file)) {
        let (list, verdict) = if other.is_named { (&mut *errors, "is") } else { (&mut *warnings, "skipped, as it is") };
        list.push(Diagnostic::in_file(&other.file.origin, format!("{verdict} no resource schema: {}", other.reason)));
    }
    resources
}

fn nothing_found(input: &Input, found: &Found) -> Diagnostic {
    let sources: Vec<_> = input.sources.iter().map(|source| source.display().to_string()).collect();
    match (&sources[..], &found.schemas[..]) {
        ([], _) => Diagnostic::new("no schemas: no source was given"),
        (_, []) => Diagnostic::new(format!("no resource schemas in {}", sources.join(", "))),
        (_, _) => {
            Diagnostic::new(format!("no schemas are left: the filters drop every type in {}", sources.join(", ")))
        }
    }
}
