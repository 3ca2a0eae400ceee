//! The library's calls for validating templates.

use std::collections::{BTreeSet, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::catalog::source::file;
use crate::catalog::{Catalog, Wanted};
use crate::ir::pattern::Patterns;
use crate::ir::{Registry, TypeName, TypeSource};
use crate::template::limits::{STACK_BYTES, TEMPLATE_BYTES};
pub use crate::template::{Finding, FindingSeverity, ParameterValues};
use crate::template::{Parsed, Schemas, codes, search};

/// A CloudFormation template in JSON or YAML. Creating one never fails: [`validate`] reports a file that cannot be read
/// or parsed, like any other mistake.
#[derive(Debug)]
pub struct Template(pub(crate) Parsed);

impl Template {
    /// Reads the template in a file.
    pub fn read(path: impl AsRef<Path>) -> Self {
        Self(Parsed::new(path.as_ref().display().to_string(), file::read_text(path.as_ref(), TEMPLATE_BYTES)))
    }

    /// Parses the template in `text`. Findings give `name` as their file.
    pub fn parse(name: &str, text: &str) -> Self {
        Self::from_reader(name, text.as_bytes())
    }

    /// Reads the templates that `paths` name, each once, and also returns the errors from searching. A path is a file,
    /// a folder, or `-` for standard input. In a folder, files that are not templates, such as `package.json`, are
    /// skipped.
    pub fn find(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> (Vec<Self>, Vec<Diagnostic>) {
        let (mut failures, mut seen) = (Vec::new(), HashSet::new());
        let paths: Vec<PathBuf> = paths.into_iter().map(Into::into).filter(|path| seen.insert(path.clone())).collect();
        let (mut files, mut empty) = (Vec::new(), HashSet::new());
        for path in &paths {
            if path.as_os_str() != "-" && path.is_dir() {
                files.extend(search::candidates(path, &mut failures).into_iter().map(|file| (file, Some(path))));
                empty.insert(path);
            } else {
                files.push((path.clone(), None));
            }
        }
        let read = files.par_iter().map(|(file, folder)| {
            let template =
                if file.as_os_str() == "-" { Self::from_reader("-", std::io::stdin()) } else { Self::read(file) };
            (folder.is_none() || template.0.is_template()).then_some((template, *folder))
        });
        let (mut templates, mut names) = (Vec::new(), HashSet::new());
        for (template, folder) in read.flatten_iter().collect::<Vec<_>>() {
            folder.map(|folder| empty.remove(folder));
            templates.extend(names.insert(template.0.name.clone()).then_some(template));
        }
        failures.extend(empty.iter().map(|folder| Diagnostic::in_file(folder.display(), "holds no templates")));
        failures.sort();
        (templates, failures)
    }

    pub(crate) fn from_reader(name: &str, reader: impl Read) -> Self {
        let bytes = file::read_to_limit(name, reader, 0, TEMPLATE_BYTES);
        Self(Parsed::new(name.to_owned(), bytes.and_then(|bytes| file::decode(name, bytes, TEMPLATE_BYTES))))
    }
}

impl ParameterValues {
    /// Reads a parameter file in any of the forms that [`parse`](Self::parse) takes.
    ///
    /// # Errors
    /// If the file cannot be read, or is no parameter file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&path.as_ref().display().to_string(), &file::read_text(path.as_ref(), TEMPLATE_BYTES)?)
    }
}

/// The options of [`validate`] and [`Validator`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ValidateOptions {
    /// The codes of the findings to leave out. A file that cannot be read or parsed is reported all the same.
    pub ignore: Vec<String>,
    /// The regions in which a template must deploy. It is checked once for each, with its conditions on the region
    /// evaluated. If the list is empty, it is checked once, and may use whatever exists in any region.
    pub regions: Vec<String>,
    /// The parameter values that each template is deployed with. They are checked against the parameters' constraints,
    /// they decide conditions, and they are judged wherever the template uses them.
    pub parameters: Option<ParameterValues>,
}

impl ValidateOptions {
    pub(crate) fn verify(&self) -> Result<()> {
        let Some(name) = self.ignore.iter().find(|name| codes::named(name).is_none()) else { return Ok(()) };
        let (message, hint) = codes::unknown(name);
        Err(Diagnostic::new(message).hint(hint).into())
    }
}

/// Checks templates against a registry. The findings are in the order of the templates, then of position.
///
/// ```
/// use cfnforge::{Template, ValidateOptions};
///
/// let schema = serde_json::json!({
///     "typeName": "Example::Shop::Basket",
///     "properties": { "Size": { "type": "integer", "maximum": 30 } },
/// });
/// let registry = cfnforge::ir::Registry::new([cfnforge::lower(schema)?]);
/// let text = "Resources: {Big: {Type: Example::Shop::Basket, Properties: {Size: 31}}}";
/// let findings = cfnforge::validate(&[Template::parse("shop.yaml", text)], &registry, &ValidateOptions::default())?;
/// assert_eq!((findings[0].code, &*findings[0].pointer), ("out-of-range", "/Resources/Big/Properties/Size"));
/// # Ok::<(), cfnforge::Error>(())
/// ```
///
/// # Errors
/// If a code to ignore does not exist.
pub fn validate(templates: &[Template], registry: &Registry, options: &ValidateOptions) -> Result<Vec<Finding>> {
    Ok(Validator::new(registry, options)?.check_each(templates).concat())
}

