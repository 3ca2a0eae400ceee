//! Expands `Fn::ForEach`, so that the entries which a loop creates are checked like any others.

use std::sync::Arc;

use foldhash::HashSet;

use super::duplicates::drop_duplicates;
use super::size::SizeCounter;
use super::value::{Entry, Kind, ScalarType, UNKNOWN_TEXT, Value};
use crate::template::finding::{Fault, quote};
use crate::template::grammar::{Grammar, Returns, parameter_returns, pseudo_returns};
use crate::template::place::{NodePlace, Span};
use crate::template::{codes, limits};

pub(crate) const LOOP_PREFIX: &str = "Fn::ForEach::";

/// Gives the items of a loop's collection in one deployment, or `None` to take the collection as it is written.
pub(crate) type LoopItems<'a> = &'a dyn Fn(&Value) -> Option<Vec<Arc<str>>>;

pub(super) fn expand(root: &Value, loop_items: LoopItems<'_>, faults: &mut Vec<Fault>) -> Result<Value, Fault> {
    let mut expansion = LoopExpander { root, loop_items, bindings: Vec::new(), size: SizeCounter::default(), faults };
    expansion.check_declarations();
    expansion.value(root)
}

/// The sections in which a loop is allowed.
const SECTIONS: [&str; 3] = ["Conditions", "Outputs", "Resources"];

/// Whether a key contains `${identifier}` or `&{identifier}`.
fn mentions(key: &str, identifier: &str) -> bool {
    ['$', '&'].iter().any(|sign| key.contains(&format!("{sign}{{{identifier}}}")))
}

struct LoopExpander<'a> {
    root: &'a Value,
    loop_items: LoopItems<'a>,
    /// The identifier and the current item of each surrounding loop, outermost first.
    bindings: Vec<(&'a str, Arc<str>)>,
    size: SizeCounter,
    faults: &'a mut Vec<Fault>,
}

impl<'a> LoopExpander<'a> {
    /// Checks the section and the name of each loop. This runs before expansion, so an inner loop is checked only once.
    fn check_declarations(&mut self) {
        let resources: HashSet<&str> = self.root.section("Resources").iter().map(|entry| &*entry.key).collect();
        let mut names = HashSet::default();
        for section in self.root.entries() {
            let entries = std::iter::once(section).chain(section.value.all().flat_map(Value::entries));
            let mut loops = Vec::from_iter(entries.filter(|entry| entry.key.starts_with(LOOP_PREFIX)));
            loops.sort_by_key(|entry| entry.value.place.id);
            let mut spans = HashSet::default();
            // A loop that a YAML alias repeats has the same span each time, and is checked once.
            for entry in loops.into_iter().filter(|entry| spans.insert(entry.key_span)) {
                let name = &entry.key[LOOP_PREFIX.len()..];
                let (code, message) = if !SECTIONS.contains(&&*section.key) {
                    let message = "`Fn::ForEach` is allowed only in `Conditions`, `Resources` and `Outputs`";
                    (codes::MISPLACED_FUNCTION, message.to_owned())
                } else if name.is_empty() {
                    (codes::INVALID_ARGUMENTS, format!("a loop needs a name after `{LOOP_PREFIX}`"))
                } else if resources.contains(name) {
                    (codes::DUPLICATE_KEY, format!("{} names both a loop and a resource", quote(name)))
                } else if !names.insert(name) {
                    (codes::DUPLICATE_KEY, format!("{} is the name of an earlier loop", quote(name)))
                } else {
                    continue;
                };
                self.report(Fault::error(code, entry.key_place(), message));
            }
        }
    }

    fn value(&mut self, written: &'a Value) -> Result<Value, Fault> {
        let at = written.place.span;
        self.size.add(0, 0, at)?;
        let kind = match &written.kind {
            Kind::Scalar(scalar) if scalar.ty == ScalarType::String => {
                Kind::string(&self.substitute(&scalar.text, at)?)
            }
            Kind::Null | Kind::Scalar(_) => written.kind.clone(),
            Kind::List(items) => Kind::List(items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?),
            Kind::Object(entries) => match written.argument_of("Ref").and_then(|name| self.item(name.text()?)).cloned()
            {
                Some(item) => self.size.add(item.len(), 0, at).map(|()| Kind::string(&item))?,
                None => {
                    let mut expanded = Vec::new();
                    self.entries(entries, &mut expanded)?;
                    drop_duplicates(&mut expanded, self.faults);
                    Kind::Object(expanded)
                }
            },
        };
        let mut value = Value { place: written.place, kind };
        self.check_condition_name(written, &value);
        // An `Fn::Sub` with no variables left becomes plain text, so that names built in a loop can be looked up.
        if let Some(text) = value.argument_of("Fn::Sub").and_then(Value::text)
            && !self.bindings.is_empty()
            && !text.contains("${")
        {
            value.kind = Kind::string(text);
        }
        Ok(value)
    }

