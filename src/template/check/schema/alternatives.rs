//! The keywords that try a value against subschemas: `anyOf`, `oneOf`, `not` and `if`.

use std::rc::Rc;

use super::judge::SchemaJudge;
use super::kinds::Kinds;
use super::object;
use super::ruling::{GuardedFault, ValueRuling, distance};
use crate::ir::{Combinator, CombinatorKind, Constraint, Node, Subschema};
use crate::template::check::logic::When;
use crate::template::codes;
use crate::template::document::Value;
use crate::template::finding::{Fault, quote_all};

impl<'t> SchemaJudge<'t> {
    pub(super) fn alternatives(&mut self, value: &'t Value, node: &'t Node, ruling: &mut ValueRuling) {
        let unions = node.combinators.iter().filter(|group| group.kind != CombinatorKind::AllOf);
        unions.filter(|union| !union.branches.is_empty()).for_each(|union| self.union(value, union, ruling));
        let [forbidden, test] = [Subschema::Not, Subschema::If].map(|keyword| subschema(node, keyword));
        // `not` and `if` are skipped for a value of the wrong type. It passes every keyword that is meant for the right
        // type, so their results would mislead.
        let is_mistyped = |GuardedFault { fault, when, .. }: &GuardedFault| {
            fault.code == codes::WRONG_TYPE && fault.is_error() && *when != When::NEVER
        };
        if self.trials == 0 && forbidden.or(test).is_some() && ruling.faults.iter().take(64).any(is_mistyped) {
            return;
        }
        if let Some(forbidden) = forbidden {
            let tried = self.trial(value, forbidden);
            let matches = self.surely_passes(&tried);
            self.doubt(ruling, tried.unsure);
            self.fail_when(ruling, matches, distance::CONSTRAINT, || match forbidden.required() {
                [] => Fault::error(codes::VALUE_NOT_ALLOWED, value.place, "the schema forbids this value"),
                keys => {
                    let message = format!("the schema forbids {} here", quote_all(keys, "with"));
                    Fault::error(codes::CONFLICTING_PROPERTIES, value.place, message)
                }
            });
        }
        if let Some(test) = test {
            let tried = self.trial(value, test);
            self.doubt(ruling, tried.unsure);
            for (keyword, when) in [(Subschema::Then, self.surely_passes(&tried)), (Subschema::Else, tried.fails)] {
                subschema(node, keyword).into_iter().for_each(|branch| self.apply(value, branch, when, ruling));
            }
        }
    }

    /// Requires the value to match `node` too, under the formula `when`.
    pub(super) fn apply(&mut self, value: &'t Value, node: &'t Node, when: When, ruling: &mut ValueRuling) {
        if when != When::NEVER {
            let tried = self.trial(value, node);
            self.merge_conditional(ruling, &tried, when);
            ruling.drop_repeats();
        }
    }

    /// Judges a value by a subschema that it is allowed to fail, such as a branch of a union. The result is cached.
    pub(super) fn trial(&mut self, value: &'t Value, node: &'t Node) -> Rc<ValueRuling> {
        let key = (value.identity(), node.identity());
        self.context.steps.spend(1);
        if let Some(known) = self.tried.get(&key) {
            return known.clone();
        }
        // The placeholder ends the recursion of a union that contains itself. The extra steps pay for its memory.
        self.context.steps.spend(8);
        self.tried.insert(key, Rc::new(ValueRuling::unsure()));
        self.trials += 1;
        let ruling = Rc::new(self.judge(value, &[node]));
        self.trials -= 1;
        self.tried.insert(key, ruling.clone());
        ruling
    }

    fn surely_passes(&mut self, ruling: &ValueRuling) -> When {
        let doubtful = self.conditions.logic.or(ruling.fails, ruling.unsure);
        self.conditions.logic.not(doubtful)
    }

