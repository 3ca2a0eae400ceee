//! The limits on a template's size and nesting, which hold while aliases, loops and `Globals` are expanded.

use super::value::Value;
use crate::base::text;
use crate::template::finding::Fault;
use crate::template::place::Span;
use crate::template::{codes, limits};

/// Counts the values and bytes of a document, and refuses the document once it exceeds a limit.
#[derive(Default)]
pub(super) struct SizeCounter {
    values: usize,
    pub bytes: usize,
}

impl SizeCounter {
    /// Counts a copy of `value`.
    pub fn add_copy(&mut self, value: &Value, depth: usize, at: Span) -> Result<(), Fault> {
        self.add(value.text().map_or(0, str::len), depth, at)?;
        self.bytes += value.entries().iter().map(|entry| entry.key.len()).sum::<usize>();
        value.members().try_for_each(|member| self.add_copy(member, depth + 1, at))
    }

    /// Counts one value or key that is nested `depth` levels deep.
    pub fn add(&mut self, bytes: usize, depth: usize, at: Span) -> Result<(), Fault> {
        self.values += 1;
        self.bytes += bytes;
        if depth > crate::base::limits::NESTING {
            return Err(too_deep(at));
        }
        if self.values <= limits::VALUES && self.bytes <= limits::TEXT_BYTES {
            return Ok(());
        }
        let message = format!(
            "with any aliases, loops and globals expanded, the template exceeds the limit of {} values or {} of text",
            text::thousands(limits::VALUES),
            crate::base::limits::mebibytes(limits::TEXT_BYTES as u64),
        );
        Err(Fault::error(codes::UNREADABLE_TEMPLATE, at.into(), message))
    }
}

pub(super) fn too_deep(at: Span) -> Fault {
    let message = format!("the template is nested deeper than the limit of {} levels", crate::base::limits::NESTING);
    Fault::error(codes::UNREADABLE_TEMPLATE, at.into(), message)
}
