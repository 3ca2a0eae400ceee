//! Prints a resource's construct, and the statements that set its resource attributes and overrides.

use heck::ToShoutySnakeCase;

use super::entries::survives_capitals;
use super::values::{literal, object};
use super::{Printer, camel};
use crate::convert::layout::Code;
use crate::convert::plan::{Attribute, Expr, Override, Properties, Resource, Sort};
use crate::convert::script::Statement;
use crate::template::Value;

/// The keys that the CDK's `CfnCreationPolicy` and `CfnUpdatePolicy` have, each after the key that holds it.
const POLICY_KEYS: [(&str, &str, Sort); 18] = [
    ("AutoScalingCreationPolicy", "MinSuccessfulInstancesPercent", Sort::Integer),
    ("AutoScalingReplacingUpdate", "WillReplace", Sort::Boolean),
    ("AutoScalingRollingUpdate", "MaxBatchSize", Sort::Integer),
    ("AutoScalingRollingUpdate", "MinInstancesInService", Sort::Integer),
    ("AutoScalingRollingUpdate", "MinSuccessfulInstancesPercent", Sort::Integer),
    ("AutoScalingRollingUpdate", "PauseTime", Sort::Text),
    ("AutoScalingRollingUpdate", "SuspendProcesses", Sort::Texts),
    ("AutoScalingRollingUpdate", "WaitOnResourceSignals", Sort::Boolean),
    ("AutoScalingScheduledAction", "IgnoreUnmodifiedGroupSizeProperties", Sort::Boolean),
    ("CreationPolicy", "AutoScalingCreationPolicy", Sort::Other),
    ("CreationPolicy", "ResourceSignal", Sort::Other),
    ("ResourceSignal", "Count", Sort::Integer),
    ("ResourceSignal", "Timeout", Sort::Text),
    ("UpdatePolicy", "AutoScalingReplacingUpdate", Sort::Other),
    ("UpdatePolicy", "AutoScalingRollingUpdate", Sort::Other),
    ("UpdatePolicy", "AutoScalingScheduledAction", Sort::Other),
    ("UpdatePolicy", "EnableVersionUpgrade", Sort::Boolean),
    ("UpdatePolicy", "UseOnlineResharding", Sort::Boolean),
];

/// A creation or update policy in the CDK's spelling. None if it has a key or a value that the CDK's interface cannot
/// state.
fn typed_policy<'e, 't>(
    group: &str,
    source: &'t Value,
    planned: &'e Expr<'t>,
) -> Option<Vec<(String, Setting<'e, 't>)>> {
    let Expr::Object(planned) = planned else { return None };
    let settings = source.entries().iter().zip(planned).map(|(source, (key, planned))| {
        let &(.., sort) = POLICY_KEYS.iter().find(|(own, name, _)| *own == group && name == key)?;
        let setting = match (sort, planned) {
            (Sort::Other, _) => Setting::Group(typed_policy(key, &source.value, planned)?),
            (Sort::Integer, Expr::Call(..)) => Setting::Call(planned, Sort::Number),
            (Sort::Text | Sort::Texts, Expr::Call(..)) => Setting::Call(planned, sort),
            (Sort::Texts, _) => {
                let items = source.value.list()?.iter().map(|item| Expr::scalar(item, Sort::Text));
                Setting::Literal(Expr::List(items.collect::<Option<_>>()?))
            }
            _ => Setting::Literal(Expr::scalar(&source.value, sort)?),
        };
        Some((camel(key), setting))
    });
    settings.collect()
}

