//! The names that users choose for types, as `[renames]` does.
//!
//! Renames apply after every type has its usual name, and all at once, so two types can swap names and no other type's
//! name changes. Applying them to names that a baseline has from an earlier build with the same renames changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{Baseline, Naming, assign};
use crate::base::diagnostic::{Diagnostic, Origin, Result};
use crate::base::text;
use crate::ir::TypeName;
use crate::model::resolve::Resolver;
use crate::model::spelling::{self, Taken};

/// A user's name for one type of a resource.
#[derive(Debug, Clone)]
pub(crate) struct TypeRename {
    pub resource: TypeName,
    pub from: String,
    pub to: String,
    origin: Option<Origin>,
}

/// What has become of one rename.
#[derive(Debug, Clone)]
pub(crate) enum Outcome {
    /// The type has its new name. Without the rename it would be called `usual`.
    Applied { usual: String },
    /// The type keeps the name that a published spec has for it.
    Overruled,
    /// No type has the old name. The hint suggests a name that the user may have meant.
    Unmatched { hint: Option<String> },
    /// Another type would have the same name, so none of the resource's renames is applied.
    Clashes,
}

impl Baseline {
    /// Gives a property type another name, in the spec and in every language. `property_type` is its key in the spec
    /// without the rename.
    ///
    /// ```
    /// let mut options = cfnforge::BuildOptions::default();
    /// options.baseline.rename("Example::Container::Service.LogConfiguration", "Logs")?;
    /// let output = cfnforge::build(&cfnforge::load(&cfnforge::Input::new(["specs"]))?.registry, &options)?;
    /// assert!(output.file("spec.json").unwrap().contains("Example::Container::Service.Logs"));
    /// # Ok::<(), cfnforge::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `property_type` is not a resource type's name, a dot and a name, or if no type may be called `name`.
    pub fn rename(&mut self, property_type: &str, name: &str) -> Result<()> {
        Ok(self.add_rename(property_type, name, None)?)
    }

    /// Works like [`rename`](Self::rename), for a rename that a file states at `origin`.
    pub(crate) fn add_rename(&mut self, key: &str, name: &str, origin: Option<Origin>) -> Result<(), Diagnostic> {
        let fault = |message| Diagnostic::new(message).at_origin(origin.as_ref());
        let parts = key.split_once('.').filter(|(_, from)| !from.is_empty());
        let parts = parts.and_then(|(resource, from)| Some((TypeName::try_from(resource.to_owned()).ok()?, from)));
        let Some((resource, from)) = parts else {
            let hint = "write a resource type, a dot and the type's name, as in the spec's `PropertyTypes`".to_owned();
            return Err(fault(format!("{} cannot be renamed: it is no property type", text::quoted(key))).hint(hint));
        };
        if let Some(objection) = spelling::objection(name) {
            let rule = match objection {
                spelling::Rename::Reserved => "consumers of the spec give that name a meaning of their own",
                _ => "a name is a letter followed by letters and digits, 120 at most",
            };
            return Err(fault(format!("{} cannot be called {}: {rule}", text::quoted(key), text::quoted(name))));
        }
        let renames = self.renames.entry(resource.clone()).or_default();
        renames.insert(from.to_owned(), TypeRename { resource, from: from.to_owned(), to: name.to_owned(), origin });
        Ok(())
    }

    /// The renames of one resource's types.
    pub(crate) fn renames_of(&self, resource: &str) -> impl Iterator<Item = &TypeRename> {
        self.renames.get(resource).into_iter().flat_map(BTreeMap::values)
    }
}

impl TypeRename {
    /// A diagnostic at the rename's line. `problem` continues a sentence whose subject is the rename.
    pub fn diagnostic(&self, problem: &str) -> Diagnostic {
        let key = text::quoted(&format!("{}.{}", self.resource, self.from));
        Diagnostic::new(format!("the rename of {key} to `{}` {problem}", self.to)).at_origin(self.origin.as_ref())
    }

    pub fn clash(&self) -> Diagnostic {
        self.diagnostic("clashes with another type of that name")
            .hint("choose another name, or rename the other type too".to_owned())
    }
}

/// Whether a rename may change a name that comes from the baseline.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precedence {
    Renames,
    Baseline,
}

