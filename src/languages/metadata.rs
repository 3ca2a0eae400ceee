//! What a package says about itself in its manifest: the options under `[package]`, and the rules for them that every
//! language's registry shares.

use std::collections::BTreeMap;

use super::PackageOptions;
use crate::base::diagnostic::{Diagnostic, Error, Origin, Result};
use crate::base::version::Version;
use crate::base::{limits, text};
use crate::catalog::source::file;

/// Where the configuration file has each key, by its dotted path below `package`, such as `rust.name`.
pub(crate) type KeyOrigins = BTreeMap<String, Origin>;

/// Defines [`PackageOptions`] with a table for each of these modules. A module's name is its language's folder, and
/// its struct `Options` has at least the field `name`.
macro_rules! package_options {
    ($($module:ident)*) => {
        /// What the generated packages say about themselves. This is `[package]` in `cfnforge.toml`.
        #[derive(Debug, Clone, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        #[non_exhaustive]
        pub struct PackageOptions {
            /// The version of the first release.
            pub(crate) version: Option<crate::base::version::Version>,
            /// The licence, as an SPDX expression such as `MIT OR Apache-2.0`.
            pub license: Option<String>,
            /// The http or https address of the source repository.
            pub repository: Option<String>,
            /// One line that says what the packages are.
            pub description: Option<String>,
            /// The authors, each as `Name` or `Name <email>`.
            pub authors: Vec<String>,
            /// A Markdown file that becomes each package's README. Without one, a short README is generated.
            pub readme: Option<std::path::PathBuf>,
            $(
                /// The options of one language's package.
                pub $module: $module::Options,
            )*
            #[serde(skip)]
            pub(crate) origins: metadata::KeyOrigins,
        }

        impl PackageOptions {
            /// The name that a language's own table gives to its package.
            pub(crate) fn name_in(&self, language: &dyn Language) -> Option<&str> {
                match language.folder() {
                    $(stringify!($module) => self.$module.name.as_deref(),)*
                    _ => None,
                }
            }

            /// Removes the name from every language's table.
            pub(crate) fn forget_names(&mut self) {
                $(
                    self.$module.name = None;
                    self.origins.remove(concat!(stringify!($module), ".name"));
                )*
            }
        }
    };
}

pub(super) use package_options;

impl PackageOptions {
    /// Points a diagnostic at a key of the configuration file, given as a dotted path below `package`.
    pub(super) fn at_key(&self, key: &str, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at_origin(self.origins.get(key))
    }
}

/// The checked facts for one language's manifest and README.
pub(crate) struct Metadata<'a> {
    pub name: &'a str,
    pub version: Version,
    pub options: &'a PackageOptions,
    /// The text of the user's own README.
    pub readme: Option<String>,
}

impl<'a> Metadata<'a> {
    /// Fails with every option that all registries would refuse, and if the README cannot be read.
    pub fn new(name: &'a str, version: Version, options: &'a PackageOptions) -> Result<Self> {
        let readme = options.readme.as_ref().map(|path| file::read_text(path, limits::README_BYTES)).transpose();
        let faults = [
            ("license", options.license.as_deref().and_then(license_fault)),
            ("repository", options.repository.as_deref().and_then(repository_fault)),
            ("description", options.description.as_deref().and_then(|text| blank_fault("the description", text))),
            ("authors", options.authors.iter().find_map(|author| blank_fault("an author", author))),
            ("readme", readme.as_ref().err().map(|cause| Diagnostic::new(format!("the README {cause}")))),
        ];
        let faults = faults.into_iter().filter_map(|(key, fault)| Some(options.at_key(key, fault?)));
        Error::unless_empty(faults.collect())?;
        Ok(Self { name, version, options, readme: readme? })
    }

    /// Whether the user has set any package option, which shows that the package is meant for a registry. A package
    /// that is only used from its folder need not have a name that a registry takes.
    pub fn is_for_registry(&self) -> bool {
        *self.options != PackageOptions::default()
    }

    /// The user's description on one line, or else the language's `usual` one.
    pub fn description_or(&self, usual: &str) -> String {
        Vec::from_iter(self.options.description.as_deref().unwrap_or(usual).split_whitespace()).join(" ")
    }
}

fn license_fault(license: &str) -> Option<Diagnostic> {
    let mode = spdx::ParseMode { allow_deprecated: true, allow_postfix_plus_on_gpl: true, ..spdx::ParseMode::STRICT };
    let parse = |expression: &str| spdx::Expression::parse_mode(expression, mode);
    // The parser takes `or` for `OR`, and registries do not.
    let has_lower_case_operator = license.split_whitespace().any(|word| ["or", "and", "with"].contains(&word));
    if parse(license).is_ok() && !has_lower_case_operator {
        return None;
    }
    let meant = spdx::Expression::canonicalize(license).ok().flatten().filter(|meant| parse(meant).is_ok());
    let general = "write one such as `MIT OR Apache-2.0`, or leave the key out to grant no licence";
    let message = format!("the licence {} is not an SPDX expression, which registries demand", text::quoted(license));
    Some(Diagnostic::new(message).hint(meant.as_deref().map_or(general.to_owned(), text::did_you_mean)))
}

fn repository_fault(address: &str) -> Option<Diagnostic> {
    let rest = address.strip_prefix("https://").or(address.strip_prefix("http://")).unwrap_or_default();
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let (host, port) = authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).unwrap_or((authority, "0"));
    let is_odd =
        |character: char| character.is_whitespace() || text::is_control(character) || "<>\"\\".contains(character);
    // The address is not shown, since it may hold a password.
    let problem = if authority.is_empty() {
        "must be a web address that starts with https:// or http://"
    } else if authority.contains('@') {
        "has a user name or a password in its address, which a published package would show to everyone"
    } else if host.is_empty() || port.parse::<u16>().is_err() {
        "has no valid host and port in its address"
    } else if address.contains(is_odd) {
        "has white space or another character in its address that must be percent-encoded"
    } else {
        return None;
    };
    Some(Diagnostic::new(format!("the repository {problem}")))
}

fn blank_fault(subject: &str, value: &str) -> Option<Diagnostic> {
    value.trim().is_empty().then(|| Diagnostic::new(format!("{subject} is empty; write one, or leave it out")))
}
