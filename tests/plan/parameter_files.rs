//! The forms of a parameter file, and `validate --parameters`.

use cfnforge::ParameterValues;

use crate::{project, spelt_out};

#[test]
fn every_form_gives_the_same_values() {
    let expected = ParameterValues::from_iter([("Version", "1.10"), ("Zones", "a=1,b")]);
    let pairs = r#"[{"ParameterKey": "Version", "ParameterValue": "1.10"}, {"ParameterKey": "Zones", "ParameterValue": "a=1,b", "UsePreviousValue": false}]"#;
    for text in [
        pairs,
        &format!(r#"{{"StackName": "shop", "Parameters": {pairs}}}"#),
        &format!(r#"{{"Stacks": [{{"StackName": "shop", "Parameters": {pairs}}}]}}"#),
        r#"{"Parameters": {"Version": 1.10, "Zones": "a=1,b"}, "Tags": {"team": "web"}, "StackPolicy": {}}"#,
        r#"["Version=1.10", "Zones=a=1,b"]"#,
        "template-file-path: ./stack.yaml\nparameters:\n  Version: 1.10\n  Zones: a=1,b\ntags:\n  team: web\n",
        "Version: 1.10\nZones: [a=1, b]\n",
    ] {
        assert_eq!(ParameterValues::parse("values", text).unwrap(), expected, "{text}");
    }
    for text in ["[]", "{}", r#"{"Tags": {"team": "web"}}"#, "template-file-path: a.yaml\nparameters:\n"] {
        assert_eq!(ParameterValues::parse("values", text).unwrap(), ParameterValues::default(), "{text}");
    }
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_values() {
    let (scratch, text) = (project(), "\u{feff}[\r\n  \"Name=caf\u{e9}\"\r\n]\r\n");
    scratch
        .write("utf8.json", text)
        .write("utf16.json", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    for file in ["utf8.json", "utf16.json"] {
        assert_eq!(ParameterValues::read(scratch.path(file)).unwrap(), ParameterValues::from_iter([("Name", "café")]));
    }
}

#[test]
fn a_mistake_has_its_place_and_cause_but_no_value() {
    for (text, expected) in [
        ("", "values:1:1: the parameter file is empty"),
        ("[\"A=b\",\n \"hunter2\"]", "values:2:2: expected `Key=Value`"),
        ("[\"hunter2!=\"]", "only letters and digits"),
        ("A: hunter2\nA: other", "values:2:1: `A` is given two different values"),
        ("A: !hunter2 x", "`A` must be text"),
        ("A: *hunter2", "values:1:4: "),
        ("A:\n\tB: hunter2", "this is a tab"),
        ("{\"A\": hunter2", "malformed JSON"),
        ("[{ParameterKey: A, Value: hunter2}]", "needs a `ParameterValue`"),
        ("[{ParameterKey: A, ParameterValue: hunter2, UsePreviousValue: true}]", "has both"),
        ("Resources: {A: {Type: B}}", "found a template"),
    ] {
        let error = ParameterValues::parse("values", text).unwrap_err().to_string();
        assert!(error.contains(expected) && !error.contains("hunter2"), "{text}: {error}");
    }
}

const TEMPLATE: &str = "
Parameters:
  Env: {Type: String, AllowedValues: [test, live, edge]}
  Size: {Type: String, Default: big}
Mappings: {Notes: {test: {Text: a}, live: {Text: b}}}
Conditions: {IsLive: !Equals [!Ref Env, live]}
Resources:
  It: {BOX, Properties: {Size: !If [IsLive, !Ref Size, 1], Note: !FindInMap [Notes, !Ref Env, Text]}}
";

#[test]
fn validate_checks_the_deployment_that_the_values_describe() {
    let scratch = project();
    scratch.write("stack.yaml", spelt_out(TEMPLATE));
    for (values, expected) in [
        ("Env: live\nSize: 3", ""),
        ("Env: test\nSize: huge", ""),
        ("Env: live\nSize: huge", "error wrong-type"),
        ("Env: live", "warning wrong-type"),
        ("Env: edge", "error unknown-mapping"),
        ("Env: liev", "error invalid-parameter, error unknown-mapping"),
        ("Env: test\nSiez: 3", "warning invalid-parameter"),
        ("Size: 3", "warning invalid-parameter, warning unknown-mapping"),
    ] {
        let output = scratch
            .write("values.yaml", values)
            .run("validate stack.yaml --parameters values.yaml --format json")
            .json();
        let findings = output["findings"].as_array().unwrap().iter();
        let found = Vec::from_iter(
            findings.map(|finding| format!("{} {}", finding["severity"], finding["code"]).replace('"', "")),
        );
        assert_eq!(found.join(", "), expected, "{values}: {output:#}");
    }
}
