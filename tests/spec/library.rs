//! The library as a program uses it: the calls that docs/architecture.md lists.

use cfnforge::ir::Registry;
use cfnforge::{
    BuildOptions, DiffAudience, DiffOptions, Emit, Finding, FindingSeverity, Input, Loaded, Output, SpecFile, Template,
    ValidateOptions,
};
use serde_json::{Value, json};

fn basket(longest: u32) -> Value {
    json!({
        "typeName": "Example::Shop::Basket",
        "definitions": { "Name": { "type": "string", "title": "A name", "maxLength": longest, "default": "a" } },
        "properties": { "Name": { "$ref": "#/definitions/Name" }, "Size": { "allOf": [{ "enum": [1] }] } },
        "required": ["Name"],
        "additionalProperties": false,
        "createOnlyProperties": ["/properties/Name"],
    })
}

#[test]
fn every_call_works() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let (source, out) = (folder.path().join("basket.json"), folder.path().join("out"));
    assert_eq!(cfnforge::load(&Input::new([&source])).unwrap_err().diagnostics()[0].message, "does not exist");
    std::fs::write(&source, basket(9).to_string())?;
    let Loaded { registry, .. } = cfnforge::load(&Input::new([&source]))?;

    let output: Output = cfnforge::build(&registry, &BuildOptions::default())?;
    let top: Vec<&str> = output.files().map(|(path, _)| path).filter(|path| !path.starts_with("rust/")).collect();
    let reports = ["ir.json", "report.html", "report.json", "report.md"];
    assert_eq!(
        top,
        [reports, ["spec.json", "spec.residue.json", "template.schema.json", "vscode-settings.json"]].concat()
    );
    assert!(output.file("rust/Cargo.toml").is_some() && output.warnings().is_empty());
    assert!(output.losses().iter().any(|loss| loss.severity.name() == "lost-constraint"));
    assert_eq!(output.stale_in(&out).len(), output.files().count());
    output.write_to(&out)?;
    assert_eq!(output.stale_in(&out), []);
    assert_eq!(cfnforge::read_ir(out.join("ir.json"))?, registry);
    assert_eq!(<Emit as clap::ValueEnum>::from_str("template-schema", false), Ok(Emit::TemplateSchema));

    let spec: SpecFile = cfnforge::read_spec(out.join("spec.json"))?;
    assert!(spec.has_residue() && spec.lift()?.file("example-shop-basket.json").is_some());
    let mut options = DiffOptions::default();
    options.baseline = spec.baseline();
    let report = cfnforge::diff(&spec.to_registry()?, &Registry::new([cfnforge::lower(basket(3))?]), &options);
    assert!(report.breaks(DiffAudience::Templates) && !report.changes[0].is_harmless());
    assert!(spec.correct(&registry)?.file("spec.patch.json").is_some());

    let templates = [Template::parse("a.yaml", "Resources: {A: {Type: Example::Shop::Basket}}"), Template::read(out)];
    let findings: Vec<Finding> = cfnforge::validate(&templates, &registry, &ValidateOptions::default())?;
    assert_eq!(Vec::from_iter(findings.iter().map(|finding| finding.severity)), [FindingSeverity::Error; 2]);
    Ok(())
}
