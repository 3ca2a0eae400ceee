//! Numbers keep their digits, and a scalar that YAML changes is named.

use serde_json::json;

use crate::command::scratch;
use crate::common::Run;

/// A JSON template in which `@` stands in every kind of place that passes a number on as text.
const EVERYWHERE: &str = r#"{
  "Metadata": {"Version": @},
  "Parameters": {
    "Size": {"Type": "Number", "Default": @, "AllowedValues": [@, 7]},
    "Tag": {"Type": "String", "Default": @, "AllowedValues": [@]},
    "Odd": {"Type": "Number", "Default": @, "Unusual": @}
  },
  "Mappings": {"Versions": {"live": {"Tag": @, "Tags": [@], "Count": 1}}},
  "Conditions": {"IsNew": {"Fn::Equals": [{"Ref": "Size"}, @]}},
  "Resources": {
    "Main": {"Type": "Example::Shop::Gadget", "Metadata": {"Version": @}, "Properties": {
      "Name": {"Fn::Join": ["-", ["v", @]]},
      "Zones": [@, {"Fn::Sub": ["${V}", {"V": @}]}, {"Fn::Select": [0, [@]]}, {"Fn::If": ["IsNew", @, "a"]}],
      "Either": @,
      "Labels": {"Version": @}
    }},
    "Own": {"Type": "Custom::Job", "Properties": {"ServiceToken": "arn", "Version": @}}
  },
  "Outputs": {"Version": {"Value": @}}
}"#;

const NUMBERS: [&str; 7] = ["3.10", "8.0", "1e3", "2.5E-7", "0.000001", "-0", "0.12345678901234567890123"];

impl Run {
    #[track_caller]
    fn warns_of_nothing(self) -> Self {
        assert_eq!(self.stderr, "");
        self.exits(0)
    }
}

/// Templates for the round trips, each with what its code must print.
pub fn templates() -> impl Iterator<Item = (String, serde_json::Value)> {
    let as_text = |number| EVERYWHERE.replace('@', &json!(number).to_string()).parse().unwrap();
    NUMBERS.into_iter().map(move |number| (EVERYWHERE.replace('@', number), as_text(number)))
}

#[test]
fn every_target_has_the_digits_in_every_place() {
    let scratch = scratch();
    for number in NUMBERS {
        scratch.write("in.json", EVERYWHERE.replace('@', number));
        for to in ["json", "yaml", "rust", "typescript", "python"] {
            let code = scratch.run(&format!("convert in.json --to {to} -s gadget.json")).exits(0).stdout;
            assert_eq!(code.matches(number).count(), EVERYWHERE.matches('@').count(), "{number} in {code}");
        }
        scratch.run("convert in.json --to yaml -o out.yaml").warns_of_nothing();
        let again = scratch.run("convert out.yaml --to json").warns_of_nothing().stdout;
        assert_eq!(again.matches(number).count(), EVERYWHERE.matches('@').count(), "{number} in {again}");
    }
}

fn gadget(properties: &str) -> String {
    format!(r#"{{"Resources": {{"Main": {{"Type": "Example::Shop::Gadget", "Properties": {{{properties}}}}}}}}}"#)
}

#[test]
fn a_number_that_is_wanted_as_one_stays_typed_unless_it_would_be_rounded() {
    let scratch = scratch();
    let code = |properties: &str, to: &str| {
        scratch.write("in.json", gadget(properties)).run(&format!("convert in.json --to {to} -s gadget.json")).exits(0)
    };
    assert!(code(r#""Weight": 0.50"#, "rust").warns_of_nothing().stdout.contains(".weight(0.50)"));
    assert!(code(r#""Weight": 0.50"#, "typescript").warns_of_nothing().stdout.contains("weight: 0.50"));
    assert!(code(r#""Weight": 0.10000000000000000001"#, "rust").stdout.contains(r#"json!("0.10000000000000000001")"#));

    let document = code(r#""Policy": {"Rate": 2.0, "Share": 0.5, "Version": 1.10}"#, "rust");
    let printed = document.says("`1.10`, which is written as text").stdout;
    assert!(printed.contains(r#""Rate": 2.0, "Share": 0.5, "Version": "1.10""#), "{printed}");
}

#[test]
fn a_scalar_that_yaml_changes_is_named_and_written_as_it_deploys() {
    let scratch = scratch();
    scratch
        .write("in.yaml", "Resources:\n  Main:\n    Type: Example::Shop::Gadget\n    Properties: {Name: 011122223333}");
    for to in ["json", "yaml", "rust", "typescript", "python"] {
        let run = scratch.run(&format!("convert in.yaml --to {to} -s gadget.json")).exits(0);
        let run = run.says("in.yaml:4:24: YAML reads `011122223333` as the octal number").says("`\"011122223333\"`");
        assert!(run.stdout.contains("1229530843") && run.stderr.matches("YAML reads").count() == 1, "{}", run.stderr);
    }
    scratch.write("in.yaml", "Resources: {Main: {Type: Example::Shop::Gadget, Properties: {Enabled: True, Size: 80}}}");
    scratch.run("convert in.yaml --to json").warns_of_nothing();
}

#[test]
fn convert_and_validate_agree_on_decimal_multiples() {
    let scratch = scratch();
    let gap = json!({ "type": "number", "multipleOf": 0.1 });
    scratch.write_json("gate.json", &json!({ "typeName": "Example::Shop::Gadget", "properties": { "Gap": gap } }));
    for (gap, fits) in [("0.3", true), ("0.7", true), ("4.1", true), ("0.35", false)] {
        scratch.write("in.json", gadget(&format!(r#""Gap": {gap}"#)));
        scratch.run("validate in.json -s gate.json").exits(i32::from(!fits));
        let code = scratch.run("convert in.json --to typescript -s gate.json").exits(0).stdout;
        assert_eq!(code.contains("raw("), !fits, "{code}");
    }
}
