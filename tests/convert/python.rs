//! `convert --to python`: what it refuses, and round trips through the real CDK, which `.ci/python-convert` runs.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cfnforge::{BuildOptions, Catalog, ConvertOptions, ConvertTo, Emit, Input, Template};
use serde_json::{Value, json};

use crate::command::{convert, scratch};
use crate::common::{Run, real_data, repository};
use crate::round_trip::{assert_same, cases, convert_all};

const DEEPEST: usize = 90;

fn with_properties(properties: Value) -> Value {
    json!({ "Resources": { "Main": { "Type": "Example::Shop::Gadget", "Properties": properties } } })
}

/// Templates whose innermost value is `depth` levels below its resource, in each form that needs many brackets.
fn deep_templates(depth: usize) -> [Value; 3] {
    let nested = |levels: usize, wrap: fn(Value) -> Value| (0..levels).fold(json!("a"), |inner, _| wrap(inner));
    let parts = (0..(depth - 2) / 2).fold(json!({}), |inner, level| match level {
        0 => json!({ "Name": "disk", "Parts": [] }),
        _ => json!({ "Name": "disk", "Parts": [inner] }),
    });
    [
        json!({ "Zones": nested(depth - 2, |inner| json!({ "Fn::GetAZs": inner })) }),
        json!({ "Anything": nested(depth - 2, |inner| json!({ "Next": inner })) }),
        json!({ "Part": parts }),
    ]
    .map(with_properties)
}

/// A template whose ids and texts would like to be Python.
fn pythonic_template() -> Value {
    let ids =
        "class Lambda None Id Print L Super Kwargs Any Raw MyBucket myBucket MYBucket Shop ConstructId".split(' ');
    let gadget = |id| (id, json!({ "Type": "Example::Shop::Gadget", "Properties": { "Policy": { "Null": null } } }));
    let mut resources = Value::from_iter(ids.clone().map(gadget));
    let texts =
        ["'", "\"", "'\"", "\"\"\"", "a\n\"\"\"\"\nb\"", "a\nb\\", "{x}{{y}}", "\\N{DASH}\t\r", "a\n\u{c}\0\nb"];
    let subs = texts.map(|text| json!({ "Fn::Sub": format!("{text}${{L.Odd}}{text}${{Gone}}${{L.Serial}}{text}") }));
    let anything = json!([Value::from_iter(ids.map(|id| json!({ "Ref": id }))), texts, subs, [null, {}, []]]);
    resources["Last"] = json!({ "Type": "Example::Shop::Gadget", "Properties": { "Anything": anything } });
    let tags = json!([{ "Key": "b", "Value": "1" }, { "Key": "a", "Value": { "Ref": "Id" } }]);
    let tags = json!({ "Tags": { "Fn::If": ["Gone", tags, []] } });
    resources["Tagged"] = json!({ "Type": "Example::Shop::Gadget", "Properties": tags });
    json!({ "Resources": resources, "Outputs": { "Null": { "Value": null } } })
}

fn work_folder(name: &str) -> PathBuf {
    let root = repository("target/python-convert").join(name);
    let _ = fs::remove_dir_all(&root);
    root
}

/// Runs the stacks in `root/src`, and hands their templates to `compare`, one on each line. Meanwhile it lints them all,
/// and type-checks the first `typed` of them, or with `CFNFORGE_TYPE_CHECK_EVERY=4` every fourth of those.
fn check_stacks(root: &Path, count: usize, typed: usize, compare: impl FnOnce(&str)) {
    let tool = |name: &str, arguments: &str| {
        let mut command = Command::new(repository("target/python/bin").join(name));
        command.args(arguments.split_whitespace()).current_dir(root);
        command.env("PYTHONPATH", "python").env("CDK_VALIDATION", "false");
        command
    };
    let step = std::env::var("CFNFORGE_TYPE_CHECK_EVERY").map_or(1, |step| step.parse().unwrap());
    let files = Value::from_iter((0..typed).step_by(step).map(|index| format!("src/t{index}.py")));
    let options = json!({ "include": files, "extraPaths": ["python"], "pythonVersion": "3.10" });
    fs::write(root.join("pyrightconfig.json"), options.to_string()).unwrap();
    let script = repository("tests/convert/synthesise.py");
    std::thread::scope(|threads| {
        threads.spawn(|| {
            Run::of(&mut tool("ruff", "check --isolated --no-cache --no-respect-gitignore src")).exits(0);
            Run::of(tool("pyright", "--warnings --pythonpath").arg(repository("target/python/bin/python"))).exits(0);
        });
        compare(&Run::of(tool("python", "").arg(script).arg(count.to_string())).exits(0).stdout);
    });
}