    /// Reports a function in the place of the condition of `Fn::If`. The transform refuses that even if the loop would
    /// reduce the function to plain text.
    fn check_condition_name(&mut self, written: &Value, expanded: &Value) {
        let Some([condition, _, _]) = written.choice() else { return };
        if let (Some((function, _)), Some([name, _, _])) = (condition.call(), expanded.choice())
            && name.call().is_none()
        {
            let message = format!("in `Fn::If`: expected a condition's name, found {}", quote(function));
            let hint = "even a loop cannot build this name with a function".to_owned();
            self.report(Fault::error(codes::INVALID_ARGUMENTS, condition.place, message).hint(hint));
        }
    }

    fn entries(&mut self, entries: &'a [Entry], expanded: &mut Vec<Entry>) -> Result<(), Fault> {
        for entry in entries {
            if entry.key.starts_with(LOOP_PREFIX) {
                self.run(entry, expanded)?;
            } else {
                let key = self.substitute(&entry.key, entry.key_span)?.into();
                expanded.push(Entry { key, key_span: entry.key_span, value: self.value(&entry.value)? });
            }
        }
        Ok(())
    }

    fn run(&mut self, entry: &'a Entry, expanded: &mut Vec<Entry>) -> Result<(), Fault> {
        self.size.add(0, 0, entry.key_span)?;
        if let Some([identifier, collection, Value { kind: Kind::Object(body), .. }]) = entry.value.list()
            && let Some(identifier) = identifier.text()
            && (collection.list().is_some() || collection.call().is_some())
        {
            let collection = self.value(collection)?;
            let mut items = (self.loop_items)(&collection).unwrap_or_else(|| self.items(&collection));
            let is_fixed = |key: &str| !key.starts_with("Fn::") && !mentions(key, identifier);
            if let Some(fixed) = body.iter().find(|entry| is_fixed(&entry.key)) {
                let variable = quote(&format!("${{{identifier}}}"));
                let message = format!("each key in a loop must contain the loop's identifier, {variable}");
                self.report(Fault::error(codes::INVALID_ARGUMENTS, fixed.key_place(), message));
                // The loop runs only once, or the fixed key would also be reported as a duplicate.
                items = vec![UNKNOWN_TEXT.into()];
            }
            for item in items {
                self.size.add(0, 0, entry.key_span)?;
                self.bindings.push((identifier, item));
                self.entries(body, expanded)?;
                self.bindings.pop();
            }
        } else {
            let message = "`Fn::ForEach` takes a list of an identifier, a list of items, and an object";
            self.report(Fault::error(codes::INVALID_ARGUMENTS, entry.key_place(), message));
        }
        Ok(())
    }

    fn items(&mut self, collection: &Value) -> Vec<Arc<str>> {
        let listed = self.listed(collection).map_err(|fault| self.report(fault));
        let Ok(Some(items)) = listed else { return vec![UNKNOWN_TEXT.into()] };
        let mut texts = Vec::new();
        for item in items {
            if item.scalar().is_none() && item.call().is_none() {
                self.report(no_collection(item.place, "a list, an object or null among its items"));
            }
            texts.push(item.scalar().map_or_else(|| UNKNOWN_TEXT.into(), |scalar| scalar.text.clone()));
        }
        texts
    }

