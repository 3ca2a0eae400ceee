//! The outputs of `specs/`. Review changes with `cargo insta review`.

use cfnforge::{Emit, Input};

use crate::common::repository;
use crate::support::options;

#[test]
fn the_examples_compile_to_their_snapshots() {
    let loaded = cfnforge::load(&Input::new([repository("specs")])).unwrap();
    assert_eq!(loaded.warnings, []);
    let output = cfnforge::build(&loaded.registry, &options(&[Emit::Spec, Emit::Report, Emit::Ir])).unwrap();
    insta::with_settings!({ snapshot_path => "../../golden/spec", prepend_module_to_snapshot => false, omit_expression => true }, {
        for file in ["spec.json", "spec.residue.json", "report.json", "report.md", "ir.json"] {
            insta::assert_snapshot!(file, output.file(file).unwrap());
        }
    });
}
