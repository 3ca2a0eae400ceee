//! Mutated templates, through the reader to every output format. `CFNFORGE_FUZZ_ROUNDS` makes the run longer.

use serde_json::json;

use crate::common::Scratch;
use crate::thing;

const SEEDS: [&str; 2] = [
    "Transform: AWS::LanguageExtensions
Parameters:
  P: {Type: String, AllowedValues: [a, b], AllowedPattern: '^[\\w-.]{1,40}(?<!x)$', Default: a}
Mappings: {M: {a: {b: [c]}}}
Conditions:
  A: !Or [!Equals [!Ref P, a], !Not [!Condition B]]
  B: !Equals [!FindInMap [M, a, b], é]
Resources:
  It: &it
    Type: Example::Test::Thing
    Properties:
      Name: !Sub |
        ${P} ${Other.Arn}
      Names: [!If [A, a, !Ref AWS::NoValue], !Select [0, !GetAZs '']]
      Lid: {Colour: OFF, Hinges: 0x10}
  Other: {<<: *it, DependsOn: [It]}
  Fn::ForEach::L: [X, [a, b], {'R${X}': *it}]
",
    r#"{"Resources": {"It": {"Type": "Example::Test::Thing", "Condition": "A", "Properties": {
 "Lids": [{"Colour": {"Fn::Join": ["", ["é\u00e9", {"Fn::GetAtt": ["It", "Arn"]}]]}}], "Size": 1e2, "Open": null}}},
 "Outputs": {"O": {"Value": {"Fn::If": ["A", {"Ref": "It"}, []]}, "Export": {"Name": "n"}}}}"#,
];

const PIECES: &str = "[|]|{|}|: |, |\n|\r|\t|- |? |\"|'|#|&a |*a|*it|<<: |!If |!Ref |!! |!|!Ref,|!<a>,|>|${|\\|\\ud800|é|🍐|\u{1b}|\u{202e}\
    |\u{85}|\u{feff}|\u{301}|---\n|%|null|[]|{}|1e999|0x|(|{9999999}|Fn::Transform|Fn::ForEach::|AWS::NoValue|.";

fn mutate(random: &mut fastrand::Rng) -> String {
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let seed = SEEDS[random.usize(..SEEDS.len())];
    let mut tokens: Vec<&str> = seed.split_inclusive(|character: char| !character.is_alphanumeric()).collect();
    for _ in 0..random.usize(1..4) {
        let (at, other) = (random.usize(..tokens.len()), random.usize(..tokens.len()));
        // Swapping words keeps the syntax, so that the checks are reached too.
        let word = |token: &str| token.len() > 2 && token.starts_with(char::is_alphanumeric);
        match random.u8(..16) {
            8.. => {
                let ending = tokens[at].chars().last();
                let alike = |token: &&str| word(token) && word(tokens[at]) && token.chars().last() == ending;
                tokens[at] = tokens[other..].iter().copied().find(alike).unwrap_or(tokens[at]);
            }
            0 => tokens.truncate(at + 4),
            1 | 2 => tokens[at] = "",
            3 | 4 => tokens[at] = tokens[other],
            _ => tokens.insert(at, pieces[random.usize(..pieces.len())]),
        }
    }
    tokens.concat()
}

#[test]
fn no_template_causes_a_panic_or_leaks_control_characters() {
    let rounds = std::env::var("CFNFORGE_FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut schema = thing();
    schema["oneOf"] = json!([{ "required": ["Names"] }, { "required": ["Lids"] }]);
    for round in 0..rounds {
        let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(round));
        scratch.write_json("schema.json", &schema);
        let names: Vec<String> = (0..400).map(|index| index.to_string()).collect();
        for name in &names {
            scratch.write(name, mutate(&mut random));
        }
        let run =
            |format| scratch.run(&format!("validate {} -s schema.json --format {format}", names.join(" "))).exits(1);
        let findings = run("json").json()["findings"].take();
        let findings = findings.as_array().unwrap();
        assert!(
            findings.iter().all(|finding| finding["line"].as_u64() > Some(0) && finding["column"].as_u64() > Some(0))
        );
        let malformed = findings.iter().filter(|finding| finding["code"] == "syntax-error").count();
        assert!(malformed < names.len() * 3 / 4, "only {} templates got past the reader", names.len() - malformed);
        assert_eq!(run("sarif").json()["runs"][0]["results"].as_array().unwrap().len(), findings.len());
        let (annotations, text) = (run("github").stdout, run("text").stdout);
        assert_eq!(annotations.lines().count(), findings.len());
        assert!(!(annotations + &text).contains(|character: char| character.is_control() && character != '\n'));
    }
}
