//! What `correct` finds, and the options that choose what it acts on.

use std::fmt;

use globset::GlobMatcher;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::{glob, text};

/// A kind of correction. It displays as its name on the command line, such as `missing-property`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CorrectionKind {
    /// Adds a resource type.
    MissingResource,
    /// Adds a property.
    MissingProperty,
    /// Adds a property that the schema deprecates, also to a type that is itself new.
    DeprecatedProperty,
    /// Adds an attribute.
    MissingAttribute,
    /// Gives a type to an entry that states none, or none for its items.
    MissingType,
    /// Replaces a type that refuses the schema's values, or that the spec does not define.
    WrongType,
    /// Replaces `Json` by the type that the schema states.
    VagueType,
    /// Leaves one type on an entry whose keys state two.
    TypeKeys,
    /// Makes a property required.
    Required,
    /// Makes a property optional.
    Optional,
    /// Changes `UpdateType`.
    UpdateType,
    /// Changes `DuplicatesAllowed`.
    Duplicates,
}

impl CorrectionKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::MissingResource,
        Self::MissingProperty,
        Self::DeprecatedProperty,
        Self::MissingAttribute,
        Self::MissingType,
        Self::WrongType,
        Self::VagueType,
        Self::TypeKeys,
        Self::Required,
        Self::Optional,
        Self::UpdateType,
        Self::Duplicates,
    ];

    /// Its name on the command line and in the patch's descriptions.
    pub fn name(self) -> &'static str {
        match self {
            Self::MissingResource => "missing-resource",
            Self::MissingProperty => "missing-property",
            Self::DeprecatedProperty => "deprecated-property",
            Self::MissingAttribute => "missing-attribute",
            Self::MissingType => "missing-type",
            Self::WrongType => "wrong-type",
            Self::VagueType => "vague-type",
            Self::TypeKeys => "type-keys",
            Self::Required => "required",
            Self::Optional => "optional",
            Self::UpdateType => "update-type",
            Self::Duplicates => "duplicates",
        }
    }
}

impl fmt::Display for CorrectionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What became of a [`Correction`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CorrectionOutcome {
    /// It is in the corrected spec and in the patch.
    Made,
    /// Its kind was not chosen.
    Skipped,
    /// A pin protects the entry.
    Pinned,
    /// The schema admits the stated type and more, and only a vaguer type would take it all.
    LeftAlone,
}

/// One place where a spec differs from the schemas.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Correction {
    /// The resource or property type by its key in the spec, such as `AWS::S3::Bucket.Rule`.
    pub type_name: String,
    /// The property or attribute; none for a whole resource type.
    pub member: Option<String>,
    /// Whether `member` is an attribute.
    pub is_attribute: bool,
    /// What `only` and `skip` choose it by.
    pub kind: CorrectionKind,
    /// Whether it was made, or why not.
    pub outcome: CorrectionOutcome,
    /// What the schema shows, as in "is Long, not Integer".
    pub reason: String,
}

impl Correction {
    /// `TYPE` or `TYPE/MEMBER`, as a pin names it.
    pub fn path(&self) -> String {
        self.member.as_ref().map_or_else(|| self.type_name.clone(), |member| format!("{}/{member}", self.type_name))
    }
}

/// Which corrections [`SpecFile::correct_with`](crate::SpecFile::correct_with) makes. By default, all.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CorrectOptions {
    /// The kinds to make; all if empty.
    pub only: Vec<CorrectionKind>,
    /// The kinds not to make.
    pub skip: Vec<CorrectionKind>,
    /// Globs of what stays as it is: a resource type with its property types, one property type, or `TYPE/MEMBER`.
    pub pin: Vec<String>,
}

/// The options, ready to judge corrections.
pub(super) struct Selection<'a> {
    options: &'a CorrectOptions,
    pins: Vec<GlobMatcher>,
}

impl<'a> Selection<'a> {
    pub fn new(options: &'a CorrectOptions) -> Result<Self> {
        Ok(Self { options, pins: options.pin.iter().map(|pin| glob::compile(pin)).collect::<Result<_, _>>()? })
    }

    pub fn has(&self, kind: CorrectionKind) -> bool {
        let CorrectOptions { only, skip, .. } = self.options;
        (only.is_empty() || only.contains(&kind)) && !skip.contains(&kind)
    }

    pub fn outcome(&self, correction: &Correction) -> CorrectionOutcome {
        if !self.has(correction.kind) {
            CorrectionOutcome::Skipped
        } else if self.pins.iter().any(|pin| covers(pin, &correction.path())) {
            CorrectionOutcome::Pinned
        } else {
            CorrectionOutcome::Made
        }
    }

    /// Warns of each pin that covers none of the paths, and so protects nothing.
    pub fn idle_pins(&self, paths: impl FnOnce() -> Vec<String>) -> Vec<Diagnostic> {
        let paths = if self.pins.is_empty() { Vec::new() } else { paths() };
        let idle = self.pins.iter().filter(|pin| !paths.iter().any(|path| covers(pin, path)));
        let warning = |pin: &str| {
            let hint = text::suggestion(pin, paths.iter().map(String::as_str))
                .unwrap_or_else(|| "write TYPE, TYPE.PROPERTY_TYPE, or either followed by /PROPERTY".to_owned());
            Diagnostic::new(format!("the pin {} matches nothing", text::quoted(pin))).hint(hint)
        };
        idle.map(|pin| warning(pin.glob().glob())).collect()
    }
}

/// Whether a pin matches the path, its type, or that type's resource.
fn covers(pin: &GlobMatcher, path: &str) -> bool {
    let type_name = path.split_once('/').map_or(path, |(type_name, _)| type_name);
    let resource = type_name.split_once('.').map_or(type_name, |(resource, _)| resource);
    [path, type_name, resource].into_iter().any(|name| pin.is_match(name))
}
