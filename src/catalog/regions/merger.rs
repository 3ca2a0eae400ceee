//! Walks all regional versions of a schema at once. At each place, the merged subschema admits every value that any
//! version admits.
//!
//! There is one exception. If a record allows undeclared keys and only some versions declare a property, the property
//! keeps its declared type, although the other versions would accept any value under that key.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::definitions::JoinedDefinitions;
use super::notes::Notes;
use super::side::{COMBINATORS, JsonMap, MergePart, MergeSide, Variant, by_name, common, roots};
use super::stability::Stability;
use super::{codes, values};
use crate::base::budget::Budget;
use crate::base::{limits, pointer};
use crate::catalog::source::json::JsonSize;

pub(super) struct Merger<'a> {
    pub variants: &'a [Variant<'a>],
    pub definitions: JoinedDefinitions<'a>,
    pub stability: Stability,
    pub notes: Notes<'a>,
    /// The limit on the work of the merge, in bytes as [`JsonSize`] counts them.
    budget: Budget,
}

/// Merges two or more versions, except for their lists of property pointers. The result must be discarded if the merger
/// [is past its limit](Merger::is_past_limit).
pub(super) fn run<'a>(variants: &'a [Variant<'a>]) -> (JsonMap, Merger<'a>) {
    // A small schema gets the budget of one of this size, because fixed costs dominate its merge.
    const LEAST_SIZE: u64 = 32 * 1024;
    let size = variants.iter().map(|variant| JsonSize::of(&variant.schema).bytes).sum::<u64>().max(LEAST_SIZE);
    let (definitions, notes) = (JoinedDefinitions::new(variants), Notes::new(variants));
    let stability = Stability::new(&roots(variants));
    let budget = Budget::new((size * limits::REGION_MERGE_GROWTH) as usize);
    let mut merger = Merger { variants, definitions, stability, notes, budget };
    let mut schema = merger.root();
    // The best names for joined definitions are known only after a first pass. References and notes contain those
    // names, so the merge runs again.
    if !merger.is_past_limit() && merger.definitions.settle_names(&schema, variants) {
        merger.notes = Notes::new(variants);
        merger.budget.reset();
        schema = merger.root();
    }
    (schema, merger)
}

impl<'a> Merger<'a> {
    /// Counts some steps of work towards the limit.
    pub fn spend(&self, steps: usize) {
        self.budget.spend(steps * JsonSize::PER_VALUE as usize);
    }

    pub fn is_past_limit(&self) -> bool {
        self.budget.is_spent()
    }

    fn root(&mut self) -> JsonMap {
        let roots = roots(self.variants);
        let mut root = self.keywords(&roots, "");
        let definitions = self.all_definitions(&roots);
        if !definitions.is_empty() || root.contains_key("definitions") {
            root.insert("definitions".to_owned(), definitions.into());
        }
        root
    }

