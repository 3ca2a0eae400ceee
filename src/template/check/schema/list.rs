//! The keywords that apply to lists. An item that is `AWS::NoValue` counts as absent.

use foldhash::HashMap;
use serde_json::Number;

use super::judge::SchemaJudge;
use super::ruling::{ValueRuling, distance};
use crate::base::text;
use crate::ir::{Bound, Constraint, Node, Subschema};
use crate::template::check::conditions::Presence;
use crate::template::check::logic::When;
use crate::template::codes;
use crate::template::document::Value;
use crate::template::finding::{Fault, quote_all};

impl<'t> SchemaJudge<'t> {
    pub(super) fn list(&mut self, list: &'t Value, items: &'t [Value], parts: &[&'t Node], ruling: &mut ValueRuling) {
        let is_positional = self.is_literal(list, parts);
        let presence =
            |judge: &mut Self, item| if is_positional { Presence::PRESENT } else { judge.conditions.presence(item) };
        let has_prefixes = parts.iter().any(|part| !prefix_items(part).is_empty());
        // The position becomes `None` after an item that may be absent, because later items may then shift.
        let mut position = Some(0);
        for item in items {
            let of_part = |part: &&'t Node| match (prefix_items(part), position) {
                ([], _) => part.items.as_deref(),
                (prefixes, Some(position)) => prefixes.get(position).or(part.items.as_deref()),
                (_, None) => None,
            };
            let nodes: Vec<&Node> = parts.iter().filter_map(of_part).collect();
            self.context.steps.spend(parts.len());
            if !nodes.is_empty() {
                let member = self.judge_member(item, &nodes);
                self.merge_member(ruling, member);
            }
            match has_prefixes.then(|| presence(self, item)) {
                Some(Presence::PRESENT) => position = position.map(|position| position + 1),
                Some(Presence::ABSENT) | None => {}
                Some(_) => position = None,
            }
            if self.context.steps.is_spent() {
                return;
            }
        }
        for constraint in parts.iter().flat_map(|part| &part.constraints) {
            self.context.steps.spend(items.len());
            match constraint {
                _ if self.context.steps.is_spent() => return,
                Constraint::Bound(bound @ (Bound::MinItems | Bound::MaxItems), limit) => {
                    let present: Vec<Presence> = items.iter().map(|item| presence(self, item)).collect();
                    self.count(list, &present, *bound, limit, ruling);
                }
                Constraint::Bound(Bound::MaxUniqueItems, limit) => {
                    let distinct = self.repeats(items, None, |_, _, _| {});
                    let present = Vec::from_iter(distinct.iter().map(|&when| Presence { surely: when, maybe: when }));
                    self.count(list, &present, Bound::MaxUniqueItems, limit, ruling);
                }
                Constraint::UniqueItems(true) => self.unique(items, None, ruling),
                Constraint::UniqueKeys(keys) => self.unique(items, Some(keys), ruling),
                Constraint::Subschema(Subschema::Contains, node) => self.contains(list, items, node, ruling),
                _ => {}
            }
        }
    }

    /// Checks a minimum or maximum on the number of items or keys. `all` says when each of them is present.
    pub(super) fn count(
        &mut self,
        value: &Value,
        all: &[Presence],
        bound: Bound,
        limit: &Number,
        ruling: &mut ValueRuling,
    ) {
        let noun = match bound {
            Bound::MinProperties | Bound::MaxProperties => "key",
            Bound::MaxUniqueItems => "distinct item",
            _ => "item",
        };
        let limit = limit.as_f64().unwrap_or_default() as usize;
        let logic = &mut self.conditions.logic;
        let (when, expected) = if matches!(bound, Bound::MinItems | Bound::MinProperties) {
            let enough = logic.at_least(limit, all.iter().map(|member| member.maybe));
            (logic.not(enough), "at least")
        } else {
            (logic.at_least(limit.saturating_add(1), all.iter().map(|member| member.surely)), "at most")
        };
        self.fail_when(ruling, when, distance::CONSTRAINT, || {
            let is_fixed = all.iter().all(|member| [Presence::PRESENT, Presence::ABSENT].contains(member));
            let found = all.iter().filter(|member| **member == Presence::PRESENT).count();
            let found = if is_fixed { format!(", found {}", text::thousands(found)) } else { String::new() };
            let message = format!("expected {expected} {}{found}", text::count(limit, noun));
            Fault::error(codes::WRONG_COUNT, value.place, message)
        });
        if all.contains(&Presence::UNKNOWN) {
            self.doubt(ruling, When::ALWAYS);
        }
    }

    fn unique(&mut self, items: &'t [Value], keys: Option<&[String]>, ruling: &mut ValueRuling) {
        self.repeats(items, keys, |judge, item, when| {
            judge.fail_when(ruling, when, distance::CONSTRAINT, || {
                let message = match keys {
                    Some(keys) => format!("an earlier item has the same {}", quote_all(keys, "and")),
                    None => "this item repeats an earlier one".to_owned(),
                };
                Fault::error(codes::DUPLICATE_ITEM, item.place, message)
            });
        });
    }

    /// Calls `repeated` with each item and the formula under which it equals an earlier item. If `keys` is given, only
    /// those keys are compared. Returns, for each item, the formula under which it is present and not a repeat.
    fn repeats(
        &mut self,
        items: &'t [Value],
        keys: Option<&[String]>,
        mut repeated: impl FnMut(&mut Self, &Value, When),
    ) -> Vec<When> {
        let (mut seen, mut distinct) = (HashMap::default(), Vec::new());
        for item in items {
            let mut is_first = When::NEVER;
            for (when, case) in self.conditions.cases(item) {
                let forms = match keys {
                    _ if self.conditions.presence(case) != Presence::PRESENT => continue,
                    Some(keys) => self.conditions.forms_of_keys(case, keys),
                    None => self.conditions.forms(case),
                };
                let (logic, mut repeats) = (&mut self.conditions.logic, When::NEVER);
                for (form, fingerprint) in forms {
                    let (form, earlier) = (logic.and(when, form), seen.entry(fingerprint).or_insert(When::NEVER));
                    let both = logic.and(*earlier, form);
                    (repeats, *earlier) = (logic.or(repeats, both), logic.or(*earlier, form));
                }
                let is_new = logic.but_not(when, repeats);
                is_first = logic.or(is_first, is_new);
                repeated(self, case, repeats);
            }
            distinct.push(is_first);
        }
        distinct
    }

    fn contains(&mut self, list: &Value, items: &'t [Value], node: &'t Node, ruling: &mut ValueRuling) {
        let mut lacks = When::ALWAYS;
        for item in items {
            let (tried, present) = (self.trial(item, node), self.conditions.presence(item));
            let matches = self.conditions.logic.but_not(present.maybe, tried.fails);
            lacks = self.conditions.logic.but_not(lacks, matches);
            self.doubt(ruling, tried.unsure);
        }
        self.fail_when(ruling, lacks, distance::CONSTRAINT, || {
            Fault::error(codes::VALUE_NOT_ALLOWED, list.place, "no item matches the list's `contains` schema")
        });
    }
}

fn prefix_items(node: &Node) -> &[Node] {
    let prefixes = node.constraints.iter().find_map(|constraint| match constraint {
        Constraint::PrefixItems(nodes) => Some(&nodes[..]),
        _ => None,
    });
    prefixes.unwrap_or_default()
}
