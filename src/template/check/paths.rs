//! Follows the paths that the data files use, such as `Events/*/Properties`, through a template's values.

use crate::template::document::Value;

/// The branches of a value's outermost `Fn::If` calls, or else the value itself. `AWS::NoValue` is left out.
pub(crate) fn branches(value: &Value) -> Vec<&Value> {
    match value.choice() {
        Some([_, yes, no]) => [yes, no].into_iter().flat_map(branches).collect(),
        None if value.is_no_value() => Vec::new(),
        None => vec![value],
    }
}

/// The values at a path, in every branch of each `Fn::If` on the way. `/` separates the steps, and `*` matches any key
/// or list item.
pub(crate) fn values_at<'v>(start: &'v Value, path: &str) -> Vec<&'v Value> {
    path.split('/').filter(|step| !step.is_empty()).fold(vec![start], |values, step| {
        let containers = values.into_iter().flat_map(branches).filter(|value| value.call().is_none());
        let members = |container: &'v Value| {
            let entries = container.entries().iter().filter(move |entry| match &*entry.key {
                "Fn::Transform" => false,
                key => step == "*" || key == step,
            });
            entries.map(|entry| &entry.value).chain(container.list().filter(|_| step == "*").unwrap_or_default())
        };
        containers.flat_map(members).collect()
    })
}