    /// Merges the versions of one subschema. `at` is the JSON pointer that the result will have.
    pub fn node(&mut self, parts: &[MergePart<'a>], at: &str) -> Value {
        if !self.budget.affords(at.len()) {
            return Value::Null;
        }
        if let Some(literal) = common(parts.iter().map(|(_, schema)| *schema)).filter(|schema| !schema.is_object()) {
            return self.paid_for(literal.clone());
        }
        let admitting = parts.iter().filter(|(_, schema)| **schema != false);
        let mut sides: Vec<_> = admitting.map(|&(variant, schema)| MergeSide::new(variant, schema)).collect();
        // Unwrap a combinator with a single branch if some versions lack it. Otherwise equal types would count as
        // different forms.
        if sides.iter().any(|side| COMBINATORS.iter().all(|keyword| side.get(keyword).is_none())) {
            sides.iter_mut().for_each(|side| *side = side.wrapped().unwrap_or(*side));
        }
        self.joined_reference(&sides).unwrap_or_else(|| self.by_form(&sides, at))
    }

    /// Merges sides without following references. Sides of different [forms](MergeSide::form) become the branches of an
    /// `anyOf`.
    pub fn by_form(&mut self, sides: &[MergeSide<'a>], at: &str) -> Value {
        let pool_patterns = sides.iter().all(|side| side.is_closed() || !side.is_map());
        let mut forms = IndexMap::<_, Vec<MergeSide>>::new();
        sides.iter().for_each(|side| forms.entry(side.form(pool_patterns)).or_default().push(*side));
        // If one side accepts any value or any object, the structure of the other sides is dropped, so their forms
        // cannot conflict.
        let is_flattened = || {
            sides.iter().any(|side| !side.gives_type())
                || (sides.iter().any(|side| side.admits_any_object())
                    && sides.iter().all(|side| !side.types().is_empty()))
        };
        if forms.len() == 1 || is_flattened() {
            return self.keywords(sides, at).into();
        }
        self.note_types(sides, at, "accepts any of them");
        let branch =
            |(index, sides): (usize, &Vec<MergeSide<'a>>)| self.keywords(sides, &format!("{at}/anyOf/{index}"));
        let mut union = json!({ "anyOf": forms.values().enumerate().map(branch).collect::<Vec<_>>() });
        self.notes.pool_branches(at);
        if let Some(description) = sides.iter().find_map(|side| side.get("description")) {
            union["description"] = self.paid_for(description.clone());
        }
        union
    }

    fn note_types(&mut self, sides: &[MergeSide<'a>], at: &str, outcome: &str) {
        let stated = self.notes.by_region(sides.iter().map(|side| (side.variant, side.describe())));
        self.notes.conflict(codes::TYPE, at.to_owned(), format!("the type is {stated}; the merged schema {outcome}"));
    }

    pub fn paid_for(&mut self, value: Value) -> Value {
        self.budget.spend(JsonSize::of(&value).bytes as usize);
        value
    }

    fn keywords(&mut self, all: &[MergeSide<'a>], at: &str) -> JsonMap {
        let is_free = |side: &MergeSide| side.admits_any_object();
        let is_flat = !at.is_empty() && all.iter().any(is_free) && !all.iter().all(is_free);
        let loses_structure = is_flat && all.iter().any(|side| side.has_fields() || side.is_map());
        if loses_structure && all.iter().all(|side| side.gives_type()) {
            self.note_types(all, at, "accepts any object");
        }
        let mut names: IndexSet<&str> = all.iter().flat_map(|side| side.keywords.keys()).map(String::as_str).collect();
        if all.len() > 1 {
            names.insert("type");
            names.extend(names.contains("const").then_some("enum"));
        }
        self.spend(names.len() + all.iter().map(|side| 1 + side.keywords.len()).sum::<usize>());

        let mut merged = JsonMap::new();
        for keyword in names {
            let has_say = |side: &&MergeSide| {
                side.get(keyword).is_some() || values::subject(keyword).is_none_or(|kind| side.admits(kind))
            };
            let sides: Vec<MergeSide> = all.iter().filter(has_say).copied().collect();
            let value = match keyword {
                "properties" | "patternProperties" | "additionalProperties" if loses_structure => None,
                "allOf" | "anyOf" | "oneOf" => None,
                "definitions" if at.is_empty() => Some(Value::Null),
                _ => self.keyword(keyword, &sides, at),
            };
            merged.extend(value.map(|value| (keyword.to_owned(), value)));
        }
        self.combinators(all, at, !is_flat, &mut merged);
        if all.len() > 1 && values::loses_width(all, &merged) {
            merged.insert("format".to_owned(), "int64".into());
        }
        merged
    }

    fn keyword(&mut self, keyword: &str, sides: &[MergeSide<'a>], at: &str) -> Option<Value> {
        let stated = || sides.iter().filter_map(|side| side.get(keyword));
        let (merged, conflict) = match keyword {
            "properties" | "patternProperties" | "definitions" if stated().any(Value::is_object) => {
                return Some(self.members(keyword, sides, at).into());
            }
            "then" | "else" if self.verbatim("if", sides).is_none() => (None, codes::CONSTRAINT),
            "items"
                if sides.iter().any(|side| side.get("prefixItems").is_some())
                    && self.verbatim("prefixItems", sides).is_none() =>
            {
                (None, codes::TYPE)
            }
            "items" if !stated().any(Value::is_array) => match self.child(keyword, sides, at) {
                None => (None, codes::TYPE),
                merged => return merged,
            },
            "additionalProperties" | "contains" | "propertyNames" | "then" | "else" => {
                let merged =
                    self.child(keyword, sides, at).filter(|schema| !schema.as_object().is_some_and(JsonMap::is_empty));
                if values::agree(keyword, sides) || merged.as_ref().is_some_and(Value::is_object) {
                    return merged;
                }
                (merged, codes::CONSTRAINT)
            }
            // These subschemas are kept only if all sides agree. Loosening one under `not` or `if` could make the whole
            // schema stricter.
            "$ref" | "not" | "if" | "items" | "prefixItems" | "dependencies" => match self.verbatim(keyword, sides) {
                Some(same) => return Some(self.paid_for(same.clone())),
                None if keyword == "$ref" => return common(sides.iter().map(|side| side.get(keyword)))?.cloned(),
                None if keyword == "dependencies" && !values::agree(keyword, sides) => {
                    (values::merge(keyword, sides).0, codes::CONSTRAINT)
                }
                None => (None, codes::CONSTRAINT),
            },
            _ => match values::merge(keyword, sides) {
                (merged, None) => return merged.map(|value| self.paid_for(value)),
                (merged, Some(conflict)) => (merged.map(|value| self.paid_for(value)), conflict),
            },
        };
        self.notes.keyword(conflict, at, keyword, sides, merged.as_ref());
        merged
    }

    /// Returns a keyword's value if it can be copied unchanged: all sides agree on it, and on everything that it refers
    /// to.
    fn verbatim(&self, keyword: &str, sides: &[MergeSide<'a>]) -> Option<&'a Value> {
        common(sides.iter().map(|side| side.get(keyword)))?.filter(|same| self.stability.is_stable(same))
    }

    /// Merges the single subschema under a keyword. Returns `None` if a side lacks the keyword, since that side accepts
    /// anything there.
    fn child(&mut self, keyword: &str, sides: &[MergeSide<'a>], at: &str) -> Option<Value> {
        let parts: Vec<MergePart> =
            sides.iter().map(|side| Some((side.variant, side.get(keyword)?))).collect::<Option<_>>()?;
        Some(self.node(&parts, &pointer::join(at, keyword)))
    }

    fn members(&mut self, keyword: &str, sides: &[MergeSide<'a>], at: &str) -> JsonMap {
        let mut by_name = by_name(keyword, sides);
        let maps = || sides.iter().filter(|side| side.is_map());
        if keyword == "patternProperties" && by_name.values().any(|parts| parts.len() < maps().count()) {
            // A key may match one pattern in one region and another pattern in the next, so every pattern must accept
            // the values of all.
            let pool: Vec<MergePart> = by_name.values().flatten().copied().collect();
            self.spend(pool.len() * by_name.len());
            if !self.is_past_limit() {
                by_name.values_mut().for_each(|parts| parts.clone_from(&pool));
            }
            let patterns = |side: &MergeSide| side.members(keyword).keys().cloned().collect::<Vec<_>>().join(" or ");
            let stated = self.notes.by_region(maps().map(|side| (side.variant, patterns(side))));
            let message = format!("keys must match {stated}; the merged schema accepts any of them");
            self.notes.conflict(codes::CONSTRAINT, pointer::join(at, keyword), message);
        }
        let at = pointer::join(at, keyword);
        let member = |(name, parts): (&str, Vec<MergePart<'a>>)| {
            if self.is_past_limit() {
                return None;
            }
            let at = pointer::join(&at, name);
            let merged = self.node(&parts, &at);
            if keyword == "properties" {
                self.notes.property(at, parts.iter().map(|(variant, _)| *variant));
            }
            Some((name.to_owned(), merged))
        };
        by_name.into_iter().map_while(member).collect()
    }
}
