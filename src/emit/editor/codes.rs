//! The codes under which the report lists what the editor schema leaves out.

use crate::base::codes::catalogue;
use crate::ir::loss::{LossKind, Severity};

catalogue! {
    UNSTATED_PATTERN = "editor-pattern", LostConstraint,
        "The editor schema leaves out a pattern that JavaScript would read differently from Java, or that \
         could freeze an editor. `validate` enforces it.",
        "\"pattern\": \"^[\\\\p{L} ]+$\"\nThe editor takes any string.";
    UNSTATED_KEYWORD = "editor-keyword", LostConstraint,
        "The editor schema leaves out a keyword that editors do not support, or whose result depends on the \
         template's conditions. `validate` enforces it.",
        "\"dependentExcluded\": { \"VpcId\": [\"SubnetId\"] }\nThe editor takes both keys, since one may be \
         AWS::NoValue.";
    UNSHOWN_DESCRIPTIONS = "editor-descriptions", Note,
        "The editor schema repeats a definition's description for each field that uses it, and the descriptions of \
         one resource type exceeded the size limit. The fields past the limit have no hover.",
        "100,000 properties refer to one definition with a long description.\nThe editor still checks them all.";
}
