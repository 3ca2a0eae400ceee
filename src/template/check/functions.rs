//! Visits every function call in a template, and checks that it is allowed where it is and has valid arguments.

use foldhash::HashSet;

use super::context::CheckContext;
use super::cycles;
use super::declared::Dependencies;
use super::dynamic_references::{self, TextSite};
use super::references::{NameCheck, Timing};
use super::schema::SchemaJudge;
use super::{generated, macros, strings};
use crate::template::codes;
use crate::template::document::{Entry, Kind, Value};
use crate::template::finding::{Fault, quote};
use crate::template::grammar::{Function, Grammar, LANGUAGE_EXTENSIONS, Returns, Section};

pub(super) fn check<'t>(context: &'t CheckContext<'t>, root: &'t Value) {
    let (detached, unrestricted) = Default::default();
    let mut walk =
        FunctionWalk { context, references: NameCheck::new(context), detached, unrestricted, owner_keys: None };
    let late =
        CallSite { section: Section::Values, stage: Timing::Late, global_name: None, site: None, is_fragment: false };
    let early = |section, owner| CallSite { section, stage: Timing::Early(owner), ..late };
    let condition_name = early(Section::Values, "a condition's name");
    let named = |section| root.section(section).iter().filter(|entry: &&Entry| !entry.key.starts_with("Fn::"));

    let mut dependencies = Dependencies::new();
    for Entry { key, value, .. } in named("Conditions") {
        walk.test(value, early(Section::Conditions, "a condition"));
        dependencies.insert(key, std::mem::take(&mut walk.references.dependencies));
    }
    cycles::check(context, &std::mem::take(&mut dependencies));

    for Entry { key, value: resource, .. } in named("Resources") {
        walk.enter(resource);
        for Entry { key: attribute, value, .. } in resource.entries() {
            walk.owner_keys = (&**attribute == "Properties").then(|| strings::keys_in(value));
            match &**attribute {
                "Condition" => walk.names(value, condition_name, NameCheck::condition_name),
                "DependsOn" => walk.names(value, early(Section::Values, "`DependsOn`"), NameCheck::depends_on),
                "DeletionPolicy" | "UpdateReplacePolicy" => {
                    walk.value(value, early(Section::Values, "a retention policy"))
                }
                "Properties" if walk.references.is_ref_a_property(key, value) => {
                    walk.members(value, late.at(TextSite::of_properties(resource)))
                }
                "Properties" => walk.value(value, late.at(TextSite::of_properties(resource))),
                "Metadata" => walk.value(value, late.at(TextSite::Metadata)),
                "CreationPolicy" | "UpdatePolicy" | "Connectors" => walk.value(value, late),
                _ => {}
            }
        }
        // CloudFormation refuses a cycle even among resources whose `Condition` is false. So a reference outside any
        // `Fn::If` counts unconditionally.
        let own = usize::from(resource.get("Condition").is_some());
        let unbranched = walk.references.dependencies.iter_mut().filter(|edge| edge.guards.len() == own);
        unbranched.for_each(|edge| edge.guards.clear());
        dependencies.insert(key, std::mem::take(&mut walk.references.dependencies));
    }
    if context.scope.is_transformed {
        generated::add_dependencies(&context.scope.resources, root, &mut dependencies);
    }
    cycles::check(context, &dependencies);

    for Entry { value: output, .. } in named("Outputs") {
        walk.enter(output);
        for Entry { key, value, .. } in output.entries() {
            walk.owner_keys = (&**key != "Description").then(|| strings::keys_in(value));
            match &**key {
                "Condition" => walk.names(value, condition_name, NameCheck::condition_name),
                "Export" => walk.value(value, late.at(TextSite::Output).in_global_name("the name of an export")),
                "Value" => walk.value(value, late.at(TextSite::Output)),
                _ => walk.value(value, late),
            }
        }
    }
    (walk.references.guards, walk.owner_keys) = (None, None);
    root.section("Globals").iter().for_each(|global| walk.value(&global.value, late.at(TextSite::Property)));
    for Entry { value: rule, .. } in named("Rules") {
        let assertions = rule.get("Assertions").and_then(Value::list).unwrap_or_default();
        let tests = assertions.iter().filter_map(|assertion| assertion.get("Assert")).chain(rule.get("RuleCondition"));
        tests.for_each(|test| walk.test(test, early(Section::Rules, "a rule")));
    }
}

#[derive(Clone, Copy)]
struct CallSite<'t> {
    section: Section,
    stage: Timing<'t>,
    /// Describes the surrounding value if that may not use `Fn::ImportValue` or `Fn::GetAZs`, such as "the name of an
    /// export".
    global_name: Option<&'t str>,
    /// `None` where text is not searched for dynamic references.
    site: Option<TextSite>,
    /// Whether a surrounding function may join the value to other text.
    is_fragment: bool,
}

