//! What each of a template's functions returns, as far as its arguments are known.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use base64::Engine;

use super::term::{Form, Term};
use crate::template::document::ScalarType;

/// `Fn::Join` and `Fn::Sub` are not worked out if the result has a larger [`Term::size`], which is about 4 MB of text.
const LARGEST_RESULT: usize = 500_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    /// Joins its arguments without a delimiter. `Fn::Sub` and `Fn::Join` both become this.
    Concat,
    Join,
    Split,
    Select,
    Length,
    Cidr,
    Base64,
    ToJsonString,
    GetAzs,
    /// Takes a test, and the values for true and for false.
    If,
    Equals,
    Not,
    And,
    Or,
    /// One level of `Fn::FindInMap`. Takes a key, the value for a missing key, and then a list of a key and a value for
    /// each entry.
    Lookup,
    /// The items of a list parameter's text.
    ListParameter,
    /// The value that a store such as Systems Manager's has under a key.
    Stored,
    /// A function that only CloudFormation can work out, such as `Fn::ImportValue`.
    Other(Arc<str>),
}

const NAMES: [(&str, Function); 13] = [
    ("Fn::Join", Function::Join),
    ("Fn::Split", Function::Split),
    ("Fn::Select", Function::Select),
    ("Fn::Length", Function::Length),
    ("Fn::Cidr", Function::Cidr),
    ("Fn::Base64", Function::Base64),
    ("Fn::ToJsonString", Function::ToJsonString),
    ("Fn::GetAZs", Function::GetAzs),
    ("Fn::If", Function::If),
    ("Fn::Equals", Function::Equals),
    ("Fn::Not", Function::Not),
    ("Fn::And", Function::And),
    ("Fn::Or", Function::Or),
];

impl Function {
    pub fn named(name: &str) -> Self {
        NAMES
            .into_iter()
            .find(|(known, _)| *known == name)
            .map_or_else(|| Self::Other(name.into()), |(_, function)| function)
    }

    /// The name under which a call is shown.
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Concat => "Fn::Join",
            Self::Lookup => "Fn::FindInMap",
            Self::ListParameter => "Fn::Split",
            Self::Stored => "StoredParameter",
            Self::Other(name) => name,
            listed => NAMES.iter().find(|(_, function)| function == listed).map_or("", |(name, _)| name),
        }
    }

    /// Whether a template writes the function's only argument without a list around it.
    pub(super) fn takes_one_value(&self) -> bool {
        matches!(self, Self::Length | Self::Base64 | Self::ToJsonString | Self::GetAzs | Self::Stored | Self::Other(_))
    }

    /// The text that `Fn::Base64` or `Fn::ToJsonString` gives for a known argument. A term keeps these two as calls,
    /// because people can read the argument better than the result.
    pub(super) fn encode(&self, arguments: &[Term]) -> Option<String> {
        let is_known = |term: &Term| match term.form() {
            Form::Scalar(scalar) => !scalar.is_deferred(),
            form => matches!(form, Form::List(_) | Form::Object(_)),
        };
        match (self, arguments) {
            // Each encoding makes a text longer, so only the innermost of nested calls is worked out.
            (Self::Base64, [text]) if !matches!(text.form(), Form::Call(Self::Base64, _)) => {
                Some(base64::engine::general_purpose::STANDARD.encode(&*text.known_text()?))
            }
            (Self::ToJsonString, [value]) if value.all().all(is_known) => {
                Some(value.to_json_with_secrets().to_string())
            }
            _ => None,
        }
    }
}

