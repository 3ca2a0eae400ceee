//! Converting a template, as a library call.

use std::collections::BTreeSet;

use super::build;
use super::validate::{Finding, Template, ValidateOptions, Validator};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::catalog::Catalog;
use crate::convert::plan::Plan;
use crate::convert::{self, Bindings, Models};
use crate::emit::renames;
use crate::ir::Registry;
use crate::languages::ConvertTo;
use crate::outputs::BuildOptions;
use crate::template::{CODES, Kind, Value};

/// The bindings that converted code is written against.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// The options that the bindings are built with. Only those that decide names, features and which types there are
    /// matter. If they limit the features, the catalog must have all types that the bindings have.
    pub build: BuildOptions,
    /// The command that builds the bindings, without `--emit` and `-o`. The generated code shows it in its header.
    pub build_command: String,
}

impl Default for ConvertOptions {
    fn default() -> Self {
        Self { build: BuildOptions::default(), build_command: "cfnforge build".to_owned() }
    }
}

/// The result of [`convert`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Converted {
    /// The source file, or the template in its other format.
    pub text: String,
    /// Warnings about values that have no typed form, and the findings of validation, in order of position.
    pub warnings: Vec<Diagnostic>,
}

/// Turns a template into source code that prints it again, or into the other format.
///
/// ```
/// use cfnforge::{Catalog, ConvertOptions, ConvertTo, Input, Template};
///
/// let catalog = Catalog::open(&Input::new(["specs"]))?;
/// let template = Template::parse("build.yaml", "Resources: {Ci: {Type: Custom::Job}}\nOutputs: {Id: {Value: !Ref Ci}}");
/// let converted = cfnforge::convert(&template, ConvertTo::Rust, Some(&catalog), &ConvertOptions::default())?;
/// assert!(converted.text.contains(r#"stack.output("Id", &ci)?;"#));
/// # Ok::<(), cfnforge::Error>(())
/// ```
///
/// # Errors
/// Fails if the template cannot be read or parsed, or is not an object; if code is asked for without a catalog; or if
/// the schema of a type in the template is bad.
pub fn convert(
    template: &Template,
    to: ConvertTo,
    catalog: Option<&Catalog>,
    options: &ConvertOptions,
) -> Result<Converted> {
    let (root, mut warnings) = template.0.as_written()?;
    let Some(language) = to.language() else {
        let text = if to == ConvertTo::Json { convert::to_json(&root) } else { convert::to_yaml(&root) };
        warnings.extend(changed_scalars(template, catalog)?.into_iter().map(warning));
        warnings.sort();
        return Ok(Converted { text, warnings });
    };
    let catalog = catalog.ok_or_else(|| Diagnostic::new("converting a template to code needs schemas"))?;
    if let Some(resources) = root.get("Resources").filter(|resources| !matches!(resources.kind, Kind::Object(_))) {
        return Err(template.0.diagnostic(resources.place.span, "`Resources` must be an object").into());
    }
    let scope = build::scope(catalog, &options.build)?;
    renames::check(&scope, &options.build.baseline)?;
    let (modelled, mut models) = (scope.modelled(), Models::new());
    for type_name in type_names(&root) {
        let base = scope.source.errata().type_prefixes().find(|(prefix, _)| type_name.starts_with(prefix));
        let find = |wanted: &str| modelled.keys().copied().find(|name| ***name == *wanted);
        let Some(name) = find(type_name).or_else(|| find(base?.1)).filter(|name| !models.contains_key(*name)) else {
            continue;
        };
        models.extend(scope.model(name, &options.build.baseline)?.map(|model| (name.clone(), model)));
    }
    let (name, build_command) = (options.build.package_name(language), &options.build_command);
    let bindings = Bindings { scope: &scope, name, build_command };
    let plan = Plan::new(&template.0.name, &root, &template.0.text, &models, language.demands());
    let file_name = template.0.name.rsplit(['/', '\\']).next().filter(|name| *name != "-").unwrap_or("a template");
    let (text, notes) = language.convert(&plan, file_name, &bindings)?;

    let findings = Validator::from_catalog(catalog, &ValidateOptions::default())?.check(template);
    // Duplicate keys already have a warning from reading, which also says which value was kept.
    let findings = findings.into_iter().filter(|finding| finding.code != "duplicate-key");
    warnings.extend(findings.map(warning));
    warnings.extend(notes.into_iter().map(|note| template.0.diagnostic(note.span, note.message)));
    warnings.sort();
    Ok(Converted { text, warnings })
}

/// The findings about unquoted scalars whose text YAML changes. Without a catalog, every property counts as a possible
/// string.
fn changed_scalars(template: &Template, catalog: Option<&Catalog>) -> Result<Vec<Finding>> {
    const CODE: &str = "changed-scalar";
    let ignore = CODES.iter().map(|kind| kind.code).filter(|code| *code != CODE).map(str::to_owned).collect();
    let (options, no_schemas) = (ValidateOptions { ignore, ..ValidateOptions::default() }, Registry::new([]));
    let validator = match catalog {
        Some(catalog) => Validator::from_catalog(catalog, &options)?,
        None => Validator::new(&no_schemas, &options)?,
    };
    Ok(validator.check(template).into_iter().filter(|finding| finding.code == CODE).collect())
}

fn warning(Finding { file, message, code, line, column, .. }: Finding) -> Diagnostic {
    Diagnostic::in_file(file, format!("{message} [{code}]")).at(line, column)
}

fn type_names(root: &Value) -> BTreeSet<&str> {
    root.section("Resources").iter().filter_map(|resource| resource.value.get("Type")?.text()).collect()
}