    /// The items of a loop's collection, or `None` if they are known only at deployment.
    fn listed<'c>(&mut self, collection: &'c Value) -> Result<Option<&'c [Value]>, Fault>
    where
        'a: 'c,
    {
        let place = collection.place;
        let is_known = |text: &&str| !text.contains(UNKNOWN_TEXT);
        match collection.call().map(|(function, argument)| (function, argument.one_or_many())) {
            None if collection.text().is_some_and(|text| is_known(&text)) => Err(no_collection(place, "a string")),
            None => Ok(collection.list()),
            Some(("Ref", [name])) if let Some(name) = name.text().filter(is_known) => {
                let unknown =
                    || Fault::error(codes::UNKNOWN_REFERENCE, place, format!("{} is not a parameter", quote(name)));
                let declared =
                    self.look_up(["Parameters", name]).map(|parameter| parameter_returns(parameter.type_name()));
                let is_list = pseudo_returns(name).or(declared).ok_or_else(unknown)? != Returns::Scalar;
                if is_list { Ok(None) } else { Err(no_collection(place, &format!("the string {}", quote(name)))) }
            }
            Some(("Fn::FindInMap", [mapping, first, second, fallback @ ..])) => {
                let [Some(mapping), Some(first), Some(second)] =
                    [mapping, first, second].map(|key| key.text().filter(is_known))
                else {
                    return Ok(None);
                };
                let level =
                    |depth| ["Mappings", mapping, first][..depth].iter().try_fold(self.root, |up, key| up.get(key));
                let may_be_added = (1..=3).filter_map(level).any(|level| level.get("Fn::Transform").is_some());
                match (self.look_up(["Mappings", mapping, first, second]), fallback) {
                    (Some(found), _) if found.scalar().is_some() => {
                        Err(no_collection(place, "a string in the mapping"))
                    }
                    (Some(found), _) => Ok(found.list()),
                    (None, [fallback, ..]) => Ok(fallback.get("DefaultValue").and_then(Value::list)),
                    (None, []) if may_be_added => Ok(None),
                    (None, []) => {
                        let message = format!("`Mappings` has no {}", quote(&[mapping, first, second].join(".")));
                        Err(Fault::error(codes::UNKNOWN_MAPPING, place, message))
                    }
                }
            }
            Some(_) => {
                let mut called = collection.all().filter_map(|value| Some(value.call()?.0));
                let is_late = |name: &&str| ["Fn::GetAtt", "Fn::GetStackOutput", "Fn::ImportValue"].contains(name);
                let late = called.find(is_late).map(|name| format!("`{name}`, which is known only at deployment"));
                let gives_text = collection.call().and_then(|(name, _)| Grammar::get().functions.get(name));
                let text =
                    gives_text.filter(|function| function.returns == Returns::Scalar).map(|_| "a string".to_owned());
                late.or(text).map_or(Ok(None), |found| Err(no_collection(place, &found)))
            }
        }
    }

    fn look_up<const N: usize>(&mut self, keys: [&str; N]) -> Option<&'a Value> {
        keys.into_iter().try_fold(self.root, |value, key| {
            // The search is linear, so it is charged to the size limit to bound the time that nested loops can take.
            self.size.bytes += value.entries().len();
            value.get(key)
        })
    }

    fn report(&mut self, fault: Fault) {
        if self.faults.len() <= limits::FINDINGS && self.faults.last() != Some(&fault) {
            self.faults.push(fault);
        }
    }

    fn item(&self, identifier: &str) -> Option<&Arc<str>> {
        self.bindings.iter().rev().find(|(name, _)| *name == identifier).map(|(_, item)| item)
    }

    /// Replaces `${Identifier}` with the loop's current item, and `&{Identifier}` with that item's letters and digits.
    fn substitute(&mut self, text: &str, at: Span) -> Result<String, Fault> {
        self.size.add(text.len(), 0, at)?;
        let mut result = String::new();
        for piece in text.split_inclusive('}') {
            let variable = piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{'));
            match variable.and_then(|(before, name)| Some((before, self.item(name)?.clone()))) {
                Some((before, item)) if before.ends_with(['$', '&']) => {
                    self.size.add(item.len(), 0, at)?;
                    let keeps_all = before.ends_with('$') || item.contains(UNKNOWN_TEXT);
                    result.push_str(&before[..before.len() - 1]);
                    result.extend(item.chars().filter(|character| keeps_all || character.is_ascii_alphanumeric()));
                }
                _ => result.push_str(piece),
            }
        }
        Ok(result)
    }
}

fn no_collection(place: NodePlace, found: &str) -> Fault {
    let message = format!("in `Fn::ForEach`: expected a list of strings to loop over, found {found}");
    Fault::error(codes::INVALID_ARGUMENTS, place, message)
}
