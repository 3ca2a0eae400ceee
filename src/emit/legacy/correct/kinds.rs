//! What `correct` finds, and the options that choose what it acts on.

use std::fmt;

use globset::GlobMatcher;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::{glob, text};

/// Declares [`CorrectionKind`], so that each kind and its name are listed once.
macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// A kind of correction. It displays as its name on the command line, such as `missing-property`.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum CorrectionKind { $($(#[$doc])* $kind,)* }

        impl CorrectionKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The kind's name on the command line and in the patch's descriptions.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

kinds! {
    /// Adds a resource type.
    MissingResource = "missing-resource",
    /// Adds a property.
    MissingProperty = "missing-property",
    /// Adds a property that the schema deprecates, also to a type that is itself new.
    DeprecatedProperty = "deprecated-property",
    /// Adds an attribute.
    MissingAttribute = "missing-attribute",
    /// Gives a type to an entry that states none, or none for its items.
    MissingType = "missing-type",
    /// Replaces a type that refuses the schema's values, or that the spec does not define.
    WrongType = "wrong-type",
    /// Replaces `Json` by the type that the schema states.
    VagueType = "vague-type",
    /// Leaves one type on an entry whose keys state two.
    TypeKeys = "type-keys",
    /// Makes a property required.
    Required = "required",
    /// Makes a property optional.
    Optional = "optional",
    /// Changes `UpdateType`.
    UpdateType = "update-type",
    /// Changes `DuplicatesAllowed`.
    Duplicates = "duplicates",
}

impl fmt::Display for CorrectionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Whether a [`Correction`] was made, or why not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CorrectionOutcome {
    /// The correction is in the corrected spec and in the patch.
    Made,
    /// The options leave out this kind of correction.
    Skipped,
    /// A pin protects the entry.
    Pinned,
    /// The schema admits the stated type and other values too. Only a vaguer type would take them all, so the entry
    /// stays.
    LeftAlone,
}

/// One place where a spec differs from the schemas.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Correction {
    /// The resource or property type, by its key in the spec, such as `AWS::S3::Bucket.Rule`.
    pub type_name: String,
    /// The property or attribute. It is `None` for a whole resource type.
    pub member: Option<String>,
    /// Whether `member` is an attribute.
    pub is_attribute: bool,
    /// The kind, by which `only` and `skip` choose corrections.
    pub kind: CorrectionKind,
    /// Whether the correction was made, or why not.
    pub outcome: CorrectionOutcome,
    /// What the schema shows, as in "is Long, not Integer".
    pub reason: String,
}

impl Correction {
    /// `TYPE` or `TYPE/MEMBER`, as a pin names it.
    pub fn path(&self) -> String {
        path(&self.type_name, self.member.as_deref())
    }
}

pub(super) fn path(type_name: &str, member: Option<&str>) -> String {
    member.map_or_else(|| type_name.to_owned(), |member| format!("{type_name}/{member}"))
}

/// Which corrections [`SpecFile::correct_with`](crate::SpecFile::correct_with) makes. By default, all.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CorrectOptions {
    /// The kinds to make. If the list is empty, all kinds are made.
    pub only: Vec<CorrectionKind>,
    /// The kinds not to make.
    pub skip: Vec<CorrectionKind>,
    /// Globs of what stays as it is: a resource type with its property types, one property type, or `TYPE/MEMBER`.
    pub pin: Vec<String>,
    /// The [renames](crate::Baseline::rename) for the property types that are added. A type that the spec has keeps its
    /// name.
    pub renames: crate::model::names::Baseline,
}

/// The options with their pins compiled, which decide the outcome of each correction.
pub(super) struct KindsAndPins<'a> {
    options: &'a CorrectOptions,
    pins: Vec<GlobMatcher>,
}

impl<'a> KindsAndPins<'a> {
    pub fn new(options: &'a CorrectOptions) -> Result<Self> {
        Ok(Self { options, pins: options.pin.iter().map(|pin| glob::compile(pin)).collect::<Result<_, _>>()? })
    }

    pub fn has(&self, kind: CorrectionKind) -> bool {
        let CorrectOptions { only, skip, .. } = self.options;
        (only.is_empty() || only.contains(&kind)) && !skip.contains(&kind)
    }

    pub fn outcome(&self, kind: CorrectionKind, path: &str) -> CorrectionOutcome {
        match self.has(kind) {
            false => CorrectionOutcome::Skipped,
            true if self.pins.iter().any(|pin| covers(pin, path)) => CorrectionOutcome::Pinned,
            true => CorrectionOutcome::Made,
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

/// Whether a pin matches a path, the type in that path, or the resource of that type.
fn covers(pin: &GlobMatcher, path: &str) -> bool {
    let type_name = path.split_once('/').map_or(path, |(type_name, _)| type_name);
    let resource = type_name.split_once('.').map_or(type_name, |(resource, _)| resource);
    [path, type_name, resource].into_iter().any(|name| pin.is_match(name))
}
