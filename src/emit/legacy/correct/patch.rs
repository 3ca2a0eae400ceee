//! The corrections as a CDK cfnspec patch file.

use std::collections::{BTreeMap, BTreeSet};

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation};
use serde::Serialize;
use serde_json::{Value, json};

use super::super::global_tag;
use super::super::grammar::{Properties, SpecType};
use super::given::{self, Given};
use super::kinds::{Correction, CorrectionKind as Kind, CorrectionOutcome};
use super::mend::Mended;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json_text;
use crate::model::names::GLOBAL_TAG;
use crate::model::pairing::ROOT;

type Object = serde_json::Map<String, Value>;

/// The patch of each type, by section of the spec and then by the type's key.
#[derive(Default, Serialize)]
pub(super) struct SpecPatch(BTreeMap<&'static str, BTreeMap<String, SpecTypePatch>>);

#[derive(Serialize)]
struct SpecTypePatch {
    patch: Operations,
}

/// The operations on one type. Their paths are relative to that type.
#[derive(Default, Serialize)]
struct Operations {
    description: String,
    operations: Vec<PatchOperation>,
}

impl SpecPatch {
    pub fn new(given: &Given<'_>, resources: &[Mended]) -> Self {
        let mut patch = Self::default();
        let mut uses_tag = false;
        for Mended { type_name, resource, records, corrections } in resources {
            let mut made = BTreeMap::<&str, Vec<&Correction>>::new();
            for correction in corrections.iter().filter(|found| found.outcome == CorrectionOutcome::Made) {
                made.entry(&correction.type_name).or_default().push(correction);
            }
            let mut add = |owner: &str, properties: &Properties, mended: &dyn Fn() -> Object| {
                let key = given::key(type_name, owner);
                let (written, made) = (given.written(&key), made.remove(&*key).unwrap_or_default());
                if !made.is_empty() || (written.is_null() && owner != ROOT) {
                    uses_tag |= properties.values().any(|property| property.ty.name() == Some(GLOBAL_TAG));
                    patch.insert(given.section(&key), key, Operations::new(written, mended(), &made));
                }
            };
            add(ROOT, &resource.properties, &|| json_text::object(resource));
            records.iter().for_each(|(name, record)| add(name, &record.properties, &|| json_text::object(record)));
        }
        if uses_tag && !given.spec.property_types.contains_key(GLOBAL_TAG) {
            let operations = Operations::new(&Value::Null, json_text::object(global_tag::entry()), &[]);
            patch.insert("PropertyTypes", GLOBAL_TAG.to_owned(), operations);
        }
        patch
    }

    fn insert(&mut self, section: &'static str, key: String, patch: Operations) {
        if !patch.operations.is_empty() {
            self.0.entry(section).or_default().insert(key, SpecTypePatch { patch });
        }
    }

    /// How many types the patch touches.
    pub fn len(&self) -> usize {
        self.0.values().map(BTreeMap::len).sum()
    }

    /// Applies the patch as the CDK's patcher does. A section that was sorted stays sorted.
    pub fn apply(&self, spec: &mut Value) -> Result<()> {
        for (section, types) in &self.0 {
            let entries =
                spec.as_object_mut().and_then(|spec| spec.entry(*section).or_insert(json!({})).as_object_mut());
            let entries = entries.ok_or_else(|| Diagnostic::new(format!("the spec's {section} is not an object")))?;
            let was_sorted = entries.keys().is_sorted();
            for (key, SpecTypePatch { patch }) in types {
                json_patch::patch(entries.entry(key).or_insert(json!({})), &patch.operations)
                    .map_err(|error| Diagnostic::new(format!("{key} cannot be corrected: {error}")))?;
            }
            if was_sorted {
                entries.sort_keys();
            }
        }
        Ok(())
    }
}

impl Operations {
    /// The operations that turn a type as it is `written` into the `mended` one. They touch only the keys that a
    /// correction is about.
    fn new(written: &Value, mended: Object, made: &[&Correction]) -> Self {
        let mut reasons: Vec<String> = made.iter().map(|correction| describe(correction)).collect();
        if written.is_null() && made.iter().all(|correction| correction.member.is_some()) {
            reasons.insert(0, "The property type is missing".to_owned());
        }
        let mut operations = Self { description: reasons.join("; "), operations: Vec::new() };
        if written.is_null() {
            // One `add` per key, because the CDK's patcher ignores an empty path.
            mended.into_iter().for_each(|(key, value)| operations.set(&[&key], None, Some(value)));
            return operations;
        }
        let mut touched = BTreeMap::<_, BTreeMap<_, BTreeSet<_>>>::new();
        for Correction { member, is_attribute, kind, .. } in made {
            let entries = touched.entry(if *is_attribute { "Attributes" } else { "Properties" }).or_default();
            entries.entry(member.as_deref().unwrap_or_default()).or_default().extend(keys_of(*kind));
        }
        for (section, entries) in touched {
            if written.get(section).is_none() {
                operations.set(&[section], None, Some(json!({})));
            }
            for (name, keys) in entries {
                let (old, new) = (written[section].get(name), &mended[section][name]);
                let Some(old) = old else {
                    operations.set(&[section, name], None, Some(new.clone()));
                    continue;
                };
                keys.into_iter()
                    .for_each(|key| operations.set(&[section, name, key], old.get(key), new.get(key).cloned()));
            }
        }
        operations
    }

    fn set(&mut self, path: &[&str], old: Option<&Value>, new: Option<Value>) {
        let path = PointerBuf::from_tokens(path.iter().copied());
        self.operations.push(match (old, new) {
            (old, new) if old == new.as_ref() => return,
            (None, Some(value)) => PatchOperation::Add(AddOperation { path, value }),
            (Some(_), Some(value)) => PatchOperation::Replace(ReplaceOperation { path, value }),
            (_, None) => PatchOperation::Remove(RemoveOperation { path }),
        });
    }
}

fn describe(Correction { member, is_attribute, kind, reason, .. }: &Correction) -> String {
    let (subject, note) = (member.as_deref().unwrap_or("The type"), if *is_attribute { " (an attribute)" } else { "" });
    format!("{subject}{note} {reason} [{kind}]")
}

/// The keys of an existing entry that a kind of correction sets or removes.
fn keys_of(kind: Kind) -> Vec<&'static str> {
    match kind {
        Kind::MissingResource | Kind::MissingProperty | Kind::DeprecatedProperty | Kind::MissingAttribute => Vec::new(),
        Kind::MissingType | Kind::WrongType | Kind::VagueType | Kind::TypeKeys => {
            [&SpecType::KEYS[..], &["DuplicatesAllowed"]].concat()
        }
        Kind::Required | Kind::Optional => vec!["Required"],
        Kind::UpdateType => vec!["UpdateType"],
        Kind::Duplicates => vec!["DuplicatesAllowed"],
    }
}
