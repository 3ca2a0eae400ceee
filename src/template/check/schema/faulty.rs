//! Warns when a rule goes unchecked because of a mistake in the schema that states it.

use super::judge::SchemaJudge;
use crate::base::{json_text, pointer, text};
use crate::ir::{self, Node};
use crate::template::codes;
use crate::template::document::Value;
use crate::template::finding::{Fault, quote};

impl SchemaJudge<'_> {
    /// Warns about each malformed or misspelt keyword, and each dangling `$ref`, in the schema of this value.
    pub(super) fn warn_of_faulty(&self, value: &Value, parts: &[&Node]) {
        for part in parts.iter().filter(|_| self.view.is_some()) {
            let warn = |keyword: &str, cause: String| {
                let (type_name, at) = (&self.schema.type_name, pointer::join(&part.pointer, keyword));
                let message = format!("not checked: in the schema of `{type_name}`, {} {cause}", quote(&at));
                let fault = Fault::warning(codes::FAULTY_SCHEMA, value.place, message);
                self.context.record(fault.about(&[format!("{type_name}{at}")]));
            };
            if let Some(reference) = part.reference.as_ref().filter(|_| self.schema.follow(part).is_none()) {
                warn("$ref", format!("leads to {}, which does not exist", quote(reference)));
            }
            for (keyword, written) in part.unknown.iter().flat_map(|unknown| unknown.iter()) {
                self.context.steps.spend(16);
                if ir::rule_keywords().any(|rule| rule == keyword) {
                    warn(keyword, format!("cannot be {}", quote(&json_text::compact(written))));
                } else if ir::keywords().all(|known| known != keyword)
                    && self.context.comparisons.affords(50)
                    && let Some(rule) = text::closest(keyword, ir::keywords())
                    && ir::rule_keywords().any(|known| known == rule)
                {
                    warn(keyword, format!("is not a keyword; did its author mean `{rule}`?"));
                }
            }
        }
    }
}