/// Applies the renames to `naming`, and records their outcomes there. No type may get a `reserved` name.
pub(super) fn apply(naming: &mut Naming<'_>, renames: &[&TypeRename], reserved: &BTreeSet<String>, first: Precedence) {
    if renames.is_empty() {
        return;
    }
    let known = KnownNames::of(naming);
    let mut outcomes =
        Vec::from_iter(known.sources(renames).into_iter().zip(renames).map(|(source, rename)| match source {
            None => Outcome::Unmatched { hint: known.suggestion(&rename.from) },
            Some(usual) if first == Precedence::Baseline && known.shown[usual] && usual != rename.to => {
                Outcome::Overruled
            }
            Some(usual) => Outcome::Applied { usual: usual.to_owned() },
        }));
    let moves = BTreeMap::from_iter(outcomes.iter().zip(renames).filter_map(|(outcome, &rename)| match outcome {
        Outcome::Applied { usual } => Some((usual.clone(), rename)),
        Outcome::Overruled | Outcome::Unmatched { .. } | Outcome::Clashes => None,
    }));
    let mut uses = HashMap::<String, usize>::default();
    let after = known.shown.keys().map(|name| moves.get(name).map_or(name, |rename| &rename.to));
    after.chain(reserved).for_each(|name| *uses.entry(capitalized(name)).or_default() += 1);
    for (outcome, rename) in outcomes.iter_mut().zip(renames) {
        if matches!(outcome, Outcome::Applied { usual } if *usual != rename.to && uses[&capitalized(&rename.to)] > 1) {
            *outcome = Outcome::Clashes;
        }
    }
    if !outcomes.iter().any(|outcome| matches!(outcome, Outcome::Clashes)) {
        give_names(naming, &moves, &known);
    }
    naming.renames = renames.iter().map(|&rename| rename.clone()).zip(outcomes).collect();
}

/// Every language starts a type's name with a capital, so names that differ only in that are the same.
fn capitalized(name: &str) -> String {
    crate::base::idents::Ident::capitalized(name).text
}

fn give_names(naming: &mut Naming<'_>, moves: &BTreeMap<String, &TypeRename>, known: &KnownNames) {
    let targets = BTreeSet::from_iter(moves.values().map(|rename| &rename.to));
    let mut taken = Taken::new(naming.names.values().map(|name| &name.text).chain(targets.iter().copied()));
    // A definition that no output shows, such as that of a string, gives up its name to a rename.
    let displaced = targets.iter().filter(|name| !known.shown.contains_key(**name));
    let displaced = BTreeMap::from_iter(displaced.map(|&name| (name, taken.grant(name, "", ""))));
    for name in naming.names.values_mut() {
        if let Some(rename) = moves.get(&name.text) {
            (name.text, name.instead_of) = (rename.to.clone(), None);
        } else if let Some(other) = displaced.get(&name.text) {
            name.text.clone_from(other);
        }
    }
}

/// The names by which a rename can refer to a resource's types.
struct KnownNames {
    /// The name of each type that an output shows, and whether that name comes from the baseline.
    shown: BTreeMap<String, bool>,
    /// The shown name of each of these types, by the name that the type has without a baseline.
    by_plain_name: BTreeMap<String, String>,
    /// The shown name of each of these types that could not get the name in its schema, by that name.
    by_schema_name: BTreeMap<String, String>,
}

impl KnownNames {
    fn of(naming: &Naming<'_>) -> Self {
        let plain = assign::names(&naming.view, &HashMap::default(), &BTreeSet::new());
        let (shown, by_plain_name, by_schema_name) = Default::default();
        let (mut known, mut resolver) = (Self { shown, by_plain_name, by_schema_name }, Resolver::new(naming));
        for id in naming.view.reachable() {
            let canonical = resolver.canonical(id);
            let Some(name) = resolver.name(canonical).and(naming.name(canonical)) else { continue };
            known.shown.insert(name.text.clone(), name.is_kept);
            known.by_plain_name.extend(plain.get(&canonical).map(|plain| (plain.text.clone(), name.text.clone())));
            known.by_schema_name.extend(name.instead_of.as_ref().map(|(own, _)| (own.clone(), name.text.clone())));
        }
        known
    }

    /// For each rename, the present name of the type that it means. No two renames get the same type.
    fn sources<'k>(&'k self, renames: &[&'k TypeRename]) -> Vec<Option<&'k str>> {
        let plain = |name: &str| self.by_plain_name.get(name).map(String::as_str);
        let shown = |name: &'k str| self.shown.contains_key(name).then_some(name);
        // The readings of a rename, the surest first.
        let readings: [&dyn Fn(&'k TypeRename) -> Option<&'k str>; 4] = [
            // The baseline has this rename already.
            &|rename| plain(&rename.from).filter(|name| *name == rename.to),
            &|rename| shown(&rename.from),
            &|rename| plain(&rename.from),
            // The baseline has the rename, and the schema has changed the type's name since.
            &|rename| shown(&rename.to).filter(|name| self.shown[*name] && plain(name) != Some(name)),
        ];
        let (mut sources, mut claimed) = (vec![None; renames.len()], BTreeSet::new());
        for reading in readings {
            for (source, rename) in sources.iter_mut().zip(renames).filter(|(source, _)| source.is_none()) {
                *source = reading(rename).filter(|name| claimed.insert(*name));
            }
        }
        sources
    }

    fn suggestion(&self, from: &str) -> Option<String> {
        let others = self.shown.keys().map(String::as_str).filter(|name| *name != from);
        self.by_schema_name.get(from).map(|name| text::did_you_mean(name)).or_else(|| text::suggestion(from, others))
    }
}
