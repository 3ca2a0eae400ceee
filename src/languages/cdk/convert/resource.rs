//! Prints a resource's construct, and the statements that set its resource attributes and overrides.

use heck::ToShoutySnakeCase;

use super::entries::survives_capitals;
use super::{Printer, Syntax, camel};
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

/// The settings of a creation or update policy. None if it has a key or a value that the CDK's struct cannot state.
fn typed_policy<'e, 't>(
    group: &str,
    source: &'t Value,
    planned: &'e Expr<'t>,
) -> Option<Vec<(&'t str, Setting<'e, 't>)>> {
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
        Some((*key, setting))
    });
    settings.collect()
}

enum Setting<'e, 't> {
    Group(Vec<(&'t str, Self)>),
    Literal(Expr<'t>),
    Call(&'e Expr<'t>, Sort),
}

impl<'p, S: Syntax> Printer<'p, S> {
    pub(super) fn resource(&mut self, index: usize, resource: &Resource<'p>) -> Statement {
        let own_id = self.plan.entries[index].id;
        let id = if own_id == "Default" { self.construct_id(own_id, "resource") } else { own_id.to_owned() };
        // A function that gives all the properties, where the constructor takes none.
        let mut computed = None;
        let code = match &resource.properties {
            Properties::Typed { name, record, .. } => {
                self.enter_class(name);
                S::resource(self, &id, record, Some(resource.type_name).filter(|own| ***name != **own))
            }
            Properties::Untyped(given) => {
                let mut props = vec![("type".to_owned(), self.text(resource.type_name))];
                let properties = match given {
                    Some(Expr::Call(..)) if !S::TAKES_TOKEN_AS_PROPERTIES => {
                        computed = given.as_ref();
                        None
                    }
                    Some(Expr::Call(call, _)) => Some(match self.call(call, Sort::Other) {
                        (code, Sort::Any) => code,
                        (code, _) => Code::call(&self.cdk("Token.asAny"), [code]),
                    }),
                    _ => given.as_ref().map(|given| self.value(given)),
                };
                props.extend(properties.map(|code| ("properties".to_owned(), code)));
                S::construct(&self.cdk("CfnResource"), &id, props)
            }
        };
        // These statements are printed before the variable is declared, so that a reference to the resource itself goes
        // by its id. The variable is put in front of each afterwards.
        let mut sequels = Vec::from_iter(resource.attributes.iter().flat_map(|attribute| self.attribute_of(attribute)));
        sequels.extend(computed.map(|call| self.overriding("addOverride", &["Properties"], call)));
        for Override { path, value } in &resource.overrides {
            sequels.push(self.overriding("addPropertyOverride", path, value));
        }
        let mut statement = self.declare(index, &id, code);
        statement.sequels.extend(sequels.into_iter().map(|code| code.after(self.script.variable(index))));
        statement
    }

    fn attribute_of(&mut self, attribute: &Attribute<'_>) -> Vec<Code> {
        let option =
            |key: &str, value: Code| Code::assignment(Self::member("", &format!("cfnOptions.{}", camel(key))), value);
        vec![match attribute {
            Attribute::Condition(name) => match self.script.handle(*name) {
                Some(variable) => option("Condition", variable.into()),
                None => self.overriding("addOverride", &["Condition"], &Expr::Text(name.id)),
            },
            Attribute::DependsOn(names) if names.iter().all(|&name| self.script.is_declared(name)) => {
                let handles = names.iter().filter_map(|&name| self.script.handle(name));
                let add = Self::member("", "node.addDependency");
                return handles.map(|variable| Code::call(&add, [variable.into()])).collect();
            }
            Attribute::DependsOn(names) => {
                let ids = Code::group("[", names.iter().map(|&name| self.logical_id(name)), ']');
                Code::call(&Self::member("", "addOverride"), [S::literal("DependsOn"), ids])
            }
            Attribute::Policy(key, policy) => {
                option(key, self.cdk(&format!("CfnDeletionPolicy.{}", policy.to_shouty_snake_case())).into())
            }
            Attribute::Other(source, value) => match (&*source.key, value) {
                ("Metadata", Expr::Object(keys)) if !keys.is_empty() => option("Metadata", self.value(value)),
                (key @ ("Description" | "Version"), Expr::Text(text)) => option(key, self.text(text)),
                (key @ ("CreationPolicy" | "UpdatePolicy"), _)
                    if survives_capitals(&source.value)
                        && let Some(policy) = typed_policy(key, &source.value, value) =>
                {
                    option(key, self.policy(key, &policy))
                }
                (key, _) => self.overriding("addOverride", &[key], value),
            },
        }]
    }

    /// Prints the settings below the key `group` as the CDK's struct for that key.
    fn policy(&mut self, group: &str, settings: &[(&str, Setting<'_, '_>)]) -> Code {
        let props = settings.iter().map(|(key, setting)| {
            let code = match setting {
                Setting::Group(settings) => self.policy(key, settings),
                Setting::Literal(value @ Expr::Integer(_)) => self.strictly(value, Sort::Number),
                Setting::Literal(value) => self.value(value),
                Setting::Call(call, sort) => self.strictly(call, *sort),
            };
            (camel(key), code)
        });
        let (props, prefix) =
            (props.collect(), if group == "AutoScalingCreationPolicy" { "CfnResource" } else { "Cfn" });
        S::structure(self, &[prefix, group].concat(), props)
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
        Code::call(&Self::member("", method), [S::literal(&Override::dotted(path)), code])
    }
}