/// Checks any number of templates, at any time and from any thread. What one check works out about a schema, such as
/// its compiled patterns, is kept for the next.
///
/// ```
/// use cfnforge::{Template, ValidateOptions, Validator};
///
/// let loaded = cfnforge::load(&cfnforge::Input::new(["specs"]))?;
/// let validator = Validator::new(&loaded.registry, &ValidateOptions::default())?;
/// for (text, code) in [("Resources: {}", "wrong-count"), ("Resources: {A: {Type: No::Such::Type}}", "unknown-type")] {
///     assert_eq!(validator.check(&Template::parse("stack.yaml", text))[0].code, code);
/// }
/// # Ok::<(), cfnforge::Error>(())
/// ```
pub struct Validator<'r> {
    /// One set of schemas for each region in which a template must deploy. If no region is given, the only set is the
    /// merged schemas.
    schemas: Vec<Schemas<'r>>,
    patterns: Patterns,
    options: ValidateOptions,
}

impl<'r> Validator<'r> {
    /// Creates a validator for a registry. A registry holds one merged schema per type, so for
    /// [`ValidateOptions::regions`] the validator can check only whether each region has the type.
    ///
    /// # Errors
    /// If a code to ignore does not exist, or the schemas lack a region.
    pub fn new(registry: &'r Registry, options: &ValidateOptions) -> Result<Self> {
        Self::of(registry, options)
    }

    /// A validator that parses each type when a template first uses it, and has each region's own schemas.
    ///
    /// # Errors
    /// As [`new`](Self::new). A schema that turns out to be unreadable gives the error `faulty-schema` where it is used.
    pub fn from_catalog(catalog: &'r Catalog, options: &ValidateOptions) -> Result<Self> {
        Self::of(catalog, options)
    }

    fn of(source: &'r dyn TypeSource, options: &ValidateOptions) -> Result<Self> {
        options.verify()?;
        // Schemas that belong to no region are valid for every region.
        let known = &source.availability().regions;
        let is_lacking = |region: &&String| !known.is_empty() && !known.contains(*region);
        if let Some(region) = options.regions.iter().find(is_lacking) {
            let message = format!("the schemas were not read for the region {}", text::quoted(region));
            return Err(Diagnostic::new(message).hint("name it in `Input::regions`".to_owned()).into());
        }
        let regions = options.regions.iter().cloned().map(Some).chain(options.regions.is_empty().then_some(None));
        let schemas = BTreeSet::from_iter(regions).into_iter().map(|region| Schemas::new(source, region)).collect();
        Ok(Self { schemas, patterns: Patterns::default(), options: options.clone() })
    }

    /// How many resources of a template are not fully checked, because they have SAM types whose schemas are missing.
    pub fn unchecked(&self, template: &Template) -> usize {
        template.0.unchecked(&self.schemas[0])
    }

    /// The findings of one template, in order of position.
    pub fn check(&self, template: &Template) -> Vec<Finding> {
        self.check_each(std::slice::from_ref(template)).remove(0)
    }

    /// The findings of each template. They are checked in parallel.
    pub fn check_each(&self, templates: &[Template]) -> Vec<Vec<Finding>> {
        // The deepest schemas need a larger stack than the caller's thread or the global pool has.
        let threads = templates.len().clamp(1, rayon::current_num_threads().min(8));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let ValidateOptions { ignore, parameters, .. } = &self.options;
        let check = |template: &Template| template.0.check(&self.schemas, &self.patterns, parameters.as_ref(), ignore);
        pool.expect("cfnforge needs to start a thread").install(|| templates.par_iter().map(check).collect())
    }
}

/// The resource types whose schemas must be loaded for these templates. Returns `None`, meaning all types, if a type's
/// name is malformed, because suggesting the right name needs the full list.
pub(crate) fn wanted_types(templates: &[Template]) -> Option<Wanted> {
    types_used_by(&Vec::from_iter(templates.iter().map(|template| &template.0)))
}

/// Like [`wanted_types`], for templates that are held elsewhere.
pub(crate) fn types_used_by(templates: &[&Parsed]) -> Option<Wanted> {
    let typed = |name: &str| TypeName::try_from(name.to_owned()).ok();
    let needed: BTreeSet<&str> = templates.iter().flat_map(|template| template.schema_names()).collect();
    let optional: BTreeSet<&str> = templates.iter().flat_map(|template| template.optional_schema_names()).collect();
    Some(Wanted {
        needed: needed.into_iter().map(typed).collect::<Option<_>>()?,
        optional: optional.into_iter().filter_map(typed).collect(),
    })
}