impl Term {
    /// The result of a function, or the call in its canonical form if the arguments do not determine the result.
    pub fn call(function: Function, arguments: Vec<Self>) -> Self {
        let result = match (&function, &arguments[..]) {
            (Function::Concat, pieces) => concat(pieces),
            (Function::Join, [delimiter, list]) => join(delimiter, list),
            (Function::Split, [delimiter, text]) => split(delimiter, text),
            (Function::ListParameter, [text]) => list_parameter(text),
            (Function::Select, [index, list]) => select(index, list),
            (Function::Length, [list]) => certain_items(list)
                .map(|items| Self::scalar(ScalarType::Number, &items.len().to_string()).made_from(list)),
            (Function::Cidr, [block, count, bits]) => cidr(block, count, bits),
            (Function::If, [test, yes, no]) => choose(test, yes, no),
            (Function::Equals, [left, right]) => equals(left, right),
            (Function::Not, [test]) => match test.form() {
                Form::Call(Function::Not, inner) => inner.first().cloned(),
                _ => test.truth().map(|is_true| Self::boolean(!is_true)),
            },
            (Function::And | Function::Or, tests) => Some(connect(&function, tests)),
            (Function::Lookup, [key, fallback, entries @ ..]) => look_up(key, fallback, entries),
            _ => None,
        };
        result.unwrap_or_else(|| Self::new(Form::Call(function, arguments)))
    }

    /// `yes` if the test holds, and otherwise `no`.
    pub fn choice(test: &Self, yes: Self, no: Self) -> Self {
        Self::call(Function::If, vec![test.clone(), yes, no])
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::call(Function::And, vec![self.clone(), other.clone()])
    }

    pub fn negated(&self) -> Self {
        Self::call(Function::Not, vec![self.clone()])
    }

    /// The parts of a text. A term that is not joined from several is its own only part.
    pub fn pieces(&self) -> &[Self] {
        if let Form::Call(Function::Concat, pieces) = self.form() { pieces } else { std::slice::from_ref(self) }
    }
}

/// The items of a list whose length is known.
fn certain_items(list: &Term) -> Option<&[Term]> {
    list.items().filter(|items| !items.iter().any(Term::may_be_absent))
}

fn concat(pieces: &[Term]) -> Option<Term> {
    if pieces.iter().map(Term::size).fold(0, usize::saturating_add) > LARGEST_RESULT {
        return None;
    }
    let flat = Vec::from_iter(pieces.iter().flat_map(Term::pieces).filter(|piece| !piece.is_absent()));
    let merge = |run: &[&Term]| match run[0].text() {
        Some(_) => {
            let text = Term::string(&String::from_iter(run.iter().filter_map(|piece| piece.text())));
            if run.iter().any(|piece| piece.holds_secret()) { text.concealed() } else { text }
        }
        None => run[0].clone(),
    };
    let mut merged = Vec::from_iter(flat.chunk_by(|one, next| one.text().and(next.text()).is_some()).map(merge));
    if merged.len() > 1 {
        merged.retain(|piece| piece.text() != Some(""));
    }
    Some(match &merged[..] {
        [] => Term::string(""),
        [only] => only.clone(),
        _ => Term::new(Form::Call(Function::Concat, merged)),
    })
}

fn join(delimiter: &Term, list: &Term) -> Option<Term> {
    if let Form::Call(Function::Split, inner) = list.form()
        && let [same, text] = &inner[..]
        && same == delimiter
    {
        return Some(text.clone());
    }
    let pieces = certain_items(list)?.iter().flat_map(|item| [delimiter, item]).skip(1);
    concat(&Vec::from_iter(pieces.cloned()))
}

fn split(delimiter: &Term, text: &Term) -> Option<Term> {
    let at = delimiter.known_text().filter(|at| !at.is_empty())?;
    let mut items = vec![Vec::new()];
    for piece in text.pieces() {
        match piece.known_text() {
            Some(known) => {
                let mut parts = known.split(&*at).map(|part| Term::string(part).made_from(piece));
                items.last_mut()?.extend(parts.next());
                items.extend(parts.map(|part| vec![part]));
            }
            // A list of resources is passed to a nested stack as their ids between commas, which an id does not have.
            None if at == "," && text.pieces().len() > 1 && is_physical_id(piece) => {
                items.last_mut()?.push(piece.clone())
            }
            None => return None,
        }
    }
    Some(Term::list(items.into_iter().map(|pieces| Term::call(Function::Concat, pieces))).made_from(delimiter))
}

fn is_physical_id(term: &Term) -> bool {
    match term.form() {
        Form::Renewed { reference, .. } => is_physical_id(reference),
        form => matches!(form, Form::Reference { attribute: None, .. }),
    }
}