    fn union(&mut self, value: &'t Value, union: &'t Combinator, ruling: &mut ValueRuling) {
        if self.context.steps.is_spent() {
            return self.doubt(ruling, When::ALWAYS);
        }
        let tried: Vec<Rc<ValueRuling>> = union.branches.iter().map(|branch| self.trial(value, branch)).collect();
        let passes: Vec<When> = tried.iter().map(|branch| self.surely_passes(branch)).collect();
        let logic = &mut self.conditions.logic;
        let all_fail = tried.iter().fold(When::ALWAYS, |all, branch| logic.and(all, branch.fails));
        let any_passes = logic.at_least(1, passes.iter().copied());
        let is_decided = logic.or(all_fail, any_passes);
        let is_undecided = logic.not(is_decided);
        self.doubt(ruling, is_undecided);

        if all_fail != When::NEVER {
            self.blame_closest(value, union, &tried, all_fail, ruling);
        } else if any_passes == When::NEVER {
            let passing = || tried.iter().filter(|branch| branch.fails == When::NEVER);
            if let Some(closest) = passing().min_by_key(|branch| branch.faults.len()) {
                // A warning about one possible value of a function is kept only if every branch refuses that value.
                let is_shared = |warning: &GuardedFault| {
                    let refuses = |branch: &Rc<ValueRuling>| {
                        branch.faults.iter().take(64).any(|other| other.subject == warning.subject)
                    };
                    warning.subject.is_none() || passing().all(refuses)
                };
                let faults = closest.faults.iter().filter(|guarded| !guarded.fault.is_error() && is_shared(guarded));
                let warnings = ValueRuling { faults: faults.cloned().collect(), ..ValueRuling::default() };
                self.merge(ruling, &warnings, When::ALWAYS);
            }
        }
        if union.kind == CombinatorKind::OneOf {
            let several = self.conditions.logic.at_least(2, passes.iter().copied());
            let matching = union.branches.iter().zip(&passes).filter(|(_, passes)| **passes != When::NEVER);
            let keys = self.telling_keys(matching.map(|(branch, _)| branch));
            self.fail_when(ruling, several, distance::CONSTRAINT, || match keys {
                Some(keys) => object::only_one_of(&keys, value.place),
                None => {
                    let message = "the value matches several `oneOf` alternatives, and must match exactly one";
                    Fault::error(codes::AMBIGUOUS_VALUE, value.place, message)
                }
            });
        }
        ruling.drop_repeats();
    }

    fn blame_closest(
        &mut self,
        value: &'t Value,
        union: &'t Combinator,
        tried: &[Rc<ValueRuling>],
        when: When,
        ruling: &mut ValueRuling,
    ) {
        let Some(closest) = tried.iter().min_by_key(|branch| branch.distance) else { return };
        let is_tied = |(branch, tried): (_, &Rc<ValueRuling>)| (tried.distance == closest.distance).then_some(branch);
        let tied = || union.branches.iter().zip(tried).filter_map(is_tied);
        if closest.distance == distance::TYPE && when == When::ALWAYS {
            let kinds: Option<Vec<Kinds>> = tied().map(|branch| self.expected(&self.spell_out(&[branch]))).collect();
            if let Some(kinds) = kinds.and_then(|kinds| kinds.into_iter().reduce(Kinds::union)) {
                return self.refuse_kind(value, kinds, ruling);
            }
        }
        let is_missing_here = |GuardedFault { fault, .. }: &GuardedFault| {
            fault.code == codes::MISSING_PROPERTY && fault.place == value.place
        };
        let lacks_one_key = closest.distance == distance::MISSING_KEY && closest.faults.iter().all(is_missing_here);
        match self.telling_keys(tied()).filter(|_| lacks_one_key) {
            Some(keys) => self.fail_when(ruling, when, closest.distance, || object::any_of(&keys, value.place)),
            None => self.merge_conditional(ruling, closest, when),
        }
    }

    /// For each branch, the single required key that sets it apart from the others. Returns `None` unless every branch
    /// has exactly one such key.
    fn telling_keys(&self, branches: impl Iterator<Item = &'t Node>) -> Option<Vec<&'t str>> {
        const MOST: usize = 64;
        let required = |branch| self.spell_out(&[branch]).into_iter().flat_map(Node::required).take(MOST).collect();
        let lists: Vec<Vec<&String>> = branches.take(MOST).map(required).collect();
        let mut keys = Vec::new();
        for list in &lists {
            let own: Vec<_> = list.iter().filter(|key| !lists.iter().all(|other| other.contains(key))).collect();
            let [key] = own[..] else { return None };
            keys.extend(Some(key.as_str()).filter(|key| !keys.contains(key)));
        }
        (keys.len() > 1).then_some(keys)
    }
}

fn subschema(node: &Node, wanted: Subschema) -> Option<&Node> {
    node.constraints.iter().find_map(|constraint| match constraint {
        Constraint::Subschema(keyword, child) if *keyword == wanted => Some(&**child),
        _ => None,
    })
}
