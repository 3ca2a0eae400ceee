//! Merges the schemas that several regions have for one type into a schema that admits whatever any of them admits.
//!
//! The merge goes from JSON to JSON, so that all later stages see one ordinary schema. A [`TypeAvailability`] records
//! what that schema cannot show: which regions have each property, and where regions disagree.

mod choices;
pub(crate) mod codes;
mod definitions;
mod merger;
mod notes;
mod pointer_lists;
mod references;
mod side;
mod stability;
mod values;

use std::cmp::Reverse;

use serde_json::Value;

pub(crate) use notes::list;
pub(crate) use side::Variant;

use crate::base::limits;
use crate::ir::TypeAvailability;

/// Merges the versions of a schema, which must be sorted by their first region. A single version is returned unchanged.
///
/// # Errors
/// Returns a message if the merge would exceed its limit on work.
pub(crate) fn merge(variants: Vec<Variant<'_>>) -> Result<(Value, TypeAvailability), String> {
    let mut distinct: Vec<Variant> = Vec::new();
    for mut variant in variants {
        match distinct.iter_mut().find(|known| known.schema == variant.schema) {
            Some(known) => known.regions.append(&mut variant.regions),
            None => distinct.push(variant),
        }
    }
    // Where only one version can be kept, as with a description, the first wins. So the version with the most regions
    // goes first.
    distinct.sort_by_key(|variant| Reverse(variant.regions.len()));
    let regions = distinct.iter().flat_map(|variant| &variant.regions).map(|&region| region.to_owned()).collect();
    let mut availability = TypeAvailability { regions, ..TypeAvailability::default() };
    if distinct.len() < 2 {
        return Ok((distinct.pop().map(|only| only.schema).unwrap_or_default(), availability));
    }
    let (mut schema, mut merger) = merger::run(&distinct);
    pointer_lists::merge(&mut merger, &mut schema);
    if merger.is_past_limit() {
        return Err(format!(
            "merging this type's regions takes more work than the limit of {} times their size",
            limits::REGION_MERGE_GROWTH
        ));
    }
    let schema = schema.into();
    merger.notes.record(&schema, &mut availability);
    Ok((schema, availability))
}