#[test]
#[ignore = "needs the tools that .ci/python installs"]
fn through_python() {
    // Python refuses this key, and turns these texts into an `Fn::Join`.
    let carried = |text: String| text.replace("__proto__", "proto").replace("{Token[", "{Taken[").replace("e+289", "");
    let (texts, templates) = cases();
    let mut texts = Vec::from_iter(texts.into_iter().map(carried));
    let mut templates = Vec::from_iter(templates.iter().map(|template| carried(template.to_string()).parse().unwrap()));
    texts.push(with_properties(json!({ "Name": "${Token[TOKEN.1]}" })).to_string());
    templates.push(with_properties(json!({ "Name": { "Fn::Join": ["", ["${Token", "[TOKEN.1]}"]] } })));
    // The deep templates come last and are not type-checked, because pyright's time grows exponentially with depth.
    let typed = templates.len() + 1;
    for template in [pythonic_template()].into_iter().chain(deep_templates(DEEPEST)) {
        texts.push(template.to_string());
        templates.push(template);
    }

    let root = work_folder("made");
    convert_all(&texts, "python", &root, "py");
    check_stacks(&root, templates.len(), typed, |printed| assert_same(&templates, printed));
}

/// Respells what CloudFormation reads alike, and what only templates that people wrote have in two ways.
fn respelt(value: &Value, key: &str) -> Value {
    match value {
        Value::String(path) if key == "Fn::GetAtt" => path.splitn(2, '.').collect(),
        Value::String(text) if matches!(&*text.to_lowercase(), "true" | "false") => text.to_lowercase().into(),
        Value::Array(items) => items.iter().map(|item| respelt(item, "")).collect(),
        Value::Object(entries) => entries.iter().map(|(key, value)| (key, respelt(value, key))).collect(),
        _ => value.clone(),
    }
}

/// Gives each number that is still the same number its original digits, such as `8.0` for `8`. A text keeps its own.
fn restore_digits(printed: &mut Value, original: &Value) {
    match printed {
        Value::Number(number) if number.as_f64() == original.as_f64() && original.is_f64() => {
            *printed = original.clone()
        }
        Value::Array(items) => items.iter_mut().enumerate().for_each(|(at, item)| restore_digits(item, &original[at])),
        Value::Object(entries) => entries.iter_mut().for_each(|(key, value)| restore_digits(value, &original[key])),
        _ => {}
    }
}

/// Checks that the templates in a folder come back, and that their code is typed.
fn assert_folder_comes_back(folder: &Path, count: usize, root: &Path) {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension != "txt") && path.is_file());
    let (templates, options) = (Vec::from_iter(files.map(Template::read)), ConvertOptions::default());
    assert_eq!(templates.len(), count);
    let text_of = |template, to, catalog| cfnforge::convert(template, to, catalog, &options).unwrap().text;
    let as_json = |template| respelt(&text_of(template, ConvertTo::Json, None).parse().unwrap(), "");
    let originals = Vec::from_iter(templates.iter().map(as_json));

    let resources = originals.iter().filter_map(|template| template["Resources"].as_object()).flatten();
    let types = Vec::from_iter(resources.filter_map(|(_, resource)| resource["Type"].as_str()));
    let mut input = Input::new([real_data("registry-2026-08-07.zip")]);
    let known = BTreeSet::from_iter(Catalog::open(&input).unwrap().names().map(ToString::to_string));
    let types = Vec::from_iter(types.into_iter().filter(|name| known.contains(*name)));
    input.include = BTreeSet::from_iter(&types).into_iter().map(ToString::to_string).collect();
    input.include.push("AWS::CloudFormation::CustomResource".to_owned());
    let (catalog, mut build) = (Catalog::open(&input).unwrap(), BuildOptions::default());
    build.emit = vec![Emit::Python];
    cfnforge::build_into(&catalog, &build, root, |_| ()).unwrap();

    fs::create_dir(root.join("src")).unwrap();
    let mut all_code = String::new();
    for (index, template) in templates.iter().enumerate() {
        let code = text_of(template, ConvertTo::Python, Some(&catalog));
        fs::write(root.join(format!("src/t{index}.py")), &code).unwrap();
        all_code += &code;
    }
    check_stacks(root, count, count, |printed| {
        let printed = printed.lines().zip(&originals).map(|(line, original)| {
            let mut template = respelt(&line.parse().unwrap(), "");
            restore_digits(&mut template, original);
            format!("{template}\n")
        });
        assert_same(&originals, &String::from_iter(printed));
    });

    let untyped =
        all_code.split("CfnResource(").skip(1).filter_map(|call| call.split("type=\"").nth(1)?.split('"').next());
    let untyped = untyped.filter(|name| known.contains(*name)).count();
    let escapes = all_code.matches("_override(").count() + all_code.matches("raw(").count();
    println!("Of {} resources of known types, {untyped} are untyped. There are {escapes} escapes.", types.len());
    assert!(untyped * 50 <= types.len() && escapes * 10 <= types.len());
}

