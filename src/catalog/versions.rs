//! Tracks which file defines a type in each region, and holds the patched versions of those files.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;
use serde_json::Value;

use super::overrides::{Overrides, Patching};
use super::regions::{self, Variant};
use super::source::{JsonFile, SchemaFile, TextId};
use crate::base::diagnostic::Diagnostic;
use crate::ir::{TypeAvailability, TypeName};

/// The files of one type: one for each region that has the type, in the order of the regions, or a single file if there
/// are no regions. The list is never empty.
#[derive(Debug, Clone)]
pub(super) struct Versions(Vec<(Option<Arc<str>>, Arc<JsonFile>)>);

/// The regions whose files have the same text, and one of those files.
type SameText<'a> = (Vec<&'a str>, &'a Arc<JsonFile>);

impl Versions {
    fn new(files: impl Iterator<Item = (Option<Arc<str>>, Arc<JsonFile>)>) -> Option<Self> {
        Some(Self(files.collect())).filter(|versions| !versions.0.is_empty())
    }

    /// Groups schemas by type. `regions` must be sorted. Within a region, a later schema replaces an earlier one.
    pub fn by_type(schemas: &[SchemaFile], regions: &[Arc<str>]) -> BTreeMap<TypeName, Self> {
        let mut slots = HashMap::<&TypeName, Vec<Option<&Arc<JsonFile>>>>::default();
        for SchemaFile { type_name, file, regions: own } in schemas {
            let slots = slots.entry(type_name).or_insert_with(|| vec![None; regions.len().max(1)]);
            if own.is_empty() {
                slots.fill(Some(file));
            }
            own.iter().filter_map(|region| regions.binary_search(region).ok()).for_each(|at| slots[at] = Some(file));
        }
        let versions = |files: Vec<Option<&Arc<JsonFile>>>| {
            let files = files.into_iter().enumerate();
            Self::new(files.filter_map(|(index, file)| Some((regions.get(index).cloned(), file?.clone()))))
        };
        slots.into_iter().filter_map(|(type_name, files)| Some((type_name.clone(), versions(files)?))).collect()
    }

    /// Combines the files of both sides of a comparison, so that they can be patched together. Each side's name takes
    /// the place of a region.
    pub fn of_sides(sides: [(&str, Option<Self>); 2]) -> Option<Self> {
        Self::new(sides.iter().flat_map(|(side, versions)| {
            versions.iter().flat_map(Self::distinct).map(|(_, file)| (Some((*side).into()), file.clone()))
        }))
    }

    pub fn only(&self, index: usize) -> Self {
        Self(vec![self.0[index].clone()])
    }

    pub fn regions(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|(region, _)| region.as_deref())
    }

    /// Whether all the files belong to a bundle, and so are read only on demand.
    pub fn is_deferred(&self) -> bool {
        self.0.iter().all(|(_, file)| file.is_deferred())
    }

    pub fn text_ids(&self) -> Vec<TextId> {
        self.0.iter().map(|(_, file)| file.text_id()).collect()
    }

    /// An error about the files together, such as a failed merge. It names the first file.
    pub fn diagnostic(&self, message: impl Display) -> Diagnostic {
        Diagnostic::in_file(&self.0[0].1.origin, message)
    }

    /// Whether both have the same text in the same regions.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.text_ids() == other.text_ids() && self.regions().eq(other.regions())
    }

    /// Replaces each file by the one that `next` finds for it in the same region. Returns `None` if it finds none in
    /// any region.
    pub fn map(&self, next: impl Fn(Option<&str>, &JsonFile) -> Option<Arc<JsonFile>>) -> Option<Self> {
        Self::new(self.0.iter().filter_map(|(region, file)| Some((region.clone(), next(region.as_deref(), file)?))))
    }

    fn distinct(&self) -> impl Iterator<Item = SameText<'_>> {
        let mut groups = IndexMap::<TextId, SameText, foldhash::fast::RandomState>::default();
        for (region, file) in &self.0 {
            groups.entry(file.text_id()).or_insert((Vec::new(), file)).0.extend(region.as_deref());
        }
        groups.into_values()
    }
}

/// The patched schemas, by the text of the file that each came from.
#[derive(Debug, Default)]
pub(super) struct Patched(HashMap<TextId, Value>);

impl Patched {
    /// Patches one type. A file that does not parse is skipped here, and reported when the type is lowered.
    pub fn add(&mut self, overrides: &Overrides, type_name: &str, versions: &Versions, patching: &mut Patching) {
        let parsed = versions.distinct().filter_map(|group| Some((group.1.text_id(), self.variant(group).ok()?)));
        let (ids, mut variants): (Vec<_>, Vec<_>) = parsed.unzip();
        overrides.apply(type_name, &mut variants, patching);
        self.0.extend(ids.into_iter().zip(variants.into_iter().map(|variant| variant.schema)));
    }

    /// Returns the type's file if all its regions have the same text and no patch applies to it. Such a type needs no
    /// merge.
    pub fn untouched<'a>(&self, versions: &'a Versions) -> Option<SameText<'a>> {
        let mut groups = versions.distinct();
        groups.next().filter(|(_, file)| groups.next().is_none() && !self.0.contains_key(&file.text_id()))
    }

    /// Merges the patched versions into one schema.
    pub fn merge(&self, versions: &Versions) -> Result<(Value, TypeAvailability), Diagnostic> {
        let variants = versions.distinct().map(|group| self.variant(group)).collect::<Result<_, _>>()?;
        regions::merge(variants).map_err(|message| versions.diagnostic(message))
    }

    fn variant<'a>(&self, (regions, file): SameText<'a>) -> Result<Variant<'a>, Diagnostic> {
        let schema = self.0.get(&file.text_id()).map_or_else(|| file.parse(), |patched| Ok(patched.clone()))?;
        Ok(Variant { regions, schema })
    }
}