impl<'t> CallSite<'t> {
    fn at(self, site: TextSite) -> Self {
        Self { site: Some(site), ..self }
    }

    fn in_global_name(self, name: &'t str) -> Self {
        Self { stage: Timing::Early(name), global_name: Some(name), ..self }
    }
}

struct FunctionWalk<'t> {
    context: &'t CheckContext<'t>,
    references: NameCheck<'t>,
    /// The values in the current resource that a transform moves to generated resources. References inside them are no
    /// dependencies of the current resource.
    detached: HashSet<usize>,
    /// The values in the current resource that accept every kind of dynamic reference.
    unrestricted: HashSet<usize>,
    /// Every key in the surrounding properties or output. `None` where a `${Name}` in text is no mistake.
    owner_keys: Option<HashSet<&'t str>>,
}

impl<'t> FunctionWalk<'t> {
    /// Resets the state for the next resource or output.
    fn enter(&mut self, entry: &'t Value) {
        self.references.guards = Some(Vec::from_iter(entry.get("Condition").map(|condition| (condition, true))));
        self.unrestricted = dynamic_references::unrestricted_values(entry);
        if self.context.scope.is_transformed {
            self.detached = generated::detached(entry).into_iter().map(Value::identity).collect();
        }
    }

    /// Calls `check` on a name, or on each name in a list. A function may supply a name only under
    /// `AWS::LanguageExtensions`; otherwise the grammar check has already reported the function.
    fn names(&mut self, names: &'t Value, at: CallSite<'t>, check: fn(&mut NameCheck<'t>, &'t Value)) {
        for name in names.one_or_many() {
            match name.call() {
                None => {}
                Some(_) if self.context.scope.has_transform(LANGUAGE_EXTENSIONS) => self.value(name, at),
                Some(_) => continue,
            }
            check(&mut self.references, name);
        }
    }

    fn value(&mut self, value: &'t Value, mut at: CallSite<'t>) {
        if self.unrestricted.contains(&value.identity()) {
            at = at.at(TextSite::Unrestricted);
        }
        let known = self.references.dependencies.len();
        match value.text() {
            Some(text) => self.text(text, value, at, false),
            None => self.structure(value, at),
        }
        if self.references.dependencies.len() > known && self.detached.contains(&value.identity()) {
            self.references.dependencies.truncate(known);
        }
    }

    fn text(&mut self, text: &str, value: &Value, at: CallSite<'t>, is_substituted: bool) {
        if let Some(site) = at.site {
            dynamic_references::check(self.context, text, value.place, site, at.is_fragment);
        }
        if let Some(keys) = self.owner_keys.as_ref().filter(|_| !is_substituted) {
            strings::forgotten_sub(self.context, text, value.place, keys);
        }
    }

    fn structure(&mut self, value: &'t Value, at: CallSite<'t>) {
        let Some((name, argument)) = value.call() else { return self.members(value, at) };
        match self.function(name, value, at) {
            Some(function) if function.returns == Returns::Boolean => {
                let message = format!("`{name}` cannot be used as a value; define it in `Conditions` and use `Fn::If`");
                self.context.report(Fault::error(codes::MISPLACED_FUNCTION, value.place, message));
            }
            Some(function) => self.call(name, function, argument, at),
            None => self.value(argument, at),
        }
    }

    fn members(&mut self, value: &'t Value, at: CallSite<'t>) {
        value.list().unwrap_or_default().iter().for_each(|item| self.value(item, at));
        for entry in value.entries() {
            if &*entry.key == "Fn::Transform" {
                self.arguments(&entry.key, &entry.value);
            } else {
                self.value(&entry.value, at);
            }
        }
    }

    /// Checks a value that must be true or false: a condition, a rule's assertion, or an operand of either.
    fn test(&mut self, test: &'t Value, at: CallSite<'t>) {
        let is_test = |name: &str| {
            let returns = Grammar::get().functions.get(name).map(|function| function.returns);
            returns.is_none_or(|returns| returns == Returns::Boolean) || matches!(name, "Fn::If" | "Fn::Transform")
        };
        let (name, argument) = match test.entries() {
            [Entry { key, value, .. }] if &**key == "Condition" || (test.call().is_some() && is_test(key)) => {
                (key, value)
            }
            // The grammar check has already reported a list or null here.
            _ if test.list().is_some() || matches!(test.kind, Kind::Null) => return,
            _ if test.scalar().is_some_and(|scalar| scalar.boolean().is_some() || scalar.is_deferred()) => return,
            _ => {
                let message = "expected a condition function, such as `Fn::Equals`, `Fn::Not` or `Condition`";
                return self.context.report(Fault::error(codes::WRONG_TYPE, test.place, message));
            }
        };
        let Some(function) = self.function(name, test, at) else { return };
        match (&**name, argument.list().unwrap_or_default()) {
            ("Condition", _) => {
                self.arguments(name, argument);
                self.references.depends_on_condition(argument);
            }
            ("Fn::And" | "Fn::Or" | "Fn::Not", operands) => {
                self.arguments(name, argument);
                operands.iter().for_each(|operand| self.test(operand, at));
            }
            ("Fn::If", [condition, yes, no]) if condition.scalar().is_some() => {
                self.references.depends_on_condition(condition);
                [yes, no].into_iter().for_each(|operand| self.test(operand, at));
            }
            _ => self.call(name, function, argument, at),
        }
    }