#[test]
#[ignore = "needs CFNFORGE_DATA, and the tools that .ci/python installs"]
fn sample_templates_through_python() {
    assert_folder_comes_back(&real_data("templates"), 212, &work_folder("samples"));
}

#[test]
#[ignore = "takes minutes; needs CFNFORGE_DATA, and the tools that .ci/python installs"]
fn outside_templates_come_back() {
    let (scratch, archive) = (scratch(), fs::File::open(real_data("templates-outside.zip")).unwrap());
    zip::ZipArchive::new(archive).unwrap().extract(scratch.path("outside")).unwrap();
    assert_folder_comes_back(&scratch.path("outside"), 604, &work_folder("outside"));
}

#[test]
fn what_python_cannot_produce_is_refused_with_its_place() {
    let refused = |template: &str| convert(template, "python").exits(2).says("another language");
    refused("Metadata:\n  A: {__proto__: 1}").says("in.yaml:2:7: Python cannot pass the key `__proto__`");
    refused("Resources:\n  $jsii.map: {Type: X::Y::Z}").says("in.yaml:2:3: Python cannot pass the key `$jsii.map`");
    refused("Metadata:\n  ${Token[a]}: 1").says("in.yaml:2:3: Python cannot pass the key `${Token[a]}`");
    refused("Description: ${Token[a]}").says("in.yaml:1:14: the CDK would take this text for one of its tokens");
    refused(&with_properties(json!({ "Name": { "Fn::Sub": "#{Token[a]}" } })).to_string()).says("not allowed here");
    for template in deep_templates(DEEPEST + 2) {
        refused(&template.to_string()).says("nested deeper than 90 levels");
    }
    let joined = convert(&with_properties(json!({ "Name": "${Token[a]}" })).to_string(), "python").exits(0);
    assert!(joined.says("will have an `Fn::Join`").stdout.contains(r#"name=verbatim("${Token[a]}")"#));
}

#[test]
fn variables_hide_no_keyword_builtin_or_import() {
    let code = convert(&pythonic_template().to_string(), "python").exits(0).stdout;
    let variables = Vec::from_iter(code.lines().filter_map(|line| Some(line.split_once(" = shop.")?.0.trim())));
    let expected = "class_resource lambda_resource none id_resource print_resource l_resource super_resource \
                    kwargs_resource any_resource raw_resource my_bucket my_bucket_resource my_bucket_resource_2 \
                    shop_resource construct_id_resource";
    assert_eq!(variables.join(" "), expected);
}

#[test]
fn a_key_that_the_cdk_would_rename_is_kept_by_raw() {
    let template = with_properties(json!({ "Policy": { "detailType": ["a"] }, "Anything": { "source": ["a"] } }));
    let code = convert(&template.to_string(), "python").exits(0).stdout;
    assert!(code.contains(r#"policy=raw({"detailType": ["a"]})"#), "{code}");
    assert!(code.contains(r#"anything={"source": ["a"]}"#), "{code}");
    let code = convert(&template.to_string(), "typescript").exits(0).stdout;
    assert!(code.contains(r#"policy: raw({ detailType: ["a"] })"#), "{code}");
}

#[test]
fn comments_give_no_directives() {
    let scratch = scratch();
    let template = "Resources:\n  # type: ignore\n  # Type: X # NOQA\n  # fmt: off\n  A: {Type: X::Y::Z}\n";
    let run = scratch.write("coding=cp037.yaml", template).run("convert coding=cp037.yaml --to python -s gadget.json");
    let code = run.exits(0).stdout;
    assert!(code.starts_with("# Converted from coding =cp037.yaml"), "{code}");
    for comment in ["# \"type\": ignore\n", "# Type: X # \"NOQA\"\n", "# \"fmt\": off\n"] {
        assert!(code.contains(comment), "{code}");
    }
}

#[test]
fn the_package_and_the_assets_have_their_python_names() {
    let scratch = scratch();
    scratch.write("cfnforge.toml", "[package.python]\nname = 'Acme-Types'");
    scratch.write("in.yaml", "Resources: {A: {Type: Example::Shop::Gadget}}\nGlobals: {Function: {CodeUri: ./src}}");
    let run = scratch.run("convert in.yaml --to python -s gadget.json").exits(0).says("from aws_cdk.aws_s3_assets");
    let imports =
        "import acme_types.example_shop as shop\nfrom acme_types import TemplateFragment\nfrom aws_cdk import";
    assert!(run.stdout.contains(imports), "{}", run.stdout);
}
