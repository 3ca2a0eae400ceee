//! Reading and writing YAML.

use cfn_resources::example::container::CfnService;
use cfn_resources::prelude::*;

const TIDY: &str = "AWSTemplateFormatVersion: '2010-09-09'

Conditions:
  Live: !Not [!Condition Test]

Resources:
  Web:
    Type: Example::Container::Service
    Condition: Live
    Properties:
      Image: !GetAtt Store.Endpoint.Address
      Replicas: !If [Live, 2, !Ref 'AWS::NoValue']
      Environment:
        VERSION: '1.10'
        ANSWER: 'yes'
        TIME: '12:30'
        SCRIPT:
          Fn::Base64: !Sub |
            #!/bin/sh
              echo ${AWS::Region}
      Ports: !If
        - Live
        - - ContainerPort: 80
            Protocol: tcp
        - []
";

fn metadata(yaml: &str) -> Result<Json, Error> {
    let stack = Template::from_yaml(&format!("Resources: {{}}\nMetadata:\n  {}", yaml.replace('\n', "\n  ")))?;
    Ok(json!(stack)["Metadata"].take())
}

#[test]
fn a_template_is_read_into_structs_and_written_as_it_was() -> Result<(), Error> {
    for text in [TIDY.to_owned(), format!("\u{feff}# A comment\r\n---\r\n{}", TIDY.replace('\n', "\r\n"))] {
        let stack = Template::from_yaml(&text)?;
        let image = stack.get::<CfnService>("Web")?.image.to_json();
        assert_eq!(image, json!({ "Fn::GetAtt": ["Store", "Endpoint.Address"] }));
        assert_eq!(stack.to_yaml(), TIDY);
        assert_eq!(Template::from_json(&stack.to_json())?.to_yaml(), TIDY);
    }
    Ok(())
}

#[test]
fn scalars_tags_and_aliases_mean_what_they_do_to_cloudformation() -> Result<(), Error> {
    assert_eq!(
        metadata("[off, 0755, 1:30, 1e3, 2012-10-17, ~, !!str 1]")?,
        json!([false, 493, 90, "1e3", "2012-10-17", null, "1"])
    );
    assert_eq!(
        metadata("on: !Ref 1\n1.10: !Novel {a: b}")?,
        json!({ "on": { "Ref": "1" }, "1.10": { "Fn::Novel": { "a": "b" } } })
    );
    assert_eq!(metadata("a: &x {b: 1, c: 2}\nd: {<<: *x, b: 3}")?["d"], json!({ "b": 3, "c": 2 }));
    assert_eq!(metadata("a: |\n  no line break ends this")?["a"], "no line break ends this");
    Ok(())
}

#[test]
fn any_text_comes_back_as_it_was() -> Result<(), Error> {
    let parts = [
        "", " ", "\n", "\t", "\r", "a", "y", "no", "~", "1", "e3", ":", "#", "-", "'", "\"", "\\", "!", ",", "[", "<<",
        "*", "\u{85}", "\u{2028}", "\u{fdd1}", "%TAG",
    ];
    let mut texts = vec!["k".repeat(2000)];
    for (first, second) in parts.iter().flat_map(|first| parts.map(|second| (first, second))) {
        texts.extend(parts.map(|third| [first, second, third].concat()));
    }
    for text in texts {
        let mut stack = Template::new();
        stack.metadata(
            &text,
            json!([{ "Fn::Join": [text, [{ "Ref": text }]] }, { "Fn::Sub": text }, { "a": text }, text]),
        );
        assert_eq!(Template::from_yaml(&stack.to_yaml())?, stack, "{text:?}");
    }
    Ok(())
}

#[test]
fn a_number_deploys_with_the_same_digits_in_either_format() -> Result<(), Error> {
    let yaml = Template::from_json(r#"{ "Metadata": [1e3, 1.10, 1.5, 2.0, 1e21], "Resources": {} }"#)?.to_yaml();
    assert_eq!(yaml, "Metadata:\n  - '1e3'\n  - '1.10'\n  - 1.5\n  - 2.0\n  - 1.0e+21\n\nResources: {}\n");
    assert_eq!(Template::from_yaml("Metadata: 1.10\nResources: {}")?.to_json(), r#"{"Metadata":1.1,"Resources":{}}"#);

    let json = r#"{"Resources":{"Web":{"Type":"Example::Container::Service","Properties":{"Image":1.10}}}}"#;
    let stack = Template::from_json(json)?;
    assert_eq!(stack.get::<CfnService>("Web")?.image.to_json(), "1.10");
    assert_eq!(stack.to_json(), json);
    Ok(())
}

#[test]
fn a_mistake_is_refused_with_its_place() {
    let levels = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    let bomb = format!("a0: &a0 x\n{}", String::from_iter(levels));
    for (text, message) in [
        ("", "expected a template, found null"),
        ("Resources:\n", "/Resources: expected an object of logical ids, found null"),
        ("Resources: {}\nResources: {}", "line 2, column 1: duplicate key \"Resources\""),
        ("Resources: {}\n---\na: b", "line 3, column 1: a second YAML document"),
        ("a: !Base64 !Sub b", "line 1, column 12: a value takes only one tag; write the outer function as the key"),
        ("a: [!Ref, b]", "line 1, column 5: malformed YAML: a space must follow a tag"),
        ("a: *b", "line 1, column 4: no value before this alias"),
        ("a: {{resolve:ssm:b}}", "line 1, column 5: a key must be text"),
        ("a:\n\tb: c", "YAML is indented with spaces"),
        ("a: \"\\", "malformed YAML"),
        ("a: 123456789012345678901234567890", "/a: this integer does not fit 64 bits"),
        ("Resources: {A: {Type: Example::Container::Service}}", "/Resources/A/Properties: the required property"),
        (&"[".repeat(100_000), "nested deeper than the limit"),
        (&bomb, "aliases expand past the limit"),
    ] {
        let error = Template::from_yaml(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
