//! Writes `report.md`, a summary. It shows examples of schema faults and lost types, and only counts the other entries.

use std::fmt::{self, Formatter};

use foldhash::HashMap;

use super::totals::Totals;
use crate::base::codes::Explanation;
use crate::base::text;
use crate::ir::loss::{Loss, LossKind, Severity};

/// How many entries of each code are shown as examples.
const EXAMPLES: usize = 5;

#[derive(Default)]
pub(super) struct Summary {
    totals: Totals,
    by_code: HashMap<&'static str, CodeEntries>,
}

#[derive(Default)]
struct CodeEntries {
    count: usize,
    first: Vec<Loss>,
}

impl Summary {
    pub fn add(&mut self, loss: &Loss) {
        self.totals.add(loss);
        let entries = self.by_code.entry(loss.code).or_default();
        entries.count += 1;
        entries.first.extend((entries.count <= EXAMPLES).then(|| loss.clone()));
    }

    pub fn text(&self, kinds: &[&LossKind], type_count: usize) -> String {
        fmt::from_fn(|page| self.write(page, kinds, type_count)).to_string()
    }

    fn write(&self, page: &mut Formatter<'_>, kinds: &[&LossKind], type_count: usize) -> fmt::Result {
        writeln!(page, "# Translation report\n")?;
        writeln!(page, "{}: {}.", text::count(type_count, "resource type"), self.totals)?;
        writeln!(page, "report.json and report.html have every entry, and `cfnforge explain CODE` describes a code.")?;
        for severity in Severity::ALL {
            let of_severity = kinds.iter().filter(|kind| kind.severity == severity);
            let mut groups: Vec<_> =
                of_severity.filter_map(|&kind| Some((kind, self.by_code.get(kind.explanation.code)?))).collect();
            if groups.is_empty() {
                continue;
            }
            groups.sort_by_key(|(_, entries)| std::cmp::Reverse(entries.count));
            let noun = severity.noun();
            writeln!(page, "\n## {}{}s", noun[..1].to_uppercase(), &noun[1..])?;
            match severity {
                Severity::SchemaFault | Severity::LostType => {
                    groups.iter().try_for_each(|(kind, entries)| spell_out(page, &kind.explanation, entries))?
                }
                Severity::LostConstraint | Severity::Note => {
                    writeln!(page, "\n| Code | Entries | Meaning |\n|---|--:|---|")?;
                    for (LossKind { explanation: Explanation { code, summary, .. }, .. }, entries) in groups {
                        writeln!(page, "| `{code}` | {} | {summary} |", text::thousands(entries.count))?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// Writes the section of one code, with its first entries.
fn spell_out(page: &mut Formatter<'_>, explanation: &Explanation, entries: &CodeEntries) -> fmt::Result {
    writeln!(page, "\n### `{}` ({})\n\n{}\n", explanation.code, text::thousands(entries.count), explanation.summary)?;
    for Loss { resource, pointer, message, .. } in &entries.first {
        writeln!(page, "- **{resource}** {}: {}", text::markdown(pointer), text::markdown_message(message))?;
    }
    match entries.count.saturating_sub(EXAMPLES) {
        0 => Ok(()),
        more => writeln!(page, "- and {} more", text::thousands(more)),
    }
}
