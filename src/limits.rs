//! The bounds on input. Each is far above real data; past one, the input is refused by name.

const MIB: u64 = 1024 * 1024;

/// One schema, override file or template. The registry itself allows 16 MiB.
pub(crate) const DOCUMENT_BYTES: u64 = 32 * MIB;

/// A legacy spec or its residue, after gunzip. AWS's is 15 MB.
pub(crate) const SPEC_BYTES: u64 = 256 * MIB;

/// One zip, packed or unpacked. The registry unpacks to 13 MB.
pub(crate) const ZIP_BYTES: u64 = 512 * MIB;

/// Objects and arrays inside each other; serde_json enforces it. Real schemas reach 12.
pub(crate) const NESTING: usize = 128;

/// Values in one JSON document, which bounds its size in memory. AWS's spec holds 220,000.
pub(crate) const JSON_VALUES: usize = 5_000_000;

/// Subschemas in one schema. The largest real one has about 3,000.
pub(crate) const SCHEMA_NODES: usize = 500_000;

/// The JSON pointers to all subschemas of one schema, together. Long names nested deeply multiply.
pub(crate) const POINTER_BYTES: usize = 64 * MIB as usize;

/// Steps spent on merging `allOf` and unions in one schema, whose results can multiply.
pub(crate) const MERGE_STEPS: usize = 2_000_000;

/// A size as messages state it.
pub(crate) fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", bytes / MIB)
}
