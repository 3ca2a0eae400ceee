//! AWS's schemas, and 816 real templates.

use cfnforge::{Catalog, ConvertOptions, ConvertTo, Input, PlanOptions, Stacks, Template};

use crate::common::{self, Scratch, repository};
use crate::seeded::assert_finds_an_edit;

const REGISTRY: &str = "registry-2026-08-07.zip";

#[test]
#[ignore = "needs CFNFORGE_DATA"]
fn each_template_equals_its_conversion_and_a_seeded_edit_is_found() {
    let scratch = Scratch::new();
    let archive = std::fs::File::open(common::real_data("templates-outside.zip")).unwrap();
    zip::ZipArchive::new(archive).unwrap().extract(scratch.path("outside")).unwrap();
    let files = [scratch.path("outside"), common::real_data("templates")].into_iter().flat_map(walkdir::WalkDir::new);
    let is_template = |path: &std::path::PathBuf| {
        path.extension().is_some_and(|ending| ["json", "yaml", "yml", "template"].iter().any(|known| ending == *known))
    };
    let paths = Vec::from_iter(files.map(|file| file.unwrap().into_path()).filter(is_template));
    assert_eq!(paths.len(), 816);
    let catalog = Catalog::open(&Input::new([common::real_data(REGISTRY)])).unwrap();
    // By default one template in eight is edited, to keep the test short. With `CFNFORGE_SEEDS`, each is, that many
    // times.
    let seeds: Option<usize> = std::env::var("CFNFORGE_SEEDS").ok().map(|seeds| seeds.parse().unwrap());

    let check = |(index, path): (usize, &std::path::PathBuf)| {
        let (template, name) = (Template::read(path), path.display().to_string());
        let (to, other) =
            if name.ends_with(".json") { (ConvertTo::Yaml, "a.yaml") } else { (ConvertTo::Json, "a.json") };
        let converted = cfnforge::convert(&template, to, None, &ConvertOptions::default()).unwrap().text;
        let changes = cfnforge::plan(
            &template.into(),
            &Stacks::from(Template::parse(other, &converted)),
            &catalog,
            &PlanOptions::default(),
        );
        assert!(changes.as_ref().is_ok_and(|changes| changes.is_empty()), "{name}:\n{changes:?}");

        let mut random = fastrand::Rng::with_seed(converted.len() as u64);
        let json = if to == ConvertTo::Json { converted } else { std::fs::read_to_string(path).unwrap() };
        let edits = 0..seeds.unwrap_or(usize::from(index % 8 == 0));
        let written = || serde_json::from_str(json.trim_start_matches('\u{feff}')).unwrap();
        edits.filter(|_| assert_finds_an_edit(&catalog, &name, &written(), &mut random)).count()
    };
    let edits: usize = std::thread::scope(|scope| {
        let half = |parity| paths.iter().enumerate().skip(parity).step_by(2).map(check).sum::<usize>();
        let odd = scope.spawn(move || half(1));
        half(0) + odd.join().unwrap()
    });
    assert!(edits > 90, "{edits}");
}

#[test]
#[ignore = "needs CFNFORGE_DATA"]
fn the_manual_s_first_example_prints_what_it_shows() {
    let page = std::fs::read_to_string(repository("docs/plan.md")).unwrap();
    let (command, shown) = page.split("```console\n$ cfnforge ").nth(1).unwrap().split_once('\n').unwrap();
    let mut run = Scratch::new().command();
    run.current_dir(repository("")).args(command.split(' ')).arg("--schemas").arg(common::real_data(REGISTRY));
    assert_eq!(common::Run::of(&mut run).exits(0).stdout, shown.split("```").next().unwrap());
}