fn list_parameter(text: &Term) -> Option<Term> {
    let trimmed =
        |item: &Term| item.text().map_or_else(|| item.clone(), |text| Term::string(text.trim()).made_from(item));
    Some(Term::list(split(&Term::string(","), text)?.items()?.iter().map(trimmed)))
}

fn select(index: &Term, list: &Term) -> Option<Term> {
    let (position, items) = (index.known_text()?.trim().parse::<usize>().ok()?, list.items()?);
    // An earlier item that may be absent would move the later ones.
    let is_settled = !items.iter().take(position).any(Term::may_be_absent);
    is_settled
        .then(|| items.get(position).map_or_else(|| Term::new(Form::Invalid), |item| item.clone().made_from(index)))
}

fn cidr(block: &Term, count: &Term, bits: &Term) -> Option<Term> {
    let text = block.known_text()?;
    let (address, prefix) = text.split_once('/')?;
    let (address, prefix): (IpAddr, u32) = (address.parse().ok()?, prefix.parse().ok()?);
    let number = |term: &Term| term.known_text()?.trim().parse::<u32>().ok();
    let (blocks, host_bits) = (number(count).filter(|count| (1..=256).contains(count))?, number(bits)?);
    let (start, width) = match address {
        IpAddr::V4(address) => (u128::from(address.to_bits()), 32_u32),
        IpAddr::V6(address) => (address.to_bits(), 128),
    };
    let free_bits = width.checked_sub(prefix).filter(|free| *free < 128)?;
    if u128::from(blocks) > 1 << free_bits.checked_sub(host_bits)? {
        return None;
    }
    let subnet = |index: u32| {
        let first = (start >> free_bits << free_bits) + (u128::from(index) << host_bits);
        let first: IpAddr =
            if width == 32 { Ipv4Addr::from_bits(first as u32).into() } else { Ipv6Addr::from_bits(first).into() };
        Term::string(&format!("{first}/{}", width - host_bits))
    };
    Some(Term::list((0..blocks).map(subnet)).made_from(block).made_from(count).made_from(bits))
}

fn choose(test: &Term, yes: &Term, no: &Term) -> Option<Term> {
    match (test.truth(), test.form()) {
        (Some(is_true), _) => Some(if is_true { yes } else { no }.clone()),
        _ if yes == no => Some(if no.holds_secret() { no } else { yes }.clone()),
        (_, Form::Call(Function::Not, inner)) => Some(Term::choice(inner.first()?, no.clone(), yes.clone())),
        _ => None,
    }
}

fn equals(left: &Term, right: &Term) -> Option<Term> {
    let is_known_list =
        |list: &Term| list.items().is_some_and(|items| items.iter().all(|item| item.known_text().is_some()));
    match (left.known_text(), right.known_text()) {
        (Some(left), Some(right)) => Some(Term::boolean(left == right)),
        _ if left == right || (is_known_list(left) && is_known_list(right)) => Some(Term::boolean(left == right)),
        // In the canonical form, a known text comes second.
        (Some(_), None) => Some(Term::new(Form::Call(Function::Equals, vec![right.clone(), left.clone()]))),
        (None, _) => None,
    }
}

/// The result of `Fn::And` or `Fn::Or`.
fn connect(function: &Function, tests: &[Term]) -> Term {
    let decisive = *function == Function::Or;
    if tests.iter().any(|test| test.truth() == Some(decisive)) {
        return Term::boolean(decisive);
    }
    let mut open = Vec::from_iter(tests.iter().filter(|test| test.truth().is_none()).cloned());
    open.dedup();
    match &open[..] {
        [] => Term::boolean(!decisive),
        [only] => only.clone(),
        _ => Term::new(Form::Call(function.clone(), open)),
    }
}

fn look_up(key: &Term, fallback: &Term, entries: &[Term]) -> Option<Term> {
    if entries.is_empty() {
        return Some(fallback.clone());
    }
    let name = key.known_text()?;
    let entry = entries.iter().filter_map(Term::items).find(|entry| entry.first().and_then(Term::text) == Some(&name));
    Some(
        entry
            .map_or_else(|| fallback.clone(), |entry| entry.get(1).cloned().unwrap_or_else(Term::absent))
            .made_from(key),
    )
}
