//! `regions.json`, and the report's entries on availability and conflicts.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::emitter::{Emitter, Scope, Subject};
use crate::base::diagnostic::Result;
use crate::base::json_text::{JsonWriter, Lines};
use crate::base::sink::Sink;
use crate::catalog::regions;
pub(crate) use crate::catalog::regions::codes::CODES;
use crate::catalog::regions::codes::{ONLY_PROPERTY, ONLY_TYPE};
use crate::ir::loss::Loss;
use crate::ir::{Availability, Resource, TypeAvailability};

const FORMAT_VERSION: u32 = 1;

pub(crate) const FILE: &str = "regions.json";

type Regions = BTreeSet<String>;

/// Where each type and property exists.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RegionsFile<'a> {
    /// The version of the file format.
    format_version: u32,
    /// Every region that was merged.
    regions: &'a Regions,
    /// The types, by name.
    types: BTreeMap<&'a str, TypeRegions<'a>>,
}

/// Where one type and its properties exist.
#[derive(Serialize, JsonSchema)]
struct TypeRegions<'a> {
    /// The regions that have the type.
    regions: &'a Regions,
    /// The regions of each property that some of the type's regions lack, by its pointer in the merged schema.
    properties: &'a BTreeMap<String, Regions>,
}

/// The emitter of `regions.json`. It writes no file unless the sources name regions.
pub(crate) struct RegionsEmitter<'a>(pub &'a Scope<'a>);

impl Emitter for RegionsEmitter<'_> {
    type Part = Option<Lines>;
    type State = Option<JsonWriter>;

    fn begin(&self, sink: &mut dyn Sink) -> Result<Self::State> {
        sink.own(FILE);
        let regions = &self.0.source.availability().regions;
        let file = JsonWriter::new(FILE).value("formatVersion", &FORMAT_VERSION).value("regions", regions);
        Ok((!regions.is_empty()).then(|| file.object("types")))
    }

    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<Self::Part> {
        let resource = subject.naming.view.resource;
        let Some(entry) = subject.availability.types.get(&resource.type_name) else { return Ok(None) };
        add_losses(resource, entry, subject.availability, losses);
        Ok(Some(Lines::member(
            &resource.type_name,
            &TypeRegions { regions: &entry.regions, properties: &entry.properties },
        )))
    }

    fn write(&self, file: &mut Self::State, entry: Self::Part, sink: &mut dyn Sink) -> Result<()> {
        file.as_mut().zip(entry).map_or(Ok(()), |(file, entry)| file.extend(&entry, sink))
    }

    fn finish(&self, file: Self::State, sink: &mut dyn Sink) -> Result<()> {
        file.map_or(Ok(()), |file| file.finish(sink))
    }
}

fn add_losses(resource: &Resource, entry: &TypeAvailability, availability: &Availability, losses: &mut Vec<Loss>) {
    let mut add = |pointer: &str, kind, message| losses.push(Loss::new(resource, pointer.to_owned(), kind, message));
    if let Some(regions) = availability.of_type(&resource.type_name) {
        add("/typeName", ONLY_TYPE, format!("the type {}", whereabouts(regions, &availability.regions)));
    }
    for (pointer, regions) in &entry.properties {
        add(pointer, ONLY_PROPERTY, format!("the property {}", whereabouts(regions, &entry.regions)));
    }
    for conflict in &entry.conflicts {
        if let Some(kind) = CODES.iter().find(|kind| kind.explanation.code == conflict.code) {
            add(&conflict.pointer, kind, conflict.message.clone());
        }
    }
}

/// Names the regions that have something or those that lack it, whichever are fewer.
fn whereabouts(having: &Regions, all: &Regions) -> String {
    if having.len() * 2 <= all.len() {
        format!("exists only in {}", regions::list(having.iter().map(String::as_str)))
    } else {
        format!("is missing in {}", regions::list(all.difference(having).map(String::as_str)))
    }
}
