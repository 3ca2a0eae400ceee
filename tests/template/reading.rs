//! JSON and YAML as CloudFormation reads them, and as people save them.

use std::io::Write;

use serde_json::json;

use crate::common::{self, Scratch};
use crate::{assert_marked, findings, registry, thing};

#[test]
fn anchors_merges_and_duplicates() {
    let found = assert_marked(
        &registry([thing()]),
        "
Resources:
  Base:
    Type: Example::Test::Thing
    Metadata: {Shared: &shared {Size: 31, Open: maybe}} #= wrong-type
  Merged:
    Type: Example::Test::Thing
    Properties:
      <<: [*shared] #= merge-key?
      Size: 3
      Name: !!str 010
      Name: b #= duplicate-key
",
    );
    assert_eq!(found[0].pointer, "/Resources/Merged/Properties/Open");
}

#[test]
fn every_finding_has_its_line_and_column_in_characters() {
    for (template, code, place) in [
        (r#"{"Description": "éé", "Resources": {"A": {"Type": "é"}}}"#, "unknown-type", (1, 51)),
        ("# é\nResources: {A: {Description: éé, Type: é}}", "unknown-type", (2, 40)),
        ("{\"Resources\": {\"A\": {\"Type\": \"Custom::A\"},\n\t\"A\": 1}}", "duplicate-key", (2, 2)),
        ("{\"Resources\": {}\n  // no\n}", "syntax-error", (2, 3)),
        ("Resources: {}\n---\nResources: {}", "syntax-error", (3, 1)),
        ("a: &a [*a]", "syntax-error", (1, 8)),
        ("Description: \"a\u{2028}b\"\r\nResources: {A: {\r\nDescription: '🍐!,', Type: é}}", "unknown-type", (3, 27)),
        ("\u{feff}Description: a\nResources: {A: {Type: é}}", "unknown-type", (2, 23)),
        ("\u{ff21}: [a\nb: c", "syntax-error", (2, 2)),
        ("a: b\nc: 'é\n\nd: e", "syntax-error", (2, 4)),
        ("a: b\nc\nd: e", "syntax-error", (2, 1)),
    ] {
        let found = findings(&registry([thing()]), template);
        assert_eq!(
            Vec::from_iter(found.iter().map(|finding| (finding.code, (finding.line, finding.column)))),
            [(code, place)],
            "{template}"
        );
    }
}

#[test]
fn a_file_gives_the_same_findings_however_it_was_saved() {
    let yaml =
        "Description: |\n  grisé\nResources:\n  It:\n    Type: Example::Test::Thing\n    Properties: {Size: 31}\n";
    let json = "{\"Resources\": {\"It\": {\n\"Type\": \"Example::Test::Thing\",\n\"Properties\": {\"Size\": 31}}}}";
    for (name, clean) in [("my stäck.YAML", yaml), ("my stäck.JSON", json)] {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(clean.as_bytes()).unwrap();
        let scratch = Scratch::new();
        let run = |bytes: &[u8]| {
            scratch.write_json("schema.json", &thing()).write(&format!("in/{name}"), bytes);
            scratch.run("validate in --schemas schema.json").exits(1).stdout
        };
        let expected = run(clean.as_bytes());
        assert!(expected.contains("out-of-range"));
        for saved in [
            format!("\u{feff}{clean}").into_bytes(),
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            gzip.finish().unwrap(),
        ] {
            assert_eq!(run(&saved), expected);
        }
    }
}

#[test]
fn an_error_names_what_pasting_left_behind() {
    for (template, hint) in [
        ("```yaml\nResources: {}\n```", "line 1 contains a Markdown fence"),
        ("Description:\u{a0}a\nResources: {}", "line 1 contains an unusual kind of space"),
        ("Resources:\n  A:\n    Type:\u{a0}A::B::C", "column 10 contains an unusual kind of space"),
        ("{\"Resources\":\n“a”}", "line 2 contains a curly quote"),
    ] {
        let found = findings(&registry([thing()]), template);
        assert!(found[0].message.ends_with(hint), "{found:?}");
    }
}

#[test]
fn yaml_is_read_as_loosely_as_cloudformation_reads_it() {
    assert_marked(
        &registry([thing()]),
        r##"
Description: "continued
at the margin"
Parameters:
  Tier:
    Type: "String"# no space before the comment
    AllowedValues: [
    "dev!,", live!,
  ]
    Default: "live\x21"
  Greeting: {Type: !<tag:yaml.org,2002:str> String, AllowedValues: ["a\x21,b"], Default: 'a!,b'}
Resources:
  It:
    Type: Example::Test::Thing
    Properties:
      Names: [!Join [-, [a, b]],!Join ["", [
      "a",
      !Ref Teir #= unknown-reference
      ]]]
      Lid: {
"Colour":"red",
	"Hinges": "many" #= wrong-type
}
      Name: |
        the file ends here"##,
    );
}

#[test]
fn a_yaml_error_names_its_cause() {
    for (template, column, cause) in [
        ("a: !Base64 !Sub b", 12, "only one tag; write the outer function as the key `Fn::Base64:`"),
        ("a: [!Base64\n  !Sub b]", 3, "only one tag; write the outer function as the key `Fn::Base64:`"),
        ("a: *", 4, "quote a value that starts with `*`"),
        ("a: [*.example.com]", 5, "quote a value that starts with `*`"),
        ("a: *b", 4, "has the anchor `b`; quote a value that starts with `*`"),
        ("a: [!Ref, b]", 5, "a space must follow a tag, before any comma"),
        ("a: [!!str,!<c>, b]", 5, "a space must follow a tag, before any comma"),
        ("a: [!<c>,!<d> b]", 5, "a space must follow a tag, before any comma"),
        ("a: \"b\\", 4, "end of stream while scanning a quoted scalar"),
        ("a:\n\tb: c", 1, "this is a tab"),
        ("a: é\u{1b}", 5, "the character U+001B is not allowed"),
        ("%TAG !a! b\n---\nc: d", 1, "cannot declare tags with `%TAG`"),
    ] {
        let found = findings(&registry([thing()]), template);
        assert_eq!((found[0].code, found[0].column), ("syntax-error", column), "{template}");
        assert!(found[0].message.ends_with(cause), "{found:?}");
    }
}

#[test]
fn a_changed_scalar_is_named_wherever_it_serves_as_a_string() {
    let found = assert_marked(
        &registry([thing()]),
        "
Transform: AWS::LanguageExtensions
Parameters:
  Account:
    Type: String
    Default: 011122223333 #= changed-scalar?
    AllowedValues: [011122223333] #= changed-scalar?
  Engine: {Type: Number, Default: 5.70} #= changed-scalar?
Mappings:
  Accounts:
    011122223333: #= changed-scalar?
      Country: NO #= changed-scalar?
      Ports: [22:22] #= changed-scalar?
      Unused: 1.10 #= changed-scalar?
Conditions:
  IsOn: !Equals [!Ref Account, on] #= changed-scalar?
Resources:
  Main:
    Type: Example::Test::Thing
    Metadata: {mode: 000644} #= changed-scalar?
    Properties:
      Name: !If [IsOn, +12025550123, !FindInMap [Accounts, !Ref Account, Country]] #= changed-scalar?
      Names: !FindInMap [Accounts, !Ref Account, Ports]
      Policy: {Principal: {AWS: 011122223333}} #= changed-scalar?
  Other:
    Type: Example::Test::Thing
    Properties:
      Name: True #= changed-scalar?
      Names:
        - !Join ['', [a, 0x1F]] #= changed-scalar?
        - !Sub ['${V}-${Engine}', {V: 1_000}] #= changed-scalar?
  Fn::ForEach::Each:
    - Id
    - [007] #= changed-scalar?
    - Job${Id}: {Type: Custom::Job, Properties: {ServiceToken: a}}
Outputs:
  Version: {Value: !Select [0, [3.10]]} #= changed-scalar?
",
    );
    let octal =
        "YAML reads `011122223333` as the octal number `1229530843`; to keep the text, write `\"011122223333\"`";
    assert_eq!((&*found[0].message, &*found[0].pointer), (octal, "/Parameters/Account/Default"));
    assert_eq!(found[3].pointer, "/Mappings/Accounts/011122223333");
}

#[test]
fn a_scalar_that_keeps_its_text_or_serves_as_no_string_passes() {
    let either = json!({ "anyOf": [{ "type": "string" }, { "type": "number" }] });
    let other = json!({ "typeName": "Example::Test::Other", "properties": { "Either": either } });
    assert_marked(
        &registry([thing(), common::schema(other)]),
        "
Parameters:
  Count: {Type: Number, Default: 010, MinValue: 1.50}
  Flag: {Type: String, Default: True, AllowedValues: [True, False], NoEcho: yes}
Mappings:
  Sizes: {live: {Size: 0x10, Open: yes, Flag: False}}
Conditions:
  IsSet: !Equals [!Ref Flag, True]
Resources:
  Main:
    Type: Example::Test::Thing
    Properties:
      Size: !If [IsSet, !Ref Count, !FindInMap [Sizes, live, Size]]
      Open: !If [IsSet, off, !FindInMap [Sizes, live, Open]]
      Name: !Join ['', [80, true, 1.5, 2.0, 0.00001, 012345678901, 03:00, 2012-10-17, '010', !!str NO, !Select [01, [a, b]]]]
      Lid: {Colour: red, Hinges: 010}
      Policy: {Enabled: True}
  Other: {Type: Example::Test::Other, Properties: {Either: 0.50}}
",
    );
}

#[test]
fn a_change_that_breaks_the_schema_gives_one_finding() {
    let template =
        "Resources: {A: {Type: Example::Test::Thing, Properties: {Lid: {Colour: OFF}}}} #= value-not-allowed";
    let found = assert_marked(&registry([thing()]), template);
    assert!(found[0].message.contains("did you mean `\"OFF\"`? YAML reads"), "{found:?}");
}

#[test]
fn a_directive_of_rain_may_stand_for_any_value() {
    assert_marked(
        &registry([thing()]),
        "
Rain: {Constants: {Team: shop}}
Resources:
  Main:
    Type: Example::Test::Thing
    Properties:
      Name: !Rain::Embed name.txt
      Size: {Rain::Env: SIZE}
      Lid: !Rain::Include lid.yaml
      Names: [!Rain::S3 {Path: a.zip}]
  Whole: {Type: Example::Test::Thing, Properties: !Rain::Include thing.yaml}
  Module: {Type: !Rain::Module bucket.yaml, Properties: {Name: a}}
Outputs:
  Arn: {Value: !GetAtt Module.Arn}
  Slip: {Value: !AWS::Region ''} #= unknown-function
",
    );
}
