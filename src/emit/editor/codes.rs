//! What the editor schema reports.

use crate::base::codes::catalogue;
use crate::ir::loss::{LossKind, Severity};

catalogue! {
    UNSTATED_PATTERN = "editor-pattern", LostConstraint,
        "The editor schema leaves out a pattern that JavaScript would read differently from Java, or that \
         could freeze an editor. `validate` enforces it.",
        "\"pattern\": \"^[\\\\p{L} ]+$\"\nThe editor takes any string.";
    UNSTATED_KEYWORD = "editor-keyword", LostConstraint,
        "The editor schema leaves out a keyword that editors lack, or whose verdict depends on conditions. \
         `validate` enforces it.",
        "\"dependentExcluded\": { \"VpcId\": [\"SubnetId\"] }\nThe editor takes both keys, since one may be \
         AWS::NoValue.";
    UNSHOWN_DESCRIPTIONS = "editor-descriptions", Note,
        "The editor schema repeats a definition's description at each use, and those of one type passed its limit. \
         The later fields have no hover.",
        "100,000 properties refer to one definition with a long description.\nThe editor still checks them all.";
}
