//! Decides whether two values differ, where they cannot be compared part by part: scalars, texts with unknown parts,
//! and calls.

use std::sync::Arc;

use crate::template::DYNAMIC_REFERENCE;
use crate::template::evaluation::{Form, Function, Term};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Same,
    /// The values are equal in some deployments and differ in others, or nobody can tell.
    Open,
    Different,
}

#[derive(Clone, Copy)]
pub(super) enum Side {
    Old,
    New,
}

/// What the templates say about the resource or attribute that a reference leads to.
#[derive(Default)]
pub(super) struct Target {
    /// The value, if the resource stays and its properties state the value.
    pub value: Option<Term>,
    /// Whether no other resource has the same value.
    pub is_identifier: bool,
    /// Whether the update creates the resource, and the service chooses the value.
    pub is_fresh: bool,
}

pub(super) type Targets<'a> = &'a dyn Fn(Side, &Arc<str>, Option<&str>) -> Target;

pub(super) fn relation(old: &Term, new: &Term, targets: Targets<'_>) -> Relation {
    if old == new {
        return Relation::Same;
    }
    // CloudFormation counts a reference to a replaced resource as changed, even where it would keep its value.
    if new.always_uses(&|part| matches!(part.form(), Form::Renewed { is_certain: true, .. })) {
        return Relation::Different;
    }
    let stated = |side, term: &Term| {
        term.rewrite(&|part| match part.form() {
            Form::Reference { id, attribute } => targets(side, id, attribute.as_deref()).value,
            Form::Renewed { .. } => Some(part.clone()),
            _ => None,
        })
    };
    let reads_attribute = |part: &Term| matches!(part.form(), Form::Reference { attribute: Some(_), .. });
    match as_written(&stated(Side::Old, old), &stated(Side::New, new), targets) {
        // A service may return an attribute in another form than the template gave it.
        Relation::Same if old.all().chain(new.all()).any(reads_attribute) => Relation::Open,
        Relation::Open => as_written(old, new, targets),
        settled => settled,
    }
}

fn as_written(old: &Term, new: &Term, targets: Targets<'_>) -> Relation {
    let is_text =
        |term: &Term| matches!(term.form(), Form::Scalar(_) | Form::Call(Function::Concat | Function::Base64, _));
    let is_collection = |term: &Term| matches!(term.form(), Form::List(_) | Form::Object(_));
    let different_if = |is_different| if is_different { Relation::Different } else { Relation::Open };
    match (old.form(), new.form()) {
        _ if old == new => Relation::Same,
        _ if old.is_invalid() || new.is_invalid() => Relation::Open,
        _ if old.is_absent() || new.is_absent() => different_if(!(old.may_be_absent() && new.may_be_absent())),
        (Form::List(before), Form::List(after)) => {
            let is_fixed = !before.iter().chain(after).any(Term::may_be_absent);
            let has_change =
                || before.iter().zip(after).any(|(old, new)| as_written(old, new, targets) == Relation::Different);
            different_if(is_fixed && (before.len() != after.len() || has_change()))
        }
        _ if is_collection(old) || is_collection(new) => {
            different_if([old, new].iter().all(|term| is_text(term) || is_collection(term)))
        }
        // Different texts have different encodings.
        (Form::Call(Function::Base64, before), Form::Call(Function::Base64, after)) => {
            as_written(&before[0], &after[0], targets)
        }
        // Neither function lists a zone or a block twice.
        (Form::Call(Function::Select, before), Form::Call(Function::Select, after))
            if let ([old_index, list], [new_index, same]) = (&before[..], &after[..])
                && list == same
                && matches!(list.form(), Form::Call(Function::GetAzs | Function::Cidr, _)) =>
        {
            as_written(old_index, new_index, targets)
        }
        _ => texts(&tokens(old), &tokens(new), targets),
    }
}

/// One character of a text, or one stretch of it that is unknown.
#[derive(PartialEq)]
enum Token {
    Character(char),
    Unknown(Term),
}

fn tokens(text: &Term) -> Vec<Token> {
    let mut tokens = Vec::new();
    // The parts of a dynamic reference that has begun and not yet ended.
    let mut open: Option<Vec<Term>> = None;
    for piece in text.pieces() {
        let known = piece.known_text();
        let Some(mut rest) = known.as_deref().or(piece.text()) else {
            match &mut open {
                Some(parts) => parts.push(piece.clone()),
                None => tokens.push(Token::Unknown(piece.clone())),
            }
            continue;
        };
        while !rest.is_empty() {
            let end = if open.is_some() { "}}" } else { DYNAMIC_REFERENCE };
            let (stretch, after) = rest.split_once(end).map_or((rest, None), |(stretch, after)| (stretch, Some(after)));
            match &mut open {
                Some(parts) => parts.push(Term::string(stretch)),
                None => tokens.extend(stretch.chars().map(Token::Character)),
            }
            if after.is_some() {
                match open.take() {
                    Some(parts) => tokens.push(Token::Unknown(Term::list(parts))),
                    None => open = Some(Vec::new()),
                }
            }
            rest = after.unwrap_or_default();
        }
    }
    tokens.extend(open.map(|parts| Token::Unknown(Term::list(parts))));
    tokens
}

/// Compares two texts by what is left of them without their common start and end.
fn texts(old: &[Token], new: &[Token], targets: Targets<'_>) -> Relation {
    let (_, old, new) = without_common_ends(old, new);
    let is_character = |token: &&Token| matches!(token, Token::Character(_));
    let target = |side, token: &Token| match token {
        Token::Unknown(term) if let Form::Reference { id, attribute } = term.form() => {
            Some((id.clone(), targets(side, id, attribute.as_deref())))
        }
        _ => None,
    };
    let is_longer = |one: &[Token], known: &[Token]| {
        known.iter().all(|token| is_character(&token)) && one.iter().filter(is_character).count() > known.len()
    };
    let is_different = match (old, new) {
        ([], []) => return Relation::Same,
        ([Token::Character(_), ..], [Token::Character(_), ..])
        | ([.., Token::Character(_)], [.., Token::Character(_)]) => true,
        _ if is_longer(old, new) || is_longer(new, old) => true,
        _ if new.iter().filter_map(|token| target(Side::New, token)).any(|(_, target)| target.is_fresh) => true,
        ([one], [other])
            if let Some(((old_id, old), (new_id, new))) = target(Side::Old, one).zip(target(Side::New, other)) =>
        {
            old_id != new_id && old.is_identifier && new.is_identifier
        }
        // If the unknown stretches are the same, the lengths show a difference.
        _ => {
            let unknown = |tokens| Vec::from_iter(<[Token]>::iter(tokens).filter(|token| !is_character(token)));
            old.len() != new.len() && unknown(old) == unknown(new)
        }
    };
    if is_different { Relation::Different } else { Relation::Open }
}

/// The length of the common start of two lists, and each list without that start and without their common end.
pub(super) fn without_common_ends<'a, T: PartialEq>(old: &'a [T], new: &'a [T]) -> (usize, &'a [T], &'a [T]) {
    let start = old.iter().zip(new).take_while(|(one, other)| one == other).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(one, other)| one == other).count();
    (start, &old[..old.len() - end], &new[..new.len() - end])
}
