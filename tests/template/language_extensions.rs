//! The rules of `AWS::LanguageExtensions`.

use crate::{assert_marked, registry, thing};

#[test]
fn a_function_may_name_a_condition_or_a_dependency() {
    assert_marked(
        &registry([thing()]),
        "
Transform: AWS::LanguageExtensions
Parameters: {Stage: {Type: String}}
Conditions: {IsLive: !Equals [!Ref Stage, live]}
Mappings: {Guards: {Box: {Pager: IsLive, Slip: IsLife, After: [First]}}}
Resources:
  First: {Type: Example::Test::Thing, Condition: !FindInMap [Guards, Box, Pager]}
  Slip: {Type: Example::Test::Thing, Condition: !FindInMap [Guards, Box, Slip]} #= unknown-condition
  Second: {Type: Example::Test::Thing, DependsOn: !FindInMap [Guards, Box, After]}
  Late: {Type: Example::Test::Thing, DependsOn: [!Ref First]} #= misplaced-function
  Fn::ForEach::Boxes:
    - Name
    - [Mail, Pager]
    - Box${Name}:
        Type: Example::Test::Thing
        Condition: !FindInMap [Guards, Box, !Ref Name, {DefaultValue: !Ref AWS::NoValue}]
  Fn::ForEach::Crates:
    - Name
    - [Live]
    - Crate${Name}:
        Type: Example::Test::Thing
        Condition: !Sub Is${Name}
        Properties: {Size: !If [!Sub 'Is${Name}', 1, 2]} #= invalid-arguments
Outputs:
  Out: {Value: a, Condition: !FindInMap [Guards, Box, Pager]}
",
    );
}

#[test]
fn without_the_transform_a_condition_is_named_by_a_literal() {
    assert_marked(
        &registry([thing()]),
        "
Conditions: {Far: !Equals [!Ref AWS::Region, a]}
Mappings: {Guards: {Box: {Pager: Far}}}
Resources:
  It: {Type: Example::Test::Thing, Condition: !FindInMap [Guards, Box, Pager]} #= misplaced-function
",
    );
}

#[test]
fn loops_have_a_place_a_name_a_collection_and_keys_of_their_own() {
    assert_marked(
        &registry([thing()]),
        "
Transform: [AWS::Serverless-2016-10-31, AWS::LanguageExtensions] #= misplaced-transform
Parameters: {One: {Type: String}, Many: {Type: CommaDelimitedList}}
Mappings:
  Lists: {a: {Many: [a], One: a}}
  Fn::ForEach::Maps: [X, [a], {'M${X}': {a: {b: c}}}] #= misplaced-function
Resources:
  It:
    Type: Example::Test::Thing
    Metadata: !Transform {Name: AWS::LanguageExtensions} #= misplaced-transform
    Properties:
      Size: !Length [a, !Ref One]
      Lid: {Colour: red, Hinges: !Length [!GetAtt It.Arn]} #= misplaced-function
Outputs:
  Fn::ForEach::A: [X, !Ref Many, {'A&{X}': {Value: a}}]
  Fn::ForEach::B: [X, !FindInMap [Lists, a, Many], {'B${X}': {Value: a}}]
  Fn::ForEach::C: [X, !Split [',', !Ref One], {'C${X}': {Value: a}}]
  Fn::ForEach::D: [X, [a, b], {'Fn::ForEach::Inner': [Y, [a], {'D${X}${Y}': {Value: a}}]}]
  Fn::ForEach::Inner: [X, [a], {'E${X}': {Value: a}}] #= duplicate-key
  Fn::ForEach::It: [X, [a], {'F${X}': {Value: a}}] #= duplicate-key
  Fn::ForEach::G: [X, [a, b], {Fixed: {Value: a}}] #= invalid-arguments
  Fn::ForEach::H: [X, !Ref One, {'H${X}': {Value: a}}] #= invalid-arguments
  Fn::ForEach::I: [X, !GetAtt It.Ports, {'I${X}': {Value: a}}] #= invalid-arguments
  Fn::ForEach::J: [X, [[a]], {'J${X}': {Value: a}}] #= invalid-arguments
  Fn::ForEach::K: [X, !FindInMap [Lists, a, One], {'K${X}': {Value: a}}] #= invalid-arguments
  Fn::ForEach::L: [X, !FindInMap [Lists, a, None], {'L${X}': {Value: a}}] #= unknown-mapping
",
    );
}
