//! Checks the names in `Transform` and `Fn::Transform`: whether they misspell one of AWS's transforms, and whether that
//! transform is allowed there.

use super::context::CheckContext;
use super::transform_names::{meant_transform, names};
use crate::base::text;
use crate::ir::errata::TemplateFacts;
use crate::template::codes;
use crate::template::document::{Document, Value};
use crate::template::finding::{Fault, quote};

/// Checks the `Transform` section.
pub(super) fn check_section(context: &CheckContext<'_>, document: &Document, section: &Value) {
    check_spelling(context, section);
    let transforms = &TemplateFacts::builtin().transforms;
    let mut earlier = foldhash::HashSet::default();
    for (name, value) in names(section) {
        let followers = transforms.get(name).into_iter().flat_map(|transform| &transform.precedes);
        for follower in followers.filter(|follower| earlier.contains(follower.as_str())) {
            let message = format!("`{name}` must come before `{follower}`");
            let fault = Fault::error(codes::MISPLACED_TRANSFORM, value.place, message);
            // Other functions of the language extensions pass through an earlier transform unharmed. A loop does not,
            // because it changes the structure of the template.
            let has_loop = document.first_loop.is_some();
            context.record(if has_loop { fault } else { fault.excused("without a loop, this order may still deploy") });
        }
        earlier.insert(name);
    }
}

/// Checks the argument of `Fn::Transform`.
pub(super) fn check_call(context: &CheckContext<'_>, argument: &Value) {
    check_spelling(context, argument);
    for (name, value) in names(argument) {
        if TemplateFacts::builtin().transforms.get(name).is_some_and(|transform| transform.top_level_only) {
            let message = format!("`{name}` is allowed only in the template's `Transform` section");
            context.report(Fault::error(codes::MISPLACED_TRANSFORM, value.place, message));
        }
    }
}

fn check_spelling(context: &CheckContext<'_>, macros: &Value) {
    for (name, value) in names(macros) {
        let message = format!("{} is not a known AWS transform", quote(name));
        let fault = Fault::error(codes::UNKNOWN_TRANSFORM, value.place, message);
        match meant_transform(name) {
            Some(meant) if meant == name => {}
            // This stays an error even beside a macro, because CloudFormation looks up every name before it runs any.
            Some(meant) => context.record(fault.hint(text::did_you_mean(meant))),
            None if name.starts_with("AWS::") => context.report(fault.excused("it is treated as a macro")),
            None => {}
        }
    }
}
