//! The names of exports.

use crate::{assert_marked, registry, thing};

#[test]
fn a_name_holds_only_letters_digits_colons_and_hyphens() {
    assert_marked(
        &registry([thing()]),
        "
Parameters:
  Stage: {Type: String, Default: live}
  Team: {Type: String, AllowedValues: [pears, red_apples]}
  Key: {Type: AWS::SSM::Parameter::Value<String>, Default: /a/b}
Mappings: {Names: {a: {b: c.d}}}
Conditions: {IsLive: !Equals [!Ref Stage, live], IsPears: !Equals [!Ref Team, pears]}
Resources: {It: {Type: Example::Test::Thing}}
Outputs:
  Plain: {Value: a, Export: {Name: 'shop:Url-2'}}
  Filled: {Value: a, Export: {Name: !Sub ['${AWS::StackName}-${my_own}-${Key}', {my_own: a}]}}
  Cut: {Value: a, Export: {Name: !Select [0, !Split [_, a_b]]}}
  Guarded: {Value: a, Condition: IsPears, Export: {Name: !Ref Team}}
  Literal: {Value: a, Export: {Name: jobs_url}} #= pattern-mismatch
  Substituted: {Value: a, Export: {Name: !Sub '${AWS::StackName}.url'}} #= pattern-mismatch
  Delimiter: {Value: a, Export: {Name: !Join [/, [!Ref AWS::StackName, url]]}} #= pattern-mismatch
  Branch: {Value: a, Export: {Name: !Join [-, [a, !If [IsLive, b, 'c d']]]}} #= pattern-mismatch
  Mapped: {Value: a, Export: {Name: !FindInMap [Names, a, b]}} #= pattern-mismatch
  Allowed: {Value: a, Export: {Name: !Sub '${AWS::StackName}-${Team}'}} #= pattern-mismatch?
  Empty: {Value: a, Export: {Name: ''}} #= wrong-length
",
    );
}

#[test]
fn two_outputs_cannot_export_one_name_at_once() {
    assert_marked(
        &registry([thing()]),
        "
Parameters: {Stage: {Type: String}, Size: {Type: String}}
Conditions:
  IsLive: !Equals [!Ref Stage, live]
  IsTrial: !Equals [!Ref Stage, trial]
  IsLarge: !Equals [!Ref Size, large]
Resources: {It: {Type: Example::Test::Thing}}
Outputs:
  A: {Value: a, Export: {Name: !Sub '${AWS::StackName}-url'}}
  B: {Value: a, Export: {Name: !Join [-, [!Ref AWS::StackName, url]]}} #= duplicate-export
  Other: {Value: a, Export: {Name: !Sub '${Stage}-url'}}
  Live: {Value: a, Condition: IsLive, Export: {Name: shared}}
  Trial: {Value: a, Condition: IsTrial, Export: {Name: shared}}
  Large: {Value: a, Condition: IsLarge, Export: {Name: shared}} #= duplicate-export?
  LiveAgain: {Value: a, Condition: IsLive, Export: {Name: shared}} #= duplicate-export
  Left: {Value: a, Export: {Name: !If [IsLive, one, two]}}
  Right: {Value: a, Export: {Name: !If [IsLive, two, one]}}
",
    );
}

#[test]
fn a_name_that_repeats_its_parts_at_every_level_ends_at_the_limit() {
    let level = |inner: String, _| format!("!Sub ['{}', {{A: !If [Far, {inner}, a]}}]", "${A}".repeat(100));
    let template = format!(
        "Conditions: {{Far: !Equals [!Ref AWS::Region, a]}}
Resources: {{It: {{Type: Example::Test::Thing}}}}
Outputs: {{Out: {{Value: a, Export: {{Name: {}}}}}}}",
        (0..10).fold("a".repeat(1000), level),
    );
    assert_eq!(crate::codes(&crate::findings(&registry([thing()]), &template)), ["too-complex?"]);
}
