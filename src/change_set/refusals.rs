//! Refuses the templates that cannot be compared, with the errors that `validate` gives for them.
//!
//! A value that breaks a schema is no reason to refuse: the schemas may be older than the template, and the old side
//! may well be deployed. So the templates are checked without any.

use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::pointer;
use crate::ir::Registry;
use crate::ir::pattern::Patterns;
use crate::template::{Finding, FindingSeverity, Parsed, Schemas, codes};

/// The errors after which nobody can say what a template means.
const MEANINGLESS: [codes::FindingCode; 8] = [
    codes::UNREADABLE_TEMPLATE,
    codes::SYNTAX_ERROR,
    codes::UNKNOWN_FUNCTION,
    codes::INVALID_ARGUMENTS,
    codes::UNKNOWN_REFERENCE,
    codes::UNKNOWN_CONDITION,
    codes::UNKNOWN_MAPPING,
    codes::CIRCULAR_DEPENDENCY,
];

/// The errors that leave a template without a meaning if they concern its outline, down to the keys of a resource.
const MISSHAPEN: [codes::FindingCode; 3] = [codes::WRONG_TYPE, codes::MISSING_PROPERTY, codes::UNKNOWN_PROPERTY];

pub(super) fn check<'t>(templates: impl Iterator<Item = &'t Parsed>) -> Result<()> {
    const MOST_SHOWN: usize = 20;
    let (registry, patterns) = (Registry::new([]), Patterns::default());
    let schemas = [Schemas::new(&registry, None)];
    let others = codes::CODES.iter().filter(|code| !MEANINGLESS.contains(code) && !MISSHAPEN.contains(code));
    let ignored = Vec::from_iter(others.map(|code| code.code.to_owned()));
    let refusals = templates.flat_map(|template| {
        let findings = template.check(&schemas, &patterns, None, &ignored);
        findings
            .into_iter()
            .filter(|finding| is_refusal(finding) && !is_conditional_lookup(finding, template))
            .take(MOST_SHOWN)
    });
    let diagnostic = |Finding { file, message, code, line, column, .. }| {
        Diagnostic::in_file(file, format!("{message} [{code}]")).at(line, column)
    };
    Error::unless_empty(refusals.map(diagnostic).collect())
}

fn is_refusal(finding: &Finding) -> bool {
    let path = Vec::from_iter(pointer::segments(&finding.pointer));
    let is_in_outline = match &Vec::from_iter(path.iter().map(|step| &**step))[..] {
        // A stack may be empty, as it is before its first deployment, and as the CDK writes one without resources.
        [] => finding.code != codes::MISSING_PROPERTY.code,
        [_] | ["Resources", _] | ["Resources", _, "Type" | "Properties"]
            if finding.code != codes::MISSING_PROPERTY.code =>
        {
            true
        }
        ["Resources", _] => finding.message.contains("`Type`"),
        ["Resources", _, _] => finding.code == codes::UNKNOWN_PROPERTY.code,
        _ => false,
    };
    finding.severity == FindingSeverity::Error
        && (is_in_outline || MEANINGLESS.iter().any(|code| code.code == finding.code))
}

/// Whether a finding is about a failing lookup that a condition may keep from being made. If a deployment does make the
/// lookup, the plan has a risk for it.
fn is_conditional_lookup(finding: &Finding, template: &Parsed) -> bool {
    let path = Vec::from_iter(pointer::segments(&finding.pointer));
    let condition = || template.root()?.get(path.first()?)?.get(path.get(1)?)?.get("Condition");
    finding.code == codes::UNKNOWN_MAPPING.code && (path.iter().any(|step| step == "Fn::If") || condition().is_some())
}
