//! Defaults, allowed values and the values of mappings, judged where they are used.

use crate::{assert_marked, registry, thing};

#[test]
fn defaults_and_allowed_values_must_suit_their_uses() {
    assert_marked(
        &registry([thing()]),
        "
Parameters:
  Good: {Type: Number, Default: 3, AllowedValues: [3, 30]}
  Large: {Type: Number, Default: 31}
  Listed: {Type: Number, Default: 3, AllowedValues: [3, 31]}
  Word: {Type: String, Default: re}
  Three: {Type: CommaDelimitedList, Default: 'a, b, 31'}
  Stored: {Type: AWS::SSM::Parameter::Value<String>, Default: /shop/size}
  Later: {Type: String, Default: '{{resolve:ssm:size}}'}
Resources:
  A: {Type: Example::Test::Thing, Properties: {Size: !Ref Good, Lid: {Colour: !Sub '${Word}d', Hinges: !Ref Stored}}}
  B: {Type: Example::Test::Thing, Properties: {Size: !Ref Later, Lid: {Colour: !Sub '${Word}${A}'}}}
  C: {Type: Example::Test::Thing, Properties: {Size: !Ref Large}} #= out-of-range?
  D: {Type: Example::Test::Thing, Properties: {Size: !Ref Listed}} #= out-of-range?
  E: {Type: Example::Test::Thing, Properties: {Size: !Ref Word}} #= wrong-type?
  F: {Type: Example::Test::Thing, Properties: {Lids: [{Colour: !Join ['', [!Ref Word, t]]}]}} #= value-not-allowed?
  G: {Type: Example::Test::Thing, Properties: {Names: !Ref Three}} #= wrong-count?
  H: {Type: Example::Test::Thing, Properties: {Size: !Select [2, !Ref Three]}} #= out-of-range?
  I: {Type: Example::Test::Thing, DeletionPolicy: !Ref Word} #= value-not-allowed?
",
    );
}

#[test]
fn values_that_conditions_keep_away_are_not_judged() {
    assert_marked(
        &registry([thing()]),
        "
Parameters:
  Size: {Type: Number, Default: 0}
  Colour: {Type: String, Default: ''}
  Names: {Type: CommaDelimitedList, Default: 'a,a'}
  Paint: {Type: String}
Conditions:
  IsUnset: !Equals [!Ref Size, 0]
  IsSet: !Not [!Condition IsUnset]
  HasNames: !Not [!Equals [!Join ['', !Ref Names], aa]]
  IsPainted: !Equals [!Ref Paint, 'yes']
Resources:
  A: {Type: Example::Test::Thing, Properties: {Size: !If [IsUnset, !Ref AWS::NoValue, !Ref Size]}}
  B: {Type: Example::Test::Thing, Condition: IsSet, Properties: {Size: !Ref Size}}
  C: {Type: Example::Test::Thing, Properties: !If [HasNames, {Names: !Ref Names}, {}]}
  D: {Type: Example::Test::Thing, Properties: {Lid: !If [IsPainted, {Colour: !Ref Colour}, !Ref AWS::NoValue]}}
  E: {Type: Example::Test::Thing, Properties: {Size: !If [IsUnset, !Ref Size, 1]}} #= out-of-range?
  F: {Type: Example::Test::Thing, Properties: {Size: !If [IsPainted, !Ref Size, 1]}} #= out-of-range?
  G: {Type: Example::Test::Thing, Properties: {Lid: {Colour: !Ref Colour}}} #= value-not-allowed?
",
    );
}

#[test]
fn the_values_that_a_lookup_can_find_must_suit_its_use() {
    assert_marked(
        &registry([thing()]),
        "
Parameters:
  Any: {Type: String}
  Small: {Type: String, AllowedValues: [trial]}
  Wide: {Type: String, AllowedValues: [trial, lost]}
Mappings:
  Stages:
    trial: {Size: 3, Names: [a]}
    live: {Size: 31, Names: [a, a]}
Conditions: {IsLive: !Equals [!Ref Any, live]}
Resources:
  A: {Type: Example::Test::Thing, Properties: {Size: !FindInMap [Stages, trial, Size]}}
  B: {Type: Example::Test::Thing, Properties: {Size: !FindInMap [Stages, !Ref Small, Size, {DefaultValue: 99}]}}
  C: {Type: Example::Test::Thing, Properties: {Size: !If [IsLive, 1, !FindInMap [Stages, !Ref Any, Size]]}}
  D: {Type: Example::Test::Thing, Properties: {Size: !FindInMap [Stages, live, Size]}} #= out-of-range
  E: {Type: Example::Test::Thing, Properties: {Size: !FindInMap [Stages, !Ref AWS::Region, Size]}} #= out-of-range?
  F: {Type: Example::Test::Thing, Properties: {Names: !FindInMap [Stages, !Ref Any, Names]}} #= duplicate-item?
  G: {Type: Example::Test::Thing, Properties: {Size: !FindInMap [Stages, !Ref Wide, Size, {DefaultValue: 99}]}} #= out-of-range?
  H: {Type: Example::Test::Thing, Properties: {Size: !FindInMap [Stages, !Ref Wide, Size]}} #= unknown-mapping?
",
    );
}

#[test]
fn a_value_needs_to_suit_only_one_alternative() {
    let union = |first, second| serde_json::json!({ "anyOf": [{ "properties": { "Tier": first } }, { "properties": { "Tier": second } }] });
    let listed = |values: &[&str]| serde_json::json!({ "enum": values });
    let check = |schema| {
        let keywords = serde_json::json!({ "properties": { "Value": schema } });
        crate::codes(&crate::check_properties(keywords, "{Value: {Tier: !Ref Tier}}"))
    };
    assert_eq!(check(union(listed(&["other"]), listed(&["dev", "live"]))), [""; 0]);
    assert_eq!(check(union(listed(&["dev"]), listed(&["live"]))), [""; 0]);
    assert_eq!(check(union(listed(&["other"]), listed(&["dev"]))), ["value-not-allowed?"]);
}

#[test]
fn a_message_names_the_origin_and_shows_no_secret() {
    let found = assert_marked(
        &registry([thing()]),
        "
Parameters: {Open: {Type: Number, Default: 31}, Hidden: {Type: Number, Default: 4711, NoEcho: true}}
Resources:
  A: {Type: Example::Test::Thing, Properties: {Size: !Ref Open}} #= out-of-range?
  B: {Type: Example::Test::Thing, Properties: {Size: !Ref Hidden}} #= out-of-range?
",
    );
    assert_eq!(found[0].message, "with the default of `Open`, `31` is above the maximum of 30");
    assert_eq!(found[1].message, "with the default of `Hidden`, the value is not valid here");
}
