//! Checks the names of exports: their characters, their length, and that no two outputs export the same name.

use foldhash::HashMap;

use super::conditions::Conditions;
use super::context::CheckContext;
use super::logic::When;
use super::paths::branches;
use super::scope::attribute_named;
use crate::base::text;
use crate::template::codes;
use crate::template::document::{Entry, Value};
use crate::template::evaluation::{Piece, pieces};
use crate::template::finding::{Fault, quote};
use crate::template::place::NodePlace;

const LONGEST_NAME: usize = 255;

pub(super) fn check<'t>(context: &'t CheckContext<'t>, outputs: &'t [Entry]) {
    let mut conditions = Conditions::new(&context.scope);
    // For each name: the outputs that export it, each with the formula under which it does.
    let mut exporters: HashMap<String, Vec<(&str, When)>> = HashMap::default();
    for Entry { key: output, value, .. } in outputs {
        let Some(export) = value.get("Export") else { continue };
        conditions.start_over();
        let exists = value.get("Condition").map_or(When::ALWAYS, |condition| conditions.holds(condition));
        for (has_export, export) in conditions.cases(export) {
            for (has_name, name) in export.get("Name").map(|name| conditions.cases(name)).unwrap_or_default() {
                if !is_affordable(context, name) {
                    return;
                }
                let when = conditions.logic.at_least(3, [exists, has_export, has_name]);
                match malformed(&pieces(name), name.place) {
                    Some(fault) if conditions.is_impossible(when) => {
                        context.report_all(context.unreached(fault, "this name is never exported"));
                    }
                    Some(fault) => context.report(fault),
                    None => context.report_all(malformed_by_parameter(context, &mut conditions, name, when)),
                }
                let earlier = exporters.entry(spelling(context, name)).or_default();
                context.report_all(repeated(&mut conditions, earlier, when, name.place));
                earlier.push((output, when));
            }
        }
    }
}

/// Charges the step budget for reading a name, and returns whether the budget covered it. Nested `Fn::Sub` and
/// `Fn::Join` calls can repeat their parts exponentially.
fn is_affordable(context: &CheckContext<'_>, name: &Value) -> bool {
    pieces(name).into_iter().all(|piece| match piece {
        Piece::Text(text) | Piece::Variable(text) => context.steps.affords(1 + text.len()),
        Piece::Expression(value) => {
            let size = value.all().map(|inner| 1 + inner.text().map_or(0, str::len)).sum();
            let choices = value.choice().map(|_| branches(value)).unwrap_or_default();
            context.steps.affords(size) && choices.into_iter().all(|choice| is_affordable(context, choice))
        }
    })
}

/// Checks the characters and the length of the literal parts of a name.
fn malformed(name: &[Piece<'_>], place: NodePlace) -> Option<Fault> {
    let texts = Vec::from_iter(name.iter().filter_map(|piece| match piece {
        Piece::Text(text) => Some(*text),
        Piece::Variable(_) | Piece::Expression(_) => None,
    }));
    let length: usize = texts.iter().map(|text| text.len()).sum();
    if let Some(character) = name.iter().find_map(refused_character) {
        let message = format!(
            "the name of an export may contain only letters, digits, colons and hyphens, but it contains {}",
            if character == ' ' { "a space".to_owned() } else { quote(&character.to_string()) },
        );
        Some(Fault::error(codes::PATTERN_MISMATCH, place, message))
    } else if length > LONGEST_NAME || (length == 0 && texts.len() == name.len()) {
        let message = format!("the name of an export must have 1 to {LONGEST_NAME} characters");
        Some(Fault::error(codes::WRONG_LENGTH, place, message).hint(format!("found {}", text::thousands(length))))
    } else {
        None
    }
}

fn refused_character(piece: &Piece<'_>) -> Option<char> {
    match piece {
        Piece::Text(text) => {
            text.chars().find(|&character| !character.is_ascii_alphanumeric() && !":-".contains(character))
        }
        Piece::Expression(value) if value.choice().is_some() => {
            branches(value).into_iter().flat_map(pieces).find_map(|piece| refused_character(&piece))
        }
        Piece::Variable(_) | Piece::Expression(_) => None,
    }
}

/// Checks whether a parameter's default or allowed value, or a mapping's value, makes the name invalid.
fn malformed_by_parameter(
    context: &CheckContext<'_>,
    conditions: &mut Conditions<'_>,
    name: &Value,
    when: When,
) -> Option<Fault> {
    let evaluator = context.scope.evaluator();
    let mut possible = pieces(name).into_iter().flat_map(|piece| evaluator.piece(&piece, name.place));
    possible.find_map(|possible| {
        let text = possible.value.text().filter(|text| !text.is_empty() && !possible.basis.is_secret)?;
        let fault = malformed(&[Piece::Text(text)], name.place)?;
        let when = conditions.assuming(when, &possible.basis.assumptions);
        let report = if possible.basis.is_one_of_several { Fault::warning } else { Fault::error };
        (!conditions.is_impossible(when))
            .then(|| report(fault.code, name.place, possible.basis.explain(&fault.message)))
    })
}

/// A canonical form of a name. Two names with the same form are equal in every deployment, whichever functions build
/// them.
fn spelling(context: &CheckContext<'_>, name: &Value) -> String {
    let spell = |piece: Piece<'_>| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Variable(name) => format!("\0{name}\0"),
        Piece::Expression(value) => match context.scope.evaluator().text(value, &[]) {
            Some(text) => text.to_string(),
            None => {
                let attribute = value.argument_of("Fn::GetAtt").and_then(attribute_named);
                format!("\0{}\0", attribute.unwrap_or_else(|| value.fingerprint().to_string()))
            }
        },
    };
    pieces(name).into_iter().map(spell).collect()
}

/// Checks whether an `earlier` output can export the same name as an output that exists under `when`. That is an error
/// if one of the two never exists without the other, and otherwise a warning.
fn repeated(conditions: &mut Conditions<'_>, earlier: &[(&str, When)], when: When, place: NodePlace) -> Option<Fault> {
    const MOST_COMPARED: usize = 200;
    earlier.iter().take(MOST_COMPARED).find_map(|&(output, other)| {
        let both = conditions.logic.and(when, other);
        if conditions.is_impossible(both) || conditions.logic.is_spent() {
            return None;
        }
        let fault = Fault::error(codes::DUPLICATE_EXPORT, place, format!("{} exports the same name", quote(output)));
        Some(if both == when || both == other { fault } else { fault.excused("when both conditions are true") })
    })
}
