//! The version of a release.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::text;

/// A version such as `1.4.0`.
///
/// It has three numbers and no suffix, because each language's registry spells a suffix in its own way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String", inline, extend("pattern" = r"^v?[0-9]+\.[0-9]+\.[0-9]+$"))]
pub struct Version {
    major: u32,
    minor: u32,
    patch: u32,
}

/// How much a release differs from the one before it, from least to most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bump {
    #[default]
    None,
    Patch,
    Minor,
    Major,
}

impl Version {
    /// The version of a first release, unless the user sets another.
    pub(crate) const FIRST: Self = Self::new(0, 1, 0);

    /// The version `major.minor.patch`.
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self { major, minor, patch }
    }

    /// The version of the next release. Below 1.0.0 a break raises only the minor number. Returns `None` if a number
    /// would overflow.
    pub(crate) fn after(self, bump: Bump) -> Option<Self> {
        Some(match bump {
            Bump::None => self,
            Bump::Patch => Self { patch: self.patch.checked_add(1)?, ..self },
            Bump::Major if self.major > 0 => Self::new(self.major.checked_add(1)?, 0, 0),
            Bump::Minor | Bump::Major => Self::new(self.major, self.minor.checked_add(1)?, 0),
        })
    }
}

/// Reads `1.4.0`, or `v1.4.0` as a git tag has it. The error is a message for the user.
impl FromStr for Version {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        // Parsing alone would take `+1` and `01`, which no registry does.
        let number = |digits: &str| digits.parse().ok().filter(|number: &u32| number.to_string() == digits);
        match Vec::from_iter(written.strip_prefix('v').unwrap_or(written).split('.').map(number))[..] {
            [Some(major), Some(minor), Some(patch)] => Ok(Self { major, minor, patch }),
            _ => Err(format!("{} is not a version; write three numbers, such as 1.4.0", text::quoted(written))),
        }
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        written.parse()
    }
}

impl From<Version> for String {
    fn from(version: Version) -> Self {
        version.to_string()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}