enum Setting<'e, 't> {
    Group(Vec<(String, Self)>),
    Literal(Expr<'t>),
    Call(&'e Expr<'t>, Sort),
}

impl<'p> Printer<'p> {
    pub(super) fn resource(&mut self, index: usize, resource: &Resource<'p>) -> Statement {
        let own_id = self.plan.entries[index].id;
        let id = if own_id == "Default" { self.construct_id(own_id, "resource") } else { own_id.to_owned() };
        let mut arguments = vec!["this".into(), literal(&id)];
        let class = match &resource.properties {
            Properties::Typed { name, record, .. } => {
                let (class, is_own_type) = (&self.classes[name], ***name == *resource.type_name);
                self.class = Some(class);
                self.used.insert(name);
                if !(record.members.is_empty() && is_own_type) {
                    arguments.push(self.record(record).spread());
                }
                arguments.extend((!is_own_type).then(|| literal(resource.type_name)));
                &class.path
            }
            Properties::Untyped(given) => {
                let mut props = vec![("type", self.text(resource.type_name))];
                props.extend(given.as_ref().map(|given| match given {
                    Expr::Call(call, _) => match self.call(call, Sort::Other) {
                        (code, Sort::Any) => ("properties", code),
                        (code, _) => ("properties", Code::call(self.cdk("Token.asAny"), [code])),
                    },
                    _ => ("properties", self.value(given)),
                }));
                arguments.push(object(props).spread());
                self.cdk("CfnResource")
            }
        };
        let code = Code::call(&format!("new {class}"), arguments);
        // These statements are printed before the variable is declared, so that a reference to the resource itself goes
        // by its id. The variable is put in front of each afterwards.
        let mut sequels = Vec::from_iter(resource.attributes.iter().flat_map(|attribute| self.attribute_of(attribute)));
        for Override { path, value } in &resource.overrides {
            sequels.push(self.overriding("addPropertyOverride", path, value));
        }
        let mut statement = self.declare(index, &id, code);
        statement.sequels.extend(sequels.into_iter().map(|code| code.after(self.script.variable(index))));
        statement
    }

    fn attribute_of(&mut self, attribute: &Attribute<'_>) -> Vec<Code> {
        let option = |key: &str, value: Code| value.after(format!(".cfnOptions.{} = ", camel(key)));
        vec![match attribute {
            Attribute::Condition(name) => match self.script.handle(*name) {
                Some(variable) => option("Condition", variable.into()),
                None => self.overriding("addOverride", &["Condition"], &Expr::Text(name.id)),
            },
            Attribute::DependsOn(names) if names.iter().all(|&name| self.script.is_declared(name)) => {
                let handles = names.iter().filter_map(|&name| self.script.handle(name));
                return handles.map(|variable| Code::call(".node.addDependency", [variable.into()])).collect();
            }
            Attribute::DependsOn(names) => {
                let ids = Code::group("[", names.iter().map(|&name| self.logical_id(name)), ']');
                Code::call(".addOverride", [literal("DependsOn"), ids])
            }
            Attribute::Policy(key, policy) => {
                option(key, format!("{}.{}", self.cdk("CfnDeletionPolicy"), policy.to_shouty_snake_case()).into())
            }
            Attribute::Other(source, value) => match (&*source.key, value) {
                ("Metadata", Expr::Object(keys)) if !keys.is_empty() => option("Metadata", self.value(value)),
                (key @ ("Description" | "Version"), Expr::Text(text)) => option(key, self.text(text)),
                (key @ ("CreationPolicy" | "UpdatePolicy"), _)
                    if survives_capitals(&source.value)
                        && let Some(policy) = typed_policy(key, &source.value, value) =>
                {
                    option(key, self.policy(&policy))
                }
                (key, _) => self.overriding("addOverride", &[key], value),
            },
        }]
    }

    fn policy(&mut self, settings: &[(String, Setting<'_, '_>)]) -> Code {
        object(settings.iter().map(|(name, setting)| match setting {
            Setting::Group(settings) => (&**name, self.policy(settings)),
            Setting::Literal(value @ Expr::Integer(_)) => (&**name, self.strictly(value, Sort::Number)),
            Setting::Literal(value) => (&**name, self.value(value)),
            Setting::Call(call, sort) => (&**name, self.strictly(call, *sort)),
        }))
    }

    /// Prints an override. The CDK merges an object into the template key by key, and drops empty objects and some
    /// keys. Such a value is wrapped in `raw`.
    fn overriding(&mut self, method: &str, path: &[impl AsRef<str>], value: &Expr<'_>) -> Code {
        let is_lossy = |part: &Expr<'_>| match part {
            Expr::Object(keys) | Expr::Map(keys) => {
                keys.is_empty() || keys.iter().any(|(key, _)| matches!(*key, "constructor" | "prototype" | "__proto__"))
            }
            _ => false,
        };
        let code = if value.holds(&is_lossy) { self.raw_value(value) } else { self.value(value) };
        Code::call(&format!(".{method}"), [literal(&Override::dotted(path)), code])
    }
}
