//! The limits on input. Each is far above real data. Input that exceeds a limit is refused with a message that states
//! the limit.

const MIB: u64 = 1024 * 1024;

/// The size of one schema, override file or template. AWS's registry accepts schemas of up to 16 MiB.
pub(crate) const DOCUMENT_BYTES: u64 = 32 * MIB;

/// The size of the configuration file. A long real one has 1 kB.
pub(crate) const CONFIG_BYTES: u64 = MIB;

/// The size of the README that a user gives to the generated packages.
pub(crate) const README_BYTES: u64 = MIB;

/// The unpacked size of a legacy spec or of its residue file. AWS's spec has 15 MB.
pub(crate) const SPEC_BYTES: u64 = 256 * MIB;

/// The packed size of one zip. A region's zip has 3 MB.
pub(crate) const ZIP_BYTES: u64 = 256 * MIB;

/// The unpacked size of one zip, and also of the distinct files of all sources together. A region unpacks to 13 MB.
pub(crate) const UNPACKED_BYTES: u64 = 1024 * MIB;

/// The number of JSON files in all sources together. A region has 1,700.
pub(crate) const FILES: usize = 500_000;

/// How deeply objects and arrays may nest. Real schemas reach 12 levels.
pub(crate) const NESTING: usize = 128;

/// How deeply a residue or IR file may nest. The IR takes up to four levels for each level of a schema.
pub(crate) const STORED_NESTING: usize = 5 * NESTING;

/// The number of JSON values in a residue or IR file.
pub(crate) const STORED_VALUES: usize = 16_000_000;

/// The number of values in one JSON document, which bounds its size in memory. AWS's spec has 220,000.
pub(crate) const JSON_VALUES: usize = 5_000_000;

/// The number of values in one schema or override file. This limit is lower than [`JSON_VALUES`] because many schemas
/// are parsed at once. The largest real schema has 12,000.
pub(crate) const DOCUMENT_VALUES: usize = 1_000_000;

/// The amount of JSON that all patches together may add, copy and shift within lists. Each `copy` can double a schema.
pub(crate) const PATCH_BYTES: u64 = 32 * MIB;

/// The work allowed for merging the regions of one type, as a multiple of the size of their schemas. When regions name
/// their definitions differently, the merge may need a new definition for every combination.
pub(crate) const REGION_MERGE_GROWTH: u64 = 32;

/// The number of regions in all sources together. AWS has fewer than 50.
pub(crate) const REGIONS: usize = 256;

/// The number of subschemas in one schema. The largest real schema has about 3,000.
pub(crate) const SCHEMA_NODES: usize = 500_000;

/// The total length of the JSON pointers to all subschemas of one schema. A long key is repeated in every pointer below
/// it.
pub(crate) const POINTER_BYTES: usize = 64 * MIB as usize;

/// The length of one subschema's JSON pointer, and of one `$ref`. Outputs repeat these at every use. Real pointers are
/// shorter than 500 bytes.
pub(crate) const PATH_BYTES: usize = 4096;

/// The total size of one type's field descriptions in the editor schema, where every use of a definition repeats its
/// description.
pub(crate) const EDITOR_DESCRIPTION_BYTES: usize = 16 * MIB as usize;

/// The steps allowed for merging `allOf` and unions in one schema. Nested unions multiply the number of combinations.
pub(crate) const MERGE_STEPS: usize = 2_000_000;

/// The size of one resource type's model, in which every use of a definition repeats its text. The largest real model
/// is under 4 MiB.
pub(crate) const MODEL_BYTES: usize = 64 * MIB as usize;

/// The steps allowed for pairing one resource's types with those of an earlier release. A step compares about one
/// field.
pub(crate) const HISTORY_STEPS: usize = 5_000_000;

/// Formats a size for a message, as in "32 MiB".
pub(crate) fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", bytes / MIB)
}
