//! Long chains, circles and growing expressions end.

use cfnforge::PlanOptions;

use crate::common::deadline;
use crate::{plan_edit, try_plan, verdicts};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..count).map(|number| format!("  {}\n", line(number))).collect()
}

#[test]
fn a_replacement_runs_down_a_long_chain() {
    let _deadline = deadline();
    let links = lines(2000, |n| format!("R{}: {{BOX, Properties: {{Zone: !Ref R{n}}}}}", n - 1));
    let changes = plan_edit(&format!("Resources:\n{links}  R1999: {{BOX, Properties: {{Name: @@}}}}"), "a", "b");
    assert_eq!(verdicts(&changes).matches("replace,").count(), 1999);
}

#[test]
fn resources_that_refer_to_each_other_in_turn_settle() {
    let template = "
Parameters: {Env: {Type: String}}
Conditions: {IsLive: !Equals [!Ref Env, live]}
Resources:
  A: {BOX, Properties: {Zone: !If [IsLive, !Ref B, a]}}
  B: {BOX, Properties: {Zone: !If [IsLive, a, !Ref A], Name: @@}}";
    assert_eq!(verdicts(&plan_edit(template, "a", "b")), "A replace?, B replace");
}

#[test]
fn expressions_that_double_at_each_level_are_refused() {
    let _deadline = deadline();
    let text = (0..40).fold("!Ref Env".to_owned(), |inner, _| format!("!Sub ['${{A}}${{A}}', {{A: {inner}}}]"));
    let conditions =
        lines(60, |n| format!("C{n}: !And [!Condition C{0}, !Or [!Condition C{0}, !Equals [!Ref Env, {n}]]]", n - 1));
    for rest in [
        format!("Resources: {{It: {{BOX, Properties: {{Name: {text}}}}}}}"),
        format!("Conditions:\n  C0: !Equals [!Ref Env, a]\n{conditions}Resources: {{It: {{BOX, Condition: C59}}}}"),
    ] {
        let template = format!("Parameters: {{Env: {{Type: String}}}}\n{rest}");
        let error = try_plan(&template, "Resources: {}", &PlanOptions::default()).unwrap_err().to_string();
        assert!(error.contains("too complex to evaluate"), "{error}");
    }
}

#[test]
fn more_cases_than_can_be_tried_give_maybe() {
    let _deadline = deadline();
    let template = format!(
        "Parameters:\n{}Conditions:\n{}Resources:\n It:\n  BOX\n  Properties:\n   Disks:\n{}",
        lines(40, |n| format!("P{n}: {{Type: String}}")),
        lines(40, |n| format!("C{n}: !Equals [!Ref P{n}, a]")),
        lines(40, |n| format!(" - !If [C{n}, {{Kind: @@{n}}}, NONE]")),
    );
    assert_eq!(verdicts(&plan_edit(&template, "a", "b")), "It replace?");
}