    /// Looks up a function by name. Reports a function that is unknown, or is not allowed in this part of the template.
    fn function(&self, name: &str, call: &Value, at: CallSite<'t>) -> Option<&'static Function> {
        let functions = &Grammar::get().functions;
        let Some(function) = functions.get(name) else {
            let hint = self.context.suggest(name.trim_start_matches("Fn::"), ["Ref"]);
            let hint = hint.or_else(|| self.context.suggest(name, functions.keys().map(String::as_str)));
            let message = format!("{} is not a function", quote(name));
            self.context.report(Fault::error(codes::UNKNOWN_FUNCTION, call.place, message).hint(hint));
            return None;
        };
        if !function.sections.contains(&at.section)
            && (at.section != Section::Values || function.returns != Returns::Boolean)
        {
            let place = match at.section {
                Section::Values => "outside `Rules`",
                Section::Conditions => "in `Conditions`",
                Section::Rules => "in `Rules`",
            };
            let message = format!("`{name}` is not allowed {place}");
            self.context.report(Fault::error(codes::MISPLACED_FUNCTION, call.place, message));
            return None;
        }
        let too_early_for = match (name, at.stage) {
            ("Fn::GetStackOutput", Timing::Early(owner)) => Some(owner),
            ("Fn::ImportValue" | "Fn::GetAZs", _) => at.global_name,
            _ => None,
        };
        if let Some(owner) = too_early_for {
            let message = format!("`{name}` is not allowed in {owner}");
            self.context.report(Fault::error(codes::MISPLACED_FUNCTION, call.place, message));
        }
        if let Some(transform) = &function.transform {
            self.context.report_all(self.context.missing_transform(name, transform, call.place));
        }
        Some(function)
    }

    fn call(&mut self, name: &'t str, function: &Function, argument: &'t Value, mut at: CallSite<'t>) {
        self.arguments(name, argument);
        let operands = argument.list().unwrap_or_default();
        if name == "Fn::ImportValue" {
            at = at.in_global_name("the name of an import");
        } else if name == "Fn::Length" {
            at = at.in_global_name("the argument of `Fn::Length`");
        } else if function.early {
            at.stage = Timing::Early("a mapping's key");
        }
        self.references.check(name, argument, at.stage);
        let whole = at;
        at.is_fragment |= name != "Fn::If";
        match (name, operands) {
            // A macro receives its parameters unevaluated.
            ("Fn::Transform", _) => {}
            ("Fn::Sub", [_, _] | []) if let Some(text) = argument.one_or_many().first().and_then(Value::text) => {
                self.text(text, &argument.one_or_many()[0], whole, true);
                // Only the variables' values are visited, because a variable named `Ref` is not a function call.
                operands.iter().skip(1).for_each(|variables| self.members(variables, at));
            }
            ("Fn::Sub", [_, variables]) => self.members(variables, at),
            // The delimiter is skipped: it is not part of the result, so `${…}` in it is no mistake.
            ("Fn::Split", [delimiter, text]) if delimiter.scalar().is_some() => self.value(text, at),
            ("Fn::If", [condition, yes, no]) => {
                self.value(condition, at);
                for (branch, is_true) in [(yes, true), (no, false)] {
                    self.references.guards.iter_mut().for_each(|guards| guards.push((condition, is_true)));
                    self.value(branch, at);
                    self.references.guards.iter_mut().for_each(|guards| guards.truncate(guards.len() - 1));
                }
            }
            _ => self.value(argument, at),
        }
    }

    fn arguments(&self, name: &str, argument: &'t Value) {
        if name == "Fn::Transform" {
            macros::check_call(self.context, argument);
        }
        for mut fault in SchemaJudge::by_grammar(self.context).faults(argument, Grammar::get().definition(name), None) {
            if fault.code != codes::MISSING_TRANSFORM {
                fault.code = codes::INVALID_ARGUMENTS;
                fault.message = format!("in `{name}`: {}", fault.message);
            }
            self.context.report(fault);
        }
    }
}
