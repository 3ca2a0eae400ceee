//! Hides the directives of the Rain tool, such as `!Rain::Include`. Rain replaces them before CloudFormation sees the
//! template.

use super::value::{Entry, Kind, Value};
use crate::base::yaml::RAIN_PREFIX;
use crate::template::grammar::INCLUDE;

/// The top-level section in which Rain finds its constants.
const RAIN_SECTION: &str = "Rain";

/// Replaces each directive with an `AWS::Include` call, which the checks already accept in place of any value.
pub(super) fn mask(root: &mut Value) {
    if let Kind::Object(sections) = &mut root.kind {
        sections.retain(|section| &*section.key != RAIN_SECTION);
    }
    mask_inside(root);
}

fn mask_inside(value: &mut Value) {
    let place = value.place;
    match &mut value.kind {
        Kind::Null | Kind::Scalar(_) => {}
        Kind::List(items) => items.iter_mut().for_each(mask_inside),
        Kind::Object(entries) if matches!(&entries[..], [only] if only.key.starts_with(RAIN_PREFIX)) => {
            let entry = |key: &str, kind| Entry { key: key.into(), key_span: place.span, value: Value { place, kind } };
            let location = entry("Location", Kind::string("s3://rain/packaged"));
            let name = entry("Name", Kind::string(INCLUDE));
            let argument = Kind::Object(vec![name, entry("Parameters", Kind::Object(vec![location]))]);
            *entries = vec![entry("Fn::Transform", argument)];
        }
        Kind::Object(entries) => entries.iter_mut().for_each(|entry| mask_inside(&mut entry.value)),
    }
}
