//! The facts about aws-cdk-lib that the generator needs. They are read from `library.toml`.
//!
//! A class's counterpart is the class that the installed library has for the same resource type. The runtime and the
//! declarations find out whether there is one, so the emitter only says where to look.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::ir::errata::Errata;

#[derive(Deserialize)]
pub(in crate::languages) struct Library {
    vendors: Vec<String>,
    renamed_keys: Vec<String>,
    copies: Vec<Copies>,
    timestamps: Vec<Timestamps>,
}

/// A second module of aws-cdk-lib that also has classes for the types of one service.
#[derive(Deserialize)]
pub(in crate::languages) struct Copies {
    /// The subpath of the service.
    of: String,
    pub library: String,
    /// The suffix that the second module adds to each class's name.
    #[serde(default)]
    pub suffix: String,
}

#[derive(Deserialize)]
struct Timestamps {
    #[serde(rename = "type")]
    type_name: String,
    paths: Vec<Vec<String>>,
}

impl Library {
    pub fn get() -> &'static Self {
        static LIBRARY: LazyLock<Library> =
            LazyLock::new(|| toml::from_str(include_str!("library.toml")).expect("library.toml is well formed"));
        &LIBRARY
    }

    /// The module of aws-cdk-lib for one of our subpaths. None if the library has no types of that vendor.
    pub fn module<'s>(&self, subpath: &'s str) -> Option<&'s str> {
        let (vendor, _) = subpath.split_once('-')?;
        let renamed = Errata::builtin().cdk_modules().find(|&(own, _)| own == subpath);
        self.vendors.iter().any(|covered| covered == vendor).then(|| renamed.map_or(subpath, |(_, module)| module))
    }

    /// Whether the library may rename a key of free JSON.
    pub fn renames(&self, key: &str) -> bool {
        self.renamed_keys.iter().any(|renamed| renamed == key)
    }

    pub fn copies(&self, subpath: &str) -> Option<&Copies> {
        self.copies.iter().find(|copies| copies.of == subpath)
    }

    /// The paths of the properties for which the library takes a `Date`, although their schema has no such format.
    pub fn timestamps(&self, type_name: &str) -> impl Iterator<Item = Vec<&str>> {
        let entries = self.timestamps.iter().filter(move |entry| entry.type_name == type_name);
        entries.flat_map(|entry| &entry.paths).map(|path| path.iter().map(String::as_str).collect())
    }
}
